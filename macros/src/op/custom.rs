//! The glue of `custom<Name>(...)` in an op's format.
//!
//! `parse_name(parser, refs and literals...)` returns the other arguments, as a tuple unless there is one, and
//! in an `Option` at the start of a group. `print_name(printer, all...)` gets what the accessors return.

use super::accessors;
use super::field::{Arity, Field, Kind};
use super::format::{Lowering, Typed, variable};
use crate::format::{Element, custom_function};
use crate::names::{local, placed, plain};
use proc_macro2::{Span, TokenStream};
use quote::quote_spanned;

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
        if let Some(value) = argument.literal_value(lowering.span) {
            inputs.push(value.clone());
            printed.push(value);
            continue;
        }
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
    // At the format's place, so that a wrong collection is reported there.
    let place = Span::mixed_site().located_at(lowering.span);
    let values: Vec<_> =
        (0..bound.len()).map(|index| placed(&local("value", index), place)).collect();
    let stores = bound.iter().zip(&values).map(|(argument, value)| argument.store(code!(#value)));
    let returned = bound.iter().map(|argument| argument.returned(lowering));
    let (mut pattern, mut returned) = (code!((#(#values),*)), code!((#(#returned),*)));
    let mut otherwise = None;
    if starts_group {
        (pattern, returned) = (code!(__d::Some(#pattern)), code!(__d::Option<#returned>));
        otherwise = Some(code!(else { return __d::Ok(false) }));
    }
    // At the format's place, so that a wrong signature is reported there.
    let (parser, printer) = (code!(parser), code!(printer));
    let parse = quote_spanned!(lowering.span=> #parse(#parser, #(#inputs),*));
    let print = quote_spanned!(lowering.span=> #print(#printer, #(#printed),*));
    let binds = bound.iter().filter_map(|argument| match *argument {
        Argument::Field(field) => Some(variable(field, false)),
        Argument::Types(typed) => Some(typed.expand()).map(|typed| code!(Types(#typed))),
        Argument::AttrDict => None,
    });
    let custom = code!(Custom(&__d::Custom {
        parse: |parser, fields| {
            let _ = &fields;
            #[allow(unused_parens)]
            let parsed: __d::Result<#returned> = #parse;
            #[allow(unused_parens)]
            let #pattern = parsed? #otherwise;
            #(#stores)*
            __d::Ok(true)
        },
        print: |op, printer| {
            let ir = printer.ir();
            let _ = (op, ir);
            #print;
        },
        binds: &[#(__d::Element::#binds),*],
    }));
    Some(crate::types::replace_lifetime(custom, Some(&lowering.op.lifetime), "_"))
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
            lowering.fail(format!("`{argument}` comes before the format has read `{}`", target[0]))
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
        _ => lowering.fail(format!(
            "`{argument}` cannot be an argument of `custom`, which takes `$field`, `type(...)`, `ref(...)`, `attr-dict` and literals",
        )),
    }
}

/// `T`, `Option<T>`, any collection, or `Vec<Vec<T>>`.
fn holder(arity: Arity, item: TokenStream) -> TokenStream {
    match arity {
        Arity::One => item,
        Arity::Optional => code!(__d::Option<#item>),
        Arity::Many => code!(_),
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

    /// The type that the user's parser returns for it.
    fn returned(self, lowering: &Lowering<'_>) -> TokenStream {
        let lifetime = &lowering.op.lifetime;
        let item = match self {
            Self::AttrDict => return code!(_),
            Self::Types(_) => code!(__d::Type<#lifetime>),
            Self::Field(Field { kind: Kind::Property, inner, .. }) => code!(#inner),
            Self::Field(Field { kind: Kind::Region, .. }) => code!(__d::Region),
            Self::Field(Field { kind: Kind::Successor, .. }) => code!(__d::Block),
            Self::Field(_) => code!(__d::ValueName),
        };
        holder(self.arity(), item)
    }

    /// Puts what the user's parser has returned into `fields`.
    fn store(self, value: TokenStream) -> TokenStream {
        let is_typed = matches!(self, Self::Types(_));
        let items = match self.arity() {
            Arity::One => code!([#value]),
            Arity::Lists if is_typed => code!(#value.concat()),
            _ => value.clone(),
        };
        let field = match self {
            Self::AttrDict => return code!(fields.add_attrs(#value)?;),
            Self::Types(typed) => {
                let typed = typed.expand();
                return code!(fields.set_types(#typed, #items););
            }
            Self::Field(field) => field,
        };
        let (method, value) = match field.kind {
            Kind::Property if field.is_flag => {
                (code!(set_property), code!(__d::flag_attr(parser.context(), #value)))
            }
            Kind::Property if field.arity == Arity::One => {
                (code!(set_property), code!(__d::Some(#value)))
            }
            Kind::Property => (code!(set_property), value),
            Kind::Region => (code!(set_regions), items),
            Kind::Successor => (code!(set_successors), items),
            _ if field.arity == Arity::Lists => (code!(set_operand_lists), value),
            Kind::Operand | Kind::Result => (code!(set_operands), items),
        };
        let index = field.index;
        code!(fields.#method(#index, #value);)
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
                code!(__d::collect(op.operands(ir).types()))
            }
            Self::Types(Typed::All(_)) => code!(__d::collect(op.results(ir).types())),
            Self::Types(Typed::Field(field)) => {
                let values = read(field);
                match field.arity {
                    Arity::One => code!(#values.ty(ir)),
                    Arity::Optional => code!(#values.map(|value| value.ty(ir))),
                    Arity::Many => code!(__d::collect(#values.types())),
                    Arity::Lists => {
                        code!(__d::collect(__d::Iterator::map(#values.iter(), |list| __d::collect(list.types()))))
                    }
                }
            }
        }
    }
}
