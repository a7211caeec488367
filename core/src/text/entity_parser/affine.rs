//! Affine maps and integer sets.

use crate::builtin::{AffineConstraint, AffineExpr, AffineMapAttr, AffineOp, IntegerSetAttr};
use crate::text::{Parser, TokenKind};
use crate::{Attribute, Context, Result};
use hashbrown::HashMap;

/// Reads a dimension or a symbol.
type Variable<'v, 'a, 'c> = dyn FnMut(&mut Parser<'a, 'c>) -> Result<AffineExpr<'c>> + 'v;

/// The dimensions and symbols that a map or a set declares.
#[derive(Default)]
struct Inputs<'a, 'c> {
    by_name: HashMap<&'a str, AffineExpr<'c>>,
    dims: u32,
    symbols: u32,
}

impl<'a, 'c> Inputs<'a, 'c> {
    /// Reads `(dims)[symbols]`.
    fn parse(parser: &mut Parser<'a, 'c>) -> Result<Self> {
        let mut inputs = Self::default();
        inputs.dims = inputs.declare(parser, ["(", ")"], AffineExpr::dim)?;
        if parser.at("[") {
            inputs.symbols = inputs.declare(parser, ["[", "]"], AffineExpr::symbol)?;
        }
        Ok(inputs)
    }

    fn declare(
        &mut self,
        parser: &mut Parser<'a, 'c>,
        [open, close]: [&str; 2],
        make: fn(&'c Context, u32) -> AffineExpr<'c>,
    ) -> Result<u32> {
        let mut count = 0;
        parser.delimited(open, close, |parser| {
            let (mark, name) = (parser.mark(), parser.keyword()?);
            if self.by_name.insert(name, make(parser.context(), count)).is_some() {
                return Err(
                    parser.error_at(mark, format_args!("redefinition of identifier '{name}'"))
                );
            }
            count += 1;
            Ok(())
        })?;
        Ok(count)
    }

    fn expr(&self, parser: &mut Parser<'a, 'c>) -> Result<AffineExpr<'c>> {
        parser.affine_expr(|parser| {
            let (mark, name) = (parser.mark(), parser.eat_token(TokenKind::BareId));
            let name = name.ok_or_else(|| parser.expected("an affine expression"))?;
            self.by_name.get(name).copied().ok_or_else(|| {
                parser.error_at(mark, format_args!("use of undeclared identifier '{name}'"))
            })
        })
    }

    fn constraint(&self, parser: &mut Parser<'a, 'c>) -> Result<AffineConstraint<'c>> {
        let (left, relation) = (self.expr(parser)?, parser.token_text());
        if !((parser.eat(">") || parser.eat("<") || parser.eat("=")) && parser.eat("=")) {
            return Err(parser.expected("'>=', '<=' or '=='"));
        }
        let right = self.expr(parser)?;
        let expr = if relation == "<" { right - left } else { left - right };
        Ok(AffineConstraint { expr, is_equality: relation == "=" })
    }
}

impl<'a, 'c> Parser<'a, 'c> {
    pub(super) fn affine_map_attr(&mut self) -> Result<Attribute<'c>> {
        self.advance();
        self.expect("<")?;
        let map = self.affine_map()?;
        self.expect(">").map(|()| map.into())
    }

    /// Reads what goes between the brackets of `affine_map<...>`: `(d0)[s0] -> (d0 + s0)`.
    pub fn affine_map(&mut self) -> Result<AffineMapAttr<'c>> {
        let (mark, inputs) = (self.mark(), Inputs::parse(self)?);
        self.expect("->")?;
        let results = self.list("(", ")", |parser| inputs.expr(parser))?;
        let map = AffineMapAttr::get_checked(self.context(), inputs.dims, inputs.symbols, &results);
        self.locate(mark, map)
    }

    pub(super) fn integer_set_attr(&mut self) -> Result<Attribute<'c>> {
        self.advance();
        self.expect("<")?;
        let (ctx, inputs) = (self.context(), Inputs::parse(self)?);
        self.expect(":")?;
        let mut constraints = self.list("(", ")", |parser| inputs.constraint(parser))?;
        self.expect(">")?;
        if constraints.is_empty() {
            let expr = AffineExpr::constant(ctx, 0);
            constraints.push(AffineConstraint { expr, is_equality: true });
        }
        IntegerSetAttr::get_checked(ctx, inputs.dims, inputs.symbols, &constraints).map(Into::into)
    }

    /// Reads an affine expression. `variable` reads each operand that is not a number, a negation
    /// or in parentheses.
    pub fn affine_expr(
        &mut self,
        mut variable: impl FnMut(&mut Self) -> Result<AffineExpr<'c>>,
    ) -> Result<AffineExpr<'c>> {
        self.affine_sum(&mut variable)
    }

    fn affine_sum(&mut self, variable: &mut Variable<'_, 'a, 'c>) -> Result<AffineExpr<'c>> {
        let mut sum = self.affine_product(variable)?;
        loop {
            if self.eat("+") {
                sum = sum + self.affine_product(variable)?;
            } else if self.eat("-") {
                sum = sum - self.affine_product(variable)?;
            } else {
                return Ok(sum);
            }
        }
    }

    fn affine_product(&mut self, variable: &mut Variable<'_, 'a, 'c>) -> Result<AffineExpr<'c>> {
        use AffineOp::*;
        let mut left = self.affine_operand(variable)?;
        loop {
            let mark = self.mark();
            let next = [Mul, Mod, FloorDiv, CeilDiv].into_iter().find(|op| self.eat(op.spelling()));
            let Some(op) = next else { return Ok(left) };
            let right = self.affine_operand(variable)?;
            if !AffineExpr::stays_affine(op, left, right) {
                let (side, op) = (if op == Mul { "one" } else { "the right" }, op.spelling());
                let rule = format_args!(
                    "this is not affine: {side} side of `{op}` must have no dimension"
                );
                return Err(self.error_at(mark, rule));
            }
            left = AffineExpr::binary(op, left, right);
        }
    }

    fn affine_operand(&mut self, variable: &mut Variable<'_, 'a, 'c>) -> Result<AffineExpr<'c>> {
        if self.peek() == TokenKind::Integer {
            Ok(AffineExpr::constant(self.context(), self.integer()?))
        } else if self.eat("(") {
            let inner = self.nested(|parser| parser.affine_sum(variable))?;
            self.expect(")").map(|()| inner)
        } else if self.eat("-") {
            self.nested(|parser| parser.affine_operand(variable)).map(|operand| -operand)
        } else {
            variable(self)
        }
    }
}
