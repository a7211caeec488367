//! What may be inlined, and how a callee's frame becomes a part of its caller's.

use super::intr::{self, LifetimeEndOp, LifetimeStartOp, MemcpyOp, StackRestoreOp, StackSaveOp};
use super::*;
use dialekt::context::Replacer;
use std::iter::zip;

/// A function with one of these attributes needs a frame, or a mode, of its own.
const ATTRIBUTES_AGAINST: [&str; 5] =
    ["naked", "noduplicate", "presplitcoroutine", "returns_twice", "strictfp"];

/// The functions of libc that return twice. Only their direct caller has been written for that.
pub(super) const RETURN_TWICE: [&str; 5] =
    ["setjmp", "sigsetjmp", "savectx", "vfork", "getcontext"];

/// Whether the code of `callee` can be compiled, and means the same, under the attributes of `caller`.
fn can_share_code<'c>(ir: &Ir<'c>, caller: FuncOp<'c>, callee: FuncOp<'c>) -> bool {
    let features = |it: FuncOp<'c>| it.target_features(ir).map_or(&[][..], |all| all.features());
    let is_available = |it: &StringAttr<'c>| it.bytes()[0] == b'-' || features(caller).contains(it);
    let needs = |it: FuncOp<'c>| [it.target_cpu(ir), it.garbage_collector(ir)];
    let assumptions = |it: FuncOp<'c>| {
        [it.no_infs_fp_math(ir), it.no_nans_fp_math(ir), it.no_signed_zeros_fp_math(ir)]
            .map(Option::unwrap_or_default)
    };
    let subnormals = |it: FuncOp<'c>| [it.denormal_fp_math(ir), it.denormal_fp_math_f32(ir)];
    features(callee).iter().all(is_available)
        && zip(needs(callee), needs(caller)).all(|(inner, outer)| inner.is_none() || inner == outer)
        && zip(assumptions(callee), assumptions(caller)).all(|(inner, outer)| inner || !outer)
        && subnormals(callee) == subnormals(caller)
}

impl<'c> Inliner<'c> for Llvm {
    fn can_inline_call(self, ir: &Ir<'c>, call: Op, callee: Op) -> bool {
        let (Some(call), Some(callee)) =
            (call.dyn_cast::<CallOp>(ir), callee.dyn_cast::<FuncOp>(ir))
        else {
            return false;
        };
        !(call.no_inline(ir)
            || call.tail_call_kind(ir) == TailCallKind::MustTail
            || !call.op_bundle_operands(ir).is_empty()
            || callee.no_inline(ir)
            || callee.linkage(ir).is_replaceable()
            || callee.function_type(ir).is_variadic()
            || callee.personality(ir).is_some()
            || call.enclosing(ir).is_some_and(|caller| !can_share_code(ir, caller, callee))
            || callee.passes_through(ir, &ATTRIBUTES_AGAINST)
            || callee.has_argument_with(ir, &["llvm.inalloca", "llvm.preallocated"]))
    }

    fn always_inlines(self, ir: &Ir<'c>, call: Op, callee: Op) -> bool {
        call.dyn_cast(ir).is_some_and(|call: CallOp| call.always_inline(ir))
            || callee.dyn_cast(ir).is_some_and(|callee: FuncOp| callee.always_inline(ir))
    }

    fn op_cost(self, ir: &Ir<'c>, op: Op) -> usize {
        let leaves_no_code = op.has_trait::<ConstantLike>(ir)
            || op.isa::<ReturnOp>(ir)
            || op.isa::<intr::DbgDeclareOp>(ir)
            || op.isa::<intr::DbgValueOp>(ir)
            || op.isa::<intr::DbgLabelOp>(ir)
            || op.isa::<LifetimeStartOp>(ir)
            || op.isa::<LifetimeEndOp>(ir);
        usize::from(!leaves_no_code)
    }

