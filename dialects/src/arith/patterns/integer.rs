use super::*;

/// As in MLIR, the constants of vectors and tensors are not merged.
type Scalar = SignlessIntegerOrIndex;

// A flag of both old ops holds if the new constant is exact. Where `| NUW` follows, an unsigned one
// that wraps meant poison for every `x`.
rules! {
    pub merge_into_sum: {
        AddIOp(AddIOp(x, const a) { overflow_flags: f }, const b: Scalar) { overflow_flags: g }
            => AddIOp(x, const a + b) { overflow_flags: f & g & (sum(a, b) | Flags::NUW) };
        AddIOp(SubIOp(x, const a) { overflow_flags: f }, const b: Scalar) { overflow_flags: g }
            => AddIOp(x, const b - a) { overflow_flags: f & g & difference(b, a) };
        AddIOp(SubIOp(const a, x) { overflow_flags: f }, const b: Scalar) { overflow_flags: g }
            => SubIOp(const a + b, x) { overflow_flags: f & g & sum(a, b) };
    }
    pub merge_into_difference: {
        SubIOp(AddIOp(x, const a) { overflow_flags: f }, const b: Scalar) { overflow_flags: g }
            => AddIOp(x, const a - b) { overflow_flags: f & g & difference(a, b) };
        SubIOp(SubIOp(x, const a) { overflow_flags: f }, const b: Scalar) { overflow_flags: g }
            => SubIOp(x, const a + b) { overflow_flags: f & g & (sum(a, b) | Flags::NUW) };
        SubIOp(SubIOp(const a, x) { overflow_flags: f }, const b: Scalar) { overflow_flags: g }
            => SubIOp(const a - b, x) { overflow_flags: f & g & (difference(a, b) | Flags::NUW) };
        SubIOp(const b: Scalar, AddIOp(x, const a) { overflow_flags: f }) { overflow_flags: g }
            => SubIOp(const b - a, x) { overflow_flags: f & g & (difference(b, a) | Flags::NUW) };
        SubIOp(const b: Scalar, SubIOp(x, const a) { overflow_flags: f }) { overflow_flags: g }
            => SubIOp(const a + b, x) { overflow_flags: f & g & sum(a, b) };
        SubIOp(const b: Scalar, SubIOp(const a, x) { overflow_flags: f }) { overflow_flags: g }
            => AddIOp(x, const b - a) { overflow_flags: f & g & difference(b, a) };
    }
    pub merge_factors:
        MulIOp(MulIOp(x, const a) { overflow_flags: f }, const b: Scalar) { overflow_flags: g }
            => MulIOp(x, const a * b) { overflow_flags: f & g & product(a, b) };

    pub add_of_negation: AddIOp(x, MulIOp(y, const -1)) => SubIOp(x, y);
    pub subtract_minuend: SubIOp(SubIOp(a, b) { overflow_flags: f }, a) { overflow_flags: g }
        => SubIOp(const 0, b) { overflow_flags: f & g };

    pub unused_carry: AddUIExtendedOp(x, y) => (AddIOp(x, y), _);
    pub unused_signed_half: MulSIExtendedOp(x, y) => (MulIOp(x, y), _);
    pub unused_unsigned_half: MulUIExtendedOp(x, y) => (MulIOp(x, y), _);

    /// The high half of `x * 1` is the sign of `x`. In one bit, the set bit means -1.
    pub signed_product_by_one: MulSIExtendedOp(x: FixedWidthLike, const one @ i64) if one == 1
        => (x, ExtSIOp(CmpIOp(x, const 0) { predicate: CmpIPredicate::Slt }));

    pub narrow_and: {
        AndIOp(ExtSIOp(x: t), ExtSIOp(y: t)) => ExtSIOp(AndIOp(x, y));
        AndIOp(ExtUIOp(x: t), ExtUIOp(y: t)) => ExtUIOp(AndIOp(x, y));
    }
    pub narrow_or: {
        OrIOp(ExtSIOp(x: t), ExtSIOp(y: t)) => ExtSIOp(OrIOp(x, y));
        OrIOp(ExtUIOp(x: t), ExtUIOp(y: t)) => ExtUIOp(OrIOp(x, y));
    }
    pub narrow_xor: {
        XOrIOp(ExtSIOp(x: t), ExtSIOp(y: t)) => ExtSIOp(XOrIOp(x, y));
        XOrIOp(ExtUIOp(x: t), ExtUIOp(y: t)) => ExtUIOp(XOrIOp(x, y));
    }
}

fn unless_wrapping(signed: bool, unsigned: bool) -> Flags {
    let unless = |wraps, flag| if wraps { Flags::NONE } else { flag };
    unless(signed, Flags::NSW) | unless(unsigned, Flags::NUW)
}

/// The flags under which `a + b` is exact.
fn sum(a: &ApInt, b: &ApInt) -> Flags {
    unless_wrapping(a.overflowing_sadd(b).1, a.overflowing_uadd(b).1)
}

/// The flags under which `a - b` is exact.
fn difference(a: &ApInt, b: &ApInt) -> Flags {
    unless_wrapping(a.overflowing_ssub(b).1, a.overflowing_usub(b).1)
}

/// A factor that wraps left only x = 0 free of poison, except that -1 * 2^(n-1) fits.
fn product(a: &ApInt, b: &ApInt) -> Flags {
    let (factor, wraps) = a.overflowing_smul(b);
    unless_wrapping(wraps && factor.is_signed_min(), false)
}
