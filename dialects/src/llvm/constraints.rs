//! The sets of types that the ops take.

use super::compatible::is_compatible_outside;
use super::{
    ArrayType, FuncType, LabelType, MetadataType, PointerType, PpcFp128Type, StructType,
    TargetExtType, TokenType, VoidType,
};
use dialekt::prelude::*;

type_constraint! {
    /// A type that LLVM IR has, whatever is inside it.
    pub LlvmType, "a type of LLVM IR", is_compatible_outside
}

type_constraint! {
    /// A type that a value can have.
    pub Primitive, "a type of LLVM IR that values can have",
    |ty| LlvmType::matches(ty) && !ty.isa::<VoidType>() && !ty.isa::<FuncType>()
}

type_constraint! {
    /// A type that can be loaded and stored.
    pub Loadable, "a type of LLVM IR that has a size",
    |ty| Primitive::matches(ty)
        && ty.dyn_cast::<StructType>().is_none_or(|it| it.body().is_some())
        && ty.dyn_cast().is_none_or(TargetExtType::can_be_in_memory)
}

type_constraint! {
    /// A type that a global can have.
    pub GlobalValue, "a type of LLVM IR that a global can have",
    |ty| LlvmType::matches(ty)
        && !<AnyOf<(VoidType, TokenType, MetadataType, LabelType)> as TypeConstraint>::matches(ty)
}

type_constraint! {
    /// A struct or an array.
    pub Aggregate, "a struct or an array", |ty| ty.isa::<StructType>() || ty.isa::<ArrayType>()
}

type_constraint! {
    /// A type of LLVM IR that is not an [`Aggregate`].
    pub NonAggregate, "a type of LLVM IR other than a struct or an array",
    |ty| LlvmType::matches(ty) && !Aggregate::matches(ty)
}

type_constraint! {
    /// A float that LLVM IR has.
    pub LlvmFloat, "a float of LLVM IR",
    |ty| ty.is_float() && LlvmType::matches(ty) || ty.isa::<PpcFp128Type>()
}

type_constraint! {
    /// A vector that LLVM IR has: one dimension of integers, floats or pointers.
    pub LlvmVector, "a vector of LLVM IR",
    |ty| ty.dyn_cast::<VectorType>().is_some_and(|vector| {
        let lane = vector.element_type();
        vector.shape().len() == 1
            && (lane.is_int_or_float() && LlvmType::matches(lane) || lane.isa::<PointerType>())
    })
}

type_constraint! {
    /// `!llvm.ptr`, in the default address space.
    pub DefaultPointer, "`!llvm.ptr`",
    |ty| ty.dyn_cast().is_some_and(|pointer: PointerType| pointer.address_space() == 0)
}

impl FixedType for DefaultPointer {
    fn build(ctx: &Context) -> Type<'_> {
        PointerType::get(ctx).into()
    }
}

type_constraint! {
    /// A pointer into any address space. Formats write it in full.
    pub Pointer, "a pointer", |ty| ty.isa::<PointerType>()
}

/// A vector of LLVM IR whose elements are `C`.
pub type Lanes<C> = AllOf<(VectorOf<C>, LlvmVector)>;

/// `C`, or a vector of it.
pub type ScalarOrLanes<C> = AnyOf<(C, Lanes<C>)>;

/// A signless integer, or a vector of them.
pub type Integers = ScalarOrLanes<SignlessInteger>;

/// A float, or a vector of them.
pub type Floats = ScalarOrLanes<LlvmFloat>;

/// A pointer, or a vector of them.
pub type Pointers = ScalarOrLanes<Pointer>;

/// The number of lanes of a vector, and whether that is scalable.
pub(super) fn lanes_of(ty: Type<'_>) -> Option<(i64, bool)> {
    let vector = ty.dyn_cast::<VectorType>()?;
    Some((*vector.shape().first()?, vector.is_scalable()))
}

/// The vector of `element` with as many lanes as `like` has, or `element` if that is a scalar.
pub(super) fn with_lanes_of<'c>(like: Type<'c>, element: Type<'c>) -> Option<Type<'c>> {
    match like.dyn_cast::<VectorType>() {
        Some(vector) => vector.clone_with_element_type(element).ok().map(Into::into),
        None => Some(element),
    }
}
