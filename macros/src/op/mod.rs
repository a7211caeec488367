//! `#[op]` and `#[op_shape]`.

mod accessors;
mod ambiguity;
mod branches;
mod builder;
mod checks;
mod custom;
mod descriptor;
mod export;
mod field;
mod format;
mod index_list;
mod inference;
mod inherit;
mod matching;
mod mistaken;
mod model;
mod shape;
mod slots;

use crate::errors::Errors;
use crate::options::{Options, Runtime};
use inherit::{Ancestry, Definition};
use proc_macro2::TokenStream;
use syn::{Data, DeriveInput};

/// Which of the two macros is at work.
#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    Op,
    Shape,
}

impl Role {
    fn macro_name(self) -> TokenStream {
        match self {
            Self::Op => code!(op),
            Self::Shape => code!(op_shape),
        }
    }
}

pub fn expand(arguments: TokenStream, item: TokenStream) -> TokenStream {
    define(Role::Op, Definition { arguments, item }, None)
}

pub fn expand_shape(arguments: TokenStream, item: TokenStream) -> TokenStream {
    define(Role::Shape, Definition { arguments, item }, None)
}

/// Goes on with a definition, now that its shape's macro has supplied the shape.
pub fn resume(input: TokenStream) -> TokenStream {
    match syn::parse2::<inherit::Answer>(input) {
        Ok(answer) => define(answer.role, answer.definition, Some(answer.ancestry)),
        Err(error) => error.into_compile_error(),
    }
}

fn define(role: Role, definition: Definition, ancestry: Option<Ancestry>) -> TokenStream {
    let (errors, macro_name) = (Errors::default(), role.macro_name());
    let Definition { arguments, item: tokens } = &definition;
    let mut options = Options::new(&errors, arguments.clone());
    let runtime = options.runtime();
    let item = match syn::parse2::<DeriveInput>(tokens.clone()) {
        Ok(item) if matches!(item.data, Data::Struct(_)) => item,
        _ => {
            errors
                .at(proc_macro2::Span::call_site(), format!("`#[{macro_name}]` goes on a struct"));
            return errors.finish(tokens.clone());
        }
    };
    if let Some(split) = crate::conditional::split(&item, code!(#runtime::#macro_name(#arguments)))
    {
        return split;
    }
    let mut op = model::Op::declare(&errors, role, options, item);
    if let (Some(shape), None) = (&op.shape, &ancestry) {
        return inherit::ask(shape, role, &definition, &runtime);
    }
    let ancestry = ancestry.unwrap_or_default();
    let own = (role == Role::Shape).then(|| op.clone());
    inherit::apply(&errors, &mut op, &ancestry);
    // What follows from a shape's mistake has been reported once, at the shape.
    let ignored = Errors::default();
    let consequences = if ancestry.is_faulty { &ignored } else { &errors };
    op.complete(consequences);
    let format = format::Format::of(consequences, &op);
    let generated = match own {
        None => expand_op(op, format, &runtime),
        Some(own) => {
            let ancestry = ancestry.followed_by(definition, errors.count() > 0);
            shape::expand(own, &op, format.as_ref(), &ancestry, &runtime)
        }
    };
    errors.finish(generated)
}

fn expand_op(mut op: model::Op, format: Option<format::Format>, runtime: &Runtime) -> TokenStream {
    let build_rules = inference::for_builder(&mut op, format.as_ref());
    let slot_interface = slots::expand(&mut op);
    let model::Op { attrs, vis, name, lifetime, .. } = &op;
    let (accessors, constants) = (accessors::methods(&op), accessors::constants_view(&op, runtime));
    let builder::Builders { methods, named_parts, named_parts_impl } =
        builder::expand(&op, runtime, &build_rules);
    let descriptor = descriptor::expand(&op, format.as_ref(), &build_rules);
    let matching = matching::expand(&op);
    let impls = runtime.scope(code! {
        #matching
        #[allow(dead_code)]
        impl<#lifetime> #name<#lifetime> { #methods #accessors }
        #named_parts_impl
        #slot_interface
        #descriptor
    });
    let fields = code!(#runtime::Op, #runtime::PhantomData<&#lifetime ()>);
    let definition = quote::quote_spanned!(name.span()=> #vis struct #name<#lifetime>(#fields););
    code! {
        #(#attrs)*
        #definition
        #named_parts
        #constants
        #impls
    }
}
