//! What the ops that work element by element have in common.
//!
//! The lowering of such an op sees scalars or vectors of one dimension. Vectors of more are taken
//! row by row here, and floats that LLVM lacks are widened before and rounded afterwards.

use super::emit::*;
use super::floats::{convert, small_format};
use super::types::{lowered, lowered_type};
use crate::arith::{FastMathFlags, IntegerOverflowFlags};
use crate::llvm::{self, ArrayType, FastmathFlags, OverflowFlags};
use dialekt::number::RoundingMode::NearestTiesToEven;
use dialekt::op::OpKind;
use dialekt::prelude::*;
use smallvec::SmallVec;

/// One result of an op, or one row of that, which is to be computed.
#[derive(Clone, Copy)]
pub(super) struct Lanes<'a, 'c> {
    pub(super) op: Op,
    /// Which result.
    pub(super) result: usize,
    /// The lowered operands.
    pub(super) operands: &'a [Value],
    /// The lowered type of the result.
    pub(super) ty: Type<'c>,
}

pub(super) type Lower = for<'c> fn(&mut Builder<'_, 'c>, Lanes<'_, 'c>) -> Result<Value>;

type Operands = SmallVec<[Value; 4]>;

/// Adds the lowering of an op that computes with numbers, whose floats it sees as those of LLVM.
pub(super) fn on_numbers<'c, T: OpKind>(conversion: &mut Conversion<'c>, lower: Lower) {
    add(conversion, move |op: T, rw| lower_results(*op, rw, lower, true));
}

/// Adds the lowering of an op that sees a float that LLVM lacks as the integer of its bits.
pub(super) fn on_bits<'c, T: OpKind>(conversion: &mut Conversion<'c>, lower: Lower) {
    add(conversion, move |op: T, rw| lower_results(*op, rw, lower, false));
}

pub(super) fn lower_results(
    op: Op,
    rw: &mut Lowerer<'_, '_>,
    lower: Lower,
    widens: bool,
) -> Result {
    let (mut operands, mut results) = (Operands::new(), Operands::new());
    let mut has_small_floats = false;
    for position in 0..op.operands(rw).len() {
        let operand = op.operand(rw, position);
        operands.push(lowered(rw, operand)?);
        has_small_floats |= operands[position] != operand && small_format(operand.ty(rw)).is_some();
    }
    for result in 0..op.results(rw).len() {
        let original = op.result(rw, result).ty(rw);
        let ty = lowered_type(rw, original)?;
        let widens =
            widens && (has_small_floats || ty != original && small_format(original).is_some());
        results.push(by_rows(rw, Lanes { op, result, operands: &operands, ty }, &|b, lanes| {
            if widens { widened(b, lanes, lower) } else { lower(b, lanes) }
        })?);
    }
    rw.replace_op(op, &results);
    Ok(())
}

fn by_rows<'c>(
    b: &mut Builder<'_, 'c>,
    lanes: Lanes<'_, 'c>,
    lower: &dyn Fn(&mut Builder<'_, 'c>, Lanes<'_, 'c>) -> Result<Value>,
) -> Result<Value> {
    const MAX_ROWS: u64 = 1 << 16;
    let (mut ty, mut shape) = (lanes.ty, Vec::new());
    while let Some(array) = ty.dyn_cast::<ArrayType>() {
        shape.push(array.num_elements());
        ty = array.element_type();
    }
    if shape.is_empty() {
        return lower(b, lanes);
    }
    let rows = shape.iter().fold(1, |rows: u64, &size| rows.saturating_mul(size));
    ensure!(rows <= MAX_ROWS, "its vectors have more than {MAX_ROWS} rows");
    let (mut whole, mut position) = (b.poison(lanes.ty), vec![0; shape.len()]);
    for mut row in 0..rows {
        for (place, size) in position.iter_mut().zip(&shape).rev() {
            (*place, row) = ((row % size) as i64, row / size);
        }
        let row_of = |&value: &Value| match value.ty(b).isa::<ArrayType>() {
            true => b.extract(value, &position),
            false => value,
        };
        let operands: Operands = lanes.operands.iter().map(row_of).collect();
        let value = lower(b, Lanes { operands: &operands, ty, ..lanes })?;
        whole = b.inject(whole, value, &position);
    }
    Ok(whole)
}

/// The wide format has more than twice the precision, so rounding twice gives what once would.
fn widened<'c>(b: &mut Builder<'_, 'c>, lanes: Lanes<'_, 'c>, lower: Lower) -> Result<Value> {
    let target = small_format(lanes.op.result(b, lanes.result).ty(b));
    let precision = FloatFormat::F64.precision();
    let needs_more = target.is_some_and(|format| format.max_exponent() >= precision as i32)
        && lanes.operands.iter().any(|operand| width_of(operand.ty(b)) > precision);
    let wide = if needs_more { FloatFormat::F128 } else { FloatFormat::F64 };
    let widen = |(position, &value): (usize, &Value)| {
        let format = small_format(lanes.op.operand(b, position).ty(b));
        format.map_or(value, |format| convert(b, value, format, wide, NearestTiesToEven))
    };
    let operands: Operands = lanes.operands.iter().enumerate().map(widen).collect();
    let ty = target.map_or(lanes.ty, |_| with_element(lanes.ty, FloatType::get(b.context(), wide)));
    let value = lower(b, Lanes { operands: &operands, ty, ..lanes })?;
    Ok(target.map_or(value, |format| convert(b, value, wide, format, NearestTiesToEven)))
}

