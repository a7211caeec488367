//! Attributes by name.

use super::StringAttr;
use crate::context::{AttrHandle, Verify, glue::valid};
use crate::storage::Field;
use crate::{Attribute, Context, Result, attr_def, ensure};
use smallvec::SmallVec;

/// An entry of a dictionary.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Field)]
pub struct NamedAttribute<'c> {
    /// The name.
    pub name: StringAttr<'c>,
    /// The value.
    pub value: Attribute<'c>,
}

impl<'c> NamedAttribute<'c> {
    /// The entry of this name and value.
    pub fn new(name: &str, value: impl Into<Attribute<'c>>) -> Self {
        let value = value.into();
        Self { name: StringAttr::get(value.context(), name), value }
    }

    /// Sorts entries by name.
    pub(crate) fn sort(entries: &mut [Self]) {
        entries.sort_by_key(|entry| entry.name.bytes());
    }
}

/// Attributes with unique names, sorted by name: `{a = 1, b}`.
#[attr_def(syntax, verify, get = unique, bytecode = 1)]
pub struct DictionaryAttr<'c> {
    /// The entries, sorted by the bytes of their names.
    entries: &'c [NamedAttribute<'c>],
}

type Entries<'c> = SmallVec<[NamedAttribute<'c>; 16]>;

impl<'c> DictionaryAttr<'c> {
    /// The dictionary of these entries, in any order.
    ///
    /// # Panics
    /// If a name is empty or repeated: `get_checked` returns the error.
    #[track_caller]
    pub fn get(ctx: &'c Context, entries: &[NamedAttribute<'c>]) -> Self {
        valid(Self::get_checked(ctx, entries), "DictionaryAttr")
    }

    /// The dictionary of these entries, in any order, or why there is none.
    pub fn get_checked(ctx: &'c Context, entries: &[NamedAttribute<'c>]) -> Result<Self> {
        if entries.is_sorted_by_key(|entry| entry.name.bytes()) {
            return Self::unique_checked(ctx, entries);
        }
        let mut sorted = Entries::from_slice(entries);
        NamedAttribute::sort(&mut sorted);
        Self::unique_checked(ctx, &sorted)
    }

    /// The dictionary of entries that are sorted already.
    ///
    /// # Panics
    /// If they are not, or a name is empty or repeated.
    #[inline]
    #[track_caller]
    pub fn get_sorted(ctx: &'c Context, entries: &[NamedAttribute<'c>]) -> Self {
        Self::unique(ctx, entries)
    }

    /// The dictionary without entries.
    #[inline]
    pub fn empty(ctx: &'c Context) -> Self {
        Self::unique(ctx, &[])
    }

    /// Whether there are no entries.
    #[inline]
    pub fn is_empty(self) -> bool {
        self.entries().is_empty()
    }

    #[inline]
    fn search(self, name: &[u8]) -> Result<usize, usize> {
        self.entries().binary_search_by(|entry| entry.name.bytes().cmp(name))
    }

    /// The value of this name.
    #[inline]
    pub fn lookup(self, name: impl AsRef<[u8]>) -> Option<Attribute<'c>> {
        self.search(name.as_ref()).ok().map(|index| self.entries()[index].value)
    }

    /// The same with this entry added, or in place of the one of its name.
    ///
    /// # Panics
    /// If the name is empty.
    #[must_use]
    #[track_caller]
    pub fn with(self, name: impl AsRef<[u8]>, value: impl Into<Attribute<'c>>) -> Self {
        let (ctx, name, value) = (self.context(), name.as_ref(), value.into());
        let mut entries = Entries::from_slice(self.entries());
        match self.search(name) {
            Ok(index) => entries[index].value = value,
            Err(index) => {
                let name = StringAttr::from_bytes(ctx, name);
                entries.insert(index, NamedAttribute { name, value });
            }
        }
        Self::unique(ctx, &entries)
    }

    /// The same without the entry of this name.
    #[must_use]
    pub fn without(self, name: impl AsRef<[u8]>) -> Self {
        let Ok(index) = self.search(name.as_ref()) else { return self };
        let mut entries = Entries::from_slice(self.entries());
        entries.remove(index);
        Self::unique(self.context(), &entries)
    }
}

impl Verify for DictionaryAttr<'_> {
    fn verify(self) -> Result {
        let mut previous: &[u8] = &[];
        for &NamedAttribute { name, .. } in self.entries() {
            let bytes = name.bytes();
            ensure!(!bytes.is_empty(), "the name of an attribute cannot be empty");
            ensure!(!name.is_typed(), "the name of an attribute cannot have a type: {name}");
            let order = previous.cmp(bytes);
            ensure!(order.is_ne(), "the name {name} is given twice");
            ensure!(order.is_lt(), "the entries are not sorted: {name} comes too late");
            previous = bytes;
        }
        Ok(())
    }
}

impl<'c> IntoIterator for DictionaryAttr<'c> {
    type Item = NamedAttribute<'c>;
    type IntoIter = std::iter::Copied<std::slice::Iter<'c, NamedAttribute<'c>>>;

    fn into_iter(self) -> Self::IntoIter {
        self.entries().iter().copied()
    }
}
