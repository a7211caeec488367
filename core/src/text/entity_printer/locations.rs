//! Locations.

use super::TypeSuffix;
use crate::builtin::*;
use crate::context::Entity;
use crate::text::Printer;

impl<'c> Printer<'_, 'c> {
    /// Writes `loc(...)`, whether or not locations are being written.
    pub fn location(&mut self, location: Location<'c>) -> &mut Self {
        self.text("loc(").inner_location(location.to_attr()).text(")")
    }

    /// Writes ` loc(...)` if locations are being written.
    pub fn optional_location(&mut self, location: Location<'c>) -> &mut Self {
        if self.options.debug_info { self.text(" ").location(location) } else { self }
    }

    /// Writes ` loc(...)` after an op or an argument, if locations are being written. Only an op's
    /// may be an alias, whose definition can then wait until after the IR.
    #[inline]
    pub(in crate::text) fn trailing_location(&mut self, location: Location<'c>, allow_alias: bool) {
        if self.options.debug_info {
            self.location_suffix(location, allow_alias);
        }
    }

    fn location_suffix(&mut self, location: Location<'c>, allow_alias: bool) {
        if let Some(collector) = &mut self.entities.collector {
            collector.is_deferring = allow_alias && !self.options.local_scope;
            self.collect(location.to_attr().into(), TypeSuffix::Always);
            self.entities.collector.iter_mut().for_each(|collector| collector.is_deferring = false);
            return;
        }
        self.text(" loc(");
        let may_have_alias = allow_alias && !self.entities.aliases.is_empty();
        let alias =
            may_have_alias.then(|| self.entities.aliases.index_of(location.to_attr().into()));
        match (alias.flatten(), location.as_file()) {
            (Some(index), _) => self.alias_name(index),
            (None, Some((file, line, column))) => self.place_in_file(file, line, column),
            (None, None) => self.guarded_body(location.to_attr()),
        }
        self.text(")");
    }

    pub(in crate::text) fn inner_location(&mut self, location: LocationAttr<'c>) -> &mut Self {
        let entity = Entity::from(location);
        if self.is_collecting() {
            self.collect(entity, TypeSuffix::Always);
        } else if !self.alias(entity) {
            self.guarded_body(location);
        }
        self
    }

    fn guarded_body(&mut self, location: LocationAttr<'c>) {
        self.descend(location.into(), |printer| _ = printer.location_body(location));
    }

    fn place_in_file(&mut self, file: StringAttr<'c>, line: u32, column: u32) {
        self.string(file).text(":").integer(line).text(":").integer(column);
    }

    /// Writes what goes inside `loc(...)`.
    pub(super) fn location_body(&mut self, location: LocationAttr<'c>) -> &mut Self {
        if let Some(place) = location.dyn_cast::<FileLoc>() {
            self.place_in_file(place.file(), place.line(), place.column());
            if place.end_line() != place.line() {
                self.text(" to ").integer(place.end_line()).text(":").integer(place.end_column());
            } else if place.is_range() {
                self.text(" to :").integer(place.end_column());
            }
        } else if let Some(named) = location.dyn_cast::<NameLoc>() {
            self.string(named.name());
            if !named.child().isa::<UnknownLoc>() {
                self.text("(").inner_location(named.child()).text(")");
            }
        } else if let Some(call) = location.dyn_cast::<CallSiteLoc>() {
            self.text("callsite(").inner_location(call.callee());
            self.text(" at ").inner_location(call.caller()).text(")");
        } else if let Some(fused) = location.dyn_cast::<FusedLoc>() {
            self.text("fused");
            fused.metadata().into_iter().for_each(|why| _ = self.text("<").attr(why).text(">"));
            self.text("[").comma_separated(fused.locations(), |p, &it| _ = p.inner_location(it));
            self.text("]");
        } else if let Some(opaque) = location.dyn_cast::<OpaqueLoc>() {
            self.inner_location(opaque.fallback());
        } else if let Some(unregistered) = location.dyn_cast::<UnregisteredLoc>() {
            self.attr(unregistered.attr());
        } else {
            self.text("unknown");
        }
        self
    }
}
