//! How an op gets the fields and options of its shape.
//!
//! A macro sees only its own item. So a shape leaves its definition, and those of the shapes that
//! it extends, in a `macro_rules!` of its name. An op calls that macro, which calls us back.

use super::Role;
use super::export::export;
use super::field::{Field, is_fixed_type};
use super::model::Op;
use crate::errors::Errors;
use crate::interface::without_arguments;
use crate::options::{Options, Runtime};
use crate::types;
use proc_macro2::{Group, Ident, Span, TokenStream};
use quote::{ToTokens, quote_spanned};
use std::hash::{DefaultHasher, Hash, Hasher};
use syn::parse::{Parse, ParseStream};
use syn::spanned::Spanned;
use syn::visit_mut::VisitMut;
use syn::{GenericArgument, GenericParam, LitBool, LitStr, Path, PathArguments, Type, Visibility};

/// An op or a shape as it was written.
pub struct Definition {
    pub arguments: TokenStream,
    pub item: TokenStream,
}

/// A shape's definition, after those of the shapes that it extends.
#[derive(Default)]
pub struct Ancestry {
    definitions: Vec<Definition>,
    pub is_faulty: bool,
}

/// What a shape's macro calls us back with.
pub struct Answer {
    pub ancestry: Ancestry,
    pub role: Role,
    pub definition: Definition,
}

