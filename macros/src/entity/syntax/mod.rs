//! The parser and printer of a type's or attribute's format.
//!
//! Parameters have arbitrary Rust types, so unlike an op's format this one becomes code. Parsing
//! fills one `Option` for each parameter, and defaults fill those left empty.

mod ambiguity;
mod directives;
mod groups;

use super::model::{Entity, Param};
use crate::errors::{Errors, suggestion};
use crate::format::ambiguity::Findings;
use crate::format::{self, Element, Spacing, Whitespace};
use crate::names::{local, plain};
use crate::types;
use proc_macro2::{Span, TokenStream};
use quote::quote_spanned;
use syn::spanned::Spanned;

/// The bodies of `parse(parser)` and `print(this, printer)`.
#[derive(Default)]
pub struct Syntax {
    pub format: Option<String>,
    pub parse: TokenStream,
    pub print: TokenStream,
    /// Statements that refuse an instance `this` that the format could not write whole.
    pub guards: TokenStream,
}

/// `<parameters body(...)>`
fn default_format(entity: &Entity) -> String {
    let has_params = entity.params().any(|param| !param.field.is_own_type);
    let bodies = entity.written_fields().filter(|field| field.is_body());
    let bodies: String =
        bodies.map(|body| format!("(`{}` `(` ${}^ `)`)? ", body.field.key, body.name())).collect();
    match has_params {
        true => format!("`<` params {bodies}`>`"),
        false if bodies.is_empty() => String::new(),
        false => format!("`<` {bodies}`>`"),
    }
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
            ..Syntax::default()
        };
    }
    let (text, span) = match &entity.format {
        Some(format) => (format.value(), format.span()),
        None => (default_format(entity), name.span()),
    };
    let before = errors.count();
    let elements = format::parse(&text).map_err(|message| errors.at(span, message));
    let generate = |elements: Vec<Element>| {
        let Findings { conflicts, before_comma } = ambiguity::check(entity, &elements);
        let mut generator = Generator {
            errors,
            span,
            entity,
            params: entity.written_fields().collect(),
            bound: Vec::new(),
            before_comma,
            enclosing: Vec::new(),
            last_body: None,
            guards: TokenStream::new(),
        };
        let (parse, print) = generator.whole(&elements);
        let origin = match entity.format {
            Some(_) => "",
            None => ", in a `format` of your own",
        };
        if errors.count() == before {
            conflicts.iter().for_each(|conflict| errors.at(span, format!("{conflict}{origin}")));
        }
        Syntax { format: Some(text), parse, print, guards: generator.guards }
    };
    match elements.map(generate) {
        Ok(syntax) if errors.count() == before => syntax,
        _ => Syntax { parse: code!(::core::unreachable!()), ..Syntax::default() },
    }
}

struct Generator<'g> {
    errors: &'g Errors,
    span: Span,
    entity: &'g Entity,
    /// The parameters and the bodies.
    params: Vec<Param<'g>>,
    /// The parameters that the format has mentioned so far.
    bound: Vec<usize>,
    /// The parameters that a comma of the format may follow.
    before_comma: Vec<String>,
    /// For each group around the current element, the body that it is for, if any.
    enclosing: Vec<Option<usize>>,
    /// A body that the text may have had before this place.
    last_body: Option<usize>,
    guards: TokenStream,
}

