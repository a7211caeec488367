//! Loading dialects, once, from any thread.
//!
//! One thread at a time loads into a context, under a reentrant lock, so cycles of dependencies
//! cannot deadlock. A dialect is published before its dependencies and hooks run, since those may
//! use it. Other threads that meet it wait until the outermost load has ended.

use super::{Context, Dialect, DialectBuilder, DialectLink, DialectRef};
use crate::storage::Storage;
use parking_lot::{Mutex, ReentrantMutex, ReentrantMutexGuard};
use std::any::TypeId;
use std::cell::RefCell;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Arc, OnceLock};

#[derive(Storage)]
pub(super) struct DialectStorage<'c> {
    pub(super) name: &'c str,
    #[storage(skip)]
    pub(super) parts: OnceLock<Box<Part>>,
}

/// A dialect, or an extension of it.
pub(super) struct Part {
    /// The Rust type that defines it, if any.
    owner: Option<TypeId>,
    /// An extension's lists include those of the parts before it.
    pub(super) contents: DialectBuilder,
    /// Whether the outermost load that brought it in has ended.
    is_settled: Arc<AtomicBool>,
    /// Whether its dependencies and hooks have run without a panic.
    is_complete: AtomicBool,
    next: OnceLock<Box<Part>>,
}

impl Part {
    #[inline]
    fn and_later(&self) -> impl Iterator<Item = &Self> {
        std::iter::successors(Some(self), |part| part.next.get().map(Box::as_ref))
    }

    #[inline]
    pub(super) fn last(&self) -> &Self {
        self.and_later().last().unwrap_or(self)
    }

    /// Waits for the part to be loaded, unless it is this thread that is loading it.
    #[inline]
    pub(super) fn await_load(&self, ctx: &Context) {
        if !self.is_settled.load(Ordering::Acquire) {
            drop(ctx.state::<Loader>().running.lock());
        }
    }
}

#[derive(Default)]
struct Loader {
    /// The `is_settled` of the parts that the running load brings in.
    running: ReentrantMutex<RefCell<Option<Arc<AtomicBool>>>>,
    names: Mutex<Vec<String>>,
}

/// The loads that are running, in all contexts. Finding an existing type or op name must check
/// for one, and this is cheaper to reach than anything in the context.
static RUNNING_LOADS: AtomicUsize = AtomicUsize::new(0);

/// If this is false, whatever the caller has found in a context belongs to a loaded dialect.
#[inline(always)]
pub(crate) fn is_any_load_running() -> bool {
    RUNNING_LOADS.load(Ordering::Acquire) != 0
}

/// The right to add dialects to a context.
struct Load<'c> {
    ctx: &'c Context,
    running: ReentrantMutexGuard<'c, RefCell<Option<Arc<AtomicBool>>>>,
    is_settled: Arc<AtomicBool>,
    is_outermost: bool,
}

impl<'c> Load<'c> {
    fn begin(ctx: &'c Context) -> Self {
        let running = ctx.state::<Loader>().running.lock();
        let is_outermost = running.borrow().is_none();
        let is_settled = running.borrow_mut().get_or_insert_default().clone();
        RUNNING_LOADS.fetch_add(1, Ordering::AcqRel);
        Self { ctx, running, is_settled, is_outermost }
    }

    /// Publishes a dialect, or an extension if the dialect is there, and runs its hooks.
    fn add(&self, dialect: DialectRef<'c>, owner: Option<TypeId>, mut contents: DialectBuilder) {
        let place = match dialect.0.get().parts.get() {
            Some(first) => {
                contents.add_earlier(&first.last().contents, dialect.name());
                contents.interfaces.iter().for_each(|&it| first.contents.interfaces.attach(it));
                &first.last().next
            }
            None => {
                self.ctx.state::<Loader>().names.lock().push(dialect.name().to_owned());
                &dialect.0.get().parts
            }
        };
        let (is_settled, is_complete) = (self.is_settled.clone(), AtomicBool::new(false));
        let part = Part { owner, contents, is_settled, is_complete, next: OnceLock::new() };
        let part = place.get_or_init(|| Box::new(part));
        part.contents.dependencies.iter().for_each(|load| _ = load(self.ctx));
        part.contents.on_load.iter().for_each(|hook| hook(self.ctx));
        part.is_complete.store(true, Ordering::Release);
    }
}

