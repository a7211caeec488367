//! Keeps the names in a shape meaning what they mean where the shape is written.
//!
//! Each type and expression of a shape becomes a hidden member of the shape's struct, and the ops
//! refer to that member. They need no imports, and what the shape computes is compiled once.

use super::descriptor;
use super::field::{Field, Kind, Link};
use super::model::Op;
use super::slots::{SlotRole, Start};
use crate::interface::without_arguments;
use crate::types;
use proc_macro2::TokenStream;
use quote::{ToTokens, format_ident, quote_spanned};
use syn::Type;
use syn::spanned::Spanned;

/// What a shape has to define for its ops.
#[derive(Default)]
pub struct Exports {
    /// By the number of their `ShapeType` impl.
    pub types: Vec<Type>,
    /// Constants and functions.
    pub members: Vec<TokenStream>,
}

struct Exporter<'s> {
    exports: Exports,
    shape: &'s Op,
    /// The shape's type, as the op can name it.
    ty: &'s TokenStream,
}

/// Replaces the types and expressions of `shape` by references to members of `ty`.
pub fn export(shape: &mut Op, ty: &TokenStream) -> Exports {
    let declared = shape.clone();
    let mut exporter = Exporter { exports: Exports::default(), shape: &declared, ty };
    shape.fields.iter_mut().for_each(|field| exporter.field(field));
    exporter.options(shape);
    exporter.exports
}

/// Whether a type is spelt with the names of primitives alone.
fn is_self_contained(ty: &Type) -> bool {
    let is_reference = matches!(types::bare(ty), Type::Reference(_));
    types::is_primitive(ty)
        || is_reference && (types::is_text(ty) || types::item_of(ty).is_some_and(is_self_contained))
}

/// The bounds under which `__M` is an op that implements an interface.
fn implemented_by_model(interface: &syn::Path) -> TokenStream {
    let interface = without_arguments(interface);
    quote_spanned! {interface.span()=>
        where __M: __d::Model<Class = __d::OpClass> + #interface<'static>, for<'__x> __M::At<'__x>: #interface<'__x>
    }
}

impl Exporter<'_> {
    fn at(&self, lifetime: &str) -> TokenStream {
        types::replace_lifetime(self.ty, Some(&self.shape.lifetime), lifetime)
    }

    fn ty(&mut self, ty: &mut Type) {
        let (shape, index) = (self.ty, self.exports.types.len());
        let member = quote_spanned!(shape.span()=> <#shape as __d::ShapeType<#index>>::Is);
        self.exports.types.push(std::mem::replace(ty, Type::Verbatim(member)));
    }

    /// Adds the member that `define` makes of a name, and returns its path.
    fn member(&mut self, at: &str, define: impl FnOnce(&syn::Ident) -> TokenStream) -> TokenStream {
        let name = format_ident!("__{}", self.exports.members.len());
        self.exports.members.push(define(&name));
        let shape = self.at(at);
        code!(<#shape>::#name)
    }

    fn constant(&mut self, ty: TokenStream, value: impl ToTokens) -> TokenStream {
        self.member("static", |name| code!(pub const #name: #ty = #value;))
    }

    fn field(&mut self, field: &mut Field) {
        let (lifetime, inner) = (&self.shape.lifetime, &field.inner);
        field.is_inherited = true;
        if let Some(value) = &mut field.default {
            let function = self.member("_", |name| {
                code!(#[allow(unused_variables)] pub fn #name(ctx: &#lifetime __d::Context) -> #inner { #value })
            });
            *value = code!(#function(ctx));
        }
        match &mut field.relation {
            Some((_, Link::Mapped(function, _))) => {
                *function = self.constant(code!(__d::TypeMap), &function);
            }
            Some((_, Link::Listed(function, _))) => {
                *function = self.constant(code!(__d::TypeListMap), &function);
            }
            _ => {}
        }
        if let Some(arguments) = &mut field.arguments {
            let function = descriptor::region_arguments(self.shape, arguments);
            let function = self.constant(code!(__d::ArgumentTypes), function);
            *arguments = code!(|op, ir| #function(ir, *op));
        }
        if let Some(SlotRole::Slot(_, Some(Start::Built { function, .. }))) = &mut field.slot_role {
            *function = self.constant(code!(__d::InitialFn), &function);
        }
        field.constraint.iter_mut().for_each(|constraint| self.ty(constraint));
        if let Some(inner) = &mut field.inner
            && !(field.kind == Kind::Property && is_self_contained(inner))
        {
            self.ty(inner);
        }
    }

    fn options(&mut self, shape: &mut Op) {
        for pattern in &self.shape.patterns {
            let pattern = descriptor::pattern(self.shape, pattern);
            shape.inherited.patterns.push(self.constant(code!(__d::PatternDef), pattern));
        }
        let per_op = self.shape.interfaces.iter().map(|path| (path, false));
        for (path, is_shared) in
            per_op.chain(self.shape.shared.interfaces.iter().map(|path| (path, true)))
        {
            let (model, bounds) = match is_shared {
                true => (self.shape.handle("static"), None),
                false => (code!(__M), Some(implemented_by_model(path))),
            };
            let implementation = crate::interface::implementation(model, path);
            shape.inherited.interfaces.push(self.member("static", |name| {
                code!(pub fn #name<__M>() -> __d::InterfaceImpl #bounds { #implementation() })
            }));
        }
        if let Some(span) = self.shape.shared.infer {
            let hook = descriptor::infer(self.shape, span);
            shape.inherited.infer = Some(self.constant(code!(__d::TypesFn), hook));
        }
        if let Some(span) = self.shape.shared.syntax {
            let syntax = descriptor::own_syntax(self.shape, span);
            shape.inherited.syntax = Some(self.constant(code!(__d::SyntaxDef), syntax));
        } else if shape.format.is_some() {
            let at_static = self.at("static");
            shape.inherited.syntax = Some(code!(<#at_static>::__ELEMENTS));
        }
        if let Some(function) = &mut shape.fold_function {
            *function = self.constant(code!(__d::FoldFn), &function);
        }
        if let Some((_, value)) = &mut shape.constant {
            *value = self.constant(code!(__d::ConstantFn), &value);
        }
        if let Some((_, test)) = &mut shape.compatible {
            *test = self.constant(code!(__d::CompatibleFn), &test);
        }
    }
}
