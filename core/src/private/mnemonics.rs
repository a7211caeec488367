//! The compile-time check that no two of a dialect's types, attributes or ops share a mnemonic.

/// For a group's types, its attributes and its ops: each one's mnemonic, and then its Rust name.
pub type Mnemonics = [&'static [&'static str]; 3];

/// The message about the first duplicate. `TABLE` is above the number of mnemonics.
pub const fn find_duplicate<const TABLE: usize>(groups: &[Mnemonics]) -> Option<Message> {
    let mut class = 0;
    while class < 3 {
        let mut table: [Option<(&str, &str)>; TABLE] = [None; TABLE];
        let mut group = 0;
        while group < groups.len() {
            let mut rest = groups[group][class];
            while let [mnemonic, name, others @ ..] = rest {
                let mut slot = hash(mnemonic) % TABLE;
                while let Some((taken, owner)) = table[slot] {
                    if same_text(taken, mnemonic) {
                        let fix = "`: give one of them another with `mnemonic = \"...\"`";
                        let both = "` both have the mnemonic `";
                        return Some(Message::of(&["`", owner, "` and `", name, both, taken, fix]));
                    }
                    slot = (slot + 1) % TABLE;
                }
                table[slot] = Some((mnemonic, name));
                rest = others;
            }
            group += 1;
        }
        class += 1;
    }
    None
}

/// The `TABLE` for [`find_duplicate`].
pub const fn mnemonic_table_size(mut groups: &[Mnemonics]) -> usize {
    let mut count = 2;
    while let [[types, attrs, ops], others @ ..] = groups {
        count += types.len() + attrs.len() + ops.len();
        groups = others;
    }
    count.next_power_of_two()
}

const fn hash(text: &str) -> usize {
    let (mut hash, mut rest) = (0usize, text.as_bytes());
    while let [byte, others @ ..] = rest {
        hash = hash.wrapping_mul(31).wrapping_add(*byte as usize);
        rest = others;
    }
    hash
}

const fn same_text(left: &str, right: &str) -> bool {
    let (mut left, mut right) = (left.as_bytes(), right.as_bytes());
    while let ([l, left_rest @ ..], [r, right_rest @ ..]) = (left, right) {
        if *l != *r {
            return false;
        }
        (left, right) = (left_rest, right_rest);
    }
    left.is_empty() && right.is_empty()
}

/// A constant panic takes one string, so its message is put together by hand.
pub struct Message {
    bytes: [u8; 512],
    len: usize,
}

impl Message {
    pub(crate) const fn of(mut parts: &[&str]) -> Self {
        let mut message = Self { bytes: [0; 512], len: 0 };
        while let [part, later @ ..] = parts {
            let free = message.bytes.split_at_mut(message.len).1;
            if let Some((place, _)) = free.split_at_mut_checked(part.len()) {
                place.copy_from_slice(part.as_bytes());
                message.len += part.len();
            }
            parts = later;
        }
        message
    }

    /// The text.
    pub const fn as_str(&self) -> &str {
        match str::from_utf8(self.bytes.split_at(self.len).0) {
            Ok(text) => text,
            Err(_) => unreachable!(),
        }
    }
}
