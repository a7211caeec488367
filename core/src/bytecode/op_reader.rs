//! Reads ops, blocks and regions.
//!
//! An op is made before the ops inside it, so that uses arise in the format's default order and
//! everything hangs from the root when an error has to take it back.

use super::decoder::item;
use super::file::{Contents, OpKind};
use super::format::{check_depth, has, section, since};
use super::properties::{Slots, Split};
use super::use_order::{self, UseOrder};
use super::{Decoder, fields::narrow};
use crate::builtin::{DictionaryAttr, Location, NoneType};
use crate::ir::{Block, InsertPoint, Ir, Op, OpParts, Region, Value};
use crate::op::OpName;
use crate::op::traits::{HasSymbolTable, IsolatedFromAbove};
use crate::{Result, Type, bail, ensure};
use hashbrown::hash_map::{Entry, HashMap};
use smallvec::SmallVec;
use std::collections::BTreeMap;
use std::mem::{replace, take};
use std::ops::Range;

/// The regions of an op that have not been read yet.
#[derive(Clone, Copy)]
pub(super) struct Body<'b> {
    bytes: &'b [u8],
    depth: usize,
}

pub(super) struct OpReader<'r, 'b, 'c> {
    d: &'r mut Decoder<'b, 'c>,
    contents: &'r mut Contents<'b, 'c>,
    ir: &'r mut Ir<'c>,
    /// Where the bodies of functions go, if they are left for later.
    deferred: Option<&'r mut BTreeMap<Op, Body<'b>>>,
    /// The values of the open regions. One that is used before it is defined has a placeholder.
    values: Vec<Option<Value>>,
    /// Where those of the innermost isolated op start.
    base: usize,
    /// Those of the innermost region that have yet to be defined.
    undefined: Range<usize>,
    /// Its arguments are the placeholders.
    placeholders: Block,
    spare_placeholders: Vec<Value>,
    /// How many more regions, blocks and values the file has room for: each takes a byte.
    room: usize,
    depth: usize,
    orders: Vec<(Value, UseOrder)>,
    splits: HashMap<(OpName<'c>, DictionaryAttr<'c>), Split<'c>>,
    operands: Vec<Value>,
    types: Vec<Type<'c>>,
    slots: Slots<'c>,
}

impl<'r, 'b, 'c> OpReader<'r, 'b, 'c> {
    pub(super) fn new(
        d: &'r mut Decoder<'b, 'c>,
        contents: &'r mut Contents<'b, 'c>,
        ir: &'r mut Ir<'c>,
        deferred: Option<&'r mut BTreeMap<Op, Body<'b>>>,
    ) -> Self {
        Self {
            d,
            contents,
            placeholders: ir.new_block([]),
            ir,
            deferred,
            values: Vec::new(),
            base: 0,
            undefined: 0..0,
            spare_placeholders: Vec::new(),
            room: 0,
            depth: 0,
            orders: Vec::new(),
            splits: HashMap::new(),
            operands: Vec::new(),
            types: Vec::new(),
            slots: Slots::new(),
        }
    }

    /// Reads the file's top ops into the one block of `holder`.
    pub(super) fn read_top(self, holder: Op, block: Block) -> Result {
        let body = Body { bytes: self.contents.ops, depth: 0 };
        self.run(holder, body, |reader| reader.block(block, &[]))
    }

    pub(super) fn read_body(self, op: Op, body: Body<'b>) -> Result {
        self.run(op, body, |reader| reader.regions(op))
    }

    /// After an error, the regions of `op` are empty.
    fn run(mut self, op: Op, body: Body<'b>, read: impl FnOnce(&mut Self) -> Result) -> Result {
        (self.d.rest, self.room, self.depth) = (body.bytes, body.bytes.len(), body.depth);
        let result = read(&mut self).and_then(|()| self.d.leave(self.d.rest)).and_then(|()| {
            let spare = self.placeholder();
            let mut orders = take(&mut self.orders).into_iter();
            orders.try_for_each(|(value, order)| order.apply(self.ir, value, spare))
        });
        let mut erased = vec![self.placeholders];
        if result.is_err() {
            erased.extend(op.regions(self.ir).iter().flat_map(|region| region.blocks(self.ir)));
        }
        self.ir.erase_all(&[], &erased);
        result.map_err(|error| self.d.locate(error))
    }

