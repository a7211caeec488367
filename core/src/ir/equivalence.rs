//! Structural equality.

use super::{Ir, IrMap, Op};

impl Op {
    /// Whether it has the same name, attributes and result types as `other`, and as many
    /// operands, regions and successors.
    #[inline]
    pub fn has_same_shape<'c>(self, ir: &Ir<'c>, other: impl Into<Op>, other_ir: &Ir<'c>) -> bool {
        let other: Op = other.into();
        self.name(ir) == other.name(other_ir)
            && self.operands(ir).len() == other.operands(other_ir).len()
            && self.properties(ir) == other.properties(other_ir)
            && self.discardable_dictionary(ir) == other.discardable_dictionary(other_ir)
            && self.results(ir).types().eq(other.results(other_ir).types())
            && self.regions(ir).len() == other.regions(other_ir).len()
            && self.successors(ir).len() == other.successors(other_ir).len()
    }

    /// Whether it is the same as `other` but for locations: what they hold corresponds, and what
    /// they use from outside is the same. The two may be in different `Ir`s.
    pub fn is_equivalent<'c>(self, ir: &Ir<'c>, other: impl Into<Op>, other_ir: &Ir<'c>) -> bool {
        let other: Op = other.into();
        self.is_equivalent_under(ir, other, other_ir, &mut IrMap::new())
    }

    /// Like [`is_equivalent`](Self::is_equivalent), where `map` says what this op's outside values
    /// and blocks are to `other`. It learns the correspondence of those inside.
    pub fn is_equivalent_under<'c>(
        self,
        ir: &Ir<'c>,
        other: impl Into<Op>,
        other_ir: &Ir<'c>,
        map: &mut IrMap,
    ) -> bool {
        let other: Op = other.into();
        self.has_same_structure(ir, other, other_ir, map)
            && self.descendants(ir).zip(other.descendants(other_ir)).all(|(op, twin)| {
                op.operands(ir).map(|value| map.value(value)).eq(twin.operands(other_ir))
                    && op.successors(ir).map(|block| map.block(block)).eq(twin.successors(other_ir))
            })
    }

    /// Whether it is the same as `other` but for what the ops use. `map` learns what corresponds.
    pub(crate) fn has_same_structure<'c>(
        self,
        ir: &Ir<'c>,
        other: Op,
        other_ir: &Ir<'c>,
        map: &mut IrMap,
    ) -> bool {
        self.descendants(ir).zip(other.descendants(other_ir)).all(|(op, twin)| {
            op.has_same_shape(ir, twin, other_ir) && {
                op.results(ir)
                    .zip(twin.results(other_ir))
                    .for_each(|(from, to)| map.map_value(from, to));
                match_blocks((op, ir), (twin, other_ir), map)
            }
        })
    }
}

/// Pairs the blocks of two ops, and their arguments, if they have the same types and lengths.
fn match_blocks<'c>(
    (op, ir): (Op, &Ir<'c>),
    (twin, other_ir): (Op, &Ir<'c>),
    map: &mut IrMap,
) -> bool {
    op.regions(ir).iter().zip(twin.regions(other_ir)).all(|(region, other)| {
        region.blocks(ir).count() == other.blocks(other_ir).count()
            && region.blocks(ir).zip(other.blocks(other_ir)).all(|(block, other)| {
                map.map_block(block, other);
                block
                    .arguments(ir)
                    .zip(other.arguments(other_ir))
                    .for_each(|(from, to)| map.map_value(from, to));
                block.arguments(ir).types().eq(other.arguments(other_ir).types())
                    && block.ops(ir).count() == other.ops(other_ir).count()
            })
    })
}
