//! The syntax that functions share: `private @name(%a: i32) -> i32 attributes {...} {...}`.

use super::{Argument, OpParser, OpPrinter, RegionStyle};
use crate::builtin::{ArrayAttr, DictionaryAttr, FunctionType, NamedAttribute, StringAttr};
use crate::interfaces::{ARG_ATTRS, FUNCTION_TYPE, FunctionLike, RES_ATTRS};
use crate::ir::{Op, OpState, Region, Visibility};
use crate::text::TokenKind;
use crate::{Attribute, Result, Type};
use smallvec::SmallVec;

/// What [`OpParser::signature`] reads.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Signature<'c> {
    /// The inputs with their names, or nothing if they have none.
    pub arguments: Vec<Argument<'c>>,
    /// The types of the inputs.
    pub inputs: SmallVec<[Type<'c>; 8]>,
    /// The types of the results.
    pub results: SmallVec<[Type<'c>; 1]>,
    /// A dictionary for each input, unless all are empty.
    pub arg_attrs: Option<ArrayAttr<'c>>,
    /// A dictionary for each result, unless all are empty.
    pub res_attrs: Option<ArrayAttr<'c>>,
    /// Whether the inputs end in `...`.
    pub is_variadic: bool,
}

/// The dictionaries of inputs or results, up to the last that is not empty.
#[derive(Default)]
struct Dictionaries<'c>(SmallVec<[Attribute<'c>; 8]>);

impl<'c> Dictionaries<'c> {
    /// Reads the one of this index, if it is next.
    fn parse(&mut self, parser: &mut OpParser<'_, 'c>, index: usize) -> Result {
        if parser.at("{") {
            let dictionary = parser.attr()?;
            if !dictionary.cast::<DictionaryAttr>().is_empty() {
                self.pad(dictionary, index);
                self.0.push(dictionary);
            }
        }
        Ok(())
    }

    fn pad(&mut self, any: Attribute<'c>, len: usize) {
        self.0.resize_with(len, || DictionaryAttr::empty(any.context()).into());
    }

    fn finish(mut self, len: usize) -> Option<ArrayAttr<'c>> {
        let first = *self.0.first()?;
        self.pad(first, len);
        Some(ArrayAttr::get(first.context(), &self.0))
    }
}

fn entries_at(attrs: Option<ArrayAttr<'_>>, index: usize) -> &[NamedAttribute<'_>] {
    let dictionary = attrs.and_then(|all| all.values().get(index)?.dyn_cast());
    dictionary.map_or(&[], DictionaryAttr::entries)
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
        let (mark, signature) = (self.mark(), self.signature()?);
        if signature.is_variadic {
            return Err(self.error_at(mark, "cannot have variadic arguments"));
        }
        let ty = FunctionType::get(ctx, &signature.inputs, &signature.results);
        op.set(FUNCTION_TYPE, Type::from(ty));
        for (name, attrs) in [(ARG_ATTRS, signature.arg_attrs), (RES_ATTRS, signature.res_attrs)] {
            attrs.into_iter().for_each(|array| _ = op.set(name, array));
        }
        self.attributes_with_keyword(op)?;
        self.function_body(&signature.arguments).map(|body| op.regions.push(body))
    }

    /// Reads `(%a: i32 {attributes}, ...) -> (i32 {attributes})`. All inputs have names, or none
    /// has. Without an arrow there are no results.
    pub fn signature(&mut self) -> Result<Signature<'c>> {
        let are_named = self.at("(") && self.peek_second() == TokenKind::PercentId;
        let (mut signature, mut attrs) = (Signature::default(), Dictionaries::default());
        self.delimited("(", ")", |parser| {
            if signature.is_variadic {
                return Err(parser.error("variadic arguments must be at the end of the list"));
            } else if parser.eat("...") {
                signature.is_variadic = true;
                return Ok(());
            }
            let name = are_named.then(|| parser.argument_name()).transpose()?;
            let ty = if are_named { parser.colon_type() } else { parser.ty() }?;
            attrs.parse(parser, signature.inputs.len())?;
            signature.inputs.push(ty);
            match name {
                Some(name) => signature.arguments.push(parser.located_argument(name, ty)?),
                None => _ = parser.trailing_location()?,
            }
            Ok(())
        })?;
        signature.arg_attrs = attrs.finish(signature.inputs.len());
        if !self.eat("->") {
            return Ok(signature);
        }
        let (results, mut attrs) = (&mut signature.results, Dictionaries::default());
        if self.at("(") {
            self.delimited("(", ")", |parser| {
                results.push(parser.ty()?);
                attrs.parse(parser, results.len() - 1)
            })?;
        } else {
            results.push(self.ty()?);
        }
        signature.res_attrs = attrs.finish(results.len());
        Ok(signature)
    }

    /// Reads a function's body if `{` is next, and otherwise makes the empty region of a declaration.
    pub fn function_body(&mut self, arguments: &[Argument<'c>]) -> Result<Region> {
        let (mark, has_body) = (self.mark(), self.at("{"));
        let body = self.optional_region(arguments)?;
        if has_body && body.is_empty(self.ir) {
            let rule = "expected non-empty function body: leave out the braces to declare it";
            return Err(self.error_at(mark, rule));
        }
        Ok(body)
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
        let inputs = signature.inputs().iter().copied();
        self.signature_inputs(inputs, Some(body), op.attr(ir, ARG_ATTRS), false);
        self.signature_results(signature.results(), op.attr(ir, RES_ATTRS));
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

    /// Writes the inputs of a signature in parentheses, with names if `body` has blocks. `attrs`
    /// has a dictionary for each.
    pub fn signature_inputs(
        &mut self,
        types: impl IntoIterator<Item = Type<'c>>,
        body: Option<Region>,
        attrs: Option<ArrayAttr<'c>>,
        is_variadic: bool,
    ) -> &mut Self {
        let arguments = body.map(|body| body.arguments(self.ir()));
        let inputs = types.into_iter().map(Some).chain(is_variadic.then_some(None));
        self.text("(").comma_separated(inputs.enumerate(), |printer, (index, ty)| {
            let attrs = entries_at(attrs, index);
            match (ty, arguments.as_ref().and_then(|arguments| arguments.get(index))) {
                (None, _) => printer.text("..."),
                (_, Some(argument)) => printer.argument(argument, attrs),
                (Some(ty), None) => printer.ty(ty).entries(" {", attrs, "}"),
            };
        });
        self.text(")")
    }

    /// Writes ` -> ` and the results of a signature, or nothing if it has none. `attrs` has a
    /// dictionary for each.
    pub fn signature_results(
        &mut self,
        types: &[Type<'c>],
        attrs: Option<ArrayAttr<'c>>,
    ) -> &mut Self {
        if types.len() <= 1 && entries_at(attrs, 0).is_empty() {
            return self.arrow_types(types.iter().copied());
        }
        self.text(" -> (").comma_separated(types.iter().enumerate(), |printer, (index, &ty)| {
            printer.ty(ty).entries(" {", entries_at(attrs, index), "}");
        });
        self.text(")")
    }
}
