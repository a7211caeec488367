//! Writes ops, blocks and regions.

use super::draft::{Hole, Table};
use super::encoder::Numbered;
use super::format::{VERSION, check_depth, has, section, since};
use super::properties::{Layout, may_be_known_to_mlir};
use super::use_order::{self, Turns, UseOrder};
use super::{Bytecode, Encoder, assemble};
use crate::builtin::{DictionaryAttr, ModuleOp, NamedAttribute, StringAttr, UnitAttr};
use crate::ir::{Block, Ir, Op, Region, Value, Values};
use crate::op::OpName;
use crate::op::traits::IsolatedFromAbove;
use crate::sparse_map::SparseVec;
use crate::{Attribute, Result, ensure};
use std::collections::BTreeMap;
use std::mem::replace;

impl<'c> ModuleOp<'c> {
    /// The module as bytecode of the newest version, with the context's external resources.
    pub fn to_bytecode(self, ir: &Ir<'c>) -> Result<Bytecode<'c>> {
        self.to_bytecode_version(ir, VERSION)
    }

    /// The module as bytecode of a version from 0 to [`VERSION`]. It is an error if that version
    /// cannot hold some of the IR, except that versions before 3 leave out the order of uses.
    pub fn to_bytecode_version(self, ir: &Ir<'c>, version: u64) -> Result<Bytecode<'c>> {
        ensure!(version <= VERSION, "bytecode has the versions 0 to {VERSION}, and no {version}");
        let mut writer = OpWriter {
            ir,
            e: Encoder::new(ir.context(), version),
            names: Numbered::new(),
            kinds: Vec::new(),
            properties: Numbered::new(),
            turns: (version >= since::USE_ORDER).then(|| Turns::of(ir, *self)),
            values: Vec::new(),
            base: 0,
            value_places: SparseVec::default(),
            block_places: SparseVec::default(),
            depth: 0,
        };
        let start = writer.e.draft.start();
        writer.e.flagged(1, false);
        writer.op(*self)?;
        let ops = writer.e.draft.since(&start);
        writer.write_names();
        writer.write_properties()?;
        let notes = writer.notes();
        assemble::file(writer.e, &ops, notes)
    }
}

/// How the ops of one name are written.
struct Kind<'c> {
    layout: Layout<'c>,
    /// Whether its properties go into its dictionary.
    is_by_name: bool,
    /// If it is unregistered, the names that have gone there.
    noted: BTreeMap<&'c [u8], StringAttr<'c>>,
}

type Properties<'a, 'c> = &'a [Option<Attribute<'c>>];

struct OpWriter<'a, 'c> {
    ir: &'a Ir<'c>,
    e: Encoder<'c>,
    names: Numbered<OpName<'c>>,
    /// One for each of the names.
    kinds: Vec<Kind<'c>>,
    /// With the index of the op's name.
    properties: Numbered<(u32, Properties<'a, 'c>)>,
    turns: Option<Turns>,
    /// The values of the open regions.
    values: Vec<Value>,
    /// Where those of the innermost isolated op start.
    base: usize,
    /// By a value's index, its place in `values`.
    value_places: SparseVec<u32>,
    /// By a block's index, its place in its region.
    block_places: SparseVec<u32>,
    depth: usize,
}

impl<'a, 'c> OpWriter<'a, 'c> {
    #[inline]
    fn kind(&mut self, name: OpName<'c>) -> u32 {
        let id = self.names.index(name);
        if id as usize == self.kinds.len() {
            self.add_kind(name);
        }
        id
    }

    fn add_kind(&mut self, name: OpName<'c>) {
        let layout = Layout::of(name, self.e.version);
        // Names still mean something when the op's fields have changed, and positions do not.
        let may_change = name.runtime_definition().is_some()
            || name.dialect().is_some_and(|dialect| dialect.version() > 0);
        let is_by_name = self.e.version < since::PROPERTIES
            || match name.is_registered() {
                true => may_change && layout.native_slots().next().is_none(),
                false => may_be_known_to_mlir(name),
            };
        self.e.new_entry(Table::OpNames);
        self.kinds.push(Kind { layout, is_by_name, noted: BTreeMap::new() });
    }

    #[inline]
    fn use_orders(&self, values: Values<'_, 'c>) -> Vec<(usize, UseOrder)> {
        self.turns.as_ref().map_or_else(Vec::new, |turns| turns.orders(self.ir, values))
    }

