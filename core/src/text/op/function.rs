//! The syntax that functions share: `private @name(%a: i32) -> i32 attributes {...} {...}`.

use super::{Argument, OpParser, OpPrinter, RegionStyle};
use crate::builtin::{FunctionType, NamedAttribute, StringAttr};
use crate::interfaces::{ARG_ATTRS, FUNCTION_TYPE, FunctionLike, RES_ATTRS, attrs_array};
use crate::ir::{Op, OpState, Visibility};
use crate::text::TokenKind;
use crate::{Result, Type};

/// Types, each with its attributes.
#[derive(Default)]
struct Annotated<'c> {
    types: Vec<Type<'c>>,
    attrs: Vec<Vec<NamedAttribute<'c>>>,
}

impl<'c> Annotated<'c> {
    fn parse_one(&mut self, parser: &mut OpParser<'_, 'c>) -> Result<Type<'c>> {
        let ty = parser.ty()?;
        self.types.push(ty);
        self.attrs.push(parser.optional_attr_dict()?);
        Ok(ty)
    }
}

impl<'c> OpParser<'_, 'c> {
    /// Reads the whole syntax of a [`FunctionLike`] op.
    pub fn function(&mut self, op: &mut OpState<'c>) -> Result {
        let ctx = self.context();
        if let Some(visibility) = Visibility::from_keyword(self.token_text().as_bytes()) {
            self.advance();
            op.set("sym_visibility", visibility.keyword());
        }
        op.set("sym_name", StringAttr::from_bytes(ctx, &self.symbol_name()?));

        let (mut inputs, mut results) = (Annotated::default(), Annotated::default());
        let arguments = self.function_arguments(&mut inputs)?;
        if self.eat("->") {
            if self.at("(") {
                self.delimited("(", ")", |parser| results.parse_one(parser).map(drop))?;
            } else {
                results.types.push(self.ty()?);
            }
        }
        op.set(FUNCTION_TYPE, Type::from(FunctionType::get(ctx, &inputs.types, &results.types)));
        for (name, side) in [(ARG_ATTRS, inputs), (RES_ATTRS, results)] {
            attrs_array(ctx, &side.attrs).into_iter().for_each(|array| _ = op.set(name, array));
        }
        self.attributes_with_keyword(op)?;

        let (mark, has_body) = (self.mark(), self.at("{"));
        let body = self.optional_region(&arguments)?;
        if has_body && body.is_empty(self.ir) {
            return Err(self.error_at(
                mark,
                "a function's body cannot be empty: leave out the braces to declare it",
            ));
        }
        op.regions.push(body);
        Ok(())
    }

    /// All have names, or none has.
    fn function_arguments(&mut self, inputs: &mut Annotated<'c>) -> Result<Vec<Argument<'c>>> {
        let are_named = self.at("(") && self.peek_second() == TokenKind::PercentId;
        let mut arguments = Vec::new();
        self.delimited("(", ")", |parser| {
            if !are_named {
                inputs.parse_one(parser)?;
                return parser.trailing_location().map(drop);
            }
            let name = parser.argument_name()?;
            parser.expect(":")?;
            let ty = inputs.parse_one(parser)?;
            parser.located_argument(name, ty).map(|argument| arguments.push(argument))
        })?;
        Ok(arguments)
    }
}

impl<'c> OpPrinter<'_, 'c> {
    /// Writes the whole syntax of a [`FunctionLike`] op.
    pub fn function(&mut self, function: impl FunctionLike<'c>) -> &mut Self {
        let (ir, op): (_, Op) = (self.ir(), function.into());
        let (signature, body) = (function.signature(ir), function.function_body(ir));
        if op.attr::<StringAttr<'c>>(ir, "sym_visibility").is_some() {
            self.text(" ").text(op.visibility(ir).keyword());
        }
        self.text(" ").symbol_name(op.symbol_name(ir).map_or(&[][..], StringAttr::bytes));
        self.text("(").comma_separated(
            signature.inputs().iter().enumerate(),
            |printer, (index, &ty)| {
                let attrs = function.argument_attrs(ir, index);
                match body.arguments(ir).get(index) {
                    Some(argument) => printer.argument(argument, attrs),
                    None => printer.ty(ty).attr_dict(attrs),
                };
            },
        );
        match signature.results() {
            [] => self.text(")"),
            &[only]
                if !only.isa::<FunctionType<'c>>() && function.result_attrs(ir, 0).is_empty() =>
            {
                self.text(") -> ").ty(only)
            }
            results => {
                let result = |printer: &mut Self, (index, &ty): (usize, &Type<'c>)| {
                    _ = printer.ty(ty).attr_dict(function.result_attrs(ir, index))
                };
                self.text(") -> (").comma_separated(results.iter().enumerate(), result).text(")")
            }
        };
        self.attributes_with_keyword(
            op,
            &["sym_name", "sym_visibility", FUNCTION_TYPE, ARG_ATTRS, RES_ATTRS],
        );
        if body.is_empty(ir) {
            self
        } else {
            self.text(" ").region(body, RegionStyle::WITHOUT_ARGUMENTS)
        }
    }
}
