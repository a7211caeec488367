//! Reads a file's ops, and offers their parts to hand-written syntax.

use super::ahead::Ahead;
use super::fields::FieldLists;
use super::op_names::OpNames;
use super::region::Label;
use super::scopes::{Scopes, ValueName};
use crate::builtin::{Builtin, Location, ModuleOp, NamedAttribute, StringAttr};
use crate::ir::{Block, InsertPoint, Ir, Op, OpState, Value};
use crate::op::{OpName, SyntaxDef};
use crate::text::name_table::NameTable;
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
    /// The op whose custom syntax is being read, and where.
    pub(super) current: Option<(OpName<'c>, Location<'c>)>,
    file: StringAttr<'c>,
    /// Memory for reading function types.
    pub(super) type_lists: (Vec<Type<'c>>, Vec<Type<'c>>),
    /// One for each op that is being read at once. They are boxed because they are moved in and out.
    #[allow(clippy::vec_box)]
    pub(super) spare_lists: Vec<Box<FieldLists<'c>>>,
    /// Locations that are aliases defined further down.
    pub(super) deferred: Vec<(Located, Mark)>,
    pub(super) ahead: Ahead<'c>,
}

#[derive(Clone, Copy)]
pub(super) enum Located {
    Op(Op),
    Argument(Value),
}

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

impl<'c> Ir<'c> {
    /// Reads and verifies a file. Unless it is one module, its ops are put in a new one.
    pub fn parse<'s>(&mut self, source: impl Into<Source<'s>>) -> Result<ModuleOp<'c>> {
        let module = self.parse_unverified(source.into())?;
        self.verify(module).inspect_err(|_| self.erase(module))?;
        Ok(module)
    }

    /// Like [`parse`](Self::parse), for IR that need not be valid. After an error, the part that
    /// was read stays in the `Ir`, out of reach, until that is dropped.
    pub fn parse_unverified(&mut self, source: Source<'_>) -> Result<ModuleOp<'c>> {
        let ctx = self.context();
        ctx.load::<Builtin>();
        let file = StringAttr::get(ctx, source.name);
        let module = ModuleOp::located(self, Location::file(file, 0, 0));
        let body = module.body_block(self);
        OpParser::new(self, source)?.file_contents(body)?;
        let only = body.first_op(self).filter(|op| op.next(self).is_none());
        let Some(written) = only.and_then(|op| op.dyn_cast::<ModuleOp<'c>>(self)) else {
            return Ok(module);
        };
        self.move_op(written, InsertPoint::Detached);
        self.erase(module);
        Ok(written)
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
            type_lists: Default::default(),
            spare_lists: Vec::new(),
            deferred: Vec::new(),
            ahead: Ahead::default(),
        })
    }

    pub(super) fn file_contents(&mut self, mut body: Block) -> Result {
        while self.top_level_definition()? {}
        self.with_help(&mut |parser| loop {
            parser.catch_up(&mut body)?;
            if parser.peek() == TokenKind::End {
                return Ok(());
            } else if !parser.top_level_definition()? {
                parser.operation(body)?;
            }
        })?;
        self.check_all_defined()?;
        self.check_labels()?;
        for (located, mark) in std::mem::take(&mut self.deferred) {
            let location = self.resolve_location_alias(mark)?;
            match located {
                Located::Op(op) => self.ir.set_location(op, location),
                Located::Argument(value) => self.ir.set_value_location(value, location),
            }
        }
        Ok(())
    }

    /// The IR that is being read into.
    pub fn ir(&mut self) -> &mut Ir<'c> {
        // A failure is remembered, and discards what is being read ahead.
        let _ = self.require_order_if_values_are_unknown();
        self.ir
    }

    #[inline]
    pub(super) fn location_of(&mut self, mark: Mark) -> Location<'c> {
        let (line, column) = self.line_and_column(mark);
        Location::file(self.file, line, column)
    }

    /// Reads any `loc(...)`, and gives it to `located`.
    #[inline]
    pub(super) fn apply_location(&mut self, located: Located) -> Result {
        match (self.trailing_location()?, located) {
            (TrailingLocation::Absent, _) => {}
            (TrailingLocation::Known(location), Located::Op(op)) => {
                self.ir.set_location(op, location)
            }
            (TrailingLocation::Known(location), Located::Argument(value)) => {
                self.ir.set_value_location(value, location)
            }
            (TrailingLocation::Deferred(mark), _) => self.deferred.push((located, mark)),
        }
        Ok(())
    }

    /// Reads an op, with the names of its results and its location, into the end of `block`.
    pub(super) fn operation(&mut self, block: Block) -> Result {
        let start = self.mark();
        let mut results: SmallVec<[(ValueName, u32); 2]> = SmallVec::new();
        if self.peek() == TokenKind::PercentId {
            self.comma_separated(|parser| parser.result_names().map(|names| results.push(names)))?;
            self.expect("=")?;
        }
        let mark = self.mark();
        let location = self.location_of(mark);
        let is_generic = self.peek() == TokenKind::String;
        let name = self.op_name()?;
        let mut state = OpState::new(name);
        let parsed = if is_generic {
            self.generic_op(&mut state)
        } else {
            self.custom_op(&mut state, location)
        };
        self.locate(mark, parsed)?;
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
                format_args!("'{name}' op defines {defined} results, but {named} are named"),
            ));
        }
        let mut next = 0;
        for &(name, count) in &results {
            self.define(name, op.result(self.ir, next), count)?;
            next += count as usize;
        }
        Ok(())
    }

    /// `%name` or `%name:count`
    #[inline(always)]
    fn result_names(&mut self) -> Result<(ValueName, u32)> {
        let name = self.bare_value_name()?;
        let count = if self.eat(":") { self.integer()? } else { 1 };
        if count == 0 {
            Err(self.error_at(name.mark(), "a name stands for at least one result"))
        } else {
            Ok((name, count))
        }
    }

    #[inline]
    fn custom_op(&mut self, state: &mut OpState<'c>, location: Location<'c>) -> Result {
        let name = state.name();
        let def = name.def().expect("a custom op's name is registered");
        self.require_order_for(|| name.dialect())?;
        let outer = (
            std::mem::replace(&mut self.default_dialect, def.default_dialect),
            self.current.replace((name, location)),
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
        (self.default_dialect, self.current) = outer;
        parsed.map_err(|error| {
            if error.position().is_some() {
                error
            } else {
                error.prefixed(format_args!("'{name}' op "))
            }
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
                    "there are {} operands, but {} types for them",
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
        let entries = self.optional_attr_dict()?;
        self.locate(mark, op.add_attrs(entries))
    }

    /// Reads `attributes` and the op's attribute dictionary, if they are next: `attr-dict-with-keyword`.
    pub fn attributes_with_keyword(&mut self, op: &mut OpState<'c>) -> Result {
        match self.eat("attributes") {
            true if !self.at("{") => Err(self.expected("`{`")),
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
