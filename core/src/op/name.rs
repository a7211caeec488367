//! Op names: what all ops of one kind share within a context.

use super::build::SoleType;
use super::traits::{ConstantLike, OpTrait, TraitDef};
use super::{Arity, FoldFn, OpDef, VerifyFn};
use crate::builtin::StringAttr;
use crate::context::{Class, DialectRef, InterfaceList, Model, RuntimeOpDef, is_any_load_running};
use crate::ir::{Ir, Op, OpCast};
use crate::storage::{Arena, Field, Interned, KeyHasher, Storage};
use crate::{Attribute, Context};
use std::hash::Hasher;
use std::{fmt, ptr};

/// The handle of a kind of op. `#[op]` implements it.
#[diagnostic::on_unimplemented(message = "`{Self}` is not an op", note = "define it with `#[op]`")]
pub trait OpKind: Copy + std::ops::Deref<Target = Op> {
    /// Its description.
    #[doc(hidden)]
    const DEF: &'static OpDef;
    /// Its name within its dialect.
    const MNEMONIC: &'static str;
    /// The handle at another lifetime.
    type At<'c>: OpKind;

    /// The handle of an op that is known to be of this kind.
    #[doc(hidden)]
    fn assume(op: Op) -> Self;
}

impl<'c, T: OpKind> OpCast<'c> for T {
    const KIND: Option<&'static OpDef> = Some(T::DEF);

    #[inline]
    #[track_caller]
    fn cast_op(ir: &Ir<'c>, op: Op) -> Option<Self> {
        op.name(ir).def().is_some_and(|def| ptr::eq(def, T::DEF)).then(|| T::assume(op))
    }

    fn describe() -> String {
        format!("a `{}` op", T::MNEMONIC)
    }
}

impl<T: OpKind> From<T> for Op {
    #[inline]
    fn from(typed: T) -> Op {
        *typed
    }
}

/// The [`Class`] of ops.
pub enum OpClass {}

impl Class for OpClass {
    type Handle<'c> = Op;
}

impl<T: OpKind + 'static> Model for T {
    type Class = OpClass;
    type At<'c> = T::At<'c>;

    #[inline]
    fn wrap<'c>(op: <OpClass as Class>::Handle<'c>) -> T::At<'c> {
        OpKind::assume(op)
    }

    fn interfaces(ctx: &Context) -> &InterfaceList {
        OpName::of::<T>(ctx).interfaces()
    }
}

/// A name that was first met unregistered stays so in the ops that have it, since their slots
/// differ: the description is part of the key.
type NameKey<'k> = (&'k str, Option<&'static OpDef>);

#[derive(Storage)]
#[storage(key = NameKey<'c>, hash = hash_name, eq = is_name, construct = OpInfo::new)]
struct OpInfo<'c> {
    name: &'c str,
    def: Option<&'static OpDef>,
    flags: u32,
    is_positional: bool,
    sole_type: Option<SoleType>,
    /// The value of a constant without attributes.
    constant_value: Option<Attribute<'c>>,
    property_names: &'c [StringAttr<'c>],
    default_properties: &'c [Option<Attribute<'c>>],
    /// The declared traits, and those that they imply.
    traits: Vec<&'static TraitDef>,
    trait_verifiers: Vec<VerifyFn>,
    trait_folds: Vec<FoldFn>,
    interfaces: InterfaceList,
    registered_in: Option<DialectRef<'c>>,
    runtime: Option<&'c dyn RuntimeOpDef>,
}

fn hash_name((name, _): NameKey<'_>, hasher: &mut KeyHasher) {
    hasher.write(name.as_bytes());
}

fn is_name(info: &OpInfo<'_>, (name, def): NameKey<'_>) -> bool {
    <&str>::same(info.name, name) && info.def.is_some() == def.is_some()
}

