//! Where the elements of a memref lie.

use dialekt::prelude::*;

/// A layout in which the element at `[i, j, ...]` is `offset + i * strides[0] + j * strides[1] +
/// ...` elements from the base. Any of the numbers may be [`DYNAMIC`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct StridedLayout {
    /// The place of the first element.
    pub offset: i64,
    /// The distance between neighbours along each dimension.
    pub strides: Vec<i64>,
}

/// A product that is [`DYNAMIC`] if it is not known, or does not fit.
pub(super) fn times(left: i64, right: i64) -> i64 {
    match (left, right) {
        (0, _) | (_, 0) => 0,
        (DYNAMIC, _) | (_, DYNAMIC) => DYNAMIC,
        _ => left.checked_mul(right).unwrap_or(DYNAMIC),
    }
}

/// A sum that is [`DYNAMIC`] if it is not known, or does not fit.
pub(super) fn plus(left: i64, right: i64) -> i64 {
    left.checked_add(right).filter(|_| left != DYNAMIC && right != DYNAMIC).unwrap_or(DYNAMIC)
}

/// Whether two sizes, strides or offsets may be the same at run time.
pub(super) fn may_equal(left: i64, right: i64) -> bool {
    left == right || left == DYNAMIC || right == DYNAMIC
}

impl StridedLayout {
    /// The layout of a memref, unless its map cannot be put as strides.
    pub fn of(ty: MemRefType<'_>) -> Option<Self> {
        let Some(layout) = ty.layout() else { return Some(Self::row_major(ty.shape())) };
        match layout.dyn_cast::<StridedLayoutAttr>() {
            Some(strided) => {
                Some(Self { offset: strided.offset(), strides: strided.strides().into() })
            }
            None => Self::of_map(layout.dyn_cast::<AnyMemRefLayout>()?.affine_map()),
        }
    }

    /// The layout of a memref that must have strides.
    pub(super) fn expect(ty: MemRefType<'_>) -> Result<Self> {
        Self::of(ty).ok_or_else(|| Error::new(format_args!("the layout of `{ty}` has no strides")))
    }

    /// The layout that leaves no gaps, in which the last index moves fastest. As in MLIR, the
    /// strides before a size of zero are dynamic.
    pub fn row_major(shape: &[i64]) -> Self {
        let (mut strides, mut stride) = (vec![0; shape.len()], 1);
        for (place, &size) in strides.iter_mut().zip(shape).rev() {
            *place = stride;
            stride = if size > 0 { times(stride, size) } else { DYNAMIC };
        }
        Self { offset: 0, strides }
    }

    fn of_map(map: AffineMapAttr<'_>) -> Option<Self> {
        let &[place] = map.results() else { return None };
        let mut layout = Self { offset: 0, strides: vec![0; map.num_dims() as usize] };
        let mut terms = vec![(place, 1)];
        while let Some((term, factor)) = terms.pop() {
            let (sum, amount) = match term.kind() {
                AffineKind::Dim(dim) => (&mut layout.strides[dim as usize], factor),
                AffineKind::Symbol(_) => (&mut layout.offset, times(DYNAMIC, factor)),
                AffineKind::Constant(number) => (&mut layout.offset, times(number, factor)),
                AffineKind::Binary(AffineOp::Add, left, right) => {
                    terms.extend([(left, factor), (right, factor)]);
                    continue;
                }
                AffineKind::Binary(AffineOp::Mul, left, right) => {
                    let (term, scale) =
                        if right.is_symbolic() { (left, right) } else { (right, left) };
                    scale.is_symbolic().then_some(())?;
                    terms.push((term, times(factor, scale.as_constant().unwrap_or(DYNAMIC))));
                    continue;
                }
                AffineKind::Binary(..) => return None,
            };
            *sum = plus(*sum, amount);
        }
        Some(layout)
    }

    /// Whether the elements of this shape are known to follow one another without gaps, in order.
    pub fn is_contiguous(&self, shape: &[i64]) -> bool {
        let dims = shape.iter().zip(&self.strides).zip(Self::row_major(shape).strides);
        { dims }.all(|((&size, &stride), dense)| size == 1 || stride == dense && stride != DYNAMIC)
    }

    /// A memref of this shape and layout, with the element type and memory space of `like`.
    pub fn apply<'c>(&self, shape: &[i64], like: MemRefType<'c>) -> Result<MemRefType<'c>> {
        let layout = StridedLayoutAttr::get(like.context(), &self.strides, self.offset).into();
        MemRefType::get_with_checked(shape, like.element_type(), Some(layout), like.memory_space())
    }
}

/// Whether a memref has no layout, or one whose map is the identity, as `strided<[1]>` is.
pub fn has_identity_layout(ty: MemRefType<'_>) -> bool {
    let is_identity = |layout: AnyMemRefLayout<'_>| layout.affine_map().is_identity();
    ty.layout().is_none_or(|layout| layout.dyn_cast().is_some_and(is_identity))
}

/// A memref of this shape without a layout, with the element type and memory space of `like`.
pub(super) fn plain<'c>(shape: &[i64], like: MemRefType<'c>) -> Result<MemRefType<'c>> {
    MemRefType::get_with_checked(shape, like.element_type(), None, like.memory_space())
}

/// Whether the type leaves no size, stride or offset to run time.
pub(super) fn is_fully_static(ty: MemRefType<'_>) -> bool {
    let is_static = |it: StridedLayout| it.offset != DYNAMIC && !it.strides.contains(&DYNAMIC);
    ty.has_static_shape() && StridedLayout::of(ty).is_some_and(is_static)
}

type_constraint! {
    /// A ranked memref that has a [`StridedLayout`].
    pub StridedMemRef, "a memref with strides", |ty| ty.dyn_cast().and_then(StridedLayout::of).is_some()
}
