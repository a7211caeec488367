//! Reads ops, and offers their parts to hand-written syntax.

use super::fields::FieldLists;
use super::locations::Located;
use super::op_names::OpNames;
use super::region::Label;
use super::scopes::{Scopes, ValueName};
use super::speculation::ChunkState;
use crate::builtin::{DictionaryAttr, Location, NamedAttribute, StringAttr};
use crate::ir::{Block, InsertPoint, Ir, OpState, Region, Value};
use crate::op::{OpName, SyntaxDef};
use crate::text::name_table::NameTable;
use crate::text::parser::Speculation;
use crate::text::{Mark, Parser, Source, TokenKind, TrailingLocation};
use crate::{Result, Type};
use smallvec::SmallVec;
use std::ops::{Deref, DerefMut};

/// A [`Parser`] that also reads operands, regions and successors.
pub struct OpParser<'a, 'c> {
    parser: Parser<'a, 'c>,
    pub(super) ir: &'a mut Ir<'c>,
    pub(super) scopes: Scopes<'a>,
    /// The block names of the region being read.
    pub(super) labels: NameTable<Label>,
    pub(super) op_names: OpNames<'a, 'c>,
    pub(super) default_dialect: &'static str,
    pub(super) current: Option<CustomOp<'c>>,
    /// Whether the error on its way out is about something inside a region, and not about its op.
    pub(super) has_failed_in_region: bool,
    /// Every region that has been made. After an error, some belong to no op.
    pub(super) regions: Vec<Region>,
    pub(super) file: StringAttr<'c>,
    /// Memory for reading function types.
    pub(super) type_lists: (Vec<Type<'c>>, Vec<Type<'c>>),
    /// One for each op that is being read at once. They are boxed because they are moved in and out.
    #[allow(clippy::vec_box)]
    pub(super) spare_lists: Vec<Box<FieldLists<'c>>>,
    /// Locations that are aliases defined further down.
    pub(super) deferred: Vec<(Located, Mark)>,
    pub(super) chunks: ChunkState<'c>,
}

/// The op whose custom syntax is being read.
#[derive(Clone, Copy)]
pub(super) struct CustomOp<'c> {
    pub(super) name: OpName<'c>,
    pub(super) location: Location<'c>,
    /// Where its text starts, with the names of its results.
    start: Mark,
}

/// The names of an op's results, each with how many it stands for.
type ResultNames = SmallVec<[(ValueName, u32); 2]>;

/// An argument of a region's entry block that is named in its op's syntax.
#[derive(Clone, Debug)]
pub struct Argument<'c> {
    /// Its name.
    pub name: ValueName,
    /// Its type.
    pub ty: Type<'c>,
    /// Where its `loc(...)` is, if it has one. It is read again when the block is made.
    pub(super) location: Option<Mark>,
}

impl<'c> Argument<'c> {
    /// An argument whose type the syntax gives elsewhere.
    pub fn new(name: ValueName, ty: impl Into<Type<'c>>) -> Self {
        Self { name, ty: ty.into(), location: None }
    }
}

impl<'a, 'c> OpParser<'a, 'c> {
    pub(super) fn new(ir: &'a mut Ir<'c>, source: Source<'a>) -> Result<Self> {
        Ok(Self {
            parser: Parser::new(ir.context(), source)?,
            file: StringAttr::get(ir.context(), source.name),
            ir,
            scopes: Scopes::default(),
            labels: NameTable::default(),
            op_names: OpNames::new(),
            default_dialect: "builtin",
            current: None,
            has_failed_in_region: false,
            regions: Vec::new(),
            type_lists: Default::default(),
            spare_lists: Vec::new(),
            deferred: Vec::new(),
            chunks: ChunkState::default(),
        })
    }