impl<'c> OpInfo<'c> {
    fn new((name, def): NameKey<'_>, arena: &Arena<'c>) -> Self {
        let ctx = Context::wrap(arena.uniquer());
        let fields = def.map_or(&[][..], |def| def.properties);
        let mut traits: Vec<&'static TraitDef> = Vec::new();
        let registered_in = def.and_then(|_| ctx.dialect(dialect_of(name)));
        let runtime = registered_in
            .zip(name.split_once('.'))
            .and_then(|(dialect, (_, mnemonic))| dialect.runtime_op(mnemonic));
        let mut pending = runtime.map_or_else(Vec::new, RuntimeOpDef::declared_traits);
        pending.extend(def.iter().flat_map(|def| def.traits));
        pending.reverse();
        let interfaces =
            runtime.map(RuntimeOpDef::declared_interfaces).or(def.map(|def| def.interfaces));
        while let Some(next) = pending.pop() {
            if traits.iter().all(|known| known.id != next.id) {
                // What a trait implies is checked before it.
                let missing = next
                    .implies
                    .iter()
                    .filter(|implied| traits.iter().all(|known| known.id != implied.id));
                match missing.rev().collect::<Vec<_>>() {
                    missing if missing.is_empty() => traits.push(next),
                    missing => pending.extend([next].into_iter().chain(missing)),
                }
            }
        }
        let defaults: Vec<_> = fields
            .iter()
            .map(|field| field.default.filter(|_| !field.optional).map(|default| default(ctx)))
            .collect();
        let names: Vec<_> = fields.iter().map(|field| StringAttr::get(ctx, field.name)).collect();
        let is_constant =
            runtime.is_none() && traits.iter().any(|known| known.is::<ConstantLike>());
        let without_value = def.filter(|_| is_constant && fields.is_empty());
        Self {
            constant_value: without_value.map(|def| super::constant::value_of_kind(ctx, name, def)),
            name: arena.copy_str(name),
            def,
            flags: traits.iter().fold(0, |flags, known| flags | known.flag),
            is_positional: def.is_some_and(super::verify::is_positional),
            sole_type: def.and_then(SoleType::of),
            property_names: arena.alloc_slice(names.into_iter()),
            default_properties: if def.is_some() {
                arena.alloc_slice(defaults.into_iter())
            } else {
                &[None]
            },
            trait_verifiers: traits.iter().filter_map(|known| known.verify).collect(),
            trait_folds: traits.iter().filter_map(|known| known.fold).collect(),
            traits,
            interfaces: InterfaceList::declared(interfaces.unwrap_or_default()),
            registered_in,
            runtime,
        }
    }
}

/// Finds the name of typed code's op by the address of its description.
#[derive(Storage)]
#[storage(key = &'static OpDef, hash = hash_def, eq = is_def, construct = NameOfDef::new)]
struct NameOfDef<'c> {
    #[storage(skip)]
    def: &'static OpDef,
    name: OpName<'c>,
}

#[inline]
fn hash_def(def: &OpDef, hasher: &mut KeyHasher) {
    hasher.write_usize(ptr::from_ref(def).addr());
}

#[inline]
fn is_def(entry: &NameOfDef<'_>, def: &OpDef) -> bool {
    ptr::eq(entry.def, def)
}

impl<'c> NameOfDef<'c> {
    fn new(def: &'static OpDef, arena: &Arena<'c>) -> Self {
        let dialect = (def.dialect)(Context::wrap(arena.uniquer()));
        let name = format!("{}.{}", dialect.name(), def.mnemonic);
        Self { def, name: OpName(arena.uniquer().get::<OpInfo>((&name, Some(def)))) }
    }
}

fn dialect_of(name: &str) -> &str {
    name.split_once('.').map_or(name, |(dialect, _)| dialect)
}

/// The name of an op, such as `poly.add`, and through it the op's descriptor, traits and
/// interfaces. It compares and hashes by address.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct OpName<'c>(Interned<'c, OpInfo<'c>>);

impl<'c> OpName<'c> {
    /// The name of the op `T`. Its dialect is loaded if need be.
    #[inline]
    pub fn of<T: OpKind>(ctx: &'c Context) -> Self {
        Self::of_def(ctx, T::DEF)
    }

    /// The name of the op that `def` describes.
    #[doc(hidden)]
    #[inline]
    pub fn of_def(ctx: &'c Context, def: &'static OpDef) -> Self {
        let name = ctx.uniquer().get::<NameOfDef>(def).name;
        // The name exists from the moment that an `on_load` uses it, which is too early for other threads.
        if is_any_load_running() {
            (def.dialect)(ctx);
        }
        name
    }

    /// The name with this text: registered if a loaded dialect has such an op.
    pub fn get(ctx: &'c Context, name: &str) -> Self {
        Self::registered(ctx, name)
            .unwrap_or_else(|| Self(ctx.uniquer().get::<OpInfo>((name, None))))
    }

    /// The name with this text, if a loaded dialect has such an op.
    pub fn registered(ctx: &'c Context, name: &str) -> Option<Self> {
        let (dialect, mnemonic) = name.split_once('.')?;
        let dialect = ctx.dialect(dialect)?;
        let at_run_time = dialect.runtime_op(mnemonic).map(RuntimeOpDef::def);
        let def = at_run_time
            .or_else(|| dialect.ops().iter().copied().find(|def| def.mnemonic == mnemonic))?;
        Some(Self(ctx.uniquer().get::<OpInfo>((name, Some(def)))))
    }

