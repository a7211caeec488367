//! The methods of an interface, in each place that repeats them.

use crate::errors::Errors;
use crate::names::local;
use proc_macro2::{Group, Ident, Span, TokenStream, TokenTree};
use quote::ToTokens;
use syn::{FnArg, ItemTrait, Lifetime, ReturnType, Signature, TraitItem, Type, Visibility};

/// A method that goes through the table. The others have a body that serves every implementer.
pub struct Method {
    conditions: TokenStream,
    docs: TokenStream,
    /// With numbered parameters.
    signature: Signature,
}

impl Method {
    pub fn all(errors: &Errors, interface: &ItemTrait) -> Vec<Self> {
        interface.items.iter().filter_map(|item| Self::parse(errors, item)).collect()
    }

    fn parse(errors: &Errors, item: &TraitItem) -> Option<Self> {
        let TraitItem::Fn(method) = item else {
            errors.on(item, "an interface has only methods: turn this into a method, or move it to a plain trait");
            return None;
        };
        let signature = &method.sig;
        let words = signature.to_token_stream().to_string();
        let mut words = words.split(|c: char| !c.is_alphanumeric() && c != '_');
        let is_generic = signature.generics.type_params().count()
            + signature.generics.const_params().count()
            > 0
            || words.any(|word| word == "impl" || word == "Self");
        let mistake = if signature.asyncness.is_some() || signature.unsafety.is_some() {
            "an interface's methods cannot be `async` or `unsafe`"
        } else if signature.receiver().is_some_and(|receiver| receiver.reference.is_some()) {
            "an interface's methods take `self` by value, since handles are `Copy`: write `self`"
        } else if is_generic && method.default.is_none() {
            "a method that is generic or mentions `Self` needs a default body"
        } else {
            let conditions = method.attrs.iter().filter(|attr| attr.path().is_ident("cfg"));
            return (!is_generic).then(|| Self {
                conditions: code!(#(#conditions)*),
                docs: crate::names::docs_or(&method.attrs, "Calls the static method of this name."),
                signature: normalized(signature),
            });
        };
        errors.on(signature, mistake);
        None
    }

    fn is_static(&self) -> bool {
        self.signature.receiver().is_none()
    }

    /// The header of a function that takes `first` and then the method's parameters, and the names
    /// of those.
    fn header(&self, first: TokenStream) -> (TokenStream, TokenStream) {
        let Signature { ident, generics, inputs, output, .. } = &self.signature;
        let inputs: Vec<_> = (inputs.iter())
            .filter_map(|input| if let FnArg::Typed(input) = input { Some(input) } else { None })
            .collect();
        let (names, bounds) = (inputs.iter().map(|input| &input.pat), &generics.where_clause);
        (code!(fn #ident #generics(#first #(#inputs),*) #output #bounds), code!(#(#names),*))
    }

    /// Its declaration in the twin, and its definition there for the model `__M`.
    pub fn in_twin(
        &self,
        interface: &Ident,
        subject: &TokenStream,
        lifetime: &Lifetime,
    ) -> (TokenStream, TokenStream) {
        let (conditions, name) = (&self.conditions, &self.signature.ident);
        let (parameter, receiver) = (!self.is_static())
            .then(|| (code!(subject: #subject,), code!(__M::wrap_handle(subject),)))
            .unzip();
        let (header, arguments) = self.header(code!(&self, #parameter));
        let call =
            code!(<__M::At<#lifetime> as #interface<#lifetime>>::#name(#receiver #arguments));
        (code!(#conditions #header;), code!(#conditions #header { #call }))
    }

    /// Its definition for the handles. A static method has no table to call through, so code that
    /// would run it is refused.
    pub fn forwarded(&self, handle: &Ident, lifetime: &Lifetime) -> TokenStream {
        let (conditions, name) = (&self.conditions, &self.signature.ident);
        if self.is_static() {
            let (header, _) = self.header(code!());
            let message = format!(
                "`{name}` is a static method, and the type `{handle}` stands for many kinds: call `handle.{name}(...)` on a value of it"
            );
            return code!(#conditions #[allow(unused_variables)] #header { const { ::core::panic!(#message) } });
        }
        let (header, arguments) = self.header(code!(self,));
        code! {
            #conditions
            #[inline]
            #header {
                let handle = <Self as __d::StandsFor<#handle<#lifetime>>>::handle(self);
                handle.table.#name(handle.subject, #arguments)
            }
        }
    }

    /// For a static method: the inherent method of a struct with a `table` that calls it.
    pub fn static_call(&self, vis: &Visibility) -> Option<TokenStream> {
        let (Self { conditions, docs, signature }, (header, arguments)) =
            (self, self.header(code!(self,)));
        let name = &signature.ident;
        self.is_static().then(
            || code!(#conditions #docs #[inline] #vis #header { self.table.#name(#arguments) }),
        )
    }
}

/// Stands in the handle's impl for an item that has been refused, so that its uses compile.
pub fn stub(item: &TraitItem, dispatched: &[Method]) -> Option<TokenStream> {
    match item {
        TraitItem::Fn(syn::TraitItemFn { sig, default: None, .. }) => {
            let is_refused = dispatched.iter().all(|method| method.signature.ident != sig.ident);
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
