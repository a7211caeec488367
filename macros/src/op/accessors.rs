//! An op's accessors and setters, and its view of constant operands.

use super::field::{Arity, Field, Kind};
use super::model::Op;
use crate::names::{self, docs_or, plain, prefixed, suffixed};
use crate::options::Runtime;
use crate::types;
use proc_macro2::TokenStream;

/// The type and the value of a field of `this`, given `ir`, which is borrowed for `'__i`.
pub fn read(op: &Op, field: &Field, this: TokenStream) -> (TokenStream, TokenStream) {
    let (index, lifetime) = (field.index, &op.lifetime);
    let values = code!(__d::Values<'__i, #lifetime>);
    let (single, group) = match field.kind {
        Kind::Operand => (code!(operand), code!(operand_field)),
        _ => (code!(result), code!(result_field)),
    };
    match (field.kind, field.arity) {
        (Kind::Property, _) if field.is_flag => {
            (code!(__d::bool), code!(#this.properties(ir)[#index].is_some()))
        }
        (Kind::Property, arity) => {
            let attribute = field.as_attribute(lifetime);
            let function = if arity == Arity::One { code!(read) } else { code!(read_optional) };
            (field.value_type(), code!(#attribute::#function(ir, #this, #index)))
        }
        (Kind::Region, Arity::One) => (code!(__d::Region), code!(#this.region(ir, #index))),
        (Kind::Region, _) => (code!(&'__i [__d::Region]), code!(&#this.regions(ir)[#index..])),
        (Kind::Successor, Arity::One) => (code!(__d::Block), code!(#this.successor(ir, #index))),
        (Kind::Successor, _) => (
            code!(__d::Vec<__d::Block>),
            code!(__d::collect(__d::Iterator::skip(#this.successors(ir), #index))),
        ),
        (_, Arity::One) if op.is_at_fixed_position(field) => {
            (code!(__d::Value), code!(#this.#single(ir, #index)))
        }
        (_, Arity::One) => (code!(__d::Value), code!(#this.#group(ir, #index).at(0))),
        (_, Arity::Optional) => {
            (code!(__d::Option<__d::Value>), code!(#this.#group(ir, #index).get(0)))
        }
        (_, Arity::Many) => (values, code!(#this.#group(ir, #index))),
        (_, Arity::Lists) => {
            (code!(__d::Vec<#values>), code!(__d::collect(#this.operand_lists(ir, #index))))
        }
    }
}

fn is_list_of_strings(pointee: &syn::Type) -> bool {
    matches!(pointee, syn::Type::Slice(slice) if types::is_text(&slice.elem))
}

/// The type of a string or a slice that lives only for `borrow`.
fn borrowed_type(field: &Field, borrow: &TokenStream) -> Option<TokenStream> {
    let (pointee, inner) = (field.pointee()?, field.inner.as_ref()?);
    Some(match types::bare(inner) {
        _ if is_list_of_strings(pointee) => code!(&#borrow [&#borrow __d::str]),
        syn::Type::Reference(_) => code!(&#borrow #pointee),
        of_shape => code!(&#borrow <#of_shape as __d::ops::Deref>::Target),
    })
}

/// The type that a setter or a builder takes for an operand, attribute or successor, with
/// references living for `borrow`.
pub fn given_type(field: &Field, borrow: &TokenStream) -> TokenStream {
    let item = if field.kind == Kind::Successor { code!(__d::Block) } else { code!(__d::Value) };
    match (field.kind, field.arity) {
        (Kind::Property, arity) => match (borrowed_type(field, borrow), arity) {
            (None, _) => field.value_type(),
            (Some(borrowed), Arity::One) => borrowed,
            (Some(borrowed), _) => code!(__d::Option<#borrowed>),
        },
        (_, Arity::One) => item,
        (_, Arity::Optional) => code!(__d::Option<#item>),
        (_, Arity::Many) => code!(&#borrow [#item]),
        (_, Arity::Lists) => code!(&#borrow [&#borrow [#item]]),
    }
}

/// The content of an attribute's slot for `value`, which is an `Option` if `is_optional`.
pub fn to_slot(op: &Op, field: &Field, value: TokenStream, is_optional: bool) -> TokenStream {
    let attribute = field.as_attribute(&op.lifetime);
    let convert = match field.pointee() {
        Some(pointee) if is_list_of_strings(pointee) => code!(__d::strings_to_slot),
        Some(_) => quote::quote_spanned!(field.span()=> __d::borrowed_to_slot),
        None => code!(#attribute::to_slot),
    };
    match is_optional {
        _ if field.is_flag => code!(__d::flag_attr(ctx, #value)),
        true => code!(#convert(ctx, #value)),
        false => code!(#convert(ctx, __d::Some(#value))),
    }
}

fn write(op: &Op, field: &Field) -> Option<TokenStream> {
    let index = field.index;
    Some(match (field.kind, field.arity) {
        (Kind::Operand, Arity::One) if op.is_at_fixed_position(field) => {
            code!(ir.set_operand(self.0, #index, value))
        }
        (Kind::Operand, Arity::One) => code!(ir.set_operand_field(self.0, #index, &[value])),
        (Kind::Operand, Arity::Optional) => {
            code!(ir.set_operand_field(self.0, #index, value.as_slice()))
        }
        (Kind::Operand, Arity::Many) => code!(ir.set_operand_field(self.0, #index, value)),
        (Kind::Operand, Arity::Lists) => code!(ir.set_operand_lists(self.0, #index, value)),
        (Kind::Property, arity) => {
            let slot = to_slot(op, field, code!(value), arity == Arity::Optional);
            code!(let ctx = ir.context(); ir.set_property(self.0, #index, #slot))
        }
        (Kind::Successor, Arity::One) => code!(ir.set_successor(self.0, #index, value)),
        (Kind::Successor, _) => code!(__d::set_last_successors(ir, self.0, #index, value)),
        (Kind::Result | Kind::Region, _) => return None,
    })
}

pub fn methods(op: &Op) -> TokenStream {
    let Op { vis, lifetime, .. } = op;
    let is_taken = |name: &str| {
        let generated_for = |prefix: &str| {
            name.strip_prefix(prefix)
                .and_then(|rest| op.position(rest))
                .map(|index| op.fields[index].kind)
        };
        ["build", "builder"].contains(&name)
            || op.private_build.as_ref().is_some_and(|build| build == name)
            || generated_for("set_")
                .is_some_and(|kind| !matches!(kind, Kind::Result | Kind::Region))
            || ["build_", "fill_"]
                .into_iter()
                .any(|prefix| generated_for(prefix) == Some(Kind::Region))
    };
    let methods = op.fields.iter().map(|field| {
        let (name, noun) = (plain(&field.name), field.kind.noun());
        let docs = match (&field.index_list, &field.numbers_of) {
            (Some(list), _) => docs_or(&[], &format!("The operands among `{}`.", plain(&list.name))),
            (_, Some(list)) => docs_or(&[], &format!("The numbers of `{}`, with `DYNAMIC` for each operand.", plain(list))),
            _ => docs_or(&field.attrs, &format!("The `{name}` {noun}.")),
        };
        let getter = names::accessor(&field.name, is_taken);
        // A shape's parameter may be the type of an attribute.
        let inner = &field.inner;
        let bound = (field.kind == Kind::Property && !op.params.is_empty())
            .then(|| code!(where #inner: __d::OpAttribute<#lifetime>));
        let (returned, value) = read(op, field, code!(self.0));
        let borrow = (field.arity == Arity::Many || field.arity == Arity::Lists).then(|| code!('__i));
        let setter = write(op, field).map(|body| {
            let (setter, doc) = (prefixed("set_", &field.name), format!("Sets `{name}`."));
            let (given, convert) = match field.is_single_operand() {
                true => (code!(impl __d::AsValue), Some(code!(let value = __d::AsValue::as_value(value, ir);))),
                false => (given_type(field, &code!('_)), None),
            };
            code!(#[doc = #doc] #[inline] #[track_caller] #vis fn #setter(self, ir: &mut __d::Ir<#lifetime>, value: #given) #bound { #convert #body })
        });
        code! {
            #docs
            #[inline]
            #[track_caller]
            #vis fn #getter<#borrow>(self, ir: &#borrow __d::Ir<#lifetime>) -> #returned #bound { #value }
            #setter
        }
    });
    methods.chain(super::index_list::methods(op)).collect()
}

/// `NameConstants`: what a fold knows about each operand field. An op without `fold` has one that
/// cannot be named, so that an `impl Fold` for it gets one error and not one for each use of the view.
pub fn constants_view(op: &Op, d: &Runtime) -> TokenStream {
    let Op { vis, name, lifetime, .. } = op;
    let view = suffixed(name, "Constants");
    let constant = code!(#d::Option<#d::Attribute<#lifetime>>);
    let documented = |text: String| op.fold.map(|_| code!(#[doc = #text]));
    let (mut fields, mut methods) = (Vec::new(), Vec::new());
    for field in op.of(Kind::Operand) {
        let (member, name) = (&field.name, plain(&field.name));
        if matches!(field.arity, Arity::One | Arity::Optional) {
            let doc = documented(format!("The value of `{name}`, if it is a constant."));
            fields.push(code!(#doc #vis #member: #constant));
            let doc = documented(format!("The value of `{name}`, if it is a constant `T`."));
            methods.push(match op.fold {
                Some(_) => code! {
                    #doc
                    #[inline]
                    #vis fn #member<T: __d::Cast<__d::Attribute<#lifetime>>>(&self) -> __d::Option<T> { __d::constant_as(self.#member) }
                },
                None => code!(#vis fn #member<T>(&self) -> __d::Option<T> { __d::None }),
            });
        } else {
            let doc = documented(format!("The value of each of `{name}` that is a constant."));
            fields.push(code!(#doc #vis #member: &'__a [#constant]));
        }
    }
    let doc = documented(format!("The constant operands of a [`{name}`], for its fold."));
    let definition = code! {
        #doc
        #[allow(dead_code, clippy::all, clippy::pedantic)]
        #vis struct #view<'__a, #lifetime> { #(#fields,)* __borrows: #d::PhantomData<&'__a &#lifetime ()> }
    };
    let hidden = op.fold.is_none().then(|| code!(#[doc(hidden)]));
    let impls = code! {
        #hidden
        #[allow(dead_code)]
        impl<#lifetime> #view<'_, #lifetime> { #(#methods)* }

        #hidden
        impl<#lifetime> __d::HasConstants<#lifetime> for #name<#lifetime> {
            type Constants<'__a> = #view<'__a, #lifetime> where #lifetime: '__a;
        }
    };
    match op.fold {
        Some(_) => definition.into_iter().chain(d.scope(impls)).collect(),
        None => d.scope(code!(#hidden #definition #impls)),
    }
}

/// The view of `constants`, for the op `op` in `ir`.
pub fn make_constants_view(op: &Op) -> TokenStream {
    let view = suffixed(&op.name, "Constants");
    let fields = op.of(Kind::Operand).map(|field| {
        let (member, index) = (&field.name, field.index);
        match field.arity {
            Arity::One if op.is_at_fixed_position(field) => code!(#member: constants[#index]),
            Arity::One | Arity::Optional => code!(#member: constants[op.operand_field_range(ir, #index)].first().copied().flatten()),
            Arity::Many | Arity::Lists => code!(#member: &constants[op.operand_field_range(ir, #index)]),
        }
    });
    code!(#view { #(#fields,)* __borrows: __d::PhantomData })
}
