//! The names that single values and blocks have in the printed IR.
//!
//! Finding one name takes naming all around it, so the `Ir` keeps the names until its next edit.

use super::names::Names;
use crate::ir::{Block, Definition, Ir, Op, Region, Value};
use hashbrown::HashMap;
use parking_lot::Mutex;
use std::cell::RefCell;
use std::fmt::{self, Display};
use std::hash::Hash;
use std::sync::Arc;

/// The names of the values and blocks in an op's text, from [`Printed::names`](super::Printed::names).
#[derive(Clone)]
pub struct PrintedNames<'a, 'c> {
    ir: &'a Ir<'c>,
    names: Arc<Names>,
}

impl<'a, 'c> PrintedNames<'a, 'c> {
    pub(super) fn new(ir: &'a Ir<'c>, names: Arc<Names>) -> Self {
        Self { ir, names }
    }

    /// The names around something in a region of `op`, or among its results.
    fn around(ir: &'a Ir<'c>, op: Option<Op>) -> Self {
        let scope = op.map(|op| scope(ir, op));
        let names = scope.map(|scope| of_scope(ir, scope, !is_scope_valid(ir, scope)));
        Self::new(ir, names.unwrap_or_default())
    }

    /// A value's name: `%0`, `%sum#1`. One that is not in the text is `<<UNKNOWN SSA VALUE>>`.
    pub fn value(&self, value: Value) -> impl Display {
        shown(move |out| self.names.write_value(self.ir, value, out))
    }

    /// A block's name: `^bb1`. One that is not in the text is `^INVALIDBLOCK`.
    pub fn block(&self, block: Block) -> impl Display {
        assert!(block.is_live(self.ir), "this block has been erased, or belongs to another `Ir`");
        shown(move |out| self.names.write_block(block, out))
    }
}

fn shown(write: impl Fn(&mut Vec<u8>)) -> impl Display {
    fmt::from_fn(move |f| {
        let mut text = Vec::new();
        write(&mut text);
        f.pad(&String::from_utf8_lossy(&text))
    })
}

impl Value {
    /// Its name in the printed IR: `%0`, `%arg1`, `%sum#1`. Showing many values between two edits
    /// takes linear time in all.
    pub fn display(self, ir: &Ir<'_>) -> impl Display {
        let owner = match self.definition(ir) {
            Definition::Result(op, _) => Some(op),
            Definition::Argument(block, _) => block.parent(ir),
        };
        fmt::from_fn(move |f| PrintedNames::around(ir, owner).value(self).fmt(f))
    }
}

impl Block {
    /// Its name in the printed IR: `^bb1`. An entry block is `^bb0`, although its label is seldom
    /// written.
    pub fn display(self, ir: &Ir<'_>) -> impl Display {
        let owner = self.parent(ir);
        fmt::from_fn(move |f| PrintedNames::around(ir, owner).block(self).fmt(f))
    }
}

/// What holds for one revision of an `Ir`.
#[derive(Default)]
struct Cache {
    revision: u64,
    defines_values: HashMap<Region, bool>,
    is_valid: HashMap<Op, bool>,
    /// By the scope, and whether the form is generic.
    names: HashMap<(Op, bool), Arc<Names>>,
}

fn cached<K: Hash + Eq, V: Clone>(
    ir: &Ir<'_>,
    table: fn(&mut Cache) -> &mut HashMap<K, V>,
    key: K,
    compute: impl FnOnce() -> V,
) -> V {
    let lock = ir.cache::<Mutex<Cache>>();
    let mut cache = lock.lock();
    if cache.revision != ir.revision() {
        *cache = Cache { revision: ir.revision(), ..Cache::default() };
    }
    if let Some(known) = table(&mut cache).get(&key) {
        return known.clone();
    }
    // Computing runs hooks, which may show values.
    drop(cache);
    let value = compute();
    table(&mut lock.lock()).insert(key, value.clone());
    value
}

/// The innermost op, from `op` outwards, that no value is defined outside of. Naming from there
/// gives the names that naming from the root does.
pub(super) fn scope(ir: &Ir<'_>, op: Op) -> Op {
    let defines_values = |&region: &Region| {
        cached(
            ir,
            |cache| &mut cache.defines_values,
            region,
            || {
                region.blocks(ir).any(|block| !block.arguments(ir).is_empty())
                    || region.ops(ir).any(|op| !op.results(ir).is_empty())
            },
        )
    };
    let regions = op.ancestors(ir).filter_map(|op| op.parent_region(ir));
    regions.filter(defines_values).filter_map(|region| region.parent(ir)).last().unwrap_or(op)
}

pub(super) fn of_scope(ir: &Ir<'_>, scope: Op, generic: bool) -> Arc<Names> {
    cached(ir, |cache| &mut cache.names, (scope, generic), || Names::new(ir, scope, generic).into())
}

pub(super) fn is_scope_valid(ir: &Ir<'_>, scope: Op) -> bool {
    !Verifying::is_active(ir, scope)
        && cached(ir, |cache| &mut cache.is_valid, scope, || is_valid(ir, scope))
}

/// Whether `op` can be written in custom form. A verifier that shows its op or its values comes back
/// here, and is answered no.
pub(super) fn is_valid(ir: &Ir<'_>, op: Op) -> bool {
    if Verifying::is_active(ir, op) {
        return false;
    }
    let _guard = Verifying::begin(ir, op);
    ir.is_valid(op)
}

thread_local! {
    /// The ops that this thread is verifying in order to print them, with the address of their `Ir`.
    static VERIFYING: RefCell<Vec<(usize, Op)>> = const { RefCell::new(Vec::new()) };
}

struct Verifying;

impl Verifying {
    fn begin(ir: &Ir<'_>, op: Op) -> Self {
        VERIFYING.with_borrow_mut(|all| all.push((std::ptr::from_ref(ir).addr(), op)));
        Self
    }

    fn is_active(ir: &Ir<'_>, op: Op) -> bool {
        VERIFYING.with_borrow(|all| all.contains(&(std::ptr::from_ref(ir).addr(), op)))
    }
}

impl Drop for Verifying {
    fn drop(&mut self) {
        VERIFYING.with_borrow_mut(Vec::pop);
    }
}
