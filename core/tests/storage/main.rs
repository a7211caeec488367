//! The storage layer, without any IR. `.ci/valgrind` runs these too.

mod allocation;
mod dropping;
mod fields;
mod hashing;
mod hooks;
mod model;
mod mutable;
mod shapes;
mod soundness;
mod threads;

use dialekt::storage::{Interned, Storage};
use std::panic::{AssertUnwindSafe, catch_unwind};

#[derive(Debug, Storage)]
struct Name<'u>(&'u str);

type NameRef<'u> = Interned<'u, Name<'u>>;

/// The message of the panic that `action` must cause.
#[track_caller]
fn panic_of<R>(action: impl FnOnce() -> R) -> String {
    let payload = catch_unwind(AssertUnwindSafe(action)).err().expect("it should panic");
    let literal = payload.downcast_ref::<&str>().map(ToString::to_string);
    literal.or(payload.downcast_ref::<String>().cloned()).expect("the payload is a message")
}
