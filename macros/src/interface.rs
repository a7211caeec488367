//! `#[interface]`: a trait that can be asked for on an untyped handle.
//!
//! The trait gets an object-safe twin, implemented once for each model, and a handle that pairs
//! the subject with the twin's vtable and implements the trait by calling through it.

use crate::entity::{self, Handle};
use crate::errors::Errors;
use crate::names::{local, plain, prefixed};
use crate::options::{Options, Runtime};
use crate::types;
use proc_macro2::{Group, Ident, Span, TokenStream, TokenTree};
use quote::{ToTokens, quote_spanned};
use syn::spanned::Spanned;
use syn::{Expr, FnArg, ItemTrait, Lifetime, ReturnType, Signature, TraitItem, Type};

#[derive(Clone, Copy, PartialEq)]
enum Subject {
    Entity(entity::Class),
    Op,
    Dialect,
}

/// The `fn() -> InterfaceImpl` of `model`'s implementation of the trait at `path`.
pub fn implementation(model: TokenStream, path: &syn::Path) -> TokenStream {
    let placed = model.into_iter().map(|mut token| {
        token.set_span(path.span());
        token
    });
    let (model, path) = (placed.collect::<TokenStream>(), without_arguments(path));
    // The compiler quotes the method's name when a plain trait is listed.
    quote_spanned!(path.span()=> <#model as #path<'static>>::__declared_with_interface_macro::<#model>)
}

pub fn without_arguments(path: &syn::Path) -> syn::Path {
    let mut path = path.clone();
    path.segments.iter_mut().for_each(|segment| segment.arguments = syn::PathArguments::None);
    path
}

pub fn expand(options: TokenStream, tokens: TokenStream) -> TokenStream {
    let errors = Errors::default();
    let mut options = Options::new(&errors, options);
    let runtime = options.runtime();
    let subjects = [
        ("type", Subject::Entity(entity::Class::Type)),
        ("attr", Subject::Entity(entity::Class::Attribute)),
        ("op", Subject::Op),
        ("dialect", Subject::Dialect),
    ];
    let given: Vec<Subject> =
        subjects.into_iter().filter_map(|(name, s)| options.flag(name).map(|_| s)).collect();
    let (handle, verify) = (options.value::<Ident>("handle"), options.value::<Expr>("verify"));
    options.finish();
    let generated = match (syn::parse2::<ItemTrait>(tokens.clone()), &given[..]) {
        (Ok(item), &[subject]) => {
            let handle = handle.unwrap_or_else(|| prefixed("Any", &item.ident));
            let lifetime = types::context_lifetime(&errors, &item.ident, &item.generics);
            Interface { errors: &errors, runtime, subject, handle, verify, lifetime, item }.expand()
        }
        (Ok(mut item), _) => {
            if errors.count() == 0 {
                let fix =
                    "write one of `type`, `attr`, `op` and `dialect`, as in `#[interface(op)]`";
                errors.at(Span::call_site(), format!("say what the interface is for: {fix}"));
            }
            let stub = code!(fn __declared_with_interface_macro<__M>() -> #runtime::InterfaceImpl { loop {} });
            item.items.push(TraitItem::Verbatim(stub));
            item.into_token_stream()
        }
        (Err(error), _) => {
            errors.at(error.span(), "`#[interface]` goes on a trait");
            tokens
        }
    };
    errors.finish(generated)
}

struct Interface<'e> {
    errors: &'e Errors,
    runtime: Runtime,
    subject: Subject,
    handle: Ident,
    verify: Option<Expr>,
    lifetime: Lifetime,
    item: ItemTrait,
}

impl Interface<'_> {
    /// The untyped handle and the class marker, under the runtime's path `d`.
    fn subject_types(&self, d: &dyn ToTokens) -> (TokenStream, TokenStream) {
        let lifetime = &self.lifetime;
        match self.subject {
            Subject::Entity(entity::Class::Type) => {
                (code!(#d::Type<#lifetime>), code!(#d::TypeClass))
            }
            Subject::Entity(_) => (code!(#d::Attribute<#lifetime>), code!(#d::AttrClass)),
            Subject::Op => (code!(#d::Op), code!(#d::OpClass)),
            Subject::Dialect => (code!(#d::DialectRef<#lifetime>), code!(#d::DialectClass)),
        }
    }

    /// The methods that go through the table, with plain parameter names. The others have a body
    /// that serves every implementer.
    fn dispatched_methods(&self) -> Vec<(TokenStream, Signature)> {
        for bound in &self.item.supertraits {
            let fix = "cast to the other interface's handle where you need it";
            self.errors.on(bound, format!("an interface cannot have supertraits: {fix}"));
        }
        let dispatched = |item: &TraitItem| {
            let TraitItem::Fn(method) = item else {
                self.errors.on(item, "an interface has only methods: turn this into a method, or move it to a plain trait");
                return None;
            };
            let signature = &method.sig;
            let by_value =
                signature.receiver().is_some_and(|receiver| receiver.reference.is_none());
            let words = signature.to_token_stream().to_string();
            let mut words = words.split(|c: char| !c.is_alphanumeric() && c != '_');
            let is_generic = signature.generics.type_params().count()
                + signature.generics.const_params().count()
                > 0
                || words.any(|word| word == "impl" || word == "Self");
            let has_qualifier = signature.asyncness.is_some() || signature.unsafety.is_some();
            if has_qualifier {
                self.errors.on(signature, "an interface's methods cannot be `async` or `unsafe`");
            } else if !by_value {
                self.errors.on(
                    signature,
                    "an interface's methods take `self` by value, since handles are `Copy`: write `self`",
                );
            } else if is_generic && method.default.is_none() {
                self.errors.on(
                    signature,
                    "a method that is generic or mentions `Self` needs a default body",
                );
            }
            let conditions = method.attrs.iter().filter(|attr| attr.path().is_ident("cfg"));
            (by_value && !is_generic && !has_qualifier)
                .then(|| (code!(#(#conditions)*), normalized(signature)))
        };
        self.item.items.iter().filter_map(dispatched).collect()
    }

    fn expand(mut self) -> TokenStream {
        let methods = self.dispatched_methods();
        let (d, handle, lifetime) = (&self.runtime, &self.handle, &self.lifetime);
        let (name, vis) = (self.item.ident.clone(), self.item.vis.clone());
        let twin = Ident::new(&format!("__{}Table", plain(&name)), Span::call_site());
        let table = code!(&'static dyn for<'__x> #twin<'__x>);
        let (subject, class) = self.subject_types(d);
        let implements =
            code!(__M: #d::Model<Class = #class>, for<'__x> __M::At<'__x>: #name<'__x>);

        let (mut declared, mut through_model, mut through_table) =
            (Vec::new(), Vec::new(), Vec::new());
        for (conditions, signature) in &methods {
            let Signature { ident: method, generics, output, .. } = signature;
            let inputs: Vec<_> = signature.inputs.iter().skip(1).collect();
            let arguments: Vec<_> =
                (1..=inputs.len()).map(|index| local("argument", index)).collect();
            let bounds = &generics.where_clause;
            let in_twin = code!(#conditions fn #method #generics(&self, subject: #subject, #(#inputs),*) #output #bounds);
            declared.push(code!(#in_twin;));
            through_model
                .push(code!(#in_twin { #name::#method(__M::wrap(subject), #(#arguments),*) }));
            through_table.push(code! {
                #conditions
                #[inline]
                fn #method #generics(self, #(#inputs),*) #output #bounds { self.table.#method(self.subject, #(#arguments),*) }
            });
        }

        let verifying = self.verifying();
        let handle_impls = self.handle_impls(&table);
        let stubs = self.item.items.iter().filter_map(|item| stub(item, &methods));
        let forwarding = code!(impl<#lifetime> #name<#lifetime> for #handle<#lifetime> { #(#through_table)* #(#stubs)* });
        let is_marker = self.item.items.is_empty() && matches!(self.subject, Subject::Entity(_));
        let from_marked = is_marker.then(|| code! {
            impl<#lifetime, __T: #name<#lifetime> + __d::EntityKind> __d::From<__T> for #handle<#lifetime>
            where
                __T::Static: __d::Model<Class = #class>,
                for<'__x> <__T::Static as __d::Model>::At<'__x>: #name<'__x>,
            {
                #[inline]
                fn from(marked: __T) -> Self {
                    let table = &__d::Through::<__T::Static>(__d::PhantomData);
                    Self { subject: __d::Into::into(marked), table, context: __d::PhantomData }
                }
            }
        });
        let impls = d.scope(code! {
            impl<#lifetime, __M> #twin<#lifetime> for __d::Through<__M> where #implements { #(#through_model)* }

            impl<__M> __d::InterfaceOf<__M> for #handle<'_> where #implements {
                fn implementation() -> __d::InterfaceImpl {
                    let table = const { &(&__d::Through::<__M>(__d::PhantomData) as #table) };
                    __d::InterfaceImpl::new::<#table>(::core::stringify!(#name), table) #verifying
                }
            }

            #forwarding
            #from_marked
            #handle_impls
        });

        self.item.generics = syn::parse_quote!(<#lifetime>);
        self.item.supertraits = match self.subject {
            Subject::Dialect => syn::parse_quote!(#d::Copy),
            _ => syn::parse_quote!(#d::Copy + #d::Into<#subject>),
        };
        self.item.items.push(syn::parse_quote! {
            #[doc(hidden)]
            fn __declared_with_interface_macro<__M>() -> #d::InterfaceImpl where #implements {
                <#handle<'_> as #d::InterfaceOf<__M>>::implementation()
            }
        });
        let item = &self.item;
        let doc = format!(
            "Anything that implements [`{name}`], reached by a cast from its untyped handle."
        );
        code! {
            #item

            #[doc(hidden)]
            #[allow(clippy::all, clippy::pedantic)]
            trait #twin<#lifetime>: #d::Send + #d::Sync { #(#declared)* }

            #[doc = #doc]
            #vis struct #handle<#lifetime> {
                subject: #subject,
                #[allow(dead_code)]
                table: #table,
                context: #d::PhantomData<&#lifetime ()>,
            }

            #impls
        }
    }

    /// The call that adds the `verify` option to an `InterfaceImpl`.
    fn verifying(&self) -> Option<TokenStream> {
        let (verify, handle) = (self.verify.as_ref()?, &self.handle);
        match self.subject {
            Subject::Entity(class) => {
                let assume = class.pick(code!(assume_type), code!(assume_attr));
                Some(
                    code!(.verifying_entity(|instance| __d::apply(__d::#assume(instance).cast::<#handle<'_>>(), #verify))),
                )
            }
            Subject::Op => Some(
                code!(.verifying_op(|ir, op| __d::apply_in(op.cast::<#handle<'_>>(ir), ir, #verify))),
            ),
            Subject::Dialect => {
                self.errors.on(verify, "a dialect interface has nothing to verify");
                None
            }
        }
    }

    fn handle_impls(&self, table: &TokenStream) -> TokenStream {
        let handle = &self.handle;
        let cast = |subject: TokenStream, list: TokenStream| code!(#list.find::<#table>().map(|table| #handle { subject: #subject, table, context: __d::PhantomData }));
        match self.subject {
            Subject::Entity(class) => Handle {
                class,
                name: handle,
                upcast: code!(handle.subject),
                downcast: cast(code!(untyped), code!(untyped.descriptor().interfaces())),
                kind: code!(__d::None),
                is_interface: true,
                description: format!(
                    "{} that implements `{}`",
                    class.pick("a type", "an attribute"),
                    self.item.ident
                ),
            }
            .expand(),
            Subject::Op => {
                let (cast, text) =
                    (cast(code!(op), code!(op.name(ir).interfaces())), plain(&self.item.ident));
                code! {
                    __d::op_handle!(#handle, subject);

                    impl<'c> __d::OpCast<'c> for #handle<'c> {
                        #[inline]
                        fn cast_op(ir: &__d::Ir<'c>, op: __d::Op) -> __d::Option<Self> { #cast }
                        fn describe() -> __d::String { __d::From::from(::core::concat!("an op that implements `", #text, "`")) }
                    }
                }
            }
            Subject::Dialect => {
                let cast = cast(code!(dialect), code!(dialect.interfaces()));
                code! {
                    impl __d::Clone for #handle<'_> {
                        #[inline]
                        fn clone(&self) -> Self { *self }
                    }

                    impl __d::Copy for #handle<'_> {}

                    impl<'c> __d::Cast<__d::DialectRef<'c>> for #handle<'c> {
                        #[inline]
                        fn cast_from(dialect: __d::DialectRef<'c>) -> __d::Option<Self> { #cast }
                    }
                }
            }
        }
    }
}

/// Stands in the handle's impl for an item that has been refused, so that its uses compile.
fn stub(item: &TraitItem, dispatched: &[(TokenStream, Signature)]) -> Option<TokenStream> {
    match item {
        TraitItem::Fn(syn::TraitItemFn { sig, default: None, .. }) => {
            let is_refused = dispatched.iter().all(|(_, method)| method.ident != sig.ident);
            is_refused.then(|| code!(#[allow(unused_variables)] #sig { loop {} }))
        }
        TraitItem::Const(syn::TraitItemConst { ident, ty, .. }) => {
            Some(code!(const #ident: #ty = loop {};))
        }
        TraitItem::Type(syn::TraitItemType { ident, .. }) => Some(code!(type #ident = ();)),
        _ => None,
    }
}

/// The signature with numbered parameters. A result's elided lifetime gets a name, because in the
/// twin it would otherwise be that of `&self`.
fn normalized(signature: &Signature) -> Signature {
    let mut signature = signature.clone();
    let borrowed = Lifetime::new("'__borrowed", Span::call_site());
    let mut result_borrows = false;
    if let ReturnType::Type(_, result) = &mut signature.output {
        let named = name_elided(result.to_token_stream(), &borrowed, &mut result_borrows);
        **result = Type::Verbatim(named);
    }
    for (index, input) in signature.inputs.iter_mut().enumerate() {
        let FnArg::Typed(input) = input else { continue };
        let name = local("argument", index);
        *input.pat = syn::parse_quote!(#name);
        if let (true, Type::Reference(reference)) = (result_borrows, &mut *input.ty) {
            reference.lifetime.get_or_insert_with(|| borrowed.clone());
        }
    }
    if result_borrows {
        signature.generics.params.insert(0, syn::parse_quote!(#borrowed));
    }
    signature
}

fn name_elided(tokens: TokenStream, name: &Lifetime, found: &mut bool) -> TokenStream {
    let is = |token: Option<&TokenTree>, c: char| matches!(token, Some(TokenTree::Punct(p)) if p.as_char() == c);
    let tokens: Vec<TokenTree> = tokens.into_iter().collect();
    let mut named = TokenStream::new();
    for (index, token) in tokens.iter().enumerate() {
        match token {
            TokenTree::Group(group) => {
                Group::new(group.delimiter(), name_elided(group.stream(), name, found))
                    .to_tokens(&mut named)
            }
            TokenTree::Ident(ident)
                if ident == "_" && index > 0 && is(tokens.get(index - 1), '\'') =>
            {
                *found = true;
                name.ident.to_tokens(&mut named);
            }
            _ if is(Some(token), '&') && !is(tokens.get(index + 1), '\'') => {
                *found = true;
                named.extend(code!(&#name));
            }
            _ => token.to_tokens(&mut named),
        }
    }
    named
}
