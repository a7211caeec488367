//! What a `#[pass]` declares.

use super::name_or;
use crate::errors::Errors;
use crate::names::plain;
use crate::options::{Options, Runtime};
use proc_macro2::{Ident, Span, TokenStream};
use syn::parse::{Parse, ParseStream};
use syn::{Attribute, Expr, ExprLit, ItemStruct, Lit, LitStr, Member, Meta, Token, Type};

pub struct Pass {
    pub ident: Ident,
    pub name: String,
    pub description: String,
    pub anchor: Option<Type>,
    pub prepares: Option<Span>,
    pub verify: Option<Expr>,
    pub dialects: Vec<Type>,
    pub statistics: Vec<Statistic>,
    pub fields: Vec<Field>,
    /// Whether `Default` is derived, and so is not to be generated.
    pub derives_default: bool,
    pub runtime: Runtime,
}

pub struct Field {
    pub member: Member,
    pub ty: Type,
    pub default: Option<Expr>,
    /// Nothing if it is skipped.
    pub option: Option<PassOption>,
}

pub struct PassOption {
    pub name: String,
    pub description: String,
    pub is_positional: bool,
}

/// `name = "what it counts"`
pub struct Statistic {
    pub name: Ident,
    pub description: LitStr,
}

impl Parse for Statistic {
    fn parse(input: ParseStream<'_>) -> syn::Result<Self> {
        let name: Ident = input.parse()?;
        let description = input.parse::<Token![=]>().and_then(|_| input.parse()).map_err(|_| {
            syn::Error::new(name.span(), format!("say what it counts: `{name} = \"...\"`"))
        })?;
        Ok(Self { name, description })
    }
}

impl Pass {
    /// Takes the `#[option]`s off the item.
    pub fn parse(errors: &Errors, options: TokenStream, item: &mut ItemStruct) -> Option<Self> {
        let mut options = Options::new(errors, options);
        let ident = plain(&item.ident);
        let stem = ident.strip_suffix("Pass").filter(|stem| !stem.is_empty()).unwrap_or(&ident);
        let fields = item.fields.iter_mut().enumerate();
        let pass = Self {
            ident: item.ident.clone(),
            name: name_or(errors, options.value("name"), stem),
            description: summary(&item.attrs).trim_end_matches('.').into(),
            anchor: options.value("on"),
            prepares: options.flag("prepare"),
            verify: options.value("verify"),
            dialects: options.list("depends_on"),
            statistics: options.list("statistics"),
            fields: fields.map(|(index, field)| Field::parse(errors, index, field)).collect(),
            derives_default: item.attrs.iter().any(derives_default),
            runtime: options.runtime(),
        };
        options
            .misplaced(&["default", "positional", "skip"], "a field: write `#[option(...)]` on it");
        options.finish();
        let pass = pass.checked(errors);
        if !item.generics.params.is_empty() {
            let message = "a pass has no generic parameters; to hold the types or patterns of a \
                           context, add the option `prepare` and build them in `PreparePass`";
            errors.on(&item.generics, message);
            return None;
        }
        Some(pass)
    }

    fn checked(mut self, errors: &Errors) -> Self {
        let options = self.fields.iter().filter_map(|field| Some((field, field.option.as_ref()?)));
        for (index, (field, option)) in options.clone().enumerate() {
            let mut earlier = options.clone().take(index).map(|(_, other)| other);
            if earlier.clone().any(|other| other.name == option.name) {
                errors.on(&field.member, format!("there is already an option `{}`", option.name));
            } else if option.is_positional && earlier.any(|other| other.is_positional) {
                errors.on(&field.member, "only one option can be `positional`");
            }
        }
        let mut defaults = self.fields.iter().filter_map(|field| field.default.as_ref());
        if let Some(default) = defaults.next().filter(|_| self.derives_default) {
            errors.on(
                default,
                "`#[derive(Default)]` would ignore this: `#[pass]` implements `Default`",
            );
        }
        let mut seen = Vec::new();
        self.statistics.retain(|Statistic { name, .. }| {
            let is_new = !seen.contains(name);
            match is_new {
                true => seen.push(name.clone()),
                false => errors.at(name.span(), format!("the statistic `{name}` is listed twice")),
            }
            is_new
        });
        self
    }
}

impl Field {
    fn parse(errors: &Errors, index: usize, field: &mut syn::Field) -> Self {
        let mut options = Options::take_from(errors, &mut field.attrs, "option");
        let (name, positional) = (options.value("name"), options.flag("positional"));
        let (is_skipped, default) = (options.flag("skip").is_some(), options.value("default"));
        options.finish();
        if let Some(attr) = field.attrs.iter().find(|attr| attr.path().is_ident("cfg")) {
            errors.on(attr, "a field of a pass cannot be conditional");
        }
        let name_span = name.as_ref().map(LitStr::span);
        if let Some(span) = positional.or(name_span).filter(|_| is_skipped) {
            errors.at(span, "a field with `skip` is no option");
        } else if field.ident.is_none() && name.is_none() && !is_skipped {
            errors
                .on(&field.ty, "an option needs a name: name the field, or add `#[option(skip)]`");
        }
        let option = (!is_skipped).then(|| PassOption {
            name: name_or(errors, name, &field.ident.as_ref().map(plain).unwrap_or_default()),
            description: summary(&field.attrs),
            is_positional: positional.is_some(),
        });
        let member = field.ident.clone().map_or_else(|| index.into(), Member::Named);
        Self { member, ty: field.ty.clone(), default, option }
    }
}

fn derives_default(attr: &Attribute) -> bool {
    let mut found = false;
    if attr.path().is_ident("derive") {
        let _ = attr.parse_nested_meta(|derived| {
            found |= derived.path.segments.last().is_some_and(|last| last.ident == "Default");
            Ok(())
        });
    }
    found
}

/// The first paragraph of a doc comment, on one line.
fn summary(attrs: &[Attribute]) -> String {
    let texts = attrs.iter().filter_map(|attr| match &attr.meta {
        Meta::NameValue(doc) if doc.path.is_ident("doc") => match &doc.value {
            Expr::Lit(ExprLit { lit: Lit::Str(text), .. }) => Some(text.value()),
            _ => None,
        },
        _ => None,
    });
    let text = texts.collect::<Vec<_>>().join("\n");
    let lines = text.lines().map(str::trim).skip_while(|line| line.is_empty());
    lines.take_while(|line| !line.is_empty()).collect::<Vec<_>>().join(" ")
}
