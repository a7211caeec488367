//! One field of an op. Its type says what it is.

use super::index_list::{self, IndexList};
use super::slots::SlotRole;
use crate::errors::{Errors, nearest, reject_stray_attributes};
use crate::names::plain;
use crate::options::Options;
use crate::types;
use proc_macro2::{Ident, Span, TokenStream};
use quote::{ToTokens, quote_spanned};
use syn::spanned::Spanned;
use syn::{Attribute, Expr, LitInt, LitStr, Type};

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Operand,
    Result,
    Property,
    Region,
    Successor,
}

impl Kind {
    pub fn noun(self) -> &'static str {
        ["operand", "result", "attribute", "region", "successor"][self as usize]
    }

    /// "an operand"
    pub fn with_article(self) -> String {
        let article = if matches!(self, Self::Operand | Self::Property) { "an" } else { "a" };
        format!("{article} {}", self.noun())
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Arity {
    One,
    Optional,
    Many,
    /// A list of lists.
    Lists,
}

impl ToTokens for Arity {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        tokens.extend(match self {
            Self::One => code!(__d::Arity::One),
            Self::Optional => code!(__d::Arity::Optional),
            Self::Many | Self::Lists => code!(__d::Arity::Many),
        });
    }
}

/// How a field's types follow from another's.
#[derive(Clone)]
pub enum Link {
    Same,
    /// Like `Same`, but variadic fields need not be equally long: every value has the one type.
    AllSame,
    /// A function, and words that fit "must be ... `field`".
    Mapped(TokenStream, String),
    Listed(TokenStream, String),
}

#[derive(Clone)]
pub struct Field {
    pub name: Ident,
    pub attrs: Vec<Attribute>,
    pub kind: Kind,
    pub arity: Arity,
    /// Among the fields of its kind.
    pub index: usize,
    /// The type as it was written.
    pub written: Type,
    /// The constraint of an operand or result, or the value type of an attribute.
    pub inner: Option<Type>,
    /// How `inner` is spelt where it is declared, for what its name tells.
    pub outline: Option<Type>,
    /// The name in MLIR's text.
    pub text_name: String,
    /// Whether the name of its attribute was given, so that `rename_all` leaves it alone.
    pub is_named: bool,
    pub is_inherited: bool,
    /// For the operands of a `DynamicIndexList`, the list.
    pub index_list: Option<IndexList>,
    /// For the attribute of a `DynamicIndexList`, the list's name.
    pub numbers_of: Option<Ident>,
    pub relation: Option<(Ident, Link)>,
    /// Whether the constraint is known to allow one type only.
    pub is_fixed: bool,
    pub effects: Vec<TokenStream>,
    pub slot_role: Option<SlotRole>,
    /// The name of the attribute with the lengths of a list of lists.
    pub segments_name: Option<String>,
    /// An expression, which may use `ctx`.
    pub default: Option<TokenStream>,
    /// Whether its slot stays empty when the default applies.
    pub may_be_unset: bool,
    pub constraint: Option<Type>,
    pub is_flag: bool,
    pub is_symbol: bool,
    pub is_native: bool,
    pub blocks: (Option<LitInt>, Option<LitInt>),
    pub arguments: Option<TokenStream>,
    pub passes: Option<Ident>,
    /// Whether it has a mistake, so that what follows from it need not be reported.
    pub is_faulty: bool,
}

/// The options of each kind of field, to say where a misplaced one belongs.
const OPTIONS: [(&str, &str); 6] = [
    (
        "operands and results",
        "same_as element_of bool_like inputs_of results_of from list_from via fixed allocates frees reads writes \
         slot initial undefined loads stores part",
    ),
    ("a `Vec<Vec<Operand>>`", "segments"),
    ("attributes", "default optional flag symbol constraint native"),
    ("regions", "blocks min_blocks max_blocks arguments"),
    ("successors", "operands"),
    ("a `DynamicIndexList`", "parens"),
];

const FIXED_TYPES: [&str; 12] = [
    "I1",
    "I8",
    "I16",
    "I32",
    "I64",
    "Index",
    "F16",
    "BF16",
    "F32",
    "F64",
    "IndexType",
    "NoneType",
];

pub fn is_fixed_type(constraint: &Type) -> bool {
    FIXED_TYPES.contains(&types::name_of(constraint).as_str())
}

