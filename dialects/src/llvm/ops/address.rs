//! `llvm.getelementptr`, and its mix of constant and computed indices.

use super::constants::integer_as;
use crate::llvm::*;
use dialekt::prelude::*;
use smallvec::SmallVec;

/// Among the constant indices, stands for the next operand.
const DYNAMIC_INDEX: i32 = i32::MIN;

/// MLIR keeps a constant index in 29 bits, so a larger one stays an operand.
const FOLDED_INDICES: std::ops::Range<i64> = -(1 << 28)..1 << 28;

/// Computes the address of an element or a field. It reads no memory.
///
/// The first index steps over whole values of `elem_type`, and each further one goes into a struct,
/// an array or a vector.
#[op(
    mnemonic = "getelementptr",
    format = "($flags^)? $base `[` custom<Indices>($dynamic_indices, $raw_constant_indices) `]`
        attr-dict `:` functional-type(operands, results) `,` $elem_type",
    traits(Pure),
    interfaces(ViewLike),
    verify,
    fold
)]
pub struct GepOp<'c> {
    /// The address that it starts from.
    base: Operand<Pointers>,
    /// The indices that are not constant.
    dynamic_indices: Vec<Operand<Integers>>,
    /// All the indices, with `i32::MIN` for each of the former. [`indices`](GepOp::indices) joins the two.
    #[field(name = "rawConstantIndices")]
    raw_constant_indices: DenseI32ArrayAttr<'c>,
    /// The type that `base` points to.
    elem_type: Type<'c>,
    /// When the result is poison.
    #[field(default, native, name = "noWrapFlags")]
    flags: GepFlags,
    /// The address.
    result: Output<Pointers>,
}

/// One index of a [`GepOp`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GepIndex {
    /// A constant other than `i32::MIN`. The index of a struct's field must be one.
    Constant(i32),
    /// An integer that is computed.
    Value(Value),
}

impl From<i32> for GepIndex {
    fn from(index: i32) -> Self {
        Self::Constant(index)
    }
}

impl From<Value> for GepIndex {
    fn from(index: Value) -> Self {
        Self::Value(index)
    }
}

fn join(raw: &[i32], mut dynamic: impl Iterator<Item = Value>) -> impl Iterator<Item = GepIndex> {
    raw.iter().filter_map(move |&index| match index {
        DYNAMIC_INDEX => dynamic.next().map(GepIndex::Value),
        _ => Some(index.into()),
    })
}

#[track_caller]
fn split<'c>(ctx: &'c Context, indices: &[GepIndex]) -> (Vec<Value>, DenseI32ArrayAttr<'c>) {
    assert!(!indices.contains(&DYNAMIC_INDEX.into()), "a constant index cannot be `i32::MIN`");
    let mut dynamic = Vec::new();
    let raw = indices.iter().map(|&index| match index {
        GepIndex::Constant(index) => index,
        GepIndex::Value(value) => {
            dynamic.push(value);
            DYNAMIC_INDEX
        }
    });
    let raw = DenseI32ArrayAttr::get(ctx, &raw.collect::<Vec<_>>());
    (dynamic, raw)
}

impl<'c> GepOp<'c> {
    /// Makes the op from its indices, without flags.
    ///
    /// # Panics
    /// If a constant index is `i32::MIN`.
    #[track_caller]
    pub fn with_indices(
        builder: &mut Builder<'_, 'c>,
        base: Value,
        elem_type: impl Into<Type<'c>>,
        indices: &[GepIndex],
    ) -> Self {
        let ((dynamic, raw), pointer) = (split(builder.context(), indices), base.ty(builder));
        let vector =
            dynamic.iter().map(|index| index.ty(builder)).find(|ty| ty.isa::<VectorType>());
        let result = vector.and_then(|like| with_lanes_of(like, pointer)).unwrap_or(pointer);
        Self::build(builder, base, &dynamic, raw, elem_type.into(), result)
    }

    /// The address of a field of the struct that `base` points to, as for C's `&base->field`.
    #[track_caller]
    pub fn field(
        builder: &mut Builder<'_, 'c>,
        base: Value,
        ty: StructType<'c>,
        field: i32,
    ) -> Self {
        let op = Self::with_indices(builder, base, ty, &[0.into(), field.into()]);
        op.set_flags(builder, GepFlags::INBOUNDS | GepFlags::NUW);
        op
    }

