//! `rules!`.
//!
//! The macro sees only the rules. What it needs to know about an op, the compiler checks: through
//! the types that `#[op]` emits in `op/matching.rs`, and through constants that read the descriptor.

mod case;
mod model;
mod parse;
mod pattern;
mod replacement;

use crate::errors::Errors;
use crate::names::{docs_or, prefixed};
use crate::options::Runtime;
use model::{Case, Header, Rule, Rules};
use proc_macro2::TokenStream;
use syn::parse::{ParseStream, Parser};

pub(crate) fn expand(input: TokenStream) -> TokenStream {
    let errors = Errors::default();
    let parse = |input: ParseStream<'_>| parse::rules(&errors, input);
    let Rules { runtime, set, rules } = errors.ok(parse.parse2(input)).unwrap_or_default();
    let runtime = Runtime::new(runtime);
    let mut items = TokenStream::new();
    let mut sound = Vec::new();
    for rule in &rules {
        if let Some(benefit) = rule.benefit.as_ref().filter(|_| set.is_none()) {
            errors.on(benefit, "a benefit counts in a set: start the block with `set NAME;`");
        }
        let (before, name) = (errors.count(), &rule.header.name);
        let cases: TokenStream =
            rule.cases.iter().map(|it| case::expand(&errors, it, name)).collect();
        if errors.count() > before || rule.cases.is_empty() {
            items.extend(stub(rule, &runtime));
        } else {
            items.extend(functions(rule, cases, &runtime));
            sound.push(rule);
        }
    }
    items.extend(set.map(|set| rule_set(&set, &sound, &runtime)));
    errors.finish(items)
}

impl Header {
    fn attrs_named(&self, names: &[&str]) -> TokenStream {
        let is_named = |attr: &&syn::Attribute| names.iter().any(|name| attr.path().is_ident(name));
        let attrs = self.attrs.iter().filter(is_named);
        code!(#(#attrs)*)
    }
}

/// A function of the rule's name for one kind of rewriter, which calls the rule's body.
fn entry(Rule { header, root, .. }: &Rule, d: &Runtime, rewriter: TokenStream) -> TokenStream {
    let (name, body) = (&header.name, prefixed("__", &header.name));
    code! {
        fn #name<'c>(op: #root<'c>, rewriter: &mut #d::rule::#rewriter<'_, 'c>) -> #d::Option<()> {
            #body(op, rewriter)
        }
    }
}

fn functions(rule: &Rule, cases: TokenStream, d: &Runtime) -> TokenStream {
    let Rule { header: header @ Header { attrs, vis, name }, root, .. } = rule;
    let own =
        attrs.iter().filter(|attr| !attr.path().is_ident("doc") && !attr.path().is_ident("expect"));
    let (docs, entry) = (docs_or(attrs, "A rewrite rule."), entry(rule, d, code!(Rewriter)));
    let shared = header.attrs_named(&["cfg", "allow", "expect", "warn", "deny"]);
    let (body, as_op) = (prefixed("__", name), root.as_ref().map(case::as_op));
    // Most ops have no constant operand, and then one look rules out all the cases.
    let filter = (rule.cases.len() > 1 && rule.cases.iter().all(Case::needs_constant_operand))
        .then(|| {
            code!(if !__d::rule::has_constant_operand(rewriter.ir(), root) {
                return __d::None;
            })
        });
    code! {
        #docs
        #(#own)*
        #vis #entry

        #shared
        #[inline(always)]
        #[allow(irrefutable_let_patterns, unused_comparisons, unused_parens, unused_qualifications, non_snake_case)]
        #[allow(clippy::all, clippy::pedantic, clippy::nursery)]
        fn #body<'c>(typed: #root<'c>, rewriter: &mut impl #d::rule::Driver<'c>) -> #d::Option<()> {
            use #d as __d;
            let root = #as_op::untyped(typed);
            #filter
            #cases
            __d::None
        }
    }
}

/// Stands in for a rule with a mistake, so that its uses give no further errors.
fn stub(Rule { header: Header { vis, name, .. }, root, .. }: &Rule, d: &Runtime) -> TokenStream {
    let root = root.as_ref().map_or(code!(impl #d::Copy), |root| code!(#root<'c>));
    code! {
        #[allow(dead_code, missing_docs)]
        #vis fn #name<'c>(_: #root, _: &mut #d::rule::Rewriter<'_, 'c>) -> #d::Option<()> { #d::None }
    }
}

fn rule_set(Header { attrs, vis, name }: &Header, rules: &[&Rule], d: &Runtime) -> TokenStream {
    let (mut to_patterns, mut to_conversion) = (TokenStream::new(), TokenStream::new());
    for rule in rules {
        let (name, conditions) = (&rule.header.name, rule.header.attrs_named(&["cfg"]));
        let benefit = rule.benefit.as_ref().map_or(code!(1), |benefit| code!(#benefit));
        let entry = entry(rule, d, code!(ConversionRewriter));
        to_patterns.extend(code!(#conditions patterns.add_with_benefit(#benefit, #name);));
        to_conversion.extend(code! {
            #conditions { #entry conversion.pattern_with_benefit(#benefit, #name); }
        });
    }
    let (docs, own) = (
        docs_or(attrs, "A set of rewrite rules."),
        attrs.iter().filter(|attr| !attr.path().is_ident("doc")),
    );
    code! {
        #docs
        #(#own)*
        #vis const #name: #d::rule::RuleSet = #d::rule::RuleSet {
            add_to_patterns: |patterns| { let _ = &patterns; #to_patterns },
            add_to_conversion: |conversion| { let _ = &conversion; #to_conversion },
        };
    }
}
