//! Data that is kept apart from the IR, in a file's `{-# ... #-}` section.

use super::{Elements, ShapedType};
use crate::storage::{Field, Interned, Mutable, Storage};
use crate::{Context, Result, attr_def, ensure};
use parking_lot::Mutex;
use std::fmt;
use std::sync::atomic::{AtomicU64, Ordering};

/// The contents of a [`Resource`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Field)]
pub struct Blob<'c> {
    /// The alignment that users of the file are asked to give the data: a power of two.
    pub alignment: u32,
    /// The bytes.
    pub data: &'c [u8],
}

#[derive(Storage)]
struct ResourceStorage<'c> {
    name: &'c [u8],
    blob: Mutable<'c, Blob<'c>>,
    /// How often the name has been asked for.
    #[storage(skip)]
    claims: AtomicU64,
}

/// A named blob that is neither hashed nor compared, and may be filled after its first use.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Resource<'c>(Interned<'c, ResourceStorage<'c>>);

crate::__handle_field!(
    [] Resource<'_> => <'u> Resource<'u>,
    Resource::erase,
    |instance| instance.downcast::<ResourceStorage>().map(Resource)
);

impl<'c> Resource<'c> {
    /// A new resource without contents. If the name is taken, `_1`, `_2`, ... is added to it.
    pub fn declare(ctx: &'c Context, name: impl AsRef<[u8]>) -> Self {
        let wanted = ctx.uniquer().get::<ResourceStorage>(name.as_ref());
        loop {
            let rivals = wanted.claims.fetch_add(1, Ordering::Relaxed);
            if rivals == 0 {
                return Self(wanted);
            }
            let numbered = [wanted.name, format!("_{rivals}").as_bytes()].concat();
            let candidate = ctx.uniquer().get::<ResourceStorage>(&numbered);
            if candidate.claims.fetch_max(1, Ordering::Relaxed) == 0 {
                return Self(candidate);
            }
        }
    }

    /// The resource of this name, if one has been declared.
    pub fn find(ctx: &'c Context, name: impl AsRef<[u8]>) -> Option<Self> {
        ctx.uniquer().find::<ResourceStorage>(name.as_ref()).map(Self)
    }

    fn erase(self) -> crate::storage::Erased<'c> {
        self.0.erase()
    }

    /// The name, which is unique in the context.
    pub fn name(self) -> &'c [u8] {
        self.0.get().name
    }

    /// The contents, if they have been given.
    pub fn blob(self) -> Option<Blob<'c>> {
        self.0.get().blob.get()
    }

    /// Copies the contents in, once.
    pub fn set_blob(self, blob: Blob<'_>) -> Result {
        let alignment = blob.alignment;
        ensure!(alignment.is_power_of_two(), "an alignment is a power of two, not {alignment}");
        ensure!(self.0.get().blob.set(blob).is_ok(), "the resource `{self:?}` has other contents");
        Ok(())
    }
}

impl fmt::Debug for Resource<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.name().escape_ascii())
    }
}

/// Elements whose bytes are in a resource: `dense_resource<weights> : tensor<8xf32>`.
#[attr_def(syntax, interfaces(Elements), context = ty, bytecode = 16)]
pub struct DenseResourceElementsAttr<'c> {
    /// The type of the whole.
    #[field(own_type)]
    ty: ShapedType<'c>,
    /// Where the bytes are.
    resource: Resource<'c>,
}

impl<'c> DenseResourceElementsAttr<'c> {
    /// The elements in a new resource, whose name starts with `name`.
    pub fn from_blob(ty: impl Into<ShapedType<'c>>, name: &str, blob: Blob<'_>) -> Result<Self> {
        let ty = ty.into();
        let resource = Resource::declare(crate::Type::from(ty).context(), name);
        resource.set_blob(blob)?;
        Self::get_checked(ty, resource)
    }

    /// The bytes, if the resource has them.
    pub fn data(self) -> Option<&'c [u8]> {
        self.resource().blob().map(|blob| blob.data)
    }
}

impl<'c> Elements<'c> for DenseResourceElementsAttr<'c> {
    fn shaped_type(self) -> ShapedType<'c> {
        self.ty()
    }
}

/// The value of an external resource.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum ExternalValue {
    /// `true` or `false`.
    Bool(bool),
    /// A string.
    String(Vec<u8>),
    /// An alignment and bytes.
    Blob(u32, Vec<u8>),
}

/// A group of a file's `external_resources`: settings of tools, which no IR refers to.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ExternalGroup {
    /// The name of the tool or setting.
    pub name: String,
    /// The keys and values, in the file's order.
    pub entries: Vec<(Vec<u8>, ExternalValue)>,
}

#[derive(Default)]
struct ExternalGroups(Mutex<Vec<ExternalGroup>>);

impl Context {
    /// The external resources of the last file that had any. They are printed after a whole file.
    pub fn external_resources(&self) -> Vec<ExternalGroup> {
        self.state::<ExternalGroups>().0.lock().clone()
    }

    /// Replaces the external resources.
    pub fn set_external_resources(&self, groups: Vec<ExternalGroup>) {
        *self.state::<ExternalGroups>().0.lock() = groups;
    }
}
