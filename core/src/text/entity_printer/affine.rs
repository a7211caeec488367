//! Affine expressions, maps and sets.

use crate::builtin::AffineOp::{Add, Mul};
use crate::builtin::{AffineExpr, AffineKind, AffineMapAttr, IntegerSetAttr};
use crate::text::Printer;

/// What is left to write of an expression. Sums can be as long as a file, so nothing recurses.
#[derive(Clone, Copy)]
enum Piece<'c> {
    Text(&'static str),
    Number(i64),
    /// An expression that needs no parentheses.
    Loose(AffineExpr<'c>),
    /// An expression that is in parentheses if it has an operator.
    Tight(AffineExpr<'c>),
}

use Piece::*;

/// The lowest number that is the negation of a literal.
const NEGATABLE: i64 = -i64::MAX;

/// What follows the left side of a sum. A negative term is written as a subtraction.
fn addition<'c>(term: AffineExpr<'c>, then: &mut impl FnMut(&[Piece<'c>])) {
    let scaled =
        term.operands_of(Mul).and_then(|(rest, factor)| Some((rest, factor.as_constant()?)));
    match (scaled, term.as_constant()) {
        (Some((rest, -1)), _) if rest.operands_of(Add).is_some() => {
            then(&[Text(" - "), Tight(rest)])
        }
        (Some((rest, -1)), _) => then(&[Text(" - "), Loose(rest)]),
        (Some((rest, factor @ NEGATABLE..0)), _) => {
            then(&[Text(" - "), Tight(rest), Text(" * "), Number(-factor)]);
        }
        (_, Some(value @ NEGATABLE..0)) => then(&[Text(" - "), Number(-value)]),
        _ => then(&[Text(" + "), Loose(term)]),
    }
}

/// Writes an expression for the printer of types or for that of ops.
pub(in crate::text) fn write_affine_expr<'a, 'c, W>(
    writer: &mut W,
    printer: fn(&mut W) -> &mut Printer<'a, 'c>,
    expr: AffineExpr<'c>,
    mut variable: impl FnMut(&mut W, bool, u32),
) {
    let mut pending = smallvec::SmallVec::<[Piece; 16]>::from_slice(&[Loose(expr)]);
    while let Some(piece) = pending.pop() {
        let mut next = |pieces: &[Piece<'c>]| pending.extend(pieces.iter().rev().copied());
        match piece {
            Text(text) => _ = printer(writer).text(text),
            Number(value) => _ = printer(writer).integer(value),
            Loose(expr) | Tight(expr) => match expr.kind() {
                AffineKind::Dim(position) => variable(writer, false, position),
                AffineKind::Symbol(position) => variable(writer, true, position),
                AffineKind::Constant(i64::MIN) => {
                    next(&[Text("("), Number(NEGATABLE), Text(" - 1)")])
                }
                AffineKind::Constant(value) => _ = printer(writer).integer(value),
                _ if matches!(piece, Tight(_)) => next(&[Text("("), Loose(expr), Text(")")]),
                AffineKind::Binary(Add, left, right) => {
                    addition(right, &mut next);
                    next(&[Loose(left)]);
                }
                AffineKind::Binary(Mul, left, right) if right.as_constant() == Some(-1) => {
                    next(&[Text("-"), Tight(left)]);
                }
                AffineKind::Binary(op, left, right) => {
                    next(&[Tight(left), Text(" "), Text(op.spelling()), Text(" "), Tight(right)]);
                }
            },
        }
    }
}

impl<'c> Printer<'_, 'c> {
    /// Writes an affine expression over `d0`, `d1`, ... and `s0`, `s1`, ...
    pub fn affine_expr(&mut self, expr: AffineExpr<'c>) -> &mut Self {
        self.affine_expr_with(expr, |printer, is_symbol, position| {
            printer.text(if is_symbol { "s" } else { "d" }).integer(position);
        })
    }

    /// Writes an affine expression. `variable` writes each symbol (`true`) or dimension, given
    /// its position.
    pub fn affine_expr_with(
        &mut self,
        expr: AffineExpr<'c>,
        variable: impl FnMut(&mut Self, bool, u32),
    ) -> &mut Self {
        write_affine_expr(self, |this| this, expr, variable);
        self
    }

    fn affine_inputs(&mut self, dims: u32, symbols: u32) -> &mut Self {
        self.text("(").comma_separated(0..dims, |p, at| _ = p.text("d").integer(at)).text(")");
        if symbols > 0 {
            self.text("[")
                .comma_separated(0..symbols, |p, at| _ = p.text("s").integer(at))
                .text("]");
        }
        self
    }

    /// Writes what goes between the brackets of `affine_map<...>`.
    pub fn affine_map(&mut self, map: AffineMapAttr<'c>) -> &mut Self {
        self.affine_inputs(map.num_dims(), map.num_symbols()).text(" -> (");
        self.comma_separated(map.results(), |p, &result| _ = p.affine_expr(result)).text(")")
    }

    pub(super) fn integer_set(&mut self, set: IntegerSetAttr<'c>) {
        self.text("affine_set<").affine_inputs(set.num_dims(), set.num_symbols()).text(" : (");
        self.comma_separated(set.constraints(), |printer, constraint| {
            let relation = if constraint.is_equality { " == 0" } else { " >= 0" };
            printer.affine_expr(constraint.expr).text(relation);
        });
        self.text(")>");
    }
}
