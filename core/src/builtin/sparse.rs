//! Constants that are mostly zero.

use super::elements::static_len;
use super::{
    DenseElementsAttr, DenseStringElementsAttr, Elements, ElementsAttr, Shaped, ShapedType,
};
use crate::context::{AttrHandle, Verify};
use crate::{Attribute, Result, attr_def, bail, ensure};

/// The elements that are not zero, with their places: `sparse<[[0, 1]], [5]> : tensor<2x2xi32>`.
#[attr_def(syntax, verify, interfaces(Elements), context = ty, bytecode = 20)]
pub struct SparseElementsAttr<'c> {
    /// A type of static shape.
    #[field(own_type)]
    ty: ShapedType<'c>,
    /// An `i64` matrix with a row of coordinates for each value. For rank 1 it may be a list.
    indices: DenseElementsAttr<'c>,
    /// The values: dense numbers or dense strings, of rank 1.
    values: Attribute<'c>,
}

impl Verify for SparseElementsAttr<'_> {
    fn verify(self) -> Result {
        let (ty, indices, values) = (self.ty(), self.indices(), self.values());
        static_len(ty)?;
        let is_dense = values.isa::<DenseElementsAttr>() || values.isa::<DenseStringElementsAttr>();
        ensure!(is_dense, "the values of sparse elements must be dense elements");
        let given = values.cast::<ElementsAttr>().shaped_type();
        ensure!(given.element_type() == ty.element_type(), "`{given}` cannot fill `{ty}`");
        let &[count] = given.shape() else {
            bail!("the values of sparse elements are a flat list")
        };
        let (shape, rank) = (ty.shape(), ty.shape().len() as i64);
        ensure!(
            indices.ty().shape() == [count, rank] || (rank == 1 && indices.ty().shape() == [count]),
            "{count} values in `{ty}` need indices of shape [{count}, {rank}], not {:?}",
            indices.ty().shape()
        );
        let coordinates = indices.values::<i64>();
        let Some(coordinates) = coordinates else { bail!("sparse indices must be `i64`") };
        let distinct = if indices.is_splat() { shape.len() } else { usize::MAX };
        for (at, (coordinate, size)) in
            coordinates.zip(shape.iter().cycle()).take(distinct).enumerate()
        {
            ensure!(
                (0..*size).contains(&coordinate),
                "sparse index #{} has the coordinate {coordinate}, which is outside `{ty}`",
                at / shape.len()
            );
        }
        Ok(())
    }
}

impl<'c> SparseElementsAttr<'c> {
    /// The number of values that are given.
    pub fn num_values(self) -> usize {
        self.indices().ty().shape()[0] as usize
    }

    /// The given value at these coordinates. Where there is none, the element is zero.
    pub fn lookup(self, coordinates: &[i64]) -> Option<Attribute<'c>> {
        let rank = self.ty().shape().len();
        let mut indices = self.indices().values::<i64>().filter(|_| rank == coordinates.len())?;
        let mut next_row_matches =
            || coordinates.iter().fold(true, |same, &at| (indices.next() == Some(at)) & same);
        let row = (0..self.num_values()).find(|_| next_row_matches())?;
        match self.values().dyn_cast::<DenseElementsAttr>() {
            Some(numbers) => numbers.attr_at(row),
            None => self
                .values()
                .cast::<DenseStringElementsAttr>()
                .attrs()
                .nth(row)
                .map(AttrHandle::as_attr),
        }
    }
}

impl<'c> Elements<'c> for SparseElementsAttr<'c> {
    fn shaped_type(self) -> ShapedType<'c> {
        self.ty()
    }
}
