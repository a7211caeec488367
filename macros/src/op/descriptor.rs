//! An op's constant descriptor, and the impls of its handle.

use super::accessors::make_constants_view;
use super::field::{Arity, Field, Kind, Link};
use super::format::Format;
use super::inference::Rule;
use super::model::{OPERAND_SEGMENTS, Op, RESULT_SEGMENTS};
use crate::names::{self, plain};
use crate::types;
use proc_macro2::{Ident, Span, TokenStream};
use quote::quote_spanned;
use syn::spanned::Spanned;

pub fn expand(op: &Op, format: Option<&Format>, build_rules: &[Rule]) -> TokenStream {
    let Op { name, mnemonic, lifetime, .. } = op;
    let doc = names::doc_text(&op.attrs);
    let dialect = quote_spanned!(name.span()=> <#name<'static> as __d::Member>::DIALECT);
    let mut entries = Vec::new();
    // What is empty is left to `OpDef::EMPTY`, which keeps the expansion small.
    let mut list = |key: TokenStream, items: Vec<TokenStream>| {
        entries.extend((!items.is_empty()).then(|| code!(#key: &[#(#items),*],)));
    };
    list(code!(operands), op.of(Kind::Operand).map(|field| value(op, field)).collect());
    list(code!(results), op.of(Kind::Result).map(|field| value(op, field)).collect());
    let declared = op.fields.iter().enumerate().filter(|(_, field)| field.kind == Kind::Property);
    let sizes = op.size_attrs.iter().map(|name| sizes(op, name));
    list(
        code!(properties),
        declared.map(|(index, _)| property(op, index, format)).chain(sizes).collect(),
    );
    list(code!(regions), op.of(Kind::Region).map(|field| region(op, field)).collect());
    list(code!(successors), op.of(Kind::Successor).map(|field| successor(op, field)).collect());
    // The traits that tie all types together check themselves.
    let relations = op.relations.iter().filter(|relation| !matches!(relation.link, Link::AllSame));
    list(code!(relations), relations.map(|it| Rule::Derived(it.clone()).expand(op)).collect());
    list(code!(index_lists), super::index_list::descriptors(op));
    list(code!(build_rules), build_rules.iter().map(|rule| rule.expand(op)).collect());
    list(code!(traits), traits(op));
    let implement = |path| crate::interface::implementation(code!(#name<'static>), path);
    let inherited = op.inherited.interfaces.iter().map(|path| code!(#path::<#name<'static>>));
    list(code!(interfaces), op.interfaces.iter().map(implement).chain(inherited).collect());
    let patterns = op.patterns.iter().map(|path| pattern(op, path));
    list(code!(patterns), patterns.chain(op.inherited.patterns.iter().cloned()).collect());
    for (key, attr) in
        [(code!(operand_segments), OPERAND_SEGMENTS), (code!(result_segments), RESULT_SEGMENTS)]
    {
        entries.extend(
            op.size_slot(attr).map(|slot| slot as u8).map(|slot| code!(#key: __d::Some(#slot),)),
        );
    }
    entries.extend(op.default_dialect.iter().map(|dialect| code!(default_dialect: #dialect,)));
    entries.extend(op.result_name.iter().map(|name| code!(result_name: #name,)));
    entries.extend(hooks(op, format));
    let markers = markers(op);
    let markers = (!markers.is_empty()).then(
        || code!(#[allow(dead_code)] type __Fields<#lifetime> = (&#lifetime (), #(#markers),*);),
    );
    let own_syntax = op.has_own_syntax.filter(|_| op.inherited.syntax.is_none());
    let mut declared =
        declared_hooks(op.verify, op.infer.filter(|_| op.inherited.infer.is_none()), own_syntax);
    declared.extend(op.fold.map(|_| code!(__d::FoldOption)));
    let function_syntax =
        own_syntax.and(op.has_function_syntax).map(|span| function_syntax(op, span));
    let one_result = op.has_one_result().then(|| code!(impl __d::OneResult for #name<'_> {}));
    let constant_check = op.constant.as_ref().map(|&(span, _)| check_constant(span));
    code! {
        #function_syntax

        #(impl __d::Declares<#declared> for #name<'_> {})*
        #one_result
        #constant_check

        static __DEF: __d::OpDef = __d::OpDef {
            mnemonic: #mnemonic,
            doc: #doc,
            dialect: #dialect.load,
            #(#entries)*
            ..__d::OpDef::EMPTY
        };

        #markers

        impl __d::OpKind for #name<'_> {
            const DEF: &'static __d::OpDef = &__DEF;
            const MNEMONIC: &'static __d::str = #mnemonic;
            type At<'c> = #name<'c>;
            #[inline]
            fn assume(op: __d::Op) -> Self { Self(op, __d::PhantomData) }
        }

        impl __d::Clone for #name<'_> {
            #[inline]
            fn clone(&self) -> Self { *self }
        }

        impl __d::Copy for #name<'_> {}

        impl __d::ops::Deref for #name<'_> {
            type Target = __d::Op;
            #[inline]
            fn deref(&self) -> &__d::Op { &self.0 }
        }

        impl __d::PartialEq for #name<'_> {
            #[inline]
            fn eq(&self, other: &Self) -> __d::bool { self.0 == other.0 }
        }

        impl __d::Eq for #name<'_> {}

        impl __d::Debug for #name<'_> {
            #[inline]
            fn fmt(&self, f: &mut __d::fmt::Formatter<'_>) -> __d::fmt::Result { __d::Debug::fmt(&self.0, f) }
        }
    }
}

/// The fields are gone from the struct, and the imports that they used must not look unused.
pub fn markers(op: &Op) -> Vec<&syn::Type> {
    let is_marker = |field: &&Field| field.kind != Kind::Property && !field.is_inherited;
    op.fields.iter().filter(is_marker).map(|field| &field.written).collect()
}

/// The arguments of `Declares` for the hooks that a handle is to implement.
pub fn declared_hooks(
    verify: Option<Span>,
    infer: Option<Span>,
    syntax: Option<Span>,
) -> Vec<TokenStream> {
    let hooks = [
        (verify, code!(__d::VerifyOption)),
        (infer, code!(__d::InferOption)),
        (syntax, code!(__d::SyntaxOption)),
    ];
    hooks.into_iter().filter_map(|(option, marker)| option.and(Some(marker))).collect()
}

/// The `TraitDef`s. A shape is a trait, which implies those that it lists.
pub fn traits(op: &Op) -> Vec<TokenStream> {
    let declared =
        op.shape.iter().map(|shape| code!(#shape)).chain(op.traits.iter().map(|ty| code!(#ty)));
    let as_data = |declared: TokenStream| {
        let at_static = types::replace_lifetime(&declared, Some(&op.lifetime), "static");
        quote_spanned!(declared.span()=> __d::TraitDef::of::<#at_static>())
    };
    declared.map(as_data).collect()
}

/// Only the compiler knows whether an alias or another trait brings `ConstantLike`.
fn check_constant(option: Span) -> TokenStream {
    let message = "`constant` gives the value of a constant: add `ConstantLike` to the op's traits";
    quote_spanned!(option=> const _: () = ::core::assert!(__d::is_constant_like(&__DEF), #message);)
}

fn function_syntax(op: &Op, span: Span) -> TokenStream {
    let Op { name, lifetime, .. } = op;
    // An op that is not `FunctionLike` is reported at the option.
    let print = quote_spanned!(span=> __d::OpPrinter::function(printer, self));
    let (printer, this) = (Ident::new("printer", span), quote_spanned!(span=> self));
    code! {
        impl<#lifetime> __d::OpSyntax<#lifetime> for #name<#lifetime> {
            fn parse(parser: &mut __d::OpParser<'_, #lifetime>, op: &mut __d::OpState<#lifetime>) -> __d::Result {
                parser.function(op)
            }

            fn print(#this, #printer: &mut __d::OpPrinter<'_, #lifetime>) {
                #print;
            }
        }
    }
}

/// `<Handle as Trait>`, placed at the option that asks for the impl.
pub fn hook(op: &Op, span: Span, user_trait: TokenStream) -> TokenStream {
    let (name, params) = (names::placed(&op.name, span), op.param_names());
    quote_spanned!(span=> <#name<'_, #(#params),*> as __d::#user_trait<'_>>)
}

pub fn infer(op: &Op, span: Span) -> TokenStream {
    let (user, this) = (hook(op, span, code!(InferTypes)), op.assume(code!(op)));
    code!(|ir, op| #user::infer_types(#this, ir))
}

pub fn own_syntax(op: &Op, span: Span) -> TokenStream {
    let (user, this) = (hook(op, span, code!(OpSyntax)), op.assume(code!(op)));
    code!(__d::SyntaxDef::Custom { parse: |parser, op| #user::parse(parser, op), print: |op, printer| #user::print(#this, printer) })
}

fn hooks(op: &Op, format: Option<&Format>) -> Vec<TokenStream> {
    let (mut hooks, this) = (Vec::new(), op.assume(code!(op)));
    hooks.extend(op.verify.map(|span| hook(op, span, code!(VerifyOp))).map(|user| {
        code! {
            verify: __d::Some(|ir, op| #user::verify(#this, ir)),
            verify_regions: __d::Some(|ir, op| #user::verify_regions(#this, ir)),
        }
    }));
    let infer = op.inherited.infer.clone().or_else(|| op.infer.map(|span| infer(op, span)));
    hooks.extend(infer.map(|infer| code!(infer: __d::Some(#infer),)));
    hooks.extend(op.compatible.iter().map(|(_, test)| code!(compatible: __d::Some(#test),)));
    hooks.extend(op.constant.iter().map(|(_, value)| code!(constant: __d::Some(#value),)));
    hooks.extend(op.fold.map(|span| hook(op, span, code!(Fold))).map(|user| {
        let view = make_constants_view(op);
        code!(fold: __d::Some(|ir, op, constants| { let _ = constants; let view = #view; #user::fold(#this, ir, view) }),)
    }));
    hooks.extend(op.fold_function.iter().map(|function| code!(fold: __d::Some(#function),)));
    hooks.extend(format.filter(|it| it.is_partial).map(|_| code!(has_partial_format: true,)));
    let inherited = op.inherited.syntax.clone();
    let syntax = match format {
        Some(Format { text, elements, rules, .. }) => {
            let elements = inherited.unwrap_or_else(|| code!(&[#(#elements),*]));
            let rules = rules.iter().map(|rule| rule.expand(op));
            Some(
                code!(__d::SyntaxDef::Format { text: #text, elements: #elements, rules: &[#(#rules),*] }),
            )
        }
        None => op.has_own_syntax.map(|span| inherited.unwrap_or_else(|| own_syntax(op, span))),
    };
    hooks.extend(syntax.map(|syntax| code!(syntax: #syntax,)));
    hooks
}

pub fn pattern(op: &Op, path: &syn::Path) -> TokenStream {
    let name = path.segments.last().map(|segment| plain(&segment.ident));
    let (call, this) = (quote_spanned!(path.span()=> __d::apply_pattern), op.assume(code!(op)));
    code!(__d::PatternDef { name: #name, apply: |op, builder| #call(#this, builder, #path) })
}

pub fn region_arguments(op: &Op, types: &TokenStream) -> TokenStream {
    let this = op.assume(code!(op));
    code!(|ir, op| __d::apply_in::<_, __d::Vec<__d::Type<'_>>>(#this, ir, #types))
}

/// The entries that every field has, where they differ from the defaults.
fn common(field: &Field) -> TokenStream {
    let name = &field.text_name;
    let doc = (!field.attrs.is_empty())
        .then(|| names::doc_text(&field.attrs))
        .map(|doc| code!(doc: #doc,));
    let arity = Some(field.arity)
        .filter(|&arity| arity != Arity::One && field.kind != Kind::Property)
        .map(|arity| code!(arity: #arity,));
    code!(name: #name, #doc #arity)
}

fn value(op: &Op, field: &Field) -> TokenStream {
    let (common, constraint, effects) =
        (common(field), field.inner_static(&op.lifetime), &field.effects);
    let slot =
        field.segments_name.as_ref().and_then(|name| op.size_slot(name)).map(|slot| slot as u8);
    let segments = slot.map(|slot| code!(segments: __d::Some(#slot),));
    let effects = (!effects.is_empty()).then(|| code!(effects: &[#(#effects),*],));
    let base = quote_spanned!(field.span()=> <#constraint as __d::ValueConstraint>::VALUE);
    code!(__d::ValueField { #common #segments #effects ..#base })
}

fn property(op: &Op, index: usize, format: Option<&Format>) -> TokenStream {
    let field = &op.fields[index];
    let (common, attribute) = (common(field), field.as_attribute(&op.lifetime));
    let in_format =
        format.is_some_and(|format| format.bound[index]).then(|| code!(in_format: true,));
    if field.is_flag {
        return code!(__d::PropertyField { #common #in_format ..__d::FLAG });
    }
    let optional =
        (field.arity == Arity::Optional || field.may_be_unset).then(|| code!(optional: true,));
    let default = field
        .default
        .as_ref()
        .map(|default| code!(default: __d::Some(|ctx| #attribute::into_attr(#default, ctx)),));
    let constraint = field.constraint.as_ref().map(|constraint| {
        let at_static = types::replace_lifetime(constraint, Some(&op.lifetime), "static");
        quote_spanned!(constraint.span()=> constraint: <#at_static as __d::AttrFieldConstraint>::CHECK,)
    });
    let syntax = format.is_some_and(|format| format.spelt[index]).then(|| match field.is_symbol {
        true => code!(syntax: __d::SYMBOL_SYNTAX,),
        false => {
            quote_spanned!(field.span()=> syntax: #attribute::SYNTAX,)
        }
    });
    let base = quote_spanned!(field.span()=> #attribute::FIELD);
    let native = field.is_native.then(|| code!(is_native: true,));
    code!(__d::PropertyField { #common #in_format #optional #native #default #constraint #syntax ..#base })
}

fn sizes(op: &Op, name: &str) -> TokenStream {
    let count = match name {
        OPERAND_SEGMENTS => Some(op.of(Kind::Operand).count()),
        RESULT_SEGMENTS => Some(op.of(Kind::Result).count()),
        _ => None,
    };
    let default = count.map(|count| code!(default: __d::Some(__d::zero_segments::<#count>),));
    code!(__d::PropertyField { name: #name, #default ..__d::SEGMENTS })
}

/// A region or a successor has a type inside only as an alias, and naming that checks its `is`.
fn checking_alias(op: &Op, field: &Field, value: TokenStream) -> TokenStream {
    let inner = field.inner.as_ref().map(|_| field.inner_static(&op.lifetime));
    inner.map_or(value.clone(), |inner| code!({ let _: #inner; #value }))
}

fn region(op: &Op, field: &Field) -> TokenStream {
    let common = common(field);
    let (min, max) = (field.blocks.0.iter(), field.blocks.1.iter());
    let arguments = field.arguments.as_ref().map(|types| region_arguments(op, types));
    let arguments = arguments.map(|function| code!(arguments: __d::Some(#function),));
    let base = checking_alias(op, field, code!(__d::REGION));
    code!(__d::RegionField { #common #(min_blocks: #min,)* #(max_blocks: #max,)* #arguments ..#base })
}

fn successor(op: &Op, field: &Field) -> TokenStream {
    let common = common(field);
    let passed = field
        .passes
        .as_ref()
        .and_then(|name| op.position(&plain(name)))
        .map(|index| op.fields[index].index as u8);
    let operands = passed.map(|index| code!(operands: __d::Some(#index),));
    let base = checking_alias(op, field, code!(__d::SUCCESSOR));
    code!(__d::SuccessorField { #common #operands ..#base })
}
