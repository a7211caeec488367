//! The logic behind generated builders.

use super::groups::segments_attr;
use super::{Arity, OpDef, OpName, Slot, TypeRule, TypeSource};
use crate::builtin::Location;
use crate::ir::{Block, Builder, InsertPoint, Ir, Op, OpParts, OpState, Region, Value};
use crate::{Attribute, Context, Error, Result, Type, bail, ensure};
use smallvec::SmallVec;

pub(crate) type Types<'c> = SmallVec<[Type<'c>; 4]>;

/// The operands that a generated `build` is given.
#[derive(Clone, Copy)]
pub enum GivenOperands<'a> {
    /// A value for each field.
    Single(&'a [Value]),
    /// A list for each field.
    Lists(&'a [&'a [Value]]),
}

impl<'a> GivenOperands<'a> {
    #[inline]
    fn field(self, index: usize) -> &'a [Value] {
        match self {
            Self::Single(values) => std::slice::from_ref(&values[index]),
            Self::Lists(lists) => lists[index],
        }
    }
}

/// The arguments of a generated `build`, a list for each field.
pub struct BuildArgs<'a, 'c> {
    /// The operands.
    pub operands: GivenOperands<'a>,
    /// The result types; empty where they are inferred.
    pub results: &'a [&'a [Type<'c>]],
    /// The inherent attributes, by slot.
    pub properties: &'a mut [Option<Attribute<'c>>],
    /// The successors.
    pub successors: &'a [&'a [Block]],
    /// How many regions there are.
    pub regions: usize,
}

/// The types that `rule` gives its target, from those of its source. `count` is the number of
/// values in the target, if that is known.
#[inline]
pub(crate) fn apply_rule<'c>(
    ctx: &'c Context,
    def: &OpDef,
    rule: &TypeRule,
    source: &[Type<'c>],
    count: Option<usize>,
) -> Result<Types<'c>> {
    let (name, arity) = def.field(rule.target);
    let slot = match rule.source {
        TypeSource::Listed(slot, list, relation) => {
            let source_name = def.field(slot).0;
            let missing = || {
                Error::new(format_args!(
                    "the types of `{name}` are {relation} `{source_name}`, which has none"
                ))
            };
            return source.first().and_then(|&ty| list(ty)).map(Types::from).ok_or_else(missing);
        }
        TypeSource::Fixed(build) => return Ok(smallvec::smallvec![build(ctx); count.unwrap_or(1)]),
        TypeSource::Same(slot) | TypeSource::AllSame(slot) | TypeSource::Mapped(slot, ..) => slot,
    };
    let source_name = def.field(slot).0;
    let explain = |ty: Option<&Type<'c>>| match (ty, rule.source) {
        (Some(ty), TypeSource::Mapped(_, _, relation)) => Error::new(format_args!(
            "the type of `{name}` is {relation} `{source_name}`, and `{ty}` gives none"
        )),
        _ => Error::new(format_args!(
            "the type of `{name}` follows from `{source_name}`, which has none"
        )),
    };
    let derive = |ty: Option<&Type<'c>>| {
        ty.and_then(|&ty| rule.source.derive(ty)).ok_or_else(|| explain(ty))
    };
    match count.unwrap_or(if arity == Arity::One { 1 } else { source.len() }) {
        _ if def.is_pairwise(rule) => source.iter().map(|ty| derive(Some(ty))).collect(),
        0 => Ok(Types::new()),
        count => Ok(smallvec::smallvec![derive(source.first())?; count]),
    }
}

/// Runs the `infer` hook of an op that was made without results.
pub(crate) fn finish_results(ir: &mut Ir<'_>, op: Op, def: &OpDef) -> Result {
    if let Some(infer) = def.infer.filter(|_| op.results(ir).is_empty()) {
        super::verify_properties(ir, op, def)?;
        let types = infer(ir, op)?;
        ir.add_results(op, &types);
    }
    Ok(())
}

