//! Checks an op against its description.

use super::glue::property;
use super::groups::segments;
use super::{Arity, MixedIndex, OpDef, OpName, Slot, TypeRule, TypeSource, ValueField};
use crate::context::DialectRef;
use crate::interfaces::{AnyBranch, AnyVerifyAttributes, AttributeSite, VerifyAttributes};
use crate::ir::{Ir, Op, Values};
use crate::{Error, Result, Type, bail, ensure};
use smallvec::SmallVec;

/// All that is checked before the ops inside.
#[inline]
pub(crate) fn verify_op(ir: &Ir<'_>, op: Op) -> Result {
    let (name, is_plain) = (op.name(ir), op.is_plain(ir));
    match name.def() {
        Some(def) => {
            if !verify_declared(ir, op, name, def, is_plain)? {
                def.relations.iter().try_for_each(|rule| verify_relation(ir, op, def, rule))?;
            }
            if !def.successors.is_empty() {
                verify_passed_operands(ir, op, def)?;
            }
            for verify in name.trait_verifiers() {
                verify(ir, op)?;
            }
            def.verify.map_or(Ok(()), |verify| verify(ir, op))?;
            if let Some(infer) = def.infer {
                verify_inferred(def, infer(ir, op)?, op.results(ir))?;
            }
        }
        None => verify_unregistered(ir, name.dialect(), name.dialect_name())?,
    }
    if is_plain { Ok(()) } else { verify_discardable_attrs(ir, op) }
}

/// Only the checks that the generated accessors rely on.
pub(crate) fn verify_fields(ir: &Ir<'_>, op: Op) -> Result {
    let name = op.name(ir);
    name.def().map_or(Ok(()), |def| verify_declared(ir, op, name, def, op.is_plain(ir)).map(drop))
}

/// Checks each field by itself. Returns whether the relations between them are known to hold too.
#[inline(always)]
fn verify_declared(
    ir: &Ir<'_>,
    op: Op,
    name: OpName<'_>,
    def: &OpDef,
    is_plain: bool,
) -> Result<bool> {
    verify_properties(ir, op, def)?;
    let is_sound = name.is_positional() && has_sound_types(ir, op, def);
    if !is_sound {
        verify_operands(ir, op, def)?;
        verify_values("result", def.results, def.result_segments, ir, op, op.results(ir))?;
    }
    if !(is_plain && def.regions.is_empty() && def.successors.is_empty()) {
        verify_regions_and_successors(ir, op, def)?;
    }
    Ok(is_sound)
}

pub(super) fn verify_operands(ir: &Ir<'_>, op: Op, def: &OpDef) -> Result {
    verify_values("operand", def.operands, def.operand_segments, ir, op, op.operands(ir))?;
    def.index_lists.iter().try_for_each(|list| {
        let (field, numbers) = (usize::from(list.operands), property(ir, op, list.numbers.into()));
        MixedIndex::verify(def.operands[field].name, numbers, op.operand_field(ir, field).len())
    })
}

#[inline(never)]
fn verify_discardable_attrs(ir: &Ir<'_>, op: Op) -> Result {
    op.discardable_attrs(ir).iter().try_for_each(|&attr| {
        let owner = ir
            .context()
            .dialect_of_attr_name(attr.name)
            .and_then(DialectRef::dyn_cast::<AnyVerifyAttributes<'_>>);
        owner.map_or(Ok(()), |owner| owner.verify_attribute(ir, op, AttributeSite::Op, attr))
    })
}

/// All that is checked after the ops inside.
#[inline]
pub(crate) fn verify_regions(ir: &Ir<'_>, op: Op) -> Result {
    let name = op.name(ir);
    let Some(def) = name.def() else { return Ok(()) };
    if !def.regions.is_empty() {
        name.traits()
            .iter()
            .filter_map(|known| known.verify_regions)
            .try_for_each(|verify| verify(ir, op))?;
    }
    def.verify_regions.map_or(Ok(()), |verify| verify(ir, op))?;
    name.interfaces().try_for_each(|it| it.verify_op.map_or(Ok(()), |verify| verify(ir, op)))
}

/// Whether a value's position alone tells its field: only the last may be variadic, and then no
/// rule relates types.
pub(super) fn is_positional(def: &OpDef) -> bool {
    let is_plain = |fields: &[ValueField]| {
        fields.iter().enumerate().all(|(index, field)| match field.arity {
            Arity::One => true,
            Arity::Optional => false,
            Arity::Many => {
                index + 1 == fields.len() && field.segments.is_none() && def.relations.is_empty()
            }
        })
    };
    is_plain(def.operands)
        && is_plain(def.results)
        && def.index_lists.is_empty()
        && def.operand_segments.or(def.result_segments).is_none()
}

/// A quick proof that a positional op's values meet their constraints and relations. Without it,
/// the general checks decide, and say what is wrong.
#[inline(always)]
fn has_sound_types(ir: &Ir<'_>, op: Op, def: &OpDef) -> bool {
    #[inline(always)]
    fn fit(fields: &[ValueField], values: &Values<'_, '_>) -> bool {
        let Some(last) = fields.last() else { return values.is_empty() };
        if values.len() != fields.len()
            && (last.arity == Arity::One || values.len() + 1 < fields.len())
        {
            return false;
        }
        for (index, ty) in values.types().enumerate() {
            if !(fields.get(index).unwrap_or(last).matches)(ty) {
                return false;
            }
        }
        true
    }
    let (operands, results) = (op.operands(ir), op.results(ir));
    if !(fit(def.operands, &operands) && fit(def.results, &results)) {
        return false;
    }
    for rule in def.relations {
        let Some(source) = rule.source.slot() else { continue };
        let from = type_at(ir, op, &operands, &results, source);
        let expected = from.and_then(|ty| rule.source.derive(ty));
        if expected.is_none() || expected != type_at(ir, op, &operands, &results, rule.target) {
            return false;
        }
    }
    true
}

/// The type of a field that only single fields precede.
#[inline(always)]
fn type_at<'c>(
    ir: &Ir<'c>,
    op: Op,
    operands: &Values<'_, 'c>,
    results: &Values<'_, 'c>,
    slot: Slot,
) -> Option<Type<'c>> {
    match slot {
        Slot::Operand(index) => operands.type_at(index.into()),
        Slot::Result(index) => results.type_at(index.into()),
        Slot::Property(slot) => op.properties(ir)[usize::from(slot)]?.own_type(),
    }
}