/// What the text around a value shows about it.
#[derive(Clone, Copy, PartialEq)]
enum Place {
    /// Nothing: a value that has its default is left out.
    Free,
    /// That its branch of a group is taken.
    InGroup,
    /// That it does not have its default, since it is alone in a branch with other text.
    Announced,
    /// The same, by its key in `struct(...)`.
    Keyed,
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
        let (parse, print) = self.sequence(elements, &mut Spacing::start(), Place::Free);
        let (mut finish, is_sure) = (Vec::new(), self.errors.count() == before);
        for (index, param) in
            self.params.iter().enumerate().filter(|(index, _)| !self.bound.contains(index))
        {
            let (name, slot, ty) =
                (plain(&param.field.name), local("slot", index), &param.storage.ty);
            if let Some(body) = self.last_body.filter(|_| param.field.is_own_type) {
                let body = self.params[body].name();
                self.error(format!("the attribute's own type would come after the body `{body}`, too late to identify it: add `${name}` before the body"));
            } else if param.field.is_own_type {
                finish.push(code! {
                    let (mark, ty) = (parser.mark(), parser.own_type()?);
                    #slot = __d::Some(parser.narrow(mark, ty, <#ty as __d::TypeConstraint>::describe)?);
                });
            } else if is_sure && param.is_body() {
                self.error(format!("the format leaves out the body `{name}`, which printing would lose: add a group such as (`=` ${name}^)?"));
            } else if is_sure {
                self.error(format!("the format leaves out the parameter `{name}`: add `${name}`"));
            }
        }
        let slots = (0..self.params.len()).map(|index| {
            let (slot, ty) = (local("slot", index), self.parsed_type(index));
            code!(let mut #slot: __d::Option<#ty> = __d::None;)
        });
        let lookup = self.parsed_instance();
        let parse = code!(let ctx = parser.context(); #(#slots)* #parse #(#finish)* #lookup);
        (parse, code!(let ctx = printer.context(); #print))
    }

    /// The checked lookup of the instance that has the parameters parsed so far.
    fn parsed_instance(&self) -> TokenStream {
        let keys = (0..self.params.len()).filter(|&index| !self.params[index].is_body());
        self.entity.lookup(keys.map(|index| self.parsed_key(index)))
    }

    /// The type of the items, if the parameter is a list.
    fn item_type(&self, index: usize) -> Option<&syn::Type> {
        let param = self.params[index];
        types::item_of(param.ty()).filter(|_| param.storage.is_own_adapter())
    }

    /// The key of a parameter, or of the body, that is being printed.
    fn printed_key(&self, index: usize) -> TokenStream {
        let param = self.params[index];
        if param.is_body() { code!(body) } else { self.entity.read(param, code!(this)) }
    }

    /// A slice is parsed into a `Vec`, so that nothing is kept unless the instance is new.
    fn parsed_type(&self, index: usize) -> TokenStream {
        match (self.item_type(index), self.params[index].ty()) {
            (Some(item), _) => code!(__d::Vec<#item>),
            (None, ty) => code!(#ty),
        }
    }

    /// The key of what has been parsed into a slot.
    fn parsed_key(&self, index: usize) -> TokenStream {
        let (param, slot) = (self.params[index], local("slot", index));
        let field = self.entity.as_field(param);
        let is_list = self.item_type(index).is_some();
        let key = if is_list { code!(&value[..]) } else { code!(#field::key(value)) };
        let missing = format!("the parameter `{}` is missing", param.field.key);
        let absent = param.field.default.clone().unwrap_or_else(|| match is_list {
            true => code!(&[][..]),
            false => code!(return __d::Err(parser.error(#missing))),
        });
        code!(match &#slot { __d::Some(value) => #key, __d::None => #absent })
    }

    fn parameter(&self, index: usize, parsed: bool) -> TokenStream {
        let (ty, lifetime) = (self.params[index].ty(), &self.entity.lifetime);
        let spelt = if parsed { self.parsed_type(index) } else { code!(#ty) };
        // `__Key` keeps a field that cannot be stored from being reported here again.
        quote_spanned!(ty.span()=> <__Key<#spelt> as __d::Parameter<#lifetime>>)
    }

    /// Whether the printed instance has a value to show, if the parameter may be left out.
    fn presence(&self, index: usize) -> Option<TokenStream> {
        let param = self.params[index];
        let (field, key) = (self.entity.as_field(param), self.printed_key(index));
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
        let param = self.params[index];
        let in_body = self.enclosing.last().copied().flatten();
        match self.last_body.map(|body| self.params[body].name()) {
            _ if in_body == Some(index) => {}
            _ if param.is_body() => self.error(format!(
                "the body `{name}` is left out inside itself, so it is the anchor of a group of its own: write (`=` ${name}^)?"
            )),
            Some(body) => self.error(format!(
                "`${name}` is part of the name, so it must come before the body `${body}`"
            )),
            None => {}
        }
        self.bound.push(index);
        Some(index)
    }

    fn sequence(&mut self, elements: &[Element], spacing: &mut Spacing, place: Place) -> Code {
        let code = |(position, element)| {
            let (parse, print) = self.element(element, spacing, place).unwrap_or_default();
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
        let ty = self.params.iter().find(|param| param.name() == *name)?.ty();
        let item = types::item_of(ty).filter(|_| ["]", ")"].contains(&close.as_str()))?;
        let lifetime = &self.entity.lifetime;
        let item = quote_spanned!(ty.span()=> <#item as __d::Parameter<#lifetime>>);
        Some(code!(if !parser.at(#close) && !#item::is_next(parser) { #item::parse(parser)?; }))
    }

    fn element(&mut self, element: &Element, spacing: &mut Spacing, place: Place) -> Option<Code> {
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
                let (indices, (parse, print)) = self.value(value, place)?;
                let presence = (indices.len() == 1
                    && place == Place::Free
                    && !matches!(value, Element::Custom(..)))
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
    fn value(&mut self, element: &Element, place: Place) -> Option<(Vec<usize>, Code)> {
        let (name, method) = match element {
            Element::Variable(name) => (name, code!(print)),
            Element::Directive(directive, arguments) if directive == "qualified" => {
                match &arguments[..] {
                    [Element::Variable(name)] => (name, code!(print_qualified)),
                    _ => return self.fail("`qualified` takes one variable: `qualified($name)`"),
                }
            }
            Element::Custom(name, arguments) => return self.custom(name, arguments, false),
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
        Some((vec![index], self.plain_value(index, method, place)))
    }

    /// For a parameter that is written as nothing when it has its default.
    fn check_default_is_empty(&self, index: usize) {
        let param = self.params[index];
        if param.field.has_full_default && contents(param.ty()).is_some() {
            let name = param.name();
            self.error(format!("an empty `{name}` would be read back as its default: put it in an optional group that starts with a literal"));
        }
    }

    fn fail<T>(&self, message: &str) -> Option<T> {
        self.error(message);
        None
    }

    /// Refuses a type two of whose values would both be written as nothing.
    fn check_values_differ(&self, index: usize, place: Place) {
        let param = self.params[index];
        let ty = self.announced_list(index, place).unwrap_or(param.ty());
        let inner = contents(ty).filter(|_| param.storage.is_own_adapter());
        let Some(inner) = inner.filter(|inner| contents(inner).is_some()) else { return };
        let (name, inner) = (param.name(), types::spelling(inner));
        let fix = match types::unwrap(ty, "Option").and_then(types::item_of) {
            Some(_) if param.field.is_absent_by_default => {
                format!("give it a group of its own, such as (`[` ${name}^ `]`)?")
            }
            _ => format!(
                "write it with `custom<...>(${name})`, or wrap `{inner}` in a type that implements `Parameter`"
            ),
        };
        self.error(format!(
            "`{name}` could not be read back, since an empty `{inner}` in it has no text: {fix}"
        ));
    }

    /// The list in an `Option`, where the text around it tells an empty one from `None`.
    fn announced_list(&self, index: usize, place: Place) -> Option<&syn::Type> {
        let param = self.params[index];
        let is_announced = matches!(place, Place::Announced | Place::Keyed)
            && param.field.is_absent_by_default
            && !param.is_body();
        types::unwrap(param.ty(), "Option")
            .filter(|list| is_announced && types::item_of(list).is_some())
    }

    fn plain_value(&self, index: usize, method: TokenStream, place: Place) -> Code {
        self.check_values_differ(index, place);
        let (slot, param) = (local("slot", index), self.params[index]);
        let (parser, span, lifetime) = (code!(parser), param.ty().span(), &self.entity.lifetime);
        let items = |item: &syn::Type| match place {
            Place::Keyed => quote_spanned!(span=> __d::list_in_struct::<__Key<#item>>(#parser)?),
            _ if self.before_comma.contains(&param.name()) => {
                quote_spanned!(span=> __d::list_before_comma::<__Key<#item>>(#parser)?)
            }
            _ => {
                quote_spanned!(span=> <__Key<__d::Vec<#item>> as __d::Parameter<#lifetime>>::parse(#parser)?)
            }
        };
        let announced = self.announced_list(index, place);
        let parsed = match (self.item_type(index), announced.and_then(types::item_of).map(items)) {
            (Some(item), _) => items(item),
            (_, Some(items))
                if matches!(announced.map(types::bare), Some(syn::Type::Reference(_))) =>
            {
                code!(__d::Some(ctx.uniquer().keep_slice(&#items)))
            }
            (_, Some(items)) => code!(__d::Some(__d::From::from(#items))),
            _ => {
                let parameter = self.parameter(index, true);
                code!(#parameter::parse(parser)?)
            }
        };
        let (stored, member) = (self.parameter(index, false), &param.field.name);
        let value = if param.is_body() { code!(body) } else { code!(this.0.get().#member) };
        (code!(#slot = __d::Some(#parsed);), code!(#stored::#method(&#value, printer);))
    }
}

/// What a list or an `Option` holds. Either is written as nothing when it is empty.
fn contents(ty: &syn::Type) -> Option<&syn::Type> {
    types::item_of(ty).or(types::unwrap(ty, "Option"))
}
