use super::{AnyFunctionLike, FunctionLike};
use crate::builtin::{FunctionType, SymbolRefAttr};
use crate::ir::{Ir, Op, Region, SymbolTables, Value, Values};
use crate::{Type, interface};

/// What a call calls.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Callee<'c> {
    /// A symbol.
    Symbol(SymbolRefAttr<'c>),
    /// A value.
    Value(Value),
}

/// An op that passes control to a [`Callable`] and gets it back.
#[interface(op)]
pub trait Call<'c> {
    /// What it calls.
    fn call_target(self, ir: &Ir<'c>) -> Callee<'c>;

    /// The operands that become the callee's arguments.
    fn call_arguments<'a>(self, ir: &'a Ir<'c>) -> Values<'a, 'c> {
        Into::<Op>::into(self).operands(ir)
    }

    /// The op that it calls, if that is known.
    fn resolve_callee(
        self,
        ir: &Ir<'c>,
        symbols: &mut SymbolTables<'c>,
    ) -> Option<AnyCallable<'c>> {
        match self.call_target(ir) {
            Callee::Symbol(reference) => symbols.lookup(ir, self, reference)?.dyn_cast(ir),
            Callee::Value(value) => value.defined_by(ir),
        }
    }
}

/// An op that a [`Call`] can call. The defaults suit a [`FunctionLike`](super::FunctionLike).
#[interface(op)]
pub trait Callable<'c> {
    /// The region that runs, unless it is defined elsewhere.
    fn callable_region(self, ir: &Ir<'c>) -> Option<Region> {
        Into::<Op>::into(self).regions(ir).first().copied().filter(|region| !region.is_empty(ir))
    }

    /// Whether an analysis may look into it from a call: its region is what runs, and gets the
    /// operands of the call as they are. That is not so if a linker may replace it.
    fn is_transparent(self, _ir: &Ir<'c>) -> bool {
        true
    }

    /// The types of its arguments.
    fn argument_types(self, ir: &Ir<'c>) -> &'c [Type<'c>] {
        signature_of(ir, self.into()).inputs()
    }

    /// The types of its results.
    fn result_types(self, ir: &Ir<'c>) -> &'c [Type<'c>] {
        signature_of(ir, self.into()).results()
    }
}

fn signature_of<'c>(ir: &Ir<'c>, op: Op) -> FunctionType<'c> {
    match op.dyn_cast::<AnyFunctionLike<'c>>(ir) {
        Some(function) => function.signature(ir),
        None => super::function::declared_type(ir, op),
    }
}
