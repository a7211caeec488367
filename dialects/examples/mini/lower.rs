//! What each op of Mini becomes on the way to machine code.

use crate::dialect::*;
use dialekt::diagnostic::Diagnostic;
use dialekt::prelude::*;
use dialekt_dialects::arith::{self, CmpIPredicate};
use dialekt_dialects::to_llvm::{LowerToLlvm, c_string, call_external};
use dialekt_dialects::{llvm, scf};

impl<'c> LowerToLlvm<'c> for Mini {
    fn add_llvm_types(self, ctx: &'c Context, types: &mut TypeConverter<'c>) {
        types.add(|_: RefType| Some(llvm::DefaultPointer::build(ctx)));
    }

    fn add_llvm_patterns(self, _: &'c Context, conversion: &mut Conversion<'c>) {
        conversion.add_rules(LOWERINGS).pattern(lower_var).pattern(lower_field);
        conversion.pattern(lower_element).pattern(lower_require).pattern(lower_print);
    }
}

rules! {
    set LOWERINGS;
    constant: ConstantOp() { value } => arith::ConstantOp() { value: value.into() };
    add: AddOp(x, y) => arith::AddIOp(x, y);
    sub: SubOp(x, y) => arith::SubIOp(x, y);
    mul: MulOp(x, y) => arith::MulIOp(x, y);
    div: DivOp(x, y) => arith::DivSIOp(x, y);
    rem: RemOp(x, y) => arith::RemSIOp(x, y);
    less: LessOp(x, y) => arith::CmpIOp(x, y) { predicate: CmpIPredicate::Slt };
    equal: EqualOp(x, y) => arith::CmpIOp(x, y) { predicate: CmpIPredicate::Eq };
    not: NotOp(x) => arith::XOrIOp(x, const true);
    load: LoadOp(place) => llvm::LoadOp(place);
    store: StoreOp(value, place) => { llvm::StoreOp(value, place); () }
}

fn lower_var<'c>(op: VarOp<'c>, rw: &mut ConversionRewriter<'_, 'c>) -> Option<()> {
    let (ctx, words) = (rw.context(), words_in(target_of(op.place(rw).ty(rw))?));
    let slot = llvm::AllocaOp::slot(rw, memory_of(ctx, words)).result(rw);
    let zero = arith::ConstantOp::int(rw, I8::build(ctx), 0);
    let bytes = arith::ConstantOp::int(rw, I64::build(ctx), 8 * words);
    llvm::intr::MemsetOp::build(rw, slot, false, zero, bytes);
    rw.replace_op(op, &[slot]);
    Some(())
}

fn lower_field<'c>(op: FieldOp<'c>, rw: &mut ConversionRewriter<'_, 'c>) -> Option<()> {
    let (word, whole) = (I64::build(rw.context()), op.whole(rw));
    let fields = target_of(whole.ty(rw))?.dyn_cast::<StructType>()?.fields();
    let offset: i64 = fields.get(..op.index(rw) as usize)?.iter().copied().map(words_in).sum();
    let (base, offset) =
        (rw.converted(whole)?, arith::ConstantOp::int(rw, word, offset).result(rw));
    rw.replace_with(op, |b| llvm::GepOp::element(b, base, word, offset));
    Some(())
}

fn lower_element<'c>(op: ElementOp<'c>, rw: &mut ConversionRewriter<'_, 'c>) -> Option<()> {
    let element = memory_of(rw.context(), words_in(target_of(op.part(rw).ty(rw))?));
    let [base, index] = rw.converted_operands(op).try_into().ok()?;
    rw.replace_with(op, |b| llvm::GepOp::element(b, base, element, index));
    Some(())
}

fn lower_require<'c>(op: RequireOp<'c>, rw: &mut ConversionRewriter<'_, 'c>) -> Option<()> {
    let report = Diagnostic::error(op.message(rw)).at(op.location(rw)).to_string();
    let condition = rw.converted(op.condition(rw))?;
    let fail = |b: &mut Builder<'_, 'c>| {
        let report = c_string(b, report);
        call_host(b, "mini.fail", report);
        Vec::new()
    };
    rw.replace_with(op, |b| scf::IfOp::with_branches(b, condition, |_| Vec::new(), fail));
    Some(())
}

fn lower_print<'c>(op: PrintOp<'c>, rw: &mut ConversionRewriter<'_, 'c>) -> Option<()> {
    let number = rw.converted(op.number(rw))?;
    rw.replace_with(op, |b| call_host(b, "mini.print", number));
    Some(())
}

fn memory_of(ctx: &Context, words: i64) -> Type<'_> {
    llvm::ArrayType::get(words as u64, I64::build(ctx)).into()
}

/// The names of the host's functions have a dot, so no function of a program can take them.
fn call_host<'c>(b: &mut Builder<'_, 'c>, name: &str, argument: Value) -> llvm::CallOp<'c> {
    let signature = llvm::FuncType::get(llvm::VoidType::get(b.context()), &[argument.ty(b)]);
    call_external(b, name, signature, &[argument])
}
