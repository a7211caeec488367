//! The parser and printer of a type's or attribute's format.
//!
//! Parameters have arbitrary Rust types, so unlike an op's format this one becomes code. Parsing
//! fills one `Option` for each parameter, and defaults fill those left empty.

use super::model::{Entity, Param};
use crate::errors::{Errors, suggestion};
use crate::format::ambiguity::Findings;
use crate::format::{self, Element, Group, Spacing, Whitespace, custom_function};
use crate::names::{local, plain};
use crate::types;
use proc_macro2::{Ident, Span, TokenStream};
use quote::quote_spanned;
use syn::spanned::Spanned;

/// The bodies of `parse(parser)` and `print(this, printer)`.
pub struct Syntax {
    pub format: Option<String>,
    pub parse: TokenStream,
    pub print: TokenStream,
}

pub fn expand(errors: &Errors, entity: &Entity) -> Syntax {
    let Entity { name, lifetime, .. } = entity;
    if let Some(span) = entity.has_own_syntax {
        let name = crate::names::placed(name, span);
        let syntax = quote_spanned!(span=> <#name<#lifetime> as __d::Syntax<#lifetime>>);
        return Syntax {
            format: None,
            parse: code!(#syntax::parse(parser)),
            print: code!(#syntax::print(this, printer)),
        };
    }
    let (text, span) = match &entity.format {
        Some(format) => (format.value(), format.span()),
        None if entity.params().all(|param| param.field.is_own_type) => {
            (String::new(), name.span())
        }
        None => ("`<` params `>`".into(), name.span()),
    };
    let before = errors.count();
    let elements = format::parse(&text).map_err(|message| errors.at(span, message));
    let generate = |elements: Vec<Element>| {
        let Findings { conflicts, before_comma } = super::ambiguity::check(entity, &elements);
        let params = entity.params().collect();
        let code = Generator { errors, span, entity, params, bound: Vec::new(), before_comma }
            .whole(&elements);
        let origin = match entity.format {
            Some(_) => "",
            None => ", in a `format` of your own",
        };
        if errors.count() == before {
            conflicts.iter().for_each(|conflict| errors.at(span, format!("{conflict}{origin}")));
        }
        code
    };
    let (parse, print) = elements.map(generate).unwrap_or_default();
    if errors.count() > before {
        return Syntax { format: None, parse: code!(::core::unreachable!()), print: code!() };
    }
    Syntax { format: Some(text), parse, print }
}

struct Generator<'g> {
    errors: &'g Errors,
    span: Span,
    entity: &'g Entity,
    params: Vec<Param<'g>>,
    /// The parameters that the format has mentioned so far.
    bound: Vec<usize>,
    /// The parameters that a comma of the format may follow.
    before_comma: Vec<String>,
}

/// Parsing and printing statements.
type Code = (TokenStream, TokenStream);

fn space(wanted: bool) -> Option<TokenStream> {
    wanted.then(|| code!(printer.text(" ");))
}

impl Generator<'_> {
    fn error(&self, message: impl std::fmt::Display) {
        self.errors.at(self.span, message);
    }

    fn whole(&mut self, elements: &[Element]) -> Code {
        let before = self.errors.count();
        let (parse, print) = self.sequence(elements, &mut Spacing::start(), false);
        let (mut finish, is_sure) = (Vec::new(), self.errors.count() == before);
        for (index, param) in
            self.params.iter().enumerate().filter(|(index, _)| !self.bound.contains(index))
        {
            let (name, slot, ty) =
                (plain(&param.field.name), local("slot", index), &param.storage.ty);
            if param.field.is_own_type {
                finish.push(code! {
                    let (mark, ty) = (parser.mark(), parser.own_type()?);
                    #slot = __d::Some(parser.narrow(mark, ty, <#ty as __d::TypeConstraint>::describe)?);
                });
            } else if is_sure {
                self.error(format!("the format leaves out the parameter `{name}`: add `${name}`"));
            }
        }
        let slots = (0..self.params.len()).map(|index| {
            let (slot, ty) = (local("slot", index), self.parsed_type(index));
            code!(let mut #slot: __d::Option<#ty> = __d::None;)
        });
        let lookup = self.entity.lookup((0..self.params.len()).map(|index| self.parsed_key(index)));
        let parse = code!(let ctx = parser.context(); #(#slots)* #parse #(#finish)* #lookup);
        (parse, code!(let ctx = printer.context(); #print))
    }

    /// A slice is parsed into a `Vec`, so that nothing is kept unless the instance is new.
    fn parsed_type(&self, index: usize) -> TokenStream {
        let storage = self.params[index].storage;
        match (types::item_of(&storage.ty).filter(|_| storage.is_own_adapter()), &storage.ty) {
            (Some(item), _) => code!(__d::Vec<#item>),
            (None, ty) => code!(#ty),
        }
    }

    /// The key of what has been parsed into a slot.
    fn parsed_key(&self, index: usize) -> TokenStream {
        let (param, slot) = (self.params[index], local("slot", index));
        let field = self.entity.as_field(param);
        let is_list = types::item_of(&param.storage.ty).is_some() && param.storage.is_own_adapter();
        let key = if is_list { code!(&value[..]) } else { code!(#field::key(value)) };
        let missing = format!("the parameter `{}` is missing", plain(&param.field.name));
        let absent = param.field.default.clone().unwrap_or_else(|| match is_list {
            true => code!(&[][..]),
            false => code!(return __d::Err(parser.error(#missing))),
        });
        code!(match &#slot { __d::Some(value) => #key, __d::None => #absent })
    }

    fn parameter(&self, index: usize, parsed: bool) -> TokenStream {
        let (ty, lifetime) = (&self.params[index].storage.ty, &self.entity.lifetime);
        let spelt = if parsed { self.parsed_type(index) } else { code!(#ty) };
        // `__Key` keeps a field that cannot be stored from being reported here again.
        quote_spanned!(ty.span()=> <__Key<#spelt> as __d::Parameter<#lifetime>>)
    }

    /// Whether the printed instance has a value to show, if the parameter may be left out.
    fn presence(&self, index: usize) -> Option<TokenStream> {
        let param = self.params[index];
        let (field, key) = (self.entity.as_field(param), self.entity.read(param, code!(this)));
        param.field.default.as_ref().map(|default| code!(!#field::same(#key, #default)))
    }

    fn find(&self, name: &str) -> Option<usize> {
        let names = self.params.iter().map(|param| plain(&param.field.name));
        let found = names.clone().position(|known| known == name);
        if found.is_none() {
            let hint = suggestion(&format!("${name}"), names.map(|name| format!("${name}")));
            self.error(format!("`${name}` is not a parameter of `{}`{hint}", self.entity.name));
        }
        found
    }

    fn bind(&mut self, name: &str) -> Option<usize> {
        let index = self.find(name)?;
        if self.bound.contains(&index) {
            self.error(format!("the format mentions `${name}` twice"));
        }
        self.bound.push(index);
        Some(index)
    }

    fn sequence(&mut self, elements: &[Element], spacing: &mut Spacing, required: bool) -> Code {
        let code = |(position, element)| {
            let (parse, print) = self.element(element, spacing, required).unwrap_or_default();
            let check = self.first_item_check(element, &elements[position + 1..]);
            (code!(#check #parse), print)
        };
        elements.iter().enumerate().map(code).unzip()
    }

    /// A list that cannot start counts as empty. If its closing bracket is not next either, the
    /// item's own error says more than a missing bracket does.
    fn first_item_check(&self, element: &Element, rest: &[Element]) -> Option<TokenStream> {
        let (Element::Variable(name), Element::Literal(close)) =
            (element, Element::first_parsed(rest)?)
        else {
            return None;
        };
        let storage = self.params.iter().find(|param| plain(&param.field.name) == *name)?.storage;
        let item = types::item_of(&storage.ty).filter(|_| ["]", ")"].contains(&close.as_str()))?;
        let lifetime = &self.entity.lifetime;
        let item = quote_spanned!(storage.ty.span()=> <#item as __d::Parameter<#lifetime>>);
        Some(code!(if !parser.at(#close) && !#item::is_next(parser) { #item::parse(parser)?; }))
    }

    /// With `required`, a parameter that has a default is there all the same: its group decides.
    fn element(
        &mut self,
        element: &Element,
        spacing: &mut Spacing,
        required: bool,
    ) -> Option<Code> {
        match element {
            Element::Literal(literal) => {
                let text = format!("{}{literal}", if spacing.literal(literal) { " " } else { "" });
                Some((code!(parser.expect(#literal)?;), code!(printer.text(#text);)))
            }
            Element::Whitespace(whitespace) => {
                spacing.whitespace(*whitespace);
                let print = match whitespace {
                    Whitespace::None => code!(),
                    Whitespace::Space => code!(printer.text(" ");),
                    Whitespace::Newline => code!(printer.newline();),
                };
                Some((code!(), print))
            }
            Element::Group(group) => self.group(group, spacing),
            Element::Directive(name, arguments) if name == "params" || name == "struct" => {
                let space = space(spacing.value());
                let (parse, print) =
                    if name == "params" { self.all_params() } else { self.keyed(arguments)? };
                Some((parse, code!(#space #print)))
            }
            value => {
                let space = space(spacing.value());
                let (indices, (parse, print)) = self.value(value)?;
                let presence =
                    (indices.len() == 1 && !required && !matches!(value, Element::Custom(..)))
                        .then(|| self.presence(indices[0]));
                Some(match presence.flatten() {
                    Some(present) => {
                        self.check_default_is_empty(indices[0]);
                        let parameter = self.parameter(indices[0], true);
                        (
                            code!(if #parameter::is_next(parser) { #parse }),
                            code!(if #present { #space #print }),
                        )
                    }
                    None => (parse, code!(#space #print)),
                })
            }
        }
    }

    /// `$name`, `qualified($name)` or `custom<...>(...)`: the parameters it binds, and its code.
    fn value(&mut self, element: &Element) -> Option<(Vec<usize>, Code)> {
        let (name, method) = match element {
            Element::Variable(name) => (name, code!(print)),
            Element::Directive(directive, arguments) if directive == "qualified" => {
                match &arguments[..] {
                    [Element::Variable(name)] => (name, code!(print_qualified)),
                    _ => return self.fail("`qualified` takes one variable: `qualified($name)`"),
                }
            }
            Element::Custom(name, arguments) => return self.custom(name, arguments),
            Element::Directive(name, _)
                if self.params.iter().any(|param| param.field.name == name) =>
            {
                return self.fail(&format!("a parameter needs its `$`: write `${name}`"));
            }
            Element::Directive(name, _) => {
                let variables =
                    self.params.iter().map(|param| format!("${}", plain(&param.field.name)));
                let known = ["params", "struct", "qualified", "custom"]
                    .map(String::from)
                    .into_iter()
                    .chain(variables);
                let hint = suggestion(name, known);
                return self.fail(&format!(
                    "`{name}` is not a directive of a type's or attribute's format{hint}"
                ));
            }
            Element::Clauses(_) => {
                return self.fail("`oilist` is for ops: use `struct(...)` or optional groups");
            }
            other => return self.fail(&format!(
                "`{other}` cannot be in `struct`, which takes variables, `qualified` and `custom`"
            )),
        };
        let index = self.bind(name)?;
        Some((vec![index], self.plain_value(index, method)))
    }

    /// For a parameter that is written as nothing when it has its default.
    fn check_default_is_empty(&self, index: usize) {
        let Param { field, storage } = self.params[index];
        let can_be_empty =
            types::item_of(&storage.ty).or(types::unwrap(&storage.ty, "Option")).is_some();
        if field.has_full_default && can_be_empty {
            let name = plain(&field.name);
            self.error(format!("an empty `{name}` would be read back as its default: put it in an optional group that starts with a literal"));
        }
    }

    fn fail<T>(&self, message: &str) -> Option<T> {
        self.error(message);
        None
    }

    fn plain_value(&self, index: usize, method: TokenStream) -> Code {
        let (slot, member) = (local("slot", index), &self.params[index].field.name);
        let (parsed, stored) = (self.parameter(index, true), self.parameter(index, false));
        let storage = self.params[index].storage;
        let is_list = types::item_of(&storage.ty).is_some() && storage.is_own_adapter();
        let parse = match is_list && self.before_comma.contains(&plain(member)) {
            true => quote_spanned!(storage.ty.span()=> __d::list_before_comma),
            false => code!(#parsed::parse),
        };
        (
            code!(#slot = __d::Some(#parse(parser)?);),
            code!(#stored::#method(&this.0.get().#member, printer);),
        )
    }

    /// `parse_name(parser, refs...)` returns the bound values; `print_name(printer, all...)` writes them.
    fn custom(&mut self, name: &str, arguments: &[Element]) -> Option<(Vec<usize>, Code)> {
        let (mut bound, mut inputs, mut printed) = (Vec::new(), Vec::new(), Vec::new());
        for argument in arguments {
            let index = match argument {
                Element::Variable(name) => self.bind(name).inspect(|&index| bound.push(index))?,
                Element::Directive(directive, target) if directive == "ref" => {
                    let [Element::Variable(name)] = &target[..] else {
                        return self.fail("`ref` takes one variable");
                    };
                    let index = self.find(name)?;
                    if !self.bound.contains(&index) || bound.contains(&index) {
                        return self.fail(&format!(
                            "`ref(${name})` comes before `${name}` has been parsed"
                        ));
                    }
                    inputs.push(self.parsed_key(index));
                    index
                }
                _ => return self.fail("the arguments of `custom` are variables and `ref($name)`"),
            };
            printed.push(self.entity.read(self.params[index], code!(this)));
        }
        let (parse, print) =
            (custom_function("parse", name, self.span), custom_function("print", name, self.span));
        let slots = bound.iter().map(|&index| local("slot", index));
        let values: Vec<Ident> = bound.iter().map(|&index| local("value", index)).collect();
        // At the format's place, so that a wrong signature is reported there.
        let (parser, printer) = (code!(parser), code!(printer));
        let parse = quote_spanned!(self.span=> #parse(#parser, #(#inputs),*));
        let print = quote_spanned!(self.span=> #print(#printer, #(#printed),*));
        let returned = bound.iter().map(|&index| self.parsed_type(index));
        let parse = code! {{
            let parsed: __d::Result<(#(#returned),*)> = #parse;
            let (#(#values),*) = parsed?;
            #(#slots = __d::Some(#values);)*
        }};
        Some((bound, (parse, code!(#print;))))
    }

    fn unbound_params(&mut self) -> Vec<usize> {
        let all = self.params.clone();
        let listed = all.iter().filter(|param| !param.field.is_own_type);
        listed.filter_map(|param| self.bind(&plain(&param.field.name))).collect()
    }

    /// `params`: every parameter, with commas. Trailing ones at their defaults are left out.
    fn all_params(&mut self) -> Code {
        let indices = self.unbound_params();
        let (mut parse, mut print) = (code!(), code!());
        // Whether this or a later parameter must be shown; `None` if one always is.
        let mut needed = Some(code!(false));
        for (position, &index) in indices.iter().enumerate().rev() {
            let (parse_value, print_value) = self.plain_value(index, code!(print));
            needed = needed.zip(self.presence(index)).map(|(later, own)| code!(#own || #later));
            if position == 0 && needed.is_some() {
                self.check_default_is_empty(index);
            }
            let parameter = self.parameter(index, true);
            let (is_next, parse_comma, print_comma) = match position {
                0 => (code!(#parameter::is_next(parser) || parser.at(",")), None, None),
                _ => (
                    code!(parser.at(",")),
                    Some(code!(parser.expect(",")?;)),
                    Some(code!(printer.text(", ");)),
                ),
            };
            (parse, print) =
                (code!(#parse_comma #parse_value #parse), code!(#print_comma #print_value #print));
            if let Some(needed) = &needed {
                (parse, print) = (code!(if #is_next { #parse }), code!(if #needed { #print }));
            }
        }
        (parse, print)
    }

    /// `struct(...)`: `name = value` pairs in any order.
    fn keyed(&mut self, arguments: &[Element]) -> Option<Code> {
        let entries: Vec<(usize, Code)> = match arguments {
            [Element::Directive(name, _)] if name == "params" => self
                .unbound_params()
                .into_iter()
                .map(|index| (index, self.plain_value(index, code!(print))))
                .collect(),
            _ => {
                let values: Vec<_> =
                    arguments.iter().map(|argument| self.value(argument)).collect();
                let single = |(indices, code): (Vec<usize>, Code)| match indices[..] {
                    [index] => Some((index, code)),
                    _ => self.fail("a `custom` directive in `struct` binds exactly one parameter"),
                };
                values.into_iter().map(|value| single(value?)).collect::<Option<_>>()?
            }
        };
        let keys: Vec<String> =
            entries.iter().map(|(index, _)| plain(&self.params[*index].field.name)).collect();
        let (mut arms, mut prints) = (Vec::new(), Vec::new());
        for (position, ((index, (parse, print)), key)) in entries.iter().zip(&keys).enumerate() {
            arms.push(code!(#position => { #parse }));
            let (present, text) =
                (self.presence(*index).unwrap_or_else(|| code!(true)), format!("{key} = "));
            prints.push(code!(if #present { printer.text(separator).text(#text); separator = ", "; #print }));
        }
        let count = keys.len();
        let parse = code! {{
            let mut seen = [false; #count];
            while let __d::Some(key) = parser.struct_key(&[#(#keys),*], &mut seen)? {
                match key { #(#arms)* _ => {} }
            }
        }};
        Some((parse, code!({ let mut separator = ""; #(#prints)* })))
    }

    /// A group that ends in its one parameter, an `Option`, is written only with a value, so it needs one.
    fn absence_check(&self, group: &Group, inside: &[usize]) -> Option<TokenStream> {
        let (&[index], false) = (inside, group.inverted) else { return None };
        let Element::Variable(_) = group.then.last()? else {
            return None;
        };
        let (param, slot, lifetime) =
            (self.params[index], local("slot", index), &self.entity.lifetime);
        let (value, default) =
            (types::unwrap(&param.storage.ty, "Option")?, param.field.default.as_ref()?);
        let parse = quote_spanned!(value.span()=> <#value as __d::Parameter<#lifetime>>::parse);
        let is_absent_by_default = default.to_string() == code!(__d::None).to_string();
        is_absent_by_default.then(|| code!(if let __d::Some(__d::None) = #slot { #slot = __d::Some(__d::Some(#parse(parser)?)); }))
    }

    /// Finds groups that would lose a parameter. With `verify`, such instances may be ruled out.
    fn check_branches(&self, group: &Group, anchored: &[usize], other: &[usize]) -> Option<()> {
        let name = |index: usize| plain(&self.params[index].field.name);
        let Some(&first) = anchored.first() else {
            return self.fail(&format!(
                "the anchor `{}` reads no parameter, so its group would never be printed",
                group.anchor
            ));
        };
        let ty = &self.params[first].storage.ty;
        let starts_empty = !group.inverted
            && matches!(Element::first_parsed(&group.then), Some(Element::Variable(_)))
            && types::item_of(ty).or(types::unwrap(ty, "Option")).is_some();
        if starts_empty {
            self.check_default_is_empty(first);
        }
        let first = name(first);
        match (other, anchored) {
            _ if self.entity.verify.is_some() => Some(()),
            ([lost, ..], _) => self.fail(&format!("`{}` would not be printed when there is `{first}`: give each its own group, or add `verify` and refuse both together", name(*lost))),
            (_, [_, second, ..]) if starts_empty => self.fail(&format!("`{}` without `{first}` could not be read back: start the group with a literal, or add `verify` and refuse that", name(*second))),
            _ => Some(()),
        }
    }

    fn group(&mut self, group: &Group, spacing: &mut Spacing) -> Option<Code> {
        let (start, before) = (self.bound.len(), self.errors.count());
        let mut other_spacing = *spacing;
        let (parse_then, print_then) = self.sequence(&group.then, spacing, true);
        let middle = self.bound.len() - start;
        let (parse_else, print_else) = self.sequence(&group.otherwise, &mut other_spacing, true);
        let inside = self.bound[start..].to_vec();
        let presence = |index: usize| {
            let (param, name) = (self.params[index], plain(&self.params[index].field.name));
            let key = self.entity.read(param, code!(this));
            let nonempty = types::item_of(&param.storage.ty).map(|_| code!(!#key.is_empty()));
            self.presence(index).or(nonempty).or_else(|| {
                self.fail(&format!("`${name}` is in an optional group, so it needs to be an `Option`, a list, or have `#[field(default)]`"))
            })
        };
        // Any parameter of the anchor's branch that has a value brings it out, so that none is lost.
        let (then, otherwise) = inside.split_at(middle);
        let (deciding, other) = if group.inverted { (otherwise, then) } else { (then, otherwise) };
        if self.errors.count() == before {
            self.check_branches(group, deciding, other)?;
        }
        let tests: Vec<_> = inside
            .iter()
            .map(|&index| presence(index).map(|test| (index, test)))
            .collect::<Option<_>>()?;
        let tests =
            tests.into_iter().filter(|(index, _)| deciding.contains(index)).map(|(_, test)| test);
        let inverted = group.inverted;
        let is_next = match Element::first_parsed(&group.then)? {
            Element::Literal(literal) => code!(parser.at(#literal)),
            Element::Directive(name, _) if name == "struct" => {
                code!(parser.peek() == __d::TokenKind::BareId)
            }
            _ => {
                let parameter = self.parameter(*inside.first()?, true);
                code!(#parameter::is_next(parser))
            }
        };
        let check = self.absence_check(group, &inside);
        Some((
            code!(if #is_next { #parse_then #check } else { #parse_else }),
            code!(if (false #(|| #tests)*) != #inverted { #print_then } else { #print_else }),
        ))
    }
}
