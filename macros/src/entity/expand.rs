//! The handle, storage, constructors, accessors and descriptor of a type or attribute.

use super::model::{Entity, Param};
use super::{Class, Handle, bytecode, checks, syntax};
use crate::errors::Errors;
use crate::names::{self, docs_or, plain, prefixed, suffixed};
use crate::options::Runtime;
use crate::storage::{self, Role, Shape, StorageField};
use crate::types;
use proc_macro2::{Ident, TokenStream};
use quote::{ToTokens, quote_spanned};
use syn::Type;
use syn::spanned::Spanned;

pub fn expand(errors: &Errors, runtime: &Runtime, entity: &Entity) -> TokenStream {
    let Entity { attrs, vis, name, lifetime, .. } = entity;
    let storage = entity.storage_name();
    let fields =
        entity.fields.iter().zip(&entity.storage).map(|(field, StorageField { ty, .. })| {
            let name = &field.name;
            code!(#name: #ty,)
        });
    let handle = Handle {
        class: entity.class,
        name,
        upcast: entity.class.pick(
            code!(__d::assume_type(handle.0.erase())),
            code!(__d::assume_attr(handle.0.erase())),
        ),
        downcast: code! {
            match untyped.erase().downcast::<#storage<'static>>() {
                __d::Some(instance) => __d::Some(Self(instance)),
                __d::None => __d::None,
            }
        },
        kind: code!(__d::Some(&__DEF)),
        is_interface: false,
        description: Handle::describe(name),
    };
    let parts = [
        storage_impls(errors, entity),
        handle.expand_except(entity.manual),
        methods(entity),
        descriptor(errors, entity),
    ];
    let impls = runtime.scope(parts.into_iter().collect());
    let interned = code!(#runtime::Interned<#lifetime, #storage<#lifetime>>);
    let definition = quote_spanned!(name.span()=> #vis struct #name<#lifetime>(#interned););
    code! {
        #(#attrs)*
        #definition

        #[doc(hidden)]
        struct #storage<#lifetime> {
            #(#fields)*
            __context: #runtime::PhantomData<&#lifetime ()>,
        }

        #impls
    }
}

impl Entity {
    pub fn storage_name(&self) -> Ident {
        Ident::new(&format!("__{}Storage", plain(&self.name)), proc_macro2::Span::call_site())
    }

    fn dialect(&self) -> TokenStream {
        let name = &self.name;
        let this = quote_spanned!(name.span()=> #name<'static>);
        let entry = self.held_enum.as_ref().map_or_else(|| this.clone(), ToTokens::to_token_stream);
        quote_spanned!(name.span()=> <#this as __d::EntityMember<#entry, _>>::DIALECT)
    }

    /// The checked lookup of the instance with these keys, given `ctx`.
    pub fn lookup(&self, keys: impl IntoIterator<Item = TokenStream>) -> TokenStream {
        let (name, storage, key) = (&self.name, self.storage_name(), StorageField::key_of(keys));
        // `map` would be three more functions to compile for each kind.
        code! {
            match __d::get_checked::<#storage<'static>>(ctx, #key) {
                __d::Ok(instance) => __d::Ok(#name(instance)),
                __d::Err(error) => __d::Err(error),
            }
        }
    }

    pub fn as_field(&self, param: Param<'_>) -> TokenStream {
        let ty = param.ty();
        match param.is_body() {
            true => quote_spanned!(ty.span()=> <#ty as __d::Field>),
            false => param.storage.as_field(Some(&self.lifetime)),
        }
    }

    /// The key of a parameter of the handle `this`.
    pub fn read(&self, param: Param<'_>, this: TokenStream) -> TokenStream {
        let (field, name) = (self.as_field(param), &param.field.name);
        code!(#field::key(&#this.0.get().#name))
    }

    /// The key type of a parameter as a person would write it, with references living for `borrow`.
    fn key_type(&self, param: Param<'_>, borrow: &TokenStream) -> TokenStream {
        let spelt = param.storage.is_own_adapter().then(|| spelt_key(&param.storage.ty, borrow));
        spelt.flatten().unwrap_or_else(|| {
            let field = self.as_field(param);
            code!(#field::Key<#borrow>)
        })
    }

    /// A constructor's parameter, and the key that it gives.
    fn argument(&self, param: Param<'_>) -> (TokenStream, TokenStream) {
        let (name, ty) = (&param.field.name, &param.storage.ty);
        if param.storage.is_own_adapter()
            && ["Type", "Attribute"].contains(&types::name_of(ty).as_str())
        {
            return (code!(#name: impl __d::Into<#ty>), code!(__d::Into::<#ty>::into(#name)));
        }
        let ty = self.key_type(param, &code!('_));
        (code!(#name: #ty), code!(#name))
    }
}

fn spelt_key(ty: &Type, borrow: &TokenStream) -> Option<TokenStream> {
    let name = types::name_of(ty);
    let is_handle = ["Type", "Attr", "Attribute"].iter().any(|suffix| name.ends_with(suffix));
    if let Some(item) = types::item_of(ty) {
        return Some(match types::bare(item) {
            Type::Reference(syn::TypeReference { elem, .. }) => code!(&#borrow [&#borrow #elem]),
            _ => code!(&#borrow [#item]),
        });
    }
    match types::bare(ty) {
        Type::Reference(syn::TypeReference { elem, .. }) => Some(code!(&#borrow #elem)),
        _ if name == "String" => Some(code!(&#borrow __d::str)),
        _ if name == "Option" => {
            spelt_key(types::argument(ty)?, borrow).map(|key| code!(__d::Option<#key>))
        }
        _ if is_handle || types::is_primitive(ty) => Some(ty.to_token_stream()),
        _ => None,
    }
}

fn storage_impls(errors: &Errors, entity: &Entity) -> TokenStream {
    let Entity { name, lifetime, .. } = entity;
    let storage = entity.storage_name();
    let shape = Shape::new(errors, &storage, &syn::parse_quote!(<#lifetime>));
    let marker = StorageField {
        member: syn::parse_quote!(__context),
        ty: syn::parse_quote!(()),
        role: Role::Skipped { initial: code!(__d::PhantomData) },
    };
    let fields: Vec<StorageField> = entity.storage.iter().cloned().chain([marker]).collect();
    let dialect = entity.dialect();
    let kind_info = code! {
        fn kind_info(uniquer: &__d::StorageUniquer) -> __d::Option<__d::KindInfo> {
            __d::entity_info(uniquer, #dialect, &__DEF)
        }
    };
    let implementation = storage::implement(&shape, &fields, &entity.hooks, kind_info);
    let visits = StorageField::key_parts(&fields).into_iter().map(|(field, part)| {
        let field = field.as_field(Some(lifetime));
        code!(#field::visit(#part, visitor);)
    });
    let (untyped, class) = (entity.class.untyped(), entity.class.marker());
    let mnemonic = &entity.mnemonic;
    let fixed = (entity.class == Class::Type && entity.params().count() == 0).then(|| {
        let lookup = entity.lookup([]);
        code! {
            impl __d::FixedType for #name<'_> {
                #[inline]
                fn build(ctx: &__d::Context) -> __d::Type<'_> {
                    __d::From::from(__d::valid(#lookup, ::core::stringify!(#name)))
                }
            }
        }
    });
    code! {
        #implementation

        impl __d::EntityStorage for #storage<'static> {
            #[allow(unused_variables)]
            #[inline]
            fn visit_key(key: Self::KeyTy<'_>, visitor: &mut dyn __d::FnMut(__d::Erased<'_>)) {
                #(#visits)*
            }
        }

        impl __d::EntityKind for #name<'_> {
            const DEF: &'static __d::EntityDef = &__DEF;
            const MNEMONIC: &'static __d::str = #mnemonic;
            type Class = #class;
            type Static = #name<'static>;
        }

        impl __d::Model for #name<'static> {
            type Class = #class;
            type At<'c> = #name<'c>;

            #[inline]
            fn wrap<'c>(handle: <Self::Class as __d::Class>::Handle<'c>) -> Self::At<'c> {
                __own(#untyped::erase(handle))
            }

            #[inline]
            fn interfaces(ctx: &__d::Context) -> &__d::InterfaceList {
                __d::entity_interfaces::<#storage<'static>>(ctx)
            }
        }

        #[inline]
        fn __own(instance: __d::Erased<'_>) -> #name<'_> {
            #name(__d::own_kind::<#storage<'static>>(instance))
        }

        #fixed
    }
}

fn methods(entity: &Entity) -> TokenStream {
    let Entity { name, lifetime, vis, .. } = entity;
    let get = entity.private_get.clone().unwrap_or_else(|| Ident::new("get", name.span()));
    let mut items = vec![constructor(entity, &get, false)];
    if entity.params().any(|param| param.field.default.is_some()) {
        items.push(constructor(entity, &suffixed(&get, "_with"), true));
    }
    let is_taken = |method: &str| {
        let variants = ["", "_checked", "_with", "_with_checked"];
        variants.iter().any(|suffix| method.strip_suffix(suffix) == Some(&plain(&get)))
    };
    let has_field = |method: &Ident| entity.fields.iter().any(|field| field.name == *method);

    for (field, storage) in entity.fields.iter().zip(&entity.storage) {
        let (member, ty) = (&field.name, &storage.ty);
        let vis = (!field.is_private).then_some(vis);
        let accessor = names::accessor(member, is_taken);
        let docs = docs_or(&field.attrs, &format!("The `{}` parameter.", plain(member)));
        let (returned, value) = match (&storage.role, types::argument(ty)) {
            (Role::Key { .. }, _) => {
                let param = Param { field, storage };
                if entity.private_get.is_none()
                    && !field.is_private
                    && !has_field(&prefixed("with_", member))
                {
                    items.push(wither(entity, param));
                }
                (entity.key_type(param, &code!(#lifetime)), entity.read(param, code!(self)))
            }
            (Role::Mutable, Some(body)) => {
                let key = |borrow| {
                    spelt_key(body, &borrow)
                        .unwrap_or_else(|| code!(<#body as __d::Field>::Key<#borrow>))
                };
                let (setter, given, returned) =
                    (prefixed("set_", member), key(code!('_)), key(code!(#lifetime)));
                let doc = format!(
                    "Sets `{}`, once. Setting it again to the same value succeeds.",
                    plain(member)
                );
                items.push(code! {
                    #[doc = #doc]
                    #vis fn #setter(self, #member: #given) -> __d::Result<(), __d::SetBodyError> {
                        self.0.get().#member.set(#member)
                    }
                });
                (code!(__d::Option<#returned>), code!(self.0.get().#member.get()))
            }
            _ => (code!(&#lifetime #ty), code!(&self.0.get().#member)),
        };
        items.push(code!(#docs #[inline] #vis fn #accessor(self) -> #returned { #value }));
    }
    code!(#[allow(dead_code, unused_parens)] impl<#lifetime> #name<#lifetime> { #(#items)* })
}

/// `get` and `get_checked`, which take the required parameters, or their `_with` forms, which take all.
fn constructor(entity: &Entity, get: &Ident, takes_all: bool) -> TokenStream {
    let Entity { name, lifetime, .. } = entity;
    let vis = entity.private_get.is_none().then_some(&entity.vis);
    let is_given = |param: &Param<'_>| takes_all || param.field.default.is_none();
    let given: Vec<Param<'_>> = entity.params().filter(is_given).collect();
    let (mut signature, conversions): (Vec<_>, Vec<_>) =
        given.iter().map(|&param| entity.argument(param)).unzip();
    let arguments: Vec<_> = given.iter().map(|param| &param.field.name).collect();
    let (ctx_argument, find_ctx) = match &entity.context_from {
        Some(source) => (
            None,
            Some(code!(let ctx = __d::context_of(__d::Entity::erase(__d::From::from(#source)));)),
        ),
        None => (Some(code!(ctx,)), None),
    };
    if ctx_argument.is_some() {
        signature.insert(0, code!(ctx: &#lifetime __d::Context));
    }
    let lookup = entity.lookup(entity.params().map(|param| match &param.field.default {
        Some(default) if !takes_all => default.clone(),
        _ => param.field.name.to_token_stream(),
    }));
    let checked = suffixed(get, "_checked");
    let rest =
        if given.len() < entity.params().count() { ", and defaults for the others" } else { "" };
    let doc = format!(
        "The instance with these parameters{rest}.\n\n# Panics\nIf they are not valid: `{checked}` returns the error."
    );
    let checked_doc =
        format!("The instance with these parameters{rest}, or why they are not valid.");
    // A private constructor has few callers, and what they pass is often partly constant.
    let inline = if vis.is_some() { code!(#[inline]) } else { code!(#[inline(always)]) };
    code! {
        #[doc = #doc]
        #inline
        #[track_caller]
        #vis fn #get(#(#signature),*) -> Self {
            __d::valid(Self::#checked(#ctx_argument #(#arguments),*), ::core::stringify!(#name))
        }

        #[doc = #checked_doc]
        #inline
        #vis fn #checked(#(#signature),*) -> __d::Result<Self> {
            #(let #arguments = #conversions;)*
            #find_ctx
            #lookup
        }
    }
}

/// `with_name`: the same instance but for one parameter.
fn wither(entity: &Entity, changed: Param<'_>) -> TokenStream {
    let (Entity { name, vis, .. }, member) = (entity, &changed.field.name);
    let (method, (signature, conversion)) = (prefixed("with_", member), entity.argument(changed));
    let lookup = entity.lookup(entity.params().map(|param| match param.field.name == *member {
        true => conversion.clone(),
        false => entity.read(param, code!(self)),
    }));
    let doc = format!("The same but for `{}`.\n\n# Panics\nIf that is not valid.", plain(member));
    code! {
        #[doc = #doc]
        #[inline]
        #[must_use]
        #[track_caller]
        #vis fn #method(self, #signature) -> Self {
            let ctx = __d::context_of(self.0.erase());
            __d::valid(#lookup, ::core::stringify!(#name))
        }
    }
}

fn optional(value: Option<TokenStream>) -> TokenStream {
    value.map_or_else(|| code!(__d::None), |value| code!(__d::Some(#value)))
}

fn descriptor(errors: &Errors, entity: &Entity) -> TokenStream {
    let Entity { name, mnemonic, lifetime, .. } = entity;
    let (is_type, dialect) = (entity.class == Class::Type, entity.dialect());
    let (doc, storage) = (names::doc_text(&entity.attrs), entity.storage_name());
    let parameters = entity.params().map(|Param { field, storage }| {
        let (name, ty, doc) =
            (&field.key, types::spelling(&storage.ty), names::doc_text(&field.attrs));
        code!(__d::ParameterDoc { name: #name, ty: #ty, doc: #doc })
    });
    let interfaces = (entity.interfaces.iter().chain(&entity.markers))
        .map(|path| crate::interface::implementation(code!(#name<'static>), path));
    let markers = entity.markers.iter().map(|path| {
        let (path, name) =
            (crate::interface::without_arguments(path), names::placed(name, path.span()));
        quote_spanned!(path.span()=> impl<#lifetime> #path<#lifetime> for #name<#lifetime> {})
    });
    let syntax::Syntax { format, parse, print, guards } = syntax::expand(errors, entity);
    let own_check = entity.verify.map(|span| {
        let name = names::placed(name, span);
        let verify = quote_spanned!(span=> <#name<'_> as __d::Verify>::verify);
        code!(#verify(this)?;)
    });
    let checks: TokenStream =
        [checks::expand(entity)].into_iter().chain(own_check).chain([guards]).collect();
    let verify = optional((!checks.is_empty()).then(|| {
        code!({
            fn __verify<#lifetime>(instance: __d::Erased<#lifetime>) -> __d::Result {
                let (this, ctx) = (__own(instance), __d::context_of(instance));
                #checks
                __d::Ok(())
            }
            __verify
        })
    }));
    let own_type = entity
        .params()
        .find(|param| param.field.is_own_type)
        .map(|param| entity.read(param, code!(__own(instance))));
    let own_type = own_type.or_else(|| {
        entity.derived_type.as_ref().map(|derive| code!(__d::apply(__own(instance), #derive)))
    });
    let own_type = optional(own_type.map(|ty| code!(|instance| __d::Into::into(#ty))));

    let children = entity.fields.iter().zip(&entity.storage).filter_map(|(field, storage)| {
        let (member, param) = (&field.name, Param { field, storage });
        match storage.role {
            Role::Key { .. } => {
                let (field, key) = (entity.as_field(param), entity.read(param, code!(this)));
                Some(code!(#field::visit(#key, visitor);))
            }
            Role::Mutable => Some(code!(if with_bodies { this.0.get().#member.visit(visitor); })),
            Role::Skipped { .. } => None,
        }
    });
    let rebuilt = entity.lookup(entity.params().map(|param| {
        let (field, key) = (entity.as_field(param), entity.read(param, code!(this)));
        code!(#field::key(&#field::store(#key, arena)))
    }));
    let format = optional(format.map(|format| code!(#format)));
    let bytecode = bytecode::expand(errors, entity);
    let declared =
        [(entity.verify, code!(VerifyOption)), (entity.has_own_syntax, code!(SyntaxOption))];
    let declared = declared.into_iter().filter_map(|(option, marker)| option.and(Some(marker)));
    code! {
        #(#markers)*
        #(impl __d::Declares<__d::#declared> for #name<'_> {})*

        #[allow(unused_variables, unused_parens, unused_mut, unused_assignments)]
        static __DEF: __d::EntityDef = {
            fn __parse<#lifetime>(parser: &mut __d::Parser<'_, #lifetime>) -> __d::Result<#name<#lifetime>> { #parse }
            fn __print<#lifetime>(this: #name<#lifetime>, printer: &mut __d::Printer<'_, #lifetime>) { #print }
            __d::EntityDef {
                is_type: #is_type,
                dialect: #dialect.name,
                mnemonic: #mnemonic,
                doc: #doc,
                format: #format,
                parameters: &[#(#parameters),*],
                interfaces: &[#(#interfaces),*],
                interfaces_in: __d::entity_interfaces::<#storage<'static>>,
                verify: #verify,
                parse: |parser| __d::Ok(__parse(parser)?.0.erase()),
                print: |instance, printer| __print(__own(instance), printer),
                children: |instance, with_bodies, visitor| {
                    let this = __own(instance);
                    #(#children)*
                },
                rebuild: |instance, arena| {
                    let (this, ctx) = (__own(instance), __d::context_of(instance));
                    __d::Ok(#rebuilt?.0.erase())
                },
                own_type: #own_type,
                bytecode: #bytecode,
            }
        };
    }
}
