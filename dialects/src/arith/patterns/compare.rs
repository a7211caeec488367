use super::*;
use CmpIPredicate::{Eq, Ne};

rules! {
    /// Two widened values are equal when the narrow ones are.
    pub narrow_equality: {
        CmpIOp(ExtSIOp(x: t), ExtSIOp(y: t)) { predicate: predicate @ (Eq | Ne) }
            => CmpIOp(x, y) { predicate };
        CmpIOp(ExtUIOp(x: t), ExtUIOp(y: t)) { predicate: predicate @ (Eq | Ne) }
            => CmpIOp(x, y) { predicate };
    }

    pub invert_comparison: XOrIOp(CmpIOp(x, y) { predicate }, const true: I1)
        => CmpIOp(x, y) { predicate: predicate.inverted() };

    pub nested_select: {
        SelectOp(c, x, SelectOp(c, _, y)) => SelectOp(c, x, y);
        SelectOp(c, SelectOp(c, x, _), y) => SelectOp(c, x, y);
    }

    pub negated_condition: SelectOp(XOrIOp(c, const true: I1), x, y) => SelectOp(c, y, x);

    /// Where the condition itself will do, that is the fold's to find.
    pub select_bit: {
        SelectOp(c, const 0, const 1): I1 => XOrIOp(c, const true);
        SelectOp(c, const 0, const 1): SignlessInteger => ExtUIOp(XOrIOp(c, const true));
        SelectOp(c, const 1, const 0): t @ SignlessInteger if width_of(t) > 1 => ExtUIOp(c);
    }
}
