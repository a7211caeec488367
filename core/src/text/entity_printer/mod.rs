//! Writes types and attributes.

mod affine;
mod aliases;
mod builtin;
mod collector;
mod elements;
mod locations;
mod recent;
mod resources;
mod size;

pub(super) use affine::write_affine_expr;
pub(crate) use aliases::is_always_aliased;
pub use aliases::{AliasNames, AnyAliasNames};
pub use size::MAX_PRINTED_PARTS;

use super::Printer;
use super::printer::Output;
use crate::builtin::{DistinctAttr, FloatAttr, IntegerAttr, NoneType, Resource, StringAttr};
use crate::context::{Dialect, Entity, EntityDef};
use crate::number::FloatFormat;
use crate::{Attribute, Type};
use hashbrown::HashMap;
use std::collections::BTreeMap;
use std::mem::take;
use std::sync::Arc;

#[derive(Default)]
pub(super) struct EntityState<'c> {
    aliases: Arc<aliases::Aliases<'c>>,
    /// The index of the alias whose definition is being written.
    defining: Option<usize>,
    collector: Option<Box<collector::Collector<'c>>>,
    nesting: size::Nesting<'c>,
    recent: recent::Recent<'c>,
    /// The dialects' entities that are being written, outermost first.
    open: Vec<Entity<'c>>,
    /// Workers share that of the calling thread.
    numbering: Arc<Numbering<'c>>,
}

/// An entity whose text depends on those that are written before it.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Numbered<'c> {
    Distinct(DistinctAttr<'c>),
    Resource(Resource<'c>),
}

#[derive(Clone, Default)]
struct Numbering<'c> {
    /// For each that has been written, how many distinct attributes came before it.
    turns: HashMap<Numbered<'c>, usize>,
    /// The resources among them, in order.
    resources: Vec<Resource<'c>>,
}

impl EntityState<'_> {
    /// Whether a dialect's prefix in the buffer may still change, depending on the body.
    #[inline]
    pub(super) fn may_rewrite_output(&self) -> bool {
        !self.open.is_empty()
    }

    #[inline]
    fn is_outside_entities(&self) -> bool {
        self.nesting.depth == 0
    }
}

/// Whether an attribute is followed by its own type.
#[derive(Clone, Copy, PartialEq)]
enum TypeSuffix {
    Always,
    /// Except for the types that a bare number has.
    UnlessDefault,
    Never,
}

/// How much of `!dialect.mnemonic` comes before the body.
#[derive(Clone, Copy, PartialEq)]
enum Prefix {
    Full,
    Mnemonic,
    Nothing,
}

