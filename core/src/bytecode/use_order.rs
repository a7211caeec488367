//! The order of a value's uses. A file records it only where it differs from the order that making
//! the ops in turn gives: the last op's last operand first.

use super::{Decoder, Encoder};
use crate::ir::{Ir, Op, Use, Value, Values};
use crate::sparse_map::SparseVec;
use crate::{Result, bail, ensure};
use std::cmp::Reverse;

/// For each use in the default order, its place in the actual one.
pub(super) enum UseOrder {
    Complete(Vec<usize>),
    /// Only for those that move: the actual place, and then the default one.
    Pairs(Vec<usize>),
}

/// Reads the orders of some of `count` results or arguments, each with the value's index.
pub(super) fn read(d: &mut Decoder<'_, '_>, count: usize) -> Result<Vec<(usize, UseOrder)>> {
    let listed = if count > 1 { d.count()? } else { 1 };
    d.repeat(listed, |d| {
        let index = if count > 1 { d.read()? } else { 0 };
        ensure!(index < count, "there is no value {index} among {count} to order the uses of");
        let (len, has_pairs) = d.flagged()?;
        let places = d.repeat(d.plausible(len)?, Decoder::read)?;
        Ok((index, if has_pairs { UseOrder::Pairs(places) } else { UseOrder::Complete(places) }))
    })
    .and_then(|mut orders| {
        orders.sort_by_key(|order| order.0);
        ensure!(orders.is_sorted_by(|a, b| a.0 < b.0), "a value has two orders of its uses");
        Ok(orders)
    })
}

impl UseOrder {
    /// Reorders uses that are in the default order. `spare` is any other value.
    pub(super) fn apply(self, ir: &mut Ir<'_>, value: Value, spare: Value) -> Result {
        let uses: Vec<Use> = value.uses(ir).collect();
        let Some(ordered) = self.arrange(&uses) else {
            bail!("an order of uses does not fit the {} uses of its value", uses.len())
        };
        for Use { op, index } in ordered.into_iter().rev() {
            ir.set_operand(op, index, spare);
            ir.set_operand(op, index, value);
        }
        Ok(())
    }

    fn arrange(self, uses: &[Use]) -> Option<Vec<Use>> {
        let places = match self {
            Self::Complete(places) => places,
            Self::Pairs(pairs) => {
                let mut places: Vec<usize> = (0..uses.len()).collect();
                for pair in pairs.chunks(2) {
                    *places.get_mut(*pair.get(1)?)? = pair[0];
                }
                places
            }
        };
        let mut ordered = vec![None; uses.len()];
        for (&place, &found) in places.iter().zip(uses) {
            *ordered.get_mut(place)? = Some(found);
        }
        ordered.into_iter().collect::<Option<_>>().filter(|_| places.len() == uses.len())
    }

    /// MLIR 22 reads pairs the other way round than it writes them, so they are used only where
    /// both ways agree.
    fn shortest(places: Vec<usize>) -> Self {
        let moved = || places.iter().copied().enumerate().filter(|(from, to)| from != to);
        match moved().count() * 2 < places.len() && moved().all(|(from, to)| places[to] == from) {
            true => Self::Pairs(moved().flat_map(|(from, to)| [to, from]).collect()),
            false => Self::Complete(places),
        }
    }
}

/// The turn of each op in a walk from the top, counted from one.
pub(super) struct Turns(SparseVec<u32>);

impl Turns {
    pub(super) fn of(ir: &Ir<'_>, root: Op) -> Self {
        let mut turns = SparseVec::default();
        root.descendants(ir).zip(1..).for_each(|(op, turn)| _ = turns.replace(op.index(), turn));
        Self(turns)
    }

    /// The orders that `values` need, each with the value's index.
    #[inline]
    pub(super) fn orders(&self, ir: &Ir<'_>, values: Values<'_, '_>) -> Vec<(usize, UseOrder)> {
        let mut orders = Vec::new();
        for (index, value) in values.enumerate().filter(|(_, value)| !value.has_one_use(ir)) {
            let keys = value.uses(ir).map(|found| (self.0.get(found.op.index()), found.index));
            // An op outside the module has no turn, and is not in the file.
            let keys = keys.filter(|key| key.0 != 0).map(Reverse);
            if !keys.clone().is_sorted() {
                let mut places: Vec<_> = keys.zip(0..).collect();
                places.sort();
                let places = places.into_iter().map(|(_, place)| place).collect();
                orders.push((index, UseOrder::shortest(places)));
            }
        }
        orders
    }
}

/// Writes the orders of some of `count` values, if there are any.
pub(super) fn write(e: &mut Encoder<'_>, count: usize, orders: &[(usize, UseOrder)]) {
    if count > 1 && !orders.is_empty() {
        e.count(orders.len());
    }
    for (index, order) in orders {
        if count > 1 {
            e.count(*index);
        }
        let (UseOrder::Complete(places) | UseOrder::Pairs(places)) = order;
        e.flagged(places.len() as u64, matches!(order, UseOrder::Pairs(_)));
        places.iter().for_each(|&place| _ = e.count(place));
    }
}
