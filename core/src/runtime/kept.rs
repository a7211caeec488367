//! Lets a closure that the context owns refer to the context's attributes.

use crate::storage::{Arena, Field, KeyHasher, Storage};
use crate::{Attribute, Context};
use std::hash::Hasher;
use std::sync::atomic::{AtomicUsize, Ordering};

/// A ticket for an attribute. A hook cannot capture a handle, which borrows the context that owns
/// the hook, but it can capture this. To keep a type, keep its [`TypeAttr`](crate::builtin::TypeAttr).
#[derive(Clone, Copy, Debug)]
pub struct Kept(usize);

/// A lookup has the ticket alone.
type Key<'k> = (usize, Option<Attribute<'k>>);

#[derive(Storage)]
#[storage(key = Key<'c>, hash = hash_ticket, eq = has_ticket, construct = Entry::new)]
struct Entry<'c> {
    ticket: usize,
    attr: Option<Attribute<'c>>,
}

#[inline]
fn hash_ticket((ticket, _): Key<'_>, hasher: &mut KeyHasher) {
    hasher.write_usize(ticket);
}

#[inline]
fn has_ticket(entry: &Entry<'_>, (ticket, _): Key<'_>) -> bool {
    entry.ticket == ticket
}

impl<'c> Entry<'c> {
    fn new((ticket, attr): Key<'_>, arena: &Arena<'c>) -> Self {
        Self { ticket, attr: <Option<Attribute<'_>>>::store(attr, arena) }
    }
}

impl Kept {
    /// Keeps an attribute for as long as its context lives.
    pub fn new<'c>(attr: impl Into<Attribute<'c>>) -> Self {
        // Shared by all contexts, so that a ticket means nothing in another.
        static TICKETS: AtomicUsize = AtomicUsize::new(0);
        let (attr, ticket) = (attr.into(), TICKETS.fetch_add(1, Ordering::Relaxed));
        attr.context().uniquer().get::<Entry>((ticket, Some(attr)));
        Self(ticket)
    }

    /// The attribute.
    ///
    /// # Panics
    /// If it belongs to another context.
    #[inline]
    #[track_caller]
    pub fn get(self, ctx: &Context) -> Attribute<'_> {
        let entry = ctx.uniquer().find::<Entry>((self.0, None));
        entry.and_then(|entry| entry.attr).expect("the kept attribute belongs to another context")
    }
}
