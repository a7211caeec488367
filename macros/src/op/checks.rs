//! The rules that span several fields or options of an op.

use super::field::{Arity, Field, Kind};
use super::model::{Op, RESULT_SEGMENTS};
use crate::errors::{Errors, suggestion};
use crate::names::plain;
use crate::types;
use syn::Path;

impl Op {
    pub fn check(&mut self, errors: &Errors) {
        self.check_attribute_names(errors);
        self.check_variadic_is_last(errors);
        self.check_successor_operands(errors);
        self.check_inferred_results(errors);
        self.check_function_syntax(errors);
        super::slots::check(errors, self);
        // A shape may leave the rest to its ops.
        if !self.is_shape {
            self.check_constant_like(errors);
            self.check_compatible(errors);
            if let Some(name) =
                self.result_name.as_ref().filter(|_| self.of(Kind::Result).count() == 0)
            {
                errors.on(name, format!("`{}` has no result to name", self.name));
            }
        }
    }

    /// The compiler's own words for these mix-ups would lead astray.
    pub fn check_traits_and_interfaces(&mut self, errors: &Errors) {
        const INTERFACES: &str = "AsmNames Branch Call Callable ConditionallySpeculatable \
            FunctionLike LoopLike MemoryEffects MemorySlot RegionBranch RegionTerminator SlotPart \
            SlotUser SymbolUser";
        const TRAITS: &str = "Commutative ConstantLike Elementwise IsolatedFromAbove NoTerminator \
            Pure RecursiveMemoryEffects ReturnLike SingleBlock Terminator";
        let is_in = |names: &str, name: &str| names.split(' ').any(|known| known == name);
        for ty in self.traits.extract_if(.., |ty| is_in(INTERFACES, &types::simple_name(ty))) {
            let name = types::name_of(&ty);
            errors.on(ty, format!("`{name}` is an interface: list it under `interfaces(...)`"));
        }
        let name = |path: &Path| path.get_ident().map(plain).unwrap_or_default();
        for path in self.interfaces.extract_if(.., |path| is_in(TRAITS, &name(path))) {
            errors.on(&path, format!("`{}` is a trait: list it under `traits(...)`", name(&path)));
        }
    }

    fn check_attribute_names(&self, errors: &Errors) {
        let mut seen = self.size_attrs.clone();
        for field in self.of(Kind::Property) {
            if seen.contains(&field.text_name) {
                errors.at(
                    field.name.span(),
                    format!("the op already has an attribute named `{}`", field.text_name),
                );
            }
            seen.push(field.text_name.clone());
        }
    }

    fn check_variadic_is_last(&self, errors: &Errors) {
        for kind in [Kind::Region, Kind::Successor] {
            let last = self.of(kind).count().saturating_sub(1);
            for field in self.of(kind).take(last).filter(|field| field.arity != Arity::One) {
                errors.on(
                    &field.written,
                    format!("only the last {} can be a `Vec`: move this field down", kind.noun()),
                );
            }
        }
    }

    fn check_successor_operands(&mut self, errors: &Errors) {
        for index in 0..self.fields.len() {
            let Some(passes) = self.fields[index].passes.take() else { continue };
            let (wanted, spelt) = match self.fields[index].arity {
                Arity::One => (Arity::Many, "Vec<Operand>"),
                _ => (Arity::Lists, "Vec<Vec<Operand>>"),
            };
            let candidates = self
                .of(Kind::Operand)
                .filter(|field| field.arity == wanted)
                .map(|field| plain(&field.name));
            let candidates: Vec<String> = candidates.collect();
            if candidates.contains(&plain(&passes)) {
                self.fields[index].passes = Some(passes);
            } else {
                let hint = suggestion(&plain(&passes), candidates);
                errors.at(
                    passes.span(),
                    format!("`{passes}` is not a `{spelt}` field of `{}`{hint}", self.name),
                );
            }
        }
    }

    fn check_constant_like(&self, errors: &Errors) {
        let value = self.of(Kind::Property).next();
        if let (Some((span, _)), Some(value)) = (&self.constant, value) {
            let message = format!(
                "`constant` is for an op without attributes, and this one has `{}`",
                value.name
            );
            errors.at(*span, message);
        }
        let Some(declared) = self.trait_named("ConstantLike") else { return };
        let may_lack_value = value
            .is_some_and(|value| value.arity != Arity::One || value.is_flag || value.may_be_unset);
        if !self.has_one_result() || may_lack_value || self.of(Kind::Operand).count() > 0 {
            errors.on(declared, "a `ConstantLike` op has no operands and one result, and its first attribute, if it has any, is its value");
        }
    }

    fn check_compatible(&self, errors: &Errors) {
        let loosens =
            self.infer.is_some() || self.fields.iter().any(|field| field.relation.is_some());
        if let Some((span, _)) = self.compatible.as_ref().filter(|_| !loosens) {
            errors.at(*span, "`compatible` loosens `infer` and relations such as `same_as`, and the op has neither");
        }
    }

    /// The syntax of functions has a place for attributes and one region.
    fn check_function_syntax(&self, errors: &Errors) {
        let is_lost = |field: &&Field| match field.kind {
            Kind::Property => false,
            Kind::Region => field.index > 0 || field.arity != Arity::One,
            _ => true,
        };
        for field in
            self.fields.iter().filter(is_lost).filter(|_| self.has_function_syntax.is_some())
        {
            let (noun, name) = (field.kind.noun(), &field.name);
            errors.at(name.span(), format!("`syntax = function` would lose the {noun} `{name}`: write `syntax`, and call `parser.function` and `printer.function` from your own"));
        }
    }

    fn check_inferred_results(&self, errors: &Errors) {
        if let Some(span) = self.infer.filter(|_| self.size_slot(RESULT_SEGMENTS).is_some()) {
            errors.at(span, "`infer` returns one list of types, which cannot be split among several variadic results");
        }
    }
}
