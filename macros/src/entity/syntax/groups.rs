//! Optional groups: those of parameters, and those that hold the body of a recursive entity.

use super::{Code, Generator, Place, contents, space};
use crate::format::{Element, Group, Spacing};
use crate::names::local;
use crate::types;
use proc_macro2::TokenStream;
use quote::quote_spanned;
use syn::spanned::Spanned;

impl Generator<'_> {
    pub(super) fn group(&mut self, group: &Group, spacing: &mut Spacing) -> Option<Code> {
        let anchored = group.anchor.variables();
        let body = (self.params.iter())
            .position(|param| param.is_body() && anchored.contains(&param.name().as_str()));
        self.enclosing.push(body);
        let code = match body {
            Some(body) => self.body_group(group, body, spacing),
            None => self.parameter_group(group, spacing),
        };
        self.enclosing.pop();
        code
    }

    /// The instance is made first, so that the body can mention it. There it has no body again.
    fn body_group(&mut self, group: &Group, index: usize, spacing: &mut Spacing) -> Option<Code> {
        let body = self.params[index];
        let (name, member) = (body.name(), &body.field.name);
        let (Some(Element::Literal(opening)), false) =
            (Element::first_parsed(&group.then), group.inverted)
        else {
            return self.fail(&format!("the body `{name}` goes in the first branch of its group, after a literal: write (`=` ${name}^)?"));
        };
        if self.enclosing.len() > 1 && !body.field.is_private {
            return self.fail(&format!("the body `{name}` would not be printed when the group around it is not: move it out, or mark it `#[field(private)]` and set it only on instances that print it"));
        }
        self.last_body = Some(index);
        let mut other_spacing = *spacing;
        let (parse_then, print_then) = self.sequence(&group.then, spacing, Place::InGroup);
        let (parse_else, print_else) =
            self.sequence(&group.otherwise, &mut other_spacing, Place::InGroup);
        let (instance, key) = (self.parsed_instance(), self.parsed_key(index));
        let (required, or_default) = (body.field.default.as_ref())
            .map(|default| (code!(parser.expect_inside(entity)?;), code!(.or(__d::Some(#default)))))
            .unzip();
        let parse = code! {{
            let this = #instance?;
            let (entity, cell) = (<__d::Entity<'_> as __d::From<_>>::from(this), &this.0.get().#member);
            if parser.at(#opening) {
                let mark = parser.mark();
                parser.read_body(entity, &mut |parser| { #parse_then __d::Ok(()) })?;
                let key = #key;
                parser.set_body(mark, entity, cell.get().is_some(), &|| cell.set(key))?;
            } else {
                #required
                #parse_else
            }
        }};
        let print = code! {
            match this.0.get().#member.get() #or_default {
                __d::Some(body) if !printer.is_inside_itself(this) => { #print_then }
                _ => { #print_else }
            }
        };
        Some((parse, print))
    }

    fn parameter_group(&mut self, group: &Group, spacing: &mut Spacing) -> Option<Code> {
        let (start, before) = (self.bound.len(), self.errors.count());
        let (mut other_spacing, body_before) = (*spacing, self.last_body);
        let (is_next, (parse_then, print_then)) = self.first_branch(group, spacing)?;
        let middle = self.bound.len();
        let body_in_then = std::mem::replace(&mut self.last_body, body_before);
        let place = place_in(&group.otherwise, group.inverted);
        let (parse_else, print_else) = self.sequence(&group.otherwise, &mut other_spacing, place);
        self.last_body = self.last_body.or(body_in_then);

        let parameters = |bound: &[usize]| -> Vec<usize> {
            bound.iter().copied().filter(|&index| !self.params[index].is_body()).collect()
        };
        let (then, otherwise) =
            (parameters(&self.bound[start..middle]), parameters(&self.bound[middle..]));
        let (deciding, other) = if group.inverted { (otherwise, then) } else { (then, otherwise) };
        if self.errors.count() == before {
            self.check_branches(group, &deciding, &other)?;
        }
        // Any parameter of the anchor's branch that has a value brings it out, so that none is lost.
        let (has_value, _) = (self.any_shown(&deciding)?, self.any_shown(&other)?);
        let (inverted, check) = (group.inverted, self.absence_check(group, &self.bound[start..]));
        Some((
            code!(if #is_next { #parse_then #check } else { #parse_else }),
            code!(if #has_value != #inverted { #print_then } else { #print_else }),
        ))
    }

    /// The test of whether the first branch is next, and the code of the branch.
    fn first_branch(
        &mut self,
        group: &Group,
        spacing: &mut Spacing,
    ) -> Option<(TokenStream, Code)> {
        let first = Element::first_parsed(&group.then)?;
        if let Element::Custom(name, arguments) = first {
            let position = group.then.iter().position(|element| element == first)?;
            let (_, leading) = self.sequence(&group.then[..position], spacing, Place::InGroup);
            let space = space(spacing.value());
            let (_, (is_next, print_first)) = self.custom(name, arguments, true)?;
            let (parse, print) =
                self.sequence(&group.then[position + 1..], spacing, Place::InGroup);
            return Some((is_next, (parse, code!(#leading #space #print_first #print))));
        }
        let start = self.bound.len();
        let is_announced = !group.inverted && matches!(first, Element::Literal(_));
        let code = self.sequence(&group.then, spacing, place_in(&group.then, is_announced));
        let is_next = match first {
            Element::Literal(literal) => code!(parser.at(#literal)),
            Element::Directive(name, _) if name == "struct" => {
                code!(parser.peek() == __d::TokenKind::BareId)
            }
            _ => {
                let parameter = self.parameter(*self.bound.get(start)?, true);
                code!(#parameter::is_next(parser))
            }
        };
        Some((is_next, code))
    }

    /// Whether any of these parameters of `this` has a value to show.
    fn any_shown(&self, indices: &[usize]) -> Option<TokenStream> {
        let is_shown = |&index: &usize| {
            let (param, key) = (self.params[index], self.printed_key(index));
            let nonempty = types::item_of(param.ty()).map(|_| code!(!#key.is_empty()));
            self.presence(index).or(nonempty).or_else(|| {
                self.fail(&format!("`${}` is in an optional group, so it needs to be an `Option`, a list, or have `#[field(default)]`", param.name()))
            })
        };
        let tests: Vec<_> = indices.iter().map(is_shown).collect::<Option<_>>()?;
        Some(code!((false #(|| #tests)*)))
    }

    /// A group that ends in its one parameter, an `Option`, is written only with a value, so it needs one.
    fn absence_check(&self, group: &Group, inside: &[usize]) -> Option<TokenStream> {
        let (&[index], false) = (inside, group.inverted) else { return None };
        let Element::Variable(_) = group.then.last()? else {
            return None;
        };
        let (param, slot, lifetime) =
            (self.params[index], local("slot", index), &self.entity.lifetime);
        let value =
            types::unwrap(param.ty(), "Option").filter(|_| param.field.is_absent_by_default)?;
        let parse = quote_spanned!(value.span()=> <#value as __d::Parameter<#lifetime>>::parse);
        Some(
            code!(if let __d::Some(__d::None) = #slot { #slot = __d::Some(__d::Some(#parse(parser)?)); }),
        )
    }

    /// Finds groups that would lose a parameter. With `verify`, the instances for which they would
    /// are refused, whether or not the user's own check does so.
    fn check_branches(&mut self, group: &Group, anchored: &[usize], other: &[usize]) -> Option<()> {
        let Some((&first, rest)) = anchored.split_first() else {
            return self.fail(&format!(
                "the anchor `{}` reads no parameter, so its group would never be printed",
                group.anchor
            ));
        };
        let starts_empty = !group.inverted
            && matches!(Element::first_parsed(&group.then), Some(Element::Variable(_)))
            && contents(self.params[first].ty()).is_some();
        if starts_empty {
            self.check_default_is_empty(first);
        }
        let name = |index: usize| self.params[index].name();
        let (leader, is_verified) = (name(first), self.entity.verify.is_some());
        let mut guards = Vec::new();
        for &lost in other {
            if !is_verified {
                return self.fail(&format!("`{}` would not be printed when there is `{leader}`: give each its own group, or add `verify` and refuse both together", name(lost)));
            }
            let (is_taken, is_lost) = (self.any_shown(anchored)?, self.any_shown(&[lost])?);
            let message = format!("`{}` cannot be given together with `{leader}`", name(lost));
            guards.push((code!(#is_taken && #is_lost), message));
        }
        for &follower in rest.iter().filter(|_| starts_empty) {
            if !is_verified {
                return self.fail(&format!("`{}` without `{leader}` could not be read back: start the group with a literal, or add `verify` and refuse that", name(follower)));
            }
            let (has_leader, is_given) = (self.any_shown(&[first])?, self.any_shown(&[follower])?);
            let message = format!("`{}` cannot be given without `{leader}`", name(follower));
            guards.push((code!(#is_given && !#has_leader), message));
        }
        for (is_lost, message) in guards {
            self.guards.extend(code!(if #is_lost { return __d::Err(__d::Error::new(#message)); }));
        }
        Some(())
    }
}

/// The place of the values in a branch, which `is_announced` if the text shows that it is taken.
fn place_in(branch: &[Element], is_announced: bool) -> Place {
    let is_alone = branch.iter().flat_map(Element::variables).count() == 1;
    if is_announced && is_alone { Place::Announced } else { Place::InGroup }
}
