use std::hash::{BuildHasher, Hasher};

/// The hasher of storage keys: one multiplication for each word.
pub struct KeyHasher(u64);

impl KeyHasher {
    #[inline]
    pub(super) fn new() -> Self {
        Self(0x243f_6a88_85a3_08d3)
    }

    #[inline]
    fn mix(&mut self, word: u64) {
        let product = u128::from(self.0 ^ word) * 0x9e37_79b9_7f4a_7c15;
        self.0 = product as u64 ^ (product >> 64) as u64;
    }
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
        let mut hasher = foldhash::fast::FixedState::with_seed(self.0).build_hasher();
        hasher.write(bytes);
        self.0 = hasher.finish();
    }

    /// Mixes once more, since the tables use the high, middle and low bits separately.
    #[inline]
    fn finish(&self) -> u64 {
        let mut last = Self(self.0);
        last.mix(0);
        last.0
    }
}