fn verify_unregistered(ir: &Ir<'_>, dialect: Option<DialectRef<'_>>, dialect_name: &str) -> Result {
    match dialect {
        Some(dialect) => {
            ensure!(dialect.allows_unknown_ops(), "is not an op of the dialect `{dialect_name}`")
        }
        None => ensure!(
            ir.context().allows_unregistered_dialects(),
            "is of the unregistered dialect `{dialect_name}`: load it, or allow unregistered dialects (--allow-unregistered-dialect)"
        ),
    }
    Ok(())
}

#[inline]
pub(crate) fn verify_properties(ir: &Ir<'_>, op: Op, def: &OpDef) -> Result {
    for (field, value) in def.properties.iter().zip(op.properties(ir)) {
        let Some(value) = *value else {
            match field.optional {
                true => continue,
                false => return Err(missing_attribute(ir, op, def)),
            }
        };
        let wrong = |describe: fn() -> String| {
            Err(Error::new(format_args!(
                "attribute '{}' failed to satisfy constraint: {}, but got {value}",
                field.name,
                describe()
            )))
        };
        if !(field.matches)(value) {
            return wrong(field.describe);
        }
        if let Some(check) = field.constraint.filter(|check| !(check.matches)(value)) {
            return wrong(check.describe);
        }
    }
    Ok(())
}

/// Names the first by the alphabet, as MLIR does.
#[cold]
fn missing_attribute(ir: &Ir<'_>, op: Op, def: &OpDef) -> Error {
    let slots = def.properties.iter().zip(op.properties(ir));
    let missing = slots.filter(|(field, value)| !field.optional && value.is_none());
    let name = missing.map(|(field, _)| field.name).min().unwrap_or_default();
    Error::new(format_args!("requires attribute '{name}'"))
}

/// MLIR has different words for each kind and for small counts, and users' tests expect them.
fn verify_count(noun: &str, fixed: usize, is_variadic: bool, found: usize) -> Result {
    match (noun, fixed, is_variadic) {
        _ if found == fixed || is_variadic && found > fixed => Ok(()),
        ("successor", 1, false) => bail!("requires 1 successor but found {found}"),
        ("successor", _, false) => bail!("requires {fixed} successors but found {found}"),
        ("successor", _, true) => bail!("requires at least {fixed} successors but found {found}"),
        (_, _, true) => bail!("expected {fixed} or more {noun}s, but found {found}"),
        (_, 0, _) => bail!("requires zero {noun}s, but found {found}"),
        ("operand", 1, _) => bail!("requires a single operand, but found {found}"),
        (_, 1, _) => bail!("requires one {noun}, but found {found}"),
        _ => bail!("expected {fixed} {noun}s, but found {found}"),
    }
}

/// Checks that the variadic ones among `fields` have the same `length`.
pub(crate) fn verify_equally_many(
    noun: &str,
    fields: &[ValueField],
    length: impl Fn(usize) -> usize,
) -> Result {
    let mut lengths =
        (0..fields.len()).filter(|&field| fields[field].arity != Arity::One).map(length);
    let first = lengths.next();
    ensure!(
        lengths.all(|length| Some(length) == first),
        "requires its variadic {noun}s to be equally many"
    );
    Ok(())
}

