//! An op's builders. `build` takes what is required and cannot be inferred, in the order of the
//! fields; `builder` takes the same, and then optional parts by name.

use super::accessors::{given_type, to_slot};
use super::field::{Arity, Field, Kind};
use super::inference::Rule;
use super::model::Op;
use crate::names::{self, docs_or, local, plain, prefixed, suffixed};
use crate::options::Runtime;
use proc_macro2::{Ident, TokenStream};
use quote::ToTokens;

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
    fn name(&self) -> &Ident {
        self.field.declared_name()
    }

    /// For a single operand, the type parameter of what gives its value.
    fn type_parameter(&self) -> Option<Ident> {
        self.field.is_single_operand().then(|| local("__V", self.field.index))
    }

    /// Whether it is kept in an `Option` that the caller does not see.
    fn is_wrapped(&self) -> bool {
        !self.is_required && self.field.arity == Arity::One && !self.field.is_flag
    }

    /// The type that it is kept as.
    fn kept_type(&self, op: &Op) -> TokenStream {
        let (field, lifetime) = (self.field, &op.lifetime);
        let ty = match (field.kind, field.arity) {
            _ if field.index_list.is_some() => code!(&'__a [__d::MixedIndex]),
            _ if let Some(parameter) = self.type_parameter() => code!(#parameter),
            (Kind::Result, Arity::One) => code!(__d::Type<#lifetime>),
            (Kind::Result, Arity::Optional) => code!(__d::Option<__d::Type<#lifetime>>),
            (Kind::Result, _) => code!(&'__a [__d::Type<#lifetime>]),
            (Kind::Region, _) => code!(__d::usize),
            _ => given_type(field, &code!('__a)),
        };
        if self.is_wrapped() { code!(__d::Option<#ty>) } else { ty }
    }

    /// The parameter that gives it, and the value to keep.
    fn parameter(&self, op: &Op) -> (TokenStream, TokenStream) {
        let (field, name, lifetime) = (self.field, self.name(), &op.lifetime);
        let converted = |ty| (code!(impl __d::Into<#ty>), code!(__d::Into::into(#name)));
        let (ty, value) = match (field.kind, field.arity) {
            (Kind::Result, Arity::One) => converted(code!(__d::Type<#lifetime>)),
            (_, Arity::Optional) => converted(self.kept_type(op)),
            _ if self.is_wrapped() => (given_type(field, &code!('__a)), code!(#name)),
            _ => (self.kept_type(op), code!(#name)),
        };
        (code!(#name: #ty), if self.is_wrapped() { code!(__d::Some(#value)) } else { value })
    }
}

fn parts<'o>(op: &'o Op, rules: &[Rule]) -> Vec<Part<'o>> {
    let part = |(index, field): (usize, &'o Field)| {
        let is_inferred = op.infer.is_some() || rules.iter().any(|rule| rule.target() == index);
        let is_required = match (field.kind, &field.index_list) {
            (Kind::Result, _) if is_inferred => op.compatible.as_ref().map(|_| false)?,
            (Kind::Region, _) if field.arity == Arity::One => return None,
            _ if field.numbers_of.is_some() => return None,
            (_, Some(list)) => !list.has_default,
            _ => field.arity != Arity::Optional && field.default.is_none() && !field.is_flag,
        };
        Some(Part { field, is_required })
    };
    op.fields.iter().enumerate().filter_map(part).collect()
}

/// The type parameters of the single operands, with their bounds.
fn operand_generics(op: &Op, parts: &[Part<'_>]) -> (Vec<Ident>, TokenStream) {
    let names: Vec<Ident> = parts.iter().filter_map(Part::type_parameter).collect();
    let lifetime = &op.lifetime;
    let bounded = code!(#(#names: __d::IntoValue<#lifetime>),*);
    (names, bounded)
}

pub fn expand(op: &Op, runtime: &Runtime, rules: &[Rule]) -> Builders {
    let Op { name, vis, lifetime, .. } = op;
    let parts = parts(op, rules);
    let (required, optional): (Vec<_>, Vec<_>) = parts.iter().partition(|part| part.is_required);
    let names: Vec<_> = required.iter().map(|part| part.name()).collect();
    let (parameters, values): (Vec<_>, Vec<_>) =
        required.iter().map(|part| part.parameter(op)).unzip();
    let (operands, generics) = operand_generics(op, &parts);
    let mut builders = Builders::default();
    let (body, unbuilt) = if optional.is_empty() {
        let made = make(op, &parts, &|part| part.name().to_token_stream());
        let converted =
            names.iter().zip(&values).filter(|(name, value)| value.to_string() != name.to_string());
        let converted = converted.map(|(name, value)| code!(let #name = #value;));
        let unbuilt = (op.has_one_result() && op.private_build.is_none()).then(|| {
            (
                "Takes the same as `build`, for use as the operand of another op's builder.",
                code!(__d::Unbuilt<impl __d::FnOnce(&mut __d::Builder<'_, #lifetime>) -> Self>),
                code!(__d::Unbuilt::new(move |builder| Self::build(builder, #(#names),*))),
            )
        });
        (code!(#(#converted)* #made), unbuilt)
    } else {
        let holder = suffixed(name, "Builder");
        let optional = optional.iter().map(|part| part.name());
        (builders.named_parts, builders.named_parts_impl) =
            named_parts(op, runtime, &parts, &holder);
        let unbuilt = (
            "Takes the same as `build`, and then optional parts by name.",
            code!(#holder<'__a, #lifetime, #(#operands),*>),
            code!(#holder { #(#names: #values,)* #(#optional: __d::Default::default(),)* __borrows: __d::PhantomData }),
        );
        (code!(Self::builder(#(#names),*).build(builder)), Some(unbuilt))
    };
    builders.methods.extend(unbuilt.map(|(doc, ty, value)| {
        code!(#[doc = #doc] #[inline] #vis fn builder<'__a, #generics>(#(#parameters),*) -> #ty { #value })
    }));
    let vis = op.private_build.is_none().then_some(vis);
    let build = op.private_build.clone().unwrap_or_else(|| Ident::new("build", name.span()));
    builders.methods.extend(code! {
        /// Makes the op at the builder's insertion point. It is checked when the IR is verified.
        #[inline]
        #[track_caller]
        #vis fn #build<'__a, #generics>(builder: &mut __d::Builder<'_, #lifetime>, #(#parameters),*) -> Self { #body }
    });
    builders.methods.extend(op.of(Kind::Region).map(|field| region_builders(op, field)));
    builders
}

fn named_parts(
    op: &Op,
    d: &Runtime,
    parts: &[Part<'_>],
    holder: &Ident,
) -> (TokenStream, TokenStream) {
    let Op { vis, name, lifetime, .. } = op;
    let (operands, generics) = operand_generics(op, parts);
    // The struct is outside the scope of `__d`.
    let fields = parts.iter().map(|part| {
        let (name, ty) = (part.name(), d.spell_out(part.kept_type(op)));
        code!(#name: #ty,)
    });
    let doc = format!("The parts of a [`{name}`] that is being built.");
    let definition = code! {
        #[doc = #doc]
        #[must_use = "nothing is made until `build` is called"]
        #[allow(clippy::all, clippy::pedantic)]
        #vis struct #holder<'__a, #lifetime, #(#operands = #d::Value),*> { #(#fields)* __borrows: #d::PhantomData<&'__a &#lifetime ()> }
    };
    let setters = parts.iter().filter(|part| !part.is_required).map(|part| {
        let member = part.name();
        let (method, (parameter, value)) = (names::accessor(member, |name| name == "build"), part.parameter(op));
        let docs = docs_or(&part.field.attrs, &format!("Sets `{}`.", plain(member)));
        code!(#docs #[inline] #vis fn #method(mut self, #parameter) -> Self { self.#member = #value; self })
    });
    let made = make(op, parts, &|part| {
        let member = part.name();
        code!(self.#member)
    });
    let (header, holder) =
        (code!(<'__a, #lifetime, #generics>), code!(#holder<'__a, #lifetime, #(#operands),*>));
    let as_operand = op.has_one_result().then(|| code! {
        impl #header __d::IntoValue<#lifetime> for #holder {
            #[inline]
            #[track_caller]
            fn into_value(self, builder: &mut __d::Builder<'_, #lifetime>) -> __d::Value { self.build(builder).0.result(builder, 0) }
        }
    });
    let implementation = code! {
        #[allow(dead_code)]
        impl #header #holder {
            #(#setters)*

            /// Makes the op at the builder's insertion point.
            #[inline]
            #[track_caller]
            #vis fn build(self, builder: &mut __d::Builder<'_, #lifetime>) -> #name<#lifetime> { #made }
        }

        #as_operand
    };
    (definition, implementation)
}

/// Makes the op, given `builder` and the kept value of each part.
fn make(op: &Op, parts: &[Part<'_>], kept: &dyn Fn(&Part<'_>) -> TokenStream) -> TokenStream {
    let part_of = |field: &Field| parts.iter().find(|part| part.field.name == field.name);
    let given = |field: &Field| part_of(field).map(kept);
    // Operands that have to be built or taken apart first.
    let prepared = |field: &Field| local("operands", field.index);
    let preparations = op.of(Kind::Operand).filter_map(|field| {
        let (local, value) = (prepared(field), given(field));
        match field.arity {
            Arity::One => Some(code!(let #local = __d::IntoValue::into_value(#value, builder);)),
            Arity::Lists => Some(code!(let #local = __d::flatten_lists(ctx, #value);)),
            _ => field
                .index_list
                .as_ref()
                .map(|_| code!(let #local = __d::split_indices(ctx, #value);)),
        }
    });
    let list = |field: &Field| {
        let Some(part) = part_of(field) else { return code!(&[]) };
        let (value, local) = (kept(part), prepared(field));
        match field.arity {
            _ if field.is_single_operand() => code!(&[#local]),
            _ if field.arity == Arity::Lists || field.index_list.is_some() => code!(&#local.0),
            Arity::One if part.is_required => code!(&[#value]),
            Arity::One | Arity::Optional => code!(#value.as_slice()),
            Arity::Many | Arity::Lists => value,
        }
    };
    let [operands, results, successors] =
        [Kind::Operand, Kind::Result, Kind::Successor].map(|kind| op.of(kind).map(list));
    let operands = if op.of(Kind::Operand).all(Field::is_single_operand) {
        let values = op.of(Kind::Operand).map(prepared);
        code!(Single(&[#(#values),*]))
    } else {
        code!(Lists(&[#(#operands),*]))
    };
    // The attribute that was made along with the operands of the field that `is_it` picks.
    let made_with = |is_it: &dyn Fn(&Field) -> bool| {
        let local = op.of(Kind::Operand).find(|field| is_it(field)).map(prepared);
        local.map_or(code!(__d::None), |local| code!(#local.1))
    };
    let declared = op.of(Kind::Property).map(|field| match part_of(field) {
        Some(part) => to_slot(op, field, kept(part), !part.is_required),
        None => made_with(&|operands| operands.declared_name() == field.declared_name()),
    });
    let sizes = op
        .size_attrs
        .iter()
        .map(|name| made_with(&|field| field.segments_name.as_ref() == Some(name)));
    let single_regions = op.of(Kind::Region).filter(|field| field.arity == Arity::One).count();
    let more_regions = op.of(Kind::Region).filter_map(given);
    let needs_context =
        op.fields.iter().any(|field| field.kind == Kind::Property || field.arity == Arity::Lists);
    let ctx = needs_context.then(|| code!(let ctx = builder.context();));
    let name = &op.name;
    code! {
        #ctx
        #(#preparations)*
        #name(__d::build_op(builder, &__DEF, __d::BuildArgs {
            operands: __d::GivenOperands::#operands,
            results: &[#(#results),*],
            properties: &mut [#(#declared,)* #(#sizes),*],
            successors: &[#(#successors),*],
            regions: #single_regions #(+ #more_regions)*,
        }), __d::PhantomData)
    }
}

/// `build_name` and `fill_name`, which fill a region through a closure.
fn region_builders(op: &Op, field: &Field) -> TokenStream {
    let (Op { vis, lifetime, .. }, index) = (op, field.index);
    let (build, fill) = (prefixed("build_", &field.name), prefixed("fill_", &field.name));
    let (which, offset) =
        (field.arity != Arity::One).then(|| (code!(index: __d::usize,), code!(+ index))).unzip();
    let doc = format!(
        "Fills `{}`. The closure gets a builder in its entry block, which is made if need be, and the block's arguments.",
        plain(&field.name)
    );
    let fill_doc = format!(
        "Like [`{build}`](Self::{build}), but returns what the closure does, which may be a `Result`."
    );
    let builder = code!(&mut __d::Builder<'_, #lifetime>);
    let filled = code!(__d::build_region(builder, self.0, #index #offset, fill));
    code! {
        #[doc = #doc]
        #[inline]
        #[track_caller]
        #vis fn #build(self, builder: #builder, #which fill: impl __d::FnOnce(#builder, &[__d::Value])) -> Self {
            #filled;
            self
        }

        #[doc = #fill_doc]
        #[inline]
        #[track_caller]
        #vis fn #fill<__R>(self, builder: #builder, #which fill: impl __d::FnOnce(#builder, &[__d::Value]) -> __R) -> __R {
            #filled
        }
    }
}
