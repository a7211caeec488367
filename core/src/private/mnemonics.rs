//! The compile-time check that no two of a dialect's types, attributes or ops share a mnemonic.

/// For a group's types, its attributes and its ops: each one's mnemonic, and then its Rust name.
pub type Mnemonics = [&'static [&'static str]; 3];

/// The message about the first duplicate among the groups of an extension's base and its own.
/// `TABLE` is above the number of mnemonics.
pub const fn find_duplicate<const TABLE: usize>(
    base: &[Mnemonics],
    own: &[Mnemonics],
) -> Option<Message> {
    let mut class = 0;
    while class < 3 {
        let mut table: [Option<(&str, &str)>; TABLE] = [None; TABLE];
        let mut group = 0;
        while group < base.len() + own.len() {
            let mut rest = if group < base.len() {
                base[group][class]
            } else {
                own[group - base.len()][class]
            };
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
pub const fn mnemonic_table_size(base: &[Mnemonics], own: &[Mnemonics]) -> usize {
    let ([base_entities, base_ops], [entities, ops]) = (count(base), count(own));
    (2 + base_entities + base_ops + entities + ops).next_power_of_two()
}

/// Whether an extension has types or attributes that the parser would never look for.
pub const fn adds_builtin_entities(dialect: &str, own: &[Mnemonics]) -> bool {
    same_text(dialect, "builtin") && count(own)[0] > 0
}

/// The lengths of the lists of types and attributes, and of those of ops.
const fn count(mut groups: &[Mnemonics]) -> [usize; 2] {
    let mut count = [0; 2];
    while let [[types, attrs, ops], others @ ..] = groups {
        count = [count[0] + types.len() + attrs.len(), count[1] + ops.len()];
        groups = others;
    }
    count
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