impl ToTokens for Definition {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        let Self { arguments, item } = self;
        tokens.extend(code!((#arguments) { #item }));
    }
}

impl Parse for Definition {
    fn parse(input: ParseStream<'_>) -> syn::Result<Self> {
        let (arguments, item): (Group, Group) = (input.parse()?, input.parse()?);
        Ok(Self { arguments: arguments.stream(), item: item.stream() })
    }
}

impl Parse for Answer {
    fn parse(input: ParseStream<'_>) -> syn::Result<Self> {
        let mut ancestry =
            Ancestry { is_faulty: input.parse::<LitBool>()?.value, ..Ancestry::default() };
        while input.peek(syn::token::Paren) {
            ancestry.definitions.push(input.parse()?);
        }
        let role = if input.parse::<Ident>()? == "op" { Role::Op } else { Role::Shape };
        Ok(Self { ancestry, role, definition: input.parse()? })
    }
}

/// The call of a shape's macro.
pub fn ask(shape: &Path, role: Role, definition: &Definition, runtime: &Runtime) -> TokenStream {
    let (path, role) = (without_arguments(shape), role.macro_name());
    quote_spanned!(path.span()=> #path! { (#runtime::resume_op) #role #definition })
}

impl Ancestry {
    pub fn followed_by(mut self, definition: Definition, is_faulty: bool) -> Self {
        self.definitions.push(definition);
        self.is_faulty |= is_faulty;
        self
    }

    /// The macro that answers [`ask`]. It has the shape's name, so one `use` imports both.
    pub fn to_macro(&self, vis: &Visibility, name: &Ident) -> TokenStream {
        let Self { definitions, is_faulty } = self;
        // Exported macros all land in the crate's root, so the name must be unique.
        let mut hasher = DefaultHasher::new();
        format!("{:?}{}", Span::call_site(), code!(#(#definitions)*)).hash(&mut hasher);
        let unique = quote::format_ident!("__dialekt_shape_{:x}", hasher.finish());
        let export = matches!(vis, Visibility::Public(_)).then(|| code!(#[macro_export]));
        code! {
            #[doc(hidden)]
            #[allow(non_local_definitions, unused_macros)]
            #export
            macro_rules! #unique {
                (($($resume:tt)*) $($asker:tt)*) => {
                    $($resume)*! { #is_faulty #(#definitions)* $($asker)* }
                };
            }

            #[doc(hidden)]
            #[allow(unused_imports, clippy::single_component_path_imports)]
            #vis use #unique as #name;
        }
    }
}

/// The type that is given for a parameter of a shape.
struct Argument {
    param: Ident,
    ty: Type,
    /// Whether `ty` was written at the op, and so can be named there.
    is_in_scope: bool,
}

#[derive(Default)]
struct Arguments(Vec<Argument>);

impl VisitMut for Arguments {
    fn visit_type_mut(&mut self, ty: &mut Type) {
        match self.find(ty) {
            Some(argument) => *ty = argument.ty.clone(),
            None => syn::visit_mut::visit_type_mut(self, ty),
        }
    }
}

impl Arguments {
    fn find(&self, ty: &Type) -> Option<&Argument> {
        self.0.iter().find(|argument| argument.param == types::simple_name(ty))
    }

    /// Pairs the parameters of `shape` with what is `given` in a definition whose own arguments are
    /// `outer`. The op has none.
    fn bind(shape: &Op, given: &[GenericArgument], mut outer: Option<Self>) -> Self {
        let mut bound = Self::default();
        for (index, param) in shape.params.iter().enumerate() {
            let GenericParam::Type(param) = param else { continue };
            let (mut ty, scope) = match (given.get(index), &param.default) {
                (Some(GenericArgument::Type(given)), _) => (given.clone(), outer.as_mut()),
                (None, Some(default)) => (default.clone(), Some(&mut bound)),
                _ => continue,
            };
            let is_in_scope = scope.is_none_or(|scope| {
                let is_in_scope = scope.find(&ty).is_some_and(|argument| argument.is_in_scope);
                scope.visit_type_mut(&mut ty);
                is_in_scope
            });
            bound.0.push(Argument { param: param.ident.clone(), ty, is_in_scope });
        }
        bound
    }

    fn fill_in(&mut self, field: &mut Field) {
        let Some(outline) = &mut field.outline else { return };
        // A wrong argument is then reported where it was written.
        if let Some(argument) = self.find(outline).filter(|argument| argument.is_in_scope) {
            field.inner = Some(argument.ty.clone());
        }
        self.visit_type_mut(outline);
        field.is_fixed |= field.has_types() && field.outline.as_ref().is_some_and(is_fixed_type);
    }
}

/// The generic arguments of a path, but for the lifetime.
fn arguments_of(path: &Path) -> Vec<GenericArgument> {
    match path.segments.last().map(|last| &last.arguments) {
        Some(PathArguments::AngleBracketed(given)) => {
            let is_lifetime = |argument: &&_| matches!(argument, GenericArgument::Lifetime(_));
            given.args.iter().filter(|argument| !is_lifetime(argument)).cloned().collect()
        }
        _ => Vec::new(),
    }
}

/// The type that `path` names, with the lifetime and with as many arguments as `shape` takes.
fn shape_type(errors: &Errors, path: &Path, shape: &Op) -> Path {
    let (name, params, lifetime) = (&shape.name, &shape.params, &shape.lifetime);
    let mut given = arguments_of(path);
    if let Some(extra) = given.get(params.len()) {
        let (count, plural) = (params.len(), if params.len() == 1 { "" } else { "s" });
        errors.on(extra, format!("the shape `{name}` takes {count} argument{plural}"));
        given.truncate(count);
    }
    for (param, param_name) in params.iter().zip(shape.param_names()).skip(given.len()) {
        given.push(match param {
            GenericParam::Type(param) if param.default.is_none() => {
                syn::parse_quote!(__d::Type<'static>)
            }
            GenericParam::Const(param) if param.default.is_none() => syn::parse_quote!(0),
            _ => break,
        });
        errors.on(
            path,
            format!("the shape `{name}` needs an argument for its parameter `{param_name}`"),
        );
    }
    let mut path = path.clone();
    if let Some(last) = path.segments.last_mut() {
        let place = last.ident.span();
        last.arguments = PathArguments::AngleBracketed(
            syn::parse_quote_spanned!(place=> <#lifetime, #(#given),*>),
        );
    }
    path
}

/// Gives `op` what the shapes of `ancestry` declare.
pub fn apply(errors: &Errors, op: &mut Op, ancestry: &Ancestry) {
    let declare = |definition| declare_again(definition, &op.lifetime);
    let shapes: Vec<Op> = ancestry.definitions.iter().rev().filter_map(declare).collect();
    let (Some(path), Some(nearest)) = (&op.shape, shapes.first()) else { return };
    let (place, path) = (path.span(), shape_type(errors, path, nearest));
    let (mut ty, mut given, mut outer) = (path.to_token_stream(), arguments_of(&path), None);
    op.shape = Some(path);
    for mut shape in shapes {
        let mut arguments = Arguments::bind(&shape, &given, outer);
        export(&mut shape, &ty);
        shape.fields.iter_mut().for_each(|field| arguments.fill_in(field));
        given = shape.shape.as_ref().map(arguments_of).unwrap_or_default();
        shape.format.take_if(|_| ancestry.is_faulty);
        op.extend(errors, shape, place);
        (ty, outer) = (quote_spanned!(place=> <#ty as __d::Extends>::Base), Some(arguments));
    }
}

/// A shape's model, in terms of the op's lifetime. Its mistakes have been reported.
fn declare_again(definition: &Definition, lifetime: &syn::Lifetime) -> Option<Op> {
    let item: syn::DeriveInput = syn::parse2(definition.item.clone()).ok()?;
    let own = item.generics.lifetimes().next().map(|param| &param.lifetime);
    let renamed = |tokens| types::replace_lifetime(tokens, own, &lifetime.ident.to_string());
    let ignored = Errors::default();
    let options = Options::new(&ignored, renamed(&definition.arguments));
    Some(Op::declare(&ignored, Role::Shape, options, syn::parse2(renamed(&definition.item)).ok()?))
}

impl Op {
    /// Adds the declarations of a shape that is further up than those added so far. What it asks of
    /// the op is reported at `place`.
    fn extend(&mut self, errors: &Errors, shape: Self, place: Span) {
        let asked = |option: Option<Span>| option.map(|_| place);
        while let Some(taken) =
            self.fields.iter().find(|own| shape.fields.iter().any(|it| it.clashes_with(own)))
        {
            let name = taken.declared_name().clone();
            if !taken.is_inherited {
                errors.at(
                    name.span(),
                    format!("the shape `{}` already has a field `{name}`", shape.name),
                );
            }
            self.fields.retain(|own| *own.declared_name() != name);
        }
        if self.naming.is_none() {
            self.naming = shape.naming;
            self.name_attributes();
        }
        // The shape's fields come first, so that they have one index in all its ops.
        self.fields.splice(..0, shape.fields);
        self.prefix.insert_str(0, &shape.prefix);
        self.inherited.traits.extend(shape.traits);
        self.inherited.interfaces.extend(shape.inherited.interfaces);
        self.inherited.patterns.extend(shape.inherited.patterns);
        self.inherited.is_verified |= shape.shared.verify.is_some();
        self.verify = self.verify.or(asked(shape.verify));
        if self.fold.is_none() && self.fold_function.is_none() {
            (self.fold, self.fold_function) = (asked(shape.fold), shape.fold_function);
        }
        if self.infer.is_none() {
            (self.infer, self.inherited.infer) = (asked(shape.infer), shape.inherited.infer);
        }
        if self.format.is_none() && self.has_own_syntax.is_none() {
            self.format = shape.format.map(|format| LitStr::new(&format.value(), place));
            self.has_own_syntax = asked(shape.has_own_syntax);
            self.has_function_syntax = asked(shape.has_function_syntax);
            self.inherited.syntax = shape.inherited.syntax;
        }
        self.default_dialect = self.default_dialect.take().or(shape.default_dialect);
        self.result_name = self.result_name.take().or(shape.result_name);
        self.private_build = self.private_build.take().or(shape.private_build);
        self.constant = self.constant.take().or(shape.constant);
        self.compatible = self.compatible.take().or(shape.compatible);
    }
}
