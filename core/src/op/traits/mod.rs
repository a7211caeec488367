//! Op traits: marker types that can check and fold the ops that have them.
//!
//! ```
//! use dialekt::prelude::*;
//!
//! /// The op has as many results as operands.
//! pub struct Balanced;
//!
//! impl OpTrait for Balanced {
//!     fn verify(ir: &Ir<'_>, op: Op) -> Result {
//!         ensure!(op.operands(ir).len() == op.results(ir).len(), "must be balanced");
//!         Ok(())
//!     }
//! }
//! ```

mod nesting;
mod types;

pub use nesting::{HasParent, ImplicitTerminator, OpSet, WithTrait};
pub use types::{are_compatible_types, have_compatible_shapes};

use super::verify::verify_equally_many;
use super::{FoldFn, Folded, OpName, VerifyFn};
use crate::ir::{Ir, Op, Value};
use crate::{Attribute, Context, Result, Type, bail, ensure};
use smallvec::SmallVec;
use std::any::TypeId;
use types::{differing_types, is_mappable, known_types, verify_elementwise};

/// A property that ops declare with `traits(...)`, and that [`Op::has_trait`] asks for.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not an op trait",
    note = "an interface goes under `interfaces(...)`; your own trait needs `impl OpTrait for {Self}`"
)]
pub trait OpTrait: 'static {
    /// Traits that come with this one, and are checked before it: `&[TraitDef::of::<Other>()]`.
    const IMPLIES: &'static [TraitDef] = &[];

    /// The bit of a trait that the library asks for often. Others are found by a short scan.
    #[doc(hidden)]
    const FLAG: u32 = 0;
    /// Whether the methods can be skipped.
    #[doc(hidden)]
    const IS_MARKER: bool = false;
    #[doc(hidden)]
    const IMPLICIT_TERMINATOR: Option<fn(&Context) -> OpName<'_>> = None;
    #[doc(hidden)]
    const NAMES_PARENT: bool = false;

    /// Checks an op, after its fields and before the ops inside it.
    fn verify(_ir: &Ir<'_>, _op: Op) -> Result {
        Ok(())
    }

    /// Checks an op that has regions, after the ops inside it.
    fn verify_regions(_ir: &Ir<'_>, _op: Op) -> Result {
        Ok(())
    }

    /// Folds an op whose own fold has found nothing. There is a constant, or none, for each operand.
    fn fold<'c>(
        _ir: &mut Ir<'c>,
        _op: Op,
        _constants: &[Option<Attribute<'c>>],
    ) -> Option<Folded<'c>> {
        None
    }
}

/// An [`OpTrait`] as data.
#[derive(Clone, Copy)]
pub struct TraitDef {
    pub(crate) id: TypeId,
    name: fn() -> &'static str,
    pub(crate) flag: u32,
    pub(crate) implies: &'static [TraitDef],
    pub(crate) verify: Option<VerifyFn>,
    pub(crate) verify_regions: Option<VerifyFn>,
    pub(crate) fold: Option<FoldFn>,
    pub(crate) implicit_terminator: Option<fn(&Context) -> OpName<'_>>,
    pub(crate) names_parent: bool,
}

impl TraitDef {
    /// The data of the trait `T`.
    pub const fn of<T: OpTrait>() -> Self {
        Self {
            id: TypeId::of::<T>(),
            name: std::any::type_name::<T>,
            flag: T::FLAG,
            implies: T::IMPLIES,
            verify: if T::IS_MARKER { None } else { Some(T::verify) },
            verify_regions: if T::IS_MARKER { None } else { Some(T::verify_regions) },
            fold: if T::IS_MARKER { None } else { Some(T::fold) },
            implicit_terminator: T::IMPLICIT_TERMINATOR,
            names_parent: T::NAMES_PARENT,
        }
    }

    /// Whether it is the trait `T`.
    pub fn is<T: OpTrait>(&self) -> bool {
        self.id == TypeId::of::<T>()
    }

    /// The trait's Rust path.
    pub fn name(&self) -> &'static str {
        (self.name)()
    }
}

