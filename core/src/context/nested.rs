//! Walking and replacing the types and attributes nested in one another. Neither recurses, and
//! both visit a shared part once, so any depth and any amount of sharing is fine.

use super::Entity;
use crate::storage::{Arena, Substitutions};
use crate::{Result, bail, ensure};
use hashbrown::HashSet;

impl<'c> Entity<'c> {
    /// Reports the types and attributes directly inside, a mutable body's included.
    #[inline]
    pub fn for_each_child(self, visit: impl FnMut(Entity<'c>)) {
        self.for_each_part(true, visit);
    }

    /// Whether `holds` for each child. None is read after the first for which it does not.
    #[inline]
    pub(crate) fn all_children(self, holds: impl FnMut(Entity<'c>) -> bool) -> bool {
        self.all_parts(true, holds)
    }

    #[inline]
    fn for_each_part(self, with_bodies: bool, mut visit: impl FnMut(Entity<'c>)) {
        self.all_parts(with_bodies, |part| {
            visit(part);
            true
        });
    }

    #[inline]
    fn all_parts(self, with_bodies: bool, mut holds: impl FnMut(Entity<'c>) -> bool) -> bool {
        let (children, uniquer) = (self.descriptor().def().children, self.erase().uniquer());
        let mut all = true;
        children(self.erase(), with_bodies, &mut |child| {
            all = all && uniquer.adopt(child).and_then(Entity::from_erased).is_none_or(&mut holds);
        });
        all
    }

    /// Visits it and everything nested in it, outside in, each once.
    pub fn walk(self, mut visit: impl FnMut(Entity<'c>)) {
        let (mut pending, mut seen) = (vec![self], HashSet::new());
        while let Some(entity) = pending.pop() {
            if seen.insert(entity) {
                visit(entity);
                let first_child = pending.len();
                entity.for_each_child(|child| pending.push(child));
                pending[first_child..].reverse();
            }
        }
    }
}

/// Replaces types and attributes wherever they are nested, and remembers its answers.
///
/// The function is asked about each entity, outside in. `Some` is the final replacement; on `None`
/// the entity is rebuilt from its replaced parts, through its verifier. A mutable body is not part
/// of an entity's identity, and is left as it is.
pub struct Replacer<'c, F> {
    replacement: F,
    done: Substitutions<'c>,
}

impl<'c, F: FnMut(Entity<'c>) -> Option<Entity<'c>>> Replacer<'c, F> {
    /// A replacer that asks `replacement`.
    pub fn new(replacement: F) -> Self {
        Self { replacement, done: Substitutions::new() }
    }

    /// The replacement of `root`. It is an error if something rebuilt is not valid.
    pub fn replace(&mut self, root: Entity<'c>) -> Result<Entity<'c>> {
        let mut pending = vec![(root, false)];
        while let Some((entity, children_done)) = pending.pop() {
            let address = entity.erase().address();
            let new = if children_done {
                rebuild(entity, &self.done)?
            } else if self.done.contains_key(&address) {
                continue;
            } else if let Some(new) = (self.replacement)(entity) {
                let same_class = std::mem::discriminant(&new) == std::mem::discriminant(&entity);
                ensure!(
                    same_class,
                    "`{new}` cannot replace `{entity}`: one is a type, the other an attribute"
                );
                ensure!(
                    entity.erase().uniquer().owns(new.erase()),
                    "`{new}` belongs to another context"
                );
                new
            } else {
                pending.push((entity, true));
                entity.for_each_part(false, |child| pending.push((child, false)));
                continue;
            };
            self.done.insert(address, new.erase());
        }
        Ok(Entity::from_erased(self.done[&root.erase().address()]).unwrap_or(root))
    }
}

fn rebuild<'c>(entity: Entity<'c>, done: &Substitutions<'c>) -> Result<Entity<'c>> {
    let mut changed = false;
    entity.for_each_part(false, |child| {
        changed |= done.get(&child.erase().address()).is_some_and(|&new| new != child.erase());
    });
    if !changed {
        return Ok(entity);
    }
    let (old, rebuild) = (entity.erase(), entity.descriptor().def().rebuild);
    let (new, refused) = Arena::substituting(old.uniquer(), done, |arena| rebuild(old, arena));
    if let Some(refused) = refused.and_then(Entity::from_erased) {
        bail!("`{refused}` is of the wrong kind for its place in `{entity}`");
    }
    Ok(Entity::from_erased(new?).unwrap_or(entity))
}
