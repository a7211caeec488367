use super::Class;
use super::handle::Manual;
use crate::errors::{Errors, reject_stray_attributes, suggestion};
use crate::names;
use crate::options::{Options, default_value};
use crate::storage::{Hooks, Role, StorageField};
use crate::types;
use proc_macro2::{Ident, Span, TokenStream};
use quote::ToTokens;
use syn::{Attribute, Data, DeriveInput, Expr, Fields, Lifetime, LitStr, Path, Visibility};

pub struct Entity {
    pub class: Class,
    pub attrs: Vec<Attribute>,
    pub vis: Visibility,
    pub name: Ident,
    pub lifetime: Lifetime,
    pub mnemonic: String,
    pub format: Option<LitStr>,
    pub has_own_syntax: Option<Span>,
    pub verify: Option<Span>,
    pub interfaces: Vec<Path>,
    pub hooks: Hooks,
    pub manual: Manual,
    /// The name of `get` when the user writes the public constructors.
    pub private_get: Option<Ident>,
    /// The parameter that `get` takes the context from.
    pub context_from: Option<Ident>,
    /// Computes the attribute's own type, when no parameter is it.
    pub derived_type: Option<Expr>,
    pub storage: Vec<StorageField>,
    /// One for each of `storage`.
    pub fields: Vec<EntityField>,
}

pub struct EntityField {
    pub name: Ident,
    pub attrs: Vec<Attribute>,
    /// An expression, which may use `ctx`.
    pub default: Option<TokenStream>,
    /// Whether the default is something else than `None` or an empty list.
    pub has_full_default: bool,
    pub is_own_type: bool,
    /// Whether its accessor is for the defining module alone.
    pub is_private: bool,
}

/// A field that is part of the key.
#[derive(Clone, Copy)]
pub struct Param<'e> {
    pub field: &'e EntityField,
    pub storage: &'e StorageField,
}

impl Entity {
    pub fn parse(
        errors: &Errors,
        mut options: Options<'_>,
        class: Class,
        mut item: DeriveInput,
    ) -> Self {
        let suffix = class.pick("Type", "Attr");
        let lifetime = types::context_lifetime(errors, &item.ident, &item.generics);
        let (storage, fields) = parse_fields(errors, class, &mut item, &lifetime);
        let is_tuple =
            matches!(&item.data, Data::Struct(data) if matches!(data.fields, Fields::Unnamed(_)));
        let mut entity = Self {
            class,
            lifetime,
            mnemonic: names::mnemonic(errors, options.value("mnemonic"), &item.ident, suffix),
            format: options.value("format").filter(|_| !is_tuple),
            has_own_syntax: options.flag("syntax"),
            verify: options.flag("verify"),
            interfaces: options.list("interfaces"),
            hooks: Hooks::default(),
            manual: Manual::parse(errors, &mut options, class),
            private_get: options.value("get"),
            context_from: options.value("context"),
            derived_type: if class == Class::Attribute { options.value("own_type") } else { None },
            attrs: item.attrs,
            vis: item.vis,
            name: item.ident,
            storage,
            fields,
        };
        options.misplaced(&["own_type"], "attributes, and this is a type");
        options.finish();
        check_one_syntax(errors, &mut entity.has_own_syntax, entity.format.as_ref());
        entity.check_context_source(errors);
        entity.check_own_type(errors);
        reject_derives(errors, &mut entity.attrs);
        entity
    }

    pub fn params(&self) -> impl Iterator<Item = Param<'_>> + Clone {
        let all =
            self.fields.iter().zip(&self.storage).map(|(field, storage)| Param { field, storage });
        all.filter(|param| param.storage.is_key())
    }

    fn check_context_source(&mut self, errors: &Errors) {
        let Some(source) = self.context_from.take() else { return };
        let required = self.params().filter(|param| param.field.default.is_none());
        let candidates: Vec<String> =
            required.map(|param| names::plain(&param.field.name)).collect();
        let name = names::plain(&source);
        let is_plain =
            |param: Param<'_>| param.field.name == source && is_plain_data(&param.storage.ty);
        if self.params().any(is_plain) {
            errors.at(source.span(), format!("`{name}` does not know its context: name a parameter that is a type or an attribute"));
        } else if candidates.contains(&name) {
            self.context_from = Some(source);
        } else {
            let hint = suggestion(&name, &candidates);
            errors.at(
                source.span(),
                format!("`{name}` is not a required parameter of `{}`{hint}", self.name),
            );
        }
    }

    fn check_own_type(&self, errors: &Errors) {
        let marked = self.fields.iter().filter(|field| field.is_own_type);
        for extra in marked.skip(usize::from(self.derived_type.is_none())) {
            errors.at(
                extra.name.span(),
                "an attribute has one type of its own, and it is already given",
            );
        }
    }
}

