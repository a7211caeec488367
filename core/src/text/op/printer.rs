//! Writes ops, and offers their parts to hand-written syntax.

use super::names::Names;

use crate::builtin::{AffineExpr, AffineMapAttr, Location, NamedAttribute, Resource};
use crate::context::{Dialect, Entity, EntityDef};
use crate::ir::{Block, Ir, Op, Region, Value};
use crate::number::{ApInt, Float};
use crate::op::SyntaxDef;
use crate::op::traits::Terminator;
use crate::text::entity_printer::write_affine_expr;
use crate::text::{Parameter, Printer};
use crate::{Attribute, Type};
use smallvec::SmallVec;
use std::borrow::Borrow;
use std::ops::{Deref, DerefMut};

const INDENT: usize = 2;
const BUFFER: usize = 256 << 10;

/// A [`Printer`] that also writes values, regions and successors.
pub struct OpPrinter<'a, 'c> {
    printer: Printer<'a, 'c>,
    ir: &'a Ir<'c>,
    /// The dry run has none.
    names: Option<&'a Names>,
    /// Finds them, which another thread may be doing during the dry run.
    find_names: &'a (dyn Fn() -> &'a Names + Sync),
    /// How many threads may format the region that is next.
    pub(super) threads: usize,
    default_dialect: &'static str,
    /// Whether the syntax of the current op has given its attributes a place.
    has_dictionary: bool,
}

/// Which parts of a region are written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct RegionStyle {
    /// The entry block's label and arguments, if it has arguments.
    pub entry_arguments: bool,
    /// The entry block's terminator.
    pub terminators: bool,
    /// The entry block's label, if it has no ops.
    pub empty_block: bool,
}

impl RegionStyle {
    /// Everything that the parser needs.
    pub const FULL: Self = Self { entry_arguments: true, terminators: true, empty_block: false };
    /// For an op that names the entry block's arguments itself.
    pub const WITHOUT_ARGUMENTS: Self = Self { entry_arguments: false, ..Self::FULL };
}

/// What starts a line of a region.
#[derive(Clone, Copy)]
pub(super) enum Statement {
    Label(Block),
    Op(Op),
}

/// The statements of a region, from some place on.
#[derive(Clone)]
pub(super) struct Statements<'a, 'c> {
    pub(super) ir: &'a Ir<'c>,
    next_op: Option<Op>,
    next_block: Option<Block>,
    /// An implicit terminator.
    hidden: Option<Op>,
}

impl<'a, 'c> Statements<'a, 'c> {
    fn new(ir: &'a Ir<'c>, entry: Block, style: RegionStyle) -> Self {
        let is_hidden = |last: &Op| !style.terminators && last.has_trait::<Terminator>(ir);
        let has_label = style.entry_arguments && !entry.arguments(ir).is_empty()
            || style.empty_block && entry.is_empty(ir);
        let (next_op, next_block) =
            if has_label { (None, Some(entry)) } else { (entry.first_op(ir), entry.next(ir)) };
        Self { ir, next_op, next_block, hidden: entry.last_op(ir).filter(is_hidden) }
    }
}

impl Iterator for Statements<'_, '_> {
    type Item = Statement;

    #[inline]
    fn next(&mut self) -> Option<Statement> {
        if let Some(op) = self.next_op.filter(|&op| Some(op) != self.hidden) {
            self.next_op = op.next(self.ir);
            return Some(Statement::Op(op));
        }
        let block = self.next_block?;
        (self.next_op, self.next_block) = (block.first_op(self.ir), block.next(self.ir));
        Some(Statement::Label(block))
    }
}

/// The methods of `Printer` again, so that they chain with those of `OpPrinter`.
macro_rules! chained {
    ($($method:ident$(<$dialect:ident>)?($($argument:ident: $ty:ty),*);)*) => {$(
        #[doc = concat!("[`Printer::", stringify!($method), "`], for chaining.")]
        #[inline]
        pub fn $method$(<$dialect: Dialect>)?(&mut self, $($argument: $ty),*) -> &mut Self {
            self.printer.$method$(::<$dialect>)?($($argument),*);
            self
        }
    )*};
}

