//! The code that builds the right side of a rule.

use super::case::{Check, Compiler, Role, given, kind, kind_at, method, picker};
use super::model::{OpForm, Replacement, Step, Term, TypeTerm, last_name};
use crate::names::plain;
use proc_macro2::{Ident, Span, TokenStream};
use quote::quote_spanned;
use syn::spanned::Spanned;
use syn::{Expr, Member, Path};

type OpTerm = OpForm<Term, Expr>;

/// What a term is for, which gives the types that it leaves out.
#[derive(Clone, Copy)]
enum Place<'a> {
    /// A result field of the root, or all its results.
    Result(Option<usize>),
    /// An operand field of the op that is gathered in `new`.
    Operand { op: &'a Path, new: &'a Ident, field: usize, known: u128, has_types: bool },
    /// One value, of which nothing more is known.
    Value,
    /// This many values, or any number.
    Step(Option<usize>),
}

impl Term {
    fn span(&self) -> Span {
        match self {
            Self::Op(op, _) => op.name().span(),
            Self::Constant(span, ..) | Self::List(span, _) | Self::Nothing(span) => *span,
            Self::Rust(expr) => expr.span(),
        }
    }

    /// Whether its first value takes its type from other operands.
    fn lacks_type(&self) -> bool {
        match self {
            Self::List(_, items) => items[0].lacks_type(),
            other => matches!(other, Self::Constant(_, _, None)),
        }
    }
}

