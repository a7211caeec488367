//! `dialect!`: the one place where entities are registered.

use crate::errors::{Errors, nearest, suggestion};
use crate::names::{self, docs_or};
use crate::options::{Runtime, expect_comma, skip_past_comma};
use proc_macro2::{Ident, TokenStream};
use quote::{ToTokens, quote_spanned};
use syn::ext::IdentExt;
use syn::parse::{ParseStream, Parser};

use syn::spanned::Spanned;
use syn::{Attribute, Expr, LitStr, Path, Token, Visibility};

const GROUP_KEYS: [&str; 4] = ["types", "attrs", "ops", "crate"];
const DIALECT_KEYS: [&str; 10] = [
    "groups",
    "interfaces",
    "depends_on",
    "constants",
    "materialize",
    "on_load",
    "unknown_ops",
    "syntax",
    "version",
    "upgrade",
];

/// The keys that take one value, and not a list.
const VALUE_KEYS: [&str; 7] =
    ["crate", "materialize", "on_load", "unknown_ops", "syntax", "version", "upgrade"];

/// An entry of a list, with any `cfg` on it.
struct Member {
    attrs: Vec<Attribute>,
    path: Path,
}

enum Kind {
    /// With its namespace.
    Dialect(LitStr),
    /// With the dialect that it adds to.
    Extension(Path),
    Group,
}

impl Kind {
    /// What follows the name, which for a group is the word `group` and is replaced.
    fn parse(errors: &Errors, name: &mut Ident, input: ParseStream<'_>) -> syn::Result<Self> {
        if name == "group" && input.peek(syn::Ident) {
            *name = input.parse()?;
            return Ok(Self::Group);
        }
        if input.peek(syn::Ident) {
            let word: Ident = input.parse()?;
            if word != "extends" {
                let hint = suggestion(&word.to_string(), ["extends"]);
                errors.at(word.span(), format!("unknown word `{word}`{hint}"));
            }
            return input.parse().map(Self::Extension);
        }
        if !input.peek(syn::token::Paren) {
            let namespace = names::snake_case(&names::plain(name));
            errors.at(
                name.span(),
                format!("a dialect needs its namespace: `{name}(\"{namespace}\") {{ ... }}`"),
            );
            return Ok(Self::Dialect(LitStr::new(&namespace, name.span())));
        }
        let inner;
        syn::parenthesized!(inner in input);
        let namespace = inner.parse::<LitStr>()?;
        if !names::is_keyword(&namespace.value()) || namespace.value().contains('.') {
            errors.on(&namespace, "a namespace starts with a letter or `_`, and goes on with letters, digits, `_` and `$`");
        }
        Ok(Self::Dialect(namespace))
    }

    /// Why it cannot have a key that a dialect has.
    fn refusal(&self, key: &str) -> Option<String> {
        match self {
            Self::Group if DIALECT_KEYS.contains(&key) => {
                Some(format!("a group cannot have `{key}`: move it to the dialect"))
            }
            Self::Extension(_) if ["unknown_ops", "version", "upgrade"].contains(&key) => {
                Some(format!("an extension cannot have `{key}`: its base decides that"))
            }
            _ => None,
        }
    }
}

