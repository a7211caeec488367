//! Lifts functions of numbers to constants: scalars, splats and dense elements.

use super::*;

/// An integer or a float, and its attribute forms.
pub(super) trait Number: Sized {
    /// The number that a constant is, or that all its elements are.
    fn uniform(constant: Attribute<'_>) -> Option<Self>;

    fn elements(dense: DenseElementsAttr<'_>) -> Option<impl Iterator<Item = Self>>;

    fn scalar<'c>(&self, ty: Type<'c>) -> Attribute<'c>;

    fn dense<'c>(
        ty: ShapedType<'c>,
        elements: impl Iterator<Item = Self>,
    ) -> Result<DenseElementsAttr<'c>>;
}

impl Number for ApInt {
    #[inline]
    fn uniform(constant: Attribute<'_>) -> Option<Self> {
        uniform_int(constant)
    }

    fn elements(dense: DenseElementsAttr<'_>) -> Option<impl Iterator<Item = Self>> {
        dense.ints()
    }

    #[inline]
    fn scalar<'c>(&self, ty: Type<'c>) -> Attribute<'c> {
        IntegerAttr::from_ap_int(ty, self).into()
    }

    fn dense<'c>(
        ty: ShapedType<'c>,
        elements: impl Iterator<Item = Self>,
    ) -> Result<DenseElementsAttr<'c>> {
        DenseElementsAttr::from_ints(ty, elements)
    }
}

impl Number for Float {
    #[inline]
    fn uniform(constant: Attribute<'_>) -> Option<Self> {
        uniform_float(constant)
    }

    fn elements(dense: DenseElementsAttr<'_>) -> Option<impl Iterator<Item = Self>> {
        dense.floats()
    }

    #[inline]
    fn scalar<'c>(&self, ty: Type<'c>) -> Attribute<'c> {
        FloatAttr::get(ty.context(), *self).into()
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
    match A::uniform(constant) {
        Some(number) => uniform(ty, function(&number)?),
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
    if let (Some(lhs), Some(rhs)) = (N::uniform(lhs), N::uniform(rhs)) {
        return uniform(ty, function(&lhs, &rhs)?);
    }
    let pairs = N::elements(lhs.dyn_cast()?)?.zip(N::elements(rhs.dyn_cast()?)?);
    collect(ty, pairs.map(|(lhs, rhs)| function(&lhs, &rhs)))
}

fn uniform<N: Number>(ty: Type<'_>, number: N) -> Option<Attribute<'_>> {
    match ty.dyn_cast() {
        None => Some(number.scalar(ty)),
        Some(shaped) => N::dense(shaped, [number].into_iter()).ok().map(Into::into),
    }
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