impl<'c> Printer<'_, 'c> {
    /// A printer that formats runs of ops for this one.
    pub(super) fn for_runs<'w>(&self) -> Printer<'w, 'c> {
        let mut worker = Printer::new(self.context(), self.options, Output::Run);
        (worker.indent, worker.entities.aliases) = (self.indent, self.entities.aliases.clone());
        worker
    }

    /// Takes what another printer has numbered so far, or lets go of it.
    pub(super) fn share_numbering(&mut self, other: Option<&Printer<'_, 'c>>) {
        self.entities.numbering = other.map(|it| it.entities.numbering.clone()).unwrap_or_default();
    }

    /// The turn of a distinct attribute or a resource. Only the calling thread can give a new one.
    fn turn(&mut self, entity: Numbered<'c>) -> usize {
        if let Some(&turn) = self.entities.numbering.turns.get(&entity) {
            return turn;
        } else if self.is_worker() {
            self.abandon_run();
            return 0;
        }
        let Numbering { turns, resources } = Arc::make_mut(&mut self.entities.numbering);
        let turn = turns.len() - resources.len();
        turns.insert(entity, turn);
        if let Numbered::Resource(resource) = entity {
            resources.push(resource);
        }
        turn
    }

    /// Writes a type.
    #[inline]
    pub fn ty(&mut self, ty: impl Into<Type<'c>>) -> &mut Self {
        self.remembering(ty.into(), |printer, ty| {
            printer.entity(ty.into(), Prefix::Full, TypeSuffix::Never);
        });
        self
    }

    /// Writes an attribute.
    #[inline]
    pub fn attr(&mut self, attr: impl Into<Attribute<'c>>) -> &mut Self {
        self.entity(Entity::Attribute(attr.into()), Prefix::Full, TypeSuffix::Always)
    }

    /// Writes an attribute without the `: type` after it.
    pub fn attr_without_type(&mut self, attr: impl Into<Attribute<'c>>) -> &mut Self {
        self.entity(Entity::Attribute(attr.into()), Prefix::Full, TypeSuffix::Never)
    }

    /// Writes an attribute, and leaves out `: i64` and `: f64`.
    pub fn attr_briefly(&mut self, attr: Attribute<'c>) -> &mut Self {
        self.entity(attr.into(), Prefix::Full, TypeSuffix::UnlessDefault)
    }

    /// Writes a type, without its dialect and mnemonic if it is of kind `kind`: `<3>`.
    #[inline]
    pub fn stripped_type(&mut self, ty: Type<'c>, kind: Option<&'static EntityDef>) -> &mut Self {
        match kind.is_some_and(|kind| std::ptr::eq(kind, ty.descriptor().def())) {
            true => self.entity(ty.into(), Prefix::Nothing, TypeSuffix::Never),
            false => self.ty(ty),
        }
    }

    /// Writes an attribute, without its dialect and mnemonic if it is of kind `kind`. One that has a
    /// type of its own is written in full, so that the type is not lost.
    pub fn stripped_attr(
        &mut self,
        attr: Attribute<'c>,
        kind: Option<&'static EntityDef>,
    ) -> &mut Self {
        let strips = kind.is_some_and(|kind| std::ptr::eq(kind, attr.descriptor().def()))
            && attr.own_type().is_none_or(|ty| ty.isa::<NoneType>());
        self.entity(
            attr.into(),
            if strips { Prefix::Nothing } else { Prefix::Full },
            TypeSuffix::Always,
        )
    }

    /// Writes a type. One of dialect `D` starts with its bare mnemonic: `ptr<1>`.
    pub fn type_in<D: Dialect>(&mut self, ty: impl Into<Type<'c>>) -> &mut Self {
        self.entity_in(D::NAME, Entity::Type(ty.into()))
    }

    /// Writes an attribute. One of dialect `D` starts with its bare mnemonic.
    pub fn attr_in<D: Dialect>(&mut self, attr: impl Into<Attribute<'c>>) -> &mut Self {
        self.entity_in(D::NAME, Entity::Attribute(attr.into()))
    }

    fn entity_in(&mut self, dialect: &str, entity: Entity<'c>) -> &mut Self {
        let is_member = entity.descriptor().dialect_name() == dialect;
        self.entity(
            entity,
            if is_member { Prefix::Mnemonic } else { Prefix::Full },
            TypeSuffix::Always,
        )
    }

    /// In the syntax of a recursive type or attribute: whether this one is inside itself, where
    /// only its name can be written.
    pub fn is_inside_itself(&self, entity: impl Into<Entity<'c>>) -> bool {
        let entity = entity.into();
        self.entities.open.iter().rev().skip(1).any(|&outer| outer == entity)
    }

    fn entity(&mut self, entity: Entity<'c>, prefix: Prefix, suffix: TypeSuffix) -> &mut Self {
        if self.is_collecting() {
            self.collect(entity, suffix);
        } else if !self.alias(entity) {
            self.spell_out(entity, prefix, suffix);
        }
        self
    }

    /// Writes an entity itself, even if it has an alias.
    #[inline]
    fn spell_out(&mut self, entity: Entity<'c>, prefix: Prefix, suffix: TypeSuffix) {
        self.descend(entity, |printer| {
            let (def, start) = (entity.descriptor().def(), printer.out.len());
            if def.is_builtin() {
                (def.print)(entity.erase(), printer);
            } else {
                printer.dialect_entity(entity, def, prefix);
            }
            if let (Entity::Attribute(attr), Some(_)) = (entity, def.own_type) {
                printer.type_suffix(attr, suffix, start);
            }
        });
    }

    /// `start` is where the attribute's text begins.
    fn type_suffix(&mut self, attr: Attribute<'c>, suffix: TypeSuffix, start: usize) {
        let is_brief = suffix == TypeSuffix::UnlessDefault;
        let is_implied = if let Some(string) = attr.dyn_cast::<StringAttr>() {
            !string.is_typed()
        } else if let Some(ty) = attr.dyn_cast().map(IntegerAttr::ty) {
            ty.is_signless_integer(1) || (is_brief && ty.is_signless_integer(64))
        } else if let Some(ty) = attr.dyn_cast().map(FloatAttr::ty) {
            is_brief && ty.format() == FloatFormat::F64 && !self.out[start..].starts_with(b"0x")
        } else {
            attr.own_type().is_none_or(|ty| ty.isa::<NoneType>())
        };
        if let Some(ty) =
            (!is_implied && suffix != TypeSuffix::Never).then(|| attr.own_type()).flatten()
        {
            self.text(" : ").ty(ty);
        }
    }

    fn dialect_entity(&mut self, entity: Entity<'c>, def: &'static EntityDef, prefix: Prefix) {
        let sigil = if def.is_type { "!" } else { "#" };
        if prefix == Prefix::Full {
            self.text(sigil).text(entity.descriptor().dialect_name()).text(".");
        }
        let name = self.out.len();
        if prefix != Prefix::Nothing {
            self.text(entity.descriptor().mnemonic());
        }
        self.entities.recent.note_hook(entity);
        self.entities.open.push(entity);
        (def.print)(entity.erase(), self);
        self.entities.open.pop();
        if prefix == Prefix::Nothing && self.out.len() == name {
            self.dialect_entity(entity, def, Prefix::Full);
        } else if prefix == Prefix::Full && bracket_after_name(&self.out[name..]).is_none() {
            self.out[name - 1] = b'<';
            self.text(">");
        }
    }
}

