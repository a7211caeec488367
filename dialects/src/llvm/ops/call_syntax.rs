//! The directives that the formats of calls share.

use crate::llvm::VoidType;
use crate::llvm::syntax::{parse_typed_operands, print_typed_operands};
use dialekt::prelude::*;

/// `@function(%arguments)` or `%pointer(%arguments)`
pub(super) fn parse_callee<'c>(
    parser: &mut OpParser<'_, 'c>,
) -> Result<(Option<FlatSymbolRefAttr<'c>>, Vec<ValueName>)> {
    let mut operands = Vec::new();
    let callee = if parser.peek() == TokenKind::PercentId {
        operands.push(parser.operand()?);
        None
    } else {
        Some(parser.parse()?)
    };
    parser.delimited("(", ")", |parser| parser.operand().map(|name| operands.push(name)))?;
    Ok((callee, operands))
}

pub(super) fn print_callee<'c>(
    printer: &mut OpPrinter<'_, 'c>,
    callee: Option<FlatSymbolRefAttr<'c>>,
    mut operands: Values<'_, 'c>,
) {
    match callee {
        Some(name) => printer.attr(name),
        None => printer.values(operands.next()),
    };
    printer.text("(").values(operands).text(")");
}

/// The types of the operands and of the result, and the attributes of each.
type CallType<'c> = (Vec<Type<'c>>, Option<Type<'c>>, Option<ArrayAttr<'c>>, Option<ArrayAttr<'c>>);

/// `(i32 {attributes}, f32) -> (i32 {attributes})`
pub(super) fn parse_signature<'c>(parser: &mut OpParser<'_, 'c>) -> Result<CallType<'c>> {
    let (mark, signature) = (parser.mark(), parser.signature()?);
    let fault = match signature.results[..] {
        _ if signature.is_variadic || !signature.arguments.is_empty() => {
            "a call lists only the types of its operands"
        }
        [_, _, ..] => "a call has at most one result",
        [only] if only.isa::<VoidType>() => "a call without a result ends in `-> ()`",
        _ => {
            let result = signature.results.first().copied();
            return Ok((
                signature.inputs.into_vec(),
                result,
                signature.arg_attrs,
                signature.res_attrs,
            ));
        }
    };
    Err(parser.error_at(mark, fault))
}

pub(super) fn print_signature<'c>(
    printer: &mut OpPrinter<'_, 'c>,
    inputs: Vec<Type<'c>>,
    result: Option<Type<'c>>,
    arg_attrs: Option<ArrayAttr<'c>>,
    res_attrs: Option<ArrayAttr<'c>>,
) {
    printer.signature_inputs(inputs, None, arg_attrs, false);
    match result {
        Some(ty) => printer.signature_results(&[ty], res_attrs),
        None => printer.text(" -> ()"),
    };
}

/// The signature, after the type of the pointer if the call goes through one.
pub(super) fn parse_call_type<'c>(
    parser: &mut OpParser<'_, 'c>,
    callee: Option<FlatSymbolRefAttr<'c>>,
) -> Result<CallType<'c>> {
    if callee.is_some() {
        return parse_signature(parser);
    }
    let pointer = parser.ty()?;
    parser.expect(",")?;
    let mut call = parse_signature(parser)?;
    call.0.insert(0, pointer);
    Ok(call)
}

pub(super) fn print_call_type<'c>(
    printer: &mut OpPrinter<'_, 'c>,
    callee: Option<FlatSymbolRefAttr<'c>>,
    mut operands: Vec<Type<'c>>,
    result: Option<Type<'c>>,
    arg_attrs: Option<ArrayAttr<'c>>,
    res_attrs: Option<ArrayAttr<'c>>,
) {
    if callee.is_none() {
        printer.ty(operands.remove(0)).text(", ");
    }
    print_signature(printer, operands, result, arg_attrs, res_attrs);
}

/// The operands of each bundle, their types, and the tags.
type Bundles<'c> = (Vec<Vec<ValueName>>, Vec<Vec<Type<'c>>>, Option<&'c [StringAttr<'c>]>);

/// `["tag"(%a : i32), "other"()]`, if it is next.
pub(in crate::llvm) fn parse_bundles<'c>(parser: &mut OpParser<'_, 'c>) -> Result<Bundles<'c>> {
    if !parser.at("[") {
        return Ok(Bundles::default());
    }
    let bundles = parser.list("[", "]", |parser| {
        let tag = StringAttr::from_bytes(parser.context(), &parser.bytes()?);
        parse_typed_operands(parser).map(|(names, types)| (names, types, tag.as_attr()))
    })?;
    let (names, types, tags): (_, _, Vec<_>) = bundles.into_iter().collect();
    let tags = ArrayAttr::get(parser.context(), &tags);
    Ok((names, types, Property::from_attr(tags.into()).filter(|_| !tags.values().is_empty())))
}

pub(in crate::llvm) fn print_bundles<'c>(
    printer: &mut OpPrinter<'_, 'c>,
    operands: Vec<Values<'_, 'c>>,
    _: Vec<Vec<Type<'c>>>,
    tags: Option<&'c [StringAttr<'c>]>,
) {
    if let Some(tags) = tags.filter(|_| !operands.is_empty()) {
        printer.text(" [").comma_separated(
            tags.iter().zip(operands),
            |printer, (tag, operands)| {
                printer.string(tag.bytes());
                print_typed_operands(printer, operands);
            },
        );
        printer.text("]");
    }
}

pub(in crate::llvm) fn verify_bundles(bundles: usize, tags: Option<&[StringAttr<'_>]>) -> Result {
    let tags = tags.map_or(0, |tags| tags.len());
    ensure!(bundles == tags, "has {bundles} operand bundles, but {tags} tags for them");
    Ok(())
}
