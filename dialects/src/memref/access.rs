//! Reading and writing.

use super::canonicalize::*;
use super::*;

/// Reads an element.
#[op(
    format = "$memref `[` $indices `]` attr-dict `:` type($memref)",
    traits(AbsorbsCasts),
    interfaces(SlotUser, SlotPart),
    verify
)]
pub struct LoadOp<'c> {
    /// The buffer.
    #[field(reads)]
    memref: Operand<MemRefType<'c>>,
    /// An index for each dimension.
    indices: Vec<Operand<Index>>,
    /// A hint that the element will not be needed again soon.
    #[field(default, optional)]
    nontemporal: bool,
    /// A promise that the element has this alignment, in bytes.
    #[field(constraint = Alignment)]
    alignment: Option<i64>,
    /// The element.
    #[field(element_of = memref)]
    result: Output,
}

impl<'c> VerifyOp<'c> for LoadOp<'c> {
    fn verify(self, ir: &Ir<'c>) -> Result {
        verify_indices(ir, self.memref(ir), self.indices(ir))
    }
}

/// Writes an element.
#[op(
    format = "$value `,` $memref `[` $indices `]` attr-dict `:` type($memref)",
    traits(AbsorbsCasts<1>),
    interfaces(SlotUser, SlotPart),
    verify
)]
pub struct StoreOp<'c> {
    /// What is written.
    #[field(element_of = memref)]
    value: Operand,
    /// The buffer.
    #[field(writes)]
    memref: Operand<MemRefType<'c>>,
    /// An index for each dimension.
    indices: Vec<Operand<Index>>,
    /// A hint that the element will not be needed again soon.
    #[field(default, optional)]
    nontemporal: bool,
    /// A promise that the element has this alignment, in bytes.
    #[field(constraint = Alignment)]
    alignment: Option<i64>,
}

impl<'c> VerifyOp<'c> for StoreOp<'c> {
    fn verify(self, ir: &Ir<'c>) -> Result {
        verify_indices(ir, self.memref(ir), self.indices(ir))
    }
}

/// Copies every element of one buffer to another of the same shape. Their layouts may differ.
#[op(
    format = "$source `,` $target attr-dict `:` type($source) `to` type($target)",
    traits(SameOperandsAndResultElementType, SameOperandsAndResultShape),
    patterns(erase_idle_copy, copy_past_casts)
)]
pub struct CopyOp<'c> {
    /// What is read.
    #[field(reads)]
    source: Operand<BaseMemRefType<'c>>,
    /// What is written.
    #[field(writes)]
    target: Operand<BaseMemRefType<'c>>,
}

/// Asks the processor to bring an element into a cache. It counts as a write, so that it stays.
#[op(
    format = "$memref `[` $indices `]` `,` custom<Choice>($is_write, `write`, `read`) `,`
        `locality` `<` $locality_hint `>` `,` custom<Choice>($is_data_cache, `data`, `instr`)
        attr-dict `:` type($memref)",
    rename_all = "camelCase",
    traits(AbsorbsCasts),
    verify
)]
pub struct PrefetchOp<'c> {
    /// The buffer.
    #[field(writes)]
    memref: Operand<MemRefType<'c>>,
    /// An index for each dimension.
    indices: Vec<Operand<Index>>,
    /// Whether the element is going to be written, and not read.
    is_write: bool,
    /// How long it should stay in the cache, from 0 (not at all) to 3.
    #[field(constraint = AllOf<(Min<0>, Max<3>)>)]
    locality_hint: i32,
    /// Whether the cache is the one for data, and not for instructions.
    is_data_cache: bool,
}

impl<'c> VerifyOp<'c> for PrefetchOp<'c> {
    fn verify(self, ir: &Ir<'c>) -> Result {
        verify_indices(ir, self.memref(ir), self.indices(ir))
    }
}

fn parse_choice(parser: &mut OpParser<'_, '_>, yes: &str, no: &str) -> Result<bool> {
    let choice = [true, false].into_iter().find(|&it| parser.eat(if it { yes } else { no }));
    choice.ok_or_else(|| parser.expected(format_args!("'{yes}' or '{no}'")))
}

fn print_choice(printer: &mut OpPrinter<'_, '_>, choice: bool, yes: &str, no: &str) {
    printer.text(if choice { yes } else { no });
}
