//! `#[interface]`: a trait that can be asked for on an untyped handle.
//!
//! The trait gets an object-safe twin, implemented once for each model, and a handle that pairs
//! the subject with the twin's vtable. One blanket impl, which calls through the vtable, serves
//! that handle and those of the interfaces that extend this one.

mod methods;
mod parents;

use crate::entity::{self, Handle};
use crate::errors::Errors;
use crate::names::{plain, prefixed};
use crate::options::{Options, Runtime};
use crate::types;
use methods::Method;
use parents::Parent;
use proc_macro2::{Ident, Span, TokenStream};
use quote::{ToTokens, quote_spanned};
use syn::spanned::Spanned;
use syn::{Expr, ItemTrait, Lifetime, TraitItem};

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
    quote_spanned!(path.span()=> <__d::EveryInterface as #path<'static>>::__declared_with_interface_macro::<#model>)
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
            let name = &item.ident;
            let items = item.items.iter().filter_map(|item| methods::stub(item, &[]));
            let (parameters, arguments, _) = item.generics.split_for_impl();
            code!(#item impl #parameters #name #arguments for #runtime::EveryInterface { #(#items)* })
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

    /// What a `__M` needs in order to have the interface.
    fn model_bounds(&self) -> TokenStream {
        let (name, (_, class)) = (&self.item.ident, self.subject_types(&code!(__d)));
        code!(__M: __d::ModelOf<#class>, for<'__x> __M::At<'__x>: #name<'__x>)
    }

    fn hidden(&self, role: &str) -> Ident {
        Ident::new(&format!("__{}{role}", plain(&self.item.ident)), Span::call_site())
    }

    /// The type of the twin's vtable.
    fn table(&self) -> TokenStream {
        let twin = self.hidden("Table");
        code!(&'static dyn for<'__x> #twin<'__x>)
    }

    fn expand(mut self) -> TokenStream {
        let methods = Method::all(self.errors, &self.item);
        let parents = self.take_parents();
        let (d, handle, lifetime) = (&self.runtime, &self.handle, &self.lifetime);
        let (name, vis) = (&self.item.ident, &self.item.vis);
        let (twin, table, implements) = (self.hidden("Table"), self.table(), self.model_bounds());
        let (subject, _) = self.subject_types(d);

        let (mut declared, mut through_model): (Vec<_>, Vec<_>) =
            methods.iter().map(|method| method.in_twin(name, &subject, lifetime)).unzip();
        let mut bases = Vec::new();
        for Parent { handle: parent, getter, span, .. } in &parents {
            let signature = code!(fn #getter(&self, subject: #subject) -> #parent);
            let extended = quote_spanned!(*span=> <#parent as __d::Extended<__M, #subject>>);
            declared.push(code!(#signature;));
            through_model.push(code!(#signature { #extended::handle(subject) }));
            bases.push(code!(#extended::implementation));
        }
        let through_table = methods.iter().map(|method| method.forwarded(handle, lifetime));
        let stubs = self.item.items.iter().filter_map(|item| methods::stub(item, &methods));
        let mut supertraits = self.item.supertraits.clone();
        supertraits.push(syn::parse_quote!(#d::Copy));
        if self.subject != Subject::Dialect {
            supertraits.push(syn::parse_quote!(#d::Into<#subject>));
        }
        let (verifying, handle_impls) = (self.verifying(), self.handle_impls(&table));
        let (upcasts, from_marked) = (self.upcasts(&parents), self.conversion_of_marked());
        let (statics, static_impls) = self.statics(&methods);
        let (link, link_impl) = self.link();
        let impls = d.scope(code! {
            impl<#lifetime, __M> #twin<#lifetime> for __d::Through<__M> where #implements { #(#through_model)* }

            impl<#lifetime, __M> __d::InterfaceOf<__M> for #handle<#lifetime> where #implements {
                fn implementation() -> __d::InterfaceImpl {
                    let table = const { &(&__d::Through::<__M>(__d::PhantomData) as #table) };
                    __d::InterfaceImpl::new::<#table>(::core::stringify!(#name), table, &[#(#bases),*]) #verifying
                }
            }

            impl<#lifetime, __M> __d::ThroughModel<__M, #subject> for #handle<#lifetime> where #implements {
                #[inline]
                fn handle(subject: #subject) -> Self {
                    Self { subject, table: &__d::Through::<__M>(__d::PhantomData), context: __d::PhantomData }
                }
            }

            impl<#lifetime, __H: __d::StandsFor<#handle<#lifetime>> + #supertraits> #name<#lifetime> for __H {
                #(#through_table)*
                #(#stubs)*
            }

            #upcasts #from_marked #handle_impls #static_impls #link_impl
        });

        let (listing_bound, link_name) = (self.listing_bound(), self.hidden("Interface"));
        let mut item = self.item.clone();
        item.generics = syn::parse_quote!(<#lifetime>);
        item.supertraits = syn::parse_quote!(#supertraits + #link_name<#lifetime>);
        item.items.push(syn::parse_quote! {
            #[doc(hidden)]
            fn __declared_with_interface_macro<__M: #listing_bound>() -> #d::InterfaceImpl { <__M as #listing_bound>::IMPLEMENTATION() }
        });
        let aliases = parents.iter().map(|parent| &parent.alias);
        let doc = format!(
            "Anything that implements [`{name}`], reached by a cast from its untyped handle."
        );
        code! {
            #item
            #link
            #(#aliases)*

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

            #statics
            #impls
        }
    }

    /// The one bound that listing the interface needs, so that any mistake there is one error.
    fn listing_bound(&self) -> TokenStream {
        let Self { runtime: d, handle, .. } = self;
        let bound = match self.subject {
            Subject::Entity(class) => class.pick(code!(TypeImplements), code!(AttrImplements)),
            Subject::Op => code!(OpImplements),
            Subject::Dialect => code!(DialectImplements),
        };
        code!(#d::#bound<#handle<'static>>)
    }

    /// What implements an interface without methods converts to its handle.
    fn conversion_of_marked(&self) -> Option<TokenStream> {
        let Self { handle, lifetime, item: ItemTrait { ident: name, items, .. }, .. } = self;
        let (subject, _) = self.subject_types(&self.runtime);
        (items.is_empty() && matches!(self.subject, Subject::Entity(_))).then(|| code! {
            impl<#lifetime, __T: #name<#lifetime> + __d::EntityKind> __d::From<__T> for #handle<#lifetime>
            where
                Self: __d::ThroughModel<__T::Static, #subject>,
            {
                #[inline]
                fn from(marked: __T) -> Self { <Self as __d::ThroughModel<__T::Static, #subject>>::handle(__d::Into::into(marked)) }
            }
        })
    }

    /// `StaticName`, and the methods of it and of the handle that call the static methods.
    fn statics(&self, methods: &[Method]) -> (TokenStream, TokenStream) {
        let Self { runtime: d, handle, lifetime, item: ItemTrait { vis, ident: name, .. }, .. } =
            self;
        let calls: Vec<_> = methods.iter().filter_map(|method| method.static_call(vis)).collect();
        if calls.is_empty() {
            return Default::default();
        }
        let (statics, table) = (prefixed("Static", name), self.table());
        let doc =
            format!("The static methods of [`{name}`] for one kind, which needs no instance.");
        let definition = code! {
            #[doc = #doc]
            #[derive(#d::Clone, #d::Copy)]
            #vis struct #statics<#lifetime> {
                table: #table,
                context: #d::PhantomData<&#lifetime ()>,
            }
        };
        let impls = code! {
            #[allow(dead_code)]
            impl<#lifetime> #handle<#lifetime> { #(#calls)* }

            #[allow(dead_code)]
            impl<#lifetime> #statics<#lifetime> {
                /// Those of the kind that has these interfaces, if this one is among them.
                #[inline]
                #vis fn of(interfaces: &#lifetime __d::InterfaceList) -> __d::Option<Self> {
                    interfaces.find::<#table>().map(|table| Self { table, context: __d::PhantomData })
                }

                #(#calls)*
            }

            impl __d::Debug for #statics<'_> {
                fn fmt(&self, f: &mut __d::fmt::Formatter<'_>) -> __d::fmt::Result {
                    f.debug_struct(::core::stringify!(#statics)).finish_non_exhaustive()
                }
            }
        };
        (definition, impls)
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