/// For `#[field(is = outline)]`, the constraint or value type inside the alias `written`.
fn inside_alias(errors: &Errors, written: &Type, outline: &Type) -> Option<Type> {
    let (kind, arity, inner) = classify(outline);
    let outline = match (kind, arity, inner) {
        (Kind::Property, Arity::Optional, Some(Type::Infer(_))) => code!(__d::AnyOption),
        (Kind::Property, ..) | (.., Some(_)) => {
            let examples = "`Operand`, `Vec<Output>` or `Option<_>`";
            errors.on(outline, format!("`is` takes what the alias stands for, without the type inside: {examples}, for example"));
            return None;
        }
        _ => outline.to_token_stream(),
    };
    let inner = quote_spanned!(written.span()=> <#written as __d::Alias<#outline>>::Inner);
    Some(Type::Verbatim(inner))
}

/// What a field is, how many of it, and the type inside the wrappers.
fn classify(ty: &Type) -> (Kind, Arity, Option<&Type>) {
    let kind_of = |ty: &Type| match types::name_of(ty).as_str() {
        "Operand" => Some(Kind::Operand),
        "Output" => Some(Kind::Result),
        "Region" => Some(Kind::Region),
        "Successor" => Some(Kind::Successor),
        _ => None,
    };
    if types::name_of(ty) == "DynamicIndexList" {
        return (Kind::Operand, Arity::Many, types::argument(ty));
    }
    let list = types::unwrap(ty, "Vec");
    let optional = types::unwrap(ty, "Option");
    let candidates = [
        (Some(ty), Arity::One),
        (optional, Arity::Optional),
        (list, Arity::Many),
        (list.and_then(|list| types::unwrap(list, "Vec")), Arity::Lists),
    ];
    let found = candidates
        .into_iter()
        .find_map(|(ty, arity)| Some((kind_of(ty?)?, arity, types::argument(ty?))));
    found.unwrap_or((
        Kind::Property,
        if optional.is_some() { Arity::Optional } else { Arity::One },
        optional.or(Some(ty)),
    ))
}

impl Field {
    /// One field, or two for a `DynamicIndexList`.
    pub fn parse(errors: &Errors, mut field: syn::Field, lifetime: &syn::Lifetime) -> Vec<Self> {
        let before = errors.count();
        let mut options = Options::take_from(errors, &mut field.attrs, "field");
        reject_stray_attributes(errors, &field.attrs);
        let alias: Option<Type> = options.value("is");
        if alias.is_none() {
            super::mistaken::correct(errors, &mut field.ty, lifetime);
        }
        let outline = alias.as_ref().unwrap_or(&field.ty);
        let is_index_list = types::name_of(outline) == "DynamicIndexList";
        let (kind, arity, inner) = classify(outline);
        let inner = match &alias {
            Some(outline) => inside_alias(errors, &field.ty, outline)
                .or_else(|| (kind == Kind::Property).then(|| syn::parse_quote!(bool))),
            None => inner.cloned(),
        };
        let Some(name) = field.ident else { return Vec::new() };
        let mut this = Self {
            text_name: plain(&name),
            name,
            attrs: field.attrs,
            kind,
            arity,
            index: 0,
            is_fixed: kind != Kind::Property && inner.as_ref().is_some_and(is_fixed_type),
            outline: inner.clone(),
            inner,
            written: field.ty,
            is_named: false,
            is_inherited: false,
            index_list: None,
            numbers_of: None,
            relation: None,
            effects: Vec::new(),
            slot_role: None,
            segments_name: None,
            default: None,
            may_be_unset: false,
            constraint: None,
            is_flag: false,
            is_symbol: false,
            is_native: false,
            blocks: (None, None),
            arguments: None,
            passes: None,
            is_faulty: false,
        };
        this.check_arity(errors);
        let mut numbers = None;
        match kind {
            _ if is_index_list => {
                numbers = Some(index_list::split(&mut this, &mut options, lifetime))
            }
            Kind::Operand | Kind::Result => this.value_options(errors, &mut options),
            Kind::Property => this.property_options(errors, &mut options),
            Kind::Region => {
                let exact: Option<LitInt> = options.value("blocks");
                this.blocks = (
                    options.value("min_blocks").or(exact.clone()),
                    options.value("max_blocks").or(exact),
                );
                this.arguments =
                    options.value::<Expr>("arguments").map(ToTokens::into_token_stream);
                this.check_block_counts(errors);
            }
            Kind::Successor => this.passes = options.value("operands"),
        }
        let what = if is_index_list { "a list of indices".into() } else { kind.with_article() };
        for (owners, names) in OPTIONS {
            let (name, hint) = (plain(this.declared_name()), this.other_kind_hint());
            let why = format!("{owners}, and `{name}` is {what}{hint}");
            options.misplaced(&names.split(' ').collect::<Vec<_>>(), &why);
        }
        options.finish();
        this.is_faulty = errors.count() > before;
        [this].into_iter().chain(numbers).collect()
    }

    /// The name in the struct, which for a part of a `DynamicIndexList` is the list's.
    pub fn declared_name(&self) -> &Ident {
        let list = self.index_list.as_ref().map(|list| &list.name);
        list.or(self.numbers_of.as_ref()).unwrap_or(&self.name)
    }

    /// For a field that was taken for an attribute and is used as something else, a guess at why.
    pub fn other_kind_hint(&self) -> String {
        let outline = self.outline.as_ref().filter(|_| self.kind == Kind::Property);
        let written = outline.map(types::name_of).unwrap_or_default();
        let may_be_alias = written.starts_with(char::is_uppercase)
            && !["Attr", "Type", "Attribute"].iter().any(|suffix| written.ends_with(suffix));
        match nearest(&written, ["Operand", "Output"].into_iter()) {
            Some(meant) => format!("; did you mean `{meant}` for `{written}`?"),
            None if may_be_alias => format!(
                "; if `{written}` is an alias, say what it stands for, as in `#[field(is = Operand)]`"
            ),
            None => String::new(),
        }
    }

    pub fn clashes_with(&self, other: &Self) -> bool {
        self.name == other.name || self.declared_name() == other.declared_name()
    }

    fn check_block_counts(&self, errors: &Errors) {
        let count = |literal: &LitInt| literal.base10_parse::<u32>().ok();
        if let (Some(min), Some(max)) = &self.blocks
            && count(min).zip(count(max)).is_some_and(|(min, max)| min > max)
        {
            errors.on(max, format!("no region has at least {min} and at most {max} blocks"));
        }
    }

    fn check_arity(&mut self, errors: &Errors) {
        let problem = match (self.kind, self.arity) {
            (Kind::Region, Arity::Optional) => {
                "a region cannot be an `Option`: one that is left out has no blocks"
            }
            (Kind::Successor, Arity::Optional) => {
                "a successor cannot be an `Option`: use `Vec<Successor>`"
            }
            (Kind::Result | Kind::Region | Kind::Successor, Arity::Lists) => {
                "only operands can be a list of lists"
            }
            _ => return,
        };
        errors.on(&self.written, problem);
        self.arity = if self.arity == Arity::Lists { Arity::Many } else { Arity::One };
    }

    fn value_options(&mut self, errors: &Errors, options: &mut Options<'_>) {
        if let Some(name) = options.value::<LitStr>("name") {
            self.text_name = name.value();
        }
        let via = options.value::<Expr>("via");
        let function =
            || via.as_ref().map_or_else(|| code!(|_| __d::None), ToTokens::into_token_stream);
        // A message never names the function, which the reader of the IR does not know.
        let relations = [
            ("same_as", Link::Same),
            ("element_of", Link::Mapped(code!(__d::element_of), "the element type of".into())),
            ("bool_like", Link::Mapped(code!(__d::bool_like), "`i1` in the shape of".into())),
            ("inputs_of", Link::Listed(code!(__d::inputs_of), "the inputs of".into())),
            ("results_of", Link::Listed(code!(__d::results_of), "the results of".into())),
            ("from", Link::Mapped(function(), "the one that follows from".into())),
            ("list_from", Link::Listed(function(), "those that follow from".into())),
        ];
        let mut takes_via = false;
        for (option, link) in relations {
            let Some(source) = options.value::<Ident>(option) else { continue };
            takes_via |= option.ends_with("from");
            if self.relation.is_some() {
                errors.at(
                    source.span(),
                    "a field's type follows from one other field, and that is already given",
                );
            } else if option.ends_with("from") && via.is_none() {
                errors.at(
                    source.span(),
                    format!(
                        "`{option}` needs the function that derives the type: add `via = function`"
                    ),
                );
            } else if matches!(link, Link::Listed(..)) && self.arity != Arity::Many {
                errors.at(
                    source.span(),
                    format!("`{option}` gives a list of types, so the field must be a `Vec`"),
                );
            }
            self.relation.get_or_insert((source, link));
        }
        if let Some(via) = via.filter(|_| !takes_via) {
            errors.on(via, "`via` goes with `from = field` or `list_from = field`");
        }
        self.is_fixed |= options.flag("fixed").is_some();
        let effects = [
            ("allocates", code!(Allocate)),
            ("frees", code!(Free)),
            ("reads", code!(Read)),
            ("writes", code!(Write)),
        ];
        self.slot_role = SlotRole::parse(errors, options, self);
        let implied = self.slot_role.as_ref().and_then(SlotRole::implied_effect);
        let declared = effects
            .into_iter()
            .filter(|&(option, _)| options.flag(option).is_some() || implied == Some(option));
        self.effects = declared.map(|(_, kind)| code!(__d::EffectKind::#kind)).collect();
        if self.arity == Arity::Lists {
            let given = options.value::<LitStr>("segments").map(|name| name.value());
            self.is_named = given.is_some();
            self.segments_name =
                Some(given.unwrap_or_else(|| format!("{}_segments", plain(&self.name))));
        }
    }

    fn property_options(&mut self, errors: &Errors, options: &mut Options<'_>) {
        if let Some(name) = options.value::<LitStr>("name") {
            self.text_name = name.value();
            self.is_named = true;
            if self.text_name.is_empty() {
                errors.on(name, "an attribute's name cannot be empty");
            }
        }
        let default = options.flag_or_value::<Expr>("default");
        let optional = options.flag("optional");
        if let Some(span) = optional.filter(|_| default.is_none()) {
            errors.at(span, "`optional` goes with `default`: an attribute that may have no value is an `Option`");
        }
        self.may_be_unset = optional.is_some();
        let native = options.flag("native");
        if let Some(span) = native.filter(|_| default.is_none()) {
            errors.at(span, "`native` goes with `default`: such a property always has a value");
        }
        self.is_native = native.is_some();
        let flag = options.flag("flag");
        let symbol = options.flag("symbol");
        if let Some(span) = symbol.filter(|_| self.inner.as_ref().is_some_and(types::is_primitive))
        {
            errors.at(span, "a `symbol` is a name: make the field a `StringAttr` or a `&str`");
        }
        self.is_symbol = symbol.is_some() || self.text_name == "sym_name";
        self.constraint = options.value("constraint");
        if let Some(span) = flag.filter(|_| types::name_of(&self.written) != "bool") {
            errors.at(span, "a `flag` is a `bool`, which is true when the op has the attribute");
        } else {
            self.is_flag = flag.is_some();
        }
        if let Some((span, _)) =
            default.as_ref().filter(|_| self.is_flag || self.arity == Arity::Optional)
        {
            errors.at(*span, "a flag or an `Option` is absent by default: it takes no `default`");
        } else {
            self.default = default.map(|(span, value)| crate::options::default_value(span, value));
        }
    }

    /// Whether an op can be without it, or have it at its default.
    pub fn may_be_absent(&self) -> bool {
        self.arity != Arity::One
            || self.default.is_some()
            || self.is_flag
            || self.kind == Kind::Region
    }

    pub fn is_single_operand(&self) -> bool {
        self.kind == Kind::Operand && self.arity == Arity::One
    }

    pub fn has_types(&self) -> bool {
        matches!(self.kind, Kind::Operand | Kind::Result)
    }

    pub fn span(&self) -> Span {
        self.inner.as_ref().map_or_else(|| self.written.span(), Spanned::span)
    }

    /// What an attribute that is a `&str` or a slice points to.
    pub fn pointee(&self) -> Option<&Type> {
        match types::bare(self.outline.as_ref()?) {
            Type::Reference(reference) if self.kind == Kind::Property => {
                let pointee = types::bare(&reference.elem);
                (matches!(pointee, Type::Slice(_)) || types::name_of(pointee) == "str")
                    .then_some(pointee)
            }
            _ => None,
        }
    }

    /// The type of an attribute's accessor.
    pub fn value_type(&self) -> TokenStream {
        let inner = &self.inner;
        match self.arity {
            Arity::Optional => code!(__d::Option<#inner>),
            _ => code!(#inner),
        }
    }

    /// The constraint or value type, at `'static`.
    pub fn inner_static(&self, lifetime: &syn::Lifetime) -> TokenStream {
        match &self.inner {
            Some(inner) => types::replace_lifetime(inner, Some(lifetime), "static"),
            None => quote_spanned!(self.span()=> __d::Type<'static>),
        }
    }

    /// `<Value as OpAttribute>`. Every use goes through this, so that the compiler's errors about a
    /// wrong type are all the same, and it shows one.
    pub fn as_attribute(&self, lifetime: &syn::Lifetime) -> TokenStream {
        let value = types::replace_lifetime(&self.inner, Some(lifetime), "_");
        quote_spanned!(self.span()=> <#value as __d::OpAttribute<'_>>)
    }

    /// The runtime's `Slot`.
    pub fn slot(&self) -> TokenStream {
        let index = self.index as u8;
        match self.kind {
            Kind::Operand => code!(__d::Slot::Operand(#index)),
            Kind::Result => code!(__d::Slot::Result(#index)),
            _ => code!(__d::Slot::Property(#index)),
        }
    }
}
