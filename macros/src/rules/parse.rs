//! Reads a `rules!` block. After a mistake it goes on with the next rule.

use super::model::*;
use crate::errors::{Errors, nearest};
use proc_macro2::{Ident, Span, TokenTree};
use syn::parse::{ParseStream, Result};
use syn::token::{Brace, Bracket, Paren};
use syn::{Attribute, Error, Expr, ExprLit, Lit, LitInt, Meta, Pat, Path, Token};

mod keyword {
    syn::custom_keyword!(set);
    syn::custom_keyword!(None);
    syn::custom_keyword!(Some);
}

pub fn rules(errors: &Errors, input: ParseStream<'_>) -> Result<Rules> {
    let mut rules = Rules::default();
    statements(errors, input, |input| {
        if input.peek(Token![crate]) {
            let _: (Token![crate], Token![=]) = (input.parse()?, input.parse()?);
            rules.runtime = Some(input.parse()?);
            return end_of_statement(input);
        }
        let (attrs, vis) = (Attribute::parse_outer(input)?, input.parse()?);
        if input.peek(keyword::set) && input.peek2(syn::Ident) {
            let set: keyword::set = input.parse()?;
            if rules.set.is_some() || !rules.rules.is_empty() {
                errors.at(set.span, "a block is one set, which is named before its rules");
            }
            rules.set = Some(Header { attrs, vis, name: input.parse()? });
            return end_of_statement(input);
        } else if !input.peek(syn::Ident) || !input.peek2(Token![:]) || input.peek2(Token![::]) {
            return Err(input.error("expected a rule: `name: Op(x, y) => replacement;`"));
        }
        let mut header = Header { attrs, vis, name: input.parse()? };
        input.parse::<Token![:]>()?;
        let benefit = take_benefit(errors, &mut header.attrs);
        let (mut rule, before) =
            (Rule { header, benefit, root: None, cases: Vec::new() }, errors.count());
        let outcome = cases(errors, input, &mut rule);
        if outcome.is_err() || errors.count() > before {
            rule.cases.clear();
        }
        rules.rules.push(rule);
        outcome
    })?;
    Ok(rules)
}

