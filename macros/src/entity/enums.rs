//! `#[attr_def]` on an enum: a plain Rust value, and the attribute that holds it.

use super::Class;
use super::model::Entity;
use crate::errors::Errors;
use crate::names::{self, docs_or, plain, snake_case, suffixed};
use crate::options::{Options, Runtime};
use proc_macro2::{Ident, TokenStream};
use syn::{Data, DeriveInput, Fields, LitStr, Type};

struct Case {
    variant: syn::Variant,
    keyword: String,
}

pub fn expand(
    errors: &Errors,
    mut options: Options<'_>,
    runtime: &Runtime,
    mut item: DeriveInput,
) -> TokenStream {
    let flags = options.flag("flags");
    let separator = options.value::<LitStr>("separator");
    let quoted = options.flag("quoted");
    if let (Some(span), None) = (quoted, flags) {
        errors.at(span, "`quoted` goes with `flags`: it puts several flags in one string");
    }
    let quoted = quoted.is_some();
    let verbatim = options.flag("verbatim");
    let mut integer = options.value::<Type>("integer");
    if let Some(other) = integer.as_mut().filter(|ty| !crate::types::is_integer(ty)) {
        errors.on(
            &other,
            "`integer` takes the Rust integer that holds the value, such as `i32` or `i64`",
        );
        *other = syn::parse_quote!(__d::u64);
    }
    if let Some(separator) =
        separator.as_ref().filter(|s| flags.is_none() || !["|", ","].contains(&s.value().trim()))
    {
        errors.on(
            separator,
            "`separator` goes with `flags`, and is `|` or `,` with any spaces around it",
        );
    }
    if !item.generics.params.is_empty() {
        errors.on(
            std::mem::take(&mut item.generics),
            "an enum attribute is a plain value, without generic parameters",
        );
    }
    let cases = parse_cases(errors, &mut item, flags.is_some(), verbatim.is_some());
    let name = item.ident.clone();
    let (definition, conversions) = match flags {
        Some(_) => flag_set(runtime, &item, &cases),
        None => plain_enum(runtime, &item, &cases),
    };
    let separator = match (flags, separator) {
        (None, _) => code!(__d::None),
        (_, Some(separator)) => code!(__d::Some(#separator)),
        _ => code!(__d::Some(" | ")),
    };
    let listed = cases.iter().map(|case| {
        let (keyword, variant) = (&case.keyword, &case.variant.ident);
        let constant = constant_name(variant);
        if flags.is_some() {
            code!((#keyword, #name::#constant.0))
        } else {
            code!((#keyword, #name::#variant as __d::u64))
        }
    });
    let (attribute, property) = match integer {
        Some(integer) => {
            options.finish();
            let checks = cases
                .iter()
                .map(|case| check_fits(&name, &case.variant.ident, flags.is_some(), &integer));
            (code!(), checks.chain([held_by_integer(&name, &integer)]).collect())
        }
        None => held_by_own_attribute(errors, options, runtime, &item),
    };
    let text = plain(&name);
    let impls = runtime.scope(code! {
        impl __d::EnumValue for #name {
            const DEF: &'static __d::EnumDef = &__d::EnumDef { name: #text, cases: &[#(#listed),*], separator: #separator, quotes_unions: #quoted };
            #conversions
        }

        __d::enum_value!(#name);
        #property
    });
    code!(#definition #impls #attribute)
}

/// With `verbatim`, a case's keyword is its name as it is written, and not in snake case.
fn parse_cases(errors: &Errors, item: &mut DeriveInput, flags: bool, verbatim: bool) -> Vec<Case> {
    let Data::Enum(data) = &mut item.data else { return Vec::new() };
    if data.variants.is_empty() {
        errors.at(item.ident.span(), "an enum attribute needs at least one case");
    }
    let mut cases: Vec<Case> = Vec::new();
    for variant in &mut data.variants {
        for attr in variant.attrs.extract_if(.., |attr| attr.path().is_ident("field")) {
            errors.on(attr.path(), "the options of a case go in `#[case(...)]`");
        }
        let mut options = Options::take_from(errors, &mut variant.attrs, "case");
        let given = options.value::<LitStr>("keyword");
        options.finish();
        let span = given.as_ref().map_or(variant.ident.span(), LitStr::span);
        let keyword = match (given, plain(&variant.ident)) {
            (Some(given), _) => given.value(),
            (None, name) if verbatim => name,
            (None, name) => snake_case(&name),
        };
        if !matches!(variant.fields, Fields::Unit) {
            errors.on(
                &variant.fields,
                "the cases of an enum attribute hold no data: define a struct attribute for that",
            );
            variant.fields = Fields::Unit;
        }
        if keyword.is_empty()
            || keyword.contains(|c: char| !c.is_ascii_graphic() && c != ' ' || "\"\\".contains(c))
        {
            errors.at(span, "a keyword is printable ASCII, without quotes or backslashes");
        } else if flags && !names::is_keyword(&keyword) {
            errors.at(
                span,
                format!("`{keyword}` cannot name a flag: use letters, digits, `_`, `$` and `.`"),
            );
        }
        if cases.iter().any(|case| case.keyword == keyword) {
            errors.at(span, format!("two cases have the keyword `{keyword}`"));
        }
        if flags && variant.discriminant.is_none() {
            errors.at(
                variant.ident.span(),
                format!("a flag needs its bits: write `{} = 1 << n`", variant.ident),
            );
        }
        cases.push(Case { variant: variant.clone(), keyword });
    }
    cases
}

/// The derives that every enum value has, less those that the user has written.
fn derives(runtime: &Runtime, item: &DeriveInput, wanted: &[&str]) -> TokenStream {
    let mut written = Vec::new();
    for attr in item.attrs.iter().filter(|attr| attr.path().is_ident("derive")) {
        let _ = attr.parse_nested_meta(|meta| {
            written.extend(meta.path.segments.last().map(|segment| segment.ident.to_string()));
            Ok(())
        });
    }
    let missing = wanted.iter().filter(|name| !written.iter().any(|written| written == *name));
    let missing = missing.map(|name| Ident::new(name, proc_macro2::Span::call_site()));
    code!(#[derive(#(#runtime::#missing),*)])
}

const DERIVES: [&str; 7] = ["Clone", "Copy", "Debug", "PartialEq", "Eq", "Hash", "Default"];

fn plain_enum(runtime: &Runtime, item: &DeriveInput, cases: &[Case]) -> (TokenStream, TokenStream) {
    let derives = derives(runtime, item, &DERIVES[..6]);
    let variants = cases.iter().map(|case| &case.variant.ident);
    let mut item = item.clone();
    if let Data::Enum(data) = &mut item.data {
        for (variant, case) in data.variants.iter_mut().zip(cases) {
            let doc = format!("`{}`", case.keyword);
            if !variant.attrs.iter().any(|attr| attr.path().is_ident("doc")) {
                variant.attrs.push(syn::parse_quote!(#[doc = #doc]));
            }
        }
    }
    let conversions = code! {
        #[inline]
        fn bits(self) -> __d::u64 { self as __d::u64 }

        #[inline]
        fn from_bits(bits: __d::u64) -> __d::Option<Self> {
            #(if bits == Self::#variants as __d::u64 { return __d::Some(Self::#variants); })*
            __d::None
        }
    };
    (code!(#derives #item), conversions)
}

fn constant_name(variant: &Ident) -> Ident {
    Ident::new(&snake_case(&plain(variant)).to_uppercase(), variant.span())
}

/// The enum becomes a struct of bits, with a constant for each case.
fn flag_set(runtime: &Runtime, item: &DeriveInput, cases: &[Case]) -> (TokenStream, TokenStream) {
    let DeriveInput { attrs, vis, ident: name, .. } = item;
    let derives = derives(runtime, item, &DERIVES);
    let constants = cases.iter().map(|Case { variant, keyword }| {
        let (constant, docs) =
            (constant_name(&variant.ident), docs_or(&variant.attrs, &format!("`{keyword}`")));
        let bits = variant.discriminant.as_ref().map_or(code!(0), |(_, bits)| code!(#bits));
        code!(#docs #vis const #constant: Self = Self(#bits);)
    });
    let impls = runtime.scope(code! {
        #[allow(dead_code)]
        impl #name { #(#constants)* }
        __d::flag_set!(#name);
    });
    let conversions = code! {
        #[inline]
        fn bits(self) -> __d::u64 { self.0 }

        #[inline]
        fn from_bits(bits: __d::u64) -> __d::Option<Self> {
            <Self as __d::EnumValue>::DEF.is_union(bits).then_some(Self(bits))
        }
    };
    (code!(#derives #(#attrs)* #vis struct #name(#runtime::u64); #impls), conversions)
}

/// A value that does not survive the trip through the integer could not be read from an op.
fn check_fits(name: &Ident, variant: &Ident, is_flag: bool, integer: &Type) -> TokenStream {
    let constant = constant_name(variant);
    let bits = if is_flag { code!(#name::#constant.0) } else { code!(#name::#variant as __d::u64) };
    let message = format!("`{variant}` does not fit in `{}`", crate::types::spelling(integer));
    quote::quote_spanned! {variant.span()=>
        const _: () = ::core::assert!((#bits) as #integer as __d::u64 == (#bits), #message);
    }
}

/// An op holds the value as a builtin integer attribute, and spells it as a keyword.
fn held_by_integer(name: &Ident, integer: &Type) -> TokenStream {
    code! {
        impl __d::AttrConstraint for #name {
            #[inline]
            fn matches(attr: __d::Attribute<'_>) -> __d::bool { <Self as __d::Property<'_>>::from_attr(attr).is_some() }
            fn describe() -> __d::String { <Self as __d::EnumValue>::DEF.describe() + " as " + &<#integer as __d::AttrConstraint>::describe() }
        }

        impl<'c> __d::Property<'c> for #name {
            #[inline]
            fn from_attr(attr: __d::Attribute<'c>) -> __d::Option<Self> {
                __d::EnumValue::from_bits(<#integer as __d::Property<'c>>::from_attr(attr)? as __d::u64)
            }
            #[inline]
            fn to_attr(self, ctx: &'c __d::Context) -> __d::Attribute<'c> {
                __d::Property::to_attr(__d::EnumValue::bits(self) as #integer, ctx)
            }
        }
    }
}

/// Defines `NameAttr`, which takes the options that are left. An op spells the value as it does.
fn held_by_own_attribute(
    errors: &Errors,
    options: Options<'_>,
    runtime: &Runtime,
    item: &DeriveInput,
) -> (TokenStream, TokenStream) {
    let DeriveInput { vis, ident: name, .. } = item;
    let attribute = suffixed(name, "Attr");
    let docs = docs_or(&item.attrs, &format!("The attribute that holds a `{name}`."));
    let holder =
        syn::parse_quote!(#docs #vis struct #attribute<'c> { #[doc = "The value."] value: #name });
    let entity = Entity {
        held_enum: Some(name.clone()),
        ..Entity::parse(errors, options, Class::Attribute, holder)
    };
    let holder = code!(<#attribute<'c> as __d::Parameter<'c>>);
    let lookup = entity.lookup([code!(self)]);
    let property = code! {
        impl __d::AttrConstraint for #name {
            #[inline]
            fn matches(attr: __d::Attribute<'_>) -> __d::bool { attr.isa::<#attribute<'_>>() }
            fn describe() -> __d::String { <#attribute<'_> as __d::AttrConstraint>::describe() }
        }

        impl __d::EntityKind for #name {
            const DEF: &'static __d::EntityDef = <#attribute<'static> as __d::EntityKind>::DEF;
            const MNEMONIC: &'static __d::str = <#attribute<'static> as __d::EntityKind>::MNEMONIC;
            type Class = __d::AttrClass;
            type Static = #attribute<'static>;
        }

        #[allow(unused_parens)]
        impl<'c> __d::Property<'c> for #name {
            #[inline]
            fn from_attr(attr: __d::Attribute<'c>) -> __d::Option<Self> {
                attr.dyn_cast::<#attribute<'c>>().map(#attribute::value)
            }
            #[inline]
            fn to_attr(self, ctx: &'c __d::Context) -> __d::Attribute<'c> {
                __d::From::from(__d::valid(#lookup, ::core::stringify!(#attribute)))
            }
            #[inline]
            fn parse_in_op(parser: &mut __d::Parser<'_, 'c>) -> __d::Result<Self> {
                #holder::parse(parser).map(#attribute::value)
            }
            #[inline]
            fn print_in_op(self, printer: &mut __d::Printer<'_, 'c>) {
                let attr = __d::Property::to_attr(self, printer.context());
                #holder::print(&attr.cast(), printer)
            }
            #[inline]
            fn is_next_in_op(parser: &__d::Parser<'_, 'c>) -> __d::bool { #holder::is_next(parser) }
        }
    };
    (super::expand::expand(errors, runtime, &entity), property)
}
