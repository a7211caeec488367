use super::sync::{AtomicPtr, Ordering};
use super::{Arena, Field, StorageUniquer};
use std::any::TypeId;
use std::marker::PhantomData;
use std::{fmt, ptr};

/// The part of an instance that is set after it is made, once. It is not part of the key, so it
/// can refer back to its own instance: named recursive types rest on this.
///
/// ```
/// use dialekt::storage::{Interned, Mutable, Storage, StorageUniquer};
///
/// #[derive(Storage)]
/// struct Node<'u> {
///     name: &'u str,
///     next: Mutable<'u, Interned<'u, Node<'u>>>,
/// }
///
/// let uniquer = StorageUniquer::new();
/// let ring = uniquer.get::<Node>("ring");
/// ring.get().next.set(ring).unwrap();
/// assert!(ring.get().next.get() == Some(ring));
/// ```
pub struct Mutable<'u, T> {
    uniquer: &'u StorageUniquer,
    /// Null, or a `T` in the uniquer's memory.
    body: AtomicPtr<()>,
    /// Subtyping may change `T` into a type with another `Field` impl; `set` refuses that.
    body_type: TypeId,
    covariant: PhantomData<&'u T>,
}

/// Why [`Mutable::set`] refused a body.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SetBodyError {
    /// A different body has been set.
    AlreadySet,
    /// The body holds a handle of another uniquer.
    ForeignHandle,
}

/// What a [`Mutable`] can hold: a [`Field`] that is `Copy`, and so has no destructor.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be a mutable body",
    label = "a body is a `Field` that is `Copy`",
    note = "use `&'u str` for `String` and `&'u [T]` for `Vec<T>`, or intern the value and hold its handle"
)]
pub trait Body<'u>: Field<At<'u> = Self> + Copy + Send + Sync + 'u {}

#[diagnostic::do_not_recommend]
impl<'u, T: Field<At<'u> = T> + Copy + Send + Sync + 'u> Body<'u> for T {}

impl<'u, T: Body<'u>> Mutable<'u, T> {
    /// A cell without a body.
    pub fn new(arena: &Arena<'u>) -> Self {
        Self {
            uniquer: arena.uniquer(),
            body: AtomicPtr::default(),
            body_type: stored_type::<T>(),
            covariant: PhantomData,
        }
    }

    /// The body, if it is set.
    #[inline]
    pub fn get(&self) -> Option<T::Key<'u>> {
        let body = self.body.load(Ordering::Acquire).cast::<T>();
        // SAFETY: `set` published a `T` in the uniquer's memory. `Field::store` made it and is
        // generic over `'u`, so it is valid however much longer this `'u` is than the setter's.
        unsafe { body.as_ref() }.map(|body: &'u T| T::key(body))
    }

    /// Reports each handle in the body.
    pub fn visit(&self, visitor: &mut dyn FnMut(super::Erased<'_>)) {
        self.get().into_iter().for_each(|body| T::visit(body, visitor));
    }

    /// Sets the body. Setting an equal body again succeeds, so racing threads agree.
    pub fn set(&self, body: T::Key<'_>) -> Result<(), SetBodyError> {
        assert!(self.body_type == stored_type::<T>(), "the body has another type");
        let mut foreign = false;
        T::visit(body, &mut |handle| foreign |= !self.uniquer.owns(handle));
        if foreign {
            return Err(SetBodyError::ForeignHandle);
        }
        if self.get().is_none() {
            let arena = Arena::new(self.uniquer);
            let new = arena.alloc(T::store(body, &arena));
            let (unset, new) = (ptr::null_mut(), ptr::from_ref(new).cast_mut().cast());
            if self.body.compare_exchange(unset, new, Ordering::Release, Ordering::Acquire).is_ok()
            {
                return Ok(());
            }
        }
        match self.get() {
            Some(existing) if T::same(existing, body) => Ok(()),
            _ => Err(SetBodyError::AlreadySet),
        }
    }
}

fn stored_type<T: Field>() -> TypeId {
    TypeId::of::<T::At<'static>>()
}

/// Leaves the body out, since it may lead back here.
impl<T> fmt::Debug for Mutable<'_, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Mutable").finish_non_exhaustive()
    }
}

impl fmt::Display for SetBodyError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::AlreadySet => "a different body has already been set",
            Self::ForeignHandle => "the body holds a handle that belongs to another context",
        })
    }
}

impl std::error::Error for SetBodyError {}
