use std::any::{Any, TypeId};
use std::ptr;

/// A reference to a value of any type, which is cast back without a virtual call.
#[derive(Clone, Copy)]
pub(crate) struct AnyRef {
    id: TypeId,
    value: &'static (dyn Any + Send + Sync),
}

impl AnyRef {
    pub(crate) fn new<T: Any + Send + Sync>(value: &'static T) -> Self {
        Self { id: TypeId::of::<T>(), value }
    }

    #[inline]
    pub(crate) fn id(self) -> TypeId {
        self.id
    }

    #[inline]
    pub(crate) fn downcast<T: Any>(&self) -> Option<&'static T> {
        // SAFETY: `id` is the type of the value.
        (self.id == TypeId::of::<T>()).then(|| unsafe { &*ptr::from_ref(self.value).cast::<T>() })
    }
}
