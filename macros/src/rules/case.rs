//! One case of a rule: the names that it binds, its checks, and how its code is put together.

use super::model::{Case, OpForm, Shape, as_name, is_capitalized};
use crate::errors::{Errors, suggestion};
use crate::names::plain;
use proc_macro2::{Ident, Span, TokenStream};
use quote::quote_spanned;
use syn::spanned::Spanned;
use syn::visit_mut::VisitMut;
use syn::{BinOp, Expr, Member, Pat, Path};

/// What a name stands for.
#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    Value,
    Constant,
    Attribute,
    Type,
    Root,
    /// A guard's `let` may bind anything.
    Computed,
}

impl Role {
    fn noun(self) -> &'static str {
        ["a value", "a constant", "an attribute", "a type", "the matched op", "computed"]
            [self as usize]
    }
}

/// A part of the matching code. A loop holds all that follows it.
pub enum Line {
    Statement(TokenStream),
    Loop(TokenStream),
}

pub struct Compiler<'e> {
    pub errors: &'e Errors,
    /// What guards and computed values call the IR.
    pub ir: Ident,
    pub root: Path,
    names: Vec<(Ident, Role)>,
    locals: usize,
    pub lines: Vec<Line>,
    /// Statements that can wait until all operands have matched.
    pub later: Vec<TokenStream>,
    /// The matched ops other than the root.
    pub inner: Vec<Ident>,
    /// For each op in the case, what the compiler checks against its descriptor.
    checks: Vec<TokenStream>,
}

/// A method of the runtime's `Facts` with its arguments, and where its message is shown.
pub type Check = (Span, TokenStream);