    fn op(&mut self, op: Op) -> Result {
        let (ir, kind) = (self.ir, self.kind(op.name(self.ir)));
        let (results, operands, regions) = (op.results(ir), op.operands(ir), op.regions(ir));
        let (successors, orders) = (op.successors(ir), self.use_orders(results.clone()));
        let (attributes, properties) = match op.properties(ir) {
            [] => (op.discardable_dictionary(ir), None),
            [None] if !op.name(ir).is_registered() => (op.discardable_dictionary(ir), None),
            _ if self.kinds[kind as usize].is_by_name => (self.all_attributes(op, kind)?, None),
            slots => (op.discardable_dictionary(ir), Some(slots)),
        };
        let parts = [
            (has::ATTRIBUTES, attributes.is_some()),
            (has::PROPERTIES, properties.is_some()),
            (has::RESULTS, !results.is_empty()),
            (has::OPERANDS, !operands.is_empty()),
            (has::SUCCESSORS, successors.len() > 0),
            (has::USE_ORDERS, !orders.is_empty()),
            (has::REGIONS, !regions.is_empty()),
        ];
        let mask = parts.into_iter().map(|(part, is_there)| part * u8::from(is_there)).sum();

        let e = &mut self.e;
        e.index(Table::OpNames, kind, None).byte(mask).location(op.location(ir));
        attributes.inspect(|attributes| _ = e.write(attributes));
        if let Some(slots) = properties {
            let id = self.properties.index((kind, slots));
            if id as usize == e.tables[Table::Properties as usize].len() {
                e.new_entry(Table::Properties);
            }
            e.index(Table::Properties, id, None);
        }
        if !results.is_empty() {
            results.types().fold(e.count(results.len()), Encoder::ty);
        }
        if !operands.is_empty() {
            e.count(operands.len());
        }
        for operand in operands {
            let place = self.value_places.get(operand.index()) as usize;
            if place < self.base || self.values.get(place) != Some(&operand) {
                return Err(op.error(ir, "uses a value that is not visible there"));
            }
            e.count(place - self.base);
        }
        if successors.len() > 0 {
            e.count(successors.len());
        }
        for successor in successors {
            if successor.region(ir) != op.parent_region(ir) || self.depth == 0 {
                return Err(op.error(ir, "branches to a block of another region"));
            }
            e.varint(self.block_places.get(successor.index()).into());
        }
        use_order::write(e, results.len(), &orders);
        if regions.is_empty() { Ok(()) } else { self.regions(op) }
    }