    /// The address of an element of the array that `base` points into, as for C's `&base[index]`.
    #[track_caller]
    pub fn element(
        builder: &mut Builder<'_, 'c>,
        base: Value,
        elem_type: impl Into<Type<'c>>,
        index: impl Into<GepIndex>,
    ) -> Self {
        let op = Self::with_indices(builder, base, elem_type, &[index.into()]);
        op.set_flags(builder, GepFlags::INBOUNDS);
        op
    }

    /// Its indices, in order.
    pub fn indices<'a>(self, ir: &'a Ir<'c>) -> impl Iterator<Item = GepIndex> + use<'a, 'c> {
        join(self.raw_constant_indices(ir).values(), self.dynamic_indices(ir))
    }
}

fn parse_indices<'c>(
    parser: &mut OpParser<'_, 'c>,
) -> Result<(Vec<ValueName>, DenseI32ArrayAttr<'c>)> {
    let (mut dynamic, mut raw) = (Vec::new(), SmallVec::<[i32; 4]>::new());
    if !parser.at("]") {
        parser.comma_separated(|parser| {
            if parser.at_number() {
                raw.push(parser.integer()?);
            } else {
                dynamic.push(parser.operand()?);
                raw.push(DYNAMIC_INDEX);
            }
            Ok(())
        })?;
    }
    Ok((dynamic, DenseI32ArrayAttr::get(parser.context(), &raw)))
}

fn print_indices<'c>(
    printer: &mut OpPrinter<'_, 'c>,
    dynamic: Values<'_, 'c>,
    raw: DenseI32ArrayAttr<'c>,
) {
    printer.comma_separated(join(raw.values(), dynamic), |printer, index| match index {
        GepIndex::Constant(index) => _ = printer.integer(index),
        GepIndex::Value(index) => _ = printer.value(index),
    });
}

impl<'c> VerifyOp<'c> for GepOp<'c> {
    fn verify(self, ir: &Ir<'c>) -> Result {
        let (raw, given) = (self.raw_constant_indices(ir).values(), self.dynamic_indices(ir).len());
        let needed = raw.iter().filter(|&&index| index == DYNAMIC_INDEX).count();
        ensure!(given == needed, "has places for {needed} dynamic indices, but has {given}");
        ensure!(
            self.flags(ir) != GepFlags::INBOUNDS_FLAG,
            "needs `inbounds` in place of `inbounds_flag`"
        );
        let mut ty = self.elem_type(ir);
        for (position, &index) in raw.iter().enumerate().skip(1) {
            ty = if ty.isa::<StructType>() {
                ensure!(
                    index != DYNAMIC_INDEX,
                    "needs a constant as index #{position}, which selects a field"
                );
                part_type(ty, index.into())?
            } else if let Some(array) = ty.dyn_cast::<ArrayType>() {
                array.element_type()
            } else if let Some(vector) = ty.dyn_cast::<VectorType>() {
                vector.element_type()
            } else {
                bail!("has index #{position}, but `{ty}` has no parts");
            };
        }
        Ok(())
    }
}

impl<'c> ViewLike<'c> for GepOp<'c> {}

impl<'c> Fold<'c> for GepOp<'c> {
    fn fold(self, ir: &mut Ir<'c>, constants: Self::Constants<'_>) -> Option<Folded<'c>> {
        let mut known = constants.dynamic_indices.iter().zip(self.dynamic_indices(ir).types()).map(
            |(&constant, ty)| {
                let index = integer_as(constant, ty)?.to_i64()?;
                FOLDED_INDICES.contains(&index).then_some(GepIndex::Constant(index as i32))
            },
        );
        let indices = self.indices(ir).map(|index| match index {
            GepIndex::Value(_) => known.next().flatten().unwrap_or(index),
            GepIndex::Constant(_) => index,
        });
        let indices: SmallVec<[GepIndex; 4]> = indices.collect();
        drop(known);
        let base = self.base(ir);
        if indices[..] == [0.into()] && base.ty(ir) == self.result(ir).ty(ir) {
            return Some(base.into());
        } else if self.indices(ir).eq(indices.iter().copied()) {
            return None;
        }
        let (dynamic, raw) = split(ir.context(), &indices);
        self.set_dynamic_indices(ir, &dynamic);
        self.set_raw_constant_indices(ir, raw);
        Some(Folded::InPlace)
    }
}
