//! A `DynamicIndexList` field, which stands for two: the operands, and the attribute with the
//! numbers that are known.

use super::field::{Arity, Field, Kind};
use super::model::Op;
use crate::format::Element;
use crate::names::{plain, prefixed};
use crate::options::Options;
use proc_macro2::{Ident, TokenStream};
use syn::{Lifetime, LitStr};

/// The directive that `$list` becomes. No format can spell it.
pub const DIRECTIVE: &str = "index list";

/// What the field of the operands knows about the whole.
#[derive(Clone)]
pub struct IndexList {
    pub name: Ident,
    pub brackets: (&'static str, &'static str),
    /// Whether it is empty unless it is given.
    pub has_default: bool,
}

impl IndexList {
    /// The field of the attribute.
    pub fn numbers<'o>(&self, op: &'o Op) -> &'o Field {
        let is_it = |field: &&Field| field.numbers_of.as_ref() == Some(&self.name);
        op.fields.iter().find(is_it).expect("the two fields of a list stay together")
    }
}

/// Makes `field` the operands of the list, and returns the attribute.
pub fn split(field: &mut Field, options: &mut Options<'_>, lifetime: &Lifetime) -> Field {
    let name = field.name.clone();
    let numbers: syn::Type = syn::parse_quote!(&#lifetime [i64]);
    let given_name = options.value::<LitStr>("name").map(|name| name.value());
    let has_default = options.flag("default").is_some();
    let attribute = Field {
        name: prefixed("static_", &name),
        kind: Kind::Property,
        arity: Arity::One,
        is_named: given_name.is_some(),
        text_name: given_name.unwrap_or_else(|| format!("static_{}", plain(&name))),
        inner: Some(numbers.clone()),
        outline: Some(numbers.clone()),
        written: numbers,
        default: has_default.then(|| code!(&[])),
        numbers_of: Some(name.clone()),
        attrs: Vec::new(),
        is_fixed: false,
        ..field.clone()
    };
    if field.inner.is_none() {
        field.inner = Some(syn::parse_quote!(__d::builtin::Index));
        (field.outline, field.is_fixed) = (field.inner.clone(), true);
    }
    field.name = prefixed("dynamic_", &name);
    let brackets = if options.flag("parens").is_some() { ("(", ")") } else { ("[", "]") };
    field.index_list = Some(IndexList { name, brackets, has_default });
    attribute
}

/// Spells each `$list` of a format in terms of the list's two fields.
pub fn desugar(op: &Op, elements: &mut [Element], is_argument: bool) {
    for element in elements {
        match element {
            Element::Variable(name) => {
                let Some((operands, list)) =
                    op.index_lists().find(|(_, list)| plain(&list.name) == *name)
                else {
                    continue;
                };
                let [operands, numbers] =
                    [operands, list.numbers(op)].map(|field| Element::Variable(plain(&field.name)));
                *element = match is_argument {
                    true => operands,
                    false => Element::Directive(DIRECTIVE.into(), vec![operands, numbers]),
                };
            }
            Element::Directive(_, arguments) => desugar(op, arguments, true),
            Element::Group(group) => {
                desugar(op, &mut group.then, false);
                desugar(op, &mut group.otherwise, false);
            }
            Element::Clauses(clauses) => {
                clauses.iter_mut().for_each(|clause| desugar(op, clause, false));
            }
            _ => {}
        }
    }
}

/// The runtime's `IndexListField`s.
pub fn descriptors(op: &Op) -> Vec<TokenStream> {
    let describe = |(operands, list): (&Field, &IndexList)| {
        let (operands, numbers) = (operands.index as u8, list.numbers(op).index as u8);
        let (open, close) = list.brackets;
        code!(__d::IndexListField { operands: #operands, numbers: #numbers, open: #open, close: #close })
    };
    op.index_lists().map(describe).collect()
}

/// The accessor and the setter of each whole list.
pub fn methods(op: &Op) -> impl Iterator<Item = TokenStream> {
    let Op { vis, lifetime, .. } = op;
    op.index_lists().map(move |(operands, list)| {
        let (name, setter) = (&list.name, prefixed("set_", &list.name));
        let docs = crate::names::docs_or(&operands.attrs, &format!("The `{}` list.", plain(name)));
        let setter_doc = format!("Sets `{}`.", plain(name));
        let (operands, numbers) = (operands.index, list.numbers(op).index);
        code! {
            #docs
            #[inline]
            #[track_caller]
            #vis fn #name(self, ir: &__d::Ir<#lifetime>) -> __d::Vec<__d::MixedIndex> {
                __d::index_list(ir, self.0, #operands, #numbers)
            }

            #[doc = #setter_doc]
            #[inline]
            #[track_caller]
            #vis fn #setter(self, ir: &mut __d::Ir<#lifetime>, indices: &[__d::MixedIndex]) {
                __d::set_index_list(ir, self.0, #operands, #numbers, indices)
            }
        }
    })
}
