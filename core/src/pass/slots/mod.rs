//! Turning memory into values.

pub(super) fn register(_: &mut super::PassRegistry) {}
