//! `llvm.alloca` as a slot, and the ops that can do without one.

mod bits;
mod bulk;
mod debug;
mod split;

use super::inline::RETURN_TWICE;
use super::intr::*;
use super::*;

/// Gives the ops their interfaces.
pub(super) fn attach(ctx: &Context) {
    macro_rules! attach {
        ($interface:ident: $($op:ident),*) => { $(ctx.attach_interface::<$interface, $op>();)* };
    }
    attach!(AnyMemorySlot: AllocaOp);
    attach!(AnyReturnsTwice: CallOp, InvokeOp);
    attach!(AnySlotUser: LoadOp, StoreOp, GepOp, BitcastOp, AddrSpaceCastOp);
    attach!(AnySlotUser: MemcpyOp, MemmoveOp, MemcpyInlineOp, MemsetOp, MemsetInlineOp);
    attach!(AnySlotUser: LifetimeStartOp, LifetimeEndOp, InvariantStartOp, InvariantEndOp);
    attach!(AnySlotUser: LaunderInvariantGroupOp, StripInvariantGroupOp, DbgDeclareOp, DbgValueOp);
}

impl<'c> MemorySlot<'c> for AllocaOp<'c> {
    /// Its users can only reach the first element, so their number does not matter. As in LLVM, a
    /// slot outside an entry block counts as dynamic.
    fn is_promotable(self, ir: &Ir<'c>) -> bool {
        self.block(ir).is_some_and(|block| block.is_entry(ir))
    }

    fn held_type(self, ir: &Ir<'c>) -> Option<Type<'c>> {
        Some(self.elem_type(ir))
    }

    fn build_initial(self, builder: &mut Builder<'_, 'c>, ty: Type<'c>) -> Option<Value> {
        Some(UndefOp::build(builder, ty).result(builder))
    }

    fn split(self, ir: &mut Ir<'c>, target: &LazyLayout<'c>) -> bool {
        let is_aggregate = self.is_promotable(ir) && Aggregate::matches(self.elem_type(ir));
        is_aggregate && split::split(ir, self, target).is_some()
    }

    fn inlining(self, ir: &Ir<'c>) -> SlotInlining {
        match self.enclosing::<AnyFunctionLike>(ir).is_some_and(|it| it.isa::<FuncOp>(ir)) {
            true => SlotInlining::Adapted,
            false => SlotInlining::Stay,
        }
    }
}

/// The type of a load or a store that is neither volatile nor atomic, if `operand` is its address.
fn plain_access<'c>(ir: &Ir<'c>, op: Op, operand: usize) -> Option<Type<'c>> {
    let (value, volatile, ordering) = match op.dyn_cast::<LoadOp>(ir) {
        Some(load) => (load.result(ir), load.volatile(ir), load.ordering(ir)),
        None => {
            let store = op.dyn_cast::<StoreOp>(ir).filter(|_| operand == 1)?;
            (store.value(ir), store.volatile(ir), store.ordering(ir))
        }
    };
    (!volatile && ordering == AtomicOrdering::NotAtomic).then(|| value.ty(ir))
}

impl<'c> SlotUser<'c> for LoadOp<'c> {
    fn slot_role(self, ir: &Ir<'c>, at: SlotUse<'_, 'c>) -> Option<SlotRole<'c>> {
        let ty = plain_access(ir, *self, at.operand)?;
        let held = at.held.unwrap_or(ty);
        (held == ty || bits::Prefix::of(ir, held, ty, at.target).is_some())
            .then_some(SlotRole::Read(held))
    }

    fn promote(
        self,
        b: &mut Builder<'_, 'c>,
        at: SlotUse<'_, 'c>,
        content: Option<Value>,
    ) -> Option<Value> {
        let (result, mut value) = (self.result(b), content?);
        if value.ty(b) != result.ty(b) {
            value = bits::Prefix::of(b, value.ty(b), result.ty(b), at.target)?.extract(b, value);
        }
        b.replace_uses(result, value);
        None
    }
}

