//! Making ops, blocks and regions.

use super::arenas::{
    BlockData, Ends, Extra, Links, NONE, OpData, RegionData, Span, ValueData, linked,
};
use super::{Block, Change, InsertPoint, Ir, Op, Region, Value};
use crate::builtin::{DictionaryAttr, Location, NamedAttribute, StringAttr};
use crate::context::Property;
use crate::op::OpName;
use crate::{Attribute, Result, Type, ensure};
use smallvec::SmallVec;

/// The parts of an op of any kind, before it is made. Typed code uses the generated `build`.
#[derive(Clone, Debug)]
pub struct OpState<'c> {
    name: OpName<'c>,
    /// The operands.
    pub operands: SmallVec<[Value; 4]>,
    /// The types of the results.
    pub types: SmallVec<[Type<'c>; 2]>,
    /// The regions, from [`Ir::new_region`].
    pub regions: SmallVec<[Region; 2]>,
    /// The successors.
    pub successors: SmallVec<[Block; 2]>,
    /// Inherent attributes by slot. Empty slots get their defaults.
    pub(crate) properties: SmallVec<[Option<Attribute<'c>>; 4]>,
    pub(crate) attributes: Vec<NamedAttribute<'c>>,
}

impl<'c> OpState<'c> {
    /// An op with nothing but a name.
    #[inline]
    pub fn new(name: OpName<'c>) -> Self {
        Self {
            name,
            operands: SmallVec::new(),
            types: SmallVec::new(),
            regions: SmallVec::new(),
            successors: SmallVec::new(),
            properties: match name.default_properties().len() {
                len @ ..=4 => SmallVec::from_buf_and_len([None; 4], len),
                len => smallvec::smallvec![None; len],
            },
            attributes: Vec::new(),
        }
    }

    /// The name, operands, result types, successors and attributes of `op`, but not its regions.
    pub fn like(ir: &Ir<'c>, op: impl Into<Op>) -> Self {
        let op: Op = op.into();
        Self {
            name: op.name(ir),
            operands: op.operands(ir).collect(),
            types: op.results(ir).types().collect(),
            regions: SmallVec::new(),
            successors: op.successors(ir).collect(),
            properties: op.properties(ir).into(),
            attributes: op.discardable_attrs(ir).into(),
        }
    }

    /// The op's name.
    #[inline]
    pub fn name(&self) -> OpName<'c> {
        self.name
    }

    /// Sets an inherent or discardable attribute, from a handle or a plain value.
    pub fn set(&mut self, name: &str, value: impl Property<'c>) -> &mut Self {
        self.set_attr(name, value.to_attr(self.name.context()))
    }

    fn set_attr(&mut self, name: &str, value: Attribute<'c>) -> &mut Self {
        if let Some(slot) = self.name.property_slot(name.as_bytes()) {
            self.properties[slot] = Some(value);
        } else {
            let name = StringAttr::get(self.name.context(), name);
            self.attributes.retain(|entry| entry.name != name);
            self.attributes.push(NamedAttribute { name, value });
        }
        self
    }

    /// An attribute that has been set, if it is a `T`.
    pub fn get<T: Property<'c>>(&self, name: &str) -> Option<T> {
        T::from_attr(match self.name.property_slot(name.as_bytes()) {
            Some(slot) => self.properties[slot]?,
            None => {
                self.attributes.iter().find(|entry| entry.name.bytes() == name.as_bytes())?.value
            }
        })
    }

    /// Adds inherent and discardable attributes. Giving a name twice is an error.
    pub fn add_attrs(
        &mut self,
        attributes: impl IntoIterator<Item = NamedAttribute<'c>>,
    ) -> Result {
        let twice = "occurs more than once in the attribute list";
        for entry in attributes {
            match self.name.property_slot(entry.name.bytes()) {
                Some(slot) => {
                    ensure!(
                        self.properties[slot].replace(entry.value).is_none(),
                        "attribute {} {twice}",
                        entry.name
                    );
                }
                None => self.attributes.push(entry),
            }
        }
        NamedAttribute::sort(&mut self.attributes);
        let repeated = self.attributes.windows(2).find(|pair| pair[0].name == pair[1].name);
        repeated.map_or(Ok(()), |pair| {
            Err(crate::Error::new(format_args!("attribute {} {twice}", pair[0].name)))
        })
    }

    /// Says how many of the operands belong to each field, for an op with several variadic ones.
    pub fn set_operand_segments(&mut self, sizes: &[usize]) -> &mut Self {
        self.set_attr(
            crate::op::OPERAND_SEGMENTS,
            crate::op::segments_attr(self.name.context(), sizes.iter().copied()),
        )
    }

    /// Says how many of the results belong to each field, for an op with several variadic ones.
    pub fn set_result_segments(&mut self, sizes: &[usize]) -> &mut Self {
        self.set_attr(
            crate::op::RESULT_SEGMENTS,
            crate::op::segments_attr(self.name.context(), sizes.iter().copied()),
        )
    }
}

