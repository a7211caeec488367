//! Finding the symbol references of an op, wherever in its attributes and types they are.

use super::{Ir, Op};
use crate::builtin::{OpaqueAttr, OpaqueType, StringAttr, SymbolRefAttr};
use crate::context::Entity;
use crate::{Attribute, Context};
use hashbrown::HashSet;

impl Op {
    /// Every symbol reference in its attributes and in the types of its results and block arguments,
    /// also in the text of unregistered ones. Those of the ops inside are not included.
    pub fn symbol_references<'c>(self, ir: &Ir<'c>, mut visit: impl FnMut(SymbolRefAttr<'c>)) {
        SymbolUses::default().visit(ir, self, self, &mut visit);
    }
}

/// Finds the references of many ops, and looks into a type or attribute that they share only once.
#[derive(Default)]
pub(crate) struct SymbolUses<'c> {
    /// Those that hold no reference.
    plain: HashSet<Entity<'c>>,
    /// Those whose references have been reported for a scope.
    reported: HashSet<(Op, Entity<'c>)>,
    pending: Vec<Entity<'c>>,
    met: Vec<Entity<'c>>,
}

impl<'c> SymbolUses<'c> {
    /// Like [`Op::symbol_references`]. A reference that is nested in a type or attribute is reported
    /// only for the first op of each `scope` that has that.
    pub(crate) fn visit(
        &mut self,
        ir: &Ir<'c>,
        op: Op,
        scope: Op,
        visit: &mut dyn FnMut(SymbolRefAttr<'c>),
    ) {
        let discardable = op.discardable_attrs(ir).iter().map(|entry| entry.value);
        for attr in op.properties(ir).iter().flatten().copied().chain(discardable) {
            match attr.dyn_cast() {
                Some(reference) => visit(reference),
                None => self.search(ir.context(), attr.into(), scope, visit),
            }
        }
        let blocks = op.regions(ir).iter().flat_map(|region| region.blocks(ir));
        for ty in op.results(ir).types().chain(blocks.flat_map(|block| block.arguments(ir).types()))
        {
            self.search(ir.context(), ty.into(), scope, visit);
        }
    }

    #[inline]
    fn search(
        &mut self,
        ctx: &'c Context,
        root: Entity<'c>,
        scope: Op,
        visit: &mut dyn FnMut(SymbolRefAttr<'c>),
    ) {
        if self.plain.contains(&root) {
            return;
        }
        let mut is_plain = true;
        self.pending.push(root);
        while let Some(entity) = self.pending.pop() {
            if self.plain.contains(&entity) {
                continue;
            } else if self.reported.contains(&(scope, entity)) {
                is_plain = false;
                continue;
            }
            // Until the search has ended, this keeps it from going round a cycle.
            self.plain.insert(entity);
            self.met.push(entity);
            let mut found = |reference| {
                is_plain = false;
                visit(reference);
            };
            // The parts of a nested reference are not references of their own.
            if let Some(reference) = entity.attr_as() {
                found(reference);
                continue;
            }
            references_in_text(ctx, opaque_body(entity).unwrap_or_default(), &mut found);
            entity.for_each_child(|child| self.pending.push(child));
        }
        for entity in self.met.drain(..).filter(|_| !is_plain) {
            self.plain.remove(&entity);
            self.reported.insert((scope, entity));
        }
    }
}

fn opaque_body(entity: Entity<'_>) -> Option<&str> {
    match entity {
        Entity::Type(ty) => ty.dyn_cast().map(OpaqueType::body),
        _ => entity.attr_as().map(OpaqueAttr::body),
    }
}

/// Finds each `@name`, `@"name"` and `@outer::@inner` outside strings.
fn references_in_text<'c>(ctx: &'c Context, text: &str, found: &mut dyn FnMut(SymbolRefAttr<'c>)) {
    let mut rest = text;
    while let Some(start) = rest.find(['@', '"']) {
        rest = &rest[start..];
        if rest.starts_with('"') {
            rest = &rest[quoted_len(rest)..];
            continue;
        }
        let mut path = Vec::new();
        while let Some(after) = rest.strip_prefix('@') {
            let is_end = |c: char| !c.is_ascii_alphanumeric() && !"_$.".contains(c);
            let is_quoted = after.starts_with('"');
            let len = if is_quoted {
                quoted_len(after)
            } else {
                after.find(is_end).unwrap_or(after.len())
            };
            path.extend(match is_quoted {
                true => Attribute::parse(ctx, &after[..len]).ok().and_then(Attribute::dyn_cast),
                false => Some(StringAttr::get(ctx, &after[..len])),
            });
            rest = &after[len..];
            let Some(nested) = rest.trim_start().strip_prefix("::") else { break };
            rest = nested.trim_start();
        }
        if let [root, nested @ ..] = &path[..] {
            found(SymbolRefAttr::get(*root, nested));
        }
    }
}

/// The length of the string that `text` starts with, quotes included.
fn quoted_len(text: &str) -> usize {
    let mut is_escaped = false;
    let end = text.bytes().skip(1).position(|byte| {
        let is_end = byte == b'"' && !is_escaped;
        is_escaped = byte == b'\\' && !is_escaped;
        is_end
    });
    end.map_or(text.len(), |end| end + 2)
}