/// The `'static` form of an entry of `types`, `attrs` or `ops`, as the trait for that list.
fn listed(key: &str, path: &Path) -> TokenStream {
    let list = match key {
        "types" => "ListedType",
        "attrs" => "ListedAttr",
        _ => "ListedOp",
    };
    let list = Ident::new(list, path.span());
    match may_be_enum(key, path) {
        true => {
            quote_spanned!(path.span()=> <<fn(&'static ()) -> #path as __d::Returns>::Output as __d::#list>)
        }
        false => quote_spanned!(path.span()=> <#path<'static> as __d::#list>),
    }
}

/// An enum, which has no lifetime, stands for its attribute. The spelling that suits both gives
/// vaguer errors, so it is kept for the names that do not say what they are.
fn may_be_enum(key: &str, path: &Path) -> bool {
    key == "attrs" && !spelling(path).ends_with("Attr")
}

struct Definition {
    attrs: Vec<Attribute>,
    vis: Visibility,
    name: Ident,
    kind: Kind,
    lists: Vec<(String, Vec<Member>)>,
    values: Vec<(String, Expr)>,
}

pub fn expand(input: TokenStream) -> TokenStream {
    let errors = Errors::default();
    let definition =
        errors.ok((|input: ParseStream<'_>| Definition::parse(&errors, input)).parse2(input));
    let generated = definition.map(|definition| definition.expand(&errors));
    errors.finish(generated.unwrap_or_default())
}

fn spelling(path: &Path) -> String {
    let names: Vec<String> =
        path.segments.iter().map(|segment| segment.ident.to_string()).collect();
    names.join("::")
}

fn parse_members(errors: &Errors, key: &str, body: ParseStream<'_>) -> syn::Result<Vec<Member>> {
    let member = |input: ParseStream<'_>| -> syn::Result<_> {
        Ok(Member { attrs: Attribute::parse_outer(input)?, path: input.parse()? })
    };
    if !body.peek(syn::token::Bracket) {
        errors.at(body.span(), format!("`{key}` takes a list: write `{key}: [...]`"));
        return Ok(vec![member(body)?]);
    }
    let (items, mut members);
    syn::bracketed!(items in body);
    members = Vec::new();
    while !items.is_empty() {
        match errors.ok(member(&items)) {
            Some(member) => {
                members.push(member);
                expect_comma(errors, &items)?;
            }
            None => skip_past_comma(&items)?,
        }
    }
    Ok(members)
}

impl Definition {
    fn parse(errors: &Errors, input: ParseStream<'_>) -> syn::Result<Self> {
        let (attrs, vis) = (Attribute::parse_outer(input)?, input.parse()?);
        let mut name: Ident = input.parse()?;
        let kind = Kind::parse(errors, &mut name, input)?;
        let mut definition = Self { attrs, vis, name, kind, lists: Vec::new(), values: Vec::new() };
        let body;
        syn::braced!(body in input);
        while !body.is_empty() {
            match errors.ok(definition.parse_entry(errors, &body)) {
                Some(()) => expect_comma(errors, &body)?,
                None => skip_past_comma(&body)?,
            }
        }
        Ok(definition)
    }

    fn parse_entry(&mut self, errors: &Errors, body: ParseStream<'_>) -> syn::Result<()> {
        let ident = Ident::parse_any(body)?;
        if body.parse::<Option<Token![:]>>()?.is_none() {
            errors.at(ident.span(), format!("expected `:` after `{ident}`"));
            body.parse::<Option<Token![=]>>()?;
        }
        let mut key = ident.to_string();
        let of_dialect = DIALECT_KEYS.into_iter().filter(|key| self.kind.refusal(key).is_none());
        let known = GROUP_KEYS.into_iter().chain(of_dialect);
        if !known.clone().any(|known| known == key) {
            let message = self.kind.refusal(&key).unwrap_or_else(|| {
                format!("unknown key `{key}`{}", suggestion(&key, known.clone()))
            });
            errors.at(ident.span(), message);
            let Some(meant) = nearest(&key, known) else { return body.parse::<Expr>().map(drop) };
            key = meant.into();
        }
        if self
            .lists
            .iter()
            .map(|list| &list.0)
            .chain(self.values.iter().map(|value| &value.0))
            .any(|seen| *seen == key)
        {
            errors.at(ident.span(), format!("`{key}` is given twice"));
        }
        if VALUE_KEYS.contains(&key.as_str()) {
            self.values.push((key, body.parse()?));
            return Ok(());
        }
        let mut members: Vec<Member> = Vec::new();
        for mut member in parse_members(errors, &key, body)? {
            if let Some(last) = member.path.segments.last_mut() {
                last.arguments = syn::PathArguments::None;
            }
            let is_same = |other: &Member| {
                other.attrs.is_empty() && spelling(&other.path) == spelling(&member.path)
            };
            if member.attrs.is_empty() && members.iter().any(is_same) {
                errors.on(&member.path, format!("`{}` is listed twice", spelling(&member.path)));
            } else {
                members.push(member);
            }
        }
        self.lists.push((key, members));
        Ok(())
    }

    fn value(&self, key: &str) -> Option<&Expr> {
        self.values.iter().find(|value| value.0 == key).map(|value| &value.1)
    }

    /// The call of the builder's method that `choices` gives for the word after `key`.
    fn policy(
        &self,
        errors: &Errors,
        key: &str,
        choices: &[(&'static str, &str)],
    ) -> Option<TokenStream> {
        let policy = self.value(key)?;
        let word = policy.to_token_stream().to_string();
        let Some((_, method)) = choices.iter().find(|choice| choice.0 == word) else {
            let hint = suggestion(&word, choices.iter().map(|choice| choice.0));
            errors.on(policy, format!("unknown policy `{word}`{hint}"));
            return None;
        };
        let method = Ident::new(method, self.name.span());
        Some(code!(dialect.#method();))
    }

    /// `make` of each member of a list, at the member's place and under its `cfg`.
    fn each(&self, key: &str, make: impl Fn(&Path) -> TokenStream) -> Vec<TokenStream> {
        let members = self.lists.iter().filter(|list| list.0 == key).flat_map(|list| &list.1);
        let conditional = |Member { attrs, path }: &Member| {
            let made = make(path);
            code!(#(#attrs)* #made)
        };
        members.map(conditional).collect()
    }

    fn expand(&self, errors: &Errors) -> TokenStream {
        let Self { attrs, vis, name, .. } = self;
        let runtime = Runtime::new(
            self.value("crate").and_then(|path| errors.ok(syn::parse2(path.to_token_stream()))),
        );
        let (dialect, registration) = match &self.kind {
            Kind::Group => (quote_spanned!(name.span()=> <#name as __d::Member>::DIALECT), code!()),
            _ => (code!(__d::DialectLink::to::<#name>()), self.dialect_impls(errors)),
        };
        let lists = ["types", "attrs", "ops"];
        let membership = lists.into_iter().flat_map(|key| {
            self.each(key, |path| {
                let header = match may_be_enum(key, path) {
                    true => quote_spanned!(path.span()=> __d::ListedIn<__Place> for fn(&'static ()) -> #path),
                    false => quote_spanned!(path.span()=> __d::InDialect for #path<'_>),
                };
                quote_spanned!(path.span()=> impl #header { const DIALECT: __d::DialectLink = #dialect; })
            })
        });
        let [types, attrs_, ops] = lists.map(|key| {
            self.each(key, |path| listed(key, path).into_iter().chain(code!(::DEF)).collect())
        });
        let add_ops = (!ops.is_empty()).then(|| code!(dialect.add_ops(const { &[#(#ops),*] });));
        let mnemonics = lists.map(|key| {
            let entries = self.each(key, |path| {
                let (listed, name) = (listed(key, path), spelling(path));
                code!(#listed::MNEMONIC, #name)
            });
            code!(&[#(#entries),*])
        });
        let impls = runtime.scope(code! {
            #[allow(dead_code)]
            pub enum __Place {}

            #(#membership)*

            impl __d::DialectGroup for #name {
                const MNEMONICS: __d::Mnemonics = [#(#mnemonics),*];

                fn add_members(dialect: &mut __d::DialectBuilder) {
                    dialect.add_types(const { &[#(#types),*] });
                    dialect.add_attrs(const { &[#(#attrs_),*] });
                    #add_ops
                }
            }

            #registration
        });
        let others = attrs.iter().filter(|attr| !attr.path().is_ident("doc"));
        let docs = match &self.kind {
            Kind::Dialect(namespace) => {
                docs_or(attrs, &format!("The `{}` dialect.", namespace.value()))
            }
            Kind::Extension(base) => {
                docs_or(attrs, &format!("More members of the dialect `{}`.", spelling(base)))
            }
            Kind::Group => docs_or(attrs, "A group of a dialect's entities."),
        };
        let conditions = attrs.iter().filter(|attr| attr.path().is_ident("cfg"));
        let definition = quote_spanned!(name.span()=> #vis struct #name;);
        code! {
            #docs
            #(#others)*
            #[derive(#runtime::Clone, #runtime::Copy, #runtime::Debug)]
            #definition

            #(#conditions)*
            #[allow(elided_lifetimes_in_paths)]
            #impls
        }
    }

    /// The constants of `Dialect` that say which it is, and the mnemonics that are taken.
    fn identity(&self) -> (TokenStream, TokenStream) {
        match &self.kind {
            Kind::Dialect(namespace) => {
                (code!(const NAME: &'static __d::str = #namespace;), code!(&[]))
            }
            Kind::Extension(base) => {
                let base = quote_spanned!(base.span()=> <#base as __d::Dependency>);
                let constants = code! {
                    const NAME: &'static __d::str = #base::LINK.name;
                    const BASE: __d::Option<__d::DialectLink> = __d::Some(#base::LINK);
                };
                (constants, code!(#base::MNEMONICS))
            }
            Kind::Group => Default::default(),
        }
    }

    fn dialect_impls(&self, errors: &Errors) -> TokenStream {
        let name = &self.name;
        let (identity, base_mnemonics) = self.identity();
        let doc = names::doc_text(&self.attrs);
        let group = |path: &Path| quote_spanned!(path.span()=> <#path as __d::DialectGroup>);
        let in_dialect = self
            .each("groups", |path| code!(impl __d::InDialect for #path { const DIALECT: __d::DialectLink = __d::DialectLink::to::<#name>(); }));
        let mnemonics =
            self.each("groups", |path| group(path).into_iter().chain(code!(::MNEMONICS)).collect());
        let mut steps = self.each("groups", |path| {
            group(path).into_iter().chain(code!(::add_members(dialect);)).collect()
        });
        steps.extend(self.each("interfaces", |path| {
            let implementation = crate::interface::implementation(code!(#name), path);
            code!(dialect.add_interface(#implementation());)
        }));
        steps.extend(self.each("depends_on", |path| {
            let dependency = quote_spanned!(path.span()=> <#path as __d::Dependency>);
            code!(#dependency::add_to(dialect);)
        }));
        steps.extend(self.value("on_load").map(|hook| code!(dialect.on_load(#hook);)));
        steps.extend(self.value("version").map(|version| code!(dialect.set_version(#version);)));
        steps.extend(self.value("upgrade").map(|hook| code!(dialect.set_upgrade(#hook);)));
        if let Some(hook) = self.value("upgrade").filter(|_| self.value("version").is_none()) {
            errors.on(hook, "`upgrade` runs on files of older versions: add `version: 1`");
        }
        steps.extend(self.value("materialize").map(|hook| code!(dialect.add_materializer(#hook);)));
        steps.extend(self.each("constants", |path| {
            let def = quote_spanned!(path.span()=> <#path<'static> as __d::ListedOp>::DEF);
            code!(dialect.add_materializer(|builder, value, ty| __d::materialize_as(builder, #def, value, ty));)
        }));
        let unknown_ops = [("allowed", "allow_unknown_ops"), ("unregistered", "mark_partial")];
        steps.extend(self.policy(errors, "unknown_ops", &unknown_ops));
        steps.extend(self.policy(errors, "syntax", &[("pure", "mark_syntax_pure")]));
        let check = quote_spanned! {name.span()=>
            const _: () = match __d::find_duplicate::<{ __d::mnemonic_table_size(__BASE, __MNEMONICS) }>(__BASE, __MNEMONICS) {
                __d::Some(message) => ::core::panic!("{}", message.as_str()),
                __d::None => {}
            };
        };
        let builtin_check = matches!(self.kind, Kind::Extension(_)).then(|| quote_spanned! {name.span()=>
            const _: () = ::core::assert!(
                !__d::adds_builtin_entities(<#name as __d::Dialect>::NAME, __MNEMONICS),
                "the builtin dialect takes further ops only: its types and attributes have no prefix, so put new ones in a dialect of your own",
            );
        });
        let constants = self.each("constants", |path| {
            let message = format!("`{}` cannot hold folded constants: give it `traits(ConstantLike)`", spelling(path));
            quote_spanned!(path.span()=> const _: () = ::core::assert!(__d::is_constant_like(<#path<'static> as __d::ListedOp>::DEF), #message);)
        });
        code! {
            #(#in_dialect)*

            const __MNEMONICS: &[__d::Mnemonics] = &[<#name as __d::DialectGroup>::MNEMONICS, #(#mnemonics),*];
            const __BASE: &[__d::Mnemonics] = #base_mnemonics;
            #check
            #builtin_check
            #(#constants)*

            impl __d::Dialect for #name {
                #identity
                const GROUP_MNEMONICS: &'static [__d::Mnemonics] = __MNEMONICS;

                fn initialize(dialect: &mut __d::DialectBuilder) {
                    dialect.set_doc(#doc);
                    <#name as __d::DialectGroup>::add_members(dialect);
                    #(#steps)*
                }
            }

            impl __d::Model for #name {
                type Class = __d::DialectClass;
                type At<'c> = #name;

                #[inline]
                fn wrap<'c>(_: <Self::Class as __d::Class>::Handle<'c>) -> Self::At<'c> { #name }

                #[inline]
                fn interfaces(ctx: &__d::Context) -> &__d::InterfaceList { ctx.load::<#name>().interfaces() }
            }
        }
    }
}