/// Reads to the end. After an error, skips past the next `;`.
fn statements(
    errors: &Errors,
    input: ParseStream<'_>,
    mut statement: impl FnMut(ParseStream<'_>) -> Result<()>,
) -> Result<()> {
    use syn::parse::discouraged::Speculative;
    while !input.is_empty() {
        // A fork that has failed may have left tokens in a group, which syn would report again.
        let fork = input.fork();
        if errors.ok(statement(&fork)).is_some() {
            input.advance_to(&fork);
            continue;
        }
        while !input.is_empty() && !eat::<Token![;]>(input) {
            input.parse::<TokenTree>()?;
        }
    }
    Ok(())
}

fn eat<T: syn::parse::Parse + syn::token::Token>(input: ParseStream<'_>) -> bool {
    matches!(input.parse::<Option<T>>(), Ok(Some(_)))
}

fn end_of_statement(input: ParseStream<'_>) -> Result<()> {
    if input.is_empty() { Ok(()) } else { input.parse::<Token![;]>().map(drop) }
}

/// Items with commas between them, up to the end.
fn separated<T>(
    input: ParseStream<'_>,
    mut item: impl FnMut(ParseStream<'_>) -> Result<T>,
) -> Result<Vec<T>> {
    let mut items = Vec::new();
    while !input.is_empty() {
        items.push(item(input)?);
        if !input.is_empty() {
            input.parse::<Token![,]>()?;
        }
    }
    Ok(items)
}

/// `(a, b)`, with the span of the parentheses.
fn parenthesized<T>(
    input: ParseStream<'_>,
    item: impl FnMut(ParseStream<'_>) -> Result<T>,
) -> Result<(Span, Vec<T>)> {
    let items;
    let span = syn::parenthesized!(items in input).span.join();
    Ok((span, separated(&items, item)?))
}

fn bracketed<T>(
    input: ParseStream<'_>,
    item: impl FnMut(ParseStream<'_>) -> Result<T>,
) -> Result<(Span, Vec<T>)> {
    let items;
    let span = syn::bracketed!(items in input).span.join();
    Ok((span, separated(&items, item)?))
}

fn take_benefit(errors: &Errors, attrs: &mut Vec<Attribute>) -> Option<LitInt> {
    let is_benefit = |attr: &mut Attribute| {
        let name = attr.path().get_ident().map(Ident::to_string);
        name.is_some_and(|name| nearest(&name, ["benefit"].into_iter()).is_some())
    };
    let mut benefit = None;
    for attr in attrs.extract_if(.., is_benefit) {
        let name = last_name(attr.path());
        match &attr.meta {
            _ if name != "benefit" => {
                errors.on(name, format!("unknown attribute `{name}`; did you mean `benefit`?"))
            }
            _ if benefit.is_some() => errors.on(name, "the benefit is given twice"),
            Meta::NameValue(syn::MetaNameValue {
                value: Expr::Lit(ExprLit { lit: Lit::Int(number), .. }),
                ..
            }) => benefit = Some(number.clone()),
            other => errors.on(other, "a benefit is a whole number: write `#[benefit = 2]`"),
        }
    }
    benefit
}

/// One case, or several in braces.
fn cases(errors: &Errors, input: ParseStream<'_>, rule: &mut Rule) -> Result<()> {
    let mut add = |input: ParseStream<'_>| {
        let root = root_of(&input.fork())?;
        let first = rule.root.get_or_insert_with(|| root.clone());
        if last_name(first) != last_name(&root) {
            let why = format!("the cases of a rule apply to one op, here `{}`", last_name(first));
            return Err(Error::new_spanned(root, why + ": start another rule"));
        }
        rule.cases.push(case(input)?);
        Ok(())
    };
    if !input.peek(Brace) {
        return add(input);
    }
    let cases;
    let braces = syn::braced!(cases in input);
    if cases.is_empty() {
        errors.at(braces.span.join(), "a rule needs a case: `Op(x, y) => replacement;`");
    }
    statements(errors, &cases, add)?;
    eat::<Token![;]>(input);
    Ok(())
}

fn root_of(input: ParseStream<'_>) -> Result<Path> {
    binder(input)?;
    let error = input.error("a rule starts with the op that it replaces: `Op(x, y) => ...`");
    Path::parse_mod_style(input).ok().filter(|path| is_capitalized(last_name(path))).ok_or(error)
}

fn case(input: ParseStream<'_>) -> Result<Case> {
    let root = pattern(input)?;
    let guard = eat::<Token![if]>(input).then(|| input.parse()).transpose()?;
    if !eat::<Token![=>]>(input) {
        let expected = if guard.is_some() { "expected `=>`" } else { "expected `=>` or `if`" };
        return Err(input.error(expected));
    }
    if !input.peek(Brace) {
        let replacement = replacement(input)?;
        end_of_statement(input)?;
        return Ok(Case { root, guard, steps: Vec::new(), replacement });
    }
    let block;
    syn::braced!(block in input);
    let (steps, replacement) = steps(&block)?;
    eat::<Token![;]>(input);
    Ok(Case { root, guard, steps, replacement })
}

/// `name @`
fn binder(input: ParseStream<'_>) -> Result<Option<Ident>> {
    let name = input.peek2(Token![@]).then(|| input.parse()).transpose()?;
    Ok(name.filter(|_| eat::<Token![@]>(input)))
}

/// Whether a name that a rule could bind is next, and not the start of a path or a call.
fn is_name_next(input: ParseStream<'_>) -> bool {
    let name = input.fork().parse::<Ident>().ok();
    name.is_some_and(|name| !is_capitalized(&name))
        && !input.peek2(Token![::])
        && !input.peek2(Paren)
}

/// A name, or `_`.
fn name_or_wildcard(input: ParseStream<'_>) -> Result<Option<Ident>> {
    if eat::<Token![_]>(input) { Ok(None) } else { input.parse().map(Some) }
}

fn pattern(input: ParseStream<'_>) -> Result<Pattern> {
    let mut name = binder(input)?;
    let span = input.span();
    let shape = if input.peek(Token![_]) || name.is_none() && is_name_next(input) {
        name = name.or(name_or_wildcard(input)?);
        Shape::Any
    } else if eat::<Token![const]>(input) {
        constant_pattern(input)?
    } else if input.peek(Bracket) {
        list_pattern(input)?
    } else if eat::<keyword::None>(input) {
        Shape::Optional(None)
    } else if eat::<keyword::Some>(input) {
        Shape::Optional(Some(Box::new(sole(input, pattern)?)))
    } else if input.peek(Lit) {
        return Err(input.error("write `const` before a constant"));
    } else {
        Shape::Op(op_form(input, pattern, Pat::parse_multi)?)
    };
    let mut ty = TypePattern::default();
    if eat::<Token![:]>(input) {
        let is_named = is_name_next(input) || input.peek(Token![_]);
        ty.name = if is_named { name_or_wildcard(input)? } else { None };
        ty.constraint =
            (!is_named || eat::<Token![@]>(input)).then(|| input.parse()).transpose()?;
    }
    Ok(Pattern { span, name, shape, ty })
}

/// `(item)`
fn sole<T>(input: ParseStream<'_>, item: fn(ParseStream<'_>) -> Result<T>) -> Result<T> {
    let (span, items) = parenthesized(input, item)?;
    let [only] = items.try_into().map_err(|_| Error::new(span, "`Some` holds one value"))?;
    Ok(only)
}

fn constant_pattern(input: ParseStream<'_>) -> Result<Shape> {
    if !is_name_next(input) && !input.peek(Token![_]) {
        return input.parse().map(Shape::Literal);
    }
    let name = name_or_wildcard(input)?;
    Ok(Shape::Constant(name, eat::<Token![@]>(input).then(|| input.parse()).transpose()?))
}

fn list_pattern(input: ParseStream<'_>) -> Result<Shape> {
    let (mut items, mut rest) = (Vec::new(), None);
    bracketed(input, |input| {
        if !(input.peek(Token![..]) || input.peek2(Token![@]) && input.peek3(Token![..])) {
            return pattern(input).map(|item| items.push(item));
        }
        let (name, dots) = (binder(input)?, input.parse::<Token![..]>()?);
        match rest.replace(Rest { position: items.len(), name }) {
            Some(_) => Err(Error::new_spanned(dots, "a list has one `..` at most")),
            None => Ok(()),
        }
    })?;
    Ok(Shape::List(items, rest))
}

fn op_form<Operand, Value>(
    input: ParseStream<'_>,
    operand: fn(ParseStream<'_>) -> Result<Operand>,
    value: fn(ParseStream<'_>) -> Result<Value>,
) -> Result<OpForm<Operand, Value>> {
    let expected = input.error("expected a name, `_`, `const`, a list or an op");
    let path = Path::parse_mod_style(input).map_err(|_| expected)?;
    let name = last_name(&path);
    if !is_capitalized(name) {
        let why = format!("`{name}` is not an op: call functions in a guard, after `if`");
        return Err(Error::new_spanned(path, why));
    } else if !input.peek(Paren) {
        let why = format!("an op needs its operands: write `{name}(..)`, or `{name}()` for none");
        return Err(Error::new_spanned(path, why));
    }
    let (mut operands, mut rest) = (Vec::new(), None);
    let (parentheses, _) = parenthesized(input, |input| {
        if rest.is_some() {
            return Err(input.error("`..` stands for the last operands, so nothing follows it"));
        }
        rest = input.parse::<Option<Token![..]>>()?.map(|dots| dots.spans[0]);
        operands.extend(rest.is_none().then(|| operand(input)).transpose()?);
        Ok(())
    })?;
    let attributes = if input.peek(Brace) { attributes(input, value)? } else { Vec::new() };
    let result = eat::<Token![.]>(input).then(|| input.parse()).transpose()?;
    Ok(OpForm { path, operands, rest, parentheses, attributes, result })
}

/// `{ name: value, name }`
fn attributes<Value>(
    input: ParseStream<'_>,
    value: fn(ParseStream<'_>) -> Result<Value>,
) -> Result<Vec<(Ident, Value)>> {
    let (entries, mut seen);
    syn::braced!(entries in input);
    seen = Vec::new();
    separated(&entries, |input| {
        let name: Ident = input.fork().parse()?;
        if seen.contains(&name) {
            return Err(input.error(format!("the attribute `{name}` is given twice")));
        } else if input.peek2(Token![=]) {
            return Err(input.error(format!("an attribute takes a colon: `{name}: ...`")));
        } else if input.peek2(Token![:]) {
            let _: (Ident, Token![:]) = (input.parse()?, input.parse()?);
        }
        seen.push(name.clone());
        Ok((name, value(input)?))
    })
}

/// Whether a path that starts with a capital is next, and is no method of a type: `I32::build`.
fn capitalized_path(input: ParseStream<'_>) -> bool {
    Path::parse_mod_style(&input.fork()).is_ok_and(|path| is_capitalized(last_name(&path)))
}

fn term(input: ParseStream<'_>) -> Result<Term> {
    let span = input.span();
    Ok(if eat::<Token![const]>(input) {
        Term::Constant(span, input.parse()?, types(input)?)
    } else if input.peek(Bracket) {
        let (span, items) = bracketed(input, term)?;
        if items.is_empty() { Term::Nothing(span) } else { Term::List(span, items) }
    } else if eat::<keyword::None>(input) {
        Term::Nothing(span)
    } else if eat::<keyword::Some>(input) {
        sole(input, term)?
    } else if input.peek(Lit) {
        return Err(input.error("write `const` before a constant"));
    } else if input.peek(Token![_]) {
        return Err(input.error("`_` has no value: give it a name in the pattern"));
    } else if capitalized_path(input) {
        let op = op_form(input, term, |input| input.parse())?;
        if let Some(dots) = op.rest {
            return Err(Error::new(dots, "a new op needs all its operands"));
        }
        Term::Op(op, types(input)?)
    } else {
        Term::Rust(input.parse()?)
    })
}

/// `: type` or `: (type, type)`
fn types(input: ParseStream<'_>) -> Result<Option<Vec<TypeTerm>>> {
    let one = |input: ParseStream<'_>| match input.parse()? {
        Expr::Path(path) if is_capitalized(last_name(&path.path)) => Ok(TypeTerm::Fixed(path.path)),
        other => Ok(TypeTerm::Rust(Box::new(other))),
    };
    match eat::<Token![:]>(input) {
        false => Ok(None),
        true if input.peek(Paren) => Ok(Some(parenthesized(input, one)?.1)),
        true => Ok(Some(vec![one(input)?])),
    }
}

fn replacement(input: ParseStream<'_>) -> Result<Replacement> {
    let item = |input: ParseStream<'_>| (!eat::<Token![_]>(input)).then(|| term(input)).transpose();
    if !input.peek(Paren) {
        return item(input).map(Replacement::Whole);
    }
    parenthesized(input, item).map(|(span, items)| Replacement::ByField(span, items))
}

/// The inside of `=> { ... }`. Without a last value, it replaces no results.
fn steps(input: ParseStream<'_>) -> Result<(Vec<Step>, Replacement)> {
    let mut steps = Vec::new();
    while !input.is_empty() {
        if eat::<Token![let]>(input) {
            let is_tuple = input.peek(Paren);
            let names = match is_tuple {
                true => parenthesized(input, name_or_wildcard)?.1,
                false => vec![name_or_wildcard(input)?],
            };
            input.parse::<Token![=]>()?;
            steps.push(Step { names: Some(names), is_tuple, term: term(input)? });
            input.parse::<Token![;]>()?;
            continue;
        }
        let span = input.span();
        match replacement(input)? {
            last if input.is_empty() => return Ok((steps, last)),
            Replacement::Whole(Some(term @ Term::Op(..))) => {
                steps.push(Step { names: None, is_tuple: false, term })
            }
            _ => return Err(Error::new(span, "only `let` and ops come before the last value")),
        }
        input.parse::<Token![;]>()?;
    }
    Ok((steps, Replacement::ByField(input.span(), Vec::new())))
}