/// An op's parts, borrowed.
#[derive(Clone, Copy)]
pub(crate) struct OpParts<'a, 'c> {
    pub(crate) name: OpName<'c>,
    pub(crate) location: Location<'c>,
    pub(crate) operands: &'a [Value],
    pub(crate) types: &'a [Type<'c>],
    /// Missing and empty slots get their defaults.
    pub(crate) properties: &'a [Option<Attribute<'c>>],
    pub(crate) attributes: Option<DictionaryAttr<'c>>,
    pub(crate) regions: &'a [Region],
    pub(crate) successors: &'a [Block],
}

impl OpParts<'_, '_> {
    #[inline(always)]
    fn is_plain(&self) -> bool {
        self.attributes.is_none() && self.regions.is_empty() && self.successors.is_empty()
    }
}

impl<'c> Ir<'c> {
    /// Makes an op at `point`. Nothing is verified until [`verify`](Self::verify).
    #[track_caller]
    pub fn create(
        &mut self,
        state: &OpState<'c>,
        location: Location<'c>,
        point: InsertPoint,
    ) -> Op {
        let OpState { name, operands, types, regions, successors, properties, attributes } = state;
        let attributes =
            (!attributes.is_empty()).then(|| DictionaryAttr::get(self.ctx, attributes));
        self.create_from(
            &OpParts {
                name: *name,
                location,
                operands,
                types,
                properties,
                attributes,
                regions,
                successors,
            },
            point,
        )
    }

    /// Most ops are constants or binary. Compiled for their shape, making them has no loops.
    #[inline(always)]
    #[track_caller]
    pub(crate) fn create_from(&mut self, parts: &OpParts<'_, 'c>, point: InsertPoint) -> Op {
        match (parts.is_plain(), parts.types.len(), parts.operands.len()) {
            (true, 1, 0) => self.store_simple::<0>(parts, point),
            (true, 1, 2) => self.store_simple::<2>(parts, point),
            _ => self.create_any(&{ *parts }, point),
        }
    }

    #[inline(always)]
    #[track_caller]
    fn store_simple<const OPERANDS: usize>(
        &mut self,
        parts: &OpParts<'_, 'c>,
        point: InsertPoint,
    ) -> Op {
        let operands: [Value; OPERANDS] = std::array::from_fn(|index| parts.operands[index]);
        let (types, attributes) = (&[parts.types[0]], None);
        let (operands, regions, successors) = (&operands, &[], &[]);
        self.store_op(OpParts { operands, types, attributes, regions, successors, ..*parts }, point)
    }

    /// [`create_from`](Self::create_from) in less code.
    #[inline(never)]
    #[track_caller]
    pub(crate) fn create_any(&mut self, parts: &OpParts<'_, 'c>, point: InsertPoint) -> Op {
        self.store_op(*parts, point)
    }

    #[inline(always)]
    #[track_caller]
    fn store_op(&mut self, parts: OpParts<'_, 'c>, point: InsertPoint) -> Op {
        let (block, next) = self.resolve_to_links(point);
        self.check_parts(&parts, block);
        let defaults = parts.name.default_properties();
        let is_default = |(given, default): (&Option<_>, _)| given.is_none() || given == default;
        let properties = match parts.properties.iter().zip(defaults).all(is_default) {
            true => NONE,
            false => self.new_properties(parts.properties, defaults),
        };
        let stamp = self.stamps.next();
        let index = self.ops.claim_one();
        let is_appended = block != NONE && next == NONE;
        let (links, order) =
            if is_appended { self.link_last(index, block) } else { (Links::DETACHED, 0) };
        let data = OpData {
            stamp,
            links,
            name: parts.name,
            order,
            operands: self.new_operands(index, parts.operands),
            results: self.new_results(index, parts.types),
            properties,
            extra: if parts.is_plain() { NONE } else { self.new_extra(index, &parts) },
        };
        self.ops.put(index, data);
        self.locations.put(index, parts.location);
        let op = Op { owner: self.stamps.owner, index, stamp: linked(stamp) };
        if is_appended {
            self.record(|_| Change::Inserted(op));
        } else if let Some(block) = self.block_at(block) {
            self.place(op, block, next);
        }
        op
    }

