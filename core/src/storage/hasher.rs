use std::any::TypeId;
use std::hash::{BuildHasher, Hash, Hasher};

/// The hasher of storage keys: one multiplication for each word.
///
/// Each word is scrambled by itself and then added to a polynomial, so that no multiplication waits
/// for another. A lookup is mostly such waiting.
pub struct KeyHasher(u64);

impl KeyHasher {
    #[inline]
    pub(super) fn new() -> Self {
        Self(0)
    }

    #[inline]
    fn add(&mut self, scrambled: u64) {
        self.0 = self.0.wrapping_mul(9).wrapping_add(scrambled);
    }

    #[inline]
    fn mix(&mut self, word: u64) {
        let product = u128::from(word ^ 0x243f_6a88_85a3_08d3) * 0x9e37_79b9_7f4a_7c15;
        self.add(product as u64 ^ (product >> 64) as u64);
    }

    #[inline(always)]
    fn mix_bytes(&mut self, bytes: &[u8]) {
        let mut hasher = foldhash::fast::FixedState::default().build_hasher();
        hasher.write(bytes);
        self.add(hasher.finish());
    }
}

/// A constant, once this is inlined where the type is known.
#[inline(always)]
pub(crate) fn hash_type(id: TypeId) -> usize {
    let mut hasher = KeyHasher::new();
    id.hash(&mut hasher);
    hasher.finish() as usize
}

macro_rules! write_words {
    ($($method:ident: $word:ty),*) => {$(
        #[inline]
        fn $method(&mut self, word: $word) {
            self.mix(word as u64);
        }
    )*};
}

impl Hasher for KeyHasher {
    write_words!(write_u8: u8, write_u16: u16, write_u32: u32, write_u64: u64, write_usize: usize);

    #[inline]
    fn write_u128(&mut self, wide: u128) {
        self.mix(wide as u64);
        self.mix((wide >> 64) as u64);
    }

    #[inline]
    fn write(&mut self, bytes: &[u8]) {
        // foldhash inlines up to 16 bytes, and many names are a little longer.
        if let 17..=32 = bytes.len() {
            self.mix_bytes(&bytes[..16]);
            self.mix_bytes(&bytes[bytes.len() - 16..]);
            self.0 ^= bytes.len() as u64;
        } else {
            self.mix_bytes(bytes);
        }
    }

    #[inline]
    fn finish(&self) -> u64 {
        self.0
    }
}