    fn can_inline_op(self, ir: &Ir<'c>, op: Op) -> bool {
        let Some(call) = op.dyn_cast::<CallOp>(ir) else {
            return !op.isa::<intr::VaStartOp>(ir) && !op.isa::<BlockTagOp>(ir);
        };
        let name = call.callee(ir).and_then(|callee| callee.name().as_str()).unwrap_or_default();
        call.tail_call_kind(ir) != TailCallKind::MustTail
            && !RETURN_TWICE.contains(&name.trim_start_matches('_'))
    }

    fn is_dead_end(self, ir: &Ir<'c>, terminator: Op) -> bool {
        terminator.isa::<UnreachableOp>(ir)
    }

    fn build_jump(self, builder: &mut Builder<'_, 'c>, to: Block, values: &[Value]) -> Option<Op> {
        Some(*BrOp::build(builder, to, values))
    }

    fn adapt_body(self, ir: &mut Ir<'c>, call: Op, callee: Op, body: Region) {
        let (Some(callee), Some(entry)) = (callee.dyn_cast(ir), body.entry(ir)) else { return };
        let has_copies = copy_arguments(ir, call, callee, entry);
        // `tail` promises to leave the frame alone, which is now the caller's too.
        if has_copies
            || call
                .dyn_cast(ir)
                .is_none_or(|it: CallOp| it.tail_call_kind(ir) != TailCallKind::Tail)
        {
            for inner in ops_of::<CallOp>(ir, body) {
                if inner.tail_call_kind(ir) == TailCallKind::Tail {
                    inner.set_tail_call_kind(ir, TailCallKind::None);
                }
            }
        }
        merge_frame(ir, call, body);
        renew_alias_scopes(ir, body);
        relocate_loops(ir, call, body);
    }
}

fn ops_of<'c, T: dialekt::ir::OpCast<'c>>(ir: &Ir<'c>, body: Region) -> Vec<T> {
    body.descendants(ir).filter_map(|op| op.dyn_cast(ir)).collect()
}

/// Gives each `byval` argument the copy that a call would have made. Returns whether there are any.
fn copy_arguments<'c>(ir: &mut Ir<'c>, call: Op, callee: FuncOp<'c>, entry: Block) -> bool {
    let (ctx, location, mut has_copies) = (ir.context(), call.location(ir), false);
    for (index, argument) in entry.arguments(ir).to_vec().into_iter().enumerate() {
        let ty = callee.parameter_attr(ir, index, "llvm.byval").and_then(Type::from_attr);
        let (Some(ty), Some(first)) = (ty, entry.first_op(ir)) else { continue };
        let alignment = callee.parameter_attr(ir, index, "llvm.align");
        let alignment = alignment.and_then(|it| it.dyn_cast().and_then(IntegerAttr::as_u64));
        let (pointer, long) = (argument.ty(ir), I64::build(ctx));
        let b = &mut ir.builder_before(first);
        b.use_location(location);
        let one = ConstantOp::int(b, long, 1).result(b);
        let copy = AllocaOp::builder(one, ty, pointer).alignment(alignment).build(b).result(b);
        b.replace_uses(argument, copy);
        // The module need not say what its target is, so the size is left to LLVM.
        let null = ZeroOp::build(b, pointer).result(b);
        let end = GepOp::with_indices(b, null, ty, &[1.into()]).result(b);
        let size = PtrToIntOp::build(b, end, long).result(b);
        MemcpyOp::build(b, copy, false, argument, size);
        has_copies = true;
    }
    has_copies
}