pub fn check_one_syntax(errors: &Errors, syntax: &mut Option<Span>, format: Option<&LitStr>) {
    if let Some(span) = syntax.take_if(|_| format.is_some()) {
        errors.at(
            span,
            "`syntax` and `format` exclude one another: the syntax is hand-written or declared",
        );
    }
}

/// The handle's impls compare and hash by address, and deriving them again would collide.
pub fn reject_derives(errors: &Errors, attrs: &mut Vec<Attribute>) {
    for derive in attrs.extract_if(.., |attr| attr.path().is_ident("derive")) {
        errors.on(derive, "remove this `derive`: the struct becomes a handle, which is `Copy`, `Eq`, `Hash` and `Debug`");
    }
}

/// Whether the spelling shows that it is no handle.
fn is_plain_data(ty: &syn::Type) -> bool {
    types::is_primitive(ty) || types::is_text(ty) || types::item_of(ty).is_some()
}

fn drop_duplicates(errors: &Errors, fields: &mut syn::FieldsNamed) {
    for field in std::mem::take(&mut fields.named) {
        match field.ident.as_ref().filter(|_| fields.named.iter().any(|f| f.ident == field.ident)) {
            Some(name) => errors.on(name, format!("the field `{name}` is declared twice")),
            None => fields.named.push(field),
        }
    }
}

fn parse_fields(
    errors: &Errors,
    class: Class,
    item: &mut DeriveInput,
    lifetime: &Lifetime,
) -> (Vec<StorageField>, Vec<EntityField>) {
    let Data::Struct(data) = &mut item.data else { return Default::default() };
    if let Fields::Unnamed(fields) = &data.fields {
        errors.on(
            fields,
            "parameters need names, which their accessors take: write `{ name: Type }`",
        );
        return Default::default();
    }
    if let Fields::Named(fields) = &mut data.fields {
        drop_duplicates(errors, fields);
    }
    for field in &mut data.fields {
        types::add_missing_lifetimes(errors, &mut field.ty, lifetime);
    }
    let storage = StorageField::parse_all(errors, &mut data.fields, false);
    let parse = |(field, storage): (&mut syn::Field, &StorageField)| {
        let mut options = Options::take_from(errors, &mut field.attrs, "field");
        let default = options.flag_or_value::<Expr>("default");
        let mut own_type = if class == Class::Attribute { options.flag("own_type") } else { None };
        let is_private = options.flag("private").is_some();
        options.misplaced(&["own_type"], "an attribute's parameters: only attributes have a type");
        options.finish();
        reject_stray_attributes(errors, &field.attrs);
        if let Some(span) = own_type.take_if(|_| is_plain_data(&field.ty)) {
            errors.at(span, "an attribute's own type is a type: make this field a `Type<'c>`");
        }
        let first_option = default.as_ref().map(|default| default.0).or(own_type);
        if let (Some(span), Role::Skipped { .. } | Role::Mutable) = (first_option, &storage.role) {
            errors.at(
                span,
                "this field is outside the key, so it is not a parameter and takes no such option",
            );
        }
        let is_empty = |value: &Expr| {
            let spelling = value.to_token_stream().to_string();
            spelling == "None" || spelling.contains("[]")
        };
        let has_full_default = matches!(&default, Some((_, Some(value))) if !is_empty(value));
        let default = default.map(|(span, value)| {
            let (key, value) = (storage.as_field(Some(lifetime)), default_value(span, value));
            // The same call wherever it is used, so that a wrong type is reported once.
            quote::quote_spanned!(span=> __d::default_of::<#key::Key<'_>>(#value))
        });
        let absent = types::unwrap(&field.ty, "Option").map(|_| code!(__d::None));
        Some(EntityField {
            name: field.ident.clone()?,
            attrs: field.attrs.clone(),
            default: default.or(absent).filter(|_| storage.is_key()),
            has_full_default,
            is_own_type: own_type.is_some() && storage.is_key(),
            is_private,
        })
    };
    let fields = data.fields.iter_mut().zip(&storage).filter_map(parse).collect();
    (storage, fields)
}