/// Lowers to a `T` with the same operands, flags and attributes.
pub(super) fn direct<'c, T: OpKind>(
    b: &mut Builder<'_, 'c>,
    lanes: Lanes<'_, 'c>,
) -> Result<Value> {
    let value = b.make::<T>(lanes.operands, lanes.ty);
    Ok(lanes.keep_flags(b, value))
}

impl<'c> Lanes<'_, 'c> {
    pub(super) fn pair(self) -> (Value, Value) {
        (self.operands[0], self.operands[1])
    }

    /// An inherent attribute of the op.
    pub(super) fn get<T: Property<'c>>(self, ir: &Ir<'c>, name: &str) -> Option<T> {
        let slot = self.op.name(ir).property_slot(name.as_bytes())?;
        T::from_attr(self.op.properties(ir)[slot]?)
    }

    /// Gives the new op that defines `value` those of this op's flags that it can have, and its
    /// discardable attributes.
    pub(super) fn keep_flags(self, ir: &mut Ir<'c>, value: Value) -> Value {
        let Some(new) = value.defining_op(ir) else { return value };
        keep_attrs(ir, self.op.discardable_attrs(ir), new);
        if self.op.properties(ir) == self.op.name(ir).default_properties() {
            return value;
        }
        let ctx = ir.context();
        let flags = [
            ("overflowFlags", self.get(ir, "overflowFlags").map(|it| overflow(it).to_attr(ctx))),
            ("fastmathFlags", self.get(ir, "fastmath").map(|it| fastmath(it).to_attr(ctx))),
            ("isExact", self.get(ir, "isExact")),
        ];
        for (name, flags) in flags {
            if let Some(slot) = new.name(ir).property_slot(name.as_bytes()) {
                ir.set_property(new, slot, flags);
            }
        }
        value
    }

    /// Computes each lane by itself, from the scalars that the operands have there.
    pub(super) fn one_by_one(
        self,
        b: &mut Builder<'_, 'c>,
        compute: impl Fn(&mut Builder<'_, 'c>, &[Value]) -> Value,
    ) -> Result<Value> {
        const MAX_LANES: i64 = 1 << 16;
        let Some(vector) = self.ty.dyn_cast::<VectorType>() else {
            return Ok(compute(b, self.operands));
        };
        let count = vector.shape()[0];
        ensure!(
            !vector.is_scalable() && count <= MAX_LANES,
            "LLVM has this only for scalars, so it needs a fixed number of at most {MAX_LANES} lanes"
        );
        let empty = b.poison(self.ty);
        Ok((0..count).fold(empty, |whole, lane| {
            let lane = b.int(I32::build(vector.context()), lane);
            let scalar =
                |&operand: &Value| llvm::ExtractElementOp::build(b, operand, lane).result(b);
            let scalars: Operands = self.operands.iter().map(scalar).collect();
            let value = compute(b, &scalars);
            llvm::InsertElementOp::build(b, whole, value, lane).result(b)
        }))
    }
}

fn overflow(flags: IntegerOverflowFlags) -> OverflowFlags {
    let pairs = [
        (IntegerOverflowFlags::NSW, OverflowFlags::NSW),
        (IntegerOverflowFlags::NUW, OverflowFlags::NUW),
    ];
    pairs.iter().filter(|it| flags.contains(it.0)).fold(OverflowFlags::NONE, |all, it| all | it.1)
}

fn fastmath(flags: FastMathFlags) -> FastmathFlags {
    let pairs = [
        (FastMathFlags::REASSOC, FastmathFlags::REASSOC),
        (FastMathFlags::NNAN, FastmathFlags::NNAN),
        (FastMathFlags::NINF, FastmathFlags::NINF),
        (FastMathFlags::NSZ, FastmathFlags::NSZ),
        (FastMathFlags::ARCP, FastmathFlags::ARCP),
        (FastMathFlags::CONTRACT, FastmathFlags::CONTRACT),
        (FastMathFlags::AFN, FastmathFlags::AFN),
    ];
    pairs.iter().filter(|it| flags.contains(it.0)).fold(FastmathFlags::NONE, |all, it| all | it.1)
}

/// Adds the lowerings of ops that are each one op of `llvm`.
macro_rules! direct_lowerings {
    ($conversion:ident: $($($from:ty)|+ => $to:ty,)*) => {
        $($(on_numbers::<$from>($conversion, direct::<$to>);)+)*
    };
}
pub(super) use direct_lowerings;
