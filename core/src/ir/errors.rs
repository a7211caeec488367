//! Diagnostics about an op, and what they keep of its location.

use super::{Ir, Op};
use crate::Error;
use crate::builtin::{CallSiteLoc, FileLoc, FusedLoc, Location, LocationAttr, NameLoc, OpaqueLoc};
use crate::diagnostic::{Diagnostic, Emit, Origin, Position};
use hashbrown::HashSet;
use std::fmt::Display;

/// Inlining can make a call stack of any length.
const MAX_CALLERS: usize = 16;

impl Ir<'_> {
    /// Reports diagnostics to the context: see [`Context::emit`](crate::Context::emit).
    pub fn emit(&self, diagnostics: impl Emit) {
        self.context().emit(diagnostics);
    }
}

impl Op {
    /// An error at its location, which names it. Return it, or [emit](Ir::emit) it and go on.
    #[cold]
    pub fn error(self, ir: &Ir<'_>, message: impl Display) -> Error {
        self.blame(ir, Error::new(message))
    }

    /// A warning at its location, which names it, to [emit](Ir::emit).
    #[cold]
    pub fn warning(self, ir: &Ir<'_>, message: impl Display) -> Diagnostic {
        let mut warning = Diagnostic::warning(message);
        self.claim(ir, &mut warning);
        warning
    }

    /// A remark at its location, which names it, to [emit](Ir::emit).
    #[cold]
    pub fn remark(self, ir: &Ir<'_>, message: impl Display) -> Diagnostic {
        let mut remark = Diagnostic::remark(message);
        self.claim(ir, &mut remark);
        remark
    }

    /// Gives each error that has no place this op's, and its name.
    #[cold]
    pub fn blame(self, ir: &Ir<'_>, error: Error) -> Error {
        error.edit(|error| self.claim(ir, error))
    }

    pub(super) fn claim(self, ir: &Ir<'_>, diagnostic: &mut Diagnostic) {
        if diagnostic.position().is_some() || diagnostic.origin.is_approximate {
            return;
        }
        diagnostic.message.insert_str(0, &format!("'{}' op ", self.name(ir)));
        diagnostic.origin = self.location(ir).into();
        if diagnostic.position().is_none() {
            diagnostic.origin.is_approximate = true;
            diagnostic.origin.position =
                self.ancestors(ir).find_map(|op| op.location(ir).position());
        }
    }
}

impl From<Location<'_>> for Origin {
    fn from(location: Location<'_>) -> Self {
        if location.as_file().is_some() {
            return location.position().into();
        }
        let mut calls = Vec::new();
        let mut origin = innermost_frame(location.to_attr(), &mut calls);
        let callers = std::iter::from_fn(|| Some(innermost_frame(calls.pop()?, &mut calls)));
        origin.callers = callers.take(MAX_CALLERS).filter(|call| call.position.is_some()).collect();
        origin
    }
}

/// The first place in `root`. The calls that lead there are pushed on `calls`, the innermost last.
fn innermost_frame<'c>(root: LocationAttr<'c>, calls: &mut Vec<LocationAttr<'c>>) -> Origin {
    let (mut origin, path) = (Origin::default(), path_to_first_file(root));
    let text = |bytes| String::from_utf8_lossy(bytes).into_owned();
    for (index, step) in path.iter().enumerate() {
        if let Some(place) = step.dyn_cast::<FileLoc>() {
            let file = text(place.file().bytes());
            origin.position = Some(Position::new(file, place.line(), place.column()));
            origin.end = place.is_range().then(|| (place.end_line(), place.end_column()));
        } else if let Some(named) = step.dyn_cast::<NameLoc>() {
            origin.name.get_or_insert_with(|| text(named.name().bytes()));
        } else if let Some(opaque) = step.dyn_cast::<OpaqueLoc>() {
            origin.handle.get_or_insert((opaque.kind(), opaque.handle()));
        } else if let Some(call) = step.dyn_cast::<CallSiteLoc>() {
            calls.extend((path.get(index + 1) == Some(&call.callee())).then(|| call.caller()));
        }
    }
    origin
}

/// The locations from `root` down to its first place in a file, or else down to its first leaf.
fn path_to_first_file(root: LocationAttr<'_>) -> Vec<LocationAttr<'_>> {
    let (mut pending, mut seen) = (vec![(root, 0)], HashSet::new());
    let (mut path, mut path_to_first_leaf) = (Vec::new(), None);
    while let Some((location, depth)) = pending.pop() {
        if !seen.insert(location) {
            continue;
        }
        path.truncate(depth);
        path.push(location);
        let mut visit = |part| pending.push((part, depth + 1));
        if location.isa::<FileLoc>() {
            return path;
        } else if let Some(call) = location.dyn_cast::<CallSiteLoc>() {
            [call.caller(), call.callee()].into_iter().for_each(visit);
        } else if let Some(fused) = location.dyn_cast::<FusedLoc>() {
            fused.locations().iter().rev().copied().for_each(visit);
        } else if let Some(named) = location.dyn_cast::<NameLoc>() {
            visit(named.child());
        } else if let Some(opaque) = location.dyn_cast::<OpaqueLoc>() {
            visit(opaque.fallback());
        } else {
            path_to_first_leaf.get_or_insert_with(|| path.clone());
        }
    }
    path_to_first_leaf.unwrap_or_default()
}
