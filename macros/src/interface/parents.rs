//! Interfaces that extend others.
//!
//! Only a parent's trait is known to be in scope, so its handle is reached through an associated
//! type of a hidden supertrait.

use super::{Interface, without_arguments};
use crate::names::{local, placed, plain};
use proc_macro2::{Ident, Span, TokenStream};
use quote::quote_spanned;
use syn::spanned::Spanned;
use syn::{ItemTrait, TypeParamBound};

/// The supertraits that are not interfaces, and that handles have.
const STANDARD: [&str; 10] =
    ["Clone", "Copy", "Debug", "Display", "Eq", "Hash", "PartialEq", "Send", "Sized", "Sync"];

pub struct Parent {
    /// The type of its handle.
    pub handle: TokenStream,
    /// The definition of the alias that `handle` uses.
    pub alias: TokenStream,
    /// The twin's method that makes the handle.
    pub getter: Ident,
    /// Its trait, with the lifetime.
    bound: TokenStream,
    pub span: Span,
}

/// The compiler quotes this name when a supertrait is a plain trait.
fn handle_of(interface: &Ident) -> Ident {
    Ident::new(&format!("__{}_declared_with_interface_macro", plain(interface)), interface.span())
}

impl Interface<'_> {
    /// Reads the supertraits, and mends or removes those that are mistaken.
    pub(super) fn take_parents(&mut self) -> Vec<Parent> {
        let (mut parents, lifetime) = (Vec::new(), self.lifetime.clone());
        // Projecting from a type of this crate lets the check of overlapping impls see through it.
        let own = self.handle.clone();
        for bound in std::mem::take(&mut self.item.supertraits) {
            let TypeParamBound::Trait(syn::TraitBound { path, .. }) = &bound else {
                self.errors.on(&bound, "an interface extends only other interfaces");
                continue;
            };
            let Some(last) = path.segments.last() else { continue };
            if STANDARD.iter().any(|standard| last.ident == standard) {
                self.item.supertraits.push(bound);
                continue;
            }
            if last.ident == self.item.ident && path.segments.len() == 1 {
                self.errors.on(path, "an interface cannot extend itself");
                continue;
            }
            if last.arguments.is_none() {
                let fix = format!("write `{}<{lifetime}>`", last.ident);
                self.errors.on(path, format!("an interface extends only other interfaces, which take the context's lifetime: {fix}"));
            }
            let (path, span) = (without_arguments(path), path.span());
            let alias = placed(&self.hidden(&format!("Parent{}", parents.len())), span);
            let handle = handle_of(&last.ident);
            let bound = quote_spanned!(span=> #path<#lifetime>);
            let target = quote_spanned!(span=> __T::#handle);
            self.item.supertraits.push(syn::parse_quote!(#bound));
            parents.push(Parent {
                handle: quote_spanned!(span=> #alias<#lifetime, #own<#lifetime>>),
                alias: code!(#[allow(type_alias_bounds, non_camel_case_types)] type #alias<#lifetime, __T: #bound> = #target;),
                getter: local("__parent", parents.len()),
                bound,
                span,
            });
        }
        parents
    }

    /// The supertrait that leads from the interface's trait to its handle, and its impl.
    pub(super) fn link(&self) -> (TokenStream, TokenStream) {
        let Self { handle, lifetime, item: ItemTrait { vis, ident, .. }, .. } = self;
        let (link, mut name) = (self.hidden("Interface"), handle_of(ident));
        name.set_span(link.span());
        (
            code!(#[doc(hidden)] #[allow(non_camel_case_types)] #vis trait #link<#lifetime> { type #name; }),
            code!(impl<#lifetime, __T> #link<#lifetime> for __T { type #name = #handle<#lifetime>; }),
        )
    }

    /// The handle includes itself and its parents. Several impls for all that each parent includes
    /// would overlap, so only a lone parent passes its own parents on.
    pub(super) fn upcasts(&self, parents: &[Parent]) -> TokenStream {
        let Self { handle, lifetime, item: ItemTrait { vis, .. }, .. } = self;
        let this = code!(#handle<#lifetime>);
        let upcasts = parents.iter().map(|Parent { handle: parent, getter, .. }| {
            let direct = code!(handle.table.#getter(handle.subject));
            match parents {
                [_] => code! {
                    impl<#lifetime, __A> __d::Includes<__A> for #this where #parent: __d::Includes<__A> {
                        #[inline]
                        fn upcast(handle: Self) -> __A { __d::Includes::upcast(#direct) }
                    }
                },
                _ => code! {
                    impl<#lifetime> __d::Includes<#parent> for #this {
                        #[inline]
                        fn upcast(handle: Self) -> #parent { #direct }
                    }
                },
            }
        });
        // An impl of `From` for a projection would collide with impls in other crates.
        let method = (!parents.is_empty()).then(|| code! {
            #[allow(dead_code)]
            impl<#lifetime> #this {
                /// The same subject as the handle of an interface that this one extends.
                #[inline]
                #vis fn upcast<Ancestor>(self) -> Ancestor where Self: __d::Includes<Ancestor> { __d::Includes::upcast(self) }
            }
        });
        let (itself, checks) = match parents {
            [parent] => (self.handle_mentioning(parent), Vec::new()),
            _ => (this.clone(), parents.iter().map(|parent| self.ancestor_check(parent)).collect()),
        };
        code! {
            impl<#lifetime> __d::Includes<#itself> for #this {
                #[inline]
                fn upcast(handle: Self) -> Self { handle }
            }

            #(#upcasts)*
            #(#checks)*
            #method
        }
    }

    /// The handle's type, spelt so that a parent which is no interface causes no second error.
    fn handle_mentioning(&self, Parent { handle: parent, span, .. }: &Parent) -> TokenStream {
        let Self { handle, lifetime, .. } = self;
        quote_spanned!(*span=> <#handle<#lifetime> as __d::Mentioning<#parent>>::Same)
    }

    /// Refuses one of several parents whose own parents are not listed too, since the handle would
    /// not have its methods.
    fn ancestor_check(&self, parent: &Parent) -> TokenStream {
        let (Parent { bound, span, .. }, lifetime) = (parent, &self.lifetime);
        let handle = self.handle_mentioning(parent);
        let check = quote_spanned!(*span=> <#handle as __d::ListsAncestorsOf<__Parent>>::CHECK);
        code! {
            #[allow(dead_code, clippy::extra_unused_lifetimes)]
            const _: () = {
                enum __Parent {}

                impl<#lifetime, __T: #bound> __d::IsImplementedBy<__T> for __Parent {}

                fn check<#lifetime>() { #check }
            };
        }
    }
}
