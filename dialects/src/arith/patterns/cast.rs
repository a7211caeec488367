use super::*;

rules! {
    /// A value that was widened with zeros has a clear sign bit.
    pub sign_of_unsigned: ExtSIOp(ExtUIOp(x)) => ExtUIOp(x);

    /// Widening, and then cutting off only some of the new bits, is widening by less.
    pub widen_less: {
        TruncIOp(ExtSIOp(x: from)): to if width_of(from) < width_of(to) => ExtSIOp(x);
        TruncIOp(ExtUIOp(x: from)): to if width_of(from) < width_of(to) => ExtUIOp(x);
    }

    /// A shift need not fill in sign bits that are then cut off.
    pub unused_sign_fill:
        TruncIOp(ShRSIOp(x: from, amount @ const bits) { is_exact }) { overflow_flags: f }: to
            if bits.to_u64()? == u64::from(width_of(from) - width_of(to))
                // With zeros above it, a negative result would break `nsw`.
                && let overflow_flags = if f.contains(Flags::NUW) { f } else { Flags::NONE }
            => TruncIOp(ShRUIOp(x, amount) { is_exact }) { overflow_flags };

    pub signed_index_cast: {
        IndexCastOp(IndexCastOp(x: t): between): t if width_of(between) >= width_of(t) => x;
        IndexCastOp(ExtSIOp(x)) => IndexCastOp(x);
    }
    pub unsigned_index_cast: {
        IndexCastUIOp(IndexCastUIOp(x: t): between): t if width_of(between) >= width_of(t) => x;
        IndexCastUIOp(ExtUIOp(x)) => IndexCastUIOp(x);
    }

    pub merge_bitcasts: BitcastOp(BitcastOp(x)) => BitcastOp(x);
}