    /// The IR that is being read into.
    pub fn ir(&mut self) -> &mut Ir<'c> {
        // A failure is remembered, and discards what is being read ahead.
        let _ = self.require_order_if_values_are_unknown();
        self.ir
    }

    /// The names that the text gives the results of the op being read, without `%`, each with how
    /// many results it stands for: `[("a", 1), ("b", 2)]` for `%a, %b:2 =`.
    pub fn result_names(&mut self) -> Vec<(&'a str, u32)> {
        let Some(op) = self.current else { return Vec::new() };
        let (resume, mut names) = ((self.token, self.previous_end), ResultNames::new());
        self.seek(op.start.0 as usize);
        self.parse_result_names(&mut names).expect("they have been read before");
        (self.token, self.previous_end) = resume;
        names.into_iter().map(|(name, count)| (self.name_text(name), count)).collect()
    }

    /// The name that the text gives one result of the op being read, without `%`.
    pub fn result_name(&mut self, index: usize) -> Option<&'a str> {
        let mut end = 0;
        self.result_names().into_iter().find_map(|(name, count)| {
            end += u64::from(count);
            (end > index as u64).then_some(name)
        })
    }

    /// The name of an operand or an argument as the text gives it, without `%` and any `#1`.
    pub fn name_text(&self, name: ValueName) -> &'a str {
        self.spelling(name).get(1..).unwrap_or_default()
    }

    /// Reads an op, with the names of its results and its location, into the end of `block`.
    pub(super) fn operation(&mut self, block: Block) -> Result {
        let (start, mut results) = (self.mark(), ResultNames::new());
        self.parse_result_names(&mut results)?;
        let mark = self.mark();
        let mut location = self.location_of(mark);
        let is_generic = self.peek() == TokenKind::String;
        let name = self.op_name()?;
        let mut state = OpState::new(name);
        let parsed = if is_generic {
            self.generic_op(&mut state)
        } else {
            self.custom_op(&mut state, &mut location, start)
        };
        self.locate(mark, parsed).inspect_err(|_| self.regions.extend(&state.regions))?;
        let op = self.ir.create(&state, location, InsertPoint::End(block));
        if let Some(def) = name.def().filter(|def| def.infer.is_some() && !is_generic) {
            self.require_order_if_values_are_unknown()?;
            crate::op::finish_results(self.ir, op, def)
                .map_err(|error| op.blame(self.ir, error))?;
        }
        self.apply_location(Located::Op(op))?;

        let (named, defined) = (
            results.iter().map(|&(_, count)| u64::from(count)).sum::<u64>(),
            op.results(self.ir).len(),
        );
        if named != 0 && named != defined as u64 {
            return Err(self.error_at(
                start,
                format_args!(
                    "operation defines {defined} results but was provided {named} to bind"
                ),
            ));
        }
        let mut next = 0;
        for &(name, count) in &results {
            self.define(name, op.result(self.ir, next), count)?;
            next += count as usize;
        }
        Ok(())
    }

    /// Reads `%name, %name:count =`, if it is next.
    #[inline(always)]
    fn parse_result_names(&mut self, names: &mut ResultNames) -> Result {
        if self.peek() != TokenKind::PercentId {
            return Ok(());
        }
        loop {
            let name = self.bare_value_name()?;
            names.push((name, if self.eat(":") { self.result_count()? } else { 1 }));
            if !self.eat(",") {
                return self.expect_for("=", "after SSA name");
            }
        }
    }

    fn result_count(&mut self) -> Result<u32> {
        if self.peek() != TokenKind::Integer {
            return Err(self.expected("integer number of results"));
        }
        match (self.mark(), self.integer()?) {
            (mark, 0) => Err(self.error_at(mark, "a name stands for at least one result")),
            (_, count) => Ok(count),
        }
    }

    #[inline]
    fn custom_op(
        &mut self,
        state: &mut OpState<'c>,
        location: &mut Location<'c>,
        start: Mark,
    ) -> Result {
        let name = state.name();
        let def = name.def().expect("a custom op's name is registered");
        if self.speculation != Speculation::Off {
            self.require_order_for(name.dialect())?;
        }
        let outer = (
            std::mem::replace(&mut self.default_dialect, def.default_dialect),
            self.current.replace(CustomOp { name, location: *location, start }),
        );
        let parsed = match def.syntax {
            SyntaxDef::Format { elements, rules, .. } => {
                self.run_format(def, elements, rules, state)
            }
            SyntaxDef::Custom { parse, .. } => {
                parse(self, state).and_then(|()| self.attributes(state))
            }
            SyntaxDef::Generic => {
                Err(crate::Error::new(format_args!("has no custom form: write `\"{name}\"(...)`")))
            }
        };
        *location = self.op_location();
        (self.default_dialect, self.current) = outer;
        parsed.map_err(|error| match self.has_failed_in_region {
            true => error,
            false => error.prefixed(format_args!("custom op '{name}' ")),
        })
    }

    crate::text::lists::list_methods!();

    /// Reads the items of a list that has no brackets: while the next token, or the one after a
    /// comma, is of kind `start`.
    #[inline]
    pub(super) fn each_of_kind(
        &mut self,
        start: TokenKind,
        mut item: impl FnMut(&mut Self) -> Result,
    ) -> Result {
        if self.peek() != start || self.at_next_statement() {
            return Ok(());
        }
        loop {
            item(self)?;
            if !self.at(",") || self.peek_second() != start {
                return Ok(());
            }
            self.advance();
        }
    }

    /// Reads any number of operands with commas between them.
    pub fn operands(&mut self) -> Result<Vec<ValueName>> {
        let mut names = Vec::new();
        self.each_of_kind(TokenKind::PercentId, |parser| {
            parser.operand().map(|name| names.push(name))
        })?;
        Ok(names)
    }

    /// Looks up each name with the type at its place, and adds the values to `values`.
    #[inline]
    pub fn resolve_all(
        &mut self,
        names: &[ValueName],
        types: &[Type<'c>],
        values: &mut impl Extend<Value>,
    ) -> Result {
        if names.len() != types.len() {
            let mark = names.first().map_or(Mark(self.previous_end as u32), |name| name.mark());
            return Err(self.error_at(
                mark,
                format_args!(
                    "number of operands and types do not match: got {} operands and {} types",
                    names.len(),
                    types.len()
                ),
            ));
        }
        for (&name, &ty) in names.iter().zip(types) {
            values.extend([self.resolve(name, ty)?]);
        }
        Ok(())
    }

    /// Reads `%name`, to be the name of a region's argument.
    pub fn argument_name(&mut self) -> Result<ValueName> {
        self.bare_value_name()
    }

    /// Reads `%name: type`, and any location.
    pub fn argument(&mut self) -> Result<Argument<'c>> {
        let name = self.bare_value_name()?;
        let ty = self.colon_type()?;
        self.located_argument(name, ty)
    }

    /// Reads any `loc(...)`, for an argument that has been read.
    pub fn located_argument(
        &mut self,
        name: ValueName,
        ty: impl Into<Type<'c>>,
    ) -> Result<Argument<'c>> {
        let mark = self.mark();
        let has_location = !matches!(self.trailing_location()?, TrailingLocation::Absent);
        Ok(Argument { name, ty: ty.into(), location: has_location.then_some(mark) })
    }

    /// Reads `{name = value, ...}` if it is next.
    pub fn optional_attr_dict(&mut self) -> Result<Vec<NamedAttribute<'c>>> {
        let mut entries = Vec::new();
        if self.at("{") {
            self.attr_dict(&mut entries)?;
        }
        Ok(entries)
    }

    /// Reads the op's attribute dictionary, if one is next: `attr-dict`.
    #[inline]
    pub fn attributes(&mut self, op: &mut OpState<'c>) -> Result {
        if !self.at("{") {
            return Ok(());
        }
        let mark = self.mark();
        let entries: DictionaryAttr<'c> = self.attr()?.cast();
        self.locate(mark, op.add_attrs(entries))
    }

    /// Reads `attributes` and the op's attribute dictionary, if they are next: `attr-dict-with-keyword`.
    pub fn attributes_with_keyword(&mut self, op: &mut OpState<'c>) -> Result {
        match self.eat("attributes") {
            true if !self.at("{") => Err(self.expected("'{' in attribute dictionary")),
            true => self.attributes(op),
            false => Ok(()),
        }
    }
}

impl<'a, 'c> Deref for OpParser<'a, 'c> {
    type Target = Parser<'a, 'c>;

    #[inline]
    fn deref(&self) -> &Parser<'a, 'c> {
        &self.parser
    }
}

impl DerefMut for OpParser<'_, '_> {
    #[inline]
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.parser
    }
}
