//! What the traits check about the types of an op.

use crate::builtin::{
    DYNAMIC, RankedTensorType, Shaped, ShapedType, UnrankedTensorType, VectorType,
};
use crate::ir::{Ir, Op};
use crate::{Error, Result, Type, ensure};
use smallvec::SmallVec;

#[inline]
fn all_types<'c>(ir: &Ir<'c>, op: Op) -> impl Iterator<Item = Type<'c>> + Clone {
    op.operands(ir).types().chain(op.results(ir).types())
}

/// An unregistered type may be a shaped one, of any shape and element type.
pub(super) fn known_types<'c>(ir: &Ir<'c>, op: Op) -> impl Iterator<Item = Type<'c>> + Clone {
    all_types(ir, op).filter(|ty| !ty.is_unregistered())
}

/// Names the first operand or result whose type is not that of the first operand.
#[cold]
pub(super) fn differing_types(ir: &Ir<'_>, op: Op, rule: &str) -> Error {
    let (first, operands) = (op.operand(ir, 0).ty(ir), op.operands(ir).len());
    let mut types = all_types(ir, op).enumerate();
    let (index, other) = types.find(|&(_, ty)| ty != first).unwrap_or((0, first));
    let (noun, index) =
        index.checked_sub(operands).map_or(("operand", index), |index| ("result", index));
    Error::new(format_args!("{rule}, but operand #0 is '{first}' and {noun} #{index} is '{other}'"))
}

#[inline]
pub(super) fn is_mappable(ty: Type<'_>) -> bool {
    ty.isa::<VectorType<'_>>()
        || ty.isa::<RankedTensorType<'_>>()
        || ty.isa::<UnrankedTensorType<'_>>()
}

#[inline(never)]
pub(super) fn verify_elementwise(ir: &Ir<'_>, op: Op) -> Result {
    ensure!(
        op.operands(ir).types().any(is_mappable),
        "if a result is non-scalar, then at least one operand must be non-scalar"
    );
    ensure!(
        op.results(ir).types().any(is_mappable),
        "if an operand is non-scalar, then there must be at least one non-scalar result"
    );
    ensure!(
        op.results(ir).types().all(is_mappable),
        "if an operand is non-scalar, then all results must be non-scalar"
    );
    let mappable = all_types(ir, op).filter(|&ty| is_mappable(ty));
    let kind = mappable.clone().next().map(|ty| ty.descriptor().id());
    ensure!(
        mappable.clone().all(|ty| Some(ty.descriptor().id()) == kind)
            && have_compatible_shapes(mappable),
        "all non-scalar operands/results must have the same shape and base type"
    );
    Ok(())
}

/// Whether the types are all scalars, or could all have one shape once dynamic sizes are known.
pub fn have_compatible_shapes<'c>(types: impl Iterator<Item = Type<'c>> + Clone) -> bool {
    let shaped = types.clone().filter_map(Type::dyn_cast::<ShapedType<'c>>);
    let scalable = |ty: Type<'c>| {
        ty.dyn_cast::<VectorType<'c>>().filter(|v| v.is_scalable()).map(VectorType::scalable_dims)
    };
    let first_scalable = types.clone().next().and_then(scalable);
    let mut known: Option<SmallVec<[i64; 4]>> = None;
    let agrees = |shape: &[i64]| {
        let known = known.get_or_insert_with(|| shape.into());
        known.len() == shape.len()
            && known.iter_mut().zip(shape).all(|(known, &size)| {
                *known = if *known == DYNAMIC { size } else { *known };
                size == DYNAMIC || size == *known
            })
    };
    [0, types.clone().count()].contains(&shaped.clone().count())
        && { types }.all(|ty| scalable(ty) == first_scalable)
        && shaped.filter_map(Shaped::ranked_shape).all(agrees)
}

/// Whether two types are equal, or are tensors that could be once their dynamic sizes and ranks are
/// known. It is what the `compatible` option of `#[op]` asks for by default.
pub fn are_compatible_types<'c>(first: Type<'c>, second: Type<'c>) -> bool {
    let ranked = Type::dyn_cast::<RankedTensorType<'c>>;
    let is_tensor = |ty| ranked(ty).is_some() || ty.isa::<UnrankedTensorType<'c>>();
    first == second
        || is_tensor(first)
            && is_tensor(second)
            && first.element_type_or_self() == second.element_type_or_self()
            && ranked(first).zip(ranked(second)).is_none_or(|(a, b)| a.encoding() == b.encoding())
            && have_compatible_shapes([first, second].into_iter())
}