/// Keeps the stack from growing each time that the inlined code runs: slots of a fixed size move
/// to the start of the caller, and the others are freed where the callee returned.
fn merge_frame<'c>(ir: &mut Ir<'c>, call: Op, body: Region) {
    let (entry, home) = (body.entry(ir), call.block(ir).and_then(|block| frame_entry(ir, block)));
    let returns: Vec<Op> = ops_of::<ReturnOp>(ir, body).into_iter().map(Into::into).collect();
    let mut has_dynamic_slots = false;
    for slot in ops_of::<AllocaOp>(ir, body).into_iter().rev() {
        let size =
            slot.array_size(ir).defining_op(ir).filter(|op| op.has_trait::<ConstantLike>(ir));
        let is_fixed = slot.block(ir) == entry && !slot.inalloca(ir);
        let Some((size, first)) =
            size.zip(home.and_then(|it| it.first_op(ir))).filter(|_| is_fixed)
        else {
            has_dynamic_slots = true;
            continue;
        };
        // With markers, the slots of different calls can share memory.
        let address = slot.result(ir);
        if call.block(ir) != home && !address.users(ir).any(|user| user.isa::<LifetimeStartOp>(ir))
        {
            LifetimeStartOp::build(&mut ir.builder_before(*slot), address);
            for &end in &returns {
                LifetimeEndOp::build(&mut ir.builder_before(end), address);
            }
        }
        let size = ir.clone_op(size, InsertPoint::Before(first), &mut IrMap::new()).result(ir, 0);
        slot.set_array_size(ir, size);
        ir.move_op(slot, InsertPoint::Before(first));
    }
    if let Some(first) = entry.and_then(|entry| entry.first_op(ir)).filter(|_| has_dynamic_slots) {
        let pointer = DefaultPointer::build(ir.context());
        let saved = StackSaveOp::build(&mut ir.builder_before(first), pointer).result(ir);
        for &end in &returns {
            StackRestoreOp::build(&mut ir.builder_before(end), saved);
        }
    }
}

/// A scope speaks of one run of its function, so each copy needs scopes of its own.
fn renew_alias_scopes<'c>(ir: &mut Ir<'c>, body: Region) {
    let fresh = || DistinctAttr::create(UnitAttr::get(ir.context())).as_attr();
    let mut domains = Replacer::new(|entity: Entity<'c>| {
        Some(entity.attr_as::<AliasScopeDomainAttr>()?.with_id(fresh()).as_attr().into())
    });
    let mut scopes = Replacer::new(|entity: Entity<'c>| {
        let scope = entity.attr_as::<AliasScopeAttr>()?;
        let domain = domains.replace(scope.domain().as_attr().into()).ok()?.attr_as()?;
        Some(scope.with_id(fresh()).with_domain(domain).as_attr().into())
    });
    let mut renewed = Vec::new();
    for op in body.descendants(ir) {
        let has_scopes = op.isa::<Aliasing>(ir)
            || op.isa::<CallOp>(ir)
            || op.isa::<intr::NoAliasScopeDeclOp>(ir);
        for name in ["alias_scopes", "noalias_scopes", "scope"].into_iter().filter(|_| has_scopes) {
            let new =
                op.attr::<Attribute>(ir, name).and_then(|old| scopes.replace(old.into()).ok());
            renewed.extend(new.and_then(Entity::attr_as::<Attribute>).map(|new| (op, name, new)));
        }
    }
    renewed.into_iter().for_each(|(op, name, new)| ir.set_attr(op, name, new));
}

/// LLVM rejects a loop whose hints say that it is in another function.
fn relocate_loops<'c>(ir: &mut Ir<'c>, call: Op, body: Region) {
    let Some(scope) = call.enclosing::<FuncOp>(ir).and_then(|it| it.subprogram(ir)) else { return };
    let site = call.location(ir);
    let relocate = |place: Option<FusedLoc<'c>>| {
        let inlined = Location::call_site(place?.into(), site);
        Location::fused(site.context(), &[inlined], Some(scope.into()))
            .to_attr()
            .as_attr()
            .dyn_cast()
    };
    let is_branch = |op: &Op| op.isa::<BrOp>(ir) || op.isa::<CondBrOp>(ir);
    for branch in body.descendants(ir).filter(is_branch).collect::<Vec<_>>() {
        if let Some(hints) = branch.attr::<LoopAnnotationAttr>(ir, "loop_annotation") {
            let (start, end) = (relocate(hints.start_loc()), relocate(hints.end_loc()));
            ir.set_attr(branch, "loop_annotation", hints.with_start_loc(start).with_end_loc(end));
        }
    }
}
