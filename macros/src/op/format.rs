//! Checks an op's format, and turns it into the runtime's data.

use super::branches::{self, Fault};
use super::field::{Arity, Field, Kind};
use super::index_list;
use super::inference::{self, Rule};
use super::model::{OPERAND_SEGMENTS, Op, RESULT_SEGMENTS, Relation};
use crate::errors::{Errors, nearest, suggestion};
use crate::format::{self, Element, Group, Spacing, Whitespace};
use crate::names::plain;
use crate::types;
use proc_macro2::{Span, TokenStream};

pub struct Format {
    pub text: String,
    pub elements: Vec<TokenStream>,
    pub rules: Vec<Rule>,
    /// For each field, whether the format binds it.
    pub bound: Vec<bool>,
    /// For each field, whether the format reads it with the syntax of its own type.
    pub spelt: Vec<bool>,
    /// Whether some valid ops may be beyond it, so that each has to be looked at when it is printed.
    pub is_partial: bool,
}

impl Format {
    /// Nothing if the op has no format, or a faulty one.
    pub fn of(errors: &Errors, op: &Op) -> Option<Self> {
        let (text, span) = op.format.as_ref().map(|format| (format.value(), format.span()))?;
        let mut parsed = format::parse(&text).map_err(|message| errors.at(span, message)).ok()?;
        index_list::desugar(op, &mut parsed, false);
        let before = errors.count();
        let none = vec![false; op.fields.len()];
        let (bound, typed, spelt) = (none.clone(), none.clone(), none);
        let mut lowering = Lowering {
            errors,
            span,
            op,
            bound,
            typed,
            spelt,
            dictionaries: Vec::new(),
            mentioned: Vec::new(),
            in_group: false,
            is_partial: false,
            is_unsure: op.fields.iter().any(|field| field.is_faulty),
        };
        let elements = lowering.sequence(&parsed, &mut Spacing::start());
        let rules = lowering.check_complete();
        if errors.count() == before && !lowering.is_unsure {
            for conflict in super::ambiguity::conflicts(op, &parsed) {
                errors.at(span, conflict);
            }
        }
        let is_partial = lowering.is_partial || rules.iter().any(|rule| rule.is_partial(op));
        let Lowering { bound, spelt, .. } = lowering;
        (errors.count() == before).then_some(Self {
            text,
            elements,
            rules,
            bound,
            spelt,
            is_partial,
        })
    }
}

/// What a `type` directive is of.
#[derive(Clone, Copy)]
pub enum Typed<'o> {
    Field(&'o Field),
    All(Kind),
}

