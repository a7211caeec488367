//! An op's constant descriptor, and the impls of its handle.

use super::accessors::make_constants_view;
use super::field::{Arity, Field, Kind};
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
    let sizes =
        op.size_attrs.iter().map(|name| code!(__d::PropertyField { name: #name, ..__d::SEGMENTS }));
    list(
        code!(properties),
        declared.map(|(index, _)| property(op, index, format)).chain(sizes).collect(),
    );
    list(code!(regions), op.of(Kind::Region).map(|field| region(op, field)).collect());
    list(code!(successors), op.of(Kind::Successor).map(|field| successor(op, field)).collect());
    list(
        code!(relations),
        op.relations.iter().map(|relation| Rule::Derived(relation.clone()).expand(op)).collect(),
    );
    list(code!(build_rules), build_rules.iter().map(|rule| rule.expand(op)).collect());
    let as_data = |declared: &syn::Type| {
        let at_static = types::replace_lifetime(declared, Some(lifetime), "static");
        quote_spanned!(declared.span()=> __d::TraitDef::of::<#at_static>())
    };
    list(code!(traits), op.traits.iter().map(as_data).collect());
    list(
        code!(interfaces),
        op.interfaces
            .iter()
            .map(|path| crate::interface::implementation(code!(#name<'static>), path))
            .collect(),
    );
    list(code!(patterns), op.patterns.iter().map(pattern).collect());
    for (key, attr) in
        [(code!(operand_segments), OPERAND_SEGMENTS), (code!(result_segments), RESULT_SEGMENTS)]
    {
        entries.extend(
            op.size_slot(attr).map(|slot| slot as u8).map(|slot| code!(#key: __d::Some(#slot),)),
        );
    }
    entries.extend(op.default_dialect.iter().map(|dialect| code!(default_dialect: #dialect,)));
    entries.extend(hooks(op, format));
    // The fields are gone from the struct, and the imports that they used must not look unused.
    let markers =
        op.fields.iter().filter(|field| field.kind != Kind::Property).map(|field| &field.written);
    let declared = [
        (op.verify, code!(VerifyOption)),
        (op.infer, code!(InferOption)),
        (op.has_own_syntax, code!(SyntaxOption)),
    ];
    let declared = declared.into_iter().filter_map(|(option, marker)| option.and(Some(marker)));
    let function_syntax =
        op.has_own_syntax.and(op.has_function_syntax).map(|span| function_syntax(op, span));
    code! {
        #function_syntax

        #(impl __d::Declares<__d::#declared> for #name<'_> {})*

        static __DEF: __d::OpDef = __d::OpDef {
            mnemonic: #mnemonic,
            doc: #doc,
            dialect: #dialect.load,
            #(#entries)*
            ..__d::OpDef::EMPTY
        };

        #[allow(dead_code)]
        type __Fields<#lifetime> = (&#lifetime (), #(#markers),*);

        #[inline]
        #[allow(dead_code)]
        fn __own<#lifetime>(op: __d::Op) -> #name<#lifetime> { #name(op, __d::PhantomData) }

        impl __d::OpKind for #name<'_> {
            const DEF: &'static __d::OpDef = &__DEF;
            const MNEMONIC: &'static __d::str = #mnemonic;
            type At<'c> = #name<'c>;
            #[inline]
            fn assume(op: __d::Op) -> Self { __own(op) }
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

fn hooks(op: &Op, format: Option<&Format>) -> Vec<TokenStream> {
    let of = |span, user_trait: TokenStream| {
        let name = names::placed(&op.name, span);
        quote_spanned!(span=> <#name<'_> as __d::#user_trait<'_>>)
    };
    let mut hooks = Vec::new();
    hooks.extend(op.verify.map(|span| of(span, code!(VerifyOp))).map(|user| {
        let after = (op.of(Kind::Region).count() > 0).then(
            || code!(verify_regions: __d::Some(|ir, op| #user::verify_regions(__own(op), ir)),),
        );
        code!(verify: __d::Some(|ir, op| #user::verify(__own(op), ir)), #after)
    }));
    hooks.extend(
        op.infer
            .map(|span| of(span, code!(InferTypes)))
            .map(|user| code!(infer: __d::Some(|ir, op| #user::infer_types(__own(op), ir)),)),
    );
    hooks.extend(op.fold.map(|span| of(span, code!(Fold))).map(|user| {
        let view = make_constants_view(op);
        code!(fold: __d::Some(|ir, op, constants| { let _ = constants; let view = #view; #user::fold(__own(op), ir, view) }),)
    }));
    hooks.extend(op.has_own_syntax.map(|span| of(span, code!(OpSyntax))).map(|user| {
        code!(syntax: __d::SyntaxDef::Custom { parse: |parser, op| #user::parse(parser, op), print: |op, printer| #user::print(__own(op), printer) },)
    }));
    hooks.extend(format.map(|Format { text, elements, rules, .. }| {
        let rules = rules.iter().map(|rule| rule.expand(op));
        code!(syntax: __d::SyntaxDef::Format { text: #text, elements: &[#(#elements),*], rules: &[#(#rules),*] },)
    }));
    hooks
}

fn pattern(path: &syn::Path) -> TokenStream {
    let name = path.segments.last().map(|segment| plain(&segment.ident));
    let call = quote_spanned!(path.span()=> __d::apply_pattern);
    code!(__d::PatternDef { name: #name, apply: |op, builder| #call(__own(op), builder, #path) })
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
    let optional = (field.arity == Arity::Optional).then(|| code!(optional: true,));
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
    code!(__d::PropertyField { #common #in_format #optional #default #constraint #syntax ..#base })
}

fn region(op: &Op, field: &Field) -> TokenStream {
    let (common, name) = (common(field), &op.name);
    let (min, max) = (field.blocks.0.iter(), field.blocks.1.iter());
    let arguments = field.arguments.as_ref().map(|types| {
        code!(arguments: __d::Some(|ir, op| __d::apply_in::<#name<'_>, __d::Vec<__d::Type<'_>>>(__own(op), ir, #types)),)
    });
    code!(__d::RegionField { #common #(min_blocks: #min,)* #(max_blocks: #max,)* #arguments ..__d::REGION })
}

fn successor(op: &Op, field: &Field) -> TokenStream {
    let common = common(field);
    let passed = field
        .passes
        .as_ref()
        .and_then(|name| op.position(&plain(name)))
        .map(|index| op.fields[index].index as u8);
    let operands = passed.map(|index| code!(operands: __d::Some(#index),));
    code!(__d::SuccessorField { #common #operands ..__d::SUCCESSOR })
}