impl<'c> SlotUser<'c> for StoreOp<'c> {
    fn slot_role(self, ir: &Ir<'c>, at: SlotUse<'_, 'c>) -> Option<SlotRole<'c>> {
        let ty = plain_access(ir, *self, at.operand)?;
        let held = at.held.unwrap_or(ty);
        let is_whole = held == ty || bits::Prefix::of(ir, held, ty, at.target)?.is_whole();
        Some(if is_whole { SlotRole::Write(held) } else { SlotRole::Update(held) })
    }

    fn promote(
        self,
        b: &mut Builder<'_, 'c>,
        at: SlotUse<'_, 'c>,
        content: Option<Value>,
    ) -> Option<Value> {
        let (value, ty) = (self.value(b), self.value(b).ty(b));
        let Some(held) = at.held.filter(|&held| held != ty) else { return Some(value) };
        Some(bits::Prefix::of(b, held, ty, at.target)?.insert(b, value, content))
    }
}

impl<'c> SlotUser<'c> for GepOp<'c> {
    fn slot_role(self, ir: &Ir<'c>, _: SlotUse<'_, 'c>) -> Option<SlotRole<'c>> {
        let is_same = self.indices(ir).all(|index| constant_index(ir, index) == Some(0));
        (is_same && Pointer::matches(self.result(ir).ty(ir))).then_some(SlotRole::Alias)
    }
}

fn constant_index(ir: &Ir<'_>, index: GepIndex) -> Option<i64> {
    match index {
        GepIndex::Constant(number) => Some(number.into()),
        GepIndex::Value(value) => constant_int(ir, value)?.to_i64(),
    }
}

fn constant_int(ir: &Ir<'_>, value: Value) -> Option<ApInt> {
    let is_scalar = value.ty(ir).isa::<IntegerType>();
    value.constant::<IntegerAttr>(ir).filter(|_| is_scalar).map(IntegerAttr::value)
}

macro_rules! fixed_role {
    ($role:ident: $($op:ident),*) => {$(
        impl<'c> SlotUser<'c> for $op<'c> {
            fn slot_role(self, _: &Ir<'c>, _: SlotUse<'_, 'c>) -> Option<SlotRole<'c>> {
                Some(SlotRole::$role)
            }
        }
    )*};
}

fixed_role!(Alias: BitcastOp, AddrSpaceCastOp, LaunderInvariantGroupOp, StripInvariantGroupOp);
fixed_role!(Marker: LifetimeStartOp, LifetimeEndOp, InvariantEndOp);

/// Its result is no address, but like one it goes with the markers that use it.
impl<'c> SlotUser<'c> for InvariantStartOp<'c> {
    fn slot_role(self, ir: &Ir<'c>, _: SlotUse<'_, 'c>) -> Option<SlotRole<'c>> {
        self.result(ir)
            .users(ir)
            .all(|user| user.isa::<InvariantEndOp>(ir))
            .then_some(SlotRole::Alias)
    }
}

fn calls_returning_twice<'c>(ir: &Ir<'c>, call: Op, symbols: &mut SymbolTables<'c>) -> bool {
    let Some(callee) = call.cast::<CallLike>(ir).callee(ir) else { return false };
    let says_so =
        |attr: Attribute<'c>| attr.dyn_cast().and_then(StringAttr::as_str) == Some("returns_twice");
    let function = symbols.lookup(ir, call, callee).and_then(|op| op.dyn_cast::<FuncOp>(ir));
    callee.name().as_str().is_some_and(|name| RETURN_TWICE.contains(&name.trim_start_matches('_')))
        || function.and_then(|it| it.passthrough(ir)).into_iter().flatten().any(says_so)
}

impl<'c> ReturnsTwice<'c> for CallOp<'c> {
    fn returns_twice(self, ir: &Ir<'c>, symbols: &mut SymbolTables<'c>) -> bool {
        calls_returning_twice(ir, *self, symbols)
    }
}

impl<'c> ReturnsTwice<'c> for InvokeOp<'c> {
    fn returns_twice(self, ir: &Ir<'c>, symbols: &mut SymbolTables<'c>) -> bool {
        calls_returning_twice(ir, *self, symbols)
    }
}
