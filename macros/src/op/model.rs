//! An op or a shape, as it is declared.

use super::Role;
use super::field::{Arity, Field, Kind, Link};
use super::index_list::IndexList;
use crate::errors::{Errors, suggestion};
use crate::names::{self, plain};
use crate::options::{Options, default_value};
use crate::types;
use heck::ToLowerCamelCase;
use proc_macro2::{Ident, Span, TokenStream};
use quote::{ToTokens, quote_spanned};
use syn::spanned::Spanned;
use syn::{
    Attribute, Data, DeriveInput, Expr, Fields, GenericParam, Lifetime, LitStr, Path, Type,
    Visibility, WherePredicate,
};

/// Field indices are bytes, and attributes of sizes need slots too.
const MAX_FIELDS: usize = 120;

#[derive(Clone)]
pub struct Op {
    pub attrs: Vec<Attribute>,
    pub vis: Visibility,
    pub name: Ident,
    pub lifetime: Lifetime,
    pub is_shape: bool,
    /// A shape's parameters, apart from the lifetime, and its `where` clause.
    pub params: Vec<GenericParam>,
    pub bounds: Vec<WherePredicate>,
    /// The shape that it has, or extends.
    pub shape: Option<Path>,
    pub shared: Shared,
    pub inherited: Inherited,
    /// What its shapes put before the mnemonic.
    pub prefix: String,
    pub mnemonic: String,
    pub naming: Option<Naming>,
    pub format: Option<LitStr>,
    pub has_own_syntax: Option<Span>,
    /// `syntax = function`, for which the macro writes the `OpSyntax`.
    pub has_function_syntax: Option<Span>,
    pub default_dialect: Option<LitStr>,
    pub result_name: Option<LitStr>,
    pub traits: Vec<Type>,
    pub interfaces: Vec<Path>,
    pub patterns: Vec<Path>,
    pub verify: Option<Span>,
    /// `fold`, which asks for `impl Fold`.
    pub fold: Option<Span>,
    /// `fold = function`
    pub fold_function: Option<TokenStream>,
    pub infer: Option<Span>,
    /// The function that makes the value of a constant without attributes.
    pub constant: Option<(Span, TokenStream)>,
    /// The function that compares an inferred type with the actual one.
    pub compatible: Option<(Span, TokenStream)>,
    /// The name of `build` when the user writes the public builders.
    pub private_build: Option<Ident>,
    pub fields: Vec<Field>,
    /// Attributes of sizes, whose slots follow those of the declared attributes.
    pub size_attrs: Vec<String>,
    /// What must hold between types, by index into `fields`.
    pub relations: Vec<Relation>,
}

/// What a shape implements once for all its ops.
#[derive(Clone, Default)]
pub struct Shared {
    pub verify: Option<Span>,
    pub infer: Option<Span>,
    pub syntax: Option<Span>,
    pub interfaces: Vec<Path>,
}

/// What an op takes from its shapes as it is. The tokens are paths of their members.
#[derive(Clone, Default)]
pub struct Inherited {
    /// For their spelling only: the shape's own trait implies them.
    pub traits: Vec<Type>,
    /// Functions that are generic over the op.
    pub interfaces: Vec<TokenStream>,
    pub patterns: Vec<TokenStream>,
    pub infer: Option<TokenStream>,
    /// The elements of the format, or else the hand-written syntax.
    pub syntax: Option<TokenStream>,
    pub is_verified: bool,
}

/// How the names of attributes follow from those of their fields.
#[derive(Clone, Copy, PartialEq)]
pub enum Naming {
    SnakeCase,
    CamelCase,
}

#[derive(Clone)]
pub struct Relation {
    pub target: usize,
    pub source: usize,
    pub link: Link,
}

pub const OPERAND_SEGMENTS: &str = "operandSegmentSizes";
pub const RESULT_SEGMENTS: &str = "resultSegmentSizes";