/// The text of a type or an attribute on its own, and what that mentions, in order.
pub(crate) struct PrintedEntry<'c> {
    pub(crate) text: Vec<u8>,
    pub(crate) distinct: Vec<DistinctAttr<'c>>,
    pub(crate) resources: Vec<Resource<'c>>,
}

/// Writes a type or an attribute that bytecode holds as text. `numbers` has those of all the
/// distinct attributes in it, or of none.
pub(crate) fn print_entry<'c>(
    entity: Entity<'c>,
    numbers: impl IntoIterator<Item = (DistinctAttr<'c>, usize)>,
) -> crate::Result<PrintedEntry<'c>> {
    let ctx = crate::context::glue::context_of(entity.erase());
    let mut printer = Printer::new(ctx, Default::default(), Output::Buffer);
    let turns = numbers.into_iter().map(|(attr, turn)| (Numbered::Distinct(attr), turn)).collect();
    printer.entities.numbering = Arc::new(Numbering { turns, resources: Vec::new() });
    printer.entity(entity, Prefix::Full, TypeSuffix::Always);

    let Numbering { turns, resources } =
        Arc::unwrap_or_clone(take(&mut printer.entities.numbering));
    let distinct = turns.into_iter().filter_map(|(numbered, turn)| match numbered {
        Numbered::Distinct(attr) => Some((turn, attr)),
        Numbered::Resource(_) => None,
    });
    let distinct = BTreeMap::from_iter(distinct).into_values().collect();
    let text = take(&mut printer.out);
    printer.finish().map_err(crate::Error::new)?;
    Ok(PrintedEntry { text, distinct, resources })
}

/// Where the name ends, if the body is a name and at most `<...>`, and so can follow `dialect.`.
fn bracket_after_name(body: &[u8]) -> Option<usize> {
    let in_name = |byte: &&u8| byte.is_ascii_alphanumeric() || matches!(byte, b'.' | b'_');
    let end = body.iter().take_while(in_name).count();
    (body.first()?.is_ascii_alphabetic() && matches!(body[end..], [] | [b'<', .., b'>']))
        .then_some(end)
}
