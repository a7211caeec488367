use dialekt::storage::{Arena, KeyHasher, Storage};
use std::sync::Mutex;

struct Slot;

impl Storage for Slot {
    type At<'u> = Mutex<&'u str>;
    type KeyTy<'k> = &'k str;

    fn hash_key(_: &str, _: &mut KeyHasher) {}

    fn matches<'a>(_: &'a Self::At<'a>, _: &str) -> bool {
        true
    }

    fn construct<'u>(key: &str, _: &Arena<'u>) -> Self::At<'u> {
        Mutex::new(key)
    }

    fn shorten<'a, 'u: 'a>(instance: &'a Self::At<'u>) -> &'a Self::At<'a> {
        instance
    }
}

fn main() {}