    /// Stores a slot for each default, and returns the first.
    #[inline(never)]
    #[track_caller]
    pub(super) fn new_properties(
        &mut self,
        given: &[Option<Attribute<'c>>],
        defaults: &[Option<Attribute<'c>>],
    ) -> u32 {
        for attr in given.iter().flatten() {
            self.check_own(attr.context(), "attribute");
        }
        let span = self.properties.claim(defaults.len(), || None);
        let mut slots = SmallVec::<[_; 16]>::from_slice(defaults);
        slots.iter_mut().zip(given).for_each(|(slot, given)| *slot = given.or(*slot));
        self.properties.put_run(span.start, &slots);
        span.start
    }

    #[inline(never)]
    fn new_extra(&mut self, owner: u32, parts: &OpParts<'_, 'c>) -> u32 {
        parts.regions.iter().for_each(|region| self.regions[region.index].parent = owner);
        let (successors, regions) = (self.new_successors(owner, parts.successors), parts.regions);
        let attributes = parts.attributes;
        self.extras.alloc_one(Extra { attributes, successors, regions: regions.into() })
    }

    #[inline(always)]
    #[track_caller]
    fn check_parts(&self, parts: &OpParts<'_, 'c>, block: u32) {
        self.check_own(parts.name.context(), "op name");
        self.check_own(parts.location.context(), "location");
        for ty in parts.types {
            self.check_own(ty.context(), "type");
        }
        self.check_live(parts.operands, parts.successors);
        if !parts.regions.is_empty() {
            self.check_regions(parts.regions, self.block_at(block));
        }
    }

    #[inline(never)]
    #[track_caller]
    fn check_regions(&self, regions: &[Region], block: Option<Block>) {
        let mut indices: SmallVec<[u32; 4]> = regions.iter().map(|region| region.index).collect();
        indices.sort();
        assert!(
            indices.windows(2).all(|pair| pair[0] != pair[1]),
            "an op cannot hold a region twice"
        );
        let holder = block.and_then(|block| block.region(self));
        for &region in regions {
            assert!(region.parent(self).is_none(), "this region already belongs to an op");
            let inside = !region.is_empty(self)
                && holder.is_some_and(|holder| region.contains(self, holder));
            assert!(!inside, "an op cannot be put into its own region");
        }
    }

    #[inline(always)]
    fn new_results(&mut self, owner: u32, types: &[Type<'c>]) -> Span {
        let stamp = self.stamps.next();
        let result =
            |stamp, ty, position| ValueData { stamp, ty, first_use: NONE, owner, position };
        let span = self.values.claim(types.len(), || result(None, types[0], 0));
        for (position, &ty) in (0..).zip(types) {
            self.values.put(span.start + position, result(stamp, ty, position));
        }
        span
    }

    /// Gives an op that has no results yet its results, once their types have been inferred.
    #[track_caller]
    pub(crate) fn add_results(&mut self, op: Op, types: &[Type<'c>]) {
        assert!(op.results(self).is_empty(), "the op has its results already");
        types.iter().for_each(|ty| self.check_own(ty.context(), "type"));
        self.ops[op.index].results = self.new_results(op.index, types);
        self.journal.edits += 1;
    }

    #[track_caller]
    pub(super) fn new_value(&mut self, ty: Type<'c>, owner: u32, position: u32) -> Value {
        self.check_own(ty.context(), "type");
        let stamp = self.stamps.next();
        let index =
            self.values.alloc_one(ValueData { stamp, ty, first_use: NONE, owner, position });
        linked(self.value_at(index))
    }

    /// A block in no region, with arguments of these types and locations.
    #[track_caller]
    pub fn new_block(
        &mut self,
        arguments: impl IntoIterator<Item = (Type<'c>, Location<'c>)>,
    ) -> Block {
        let stamp = self.stamps.next();
        let data = BlockData {
            stamp,
            links: Links::DETACHED,
            ops: Ends::EMPTY,
            first_use: NONE,
            arguments: Vec::new(),
        };
        let index = self.blocks.alloc_one(data);
        let (block, arguments) = (linked(self.block_at(index)), arguments.into_iter());
        self.blocks[index].arguments.reserve_exact(arguments.size_hint().0);
        for (ty, location) in arguments {
            self.add_argument(block, ty, location);
        }
        block
    }

    /// A region in no op, without blocks.
    pub fn new_region(&mut self) -> Region {
        let stamp = self.stamps.next();
        let index = self.regions.alloc_one(RegionData { stamp, parent: NONE, blocks: Ends::EMPTY });
        linked(self.region_at(index))
    }
}
