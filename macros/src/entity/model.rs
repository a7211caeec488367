use super::Class;
use super::handle::Manual;
use crate::errors::{Errors, reject_stray_attributes, suggestion};
use crate::names;
use crate::options::{Options, default_value};
use crate::storage::{Hooks, Role, StorageField};
use crate::types;
use proc_macro2::{Ident, Span, TokenStream};
use quote::ToTokens;
use syn::spanned::Spanned;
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
    /// The interfaces without methods, whose impls are generated.
    pub markers: Vec<Path>,
    pub hooks: Hooks,
    pub manual: Manual,
    /// The name of `get` when the user writes the public constructors.
    pub private_get: Option<Ident>,
    /// The parameter that `get` takes the context from.
    pub context_from: Option<Ident>,
    /// Computes the attribute's own type, when no parameter is it.
    pub derived_type: Option<Expr>,
    /// The enum that the attribute was generated for, which a dialect may list in its place.
    pub held_enum: Option<Ident>,
    /// The code of its compact encoding.
    pub bytecode: Option<Expr>,
    pub storage: Vec<StorageField>,
    /// One for each of `storage`.
    pub fields: Vec<EntityField>,
}

pub struct EntityField {
    pub name: Ident,
    /// What `struct(...)` and messages call it.
    pub key: String,
    pub attrs: Vec<Attribute>,
    pub constraint: Option<syn::Type>,
    /// A number of items, or a range of them.
    pub length: Option<Expr>,
    /// An expression, which may use `ctx`. For a body, it is what is written until one is set.
    pub default: Option<TokenStream>,
    /// Whether the default is something else than `None` or an empty list.
    pub has_full_default: bool,
    /// Whether it is an `Option` whose default is `None`.
    pub is_absent_by_default: bool,
    pub is_own_type: bool,
    /// Whether its accessor is for the defining module alone.
    pub is_private: bool,
    /// The module that reads and writes it in the compact encoding.
    pub codec: Option<Path>,
}

/// A field that has text: a part of the key, or a body.
#[derive(Clone, Copy)]
pub struct Param<'e> {
    pub field: &'e EntityField,
    pub storage: &'e StorageField,
}

impl<'e> Param<'e> {
    pub fn name(self) -> String {
        names::plain(&self.field.name)
    }

    pub fn is_body(self) -> bool {
        matches!(self.storage.role, Role::Mutable)
    }

    /// The field's type, or that of what its `Mutable` holds.
    pub fn ty(self) -> &'e syn::Type {
        value_type(self.storage)
    }
}

fn value_type(field: &StorageField) -> &syn::Type {
    let body = types::argument(&field.ty).filter(|_| matches!(field.role, Role::Mutable));
    body.unwrap_or(&field.ty)
}

/// The `rename_all` option.
#[derive(Clone, Copy)]
enum Renaming {
    None,
    CamelCase,
}

impl Renaming {
    fn parse(errors: &Errors, options: &mut Options<'_>) -> Self {
        let Some(style) = options.value::<LitStr>("rename_all") else { return Self::None };
        if style.value() != "camelCase" {
            let hint = suggestion(&style.value(), ["camelCase"]);
            errors.at(style.span(), format!("unknown style `{}`{hint}", style.value()));
        }
        Self::CamelCase
    }

    fn apply(self, name: String) -> String {
        let Self::CamelCase = self else { return name };
        let mut words = name.split('_').filter(|word| !word.is_empty());
        let first = words.next().unwrap_or_default().to_owned();
        words.fold(first, |mut camel, word| {
            let mut letters = word.chars();
            camel.extend(letters.next().into_iter().flat_map(char::to_uppercase).chain(letters));
            camel
        })
    }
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
        let renaming = Renaming::parse(errors, &mut options);
        let (storage, fields) = parse_fields(errors, class, renaming, &mut item, &lifetime);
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
            markers: options.list("markers"),
            hooks: Hooks::default(),
            manual: Manual::parse(errors, &mut options, class),
            private_get: options.value("get"),
            context_from: options.value("context"),
            derived_type: if class == Class::Attribute { options.value("own_type") } else { None },
            held_enum: None,
            bytecode: options.value("bytecode"),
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
        entity.check_keys(errors);
        reject_derives(errors, &mut entity.attrs);
        entity
    }

    pub fn params(&self) -> impl Iterator<Item = Param<'_>> + Clone {
        self.written_fields().filter(|param| !param.is_body())
    }

    /// The parameters and the bodies.
    pub fn written_fields(&self) -> impl Iterator<Item = Param<'_>> + Clone {
        let all =
            self.fields.iter().zip(&self.storage).map(|(field, storage)| Param { field, storage });
        all.filter(|param| !matches!(param.storage.role, Role::Skipped { .. }))
    }

    fn check_keys(&self, errors: &Errors) {
        for (index, Param { field, .. }) in self.params().enumerate() {
            if self.params().take(index).any(|earlier| earlier.field.key == field.key) {
                errors
                    .at(field.name.span(), format!("two parameters have the name `{}`", field.key));
            }
        }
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
    renaming: Renaming,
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
    let parse =
        |(field, storage)| EntityField::parse(errors, class, renaming, field, storage, lifetime);
    let fields = data.fields.iter_mut().zip(&storage).filter_map(parse).collect();
    (storage, fields)
}