/// Declares traits that have a bit each. One without a body only marks.
macro_rules! traits {
    ($($(#[$doc:meta])* $name:ident $(: $($implied:ident),+)? $({ $($body:tt)* })?;)*) => {
        enum Bit { $($name),* }
        pub(crate) static FLAGGED: &[TraitDef] = &[$(TraitDef::of::<$name>()),*];
        $(
            $(#[$doc])*
            pub struct $name;

            impl OpTrait for $name {
                const FLAG: u32 = 1 << Bit::$name as u32;
                const IS_MARKER: bool = stringify!($($($body)*)?).is_empty();
                $(const IMPLIES: &'static [TraitDef] = &[$(TraitDef::of::<$implied>()),+];)?
                $($($body)*)?
            }
        )*
    };
}

traits! {
    /// The op ends a block.
    Terminator {
        fn verify(ir: &Ir<'_>, op: Op) -> Result {
            ensure!(op.next(ir).is_none(), "must be the last operation in the parent block");
            Ok(())
        }
    };
    /// The op passes its operands out of its region, as the results of the op around it.
    ReturnLike: Terminator;
    /// The op's regions have one block at most, which needs no terminator.
    NoTerminator: SingleBlock;
    /// The op's regions have one block at most.
    SingleBlock {
        fn verify(ir: &Ir<'_>, op: Op) -> Result {
            let has_several = |region: &crate::ir::Region| region.blocks(ir).nth(1).is_some();
            let offender = op.regions(ir).iter().position(has_several);
            ensure!(offender.is_none(), "expects region #{} to have 0 or 1 blocks", offender.unwrap_or(0));
            Ok(())
        }
    };
    /// The op's regions have no arguments.
    NoRegionArguments {
        fn verify(ir: &Ir<'_>, op: Op) -> Result {
            ensure!(op.regions(ir).iter().all(|region| region.arguments(ir).is_empty()), "region should have no arguments");
            Ok(())
        }
    };
    /// In the op's regions, a value may be used before it is defined.
    GraphRegions;
    /// The op's regions use no value from outside it, so passes can run on such ops in parallel.
    IsolatedFromAbove;
    /// Stack memory that is allocated in the op's regions is released when control leaves them.
    AutomaticAllocationScope;
    /// The order of the operands does not matter. Folding moves constants last.
    Commutative {
        fn fold<'c>(ir: &mut Ir<'c>, op: Op, constants: &[Option<Attribute<'c>>]) -> Option<Folded<'c>> {
            if constants.is_sorted_by_key(Option::is_some) {
                return None;
            }
            let mut operands: SmallVec<[(Value, bool); 4]> = op.operands(ir).zip(constants.iter().map(Option::is_some)).collect();
            operands.sort_by_key(|&(_, is_constant)| is_constant);
            operands.into_iter().enumerate().for_each(|(index, (value, _))| ir.set_operand(op, index, value));
            Some(Folded::InPlace)
        }
    };
    /// `f(f(x))` is `f(x)`, or `f(x, x)` is `x`.
    Idempotent {
        fn fold<'c>(ir: &mut Ir<'c>, op: Op, _: &[Option<Attribute<'c>>]) -> Option<Folded<'c>> {
            let first = op.operands(ir).next()?;
            let repeats = match op.operands(ir).len() {
                1 => first.defining_op(ir).is_some_and(|inner| inner.has_same_shape(ir, op, ir)),
                _ => op.operands(ir).all(|operand| operand == first),
            };
            (repeats && op.results(ir).types().eq([first.ty(ir)])).then(|| first.into())
        }
    };
    /// `f(f(x))` is `x`.
    Involution {
        fn fold<'c>(ir: &mut Ir<'c>, op: Op, _: &[Option<Attribute<'c>>]) -> Option<Folded<'c>> {
            let inner = op.operands(ir).next()?.defining_op(ir).filter(|inner| inner.has_same_shape(ir, op, ir))?;
            let original = inner.operand(ir, 0);
            op.results(ir).types().eq([original.ty(ir)]).then(|| original.into())
        }
    };
    /// The op converts its operands to its result types, and folds away when they are the same.
    CastLike {
        fn fold<'c>(ir: &mut Ir<'c>, op: Op, _: &[Option<Attribute<'c>>]) -> Option<Folded<'c>> {
            let is_identity = !op.operands(ir).is_empty() && op.operands(ir).types().eq(op.results(ir).types());
            is_identity.then(|| op.operands(ir).collect())
        }
    };
    /// The op has no operands and one result, whose value is the op's first attribute. Without
    /// attributes, all ops of its kind have one value.
    ConstantLike {
        fn verify(ir: &Ir<'_>, op: Op) -> Result {
            let is_constant = op.operands(ir).is_empty() && op.results(ir).len() == 1 && op.constant_value(ir).is_some();
            ensure!(is_constant, "is a constant, so it requires no operands, one result and the attribute `value`");
            Ok(())
        }
    };
    /// The op has a name in a symbol table: `sym_name`, and maybe `sym_visibility`. An op whose
    /// `sym_name` is optional is a symbol when it has one.
    Symbol {
        fn verify(ir: &Ir<'_>, op: Op) -> Result {
            crate::ir::Visibility::verify_symbol(ir, op)
        }
    };
    /// The ops directly inside have unique symbol names, and symbol references are looked up here.
    HasSymbolTable: SingleBlock {
        fn verify_regions(ir: &Ir<'_>, op: Op) -> Result {
            crate::ir::SymbolTable::verify(ir, op)
        }
    };
    /// The op neither reads nor writes memory, nor has any other effect.
    NoMemoryEffect;
    /// The op has the effects of the ops inside it, and those that it declares.
    RecursiveMemoryEffects;
    /// The op may read any memory.
    ReadsMemory;
    /// The op may write any memory.
    WritesMemory;
    /// The op ends and has no undefined behaviour, whatever its operands.
    AlwaysSpeculatable;
    /// The op can be run speculatively if all the ops inside it can.
    RecursivelySpeculatable;
    /// The op has no effects and no undefined behaviour: it can be removed, merged and moved.
    Pure: NoMemoryEffect, AlwaysSpeculatable;
    /// All operands and results have one type. Any of them stands for the others in formats and builders.
    SameOperandsAndResultType {
        fn verify(ir: &Ir<'_>, op: Op) -> Result {
            let (operands, results) = (op.operands(ir), op.results(ir));
            let Some(first) = operands.type_at(0) else { bail!("expected 1 or more operands, but found 0") };
            ensure!(!results.is_empty(), "expected 1 or more results");
            match operands.types().all(|ty| ty == first) && results.types().all(|ty| ty == first) {
                true => Ok(()),
                false => Err(differing_types(ir, op, "requires the same type for all operands and results")),
            }
        }
    };
    /// All operands have one type.
    SameTypeOperands {
        fn verify(ir: &Ir<'_>, op: Op) -> Result {
            let operands = op.operands(ir);
            match operands.type_at(0).is_none_or(|first| operands.types().all(|ty| ty == first)) {
                true => Ok(()),
                false => Err(differing_types(ir, op, "requires all operands to have the same type")),
            }
        }
    };
    /// Several variadic operand fields are equally long, so the op needs no segment sizes.
    SameVariadicOperandSize {
        fn verify(ir: &Ir<'_>, op: Op) -> Result {
            let fields = op.name(ir).def().map_or(&[][..], |def| def.operands);
            verify_equally_many("operand", fields, |field| op.operand_field(ir, field).len())
        }
    };
    /// Several variadic result fields are equally long, so the op needs no segment sizes.
    SameVariadicResultSize {
        fn verify(ir: &Ir<'_>, op: Op) -> Result {
            let fields = op.name(ir).def().map_or(&[][..], |def| def.results);
            verify_equally_many("result", fields, |field| op.result_field(ir, field).len())
        }
    };
    /// All operands and results have one element type. A scalar is its own.
    SameOperandsAndResultElementType {
        fn verify(ir: &Ir<'_>, op: Op) -> Result {
            let mut elements = known_types(ir, op).map(Type::element_type_or_self);
            let first = elements.next();
            ensure!(elements.all(|element| Some(element) == first), "requires the same element type for all operands and results");
            Ok(())
        }
    };
    /// All operands and results have compatible shapes, or are all scalars.
    SameOperandsAndResultShape {
        fn verify(ir: &Ir<'_>, op: Op) -> Result {
            ensure!(have_compatible_shapes(known_types(ir, op)), "requires the same shape for all operands and results");
            Ok(())
        }
    };
    /// On vectors and tensors, the op works element by element. Scalar operands apply to every element.
    Elementwise {
        #[inline]
        fn verify(ir: &Ir<'_>, op: Op) -> Result {
            let mut scalar = None;
            for values in [op.operands(ir), op.results(ir)] {
                for ty in values.types() {
                    if scalar.replace(ty) != Some(ty) && is_mappable(ty) {
                        return verify_elementwise(ir, op);
                    }
                }
            }
            Ok(())
        }
    };
}
