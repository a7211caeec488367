//! Lifts functions of numbers to constants: scalars, splats and dense elements.

use super::*;

/// An integer or a float, and its dense form.
pub(crate) trait Number: for<'c> FromConstant<'c> + for<'c> IntoConstant<'c> {
    fn elements(dense: DenseElementsAttr<'_>) -> Option<impl Iterator<Item = Self>>;

    fn dense<'c>(
        ty: ShapedType<'c>,
        elements: impl Iterator<Item = Self>,
    ) -> Result<DenseElementsAttr<'c>>;
}

impl Number for ApInt {
    fn elements(dense: DenseElementsAttr<'_>) -> Option<impl Iterator<Item = Self>> {
        dense.ints()
    }

    fn dense<'c>(
        ty: ShapedType<'c>,
        elements: impl Iterator<Item = Self>,
    ) -> Result<DenseElementsAttr<'c>> {
        DenseElementsAttr::from_ints(ty, elements)
    }
}

impl Number for Float {
    fn elements(dense: DenseElementsAttr<'_>) -> Option<impl Iterator<Item = Self>> {
        dense.floats()
    }

    fn dense<'c>(
        ty: ShapedType<'c>,
        elements: impl Iterator<Item = Self>,
    ) -> Result<DenseElementsAttr<'c>> {
        DenseElementsAttr::from_floats(ty, elements)
    }
}

/// The constant of type `ty` that `function` makes of each element, if it has a result for all.
/// Poison stays poison.
pub(super) fn map<'c, A: Number, R: Number>(
    ty: Type<'c>,
    constant: Attribute<'c>,
    function: &dyn Fn(&A) -> Option<R>,
) -> Option<Attribute<'c>> {
    match A::from_constant(constant) {
        Some(number) => function(&number)?.into_constant(ty),
        None if is_poison(constant) => Some(constant),
        None => collect(ty, A::elements(constant.dyn_cast()?)?.map(|number| function(&number))),
    }
}

/// The constant of type `ty` that `function` makes of each pair of elements, if it has a result
/// for all.
pub(super) fn zip<'c, N: Number>(
    ty: Type<'c>,
    lhs: Attribute<'c>,
    rhs: Attribute<'c>,
    function: &dyn Fn(&N, &N) -> Option<N>,
) -> Option<Attribute<'c>> {
    if let (Some(lhs), Some(rhs)) = (N::from_constant(lhs), N::from_constant(rhs)) {
        return function(&lhs, &rhs)?.into_constant(ty);
    }
    let pairs = N::elements(lhs.dyn_cast()?)?.zip(N::elements(rhs.dyn_cast()?)?);
    collect(ty, pairs.map(|(lhs, rhs)| function(&lhs, &rhs)))
}

fn collect<N: Number>(
    ty: Type<'_>,
    elements: impl Iterator<Item = Option<N>>,
) -> Option<Attribute<'_>> {
    let mut is_whole = true;
    let present = elements.inspect(|element| is_whole = element.is_some()).map_while(|some| some);
    let dense = N::dense(ty.dyn_cast()?, present).ok()?;
    is_whole.then(|| dense.into())
}