impl Typed<'_> {
    pub fn expand(self) -> TokenStream {
        match self {
            Self::Field(field) => {
                let index = field.index as u8;
                if field.kind == Kind::Operand {
                    code!(__d::Typed::Operand(#index))
                } else {
                    code!(__d::Typed::Result(#index))
                }
            }
            Self::All(Kind::Operand) => code!(__d::Typed::AllOperands),
            Self::All(_) => code!(__d::Typed::AllResults),
        }
    }
}

pub struct Lowering<'o> {
    errors: &'o Errors,
    pub span: Span,
    pub op: &'o Op,
    pub bound: Vec<bool>,
    pub typed: Vec<bool>,
    spelt: Vec<bool>,
    dictionaries: Vec<&'static str>,
    /// The field of each variable and type that has been read, in order.
    mentioned: Vec<usize>,
    pub in_group: bool,
    is_partial: bool,
    /// After a name that we do not know, what is missing may be what was meant.
    is_unsure: bool,
}

const DIRECTIVES: [&str; 13] = [
    "attr-dict",
    "attr-dict-with-keyword",
    "prop-dict",
    "type",
    "functional-type",
    "operands",
    "results",
    "regions",
    "successors",
    "qualified",
    "ref",
    "custom",
    "oilist",
];

impl<'o> Lowering<'o> {
    pub fn fail<T>(&mut self, message: impl std::fmt::Display) -> Option<T> {
        self.errors.at(self.span, message);
        self.is_unsure = true;
        None
    }

    pub fn find(&mut self, name: &str) -> Option<(usize, &'o Field)> {
        let op = self.op;
        op.position(name).map(|index| (index, &op.fields[index])).or_else(|| {
            if op.index_lists().any(|(_, list)| plain(&list.name) == name) {
                return self.fail(format!("`custom` takes the parts of a list of indices: write `$dynamic_{name}, $static_{name}`"));
            }
            let hint = suggestion(
                &format!("${name}"),
                op.fields.iter().filter(|field| field.numbers_of.is_none()).map(|field| format!("${}", plain(field.declared_name()))),
            );
            self.fail(format!("`${name}` is not a field of `{}`{hint}", op.name))
        })
    }

    pub fn bind(&mut self, name: &str) -> Option<(usize, &'o Field)> {
        let (index, field) = self.find(name)?;
        if field.kind == Kind::Result {
            return self.fail(format!(
                "`${name}` is a result, which has no text of its own: write `type(${name})`"
            ));
        }
        self.mark(index, false).map(|()| (index, field))
    }

    /// Notes that a field, or its type, is read here.
    fn mark(&mut self, index: usize, is_type: bool) -> Option<()> {
        let field = &self.op.fields[index];
        let name = plain(field.declared_name());
        let what = if is_type { format!("the type of `${name}`") } else { format!("`${name}`") };
        if std::mem::replace(
            &mut (if is_type { &mut self.typed } else { &mut self.bound })[index],
            true,
        ) {
            return self.fail(format!("the format mentions {what} twice"));
        }
        let is_first_mention = !self.mentioned.contains(&index);
        self.mentioned.push(index);
        if self.in_group && !field.may_be_absent() && !field.is_faulty {
            if self.is_unsure && !is_first_mention {
                return None;
            }
            let fix = if field.numbers_of.is_some() {
                "empty by default, with `#[field(default)]`"
            } else if field.kind == Kind::Property {
                "an `Option` or give it a `default`"
            } else {
                "an `Option` or a `Vec`"
            };
            return self.fail(format!("{what} is always there, so it cannot be in an optional part of the format: make it {fix}"));
        }
        Some(())
    }

    fn mark_all(&mut self, kind: Kind, is_type: bool) -> Option<()> {
        let indices = (0..self.op.fields.len()).filter(|&index| self.op.fields[index].kind == kind);
        indices.collect::<Vec<_>>().into_iter().try_for_each(|index| self.mark(index, is_type))
    }

    /// The argument of `type`, which is not yet marked as read.
    pub fn find_typed(&mut self, argument: &Element) -> Option<Typed<'o>> {
        match argument {
            Element::Variable(name) => match self.find(name)?.1 {
                field if field.has_types() => Some(Typed::Field(field)),
                field => {
                    let (kind, hint) = (field.kind.with_article(), field.other_kind_hint());
                    self.fail(format!(
                        "`type(${name})` needs an operand or a result, and `{name}` is {kind}{hint}"
                    ))
                }
            },
            Element::Directive(name, _) if name == "operands" => Some(Typed::All(Kind::Operand)),
            Element::Directive(name, _) if name == "results" => Some(Typed::All(Kind::Result)),
            Element::Directive(name, _) if self.op.position(name).is_some() => {
                self.fail(format!("a field needs its `$`: write `${name}`"))
            }
            _ => self.fail(
                "`type` and `functional-type` take `$operand`, `$result`, `operands` or `results`",
            ),
        }
    }

    pub fn bind_typed(&mut self, argument: &Element) -> Option<Typed<'o>> {
        let typed = self.find_typed(argument)?;
        match typed {
            Typed::Field(field) => self.mark(self.op.position(&plain(&field.name))?, true)?,
            Typed::All(Kind::Result) if self.op.size_slot(RESULT_SEGMENTS).is_some() => {
                return self.fail("one list of types cannot be split among several variadic results: give each its own `type($name)`");
            }
            Typed::All(kind) => self.mark_all(kind, true)?,
        }
        Some(typed)
    }

    pub fn note_dictionary(&mut self, kind: &'static str) -> Option<()> {
        if self.in_group {
            return self.fail(format!("`{kind}` cannot be in an optional part of the format"));
        }
        if self.dictionaries.contains(&kind) {
            return self.fail(format!("the format has `{kind}` twice"));
        }
        self.dictionaries.push(kind);
        Some(())
    }

    fn sequence(&mut self, elements: &[Element], spacing: &mut Spacing) -> Vec<TokenStream> {
        let mut lowered = Vec::new();
        for element in elements {
            let is_value = match element {
                Element::Variable(name) => {
                    self.op.position(name).is_none_or(|index| !self.op.fields[index].is_flag)
                }
                Element::Directive(name, _) => !name.contains("-dict"),
                other => matches!(other, Element::Custom(..)),
            };
            if is_value && spacing.value() {
                lowered.push(code!(__d::Element::Space));
            }
            lowered.extend(
                self.element(element, spacing, false).map(|variant| code!(__d::Element::#variant)),
            );
        }
        lowered
    }

    /// The variant of the runtime's `Element`, if there is one.
    fn element(
        &mut self,
        element: &Element,
        spacing: &mut Spacing,
        qualified: bool,
    ) -> Option<TokenStream> {
        match element {
            Element::Literal(literal) => {
                let text = format!("{}{literal}", if spacing.literal(literal) { " " } else { "" });
                Some(code!(Literal(#text)))
            }
            Element::Whitespace(whitespace) => {
                spacing.whitespace(*whitespace);
                match whitespace {
                    Whitespace::None => None,
                    Whitespace::Space => Some(code!(Space)),
                    Whitespace::Newline => Some(code!(Newline)),
                }
            }
            Element::Variable(name) => {
                let (index, field) = self.bind(name)?;
                if qualified && field.kind != Kind::Property {
                    return self.fail(format!(
                        "`qualified` takes an attribute or a `type` directive, and `${name}` is {}",
                        field.kind.with_article()
                    ));
                }
                if field.is_flag && !self.in_group {
                    return self.fail(format!(
                        "the flag `${name}` has no text of its own: write (`{name}` ${name}^)?"
                    ));
                }
                self.spelt[index] = !field.is_flag;
                Some(variable(field, qualified))
            }
            Element::Directive(name, arguments) => {
                self.directive(name, arguments, spacing, qualified)
            }
            Element::Custom(name, arguments) => super::custom::expand(self, name, arguments, false),
            Element::Expression(_) => self.fail("only `custom` takes such an argument"),
            Element::Group(group) => self.group(group, spacing),
            Element::Clauses(clauses) => self.clauses(clauses, spacing),
        }
    }

    fn directive(
        &mut self,
        name: &str,
        arguments: &[Element],
        spacing: &mut Spacing,
        qualified: bool,
    ) -> Option<TokenStream> {
        match (name, arguments) {
            ("attr-dict" | "attr-dict-with-keyword", _) => {
                spacing.dictionary();
                self.note_dictionary("attr-dict").map(|()| if name == "attr-dict" { code!(AttrDict) } else { code!(AttrDictWithKeyword) })
            }
            ("prop-dict", _) => {
                spacing.dictionary();
                self.note_dictionary("prop-dict").map(|()| code!(PropDict))
            }
            ("operands", _) if self.op.size_slot(OPERAND_SEGMENTS).is_some() || self.op.fields.iter().any(|f| f.arity == Arity::Lists) => {
                self.fail("one list of operands cannot be split among several variadic fields: mention each as `$name`")
            }
            ("operands", _) => self.mark_all(Kind::Operand, false).map(|()| code!(AllOperands)),
            ("regions", _) => self.mark_all(Kind::Region, false).map(|()| code!(AllRegions)),
            ("successors", _) => self.mark_all(Kind::Successor, false).map(|()| code!(AllSuccessors)),
            ("results", _) => self.fail("`results` has no text of its own: write `type(results)`"),
            ("type", [argument]) => {
                let typed = self.bind_typed(argument)?.expand();
                Some(if qualified { code!(QualifiedTypes(#typed)) } else { code!(Types(#typed)) })
            }
            ("type", _) => self.fail("`type` takes one argument: `type($name)`"),
            ("functional-type", [inputs, results]) => {
                let (inputs, results) = (self.bind_typed(inputs), self.bind_typed(results));
                let (inputs, results) = (inputs?.expand(), results?.expand());
                Some(code!(FunctionalType(#inputs, #results)))
            }
            ("functional-type", _) => self.fail("`functional-type` takes two arguments: `functional-type(operands, results)`"),
            ("qualified", [argument @ Element::Directive(inner, _)]) if inner == "type" => self.element(argument, spacing, true),
            ("qualified", [argument @ Element::Variable(_)]) => self.element(argument, spacing, true),
            ("qualified", _) => self.fail("`qualified` takes an attribute or a `type` directive"),
            (index_list::DIRECTIVE, [Element::Variable(operands), Element::Variable(numbers)]) => {
                let (index, _) = self.bind(operands)?;
                self.bind(numbers)?;
                let list = self.op.fields[..index].iter().filter(|it| it.index_list.is_some()).count() as u8;
                Some(code!(IndexList(#list)))
            }
            ("ref", _) => self.fail("`ref` is only for the arguments of a `custom` directive"),
            _ if self.op.position(name).is_some() => self.fail(format!("a field needs its `$`: write `${name}`")),
            _ => {
                let fix = match nearest(name, DIRECTIVES.into_iter()) {
                    Some(meant) => format!("; did you mean `{meant}`?"),
                    None if arguments.is_empty() => ": put a keyword in backticks".into(),
                    None => suggestion(name, DIRECTIVES),
                };
                self.fail(format!("the format has no directive `{name}`{fix}"))
            }
        }
    }

    fn judge(&mut self, checked: Result<(), Fault>) -> Option<()> {
        match checked {
            Ok(()) => {}
            Err(Fault::Partial(_)) if self.op.is_verified() => self.is_partial = true,
            Err(Fault::Partial(message) | Fault::Broken(message)) => return self.fail(message),
        }
        Some(())
    }

    fn group(&mut self, group: &Group, spacing: &mut Spacing) -> Option<TokenStream> {
        let was_in_group = std::mem::replace(&mut self.in_group, true);
        let (mut other_spacing, before, begin) =
            (*spacing, self.errors.count(), self.mentioned.len());
        let start =
            group.then.iter().position(|element| !matches!(element, Element::Whitespace(_)));
        let then = match start.map(|start| (start, &group.then[start])) {
            Some((start, Element::Custom(name, arguments))) => {
                let mut lowered = self.sequence(&group.then[..start], spacing);
                lowered.extend(spacing.value().then(|| code!(__d::Element::Space)));
                lowered.extend(
                    super::custom::expand(self, name, arguments, true)
                        .map(|custom| code!(__d::Element::#custom)),
                );
                lowered.extend(self.sequence(&group.then[start + 1..], spacing));
                lowered
            }
            _ => self.sequence(&group.then, spacing),
        };
        let middle = self.mentioned.len();
        let otherwise = self.sequence(&group.otherwise, &mut other_spacing);
        self.in_group = was_in_group;
        if self.errors.count() == before {
            let (then, otherwise) = self.mentioned[begin..].split_at(middle - begin);
            self.judge(branches::check_group(self.op, group, then, otherwise))?;
        }
        let inverted = group.inverted;
        Some(
            code!(Group(&__d::Group { then: &[#(#then),*], otherwise: &[#(#otherwise),*], inverted: #inverted })),
        )
    }

    fn clauses(&mut self, clauses: &[Vec<Element>], spacing: &mut Spacing) -> Option<TokenStream> {
        let was_in_group = std::mem::replace(&mut self.in_group, true);
        let mut lowered = Vec::new();
        for clause in clauses {
            let (before, begin) = (self.errors.count(), self.mentioned.len());
            lowered.push(self.sequence(clause, &mut Spacing::start()));
            if self.errors.count() == before {
                self.judge(branches::check_clause(self.op, clause, &self.mentioned[begin..]));
            }
        }
        (self.in_group, *spacing) = (was_in_group, Spacing::start());
        Some(code!(Clauses(&[#(&[#(#lowered),*]),*])))
    }

    /// Reports what the format leaves out, and returns how the types that it leaves out are found.
    fn check_complete(&mut self) -> Vec<Rule> {
        let op = self.op;
        let error = |message: String| {
            if !self.is_unsure {
                self.errors.at(self.span, message);
            }
        };
        if !self.dictionaries.contains(&"attr-dict") {
            error(
                "the format needs `attr-dict`, for the attributes that it does not mention: add it at the end".into(),
            );
        }
        for (field, _) in op.fields.iter().zip(&self.bound).filter(|&(_, &bound)| !bound) {
            if !matches!(field.kind, Kind::Result | Kind::Property) {
                let name = plain(field.declared_name());
                error(format!(
                    "the format leaves out the {} `{name}`: add `${name}`",
                    field.kind.noun()
                ));
            }
        }
        let all_results_inferred = op.infer.is_some()
            && op.compatible.is_none()
            && op
                .fields
                .iter()
                .zip(&self.typed)
                .all(|(field, &typed)| field.kind != Kind::Result || !typed);
        let mut known: Vec<bool> = op
            .fields
            .iter()
            .zip(&self.typed)
            .map(|(field, &typed)| typed || !field.has_types())
            .collect();
        let mut rules = inference::derive(op, &mut known, false);
        let is_left = |known: &[bool], index: usize| {
            !(known[index] || all_results_inferred && op.fields[index].kind == Kind::Result)
        };
        while let Some(index) = (0..known.len()).find(|&index| is_left(&known, index)) {
            let (field, name) = (&op.fields[index], plain(&op.fields[index].name));
            let is_open =
                field.outline.as_ref().is_none_or(|inner| types::name_of(inner) == "Type");
            let is_tied = |tie: &Relation| [tie.source, tie.target].contains(&index);
            let is_inferred = op.infer.is_some() && field.kind == Kind::Result;
            if op.compatible.is_some() && (is_inferred || op.relations.iter().any(is_tied)) {
                error(format!(
                    "the format would lose the type of `{name}`, which need only be `compatible`: add `type(${name})`"
                ));
            } else if !is_open && !inference::can_be_fixed(op, index) {
                error(format!(
                    "the format does not say how many `{name}` there are: add `type(${name})`"
                ));
            } else if is_open {
                let fix = format!(
                    "add `type(${name})` to the format, or tie it to another field with `#[field(same_as = other)]`"
                );
                error(format!("the type of `{name}` is neither parsed nor inferred: {fix}"));
            } else {
                // The compiler checks that the constraint has one type only.
                rules.push(Rule::Fixed(index));
            }
            known[index] = true;
            rules.extend(inference::derive(op, &mut known, false));
        }
        rules.retain(|rule| {
            !(all_results_inferred && op.fields[rule.target()].kind == Kind::Result)
        });
        rules
    }
}

pub fn variable(field: &Field, qualified: bool) -> TokenStream {
    let index = field.index as u8;
    match field.kind {
        Kind::Property if field.is_flag => code!(Flag(#index)),
        Kind::Property if qualified => code!(QualifiedProperty(#index)),
        Kind::Property => code!(Property(#index)),
        Kind::Region => code!(Region(#index)),
        Kind::Successor => code!(Successor(#index)),
        Kind::Operand | Kind::Result => code!(Operand(#index)),
    }
}
