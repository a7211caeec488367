//! A buffer of LLVM's text, and the tokens that go into it.

use super::function::Body;
use super::locations::Locations;
use super::module::Module;
use crate::llvm::{DiSubprogramAttr, StructType};
use dialekt::prelude::*;
use foldhash::HashMap;
use foldhash::fast::RandomState;
use indexmap::IndexMap;

/// Text that is written on its own, and what it needs from the rest of the file.
#[derive(Default)]
pub(super) struct Fragment<'c> {
    pub text: Vec<u8>,
    /// Where the numbers of metadata nodes belong. Nodes are numbered when the fragments are joined,
    /// so that the order in which threads meet them does not matter.
    pub mentions: Vec<Mention<'c>>,
    /// The identified structs that it names, each with its first user.
    pub structs: Vec<(StructType<'c>, Op)>,
    /// The debug info of each function that it defines.
    pub subprograms: Vec<(DiSubprogramAttr<'c>, Op)>,
    /// The declarations of the intrinsics that it calls, by name.
    pub intrinsics: IndexMap<Vec<u8>, Vec<u8>, RandomState>,
}

pub(super) struct Mention<'c> {
    pub offset: usize,
    pub node: Attribute<'c>,
    pub user: Op,
}

pub(super) struct Writer<'a, 'c> {
    pub ir: &'a Ir<'c>,
    pub module: &'a Module<'c>,
    pub out: Fragment<'c>,
    /// The op that is being written, which errors point to.
    pub op: Op,
    pub body: Body<'a, 'c>,
    pub locations: Locations<'c>,
    pub spellings: HashMap<Type<'c>, Box<[u8]>>,
    /// The first error. Keeping it here lets a line of output be one expression.
    error: Option<Error>,
}

impl<'a, 'c> Writer<'a, 'c> {
    pub fn new(ir: &'a Ir<'c>, module: &'a Module<'c>) -> Self {
        Self {
            ir,
            module,
            out: Fragment::default(),
            op: *module.op,
            body: Body::default(),
            locations: Locations::default(),
            spellings: HashMap::default(),
            error: None,
        }
    }

    #[inline]
    pub fn put(&mut self, piece: impl Piece<'c>) {
        piece.write(self);
    }

    /// Writes something on behalf of `op`, which is blamed if that fails.
    #[inline]
    pub fn for_op(&mut self, op: Op, write: impl FnOnce(&mut Self) -> Result) -> Result {
        self.op = op;
        let result = write(self).map_err(|error| op.blame(self.ir, error));
        self.error.take().map_or(result, Err)
    }

    /// Makes the current [`for_op`](Self::for_op) fail.
    pub fn keep_error(&mut self, op: Op, result: Result) {
        if let Err(error) = result {
            self.error.get_or_insert_with(|| op.blame(self.ir, error));
        }
    }

    /// The text of a piece without metadata nodes, which is left out of the output.
    pub fn spell(&mut self, piece: impl Piece<'c>) -> Vec<u8> {
        let start = self.out.text.len();
        self.put(piece);
        self.out.text.split_off(start)
    }
}

/// Something that has a spelling in LLVM IR. A tuple is its members, one after another.
pub(super) trait Piece<'c> {
    fn write(self, w: &mut Writer<'_, 'c>);
}

impl<'c> Piece<'c> for &[u8] {
    #[inline]
    fn write(self, w: &mut Writer<'_, 'c>) {
        w.out.text.extend_from_slice(self);
    }
}

impl<'c> Piece<'c> for &str {
    #[inline]
    fn write(self, w: &mut Writer<'_, 'c>) {
        w.put(self.as_bytes());
    }
}

impl<'c> Piece<'c> for std::fmt::Arguments<'_> {
    fn write(self, w: &mut Writer<'_, 'c>) {
        std::io::Write::write_fmt(&mut w.out.text, self).expect("a vector takes any bytes");
    }
}

impl<'c> Piece<'c> for bool {
    fn write(self, w: &mut Writer<'_, 'c>) {
        w.put(if self { "true" } else { "false" });
    }
}

impl<'c> Piece<'c> for &ApInt {
    fn write(self, w: &mut Writer<'_, 'c>) {
        match self.width() {
            1 => w.put(!self.is_zero()),
            _ => self.write_signed(&mut w.out.text),
        }
    }
}

impl<'c, P: Piece<'c>> Piece<'c> for Option<P> {
    #[inline]
    fn write(self, w: &mut Writer<'_, 'c>) {
        if let Some(piece) = self {
            w.put(piece);
        }
    }
}

macro_rules! integer_pieces {
    ($($ty:ty)*) => {$(
        impl<'c> Piece<'c> for $ty {
            fn write(self, w: &mut Writer<'_, 'c>) {
                w.put(itoa::Buffer::new().format(self));
            }
        }
    )*};
}

