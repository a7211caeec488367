//! The code that matches the left side of a rule. A check that fails goes on with the innermost
//! loop, which tries the next order of a commutative op's operands.

use super::case::{Compiler, Line, Role, each_name, kind, kind_at, method, picker};
use super::model::{OpForm, Pattern, Replacement, Rest, Shape, TypePattern};
use crate::names::plain;
use proc_macro2::{Ident, Span, TokenStream};
use quote::quote_spanned;
use syn::spanned::Spanned;
use syn::{Member, Pat, Path};

type OpPattern = OpForm<Pattern, Pat>;

impl Compiler<'_> {
    fn emit(&mut self, statement: TokenStream) {
        self.lines.push(Line::Statement(statement));
    }

    fn require(&mut self, condition: TokenStream) {
        self.emit(code!(if !(#condition) { continue }));
    }

    fn emit_binding(&mut self, name: Option<&Ident>, role: Role, value: TokenStream) {
        let binding = name.map(|name| self.bind(name, role, value));
        self.lines.extend(binding.map(Line::Statement));
    }

    pub fn match_root(&mut self, pattern: &Pattern, op: &OpPattern) {
        if let Some(result) = &op.result {
            let why = "a rule replaces all results of its op: write `_` for those that are unused";
            self.errors.on(result, why);
        }
        let (name, kind) = (plain(op.name()), kind(&op.path));
        let end = ", but one type is matched: match the type of an operand instead";
        let is_typed = (op.name().span(), code!(check_result_fields(#name, 1, #end)));
        let checks = [op.check_operands()].into_iter();
        self.check(&op.path, checks.chain(pattern.has_type().then_some(is_typed)));
        self.emit_binding(pattern.name.as_ref(), Role::Root, code!(typed));
        self.match_fields(op, &Ident::new("root", Span::mixed_site()));
        if pattern.has_type() {
            self.require(code!(#kind.facts.has_one_result(rewriter.ir(), root)));
            self.match_type(&pattern.ty, code!(root.result(rewriter.ir(), 0)));
        }
    }

    /// A result that the replacement gives as `_` must have no uses.
    pub fn require_unused(&mut self, replacement: &Replacement) {
        let fields = match replacement {
            Replacement::Whole(term) => Vec::from_iter(term.is_none().then(|| code!(__d::None))),
            Replacement::ByField(_, terms) => {
                let unused = (0..terms.len()).filter(|&field| terms[field].is_none());
                unused.map(|field| code!(__d::Some(#field))).collect()
            }
        };
        for field in fields {
            self.require(code!(__d::rule::is_unused(rewriter.ir(), root, #field)));
        }
    }

    /// Matches what the local `subject` holds: a value, an option of one, or a list.
    fn match_pattern(&mut self, pattern: &Pattern, subject: &Ident, owner: &Path) {
        let span = pattern.span;
        let borrowed = quote_spanned!(span=> &#subject);
        let value = quote_spanned!(span=> __d::rule::IsSingle::value(#borrowed));
        self.emit_binding(pattern.name.as_ref(), Role::Value, code!(__d::Clone::clone(&#subject)));
        match &pattern.shape {
            Shape::Any => {}
            Shape::Op(op) => self.match_op(op, &value),
            Shape::Literal(literal) => {
                self.require(code!(__d::rule::is_constant(rewriter.ir(), #value, #literal)));
            }
            Shape::Constant(name, ty) => {
                let constant = self.local("constant", span);
                let (ty, bound) = match (ty, name) {
                    (Some(ty), _) => (code!(#ty), code!(#constant)),
                    (None, Some(_)) => (code!(__d::rule::ApInt), code!(&#constant)),
                    (None, None) => (code!(__d::Attribute<'_>), code!(#constant)),
                };
                let read = code!(__d::rule::constant::<#ty>(rewriter.ir(), #value));
                self.emit(code!(let __d::Some(#constant) = #read else { continue };));
                self.emit_binding(name.as_ref(), Role::Constant, bound);
            }
            Shape::Optional(present) => {
                let option = quote_spanned!(span=> __d::rule::IsOptional::value(#borrowed));
                let Some(present) = present else { return self.require(code!(#option.is_none())) };
                let inside = self.local("value", present.span);
                self.emit(code!(let __d::Some(#inside) = #option else { continue };));
                self.match_pattern(present, &inside, owner);
            }
            Shape::List(items, rest) => {
                let list = self.local("items", span);
                let slice = quote_spanned!(span=> __d::rule::IsList::items(#borrowed));
                self.emit(code!(let #list = #slice;));
                self.match_items(items, rest.as_ref(), &list, owner);
            }
        }
        self.match_type(&pattern.ty, value);
    }

    fn match_type(&mut self, pattern: &TypePattern, value: TokenStream) {
        let ty = code!(#value.ty(rewriter.ir()));
        if let Some(constraint) = &pattern.constraint {
            self.require(code!(__d::rule::meets::<#constraint>(#ty)));
        }
        self.emit_binding(pattern.name.as_ref(), Role::Type, ty);
    }

    fn match_op(&mut self, pattern: &OpPattern, value: &TokenStream) {
        self.check(
            &pattern.path,
            [pattern.check_operands()].into_iter().chain(pattern.check_value()),
        );
        let (kind, op) = (kind(&pattern.path), self.local("op", Span::mixed_site()));
        self.emit(code! {
            let __d::Some(#op) = #kind.facts.producer(rewriter.ir(), #value) else { continue };
        });
        self.require(match &pattern.result {
            None => code!(#kind.facts.has_one_result(rewriter.ir(), #op)),
            Some(Member::Unnamed(index)) => {
                code!(#op.results(rewriter.ir()).get(#index) == __d::Some(#value))
            }
            Some(Member::Named(field)) => {
                let (results, picker) = (method("results", field.span()), picker(field));
                code!(#kind.#results(rewriter.ir(), #op, #picker).contains(&#value))
            }
        });
        self.match_fields(pattern, &op);
        self.inner.push(op);
    }

    /// Opens a loop over the places that a pattern is tried on, other than those already `taken`.
    fn try_places(&mut self, places: TokenStream, taken: &mut Vec<Ident>) -> Ident {
        let place = self.local("place", Span::mixed_site());
        self.lines.push(Line::Loop(code!(for #place in #places)));
        taken.iter().for_each(|other| self.require(code!(#place != #other)));
        taken.push(place.clone());
        place
    }

    fn match_fields(&mut self, pattern: &OpPattern, op: &Ident) {
        let (kind, count, mut taken) = (kind(&pattern.path), pattern.operands.len(), Vec::new());
        for (position, operand) in pattern.operands.iter().enumerate() {
            let field = if operand.is_wildcard() {
                continue;
            } else if taken.len() + 1 == count && pattern.rest.is_none() {
                // The one field that is left.
                let sum_of_all: usize = (0..count).sum();
                code!(#sum_of_all #(- #taken)*)
            } else {
                let place = self.try_places(code!(#kind.facts.fields_for(#position)), &mut taken);
                code!(#place)
            };
            let (here, subject) =
                (kind_at(&pattern.path, position), self.local("operand", operand.span));
            self.emit(code!(let #subject = #here.operand(rewriter.ir(), #op, #field);));
            self.match_pattern(operand, &subject, &pattern.path);
        }
        for (name, wanted) in &pattern.attributes {
            let (attribute, picker) = (method("attribute", name.span()), picker(name));
            self.match_attribute(wanted, code!(#kind.#attribute(rewriter.ir(), #op, #picker)));
        }
    }

    /// The names inside a Rust pattern are bound like any others, so they may be repeated.
    fn match_attribute(&mut self, pattern: &Pat, value: TokenStream) {
        let (mut pattern, mut renamed) = (pattern.clone(), Vec::<(Ident, Ident)>::new());
        each_name(&mut pattern, |name| {
            let known = renamed.iter().position(|(known, _)| known == name).unwrap_or_else(|| {
                renamed.push((name.clone(), self.local("attribute", name.span())));
                renamed.len() - 1
            });
            *name = renamed[known].1.clone();
        });
        let pattern = quote_spanned!(pattern.span()=> (#pattern));
        self.later.push(code!(let #pattern = #value else { continue };));
        for (name, local) in renamed {
            let binding = self.bind(&name, Role::Attribute, code!(#local));
            self.later.push(binding);
        }
    }

    fn match_items(&mut self, items: &[Pattern], rest: Option<&Rest>, list: &Ident, owner: &Path) {
        let (kind, count, mut taken) = (kind(owner), items.len(), Vec::new());
        let comparison = if rest.is_some() { code!(>=) } else { code!(==) };
        self.require(code!(#list.len() #comparison #count));
        for (index, item) in items.iter().enumerate() {
            let position = match (rest, count - index) {
                (Some(rest), left) if index >= rest.position => code!(#list.len() - #left),
                _ => code!(#index),
            };
            let places = code!(#kind.facts.items_for(#position, #list.len()));
            let (place, subject) =
                (self.try_places(places, &mut taken), self.local("item", item.span));
            self.emit(code!(let #subject = __d::Clone::clone(&#list[#place]);));
            self.match_pattern(item, &subject, owner);
        }
        if let Some(name) = rest.and_then(|rest| rest.name.as_ref()) {
            let remaining = code!(__d::rule::remaining(#list, &[#(#taken),*]));
            self.emit_binding(Some(name), Role::Value, remaining);
        }
    }
}