    fn claim(&mut self, count: u64) -> Result<usize> {
        let count = self.d.plausible(count)?;
        ensure!(count <= self.room, "the file is too short for all that it declares");
        self.room -= count;
        Ok(count)
    }

    fn placeholder(&mut self) -> Value {
        self.spare_placeholders.pop().unwrap_or_else(|| {
            let ctx = self.ir.context();
            self.ir.add_argument(self.placeholders, NoneType::get(ctx), Location::unknown(ctx))
        })
    }

    #[inline]
    fn operand(&mut self) -> Result<Value> {
        let index = self.d.varint()?;
        Ok(match *item(&mut self.values[self.base..], index, "value")? {
            Some(value) => value,
            None => {
                let placeholder = self.placeholder();
                *self.values[self.base + index as usize].insert(placeholder)
            }
        })
    }

    #[inline]
    fn define(&mut self, value: Value) -> Result {
        let Some(index) = self.undefined.next() else {
            bail!("a region has more values than it says")
        };
        if let Some(placeholder) = self.values[index].replace(value) {
            self.ir.hand_over_uses(placeholder, value);
            self.spare_placeholders.push(placeholder);
        }
        Ok(())
    }

    fn regions(&mut self, op: Op) -> Result {
        self.depth += 1;
        check_depth(self.depth)?;
        for index in 0..op.regions(self.ir).len() {
            crate::stack::recurse(|| self.region(op.region(self.ir, index)))?;
        }
        self.depth -= 1;
        Ok(())
    }

    fn region(&mut self, region: Region) -> Result {
        let block_count = match self.d.varint()? {
            0 => return Ok(()),
            count => self.claim(count)?,
        };
        let (start, value_count) = (self.values.len(), self.d.varint()?);
        let end = start + self.claim(value_count)?;
        self.values.resize(end, None);
        let outer = replace(&mut self.undefined, start..end);

        let blocks: SmallVec<[Block; 2]> =
            (0..block_count).map(|_| self.ir.new_block([])).collect();
        blocks.iter().for_each(|&block| self.ir.move_block(block, region, None));
        blocks.iter().try_for_each(|&block| self.block(block, &blocks))?;

        ensure!(self.undefined.is_empty(), "a region has fewer values than it says");
        self.undefined = outer;
        self.values.truncate(start);
        Ok(())
    }

    fn block(&mut self, block: Block, siblings: &[Block]) -> Result {
        let (op_count, has_arguments) = self.d.flagged()?;
        if has_arguments {
            self.arguments(block)?;
        }
        (0..op_count).try_for_each(|_| self.op(block, siblings))
    }

    fn arguments(&mut self, block: Block) -> Result {
        let count = self.d.count()?;
        for _ in 0..count {
            let (index, has_location) = match self.d.version >= since::OPTIONAL_ARGUMENT_LOCATIONS {
                true => self.d.flagged()?,
                false => (self.d.varint()?, true),
            };
            let ty = self.d.type_at(index)?;
            let location =
                if has_location { self.d.location()? } else { Location::unknown(ty.context()) };
            let argument = self.ir.add_argument(block, ty, location);
            self.define(argument)?;
        }
        if self.d.version >= since::USE_ORDER && self.d.byte()? != 0 {
            for (index, order) in use_order::read(self.d, count)? {
                self.orders.push((block.argument(self.ir, index), order));
            }
        }
        Ok(())
    }

    /// The length of a list that the op has only if `is_there`.
    #[inline]
    fn length(&mut self, is_there: bool) -> Result<usize> {
        if is_there { self.d.count() } else { Ok(0) }
    }