fn check_stock_syntax(errors: &Errors, name: &Ident) -> Span {
    if name != "function" {
        let hint = suggestion(&name.to_string(), ["function"]);
        errors.at(name.span(), format!("unknown syntax `{name}`{hint}"));
    }
    name.span()
}

fn parse_naming(errors: &Errors, given: &LitStr) -> Naming {
    let text = given.value();
    if text == "snake_case" {
        return Naming::SnakeCase;
    } else if text != "camelCase" {
        let hint = suggestion(&text, ["camelCase", "snake_case"]);
        errors.on(given, format!("unknown convention `{text}`{hint}"));
    }
    Naming::CamelCase
}

impl Shared {
    fn parse(errors: &Errors, options: &mut Options<'_>) -> Self {
        let listed: Vec<syn::Meta> = options.list("shared");
        let mut options = Options::new(errors, code!(#(#listed),*));
        let shared = Self {
            verify: options.flag("verify"),
            infer: options.flag("infer"),
            syntax: options.flag("syntax"),
            interfaces: options.list("interfaces"),
        };
        options.misplaced(
            &["fold", "traits", "patterns", "format"],
            "the shape itself: move it out of `shared(...)`",
        );
        options.finish();
        shared
    }
}

impl Op {
    /// What the definition itself says, without its shape.
    pub fn declare(
        errors: &Errors,
        role: Role,
        mut options: Options<'_>,
        mut item: DeriveInput,
    ) -> Self {
        crate::entity::reject_derives(errors, &mut item.attrs);
        let is_shape = role == Role::Shape;
        let (mut params, mut bounds) = (Vec::new(), Vec::new());
        let (mut shared, mut prefix, mut mnemonic) = Default::default();
        if is_shape {
            let lifetimes: Vec<_>;
            (lifetimes, params) = std::mem::take(&mut item.generics.params)
                .into_iter()
                .partition(|param| matches!(param, GenericParam::Lifetime(_)));
            item.generics.params.extend(lifetimes);
            bounds
                .extend(item.generics.where_clause.take().into_iter().flat_map(|it| it.predicates));
            shared = Shared::parse(errors, &mut options);
            prefix = names::prefix(errors, options.value("prefix"));
            options.misplaced(&["mnemonic"], "ops: a shape can give their mnemonics a `prefix`");
        } else {
            mnemonic = names::mnemonic(errors, options.value("mnemonic"), &item.ident, "Op");
            options.misplaced(&["shared", "prefix"], "`#[op_shape]`");
        }
        let lifetime = types::context_lifetime(errors, &item.ident, &item.generics);
        let is_tuple =
            matches!(&item.data, Data::Struct(data) if matches!(data.fields, Fields::Unnamed(_)));
        let (has_own_syntax, stock_syntax) = options.flag_or_value::<Ident>("syntax").unzip();
        let (fold, fold_function) = options.flag_or_value::<Expr>("fold").unzip();
        let fold_function = fold_function.flatten();
        let mut op = Self {
            shape: options.value("shape"),
            format: options.value("format").filter(|_| !is_tuple),
            has_own_syntax: has_own_syntax.or(shared.syntax),
            has_function_syntax: stock_syntax
                .flatten()
                .map(|name| check_stock_syntax(errors, &name)),
            default_dialect: options.value("default_dialect"),
            result_name: options.value("result_name"),
            naming: options.value("rename_all").map(|given| parse_naming(errors, &given)),
            traits: options.list("traits"),
            interfaces: options.list("interfaces"),
            patterns: options.list("patterns"),
            verify: options.flag("verify"),
            fold: fold.filter(|_| fold_function.is_none()),
            fold_function: fold_function.map(|function| {
                let call = quote_spanned!(function.span()=> __d::apply_fold);
                code!(|ir, op, constants| #call(ir, op, constants, #function))
            }),
            infer: options.flag("infer").or(shared.infer),
            constant: options.value::<Expr>("constant").map(|value| {
                let (span, value) = (value.span(), default_value(value.span(), Some(value)));
                (span, code!(|ctx| __d::Property::to_attr(#value, ctx)))
            }),
            compatible: options.flag_or_value::<Expr>("compatible").map(|(span, test)| {
                (span, test.map_or(code!(__d::are_compatible_types), ToTokens::into_token_stream))
            }),
            private_build: options.value("build"),
            fields: parse_fields(errors, item.data, &lifetime),
            lifetime,
            is_shape,
            params,
            bounds,
            shared,
            prefix,
            mnemonic,
            inherited: Inherited::default(),
            attrs: item.attrs,
            vis: item.vis,
            name: item.ident,
            size_attrs: Vec::new(),
            relations: Vec::new(),
        };
        options.finish();
        crate::entity::check_one_syntax(errors, &mut op.has_own_syntax, op.format.as_ref());
        op.check_traits_and_interfaces(errors);
        op.name_attributes();
        op
    }

    /// Works out what follows from all the fields, the inherited ones included, and checks it.
    pub fn complete(&mut self, errors: &Errors) {
        let mut counts = [0; 5];
        for field in &mut self.fields {
            field.index = counts[field.kind as usize];
            counts[field.kind as usize] += 1;
        }
        if let Some(extra) = self.fields.get(MAX_FIELDS) {
            errors.at(extra.name.span(), format!("an op has at most {MAX_FIELDS} fields"));
        }
        self.mnemonic.insert_str(0, &self.prefix);
        self.add_size_attrs();
        self.add_relations(errors);
        self.check(errors);
    }

    /// Applies `rename_all`.
    pub fn name_attributes(&mut self) {
        /// The library finds these by name.
        const RESERVED: [&str; 5] =
            ["sym_name", "sym_visibility", "function_type", "arg_attrs", "res_attrs"];
        for field in self.fields.iter_mut().filter(|_| self.naming == Some(Naming::CamelCase)) {
            let name = match field.kind {
                Kind::Property => Some(&mut field.text_name),
                _ => field.segments_name.as_mut(),
            };
            if let Some(name) =
                name.filter(|name| !field.is_named && !RESERVED.contains(&name.as_str()))
            {
                *name = name.to_lower_camel_case();
            }
        }
    }

    pub fn param_names(&self) -> Vec<&Ident> {
        let names = self.params.iter().map(|param| match param {
            GenericParam::Type(param) => &param.ident,
            GenericParam::Const(param) => &param.ident,
            GenericParam::Lifetime(param) => &param.lifetime.ident,
        });
        names.collect()
    }

    /// The handle's type, at the lifetime with this name.
    pub fn handle(&self, lifetime: &str) -> TokenStream {
        let lifetime = Lifetime::new(&format!("'{lifetime}"), Span::call_site());
        let (name, params) = (&self.name, self.param_names());
        code!(#name<#lifetime, #(#params),*>)
    }

    /// The handle of the untyped `op`.
    pub fn assume(&self, op: TokenStream) -> TokenStream {
        let (name, params) = (&self.name, self.param_names());
        code!(#name::<'_, #(#params),*>(#op, __d::PhantomData))
    }

    /// Whether it has a check of its own, which may rule out what its format cannot spell.
    pub fn is_verified(&self) -> bool {
        self.verify.or(self.shared.verify).is_some() || self.inherited.is_verified
    }

    pub fn has_one_result(&self) -> bool {
        self.of(Kind::Result).map(|field| field.arity).eq([Arity::One])
    }

    /// Each `DynamicIndexList`, with the field of its operands.
    pub fn index_lists(&self) -> impl Iterator<Item = (&Field, &IndexList)> {
        self.fields.iter().filter_map(|field| Some((field, field.index_list.as_ref()?)))
    }

    pub fn of(&self, kind: Kind) -> impl Iterator<Item = &Field> + Clone {
        self.fields.iter().filter(move |field| field.kind == kind)
    }

    pub fn trait_named(&self, name: &str) -> Option<&Type> {
        self.traits
            .iter()
            .chain(&self.inherited.traits)
            .find(|declared| types::name_of(declared) == name)
    }

    pub fn position(&self, name: &str) -> Option<usize> {
        self.fields.iter().position(|field| plain(&field.name) == name)
    }

    pub fn size_slot(&self, name: &str) -> Option<usize> {
        self.size_attrs
            .iter()
            .position(|attr| attr == name)
            .map(|index| self.of(Kind::Property).count() + index)
    }

    /// Whether every field of this kind up to and including `field` holds exactly one.
    pub fn is_at_fixed_position(&self, field: &Field) -> bool {
        self.of(field.kind).take(field.index + 1).all(|earlier| earlier.arity == Arity::One)
    }

    fn add_size_attrs(&mut self) {
        let kinds = [
            (Kind::Operand, "SameVariadicOperandSize", OPERAND_SEGMENTS),
            (Kind::Result, "SameVariadicResultSize", RESULT_SEGMENTS),
        ];
        for (kind, evenly, name) in kinds {
            if self.of(kind).filter(|field| field.arity != Arity::One).count() > 1
                && self.trait_named(evenly).is_none()
            {
                self.size_attrs.push(name.into());
            }
        }
        self.size_attrs.extend(self.fields.iter().filter_map(|field| field.segments_name.clone()));
    }

    fn add_relations(&mut self, errors: &Errors) {
        let mut faulty = Vec::new();
        for (target, field) in self.fields.iter().enumerate() {
            let Some((source, link)) = &field.relation else { continue };
            let is_candidate = |other: &&Field| {
                other.name != field.name && (other.has_types() || other.kind == Kind::Property)
            };
            match self.position(&plain(source)).filter(|&index| is_candidate(&&self.fields[index]))
            {
                Some(source) => {
                    self.relations.push(Relation { target, source, link: link.clone() })
                }
                None => {
                    faulty.push(target);
                    let hint = suggestion(
                        &plain(source),
                        self.fields.iter().filter(is_candidate).map(|other| plain(&other.name)),
                    );
                    errors.at(
                        source.span(),
                        format!(
                            "`{source}` is not another operand, result or attribute of `{}`{hint}",
                            self.name
                        ),
                    );
                }
            }
        }
        faulty.into_iter().for_each(|index| self.fields[index].is_faulty = true);
        let with_results = self.trait_named("SameOperandsAndResultType").is_some();
        if with_results || self.trait_named("SameTypeOperands").is_some() {
            let is_tied = |&index: &usize| {
                self.fields[index].kind == Kind::Operand
                    || with_results && self.fields[index].kind == Kind::Result
            };
            let tied: Vec<usize> = (0..self.fields.len()).filter(is_tied).collect();
            let Some(&source) =
                tied.iter().min_by_key(|&&index| self.fields[index].arity != Arity::One)
            else {
                return;
            };
            // A variadic field that everything is tied to must agree with itself too.
            let targets = tied
                .into_iter()
                .filter(|&target| target != source || self.fields[source].arity == Arity::Many);
            self.relations.extend(targets.map(|target| Relation {
                target,
                source,
                link: Link::AllSame,
            }));
        }
    }
}

fn parse_fields(errors: &Errors, data: Data, lifetime: &Lifetime) -> Vec<Field> {
    let Data::Struct(data) = data else { return Vec::new() };
    if let Fields::Unnamed(fields) = &data.fields {
        errors.on(
            fields,
            "an op's fields need names, which their accessors take: write `{ name: Type }`",
        );
    }
    let mut fields: Vec<Field> = Vec::new();
    for declared in data.fields {
        let parts = Field::parse(errors, declared, lifetime);
        match parts.iter().find(|part| fields.iter().any(|other| other.clashes_with(part))) {
            Some(part) => {
                let name = part.declared_name();
                errors.at(name.span(), format!("the field `{name}` is declared twice"));
            }
            None => fields.extend(parts),
        }
    }
    fields
}