fn verify_sizes(noun: &str, sizes: &[i32], name: &str, total: usize) -> Result {
    let sum: i64 = sizes.iter().copied().map(i64::from).sum();
    ensure!(
        sizes.iter().all(|&size| size >= 0),
        "'{name}' attribute cannot have negative elements"
    );
    ensure!(
        sum == total as i64,
        "{noun} count ({total}) does not match with the total size ({sum}) specified in attribute '{name}'"
    );
    Ok(())
}

#[inline(never)]
fn verify_values(
    noun: &str,
    fields: &[ValueField],
    segment_slot: Option<u8>,
    ir: &Ir<'_>,
    op: Op,
    values: Values<'_, '_>,
) -> Result {
    let variadic = fields.iter().filter(|field| field.arity != Arity::One).count();
    let (fixed, total) = (fields.len() - variadic, values.len());
    let slot_name =
        |slot: u8| op.name(ir).def().map_or("", |def| def.properties[usize::from(slot)].name);
    let sizes = segment_slot.map(|slot| segments(ir, op, slot));
    if let (Some(slot), Some(sizes)) = (segment_slot, sizes) {
        let (name, count) = (slot_name(slot), fields.len());
        ensure!(
            sizes.len() == count,
            "'{name}' attribute for specifying {noun} segments must have {count} elements, but got {}",
            sizes.len()
        );
        verify_sizes(noun, sizes, name, total)?;
    } else {
        verify_count(noun, fixed, variadic > 0, total)?;
        ensure!(
            (total - fixed) % variadic.max(1) == 0,
            "requires its variadic {noun}s to be equally many"
        );
    }
    let (mut types, mut start) = (values.types(), 0);
    for (index, field) in fields.iter().enumerate() {
        let size = sizes.map_or_else(
            || super::even_split(fields, total, index).len(),
            |sizes| sizes[index] as usize,
        );
        let (name, is_optional) = (field.name, field.arity == Arity::Optional);
        ensure!(
            size == 1 || field.arity == Arity::Many || is_optional && size == 0,
            "{noun} group starting at #{start} requires {}1 element, but found {size} (in `{name}`)",
            if is_optional { "0 or " } else { "" }
        );
        if let Some(slot) = field.segments {
            verify_sizes(noun, segments(ir, op, slot), slot_name(slot), size)?;
        }
        for (position, ty) in (start..start + size).zip(&mut types) {
            ensure!(
                (field.matches)(ty),
                "{noun} #{position} must be {}{}, but got '{ty}' (in `{name}`)",
                if field.arity == Arity::Many { "variadic of " } else { "" },
                (field.describe)()
            );
        }
        start += size;
    }
    Ok(())
}

#[inline(never)]
pub(super) fn verify_regions_and_successors(ir: &Ir<'_>, op: Op, def: &OpDef) -> Result {
    let (regions, successors) = (op.regions(ir), op.successors(ir).len());
    let is_variadic = def.regions.last().is_some_and(|last| last.arity == Arity::Many);
    verify_count(
        "region",
        def.regions.len() - usize::from(is_variadic),
        is_variadic,
        regions.len(),
    )?;
    for (index, region) in regions.iter().enumerate() {
        let field = &def.regions[index.min(def.regions.len() - 1)];
        let (name, min, max) = (field.name, field.min_blocks as usize, field.max_blocks as usize);
        if (min, field.max_blocks) != (0, u32::MAX) {
            let blocks = region.blocks(ir).count();
            let (bound, limit) = match blocks < min {
                _ if min == max => ("", min),
                true => ("at least ", min),
                false => ("at most ", max),
            };
            ensure!(
                (min..=max).contains(&blocks),
                "region #{index} ('{name}') failed to verify constraint: region with {bound}{limit} blocks, but it has {blocks}"
            );
        }
    }
    let is_variadic = def.successors.last().is_some_and(|last| last.arity == Arity::Many);
    verify_count(
        "successor",
        def.successors.len() - usize::from(is_variadic),
        is_variadic,
        successors,
    )
}

/// `#[field(operands = ...)]` is checked by the `Branch` interface, and here if the op lacks that.
#[inline(never)]
fn verify_passed_operands(ir: &Ir<'_>, op: Op, def: &OpDef) -> Result {
    if def.successors.iter().all(|field| field.operands.is_none()) || op.isa::<AnyBranch<'_>>(ir) {
        return Ok(());
    }
    let lists = op.declared_successor_operands(ir).into_iter().zip(op.successors(ir));
    for (index, (operands, successor)) in lists.enumerate() {
        let (given, taken) = (operands.types(), successor.arguments(ir).types());
        ensure!(
            def.successors[index.min(def.successors.len() - 1)].operands.is_none()
                || given.clone().eq(taken.clone()),
            "passes ({}) to successor #{index}, which takes ({})",
            listed(given),
            listed(taken)
        );
    }
    Ok(())
}