pub fn expand(errors: &Errors, case: &Case, rule: &Ident) -> TokenStream {
    let Shape::Op(root) = &case.root.shape else {
        errors.at(case.root.span, "a rule starts with the op that it replaces");
        return TokenStream::new();
    };
    let mut compiler = Compiler {
        errors,
        ir: Ident::new("ir", rule.span()),
        root: root.path.clone(),
        names: Vec::new(),
        locals: 0,
        lines: vec![Line::Loop(code!(for _ in 0..1))],
        later: Vec::new(),
        inner: Vec::new(),
        checks: Vec::new(),
    };
    compiler.match_root(&case.root, root);
    compiler.require_unused(&case.replacement);
    let guard = case.guard.as_ref().map(|guard| compiler.guard(guard));
    let replacement = compiler.replacement(&case.steps, &case.replacement);
    let Compiler { ir, lines, later, inner, checks, .. } = compiler;
    let innermost = code! {
        #(#later)*
        let applies = __d::rule::attempt(|| {
            let #ir = rewriter.ir();
            let _ = #ir;
            #guard
            let inner = [#(#inner),*];
            let mut rewrite = __d::rule::Rewrite::start(rewriter, root, &inner)?;
            #replacement
            rewrite.commit()
        });
        if applies {
            return __d::Some(());
        }
    };
    let matching = lines.into_iter().rfold(innermost, |rest, line| match line {
        Line::Statement(statement) => code!(#statement #rest),
        Line::Loop(header) => code!(#header { #rest }),
    });
    code!(#(#checks)* #matching)
}

impl Case {
    /// Whether an operand of the root itself must be a constant.
    pub fn needs_constant_operand(&self) -> bool {
        let is_constant = |shape: &Shape| matches!(shape, Shape::Literal(_) | Shape::Constant(..));
        let Shape::Op(root) = &self.root.shape else { return false };
        root.operands.iter().any(|operand| is_constant(&operand.shape))
    }
}

pub fn as_op(path: &Path) -> TokenStream {
    quote_spanned!(path.span()=> <#path<'_> as __d::rule::IsOp<'_>>)
}

/// The runtime's `Kind` of an op.
pub fn kind(path: &Path) -> TokenStream {
    let op = as_op(path);
    quote_spanned!(path.span()=> #op::KIND)
}

/// The `Kind` whose first arity is that of the operand field `index`.
pub fn kind_at(path: &Path, index: usize) -> TokenStream {
    let steps = std::iter::repeat_n(quote_spanned!(path.span()=> .next()), index);
    let kind = kind(path);
    code!(#kind #(#steps)*)
}

/// A function that picks a field. The compiler reports an unknown one, and suggests another.
pub fn picker(field: &Ident) -> TokenStream {
    let fields = Ident::new("fields", field.span());
    quote_spanned!(field.span()=> |#fields| #fields.#field)
}

/// A method call whose errors are shown at `span`.
pub fn method(name: &str, span: Span) -> Ident {
    Ident::new(name, span)
}

/// "1 is given", "2 are given"
pub fn given(count: usize) -> String {
    format!(", but {count} {} given", if count == 1 { "is" } else { "are" })
}

impl<Operand, Value> OpForm<Operand, Value> {
    pub fn check_operands(&self) -> Check {
        let (name, count, is_open) = (plain(self.name()), self.operands.len(), self.rest.is_some());
        let end = given(count);
        (self.parentheses, code!(check_operands(#name, #count, #is_open, #end)))
    }

    /// The op stands for one value, or for the result that is picked.
    pub fn check_value(&self) -> Option<Check> {
        let name = plain(self.name());
        match &self.result {
            None => {
                let end = ", but one value is wanted: `.name` after an op picks a result";
                Some((self.name().span(), code!(check_result_fields(#name, 1, #end))))
            }
            Some(Member::Unnamed(index)) => {
                let (count, end) =
                    (index.index as usize + 1, format!(", and no `.{}`", index.index));
                Some((index.span, code!(check_results(#name, #count, true, #end))))
            }
            Some(Member::Named(_)) => None,
        }
    }
}

impl Compiler<'_> {
    /// A new variable. Errors about it are shown at `span`.
    pub fn local(&mut self, stem: &str, span: Span) -> Ident {
        self.locals += 1;
        Ident::new(&format!("__{stem}{}", self.locals), span)
    }

    /// Has the compiler check an op. Only the first mistake is reported.
    pub fn check(&mut self, op: &Path, checks: impl IntoIterator<Item = Check>) {
        let kind = kind(op);
        let checks = checks.into_iter().map(|(span, check)| {
            let message = Ident::new("message", span);
            let report = quote_spanned!(span=> ::core::panic!("{}", #message.as_str()));
            code!(if let __d::Some(#message) = #kind.facts.#check { #report })
        });
        self.checks.push(code!(const _: () = { #(#checks)* };));
    }

    fn role_of(&self, name: &Ident) -> Option<Role> {
        self.names.iter().rfind(|(known, _)| known == name).map(|&(_, role)| role)
    }

    /// Records a name, which may hide an earlier one.
    pub fn declare(&mut self, name: &Ident, role: Role) {
        if name == "ir" {
            self.errors.on(name, "`ir` is the IR in a rule's guard and values: take another name");
        }
        self.names.push((name.clone(), role));
    }

    /// Binds a name in a pattern. Its later mentions must match the same.
    pub fn bind(&mut self, name: &Ident, role: Role, value: TokenStream) -> TokenStream {
        match self.role_of(name) {
            None => {
                self.declare(name, role);
                return code!(let #name = #value;);
            }
            Some(earlier) if earlier != role => {
                let (earlier, role) = (earlier.noun(), role.noun());
                self.errors
                    .on(name, format!("`{name}` is already {earlier}, and cannot be {role} too"));
            }
            Some(_) => {}
        }
        let differs = quote_spanned!(name.span()=> !=);
        code!(if #name #differs #value { continue })
    }

    /// A Rust expression of the replacement, where a `wanted` is expected.
    pub fn expression(&mut self, expr: &Expr, wanted: Role) -> TokenStream {
        self.check_use(expr, wanted);
        let ir = &self.ir;
        code!({ let #ir = rewrite.ir(); let _ = #ir; #expr })
    }

    /// If the expression is a name, it must be bound as a `wanted`.
    pub fn check_use(&mut self, expr: &Expr, wanted: Role) {
        let Some(name) = as_name(expr) else { return };
        let Some(role) = self.role_of(name) else {
            let hint = suggestion(&plain(name), self.names.iter().map(|(known, _)| plain(known)));
            return self.errors.on(name, format!("`{name}` is not bound by this rule{hint}"));
        };
        let hint = match (role, wanted) {
            _ if role == wanted => return,
            (Role::Computed, _)
            | (Role::Constant | Role::Type, Role::Attribute)
            | (Role::Attribute, Role::Constant | Role::Type) => return,
            (Role::Constant | Role::Attribute, Role::Value) => format!(": write `const {name}`"),
            (Role::Value, Role::Attribute | Role::Constant) => {
                format!(": to get a constant's content, match it as `const {name}`")
            }
            (Role::Value, Role::Type) => format!(": write `{name}.ty(ir)`"),
            _ => String::new(),
        };
        let (role, wanted) = (role.noun(), wanted.noun());
        self.errors.on(name, format!("`{name}` is {role}, where {wanted} is wanted{hint}"));
    }

    /// A chain of conditions and `let`s, as statements that return if one fails.
    fn guard(&mut self, guard: &Expr) -> TokenStream {
        match guard {
            Expr::Binary(both) if matches!(both.op, BinOp::And(_)) => {
                [self.guard(&both.left), self.guard(&both.right)].into_iter().collect()
            }
            Expr::Let(syn::ExprLet { pat, expr, .. }) => {
                each_name(&mut pat.clone(), |name| self.declare(name, Role::Computed));
                code!(let #pat = (#expr) else { return __d::None };)
            }
            condition => {
                let bool = quote_spanned!(condition.span()=> __d::bool);
                code!(let holds: #bool = #condition; if !holds { return __d::None })
            }
        }
    }
}

/// Visits the names that a Rust pattern binds.
pub fn each_name(pattern: &mut Pat, visit: impl FnMut(&mut Ident)) {
    struct Names<F>(F);

    impl<F: FnMut(&mut Ident)> VisitMut for Names<F> {
        fn visit_pat_ident_mut(&mut self, binding: &mut syn::PatIdent) {
            if !is_capitalized(&binding.ident) {
                self.0(&mut binding.ident);
            }
            syn::visit_mut::visit_pat_ident_mut(self, binding);
        }
    }

    Names(visit).visit_pat_mut(pattern);
}