/// The lists as one, which is put together in `spare` if need be.
#[inline(always)]
fn flatten<'a, T: Copy>(lists: &[&'a [T]], spare: &'a mut SmallVec<[T; 4]>) -> &'a [T] {
    match lists {
        [] => &[],
        [only] => only,
        _ => {
            lists.iter().for_each(|list| spare.extend_from_slice(list));
            spare
        }
    }
}

/// Where the builder finds the type of an op's one result, if that takes no inference.
#[derive(Clone, Copy)]
pub(super) enum SoleType {
    Given,
    OfOperand(u8),
    Fixed(fn(&Context) -> Type<'_>),
}

impl SoleType {
    /// Nothing for an op that has segment sizes, or has hooks for its types.
    pub(super) fn of(def: &OpDef) -> Option<Self> {
        let ([_], None, None, None, None) =
            (def.results, def.operand_segments, def.result_segments, def.infer, def.compatible)
        else {
            return None;
        };
        let [rule] = def.build_rules else {
            return def.build_rules.is_empty().then_some(Self::Given);
        };
        match rule.source {
            TypeSource::Fixed(build) => Some(Self::Fixed(build)),
            TypeSource::Same(Slot::Operand(field)) | TypeSource::AllSame(Slot::Operand(field)) => {
                Some(Self::OfOperand(field))
            }
            _ => None,
        }
    }

    #[inline(always)]
    fn find<'c>(self, ir: &Ir<'c>, args: &BuildArgs<'_, 'c>) -> Option<Type<'c>> {
        match (self, args.results) {
            (Self::OfOperand(field), _) => match args.operands.field(field.into()) {
                [value] => Some(value.ty(ir)),
                _ => None,
            },
            (Self::Given, &[&[ty]]) => Some(ty),
            (Self::Given, _) => None,
            (Self::Fixed(build), _) => Some(build(ir.context())),
        }
    }
}

#[inline(never)]
fn result_types<'c>(
    ir: &Ir<'c>,
    name: OpName<'c>,
    def: &OpDef,
    args: &mut BuildArgs<'_, 'c>,
) -> Result<Types<'c>> {
    let ctx = ir.context();
    let mut groups: SmallVec<[Types<'c>; 2]> =
        args.results.iter().map(|&given| given.into()).collect();
    for rule in def.build_rules {
        // A type that need only be compatible may have been given.
        let Slot::Result(target) = rule.target else { continue };
        if !groups[usize::from(target)].is_empty() {
            continue;
        }
        let source: Types<'c> = match rule.source.slot() {
            None => Types::new(),
            Some(Slot::Operand(field)) => {
                args.operands.field(field.into()).iter().map(|value| value.ty(ir)).collect()
            }
            Some(Slot::Result(field)) => groups[usize::from(field)].clone(),
            Some(Slot::Property(slot)) => {
                let attr =
                    args.properties[usize::from(slot)].or_else(|| name.default_of(slot.into()));
                attr.and_then(Attribute::own_type).into_iter().collect()
            }
        };
        groups[usize::from(target)] = apply_rule(ctx, def, rule, &source, None)?;
    }
    if let Some(slot) = def.result_segments {
        args.properties[usize::from(slot)] =
            Some(segments_attr(ctx, groups.iter().map(SmallVec::len)));
    }
    Ok(groups.iter().flatten().copied().collect())
}