    fn op(&mut self, block: Block, siblings: &[Block]) -> Result {
        let (kind, mask) = (self.d.varint()?, self.d.byte()?);
        let name = item(&mut self.contents.kinds, kind, "op name")?.name;
        let has = |part: u8| mask & part != 0;
        ensure!(!has(has::UNKNOWN_PARTS), "an op has a part that the format does not know");
        let location = self.d.location()?;
        let attributes = self.attributes(kind as usize, mask)?;

        self.types.clear();
        for _ in 0..self.length(has(has::RESULTS))? {
            self.types.push(self.d.ty()?);
        }
        self.operands.clear();
        for _ in 0..self.length(has(has::OPERANDS))? {
            let operand = self.operand()?;
            self.operands.push(operand);
        }
        let mut successors = SmallVec::<[Block; 2]>::new();
        for _ in 0..self.length(has(has::SUCCESSORS))? {
            let index: usize = self.d.read()?;
            let Some(&successor) = siblings.get(index) else { bail!("there is no block {index}") };
            successors.push(successor);
        }
        let orders = match has(has::USE_ORDERS) {
            true => use_order::read(self.d, self.types.len())?,
            false => Vec::new(),
        };
        let (mut regions, mut is_isolated) = (SmallVec::<[Region; 2]>::new(), false);
        if has(has::REGIONS) {
            let count;
            (count, is_isolated) = self.d.flagged()?;
            regions.extend((0..self.claim(count)?).map(|_| self.ir.new_region()));
        }

        let parts = OpParts {
            name,
            location,
            operands: &self.operands,
            types: &self.types,
            properties: &self.slots,
            attributes,
            regions: &regions,
            successors: &successors,
        };
        let op = self.ir.create_from(&parts, InsertPoint::End(block));
        for index in 0..self.types.len() {
            self.define(op.result(self.ir, index))?;
        }
        for (index, order) in orders {
            self.orders.push((op.result(self.ir, index), order));
        }
        match (regions.is_empty(), is_isolated) {
            (true, _) => Ok(()),
            (false, true) => self.isolated_regions(op),
            (false, false) => self.regions(op),
        }
    }

    /// Fills the slots, and returns the discardable attributes.
    #[inline]
    fn attributes(&mut self, kind: usize, mask: u8) -> Result<Option<DictionaryAttr<'c>>> {
        let OpKind { name, was_registered, ref layout, noted } = self.contents.kinds[kind];
        let (d, slots) = (&mut *self.d, &mut self.slots);
        let fill = |slots: &mut Slots<'c>, split: &Split<'c>| {
            slots.resize(name.default_properties().len(), None);
            split.inherent.iter().for_each(|&(slot, value)| slots[slot] = Some(value));
            split.discardable
        };
        slots.clear();
        let dictionary: Option<DictionaryAttr<'c>> =
            (mask & has::ATTRIBUTES != 0).then(|| narrow(d.attr()?)).transpose()?;
        if mask & has::PROPERTIES != 0 {
            let index = d.varint()?;
            let bytes = *item(&mut self.contents.properties, index, "set of properties")?;
            match (name.is_registered(), was_registered) {
                (false, true) => return Err(unknown_layout(name)),
                (true, false) => {
                    fill(slots, &Split::of_properties(name, d.within(bytes, Decoder::attr)?)?);
                }
                _ => d.within(bytes, |d| layout.read(d, slots)).map_err(|error| {
                    error.prefixed(format_args!("in the properties of '{}': ", escaped(name)))
                })?,
            }
        }
        let Some(all) = dictionary.filter(|all| !all.is_empty()) else { return Ok(None) };
        let split = match self.splits.entry((name, all)) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(new) => {
                d.charge(size_of_val(all.entries()))?;
                new.insert(Split::of(name, noted, all))
            }
        };
        Ok(fill(slots, split))
    }

    fn isolated_regions(&mut self, op: Op) -> Result {
        let outer_base = replace(&mut self.base, self.values.len());
        if self.d.version >= since::NESTED_SECTIONS {
            let (name, bytes) = (op.name(self.ir), self.d.expect_section(section::IR)?);
            let is_function =
                name.has_trait::<IsolatedFromAbove>() && !name.has_trait::<HasSymbolTable>();
            if let Some(deferred) = self.deferred.as_mut().filter(|_| is_function) {
                deferred.insert(op, Body { bytes, depth: self.depth });
            } else {
                let outer = replace(&mut self.d.rest, bytes);
                self.regions(op)?;
                self.d.leave(outer)?;
            }
        } else {
            self.regions(op)?;
        }
        self.base = outer_base;
        Ok(())
    }
}

fn escaped(name: OpName<'_>) -> impl std::fmt::Display {
    name.as_str().escape_debug()
}

#[cold]
fn unknown_layout(name: OpName<'_>) -> crate::Error {
    crate::Error::new(format_args!(
        "the properties of '{}' have an encoding that only its definition can read: load a dialect \
         `{}` that has the op, or write the file again as text or with `--emit-bytecode-version=4`",
        escaped(name),
        name.dialect_name().escape_debug()
    ))
}