fn optional(index: Option<usize>) -> TokenStream {
    index.map_or(code!(__d::None), |index| code!(__d::Some(#index)))
}

impl Compiler<'_> {
    pub fn replacement(&mut self, steps: &[Step], replacement: &Replacement) -> TokenStream {
        let mut code: TokenStream = steps.iter().map(|step| self.step(step)).collect();
        let (root, name) = (self.root.clone(), plain(last_name(&self.root)));
        match replacement {
            Replacement::Whole(term) => {
                if let Some(Term::Constant(span, ..)) = term {
                    let end = given(1);
                    self.check(&root, [(*span, code!(check_results(#name, 1, false, #end)))]);
                }
                code.extend(self.replace(None, term.as_ref()));
            }
            Replacement::ByField(span, terms) => {
                let (count, end) = (terms.len(), given(terms.len()));
                self.check(&root, [(*span, code!(check_result_fields(#name, #count, #end)))]);
                for (field, term) in terms.iter().enumerate() {
                    code.extend(self.replace(Some(field), term.as_ref()));
                }
            }
        }
        code
    }

    fn replace(&mut self, field: Option<usize>, term: Option<&Term>) -> TokenStream {
        let which = optional(field);
        let Some(term) = term else { return code!(rewrite.leave_unused(#which);) };
        let (prepare, given) = self.give(term, Place::Result(field), None);
        code!(#prepare rewrite.replace(#which, &#given)?;)
    }

    /// A statement that computes a term, and its values as the runtime takes them: for the operand
    /// field of `kind_at`, or else for any list.
    fn give(
        &mut self,
        term: &Term,
        place: Place<'_>,
        kind_at: Option<&TokenStream>,
    ) -> (TokenStream, TokenStream) {
        let span = term.span();
        let (values, local) = (self.term(term, place), self.local("values", span));
        let given = match kind_at {
            Some(kind) => quote_spanned!(span=> #kind.accept(&#local)),
            None => quote_spanned!(span=> __d::rule::accept_any(&#local)),
        };
        (code!(let #local = #values;), given)
    }

    fn step(&mut self, Step { names, is_tuple, term }: &Step) -> TokenStream {
        let place = if *is_tuple || names.is_none() {
            Place::Step(names.as_ref().map(Vec::len))
        } else {
            Place::Value
        };
        let values = self.term(term, place);
        let Some(names) = names else { return code!(let _ = #values;) };
        let role = if matches!(term, Term::Rust(_)) { Role::Computed } else { Role::Value };
        names.iter().flatten().for_each(|name| self.declare(name, role));
        let names = names.iter().map(|name| name.as_ref().map_or(code!(_), |name| code!(#name)));
        match term {
            Term::Op(..) => {
                code!(let results = #values; let [#(#names),*] = rewrite.split(results)?;)
            }
            _ => code!(let (#(#names),*) = #values;),
        }
    }

    /// An expression for the values of a term.
    fn term(&mut self, term: &Term, place: Place<'_>) -> TokenStream {
        match term {
            Term::Nothing(_) => code!(__d::rule::Nothing),
            Term::Rust(expr) => self.values(expr),
            Term::Constant(span, value, types) => {
                self.constant(*span, value, types.as_deref(), place)
            }
            Term::Op(op, types) => self.op(op, types.as_deref(), place),
            Term::List(_, items) => {
                let items = items.iter().map(|item| {
                    let (prepare, given) = self.give(item, Place::Value, None);
                    code!(#prepare #given(&mut |values| list.extend_from_slice(values));)
                });
                let items: Vec<_> = items.collect();
                code!({ let mut list = __d::rule::List::new(); #(#items)* list })
            }
        }
    }

    /// A name may hold a list and be used again, so it is copied.
    fn values(&mut self, expr: &Expr) -> TokenStream {
        let value = self.expression(expr, Role::Value);
        match super::model::as_name(expr) {
            Some(name) => code!(__d::Clone::clone(&#name)),
            None => value,
        }
    }

    fn types(&mut self, types: &[TypeTerm]) -> TokenStream {
        let types = types.iter().map(|ty| {
            let (span, ty) = match ty {
                TypeTerm::Fixed(path) => (path.span(), code!(rewrite.fixed_type::<#path>())),
                TypeTerm::Rust(expr) => (expr.span(), self.expression(expr, Role::Type)),
            };
            let local = self.local("ty", span);
            let given = quote_spanned!(span=> &#local);
            code!(let #local = #ty; rewrite.add_types(#given, &mut types);)
        });
        let types: Vec<_> = types.collect();
        code!({ let mut types = __d::rule::List::new(); #(#types)* types })
    }

    fn constant(
        &mut self,
        span: Span,
        value: &Expr,
        types: Option<&[TypeTerm]>,
        place: Place<'_>,
    ) -> TokenStream {
        let types = match (types, place) {
            (Some(types), _) => self.types(types),
            (None, Place::Result(field)) => {
                let field = optional(field);
                code!(rewrite.expected_types(#field))
            }
            (None, Place::Operand { op, new, field, known, has_types }) => {
                let (kind, arguments) = (kind(op), code!(#field, #known, #has_types));
                self.check(op, [(span, code!(check_constant(#arguments)))]);
                code!(rewrite.operand_type(&#new, const { #kind.facts.type_origin(#arguments) }))
            }
            (None, Place::Value | Place::Step(_)) => {
                self.errors.at(span, "nothing gives this constant a type: write `: type` after it");
                code!([])
            }
        };
        let user = match place {
            Place::Operand { op, .. } => {
                let kind = kind(op);
                code!(__d::Some(#kind.facts))
            }
            _ => code!(__d::None),
        };
        let local = self.local("constant", value.span());
        let value = self.expression(value, Role::Constant);
        code!({ let (#local, types) = (#value, #types); rewrite.constant(#local, &types, #user)? })
    }

    fn op(&mut self, op: &OpTerm, types: Option<&[TypeTerm]>, place: Place<'_>) -> TokenStream {
        let types = match (types, place) {
            (Some(types), _) => Some(self.types(types)),
            (None, Place::Result(field)) if op.result.is_none() => {
                let field = optional(field);
                Some(code!(rewrite.expected_types(#field)))
            }
            _ => None,
        };
        let (kind, new, has_types) =
            (kind(&op.path), self.local("new", Span::mixed_site()), types.is_some());
        let checks = self.build_checks(op, has_types, place);
        self.check(&op.path, checks);
        let types = types.map_or(code!(__d::None), |types| code!(__d::Some(#types)));
        let operands = self.operands(op, &new, has_types);
        let attributes = op.attributes.iter().map(|(name, value)| {
            let (set, picker) = (method("setter", name.span()), picker(name));
            self.check_use(value, Role::Attribute);
            let ir = &self.ir;
            code!(let #ir = rewrite.ir(); #kind.#set(#picker)(#ir, &mut #new, #value);)
        });
        let attributes: Vec<_> = attributes.collect();
        let results = match &op.result {
            None => code!(rewrite.results(op)),
            Some(Member::Unnamed(index)) => code!(rewrite.result(op, #index)),
            Some(Member::Named(field)) => {
                let (results, picker) = (method("results", field.span()), picker(field));
                code!(__d::rule::Results(#kind.#results(rewrite.ir(), op, #picker)))
            }
        };
        code!({
            let mut #new = #kind.facts.new_op(#types);
            #operands
            #(#attributes)*
            let op = rewrite.build(&mut #new)?;
            #results
        })
    }

    fn build_checks(&self, op: &OpTerm, has_types: bool, place: Place<'_>) -> Vec<Check> {
        let (name, span, own) = (plain(op.name()), op.name().span(), kind(&op.path));
        let slots = op.attributes.iter().map(|(name, _)| {
            let (slot, picker) = (method("slot", name.span()), picker(name));
            code!(#own.#slot(#picker))
        });
        let results = match place {
            Place::Result(None) if op.result.is_none() => {
                let (root, root_name) = (kind(&self.root), plain(last_name(&self.root)));
                Some((span, code!(check_replaces(#name, #root.facts, #root_name))))
            }
            Place::Step(count) if op.result.is_none() => count.map(|count| {
                let end = format!(", but the `let` has {count} names");
                (span, code!(check_results(#name, #count, false, #end)))
            }),
            _ => op.check_value(),
        };
        let is_whole = (span, code!(check_build(#name, &[#(#slots),*], #has_types)));
        [op.check_operands(), is_whole].into_iter().chain(results).collect()
    }

    /// Constants without a type come last, as they take that of another operand.
    fn operands(&mut self, op: &OpTerm, new: &Ident, has_types: bool) -> TokenStream {
        let mut fields: Vec<_> = op.operands.iter().enumerate().collect();
        fields.sort_by_key(|(_, term)| term.lacks_type());
        let (mut code, mut known) = (TokenStream::new(), 0);
        for (field, term) in fields {
            let here = kind_at(&op.path, field);
            let (items, taker) = match term {
                Term::List(span, items) => {
                    let local = self.local("kind", *span);
                    code.extend(quote_spanned!(*span=> let #local = #here; #local.accept_list();));
                    (&items[..], None)
                }
                _ => (std::slice::from_ref(term), Some(&here)),
            };
            for item in items {
                let place = Place::Operand { op: &op.path, new, field, known, has_types };
                let (prepare, given) = self.give(item, place, taker);
                code.extend(code!(#prepare rewrite.add_operands(&mut #new, #field, &#given);));
                known |= u128::from(!matches!(item, Term::Nothing(_))) << field.min(127);
            }
        }
        code
    }
}