/// Makes a typed op at the builder's insertion point.
///
/// # Panics
/// If a result type cannot be inferred from the arguments.
#[track_caller]
pub fn build_op<'c>(
    builder: &mut Builder<'_, 'c>,
    def: &'static OpDef,
    mut args: BuildArgs<'_, 'c>,
) -> Op {
    let name = builder.name_of(def);
    let evident = name.sole_type().and_then(|source| source.find(builder, &args));
    // Nothing has to be put together for an op of single values whose one result type is at hand.
    if let (Some(ty), GivenOperands::Single(operands), [], 0) =
        (evident, args.operands, args.successors, args.regions)
    {
        let (location, point) = (builder.current_location(), builder.point());
        let (types, properties) = (&[ty], &*args.properties);
        let (attributes, regions, successors) = (None, &[], &[]);
        let parts = OpParts {
            name,
            location,
            operands,
            types,
            properties,
            attributes,
            regions,
            successors,
        };
        return builder.create_from(&parts, point);
    }
    match assemble(builder, name, def, &mut args, evident) {
        Ok(op) => op,
        Err(error) => cannot_build(name, &error),
    }
}

/// Like [`build_op`], but after an error nothing is made.
pub(crate) fn try_build_op<'c>(
    builder: &mut Builder<'_, 'c>,
    def: &'static OpDef,
    mut args: BuildArgs<'_, 'c>,
) -> Result<Op> {
    let name = builder.name_of(def);
    let evident = name.sole_type().and_then(|source| source.find(builder, &args));
    assemble(builder, name, def, &mut args, evident)
}

impl<'c> Builder<'_, 'c> {
    /// Makes an op of any kind, with the result types that follow from its other parts, as its
    /// generated `build` does. The types in `state` are ignored. After an error, nothing is made.
    pub fn insert_inferred(&mut self, state: &OpState<'c>) -> Result<Op> {
        let (name, mut state) = (state.name(), state.clone());
        let Some(def) = name.def() else {
            bail!("the result types of the unregistered op '{name}' cannot be inferred");
        };
        state.types.clear();
        if let Some(slot) = def.result_segments {
            state.properties[usize::from(slot)] = Some(segments_attr(self.context(), []));
        }
        let op = self.insert(&state);
        add_inferred_results(self, op, def).map(|()| op).inspect_err(|_| self.erase(op))
    }
}

/// Gives an op that has no results those that follow from its other parts.
fn add_inferred_results(ir: &mut Ir<'_>, op: Op, def: &OpDef) -> Result {
    let name = op.name(ir);
    super::verify_properties(ir, op, def)?;
    super::verify::verify_operands(ir, op, def)?;
    super::verify::verify_regions_and_successors(ir, op, def)?;
    if def.infer.is_some() {
        return finish_results(ir, op, def);
    }
    for (index, field) in def.results.iter().enumerate() {
        let is_inferred =
            def.build_rules.iter().any(|rule| rule.target == Slot::Result(index as u8));
        ensure!(
            is_inferred || field.arity != Arity::One,
            "the type of the result `{}` of '{name}' cannot be inferred",
            field.name
        );
    }
    let operands: Vec<_> =
        (0..def.operands.len()).map(|field| op.operand_field(ir, field).to_vec()).collect();
    let mut args = BuildArgs {
        operands: GivenOperands::Lists(&operands.iter().map(Vec::as_slice).collect::<Vec<_>>()),
        results: &vec![&[][..]; def.results.len()],
        properties: &mut op.properties(ir).to_vec(),
        successors: &[],
        regions: 0,
    };
    let types = result_types(ir, name, def, &mut args)?;
    if let Some(slot) = def.result_segments.map(usize::from) {
        ir.set_property(op, slot, args.properties[slot]);
    }
    ir.add_results(op, &types);
    Ok(())
}