    /// The op's dictionary with its properties in it.
    fn all_attributes(&mut self, op: Op, kind: u32) -> Result<Option<DictionaryAttr<'c>>> {
        let (ir, name, kind) = (self.ir, op.name(self.ir), &mut self.kinds[kind as usize]);
        let mut entries: Vec<_> = op.inherent_attrs(ir).collect();
        for slot in kind.layout.native_slots() {
            let (key, value) = (name.property_names()[slot], op.properties(ir)[slot]);
            if value.is_some() && value != name.default_of(slot) {
                let first = since::PROPERTIES;
                let problem = format_args!("has {key}, which needs bytecode of version {first}");
                return Err(op.error(ir, problem));
            }
            entries.retain(|entry| entry.name != key);
        }
        if !name.is_registered() {
            let Some(properties) =
                op.properties(ir)[0].and_then(|it| it.dyn_cast::<DictionaryAttr>())
            else {
                return Err(
                    op.error(ir, "has properties that are not a dictionary, and cannot be written")
                );
            };
            kind.noted.extend(properties.into_iter().map(|entry| (entry.name.bytes(), entry.name)));
            entries.extend(properties);
        }
        entries.extend(op.discardable_attrs(ir));
        let all = DictionaryAttr::get_checked(ir.context(), &entries).map_err(|error| {
            op.error(ir, format_args!("cannot be written: {}", error.message()))
        })?;
        Ok(Some(all).filter(|all| !all.is_empty()))
    }

    fn regions(&mut self, op: Op) -> Result {
        let (ir, regions) = (self.ir, op.regions(self.ir));
        let is_isolated = op.has_trait::<IsolatedFromAbove>(ir)
            && regions.iter().any(|region| !region.is_empty(ir));
        let has_section = is_isolated && self.e.version >= since::NESTED_SECTIONS;
        self.e.flagged(regions.len() as u64, is_isolated);
        if has_section {
            self.e.byte(section::IR).draft.hole(Hole::SectionLength);
        }
        let base = if is_isolated { self.values.len() } else { self.base };
        let outer_base = replace(&mut self.base, base);
        self.depth += 1;
        check_depth(self.depth)?;
        regions.iter().try_for_each(|&region| crate::stack::recurse(|| self.region(region)))?;
        self.depth -= 1;
        self.base = outer_base;
        if has_section {
            self.e.draft.hole(Hole::SectionEnd);
        }
        Ok(())
    }

    fn region(&mut self, region: Region) -> Result {
        let (ir, start) = (self.ir, self.values.len());
        let mut block_count = 0;
        for block in region.blocks(ir) {
            self.block_places.replace(block.index(), block_count);
            block_count += 1;
            self.number(block.arguments(ir));
            block.ops(ir).for_each(|op| self.number(op.results(ir)));
        }
        self.e.varint(block_count.into());
        if block_count > 0 {
            self.e.count(self.values.len() - start);
        }
        region.blocks(ir).try_for_each(|block| self.block(block))?;
        self.values.truncate(start);
        Ok(())
    }

    #[inline]
    fn number(&mut self, values: Values<'_, 'c>) {
        for value in values {
            self.value_places.replace(value.index(), self.values.len() as u32);
            self.values.push(value);
        }
    }

    fn block(&mut self, block: Block) -> Result {
        let (ir, arguments) = (self.ir, block.arguments(self.ir));
        self.e.flagged(block.ops(ir).count() as u64, !arguments.is_empty());
        if !arguments.is_empty() {
            let (orders, e) = (self.use_orders(arguments.clone()), &mut self.e);
            e.count(arguments.len());
            for argument in arguments.clone() {
                let location = argument.location(ir);
                let has_location = (e.version >= since::OPTIONAL_ARGUMENT_LOCATIONS)
                    .then(|| !location.is_unknown());
                e.entity(argument.ty(ir).into(), has_location);
                if has_location != Some(false) {
                    e.location(location);
                }
            }
            if e.version >= since::USE_ORDER {
                e.byte(if orders.is_empty() { 0 } else { has::USE_ORDERS });
                use_order::write(e, arguments.len(), &orders);
            }
        }
        block.ops(ir).try_for_each(|op| self.op(op))
    }

    fn write_names(&mut self) {
        for (id, name) in self.names.items.iter().enumerate() {
            let parts = name.as_str().split_once('.').filter(|parts| !parts.1.is_empty());
            let (dialect, mnemonic) = parts.unwrap_or((name.as_str(), ""));
            let (start, e) = (self.e.draft.start(), &mut self.e);
            let index = e.strings.index(mnemonic.as_bytes());
            match e.version >= since::PROPERTIES {
                true => e.flagged(index, name.is_registered()),
                false => e.varint(index),
            };
            let entry = &mut e.tables[Table::OpNames as usize][id];
            (entry.span, entry.dialect) = (e.draft.since(&start), e.dialects.index(dialect));
        }
    }

    fn write_properties(&mut self) -> Result {
        for (id, &(kind, slots)) in self.properties.items.iter().enumerate() {
            let start = self.e.draft.start();
            self.kinds[kind as usize].layout.write(&mut self.e, slots)?;
            self.e.tables[Table::Properties as usize][id].span = self.e.draft.since(&start);
        }
        Ok(())
    }

    /// For each unregistered op, the entries of its dictionary that are properties.
    fn notes(&self) -> DictionaryAttr<'c> {
        let ctx = self.ir.context();
        let unit = |&name| NamedAttribute { name, value: UnitAttr::get(ctx).into() };
        let noted = self.names.items.iter().zip(&self.kinds).filter(|it| !it.1.noted.is_empty());
        let notes = noted.map(|(name, kind)| {
            let keys: Vec<_> = kind.noted.values().map(unit).collect();
            NamedAttribute::new(name.as_str(), DictionaryAttr::get(ctx, &keys))
        });
        DictionaryAttr::get(ctx, &notes.collect::<Vec<_>>())
    }
}