impl<'a, 'c> OpPrinter<'a, 'c> {
    pub(super) fn new(
        printer: Printer<'a, 'c>,
        ir: &'a Ir<'c>,
        find_names: &'a (dyn Fn() -> &'a Names + Sync),
    ) -> Self {
        let (names, threads, default_dialect) = (None, 1, "builtin");
        Self { printer, ir, names, find_names, threads, default_dialect, has_dictionary: false }
    }

    /// A printer that formats runs of the current region for this one.
    pub(super) fn worker(&self) -> Self {
        Self { printer: self.printer.for_runs(), threads: 1, ..*self }
    }

    /// Writes the outermost op, after any dry run.
    pub(super) fn write_root(&mut self, op: Op, threads: usize) {
        (self.names, self.threads) = (Some((self.find_names)()), threads);
        self.operation(op);
    }

    pub(super) fn finish(self) -> std::io::Result<()> {
        self.printer.finish()
    }

    /// The IR that is being written.
    #[inline]
    pub fn ir(&self) -> &'a Ir<'c> {
        self.ir
    }

    chained! {
        text(text: &str);
        print(value: impl Parameter<'c>);
        ty(ty: impl Into<Type<'c>>);
        types(types: impl IntoIterator<Item = Type<'c>>);
        attr(attr: impl Into<Attribute<'c>>);
        newline();
        integer(value: impl itoa::Integer);
        integer_or_dynamic(value: i64);
        signed_integer(value: &ApInt);
        unsigned_integer(value: &ApInt);
        float(value: Float);
        string(text: impl AsRef<[u8]>);
        keyword_or_string(name: impl AsRef<[u8]>);
        symbol_name(name: impl AsRef<[u8]>);
        dimensions(shape: &[i64]);
        dimension_list(shape: &[i64]);
        arrow_types(types: impl IntoIterator<Item = Type<'c>>);
        function_type(inputs: impl IntoIterator<Item = Type<'c>>, results: impl IntoIterator<Item = Type<'c>>);
        stripped_type(ty: Type<'c>, kind: Option<&'static EntityDef>);
        type_in<D>(ty: impl Into<Type<'c>>);
        attr_without_type(attr: impl Into<Attribute<'c>>);
        attr_briefly(attr: Attribute<'c>);
        stripped_attr(attr: Attribute<'c>, kind: Option<&'static EntityDef>);
        attr_in<D>(attr: impl Into<Attribute<'c>>);
        named_attr(name: impl AsRef<[u8]>, value: impl Into<Attribute<'c>>);
        affine_expr(expr: AffineExpr<'c>);
        affine_map(map: AffineMapAttr<'c>);
        resource(resource: Resource<'c>);
        location(location: Location<'c>);
        optional_location(location: Location<'c>);
    }

    crate::text::lists::comma_separated!();

    /// [`Printer::affine_expr_with`], for chaining, and for variables that are values.
    pub fn affine_expr_with(
        &mut self,
        expr: AffineExpr<'c>,
        variable: impl FnMut(&mut Self, bool, u32),
    ) -> &mut Self {
        write_affine_expr(self, |this| &mut this.printer, expr, variable);
        self
    }

    /// Runs `print` with lines indented one step further.
    pub fn indented(&mut self, print: impl FnOnce(&mut Self)) -> &mut Self {
        self.indent += INDENT;
        print(self);
        self.indent -= INDENT;
        self
    }

    pub(super) fn operation(&mut self, op: Op) {
        let ir = self.ir;
        if let Some(names) = self.names {
            self.result_names(names, op);
        } else {
            self.trailing_location(op.location(ir), true);
            if self.has_nothing_to_collect(op) {
                return;
            }
        }
        let (name, outer) = (op.name(ir), std::mem::take(&mut self.has_dictionary));
        match name.def().filter(|_| !self.options.generic).map(|def| (def, &def.syntax)) {
            Some((def, SyntaxDef::Format { elements, .. })) if def.can_spell(ir, op) => {
                self.op_name(name.as_str()).run_format(op, def, elements)
            }
            Some((_, SyntaxDef::Custom { print, .. })) => {
                print(op, self.op_name(name.as_str()));
                if !self.has_dictionary {
                    self.attr_dict(op.discardable_attrs(ir));
                }
            }
            _ => self.generic_op(op),
        }
        self.has_dictionary = outer;
        if !self.is_collecting() {
            self.trailing_location(op.location(ir), true);
        }
    }

    #[inline]
    fn has_nothing_to_collect(&mut self, op: Op) -> bool {
        let ir = self.ir;
        let types = op.operands(ir).types().chain(op.results(ir).types()).map(Entity::from);
        let attrs = op
            .properties(ir)
            .iter()
            .flatten()
            .copied()
            .chain(op.discardable_attrs(ir).iter().map(|entry| entry.value));
        op.regions(ir).is_empty()
            && types.chain(attrs.map(Entity::from)).all(|entity| self.is_collected(entity))
    }

    #[inline]
    fn op_name(&mut self, name: &str) -> &mut Self {
        let short =
            name.split_at_checked(self.default_dialect.len()).and_then(|(dialect, rest)| {
                rest.strip_prefix('.').filter(|_| dialect == self.default_dialect)
            });
        self.text(short.filter(|short| !short.contains('.')).unwrap_or(name))
    }

    #[inline]
    fn result_names(&mut self, names: &Names, op: Op) {
        let results = op.results(self.ir);
        let mut next = 0;
        while let Some(first) = results.get(next) {
            let group = names.group(op, next, results.len());
            names.write(first, &mut self.printer.out);
            if group.len() > 1 {
                self.text(":").integer(group.len());
            }
            next = group.end;
            self.text(if next < results.len() { ", " } else { " = " });
        }
    }

    /// Writes a value's name.
    #[inline]
    pub fn value(&mut self, value: Value) -> &mut Self {
        if let Some(names) = self.names {
            names.write_value(self.ir, value, &mut self.printer.out);
        }
        self
    }

    /// The name that [`value`](Self::value) writes, without its `%`.
    pub fn value_name(&self, value: Value) -> String {
        let mut text = Vec::new();
        (self.find_names)().write_value(self.ir, value, &mut text);
        String::from_utf8_lossy(text.strip_prefix(b"%").unwrap_or(&text)).into()
    }

    /// Writes values with commas between them.
    #[inline]
    pub fn values(&mut self, values: impl IntoIterator<Item = Value>) -> &mut Self {
        self.comma_separated(values, |printer, value| _ = printer.value(value))
    }

    /// Writes a block's name.
    pub fn successor(&mut self, block: Block) -> &mut Self {
        if let Some(names) = self.names {
            names.write_block(block, &mut self.printer.out);
        }
        self
    }

    /// Writes `(operand types) -> result types`.
    pub fn functional_type(&mut self, op: Op) -> &mut Self {
        self.printer.function_type(op.operands(self.ir).types(), op.results(self.ir).types());
        self
    }

    pub(super) fn dictionary(
        &mut self,
        open: &str,
        entries: impl IntoIterator<Item = impl Borrow<NamedAttribute<'c>>>,
        close: &str,
    ) -> &mut Self {
        self.has_dictionary = true;
        self.entries(open, entries, close)
    }

    /// Writes a dictionary that is not the op's own, unless there are no entries.
    pub(super) fn entries(
        &mut self,
        open: &str,
        entries: impl IntoIterator<Item = impl Borrow<NamedAttribute<'c>>>,
        close: &str,
    ) -> &mut Self {
        let mut is_empty = true;
        for entry in entries {
            let NamedAttribute { name, value } = *entry.borrow();
            self.text(if std::mem::take(&mut is_empty) { open } else { ", " })
                .named_attr(name.bytes(), value);
        }
        if is_empty { self } else { self.text(close) }
    }

    /// Writes ` {name = value, ...}`, unless there are no entries.
    pub fn attr_dict(&mut self, entries: &[NamedAttribute<'c>]) -> &mut Self {
        self.dictionary(" {", entries.iter(), "}")
    }

    /// Writes an op's attributes as `attr-dict` does, but for those named in `shown`, those at
    /// their defaults and segment sizes.
    pub fn attributes(&mut self, op: impl Into<Op>, shown: &[&str]) -> &mut Self {
        self.dictionary(" {", self.attrs_except(op.into(), shown), "}")
    }

    /// Like [`attributes`](Self::attributes), after the keyword `attributes`.
    pub fn attributes_with_keyword(&mut self, op: impl Into<Op>, shown: &[&str]) -> &mut Self {
        self.dictionary(" attributes {", self.attrs_except(op.into(), shown), "}")
    }

    fn attrs_except(&self, op: Op, shown: &[&str]) -> SmallVec<[NamedAttribute<'c>; 4]> {
        let is_hidden = |entry: &NamedAttribute<'c>| {
            shown.iter().all(|name| name.as_bytes() != entry.name.bytes())
        };
        super::unshown_attrs(self.ir, op).into_iter().filter(is_hidden).collect()
    }

    /// Writes `%name: type`, the attributes, and the location if locations are written.
    pub fn argument(&mut self, argument: Value, attrs: &[NamedAttribute<'c>]) -> &mut Self {
        let ir = self.ir;
        // In MLIR's output, nothing gets an alias for being in an argument's attributes.
        attrs.iter().for_each(|entry| self.collect_opaque_bodies(entry.value));
        let attrs = if self.is_collecting() { &[] } else { attrs };
        self.value(argument).text(": ").ty(argument.ty(ir)).entries(" {", attrs, "}");
        self.trailing_location(argument.location(ir), false);
        self
    }

    /// Writes `{ ... }`.
    pub fn region(&mut self, region: Region, style: RegionStyle) -> &mut Self {
        let ir = self.ir;
        let own_default = region
            .parent(ir)
            .and_then(|op| op.name(ir).def())
            .map_or("", |def| def.default_dialect);
        let outer_default = std::mem::replace(&mut self.default_dialect, own_default);
        self.text("{");
        if let Some(statements) = region.entry(ir).map(|entry| Statements::new(ir, entry, style)) {
            crate::stack::recurse(|| match self.threads {
                1 => self.statements(statements),
                _ => self.statements_in_parallel(statements),
            });
        }
        self.default_dialect = outer_default;
        self.newline().text("}")
    }

    pub(super) fn statements(&mut self, statements: impl Iterator<Item = Statement>) {
        for statement in statements {
            if self.is_run_abandoned() {
                return;
            }
            self.statement(statement);
        }
    }

    #[inline]
    pub(super) fn statement(&mut self, statement: Statement) {
        self.flush(BUFFER);
        match statement {
            Statement::Label(block) => self.label(block),
            Statement::Op(op) => {
                self.indent += INDENT;
                if self.names.is_some() {
                    self.newline();
                }
                self.operation(op);
                self.indent -= INDENT;
            }
        }
    }

    fn label(&mut self, block: Block) {
        let ir = self.ir;
        self.newline().successor(block);
        if !block.arguments(ir).is_empty() {
            self.text("(")
                .comma_separated(block.arguments(ir), |printer, argument| {
                    _ = printer.argument(argument, &[])
                })
                .text(")");
        }
        self.text(":");
        let Some(names) = self.names else { return };
        let mut predecessors: SmallVec<[Block; 4]> = block.predecessors(ir).collect();
        predecessors.sort_by_key(|&predecessor| names.block(predecessor));
        match predecessors.len() {
            0 if block.is_entry(ir) => self,
            0 => self.text("  // no predecessors"),
            1 => self.text("  // pred: "),
            count => self.text("  // ").print(count).text(" preds: "),
        }
        .comma_separated(predecessors, |printer, predecessor| _ = printer.successor(predecessor));
    }
}

impl<'a, 'c> Deref for OpPrinter<'a, 'c> {
    type Target = Printer<'a, 'c>;

    #[inline]
    fn deref(&self) -> &Printer<'a, 'c> {
        &self.printer
    }
}

impl DerefMut for OpPrinter<'_, '_> {
    #[inline]
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.printer
    }
}
