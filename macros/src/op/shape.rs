//! What `#[op_shape]` emits: a handle for the ops of the shape, which is also a trait of theirs,
//! and the members that they refer to.

use super::export::{Exports, export};
use super::format::Format;
use super::inherit::Ancestry;
use super::model::Op;
use super::{accessors, descriptor};
use crate::interface::without_arguments;
use crate::names::plain;
use crate::options::Runtime;
use crate::types;
use proc_macro2::TokenStream;
use quote::quote_spanned;
use syn::GenericParam;

/// `own` is what the shape itself declares, and `shape` also has what it inherits.
pub fn expand(
    mut own: Op,
    shape: &Op,
    format: Option<&Format>,
    ancestry: &Ancestry,
    runtime: &Runtime,
) -> TokenStream {
    let Op { attrs, vis, name, lifetime, params, bounds, .. } = shape;
    let (names, text) = (shape.param_names(), plain(name));
    let handle = code!(#name<#lifetime, #(#names),*>);
    let generics: Vec<GenericParam> = params.iter().map(without_default).collect();
    let header = code!(<#lifetime, #(#generics),*>);
    let type_params = type_params(shape);
    // Descriptors are constants, so what goes into one holds for every lifetime.
    let (at_static, shared_bounds) = (shape.handle("static"), shared_bounds(shape));
    let static_bounds = code!(#(#type_params: 'static,)* #(#shared_bounds,)* #(#bounds,)*);
    let statically = |tokens| types::replace_lifetime(tokens, Some(lifetime), "static");
    let static_header = statically(code!(<#(#generics),*>));
    let trait_bounds = statically(static_bounds.clone());

    let has_own_format = own.format.is_some();
    let Exports { types, mut members } = export(&mut own, &handle);
    members.extend(format.filter(|_| has_own_format).map(|Format { elements, .. }| {
        code!(pub const __ELEMENTS: &'static [__d::Element] = &[#(#elements),*];)
    }));
    let numbers = 0..types.len();
    let bounds = code!(#(#bounds,)*);
    let base = shape.shape.iter();
    let (traits, verifiers) = (descriptor::traits(shape), verifiers(shape));
    let (accessors, markers) = (accessors::methods(shape), descriptor::markers(shape));
    let Op { shared, .. } = shape;
    let declared = descriptor::declared_hooks(shared.verify, shared.infer, shared.syntax);
    let impls = runtime.scope(code! {
        #[allow(dead_code)]
        impl #header #handle where #bounds {
            #accessors
            fn __fields(_: __d::PhantomData<(#(#markers,)*)>) {}
        }

        #[doc(hidden)]
        #[allow(dead_code, non_upper_case_globals, private_bounds)]
        impl #header #handle where #static_bounds { #(#members)* }

        #(impl #header __d::ShapeType<#numbers> for #handle where #bounds { type Is = #types; })*
        #(impl #header __d::Extends for #handle where #bounds { type Base = #base; })*
        #(impl #header __d::Declares<#declared> for #handle where #bounds {})*

        impl #static_header __d::OpTrait for #at_static where #trait_bounds {
            const IMPLIES: &'static [__d::TraitDef] = &[#(#traits),*];
            #verifiers
        }

        impl #header __d::OpCast<#lifetime> for #handle where #static_bounds {
            #[inline]
            fn cast_op(ir: &__d::Ir<#lifetime>, op: __d::Op) -> __d::Option<Self> {
                op.has_trait::<#at_static>(ir).then_some(Self(op, __d::PhantomData))
            }

            fn describe() -> __d::String { __d::describe_shape(#text) }
        }

        impl #static_header __d::Model for #at_static where #trait_bounds {
            type Class = __d::OpClass;
            type At<#lifetime> = #handle;

            #[inline]
            fn wrap<#lifetime>(op: <__d::OpClass as __d::Class>::Handle<#lifetime>) -> Self::At<#lifetime> { #name(op, __d::PhantomData) }

            fn interfaces(_: &__d::Context) -> &__d::InterfaceList { __d::no_interfaces_of_shape(#text) }
        }

        impl #static_header __d::OpSet for #at_static where #trait_bounds {
            fn contains(ir: &__d::Ir<'_>, op: __d::Op) -> __d::bool { op.has_trait::<Self>(ir) }
            fn describe(_: &__d::Context) -> __d::Vec<__d::String> { __d::From::from([__d::describe_shape(#text)]) }
        }

        __d::op_handle!([#header] #handle, [#bounds], 0);
    });
    let fields =
        code!(#runtime::Op, #runtime::PhantomData<(&#lifetime (), #(fn() -> #type_params),*)>);
    let definition = quote_spanned!(name.span()=> #vis struct #name<#lifetime, #(#params),*>(#fields) where #bounds;);
    let answering_macro = ancestry.to_macro(vis, name);
    code! {
        #(#attrs)*
        #definition
        #impls
        #answering_macro
    }
}

fn without_default(param: &GenericParam) -> GenericParam {
    let mut param = param.clone();
    match &mut param {
        GenericParam::Type(param) => param.default = None,
        GenericParam::Const(param) => param.default = None,
        GenericParam::Lifetime(_) => {}
    }
    param
}

fn type_params(shape: &Op) -> Vec<&syn::Ident> {
    let params = shape.params.iter();
    params
        .filter_map(|param| match param {
            GenericParam::Type(param) => Some(&param.ident),
            _ => None,
        })
        .collect()
}

/// A shape with parameters may implement its hooks for some arguments only.
fn shared_bounds(shape: &Op) -> Vec<TokenStream> {
    if shape.params.is_empty() {
        return Vec::new();
    }
    let (shared, handle) = (&shape.shared, shape.handle("__x"));
    let hooks = [
        shared.verify.map(|_| code!(__d::VerifyOp)),
        shared.infer.map(|_| code!(__d::InferTypes)),
        shared.syntax.map(|_| code!(__d::OpSyntax)),
    ];
    let interfaces = shared.interfaces.iter().map(without_arguments).map(|path| code!(#path));
    let implemented = hooks.into_iter().flatten().chain(interfaces);
    implemented.map(|path| code!(for<'__x> #handle: #path<'__x>)).collect()
}

/// With `shared(verify)`, the shape's check is that of its trait.
fn verifiers(shape: &Op) -> TokenStream {
    let Some(span) = shape.shared.verify else {
        return code!(
            const IS_MARKER: __d::bool = true;
        );
    };
    let (user, this) = (descriptor::hook(shape, span, code!(VerifyOp)), shape.assume(code!(op)));
    code! {
        fn verify(ir: &__d::Ir<'_>, op: __d::Op) -> __d::Result { #user::verify(#this, ir) }
        fn verify_regions(ir: &__d::Ir<'_>, op: __d::Op) -> __d::Result { #user::verify_regions(#this, ir) }
    }
}