impl EntityField {
    fn parse(
        errors: &Errors,
        class: Class,
        renaming: Renaming,
        field: &mut syn::Field,
        storage: &StorageField,
        lifetime: &Lifetime,
    ) -> Option<Self> {
        let mut options = Options::take_from(errors, &mut field.attrs, "field");
        let default = options.flag_or_value::<Expr>("default");
        let mut own_type = if class == Class::Attribute { options.flag("own_type") } else { None };
        let is_private = options.flag("private").is_some();
        let key = options.value::<LitStr>("name");
        let constraint = options.value::<syn::Type>("constraint");
        let codec = options.value::<Path>("bytecode");
        let mut length = options.value::<Expr>("length");
        options.misplaced(&["own_type"], "an attribute's parameters: only attributes have a type");
        options.finish();
        reject_stray_attributes(errors, &field.attrs);

        let ty = value_type(storage);
        let optional = types::unwrap(ty, "Option");
        if let Some(span) = own_type.take_if(|_| is_plain_data(ty)) {
            errors.at(span, "an attribute's own type is a type: make this field a `Type<'c>`");
        }
        if let Some(key) = key.as_ref().filter(|key| !names::is_keyword(&key.value())) {
            errors.on(key, "a parameter's name starts with a letter or `_`, and goes on with letters, digits, `_`, `$` and `.`");
        }
        if let Some(length) = length.take_if(|_| types::item_of(optional.unwrap_or(ty)).is_none()) {
            errors.on(length, "`length` is for a list: a slice, a `Vec`, or an `Option` of one");
        }
        let is_skipped = matches!(storage.role, Role::Skipped { .. });
        let of_parameters = [
            default.as_ref().filter(|_| is_skipped).map(|default| default.0),
            own_type,
            key.as_ref().map(LitStr::span),
            constraint.as_ref().map(Spanned::span),
            length.as_ref().map(Spanned::span),
            codec.as_ref().map(Spanned::span),
        ];
        if let Some(span) = of_parameters.into_iter().flatten().find(|_| !storage.is_key()) {
            errors.at(
                span,
                "this field is outside the key, so it is not a parameter and takes no such option",
            );
        }

        let given = default.as_ref().and_then(|(_, value)| value.as_ref());
        let spelling =
            given.map_or_else(|| "None".into(), |value| value.to_token_stream().to_string());
        let default = default.map(|(span, value)| {
            let key = match storage.is_key() {
                true => storage.as_field(Some(lifetime)),
                false => quote::quote_spanned!(ty.span()=> <#ty as __d::Field>),
            };
            let value = default_value(span, value);
            // The same call wherever it is used, so that a wrong type is reported once.
            quote::quote_spanned!(span=> __d::default_of::<#key::Key<'_>>(#value))
        });
        let absent = optional.filter(|_| storage.is_key()).map(|_| code!(__d::None));
        let name = field.ident.clone()?;
        Some(Self {
            key: key.map_or_else(|| renaming.apply(names::plain(&name)), |key| key.value()),
            name,
            attrs: field.attrs.clone(),
            constraint,
            length,
            default: default.or(absent).filter(|_| !is_skipped),
            has_full_default: spelling != "None"
                && (optional.is_some() || !spelling.contains("[]")),
            is_absent_by_default: optional.is_some() && spelling == "None",
            is_own_type: own_type.is_some() && storage.is_key(),
            is_private,
            codec,
        })
    }
}