integer_pieces!(i32 i64 u32 u64 usize);

macro_rules! tuple_pieces {
    () => {};
    ($first:ident $($rest:ident)*) => {
        impl<'c, $first: Piece<'c>, $($rest: Piece<'c>),*> Piece<'c> for ($first, $($rest,)*) {
            #[inline]
            #[allow(non_snake_case)]
            fn write(self, w: &mut Writer<'_, 'c>) {
                let ($first, $($rest,)*) = self;
                $first.write(w);
                $($rest.write(w);)*
            }
        }
        tuple_pieces!($($rest)*);
    };
}

tuple_pieces!(A B C D E F G H I J);

/// Pieces with commas between them.
pub(super) struct List<I>(pub I);

impl<'c, I: IntoIterator<Item: Piece<'c>>> Piece<'c> for List<I> {
    fn write(self, w: &mut Writer<'_, 'c>) {
        for (index, item) in self.0.into_iter().enumerate() {
            w.put(((index > 0).then_some(", "), item));
        }
    }
}

/// `!{a, b}`
pub(super) fn tuple<'c>(items: impl IntoIterator<Item: Piece<'c>>) -> impl Piece<'c> {
    ("!{", List(items), "}")
}

/// Bytes as they are written between quotes.
pub(super) struct Escaped<'t>(pub &'t [u8]);

impl<'c> Piece<'c> for Escaped<'_> {
    fn write(self, w: &mut Writer<'_, 'c>) {
        let digit = |value: u8| b"0123456789ABCDEF"[usize::from(value)];
        for &byte in self.0 {
            match byte {
                b' '..=b'~' if byte != b'"' && byte != b'\\' => w.out.text.push(byte),
                _ => w.out.text.extend([b'\\', digit(byte >> 4), digit(byte & 15)]),
            }
        }
    }
}

pub(super) fn quoted<'c>(bytes: &[u8]) -> impl Piece<'c> {
    ("\"", Escaped(bytes), "\"")
}

/// In quotes.
impl<'c> Piece<'c> for StringAttr<'c> {
    fn write(self, w: &mut Writer<'_, 'c>) {
        w.put(quoted(self.bytes()));
    }
}

/// What follows `@`, `%` or `$`.
pub(super) struct Name<'t>(pub &'t [u8]);

impl<'c> Piece<'c> for Name<'_> {
    fn write(self, w: &mut Writer<'_, 'c>) {
        let is_plain = |byte: &u8| byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'.');
        match self.0 {
            // What has no name is numbered, and a module has only one such thing of a kind.
            [] => w.put("0"),
            [first, ..] if !first.is_ascii_digit() && self.0.iter().all(is_plain) => w.put(self.0),
            name if name.contains(&0) => {
                let message = "has a name with a zero byte, which LLVM IR does not allow";
                w.keep_error(w.op, Err(Error::new(message)));
            }
            name => w.put(quoted(name)),
        }
    }
}

/// A symbol of the module.
impl<'c> Piece<'c> for FlatSymbolRefAttr<'c> {
    fn write(self, w: &mut Writer<'_, 'c>) {
        if !w.module.symbols.contains_key(&self.name()) {
            let message = format_args!("refers to {self}, which the module does not have");
            w.keep_error(w.op, Err(Error::new(message)));
        }
        w.put(("@", Name(self.name().bytes())));
    }
}

/// The keyword of a case, without the `_` that keeps some from being reserved words.
pub(super) fn keyword<E: EnumValue>(case: E) -> &'static str {
    let found = E::DEF.cases().iter().find(|&&(_, bits)| bits == case.bits());
    found.expect("each case has a keyword").0.trim_start_matches('_')
}

/// The keyword of each single flag that is set, after a space.
pub(super) struct Flags<E>(pub E);

impl<'c, E: EnumValue> Piece<'c> for Flags<E> {
    fn write(self, w: &mut Writer<'_, 'c>) {
        for &(keyword, bits) in E::DEF.cases() {
            w.put((bits & self.0.bits() != 0 && bits.is_power_of_two()).then_some((" ", keyword)));
        }
    }
}

/// An alignment in bytes, after a prefix such as `, align `. One of 0 means none.
pub(super) struct Alignment(pub &'static str, pub Option<u64>);

impl<'c> Piece<'c> for Alignment {
    fn write(self, w: &mut Writer<'_, 'c>) {
        let Some(bytes @ 1..) = self.1 else { return };
        if !bytes.is_power_of_two() || bytes > 1 << 32 {
            let message =
                format_args!("needs a power of two up to 2^32 as its alignment, not {bytes}");
            w.keep_error(w.op, Err(Error::new(message)));
        }
        w.put((self.0, bytes));
    }
}
