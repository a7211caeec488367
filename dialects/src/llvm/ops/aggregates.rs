//! The parts of structs, arrays and vectors that are values.

use crate::llvm::*;
use dialekt::prelude::*;
use std::collections::HashSet;

dialect! {
    pub(in crate::llvm) group Aggregates {
        ops: [ExtractValueOp, InsertValueOp, ExtractElementOp, InsertElementOp, ShuffleVectorOp],
    }
}

/// The type of a field of a struct, or of an element of an array.
pub(in crate::llvm) fn part_type(whole: Type<'_>, index: i64) -> Result<Type<'_>> {
    let position = u64::try_from(index).ok();
    let part = if let Some(array) = whole.dyn_cast::<ArrayType>() {
        position.filter(|&it| it < array.num_elements()).map(|_| array.element_type())
    } else if let Some(record) = whole.dyn_cast::<StructType>() {
        record.body().and_then(|body| body.elements.get(usize::try_from(position?).ok()?).copied())
    } else {
        bail!("has the index {index} into `{whole}`, which is neither a struct nor an array");
    };
    part.ok_or_else(|| {
        Error::new(format_args!("has the index {index}, which is outside `{whole}`"))
    })
}

fn type_at<'c>(whole: Type<'c>, position: &[i64]) -> Result<Type<'c>> {
    ensure!(is_compatible(whole), "needs a type of LLVM IR, not `{whole}`");
    position.iter().try_fold(whole, |ty, &index| part_type(ty, index))
}

fn verify_part<'c>(ir: &Ir<'c>, whole: Value, position: &[i64], part: Value) -> Result {
    let (expected, found) = (type_at(whole.ty(ir), position)?, part.ty(ir));
    ensure!(expected == found, "has a part of type `{found}`, but its position holds `{expected}`");
    Ok(())
}

/// The type follows from what has been read, so it takes no text.
fn parse_part<'c>(_: &mut OpParser<'_, 'c>, whole: Type<'c>, position: &[i64]) -> Result<Type<'c>> {
    type_at(whole, position)
}

fn print_part(_: &mut OpPrinter<'_, '_>, _: Type<'_>, _: Type<'_>, _: &[i64]) {}

/// Reads a part of a struct or an array.
#[op(
    mnemonic = "extractvalue",
    format = "$container `` $position attr-dict `:` type($container)
        custom<Part>(type($result), ref(type($container)), ref($position))",
    traits(Pure),
    verify,
    fold
)]
pub struct ExtractValueOp<'c> {
    /// The whole.
    container: Operand<Aggregate>,
    /// An index for each level of nesting.
    position: &'c [i64],
    /// The part.
    result: Output<LlvmType>,
}

impl<'c> ExtractValueOp<'c> {
    /// Makes the op, with the type that the position holds.
    ///
    /// # Panics
    /// If the container has no such position.
    #[track_caller]
    pub fn at(builder: &mut Builder<'_, 'c>, container: Value, position: &[i64]) -> Self {
        let ty =
            type_at(container.ty(builder), position).expect("the position is in the container");
        let position = DenseI64ArrayAttr::get(builder.context(), position).values();
        Self::build(builder, container, position, ty)
    }
}

impl<'c> VerifyOp<'c> for ExtractValueOp<'c> {
    fn verify(self, ir: &Ir<'c>) -> Result {
        verify_part(ir, self.container(ir), self.position(ir), self.result(ir))
    }
}

/// The constant at an index of a constant of one dimension.
fn constant_part(whole: Attribute<'_>, index: i64) -> Option<Attribute<'_>> {
    let index = usize::try_from(index).ok()?;
    if let Some(dense) = whole.dyn_cast::<DenseElementsAttr>() {
        dense.attr_at(index)
    } else if let Some(array) = whole.dyn_cast::<ArrayAttr>() {
        array.values().get(index).copied()
    } else {
        AnyOf::<(ZeroAttr, UndefAttr, PoisonAttr)>::matches(whole).then_some(whole)
    }
}

impl<'c> Fold<'c> for ExtractValueOp<'c> {
    fn fold(self, ir: &mut Ir<'c>, constants: Self::Constants<'_>) -> Option<Folded<'c>> {
        let (mut container, mut position) = (self.container(ir), self.position(ir).to_vec());
        if let Some(whole) = constants.container {
            let ty = self.result(ir).ty(ir);
            return match whole.dyn_cast::<DenseElementsAttr>() {
                // Its shape need not be that of the type, so only a number can be found in it.
                Some(dense) if dense.ty().element_type() != ty => None,
                Some(dense) if dense.is_splat() => dense.splat_value(),
                _ => position.iter().try_fold(whole, |whole, &index| constant_part(whole, index)),
            }
            .map(Into::into);
        }
        // Code that cannot be reached may go round in a circle.
        let mut seen = HashSet::new();
        loop {
            seen.insert(container).then_some(())?;
            if let Some(outer) = container.defined_by::<Self>(ir) {
                position.splice(..0, outer.position(ir).iter().copied());
                container = outer.container(ir);
            } else if let Some(insert) = container.defined_by::<InsertValueOp>(ir) {
                match position.strip_prefix(insert.position(ir)) {
                    Some([]) => return Some(insert.value(ir).into()),
                    Some(rest) => (container, position) = (insert.value(ir), rest.to_vec()),
                    None if insert.position(ir).starts_with(&position) => break,
                    None => container = insert.container(ir),
                }
            } else {
                break;
            }
        }
        (container != self.container(ir)).then(|| {
            self.set_container(ir, container);
            self.set_position(ir, DenseI64ArrayAttr::get(ir.context(), &position).values());
            Folded::InPlace
        })
    }
}