    /// The context.
    #[inline]
    pub fn context(self) -> &'c Context {
        Context::wrap(self.0.erase().uniquer())
    }

    /// The full name.
    #[inline]
    pub fn as_str(self) -> &'c str {
        self.0.get().name
    }

    /// The part before the first dot.
    pub fn dialect_name(self) -> &'c str {
        dialect_of(self.as_str())
    }

    /// The dialect, if it is loaded. A name with nothing after a dot belongs to none.
    #[inline]
    pub fn dialect(self) -> Option<DialectRef<'c>> {
        self.0.registered_in.or_else(|| {
            let (dialect, _) = self.as_str().split_once('.').filter(|parts| !parts.1.is_empty())?;
            self.context().dialect(dialect)
        })
    }

    /// The description, unless the op is unregistered.
    #[doc(hidden)]
    #[inline]
    pub fn def(self) -> Option<&'static OpDef> {
        self.0.def
    }

    #[inline]
    pub(crate) fn runtime_definition(self) -> Option<&'c dyn RuntimeOpDef> {
        self.0.get().runtime
    }

    /// Whether a dialect defines the op.
    #[inline]
    pub fn is_registered(self) -> bool {
        self.0.def.is_some()
    }

    /// The doc comment of the op's definition.
    pub fn doc(self) -> &'static str {
        self.def().map_or("", |def| def.doc)
    }

    /// Whether the op has a result that is neither optional nor variadic.
    pub fn has_required_results(self) -> bool {
        self.def().is_some_and(|def| def.results.iter().any(|field| field.arity == Arity::One))
    }

    /// Whether the op gets its result types without being told any, or even their number.
    pub fn infers_result_types(self) -> bool {
        self.def().is_some_and(|def| {
            def.infer.is_some()
                || !def.results.is_empty()
                    && def.build_rules.len() == def.results.len()
                    && def.results.iter().all(|field| field.arity == Arity::One)
        })
    }

    /// How many regions the op has at least.
    pub fn min_regions(self) -> usize {
        let fields = self.def().map_or(&[][..], |def| def.regions);
        fields.iter().filter(|field| field.arity == Arity::One).count()
    }

    /// If the op has `operandSegmentSizes`, how many sizes that holds.
    pub fn operand_segment_count(self) -> Option<usize> {
        self.def().and_then(|def| def.operand_segments.and(Some(def.operands.len())))
    }

    /// If the op has `resultSegmentSizes`, how many sizes that holds.
    pub fn result_segment_count(self) -> Option<usize> {
        self.def().and_then(|def| def.result_segments.and(Some(def.results.len())))
    }

    /// How many blocks the region with this index may have, if its field sets a limit.
    pub fn max_blocks(self, region: usize) -> Option<u32> {
        let fields = self.def()?.regions;
        let limit = fields.get(region).or(fields.last())?.max_blocks;
        (limit != u32::MAX).then_some(limit)
    }

    /// Whether the op has the trait `T`.
    #[inline]
    pub fn has_trait<T: OpTrait>(self) -> bool {
        match T::FLAG {
            0 => self.has_unflagged_trait(const { &TraitDef::of::<T>() }),
            flag => self.0.flags & flag != 0,
        }
    }

    fn has_unflagged_trait(self, asked: &TraitDef) -> bool {
        self.traits().iter().any(|known| known.id == asked.id)
            || self.runtime_definition().is_some_and(|op| op.claims(asked))
    }

    /// Whether the op has the trait `T`, or is unregistered and so may have any.
    #[inline]
    pub fn might_have_trait<T: OpTrait>(self) -> bool {
        !self.is_registered() || self.has_trait::<T>()
    }

    /// The traits, declared and implied.
    #[inline]
    pub fn traits(self) -> &'c [&'static TraitDef] {
        &self.0.get().traits
    }

    #[inline]
    pub(crate) fn is_positional(self) -> bool {
        self.0.is_positional
    }

    #[inline]
    pub(super) fn constant_value(self) -> Option<Attribute<'c>> {
        self.0.get().constant_value
    }

    #[inline]
    pub(super) fn sole_type(self) -> Option<SoleType> {
        self.0.sole_type
    }

    #[inline]
    pub(super) fn trait_verifiers(self) -> &'c [VerifyFn] {
        &self.0.get().trait_verifiers
    }

    #[inline]
    pub(crate) fn trait_folds(self) -> &'c [FoldFn] {
        &self.0.get().trait_folds
    }

    /// The interfaces, declared and attached.
    #[doc(hidden)]
    #[inline]
    pub fn interfaces(self) -> &'c InterfaceList {
        &self.0.get().interfaces
    }

    /// The name of the inherent attribute in each slot.
    #[doc(hidden)]
    #[inline]
    pub fn property_names(self) -> &'c [StringAttr<'c>] {
        self.0.get().property_names
    }

    /// The default of each slot.
    #[doc(hidden)]
    #[inline]
    pub fn default_properties(self) -> &'c [Option<Attribute<'c>>] {
        self.0.get().default_properties
    }

    /// The value that a slot stands for when it is empty.
    #[inline(never)]
    pub(crate) fn default_of(self, slot: usize) -> Option<Attribute<'c>> {
        let made = || Some(self.def()?.properties[slot].default?(self.context()));
        self.default_properties()[slot].or_else(made)
    }

    /// Whether the op says, with [`HasParent`](super::traits::HasParent), what it is inside.
    pub(crate) fn declares_parent(self) -> bool {
        self.traits().iter().any(|known| known.names_parent)
    }

    /// The slot of the inherent attribute with this name.
    #[doc(hidden)]
    pub fn property_slot(self, name: &[u8]) -> Option<usize> {
        self.def()?.properties.iter().position(|field| field.name.as_bytes() == name)
    }
}

impl fmt::Display for OpName<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.as_str())
    }
}

impl fmt::Debug for OpName<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.as_str())
    }
}
