//! `custom`, `params` and `struct`.

use super::{Code, Generator, Place};
use crate::format::{Element, custom_function};
use crate::names::{local, plain};
use crate::types;
use proc_macro2::Ident;
use quote::quote_spanned;

impl Generator<'_> {
    /// `parse_name(parser, refs...)` returns the bound values; `print_name(printer, all...)` writes them.
    /// If it `starts_group`, the parser returns an `Option`, and its code is the test of the group.
    pub(super) fn custom(
        &mut self,
        name: &str,
        arguments: &[Element],
        starts_group: bool,
    ) -> Option<(Vec<usize>, Code)> {
        let (mut bound, mut inputs, mut printed) = (Vec::new(), Vec::new(), Vec::new());
        for argument in arguments {
            let index = match argument {
                Element::Variable(name) => self.bind(name).inspect(|&index| bound.push(index))?,
                Element::Directive(directive, target) if directive == "ref" => {
                    let [Element::Variable(name)] = &target[..] else {
                        return self.fail("`ref` takes one variable");
                    };
                    let index = self.find(name)?;
                    if self.params[index].is_body() {
                        return self
                            .fail(&format!("`ref` takes a parameter, and `{name}` is a body"));
                    }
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
            printed.push(self.printed_key(index));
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
        let (returned, values_of) = (code!((#(#returned),*)), code!((#(#values),*)));
        let keep = code!(#(#slots = __d::Some(#values);)*);
        let is_option = |index: usize| types::unwrap(self.params[index].ty(), "Option").is_some();
        let parse = match bound[..] {
            _ if !starts_group => code! {{
                let parsed: __d::Result<#returned> = #parse;
                let #values_of = parsed?;
                #keep
            }},
            [only] if is_option(only) => code! {{
                let parsed: __d::Result<#returned> = #parse;
                match parsed? { __d::None => false, #values_of => { #keep true } }
            }},
            _ => code! {{
                let parsed: __d::Result<__d::Option<#returned>> = #parse;
                match parsed? { __d::None => false, __d::Some(#values_of) => { #keep true } }
            }},
        };
        Some((bound, (parse, code!(#print;))))
    }

    fn unbound_params(&mut self) -> Vec<usize> {
        let all = self.params.clone();
        let listed = all.iter().filter(|param| !param.field.is_own_type && !param.is_body());
        listed.filter_map(|param| self.bind(&plain(&param.field.name))).collect()
    }

    /// `params`: every parameter, with commas. Trailing ones at their defaults are left out.
    pub(super) fn all_params(&mut self) -> Code {
        let indices = self.unbound_params();
        let (mut parse, mut print) = (code!(), code!());
        // Whether this or a later parameter must be shown; `None` if one always is.
        let mut needed = Some(code!(false));
        for (position, &index) in indices.iter().enumerate().rev() {
            let (parse_value, print_value) = self.plain_value(index, code!(print), Place::Free);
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
    pub(super) fn keyed(&mut self, arguments: &[Element]) -> Option<Code> {
        let entries: Vec<(usize, Code)> = match arguments {
            [Element::Directive(name, _)] if name == "params" => self
                .unbound_params()
                .into_iter()
                .map(|index| (index, self.plain_value(index, code!(print), Place::Keyed)))
                .collect(),
            _ => {
                let values: Vec<_> =
                    arguments.iter().map(|argument| self.value(argument, Place::Keyed)).collect();
                let single = |(indices, code): (Vec<usize>, Code)| match indices[..] {
                    [index] => Some((index, code)),
                    _ => self.fail("a `custom` directive in `struct` binds exactly one parameter"),
                };
                values.into_iter().map(|value| single(value?)).collect::<Option<_>>()?
            }
        };
        let keys: Vec<String> =
            entries.iter().map(|(index, _)| self.params[*index].field.key.clone()).collect();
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
}
