use crate::errors::Errors;
use crate::options::Options;
use crate::types;
use proc_macro2::{Ident, TokenStream};
use quote::{ToTokens, quote_spanned};
use syn::spanned::Spanned;
use syn::{Expr, Fields, GenericParam, Generics, Lifetime, Member, Type};

/// A struct's name and generics, spelt at any lifetime.
pub struct Shape {
    name: Ident,
    generics: Generics,
    pub lifetime: Option<Lifetime>,
}

impl Shape {
    pub fn new(errors: &Errors, name: &Ident, generics: &Generics) -> Self {
        for extra in generics.lifetimes().skip(1) {
            errors.on(extra, "stored data has one lifetime, the uniquer's");
        }
        let lifetime = generics.lifetimes().next().map(|param| param.lifetime.clone());
        Self { name: name.clone(), generics: generics.clone(), lifetime }
    }

    pub fn name(&self) -> &Ident {
        &self.name
    }

    /// Reads the fields. Lifetimes after the first have been reported, and are taken for it.
    pub fn fields(
        &self,
        errors: &Errors,
        fields: &mut Fields,
        has_own_key: bool,
    ) -> Vec<StorageField> {
        let mut lifetimes = self.generics.lifetimes().map(|param| &param.lifetime);
        let first = lifetimes.next().map(|first| first.ident.to_string()).unwrap_or_default();
        for extra in lifetimes {
            for syn::Field { ty, .. } in fields.iter_mut() {
                *ty = Type::Verbatim(types::replace_lifetime(&ty, Some(extra), &first));
            }
        }
        let mut fields = StorageField::parse_all(errors, fields, has_own_key);
        for field in fields.iter_mut().filter(|field| self.is_generic_in(field)) {
            if let Role::Key { is_checked, .. } = &mut field.role {
                *is_checked = false;
            }
        }
        fields
    }

    /// Whether there are type or constant parameters.
    pub fn is_generic(&self) -> bool {
        self.parameters().next().is_some()
    }

