use super::field::{Arity, Field, Kind, Link};
use crate::errors::{Errors, suggestion};
use crate::names::{self, plain};
use crate::options::Options;
use crate::types;
use proc_macro2::{Ident, Span};
use syn::{Attribute, Data, DeriveInput, Fields, Lifetime, LitStr, Path, Type, Visibility};

/// Field indices are bytes, and attributes of sizes need slots too.
const MAX_FIELDS: usize = 120;

pub struct Op {
    pub attrs: Vec<Attribute>,
    pub vis: Visibility,
    pub name: Ident,
    pub lifetime: Lifetime,
    pub mnemonic: String,
    pub format: Option<LitStr>,
    pub has_own_syntax: Option<Span>,
    /// `syntax = function`, for which the macro writes the `OpSyntax`.
    pub has_function_syntax: Option<Span>,
    pub default_dialect: Option<LitStr>,
    pub traits: Vec<Type>,
    pub interfaces: Vec<Path>,
    pub patterns: Vec<Path>,
    pub verify: Option<Span>,
    pub fold: Option<Span>,
    pub infer: Option<Span>,
    /// The name of `build` when the user writes the public builders.
    pub private_build: Option<Ident>,
    pub fields: Vec<Field>,
    /// Attributes of sizes, whose slots follow those of the declared attributes.
    pub size_attrs: Vec<String>,
    /// What must hold between types, by index into `fields`.
    pub relations: Vec<Relation>,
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

impl Op {
    pub fn parse(errors: &Errors, mut options: Options<'_>, mut item: DeriveInput) -> Self {
        crate::entity::reject_derives(errors, &mut item.attrs);
        let lifetime = types::context_lifetime(errors, &item.ident, &item.generics);
        let is_tuple =
            matches!(&item.data, Data::Struct(data) if matches!(data.fields, Fields::Unnamed(_)));
        let (has_own_syntax, stock_syntax) = options.flag_or_value::<Ident>("syntax").unzip();
        let mut op = Self {
            mnemonic: names::mnemonic(errors, options.value("mnemonic"), &item.ident, "Op"),
            format: options.value("format").filter(|_| !is_tuple),
            has_own_syntax,
            has_function_syntax: stock_syntax
                .flatten()
                .map(|name| check_stock_syntax(errors, &name)),
            default_dialect: options.value("default_dialect"),
            traits: options.list("traits"),
            interfaces: options.list("interfaces"),
            patterns: options.list("patterns"),
            verify: options.flag("verify"),
            fold: options.flag("fold"),
            infer: options.flag("infer"),
            private_build: options.value("build"),
            fields: parse_fields(errors, item.data, &lifetime),
            lifetime,
            attrs: item.attrs,
            vis: item.vis,
            name: item.ident,
            size_attrs: Vec::new(),
            relations: Vec::new(),
        };
        options.finish();
        crate::entity::check_one_syntax(errors, &mut op.has_own_syntax, op.format.as_ref());
        op.check_traits_and_interfaces(errors);
        op.add_size_attrs();
        op.add_relations(errors);
        op.check_attribute_names(errors);
        op.check_variadic_is_last(errors);
        op.check_successor_operands(errors);
        op.check_constant_like(errors);
        op.check_inferred_results(errors);
        op
    }

    pub fn of(&self, kind: Kind) -> impl Iterator<Item = &Field> + Clone {
        self.fields.iter().filter(move |field| field.kind == kind)
    }

    pub fn trait_named(&self, name: &str) -> Option<&Type> {
        self.traits.iter().find(|declared| types::name_of(declared) == name)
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

    /// The compiler's own words for these mix-ups would lead astray.
    fn check_traits_and_interfaces(&mut self, errors: &Errors) {
        const INTERFACES: &str = "AsmNames Branch Call Callable ConditionallySpeculatable \
            FunctionLike LoopLike MemoryEffects RegionBranch RegionTerminator SymbolUser";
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
        let has_one_result = matches!(self.of(Kind::Result).collect::<Vec<_>>()[..], [only] if only.arity == Arity::One);
        let has_value = self
            .of(Kind::Property)
            .next()
            .is_some_and(|value| value.arity == Arity::One && !value.is_flag);
        if let Some(declared) = self
            .trait_named("ConstantLike")
            .filter(|_| !has_one_result || !has_value || self.of(Kind::Operand).count() > 0)
        {
            errors.on(declared, "a `ConstantLike` op has no operands, one result, and its value as its first attribute");
        }
    }

    fn check_inferred_results(&self, errors: &Errors) {
        if let Some(span) = self.infer.filter(|_| self.size_slot(RESULT_SEGMENTS).is_some()) {
            errors.at(span, "`infer` returns one list of types, which cannot be split among several variadic results");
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
    for mut field in
        data.fields.into_iter().filter_map(|field| Field::parse(errors, field, lifetime))
    {
        if fields.len() == MAX_FIELDS {
            errors.at(field.name.span(), format!("an op has at most {MAX_FIELDS} fields"));
            break;
        } else if fields.iter().any(|other| other.name == field.name) {
            errors.at(field.name.span(), format!("the field `{}` is declared twice", field.name));
        } else {
            field.index = fields.iter().filter(|other| other.kind == field.kind).count();
            fields.push(field);
        }
    }
    fields
}
