//! The glue of `custom<Name>(...)` in an op's format.
//!
//! `parse_name(parser, refs...)` returns the other arguments, as a tuple unless there is one, and
//! in an `Option` at the start of a group. `print_name(printer, all...)` gets what the accessors return.

use super::accessors;
use super::field::{Arity, Field, Kind};
use super::format::{Lowering, Typed, variable};
use crate::format::{Element, custom_function};
use crate::names::{local, plain};
use proc_macro2::TokenStream;

#[derive(Clone, Copy)]
enum Argument<'o> {
    Field(&'o Field),
    Types(Typed<'o>),
    AttrDict,
}

pub fn expand(
    lowering: &mut Lowering<'_>,
    name: &str,
    arguments: &[Element],
    starts_group: bool,
) -> Option<TokenStream> {
    let (mut bound, mut inputs, mut printed) = (Vec::new(), Vec::new(), Vec::new());
    // A reference is to something that an earlier element has read, so it is looked up first.
    let references: Vec<_> =
        arguments.iter().map(|argument| reference(lowering, argument)).collect();
    for (argument, reference) in arguments.iter().zip(references) {
        let argument = match reference {
            Some(referenced) => {
                referenced.inspect(|&referenced| inputs.push(referenced.parsed()))?
            }
            None => bind(lowering, argument).inspect(|&argument| bound.push(argument))?,
        };
        printed.push(argument.printed(lowering));
    }
    let (parse, print) = (
        custom_function("parse", name, lowering.span),
        custom_function("print", name, lowering.span),
    );
    let values: Vec<_> = (0..bound.len()).map(|index| local("value", index)).collect();
    let stores =
        bound.iter().zip(&values).map(|(argument, value)| argument.store(code!(#value), lowering));
    let receive = match starts_group {
        true => {
            code!(let __d::Some((#(#values),*)) = #parse(parser, #(#inputs),*)? else { return __d::Ok(false) };)
        }
        false => code!(let (#(#values),*) = #parse(parser, #(#inputs),*)?;),
    };
    let binds = bound.iter().filter_map(|argument| match *argument {
        Argument::Field(field) => Some(variable(field, false)),
        Argument::Types(typed) => Some(typed.expand()).map(|typed| code!(Types(#typed))),
        Argument::AttrDict => None,
    });
    let lifetime = &lowering.op.lifetime;
    Some(code!(Custom(&{
        #[allow(unused_parens, unused_variables)]
        fn parse<#lifetime>(parser: &mut __d::OpParser<'_, #lifetime>, fields: &mut __d::ParsedFields<'_, #lifetime>) -> __d::Result<__d::bool> {
            #receive
            #(#stores)*
            __d::Ok(true)
        }
        #[allow(unused_variables)]
        fn print<#lifetime>(op: __d::Op, printer: &mut __d::OpPrinter<'_, #lifetime>) {
            let ir = printer.ir();
            #print(printer, #(#printed),*);
        }
        __d::Custom { parse, print, binds: &[#(__d::Element::#binds),*] }
    })))
}

/// For `ref(...)`, what it refers to, if that is valid.
fn reference<'o>(lowering: &mut Lowering<'o>, argument: &Element) -> Option<Option<Argument<'o>>> {
    let Element::Directive(directive, target) = argument else { return None };
    (directive == "ref").then(|| {
        let (found, is_read) = match &target[..] {
            [Element::Variable(name)] => lowering
                .find(name)
                .map(|(index, field)| (Argument::Field(field), lowering.bound[index]))?,
            [Element::Directive(name, inner)] if name == "type" && inner.len() == 1 => {
                let typed = lowering.find_typed(&inner[0])?;
                let is_it = |field: &Field| match typed {
                    Typed::Field(typed) => typed.name == field.name,
                    Typed::All(kind) => field.kind == kind,
                };
                (
                    Argument::Types(typed),
                    lowering
                        .op
                        .fields
                        .iter()
                        .zip(&lowering.typed)
                        .all(|(field, &read)| read || !is_it(field)),
                )
            }
            _ => return lowering.fail("`ref` takes a field or a `type` directive"),
        };
        if is_read {
            Some(found)
        } else {
            lowering.fail("`ref` refers to something that the format has not read by then")
        }
    })
}

fn bind<'o>(lowering: &mut Lowering<'o>, argument: &Element) -> Option<Argument<'o>> {
    match argument {
        Element::Variable(name) => lowering.bind(name).map(|(_, field)| Argument::Field(field)),
        Element::Directive(name, inner) if name == "type" && inner.len() == 1 => {
            lowering.bind_typed(&inner[0]).map(Argument::Types)
        }
        Element::Directive(name, _) if name == "attr-dict" => {
            lowering.note_dictionary("attr-dict").map(|()| Argument::AttrDict)
        }
        _ => lowering.fail(
            "the arguments of `custom` are fields, `type` directives, `ref(...)` and `attr-dict`",
        ),
    }
}

/// `T`, `Option<T>`, `Vec<T>` or `Vec<Vec<T>>`.
fn holder(arity: Arity, item: TokenStream) -> TokenStream {
    match arity {
        Arity::One => item,
        Arity::Optional => code!(__d::Option<#item>),
        Arity::Many => code!(__d::Vec<#item>),
        Arity::Lists => code!(__d::Vec<__d::Vec<#item>>),
    }
}

impl Argument<'_> {
    fn arity(self) -> Arity {
        match self {
            Self::Field(field) | Self::Types(Typed::Field(field)) => field.arity,
            _ => Arity::Many,
        }
    }

    /// Puts what the user's parser has returned into `fields`.
    fn store(self, value: TokenStream, lowering: &Lowering<'_>) -> TokenStream {
        let lifetime = &lowering.op.lifetime;
        let checked = |item: TokenStream| {
            let holder = holder(self.arity(), item);
            code!(::core::convert::identity::<#holder>(#value))
        };
        let field = match self {
            Self::AttrDict => return code!(fields.add_attrs(#value)?;),
            Self::Types(typed) => {
                let (typed, types) = (typed.expand(), checked(code!(__d::Type<#lifetime>)));
                return code!(fields.set_types(#typed, #types););
            }
            Self::Field(field) => field,
        };
        let (index, inner) = (field.index, &field.inner);
        let (method, item) = match field.kind {
            Kind::Property if field.is_flag => {
                return code!(fields.set_property(#index, __d::flag_attr(parser.context(), #value)););
            }
            Kind::Property if field.arity == Arity::One => {
                return code!(fields.set_property::<#inner>(#index, __d::Some(#value)););
            }
            Kind::Property => return code!(fields.set_property::<#inner>(#index, #value);),
            Kind::Region => (code!(set_regions), code!(__d::Region)),
            Kind::Successor => (code!(set_successors), code!(__d::Block)),
            Kind::Operand | Kind::Result => (code!(set_operands), code!(__d::ValueName)),
        };
        let items = checked(item);
        code!(fields.#method(#index, #items);)
    }

    /// What has been read, for a `ref`: `T`, `Option<T>` or `&[T]`.
    fn parsed(self) -> TokenStream {
        let (list, name) = match self {
            Self::AttrDict => return code!(),
            Self::Types(typed) => {
                let name = if let Typed::Field(field) = typed {
                    plain(&field.name)
                } else {
                    String::new()
                };
                let typed = typed.expand();
                (code!(fields.types(#typed)), name)
            }
            Self::Field(field) => {
                let (index, inner, name) = (field.index, &field.inner, plain(&field.name));
                match field.kind {
                    Kind::Property if field.is_flag => {
                        return code!(fields.property::<__d::Attribute<'_>>(#index).is_some());
                    }
                    Kind::Property if field.arity == Arity::One => {
                        return code!(fields.required(fields.property::<#inner>(#index), #name)?);
                    }
                    Kind::Property => return code!(fields.property::<#inner>(#index)),
                    Kind::Region => (code!(fields.regions(#index)), name),
                    Kind::Successor => (code!(fields.successors(#index)), name),
                    Kind::Operand | Kind::Result => (code!(fields.operands(#index)), name),
                }
            }
        };
        match self.arity() {
            Arity::One => code!(fields.required(#list.first().copied(), #name)?),
            Arity::Optional => code!(#list.first().copied()),
            Arity::Many | Arity::Lists => list,
        }
    }

    /// What the user's printer gets.
    fn printed(self, lowering: &Lowering<'_>) -> TokenStream {
        let read = |field: &Field| accessors::read(lowering.op, field, code!(op)).1;
        match self {
            Self::AttrDict => code!(&__d::unshown_attrs(ir, op)),
            Self::Field(field) => read(field),
            Self::Types(Typed::All(Kind::Operand)) => {
                code!(op.operands(ir).types().collect::<__d::Vec<_>>())
            }
            Self::Types(Typed::All(_)) => code!(op.results(ir).types().collect::<__d::Vec<_>>()),
            Self::Types(Typed::Field(field)) => {
                let values = read(field);
                match field.arity {
                    Arity::One => code!(#values.ty(ir)),
                    Arity::Optional => code!(#values.map(|value| value.ty(ir))),
                    Arity::Many => code!(#values.types().collect::<__d::Vec<_>>()),
                    Arity::Lists => {
                        code!(#values.iter().map(|list| list.types().collect()).collect::<__d::Vec<__d::Vec<_>>>())
                    }
                }
            }
        }
    }
}
