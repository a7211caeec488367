//! Functions and strings that lowered code needs in its module.
//!
//! A pattern only marks the use, so that functions can be lowered in parallel. The symbols are added
//! afterwards, in the order of their first uses.

use super::emit::*;
use crate::llvm::{self, AddressOfOp, CallOp, FuncOp, FuncType};
use dialekt::prelude::*;
use std::collections::HashMap;

const MARK: &str = "to_llvm.symbol";

/// Calls a C function, such as `printf`, from a pattern that [`LowerToLlvm`](super::LowerToLlvm) has
/// added. The pass declares the function afterwards, unless the module has it.
pub fn call_external<'c>(
    builder: &mut Builder<'_, 'c>,
    name: &str,
    signature: FuncType<'c>,
    arguments: &[Value],
) -> CallOp<'c> {
    let call = CallOp::builder(arguments, &[])
        .callee(FlatSymbolRefAttr::get(builder.context(), name))
        .result(signature.value_type())
        .var_callee_type(signature.is_variadic().then_some(signature))
        .build(builder);
    builder.set_attr(call, MARK, Type::from(signature));
    call
}

/// The address of `text` and a zero byte, for a pattern that [`LowerToLlvm`](super::LowerToLlvm) has
/// added. The pass makes one constant for each text afterwards.
pub fn c_string(builder: &mut Builder<'_, '_>, text: impl AsRef<[u8]>) -> Value {
    let ctx = builder.context();
    let address =
        AddressOfOp::build(builder, FlatSymbolRefAttr::get(ctx, "string"), pointer_type(ctx));
    builder.set_attr(address, MARK, StringAttr::from_bytes(ctx, text.as_ref()));
    address.result(builder)
}

/// Calls a C function whose parameters have the types of `arguments`.
pub(super) fn call_c<'c>(
    b: &mut Builder<'_, 'c>,
    name: &str,
    arguments: &[Value],
    result: Option<Type<'c>>,
) -> Op {
    let inputs: Vec<_> = arguments.iter().map(|argument| argument.ty(b)).collect();
    let result = result.unwrap_or(llvm::VoidType::get(b.context()).into());
    *call_external(b, name, FuncType::get(result, &inputs), arguments)
}

pub(super) fn declare_all<'c>(ir: &mut Ir<'c>, root: Op) -> Result {
    let mark_of = |op: Op| Some((op, op.discardable_dictionary(ir)?.lookup(MARK)?));
    let marked: Vec<_> = root.descendants(ir).skip(1).filter_map(mark_of).collect();
    let (mut tables, mut strings) = (SymbolTables::new(), HashMap::new());
    for (op, mark) in marked {
        let module = op.nearest_symbol_table(ir).unwrap_or(root);
        let table = tables.table(ir, module);
        ir.remove_attr(op, MARK);
        if let Some((address, text)) = op.dyn_cast::<AddressOfOp>(ir).zip(mark.dyn_cast()) {
            let name = *strings.entry((module, text)).or_insert_with(|| {
                let b = &mut ir.builder(InsertPoint::Detached);
                let global = llvm::GlobalOp::c_string(b, "string", StringAttr::bytes(text));
                table.insert(ir, global)
            });
            address.set_global_name(ir, FlatSymbolRefAttr::from_name(name));
        } else if let Some(call) = op.dyn_cast::<CallOp>(ir)
            && let Some(name) = call.callee(ir)
            && let Some(signature) = mark.dyn_cast().and_then(|it: TypeAttr| it.value().dyn_cast())
        {
            match table.lookup(ir, name.name()) {
                Some(symbol) => adapt_call(ir, call, signature, symbol)?,
                None => {
                    let b = &mut ir.builder(InsertPoint::Detached);
                    let function = FuncOp::build(b, name.name(), signature);
                    table.insert(ir, function);
                }
            }
        }
    }
    Ok(())
}

/// A module may declare a C function with another type, such as `puts` without its result. A call
/// through its address is then right whatever the declaration says.
fn adapt_call<'c>(ir: &mut Ir<'c>, call: CallOp<'c>, wanted: FuncType<'c>, symbol: Op) -> Result {
    match symbol.dyn_cast::<FuncOp>(ir) {
        Some(function) if function.function_type(ir) == wanted => {
            call.set_cconv(ir, function.cconv(ir));
        }
        Some(function) if function.is_external(ir) => {
            let b = &mut ir.builder_before(call);
            let mut operands = vec![AddressOfOp::of(b, function).result(b)];
            operands.extend(call.callee_operands(b));
            call.set_callee(b, None);
            call.set_callee_operands(b, &operands);
        }
        _ => {
            let message = format_args!(
                "has the name of a C function of type `{wanted}`, which lowered code calls"
            );
            return Err(symbol.error(ir, message).note(call.location(ir), "this needs it"));
        }
    }
    Ok(())
}