/// Gives a struct or an array with one part replaced.
#[op(
    mnemonic = "insertvalue",
    format = "$value `,` $container `` $position attr-dict `:` type($container)
        custom<Part>(type($value), ref(type($container)), ref($position))",
    traits(Pure),
    verify
)]
pub struct InsertValueOp<'c> {
    /// The whole before.
    container: Operand<Aggregate>,
    /// The new part.
    value: Operand<Primitive>,
    /// An index for each level of nesting.
    position: &'c [i64],
    /// The whole after.
    #[field(same_as = container)]
    result: Output,
}

impl<'c> VerifyOp<'c> for InsertValueOp<'c> {
    fn verify(self, ir: &Ir<'c>) -> Result {
        verify_part(ir, self.container(ir), self.position(ir), self.value(ir))
    }
}

/// Reads a lane of a vector.
#[op(
    mnemonic = "extractelement",
    format = "$vector `[` $position `:` type($position) `]` attr-dict `:` type($vector)",
    traits(Pure)
)]
pub struct ExtractElementOp<'c> {
    /// The vector.
    vector: Operand<LlvmVector>,
    /// The index of the lane. One outside the vector gives poison.
    position: Operand<SignlessInteger>,
    /// The lane.
    #[field(element_of = vector)]
    result: Output,
}

/// Gives a vector with one lane replaced.
#[op(
    mnemonic = "insertelement",
    format = "$value `,` $vector `[` $position `:` type($position) `]` attr-dict `:` type($vector)",
    traits(Pure)
)]
pub struct InsertElementOp<'c> {
    /// The vector before.
    vector: Operand<LlvmVector>,
    /// The new lane.
    #[field(element_of = vector)]
    value: Operand,
    /// Its index. One outside the vector gives poison.
    position: Operand<SignlessInteger>,
    /// The vector after.
    #[field(same_as = vector)]
    result: Output,
}

/// Picks lanes from two vectors.
#[op(
    mnemonic = "shufflevector",
    format = "$first `,` $second $mask attr-dict `:` type($first)
        custom<Shuffled>(ref(type($first)), type($result), ref($mask))",
    traits(Pure),
    verify,
    fold
)]
pub struct ShuffleVectorOp<'c> {
    /// The lanes from index 0 on.
    first: Operand<LlvmVector>,
    /// The lanes after those.
    #[field(same_as = first)]
    second: Operand,
    /// For each lane of the result, the index that it takes, or -1 for poison.
    mask: &'c [i32],
    /// The lanes that are picked.
    result: Output<LlvmVector>,
}

fn shuffled_type<'c>(input: Type<'c>, mask: &[i32]) -> Result<Type<'c>> {
    let Some((_, is_scalable)) = lanes_of(input) else { bail!("needs vectors, not `{input}`") };
    ensure!(
        !is_scalable || mask.iter().all(|&index| index == 0),
        "can only repeat the first lane of a scalable vector"
    );
    let element = input.element_type_or_self();
    VectorType::get_with_checked(&[mask.len() as i64], element, &[is_scalable]).map(Into::into)
}

fn parse_shuffled<'c>(_: &mut OpParser<'_, 'c>, input: Type<'c>, mask: &[i32]) -> Result<Type<'c>> {
    shuffled_type(input, mask)
}

fn print_shuffled(_: &mut OpPrinter<'_, '_>, _: Type<'_>, _: Type<'_>, _: &[i32]) {}

impl<'c> VerifyOp<'c> for ShuffleVectorOp<'c> {
    fn verify(self, ir: &Ir<'c>) -> Result {
        let (expected, found) =
            (shuffled_type(self.first(ir).ty(ir), self.mask(ir))?, self.result(ir).ty(ir));
        ensure!(
            expected == found,
            "has the result type `{found}`, but its mask gives `{expected}`"
        );
        Ok(())
    }
}

impl<'c> Fold<'c> for ShuffleVectorOp<'c> {
    fn fold(self, ir: &mut Ir<'c>, _: Self::Constants<'_>) -> Option<Folded<'c>> {
        match (lanes_of(self.first(ir).ty(ir))?, self.mask(ir)) {
            ((1, false), [0]) => Some(self.first(ir).into()),
            ((1, false), [1]) => Some(self.second(ir).into()),
            _ => None,
        }
    }
}