    /// Whether the field depends on a type or constant parameter, or on `Self`.
    pub fn is_generic_in(&self, field: &StorageField) -> bool {
        let (ty, adapter) = (&field.ty, field.adapter(None));
        let mut names = self.parameters().map(Ident::to_string).chain(["Self".to_owned()]);
        names.any(|name| mentions(code!(#ty #adapter), &name))
    }

    pub fn is_borrowed_by(&self, ty: &Type) -> bool {
        self.lifetime.as_ref().is_some_and(|lifetime| mentions(ty, &lifetime.to_string()))
    }

    fn parameters(&self) -> impl Iterator<Item = &Ident> {
        let constants = self.generics.const_params().map(|param| &param.ident);
        self.generics.type_params().map(|param| &param.ident).chain(constants)
    }

    /// `Name<'lifetime, T>`
    pub fn at(&self, lifetime: &str) -> TokenStream {
        let name = &self.name;
        let arguments = self.generics.params.iter().map(|param| match param {
            GenericParam::Lifetime(_) => {
                Lifetime::new(&format!("'{lifetime}"), name.span()).into_token_stream()
            }
            GenericParam::Type(param) => param.ident.to_token_stream(),
            GenericParam::Const(param) => param.ident.to_token_stream(),
        });
        code!(#name<#(#arguments),*>)
    }

    /// `impl<T> Trait for Name<'lifetime, T> where ...`. Type parameters borrow nothing, since the
    /// compiler could not show them to be covariant otherwise.
    pub fn impl_header(
        &self,
        trait_path: TokenStream,
        lifetime: &str,
        fields: &[&StorageField],
    ) -> TokenStream {
        let mut generics = self.generics.clone();
        let is_lifetime = |param: &GenericParam| matches!(param, GenericParam::Lifetime(_));
        generics.params = generics.params.into_iter().filter(|param| !is_lifetime(param)).collect();
        let bounds = self.generics.type_params().map(|param| {
            let name = &param.ident;
            let mut own_adapters = fields.iter().filter(|field| field.is_own_adapter());
            let in_key = own_adapters.any(|field| mentions(&field.ty, &name.to_string()));
            let field_bound = in_key.then(|| code!(+ for<'__a> __d::Field<At<'__a> = #name>));
            code!(#name: __d::checks::Shareable + 'static #field_bound,)
        });
        let declared = self.generics.where_clause.iter().flat_map(|clause| &clause.predicates);
        let (parameters, ty) = (generics.split_for_impl().0, self.at(lifetime));
        let header = code!(impl #parameters #trait_path for #ty where #(#bounds)* #(#declared,)*);
        types::replace_lifetime(header, self.lifetime.as_ref(), "static")
    }
}

/// Whether an identifier or lifetime occurs in the tokens.
fn mentions(tokens: impl ToTokens, name: &str) -> bool {
    let spelling = tokens.into_token_stream().to_string();
    spelling.split(|c: char| !c.is_alphanumeric() && !"_'".contains(c)).any(|word| word == name)
}

/// The user's replacements for generated parts.
#[derive(Default)]
pub struct Hooks {
    pub key: Option<Type>,
    pub hash: Option<Expr>,
    pub eq: Option<Expr>,
    pub construct: Option<Expr>,
}

impl Hooks {
    pub fn parse(errors: &Errors, options: &mut Options<'_>) -> Self {
        let mut hooks = Self {
            key: options.value("key"),
            hash: options.value("hash"),
            eq: options.value("eq"),
            construct: options.value("construct"),
        };
        if let (Some(eq), None) = (&hooks.eq, &hooks.hash) {
            errors
                .on(eq, "with your own `eq`, give `hash` too: keys that are equal must hash alike");
        }
        let incomplete = hooks.hash.is_none() || hooks.eq.is_none() || hooks.construct.is_none();
        if let Some(key) = hooks.key.take_if(|_| incomplete) {
            errors.on(key, "with your own `key`, give `hash`, `eq` and `construct` too");
            return Self::default();
        }
        hooks
    }
}

#[derive(Clone)]
pub enum Role {
    /// Part of the key, through this implementer of `Field`, or else its own type.
    Key {
        adapter: Option<TokenStream>,
        /// Whether a constant can check it, which it cannot if it is generic.
        is_checked: bool,
    },
    /// Outside the key, starting at this value.
    Skipped {
        initial: TokenStream,
    },
    Mutable,
}

#[derive(Clone)]
pub struct StorageField {
    pub member: Member,
    pub ty: Type,
    pub role: Role,
}

impl StorageField {
    /// Reads the fields, and removes their `#[storage]` attributes. With a key of the user's
    /// own, no field is copied from it.
    pub fn parse_all(errors: &Errors, fields: &mut Fields, has_own_key: bool) -> Vec<Self> {
        let members: Vec<Member> = fields.members().collect();
        fields
            .iter_mut()
            .zip(members)
            .map(|(field, member)| Self::parse(errors, field, member, has_own_key))
            .collect()
    }

    fn parse(errors: &Errors, field: &mut syn::Field, member: Member, has_own_key: bool) -> Self {
        let mut options = Options::take_from(errors, &mut field.attrs, "storage");
        let skip = options.flag_or_value::<Expr>("skip");
        let mut owned = options.flag("owned");
        let with = options.value::<Type>("with");
        options.finish();
        let ty = field.ty.clone();
        let given = [skip.as_ref().map(|skip| skip.0), owned, with.as_ref().map(Spanned::span)];
        if let Some(second) = given.into_iter().flatten().nth(1) {
            errors.at(second, "`skip`, `owned` and `with` exclude one another");
        }
        if let Type::Reference(syn::TypeReference { lifetime: Some(lifetime), .. }) =
            types::bare(&ty)
            && lifetime.ident == "static"
            && given.iter().all(Option::is_none)
            && !has_own_key
        {
            let fix = "use the struct's lifetime, or keep the reference with `#[storage(owned)]`";
            errors.on(
                lifetime,
                format!("a key is copied into the uniquer, and is not `'static`: {fix}"),
            );
            owned = Some(lifetime.span());
        }
        let key = |adapter| Role::Key { adapter, is_checked: true };
        let role = match (skip, with) {
            (Some((_, Some(initial))), _) => Role::Skipped { initial: initial.into_token_stream() },
            (Some(_), _) => {
                Role::Skipped { initial: quote_spanned!(ty.span()=> __d::Default::default()) }
            }
            (_, Some(adapter)) => key(Some(adapter.into_token_stream())),
            _ if owned.is_some() => key(Some(quote_spanned!(ty.span()=> __d::Owned<#ty>))),
            _ if types::name_of(&ty) == "Mutable" => Role::Mutable,
            _ => key(None),
        };
        Self { member, ty, role }
    }

    pub fn is_key(&self) -> bool {
        matches!(self.role, Role::Key { .. })
    }

    pub fn is_own_adapter(&self) -> bool {
        matches!(self.role, Role::Key { adapter: None, .. } | Role::Mutable)
    }

    /// The type whose `Field` impl handles the field.
    pub fn adapter(&self, lifetime: Option<&Lifetime>) -> TokenStream {
        let adapter = match &self.role {
            Role::Key { adapter: Some(adapter), .. } => adapter.clone(),
            _ => self.ty.to_token_stream(),
        };
        types::replace_lifetime(adapter, lifetime, "static")
    }

    /// `<Ty as Field>`. An unmet bound is reported by the `Gate` of the keys if that checks the
    /// field, and otherwise here, at the field's place.
    pub fn as_field(&self, lifetime: Option<&Lifetime>) -> TokenStream {
        let adapter = self.adapter(lifetime);
        match self.role {
            Role::Key { is_checked: true, .. } => code!(<__Key<#adapter> as __d::Field>),
            _ => quote_spanned!(self.ty.span()=> <#adapter as __d::Field>),
        }
    }

    /// The value of a field outside the key, given `arena`.
    pub fn initial(&self) -> Option<TokenStream> {
        match &self.role {
            Role::Key { .. } => None,
            Role::Skipped { initial } => Some(initial.clone()),
            Role::Mutable => {
                let arena = code!(arena);
                Some(quote_spanned!(self.ty.span()=> __d::Mutable::new(#arena)))
            }
        }
    }
}