#[inline(never)]
#[track_caller]
fn assemble<'c>(
    builder: &mut Builder<'_, 'c>,
    name: OpName<'c>,
    def: &'static OpDef,
    args: &mut BuildArgs<'_, 'c>,
    evident: Option<Type<'c>>,
) -> Result<Op> {
    let ctx = builder.context();
    if let Some(slot) = def.operand_segments {
        let sizes = (0..def.operands.len()).map(|field| args.operands.field(field).len());
        args.properties[usize::from(slot)] = Some(segments_attr(ctx, sizes));
    }
    let (mut operands, mut types, mut successors, mut regions) =
        (SmallVec::new(), Types::new(), SmallVec::new(), SmallVec::<[Region; 2]>::new());
    let types = if evident.is_some() {
        evident.as_slice()
    } else if def.build_rules.is_empty() && def.result_segments.is_none() {
        flatten(args.results, &mut types)
    } else {
        types = result_types(builder, name, def, args)?;
        &types
    };
    (0..args.regions).for_each(|_| regions.push(builder.new_region()));
    let parts = OpParts {
        name,
        location: builder.current_location(),
        operands: match args.operands {
            GivenOperands::Single(values) => values,
            GivenOperands::Lists(lists) => flatten(lists, &mut operands),
        },
        types,
        properties: args.properties,
        attributes: None,
        regions: &regions,
        successors: flatten(args.successors, &mut successors),
    };
    let point = builder.point();
    let op = builder.create_any(&parts, point);
    finish_results(builder, op, def).map(|()| op).inspect_err(|_| builder.erase(op))
}

#[cold]
#[track_caller]
fn cannot_build(name: OpName<'_>, error: &Error) -> ! {
    panic!("cannot build `{name}`: {}", error.message())
}

/// Fills a region through `fill`, which gets a builder at the end of the entry block, and its
/// arguments. The block is made if need be, and an implicit terminator is added.
#[track_caller]
pub fn build_region<'c, R>(
    builder: &mut Builder<'_, 'c>,
    op: Op,
    index: usize,
    fill: impl FnOnce(&mut Builder<'_, 'c>, &[Value]) -> R,
) -> R {
    let (point, arguments) = open_region(builder, op, index);
    let outcome = fill(&mut builder.at(point), &arguments);
    let (name, region, location) =
        (op.name(builder), op.region(builder, index), builder.current_location());
    ensure_terminator(builder, name, region, location);
    outcome
}

#[track_caller]
fn open_region(builder: &mut Builder<'_, '_>, op: Op, index: usize) -> (InsertPoint, Vec<Value>) {
    let (name, region) = (op.name(builder), op.region(builder, index));
    let entry = region.entry(builder).unwrap_or_else(|| {
        let fields = name.def().map_or(&[][..], |def| def.regions);
        let arguments = fields.get(index).or(fields.last()).and_then(|field| field.arguments);
        let types = arguments.map_or_else(Vec::new, |arguments| arguments(builder, op));
        builder.append_block(region, &types)
    });
    let terminator =
        entry.last_op(builder).filter(|last| last.has_trait::<super::traits::Terminator>(builder));
    (
        terminator.map_or(InsertPoint::End(entry), InsertPoint::Before),
        entry.arguments(builder).to_vec(),
    )
}

/// If ops named `owner` have an implicit terminator, makes the region end in a terminator.
pub(crate) fn ensure_terminator<'c>(
    ir: &mut Ir<'c>,
    owner: OpName<'c>,
    region: Region,
    location: Location<'c>,
) {
    let Some(terminator) = owner.traits().iter().find_map(|known| known.implicit_terminator) else {
        return;
    };
    let mut builder = ir.builder(InsertPoint::Detached);
    builder.use_location(location);
    let block = region.last_block(&builder).unwrap_or_else(|| builder.append_block(region, &[]));
    if block
        .last_op(&builder)
        .is_some_and(|last| last.has_trait::<super::traits::Terminator>(&builder))
    {
        return;
    }
    let mut state = OpState::new(terminator(builder.context()));
    let def = state.name().def().unwrap_or(&OpDef::EMPTY);
    for field in def.regions.iter().filter(|field| field.arity == Arity::One) {
        let region = builder.new_region();
        (0..field.min_blocks).for_each(|_| _ = builder.append_block(region, &[]));
        state.regions.push(region);
    }
    builder.set_point(InsertPoint::End(block)).insert(&state);
}
