//! Ops on integers. They have no sign: each op says how it reads the bits.

use super::patterns::*;
use super::*;

/// Defines ops of two integer operands and a result, all of one type, with further fields and
/// their part of the format.
macro_rules! binary_ops {
    ($format:literal, $fields:tt; $($(#[$doc:meta])* $name:ident $mnemonic:literal [$($traits:ident),*] $options:tt;)*) => {
        $(binary_ops!(@one $format $fields $(#[$doc])* $name $mnemonic [$($traits),*] $options);)*
    };
    (@one $format:literal { $($fields:tt)* } $(#[$doc:meta])* $name:ident $mnemonic:literal [$($traits:ident),*] ($($options:tt)*)) => {
        $(#[$doc])*
        #[op(
            mnemonic = $mnemonic,
            format = $format,
            traits($($traits,)* SameOperandsAndResultType),
            fold,
            $($options)*
        )]
        pub struct $name<'c> {
            /// The left operand.
            lhs: Operand<IntegerLike>,
            /// The right operand.
            rhs: Operand<IntegerLike>,
            $($fields)*
            /// The result.
            result: Output<IntegerLike>,
        }
    };
}

binary_ops! {
    "$lhs `,` $rhs (`overflow` `` $overflow_flags^)? attr-dict `:` type($result)", {
        /// The kinds of wrapping that give poison.
        #[field(name = "overflowFlags", default = IntegerOverflowFlags::NONE)]
        overflow_flags: IntegerOverflowFlags,
    };
    /// The sum.
    AddIOp "addi" [Pure, Elementwise, Commutative] (patterns(merge_into_sum, add_of_negation));
    /// The difference.
    SubIOp "subi" [Pure, Elementwise] (patterns(merge_into_difference, subtract_minuend));
    /// The product.
    MulIOp "muli" [Pure, Elementwise, Commutative] (patterns(merge_factors), interfaces(AsmNames));
    /// Shifts left. An amount of the width or more gives poison.
    ShLIOp "shli" [Pure, Elementwise] ();
}

binary_ops! {
    "$lhs `,` $rhs (`exact` $is_exact^)? attr-dict `:` type($result)", {
        /// Whether a remainder, or a set bit that is shifted out, gives poison.
        #[field(name = "isExact", flag)]
        is_exact: bool,
    };
    /// The unsigned quotient, rounded down. Dividing by zero is undefined behaviour.
    DivUIOp "divui" [NoMemoryEffect, Elementwise] (interfaces(ConditionallySpeculatable));
    /// The signed quotient, rounded toward zero. Dividing by zero, or the smallest value by -1,
    /// is undefined behaviour.
    DivSIOp "divsi" [NoMemoryEffect, Elementwise] (interfaces(ConditionallySpeculatable));
    /// Shifts right, filling with zeros. An amount of the width or more gives poison.
    ShRUIOp "shrui" [Pure, Elementwise] ();
    /// Shifts right, filling with the sign bit. An amount of the width or more gives poison.
    ShRSIOp "shrsi" [Pure, Elementwise] ();
}

binary_ops! {
    "$lhs `,` $rhs attr-dict `:` type($result)", {};
    /// Like [`DivUIOp`], rounded up.
    CeilDivUIOp "ceildivui" [NoMemoryEffect, Elementwise] (interfaces(ConditionallySpeculatable));
    /// Like [`DivSIOp`], rounded toward positive infinity.
    CeilDivSIOp "ceildivsi" [NoMemoryEffect, Elementwise] (interfaces(ConditionallySpeculatable));
    /// Like [`DivSIOp`], rounded toward negative infinity.
    FloorDivSIOp "floordivsi" [NoMemoryEffect, Elementwise] (interfaces(ConditionallySpeculatable));
    /// The remainder of [`DivUIOp`].
    RemUIOp "remui" [NoMemoryEffect, Elementwise] (interfaces(ConditionallySpeculatable));
    /// The remainder of [`DivSIOp`], which has the sign of the left operand.
    RemSIOp "remsi" [NoMemoryEffect, Elementwise] (interfaces(ConditionallySpeculatable));
    /// The bits that are set in both operands.
    AndIOp "andi" [Pure, Elementwise, Commutative, Idempotent] (patterns(narrow_and));
    /// The bits that are set in either operand.
    OrIOp "ori" [Pure, Elementwise, Commutative, Idempotent] (patterns(narrow_or));
    /// The bits in which the operands differ.
    XOrIOp "xori" [Pure, Elementwise, Commutative] (patterns(invert_comparison, narrow_xor));
    /// The larger, as signed numbers.
    MaxSIOp "maxsi" [Pure, Elementwise, Commutative] ();
    /// The larger, as unsigned numbers.
    MaxUIOp "maxui" [Pure, Elementwise, Commutative] ();
    /// The smaller, as signed numbers.
    MinSIOp "minsi" [Pure, Elementwise, Commutative] ();
    /// The smaller, as unsigned numbers.
    MinUIOp "minui" [Pure, Elementwise, Commutative] ();
}

/// A multiple of the scale of scalable vectors is named `%c4_vscale`.
impl<'c> AsmNames<'c> for MulIOp<'c> {
    fn name_results(self, ir: &Ir<'c>, names: &mut ValueNames) {
        let (lhs, rhs, result) = (self.lhs(ir), self.rhs(ir), self.result(ir));
        let multiple = |(factor, scale): (Value, Value)| {
            let is_scale = scale.defining_op(ir)?.name(ir).as_str() == "vector.vscale";
            is_scale.then(|| constant_i64(ir, factor))?
        };
        if result.ty(ir).is_index()
            && let Some(factor) = [(lhs, rhs), (rhs, lhs)].into_iter().find_map(multiple)
        {
            names.set(result, format_args!("c{factor}_vscale"));
        }
    }
}

/// A division can run anywhere if its divisor is a constant that suits every dividend.
macro_rules! safe_divisors {
    ($($name:ident),* => $is_safe:expr) => {$(
        impl<'c> ConditionallySpeculatable<'c> for $name<'c> {
            fn is_safe_to_speculate(self, ir: &Ir<'c>) -> bool {
                constant_int(ir, self.rhs(ir)).is_some_and($is_safe)
            }
        }
    )*};
}

safe_divisors!(DivUIOp, CeilDivUIOp, RemUIOp => |divisor| !divisor.is_zero());
safe_divisors!(
    DivSIOp, CeilDivSIOp, FloorDivSIOp, RemSIOp => |divisor| !divisor.is_zero() && !divisor.is_all_ones()
);

/// The unsigned sum, and its carry.
#[op(
    mnemonic = "addui_extended",
    format = "$lhs `,` $rhs attr-dict `:` type($sum) `,` type($overflow)",
    traits(Pure, Elementwise, Commutative, SameTypeOperands),
    interfaces(AsmNames),
    fold,
    patterns(unused_carry),
    build = build_with_type
)]
pub struct AddUIExtendedOp<'c> {
    /// The left operand.
    lhs: Operand<IntegerLike>,
    /// The right operand.
    rhs: Operand<IntegerLike>,
    /// The wrapped sum.
    #[field(same_as = lhs)]
    sum: Output<IntegerLike>,
    /// Whether it has wrapped.
    overflow: Output<BoolLike>,
}

