//! The one option grammar of all the macros: `flag`, `name = value` and `name(item, ...)`.

use crate::errors::{Errors, suggestion};
use proc_macro2::{Delimiter, Group, Ident, Span, TokenStream, TokenTree};
use quote::ToTokens;
use syn::ext::IdentExt;
use syn::parse::discouraged::Speculative;
use syn::parse::{Parse, ParseStream, Parser};
use syn::punctuated::Punctuated;
use syn::{Attribute, Expr, LitStr, Meta, Token};

enum Value {
    Flag,
    Assigned(TokenStream),
    List(TokenStream),
}

/// Options are taken by name; [`finish`](Self::finish) reports those that nobody asked for.
pub struct Options<'e> {
    errors: &'e Errors,
    given: Vec<(Ident, Value)>,
    known: Vec<&'static str>,
}

impl<'e> Options<'e> {
    pub fn new(errors: &'e Errors, tokens: TokenStream) -> Self {
        let mut options = Self { errors, given: Vec::new(), known: Vec::new() };
        options.add(tokens);
        options
    }

    /// Removes every `#[name(...)]` from `attrs` and reads its options.
    pub fn take_from(errors: &'e Errors, attrs: &mut Vec<Attribute>, name: &str) -> Self {
        let mut options = Self::new(errors, TokenStream::new());
        for attr in attrs.extract_if(.., |attr| attr.path().is_ident(name)) {
            match attr.meta {
                Meta::List(list) => options.add(list.tokens),
                other => {
                    errors.on(other, format!("expected options in parentheses: `#[{name}(...)]`"))
                }
            }
        }
        options
    }

    fn add(&mut self, tokens: TokenStream) {
        let errors = self.errors;
        let parse = |input: ParseStream<'_>| {
            while !input.is_empty() {
                let Some((name, value)) = errors.ok(parse_option(input)) else {
                    skip_past_comma(input)?;
                    continue;
                };
                if self.given.iter().any(|(given, _)| *given == name) {
                    errors.at(name.span(), format!("the option `{name}` is given twice"));
                } else {
                    self.given.push((name, value));
                }
                expect_comma(errors, input)?;
            }
            Ok(())
        };
        errors.ok(parse.parse2(tokens));
    }

    /// A name that is one slip away is reported and then taken, so that nothing else fails for it.
    /// No two options of one place are that close.
    fn take(&mut self, name: &'static str) -> Option<(Ident, Value)> {
        self.known.push(name);
        let within = |slips| {
            let distance = |given: &Ident| strsim::damerau_levenshtein(&given.to_string(), name);
            self.given.iter().position(|(given, _)| distance(given) == slips)
        };
        let (given, value) = self.given.remove(within(0).or_else(|| within(1))?);
        if given != name {
            let message = format!("unknown option `{given}`; did you mean `{name}`?");
            self.errors.at(given.span(), message);
        }
        Some((given, value))
    }

    /// Reports those of `names` that are left. They are options of something else, as `why` says.
    pub fn misplaced(&mut self, names: &[&str], why: &str) {
        for (name, _) in self.given.extract_if(.., |(given, _)| names.iter().any(|n| given == n)) {
            self.errors.at(name.span(), format!("`{name}` is an option of {why}"));
        }
    }

    /// `name`
    pub fn flag(&mut self, name: &'static str) -> Option<Span> {
        let (ident, value) = self.take(name)?;
        if !matches!(value, Value::Flag) {
            self.errors.at(ident.span(), format!("`{name}` takes no value: write just `{name}`"));
        }
        Some(ident.span())
    }

    /// `name = value`
    pub fn value<T: Parse>(&mut self, name: &'static str) -> Option<T> {
        let (span, value) = self.flag_or_value(name)?;
        if value.is_none() {
            self.errors.at(span, format!("`{name}` needs a value: `{name} = ...`"));
        }
        value
    }

    /// `name` or `name = value`
    pub fn flag_or_value<T: Parse>(&mut self, name: &'static str) -> Option<(Span, Option<T>)> {
        match self.take(name)? {
            (ident, Value::Flag) => Some((ident.span(), None)),
            (ident, Value::Assigned(tokens)) => {
                Some((ident.span(), Some(self.convert(name, tokens)?)))
            }
            (ident, Value::List(_)) => {
                self.errors
                    .at(ident.span(), format!("`{name}` takes no list: write `{name} = ...`"));
                None
            }
        }
    }

    fn convert<T: Parse>(&self, name: &str, tokens: TokenStream) -> Option<T> {
        let error = match syn::parse2(tokens.clone()) {
            Ok(value) => return Some(value),
            Err(error) => error,
        };
        let text = syn::parse2::<LitStr>(tokens.clone()).ok();
        let unquoted = text.as_ref().and_then(|text| text.parse().ok());
        let message = match text {
            Some(text) if unquoted.is_some() => {
                format!("`{name}` takes no quotes: write `{name} = {}`", text.value())
            }
            None if syn::parse2::<T>(quote::quote!("")).is_ok() => {
                format!("`{name}` takes a string: put this in quotes")
            }
            _ => format!("this cannot be the value of `{name}`: {error}"),
        };
        self.errors.on(tokens, message);
        unquoted
    }

    /// `name(item, ...)`
    pub fn list<T: Parse>(&mut self, name: &'static str) -> Vec<T> {
        let Some((ident, value)) = self.take(name) else { return Vec::new() };
        if !matches!(value, Value::List(_)) {
            self.errors.at(ident.span(), format!("`{name}` takes a list: write `{name}(...)`"));
        }
        let parse = |tokens| Punctuated::<T, Token![,]>::parse_terminated.parse2(tokens);
        let items = match value {
            Value::Flag => None,
            Value::List(tokens) => self.errors.ok(parse(tokens)),
            Value::Assigned(tokens) => match tokens.clone().into_iter().next() {
                Some(TokenTree::Group(items)) => parse(items.stream()).ok(),
                _ => parse(tokens).ok(),
            },
        };
        items.into_iter().flatten().collect()
    }

    /// `crate = path`, for when the runtime crate is renamed or re-exported.
    pub fn runtime(&mut self) -> Runtime {
        Runtime::new(self.value("crate"))
    }

    pub fn finish(self) {
        for (name, _) in &self.given {
            let hint = suggestion(&name.to_string(), &self.known);
            self.errors.at(name.span(), format!("unknown option `{name}`{hint}"));
        }
    }
}