#[inline]
pub(crate) fn types_in<'c>(ir: &Ir<'c>, op: Op, slot: Slot) -> SmallVec<[Type<'c>; 4]> {
    match slot {
        Slot::Operand(field) => op.operand_field(ir, field.into()).types().collect(),
        Slot::Result(field) => op.result_field(ir, field.into()).types().collect(),
        Slot::Property(slot) => op.properties(ir)[usize::from(slot)]
            .and_then(|attr| attr.own_type())
            .into_iter()
            .collect(),
    }
}

#[inline(never)]
fn verify_relation(ir: &Ir<'_>, op: Op, def: &OpDef, rule: &TypeRule) -> Result {
    let Some(source) = rule.source.slot() else { return Ok(()) };
    if let TypeSource::Listed(.., relation) = rule.source {
        let wanted = super::apply_rule(ir.context(), def, rule, &types_in(ir, op, source), None)?;
        let (found, name, source) =
            (types_in(ir, op, rule.target), def.field(rule.target).0, def.field(source).0);
        ensure!(
            accepts_all(def, &wanted, found.iter().copied()),
            "failed to verify that the types of `{name}` are {relation} `{source}`: expected ({}), but got ({})",
            listed(wanted),
            listed(found)
        );
        return Ok(());
    }
    let expected = |ty| rule.source.derive(ty);
    let (name, source_name) = (def.field(rule.target).0, def.field(source).0);
    let (targets, sources) = (types_in(ir, op, rule.target), types_in(ir, op, source));
    for (slot, types) in [(rule.target, &targets), (source, &sources)] {
        let is_untyped = matches!(slot, Slot::Property(index) if op.properties(ir)[usize::from(index)].is_some());
        ensure!(
            !(is_untyped && types.is_empty()),
            "attribute `{}` must have a type",
            def.field(slot).0
        );
    }
    let pairs: SmallVec<[(Type<'_>, Type<'_>); 8]> = if def.is_pairwise(rule) {
        let (count, wanted) = (targets.len(), sources.len());
        ensure!(
            count == wanted,
            "failed to verify that `{name}` has as many values as `{source_name}`: expected {wanted}, but got {count}"
        );
        targets.into_iter().zip(sources).collect()
    } else {
        // Each against the first of the other side covers every pair.
        let by_target = targets.iter().filter_map(|&found| Some((found, *sources.first()?)));
        by_target
            .chain(sources.iter().filter_map(|&from| Some((*targets.first()?, from))))
            .collect()
    };
    let Some((found, from)) = pairs
        .into_iter()
        .find(|&(found, from)| expected(from).is_none_or(|wanted| !def.accepts(wanted, found)))
    else {
        return Ok(());
    };
    let TypeSource::Mapped(_, _, relation) = rule.source else {
        let likeness = if def.compatible.is_some() { "compatible types" } else { "same type" };
        bail!(
            "failed to verify that all of {{{source_name}, {name}}} have {likeness}: got '{from}' and '{found}'"
        );
    };
    let claim =
        format_args!("failed to verify that the type of `{name}` is {relation} `{source_name}`");
    match expected(from) {
        Some(wanted) => bail!("{claim}: expected '{wanted}', but got '{found}'"),
        None => bail!("{claim}: '{from}' gives none"),
    }
}

fn accepts_all<'c>(
    def: &OpDef,
    inferred: &[Type<'c>],
    mut actual: impl Iterator<Item = Type<'c>>,
) -> bool {
    inferred.iter().all(|&wanted| actual.next().is_some_and(|found| def.accepts(wanted, found)))
        && actual.next().is_none()
}

fn verify_inferred<'c>(def: &OpDef, inferred: Vec<Type<'c>>, results: Values<'_, 'c>) -> Result {
    let quoted = |types: &[Type<'c>]| {
        types.iter().map(|ty| format!("'{ty}'")).collect::<Vec<_>>().join(", ")
    };
    ensure!(
        accepts_all(def, &inferred, results.types()),
        "inferred type(s) {} are incompatible with return type(s) of operation {}",
        quoted(&inferred),
        quoted(&results.types().collect::<Vec<_>>())
    );
    Ok(())
}

/// Types with commas between them, for messages.
pub fn listed<'c>(types: impl IntoIterator<Item = Type<'c>>) -> String {
    types.into_iter().map(|ty| ty.to_string()).collect::<Vec<_>>().join(", ")
}
