//! An op's builders. `build` takes what is required and cannot be inferred, in the order of the
//! fields; `builder` takes the same, and then optional parts by name.

use super::accessors::{given_type, to_slot};
use super::field::{Arity, Field, Kind};
use super::inference::Rule;
use super::model::Op;
use crate::names::{self, docs_or, local, plain, prefixed, suffixed};
use crate::options::Runtime;
use proc_macro2::{Ident, TokenStream};

#[derive(Default)]
pub struct Builders {
    pub methods: TokenStream,
    /// The struct that `builder` returns.
    pub named_parts: TokenStream,
    pub named_parts_impl: TokenStream,
}

/// A field that the caller gives.
struct Part<'o> {
    field: &'o Field,
    is_required: bool,
}

impl Part<'_> {
    /// The type that it is kept as.
    fn kept_type(&self, op: &Op, borrow: &TokenStream) -> TokenStream {
        let (field, lifetime, inner) = (self.field, &op.lifetime, &self.field.inner);
        match (field.kind, field.arity) {
            (Kind::Result, Arity::One) => code!(__d::Type<#lifetime>),
            (Kind::Result, Arity::Optional) => code!(__d::Option<__d::Type<#lifetime>>),
            (Kind::Result, _) => code!(&#borrow [__d::Type<#lifetime>]),
            (Kind::Region, _) => code!(__d::usize),
            _ if field.default.is_some() => code!(__d::Option<#inner>),
            _ => given_type(field, borrow),
        }
    }

    /// The parameter that gives it, and the value to keep.
    fn parameter(&self, op: &Op, borrow: &TokenStream) -> (TokenStream, TokenStream) {
        let (field, name, lifetime) = (self.field, &self.field.name, &op.lifetime);
        let (ty, value) = match (field.kind, field.arity) {
            (Kind::Result, Arity::One) => {
                (code!(impl __d::Into<__d::Type<#lifetime>>), code!(__d::Into::into(#name)))
            }
            _ if field.default.is_some() => (given_type(field, borrow), code!(__d::Some(#name))),
            (_, Arity::Optional) => {
                let kept = self.kept_type(op, borrow);
                (code!(impl __d::Into<#kept>), code!(__d::Into::into(#name)))
            }
            _ => (self.kept_type(op, borrow), code!(#name)),
        };
        (code!(#name: #ty), value)
    }
}

pub fn expand(op: &Op, runtime: &Runtime, rules: &[Rule]) -> Builders {
    let Op { name, lifetime, .. } = op;
    let is_given = |&(index, field): &(usize, &Field)| match field.kind {
        Kind::Result => op.infer.is_none() && rules.iter().all(|rule| rule.target() != index),
        Kind::Region => field.arity != Arity::One,
        _ => true,
    };
    let is_required =
        |field: &Field| field.arity != Arity::Optional && field.default.is_none() && !field.is_flag;
    let parts: Vec<Part<'_>> = op
        .fields
        .iter()
        .enumerate()
        .filter(is_given)
        .map(|(_, field)| Part { field, is_required: is_required(field) })
        .collect();
    let required = |borrow: TokenStream| -> (Vec<_>, Vec<_>) {
        parts.iter().filter(|part| part.is_required).map(|part| part.parameter(op, &borrow)).unzip()
    };
    let vis = op.private_build.is_none().then_some(&op.vis);
    let build = op.private_build.clone().unwrap_or_else(|| Ident::new("build", name.span()));
    let required_names: Vec<_> =
        parts.iter().filter(|part| part.is_required).map(|part| &part.field.name).collect();
    let (parameters, values) = required(code!('_));
    let mut builders = Builders::default();
    let body = if parts.iter().all(|part| part.is_required) {
        let made = make(op, &parts, &|field| quote::ToTokens::to_token_stream(&field.name));
        code!(#(let #required_names = #values;)* #made)
    } else {
        let (parameters, values) = required(code!('__a));
        let holder = suffixed(name, "Builder");
        let optional = parts.iter().filter(|part| !part.is_required).map(|part| &part.field.name);
        let doc = "Takes the same as `build`, and then optional parts by name.";
        let op_vis = &op.vis;
        builders.methods = code! {
            #[doc = #doc]
            #[inline]
            #op_vis fn builder<'__a>(#(#parameters),*) -> #holder<'__a, #lifetime> {
                #holder { #(#required_names: #values,)* #(#optional: __d::Default::default(),)* __borrows: __d::PhantomData }
            }
        };
        (builders.named_parts, builders.named_parts_impl) =
            named_parts(op, runtime, &parts, &holder);
        code!(Self::builder(#(#required_names),*).build(builder))
    };
    let doc =
        "Makes the op at the builder's insertion point. It is checked when the IR is verified.";
    builders.methods.extend(code! {
        #[doc = #doc]
        #[inline]
        #[track_caller]
        #vis fn #build(builder: &mut __d::Builder<'_, #lifetime>, #(#parameters),*) -> Self { #body }
    });
    builders.methods.extend(op.of(Kind::Region).map(|field| region_builder(op, field)));
    builders
}

fn named_parts(
    op: &Op,
    d: &Runtime,
    parts: &[Part<'_>],
    holder: &Ident,
) -> (TokenStream, TokenStream) {
    let Op { vis, name, lifetime, .. } = op;
    let borrow = code!('__a);
    // The struct is outside the scope of `__d`.
    let fields = parts.iter().map(|part| {
        let (name, ty) = (&part.field.name, d.spell_out(part.kept_type(op, &borrow)));
        code!(#name: #ty,)
    });
    let doc = format!("The parts of a [`{name}`] that is being built.");
    let definition = code! {
        #[doc = #doc]
        #[must_use = "nothing is made until `build` is called"]
        #[allow(clippy::all, clippy::pedantic)]
        #vis struct #holder<'__a, #lifetime> { #(#fields)* __borrows: #d::PhantomData<&'__a &#lifetime ()> }
    };
    let setters = parts.iter().filter(|part| !part.is_required).map(|part| {
        let member = &part.field.name;
        let (method, (parameter, value)) = (names::accessor(member, |name| name == "build"), part.parameter(op, &borrow));
        let docs = docs_or(&part.field.attrs, &format!("Sets `{}`.", plain(member)));
        code!(#docs #[inline] #vis fn #method(mut self, #parameter) -> Self { self.#member = #value; self })
    });
    let made = make(op, parts, &|field| {
        let member = &field.name;
        code!(self.#member)
    });
    let implementation = code! {
        #[allow(dead_code)]
        impl<'__a, #lifetime> #holder<'__a, #lifetime> {
            #(#setters)*

            /// Makes the op at the builder's insertion point.
            #[inline]
            #[track_caller]
            #vis fn build(self, builder: &mut __d::Builder<'_, #lifetime>) -> #name<#lifetime> { #made }
        }
    };
    (definition, implementation)
}

/// Makes the op, given `builder` and the kept value of each part.
fn make(op: &Op, parts: &[Part<'_>], kept: &dyn Fn(&Field) -> TokenStream) -> TokenStream {
    let is_given = |field: &Field| parts.iter().any(|part| part.field.name == field.name);
    let list = |field: &Field| {
        let (value, lists) = (kept(field), local("lists", field.index));
        match field.arity {
            _ if !is_given(field) => code!(&[]),
            Arity::One => code!(&[#value]),
            Arity::Optional => code!(#value.as_slice()),
            Arity::Many => value,
            Arity::Lists => code!(&#lists.0),
        }
    };
    let [operands, results, successors] =
        [Kind::Operand, Kind::Result, Kind::Successor].map(|kind| op.of(kind).map(list));
    let operands = if op.of(Kind::Operand).all(|field| field.arity == Arity::One) {
        let values = op.of(Kind::Operand).map(kept);
        code!(Single(&[#(#values),*]))
    } else {
        code!(Lists(&[#(#operands),*]))
    };
    let lists = op.fields.iter().filter(|field| field.arity == Arity::Lists);
    let flattened = lists.clone().map(|field| {
        let (local, value) = (local("lists", field.index), kept(field));
        code!(let #local = __d::flatten_lists(ctx, #value);)
    });
    let declared = op.of(Kind::Property).map(|field| {
        to_slot(op, field, kept(field), field.arity == Arity::Optional || field.default.is_some())
    });
    let sizes = op.size_attrs.iter().map(|name| {
        match lists.clone().find(|field| field.segments_name.as_ref() == Some(name)) {
            Some(field) => {
                let lists = local("lists", field.index);
                code!(#lists.1)
            }
            None => code!(__d::None),
        }
    });
    let single_regions = op.of(Kind::Region).filter(|field| field.arity == Arity::One).count();
    let more_regions = op.of(Kind::Region).filter(|field| field.arity != Arity::One).map(kept);
    let needs_context = op.of(Kind::Property).count() + lists.clone().count() > 0;
    let ctx = needs_context.then(|| code!(let ctx = builder.context();));
    let name = &op.name;
    code! {
        #ctx
        #(#flattened)*
        #name(__d::build_op(builder, &__DEF, __d::BuildArgs {
            operands: __d::GivenOperands::#operands,
            results: &[#(#results),*],
            properties: &mut [#(#declared,)* #(#sizes),*],
            successors: &[#(#successors),*],
            regions: #single_regions #(+ #more_regions)*,
        }), __d::PhantomData)
    }
}

/// `build_name`: fills a region through a closure.
fn region_builder(op: &Op, field: &Field) -> TokenStream {
    let (Op { vis, lifetime, .. }, index) = (op, field.index);
    let method = prefixed("build_", &field.name);
    let (which, offset) =
        (field.arity != Arity::One).then(|| (code!(index: __d::usize,), code!(+ index))).unzip();
    let doc = format!(
        "Fills `{}`. The closure gets a builder in its entry block, which is made if need be, and the block's arguments.",
        plain(&field.name)
    );
    code! {
        #[doc = #doc]
        #[inline]
        #[track_caller]
        #vis fn #method(
            self,
            builder: &mut __d::Builder<'_, #lifetime>,
            #which
            fill: impl __d::FnOnce(&mut __d::Builder<'_, #lifetime>, &[__d::Value]),
        ) -> Self {
            __d::build_region(builder, self.0, #index #offset, fill);
            self
        }
    }
}
