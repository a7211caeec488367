//! Poison values, and places that are never reached.

use dialekt::prelude::*;

dialect! {
    /// Poison values, and places that are never reached.
    pub Ub("ub") {
        attrs: [PoisonAttr],
        ops: [PoisonOp, UnreachableOp],
        constants: [PoisonOp],
        interfaces: [Inliner],
        syntax: pure,
    }
}

impl<'c> Inliner<'c> for Ub {
    fn is_dead_end(self, _: &Ir<'c>, _: Op) -> bool {
        true
    }
}

/// An attribute that stands for a value which is poison, wholly or in part.
#[interface(attr)]
pub trait Poison<'c> {}

/// A value that is wholly poison: `#ub.poison`.
#[attr_def(interfaces(Poison))]
pub struct PoisonAttr<'c>;

impl<'c> Poison<'c> for PoisonAttr<'c> {}

/// A poison value. What is computed from it is poison too, and any value may stand in for it.
#[op(format = "attr-dict (`<` $value^ `>`)? `:` type($result)", traits(Pure, ConstantLike))]
pub struct PoisonOp<'c> {
    /// Which parts are poison. By default, all. An unregistered attribute may say it too.
    #[field(
        default = |ctx| Attribute::from(PoisonAttr::get(ctx)),
        constraint = MightBe<AnyPoison<'c>>
    )]
    value: Attribute<'c>,
    /// The value.
    result: Output,
}

/// Ends a block whose end is never reached: running it is undefined behaviour.
#[op(format = "attr-dict", traits(Terminator))]
pub struct UnreachableOp<'c> {}