impl<'c> AddUIExtendedOp<'c> {
    /// Makes the op at the builder's insertion point. It is checked when the IR is verified.
    pub fn build(builder: &mut Builder<'_, 'c>, lhs: Value, rhs: Value) -> Self {
        let ty = lhs.ty(builder);
        Self::build_with_type(builder, lhs, rhs, bool_like(ty).unwrap_or(ty))
    }
}

impl<'c> AsmNames<'c> for AddUIExtendedOp<'c> {
    fn name_results(self, ir: &Ir<'c>, names: &mut ValueNames) {
        names.set(self.sum(ir), "sum");
        names.set(self.overflow(ir), "overflow");
    }
}

macro_rules! extended_products {
    ($($(#[$doc:meta])* $name:ident $mnemonic:literal ($($options:tt)*);)*) => {$(
        $(#[$doc])*
        #[op(
            mnemonic = $mnemonic,
            format = "$lhs `,` $rhs attr-dict `:` type($lhs)",
            traits(Pure, Elementwise, Commutative, SameOperandsAndResultType),
            interfaces(AsmNames),
            fold,
            $($options)*
        )]
        pub struct $name<'c> {
            /// The left operand.
            lhs: Operand<IntegerLike>,
            /// The right operand.
            rhs: Operand<IntegerLike>,
            /// The low half of the product.
            low: Output<IntegerLike>,
            /// The high half of the product.
            high: Output<IntegerLike>,
        }

        impl<'c> AsmNames<'c> for $name<'c> {
            fn name_results(self, ir: &Ir<'c>, names: &mut ValueNames) {
                names.set(self.low(ir), "low");
                names.set(self.high(ir), "high");
            }
        }
    )*};
}

extended_products! {
    /// The signed product, at twice the width.
    MulSIExtendedOp "mulsi_extended" (patterns(unused_signed_half, signed_product_by_one));
    /// The unsigned product, at twice the width.
    MulUIExtendedOp "mului_extended" (patterns(unused_unsigned_half));
}