impl Drop for Load<'_> {
    fn drop(&mut self) {
        if self.is_outermost {
            self.running.take();
            self.is_settled.store(true, Ordering::Release);
        }
        RUNNING_LOADS.fetch_sub(1, Ordering::AcqRel);
    }
}

impl Context {
    /// Loads a dialect and those it depends on, unless it is loaded. Typed code never needs this;
    /// the parser does, to recognise the dialect's names.
    ///
    /// When it returns, the dependencies are loaded and every `on_load` has run, whichever thread
    /// did that. Only a call from within those hooks returns earlier.
    ///
    /// # Panics
    /// If a different dialect of the same name is loaded, if another extension has one of this
    /// one's mnemonics, or if an earlier load of the dialect has panicked.
    pub fn load<D: Dialect>(&self) -> DialectRef<'_> {
        self.load_static(D::NAME, TypeId::of::<D>(), D::BASE, D::initialize)
    }

    fn load_static(
        &self,
        name: &str,
        id: TypeId,
        base: Option<DialectLink>,
        initialize: fn(&mut DialectBuilder),
    ) -> DialectRef<'_> {
        let dialect = DialectRef(self.uniquer().get::<DialectStorage>(name));
        let parts = &dialect.0.get().parts;
        let own_part = || parts.get()?.and_later().find(|part| part.owner == Some(id));
        if own_part().is_none() {
            let load = Load::begin(self);
            if let Some(base) = base {
                (base.load)(self);
            }
            if own_part().is_none() {
                assert!(
                    base.is_some() || parts.get().is_none(),
                    "two different dialects are named `{name}`: to add to one, write `dialect! {{ More extends Base {{ ... }} }}`"
                );
                let mut contents = DialectBuilder::default();
                initialize(&mut contents);
                load.add(dialect, Some(id), contents);
            }
        }
        let part = own_part().expect("it has been added");
        part.await_load(self);
        let has_failed =
            part.is_settled.load(Ordering::Acquire) && !part.is_complete.load(Ordering::Acquire);
        assert!(!has_failed, "an earlier load of the dialect `{name}` has panicked");
        dialect
    }

    /// Loads a dialect that no Rust type defines, unless its name is taken.
    pub(crate) fn load_unless_taken(
        &self,
        name: &str,
        contents: DialectBuilder,
    ) -> Option<DialectRef<'_>> {
        let (dialect, load) =
            (DialectRef(self.uniquer().get::<DialectStorage>(name)), Load::begin(self));
        dialect.0.parts.get().is_none().then(|| {
            load.add(dialect, None, contents);
            dialect
        })
    }

    /// The loaded dialect with this name. If another thread is loading it, this waits.
    pub fn dialect(&self, name: &str) -> Option<DialectRef<'_>> {
        let storage = self.uniquer().find::<DialectStorage>(name)?;
        storage.get().parts.get()?.await_load(self);
        Some(DialectRef(storage))
    }

    /// The loaded dialects, by name.
    pub fn dialects(&self) -> Vec<DialectRef<'_>> {
        let mut names = self.state::<Loader>().names.lock().clone();
        names.sort();
        names.iter().filter_map(|name| self.dialect(name)).collect()
    }

    /// Whether this thread is inside a load, whose end other threads may be waiting for.
    pub(super) fn is_loading_here(&self) -> bool {
        is_any_load_running() && self.state::<Loader>().running.is_owned_by_current_thread()
    }
}