/// Passes the comma after an entry. If it is missing, goes on with the next entry all the same.
pub fn expect_comma(errors: &Errors, input: ParseStream<'_>) -> syn::Result<()> {
    if !input.is_empty() && input.parse::<Option<Token![,]>>()?.is_none() {
        errors.at(input.span(), "expected `,` before this");
        if !input.peek(Ident::peek_any) {
            skip_past_comma(input)?;
        }
    }
    Ok(())
}

pub fn skip_past_comma(input: ParseStream<'_>) -> syn::Result<()> {
    while !input.is_empty() && input.parse::<Option<Token![,]>>()?.is_none() {
        input.parse::<TokenTree>()?;
    }
    Ok(())
}

fn parse_option(input: ParseStream<'_>) -> syn::Result<(Ident, Value)> {
    let expected = "expected an option: `name`, `name = value` or `name(item, ...)`";
    let name = Ident::parse_any(input).map_err(|e| syn::Error::new(e.span(), expected))?;
    let value = if input.parse::<Option<Token![=]>>()?.is_some() {
        Value::Assigned(parse_value(input)?)
    } else if input.peek(syn::token::Paren) {
        let items;
        syn::parenthesized!(items in input);
        Value::List(items.parse()?)
    } else {
        Value::Flag
    };
    Ok((name, value))
}

/// A type or an expression, either of which may hold commas.
fn parse_value(input: ParseStream<'_>) -> syn::Result<TokenStream> {
    let is_array = input.cursor().group(Delimiter::Bracket).is_some_and(|(items, ..)| {
        Punctuated::<Expr, Token![,]>::parse_terminated.parse2(items.token_stream()).is_ok()
    });
    if is_array {
        return input.parse::<Expr>().map(ToTokens::into_token_stream);
    }
    let as_type = input.fork();
    match as_type.parse::<syn::Type>() {
        Ok(ty) if as_type.is_empty() || as_type.peek(Token![,]) => {
            input.advance_to(&as_type);
            Ok(ty.into_token_stream())
        }
        _ => input.parse::<syn::Expr>().map(ToTokens::into_token_stream),
    }
}

/// The expression of `default` or `default = value`. A closure gets `ctx`.
pub fn default_value(option: Span, value: Option<Expr>) -> TokenStream {
    match value {
        Some(Expr::Group(fragment)) => default_value(option, Some(*fragment.expr)),
        Some(Expr::Closure(from_context)) => code!(__d::from_context(ctx, #from_context)),
        Some(value) => value.into_token_stream(),
        None => quote::quote_spanned!(option=> __d::Default::default()),
    }
}

/// The path of the runtime crate's hidden module. Generated code calls it `__d`.
pub struct Runtime(TokenStream);

impl Runtime {
    pub fn new(path: Option<syn::Path>) -> Self {
        let path = path.map_or_else(|| quote::quote!(::dialekt), ToTokens::into_token_stream);
        Self(quote::quote!(#path::__private))
    }

    /// The tokens with `__d` replaced by the path, for use outside a [`scope`](Self::scope).
    pub fn spell_out(&self, tokens: TokenStream) -> TokenStream {
        let spell = |token| match token {
            TokenTree::Ident(name) if name == "__d" => self.0.clone(),
            TokenTree::Group(group) => {
                Group::new(group.delimiter(), self.spell_out(group.stream())).into_token_stream()
            }
            other => other.into(),
        };
        tokens.into_iter().map(spell).collect()
    }

    /// Puts `items` in an anonymous constant, where `__d` is in scope.
    pub fn scope(&self, items: TokenStream) -> TokenStream {
        code! {
            #[allow(deprecated, non_snake_case, unused_qualifications, clippy::all, clippy::pedantic, clippy::nursery)]
            const _: () = {
                use #self as __d;
                #items
            };
        }
    }
}

impl ToTokens for Runtime {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        self.0.to_tokens(tokens);
    }
}
