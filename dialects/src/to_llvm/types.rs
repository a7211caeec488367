//! What types become: in registers, in memory and in signatures.
//!
//! Within a function a memref is its *parts*: two pointers, and each offset, size and stride that
//! its type leaves dynamic. Only where other code may look is it MLIR's whole descriptor.

use super::emit::*;
use crate::llvm::{self, ArrayType, LlvmFloat, PointerType, StructBody, StructType};
use crate::memref::StridedLayout;
use dialekt::prelude::*;
use smallvec::{SmallVec, smallvec};

pub(super) fn converter(index: Type<'_>) -> TypeConverter<'_> {
    let (ctx, mut types) = (index.context(), TypeConverter::new());
    types.add(move |_: IndexType| Some(index));
    types.add(move |ty: IntegerType| Some(IntegerType::get(ctx, ty.width())));
    types.add(move |ty: FloatType| {
        (!LlvmFloat::matches(ty.into())).then(|| IntegerType::get(ctx, ty.width()))
    });
    types.add(move |_: FunctionType| Some(pointer_type(ctx)));
    types.add_many(move |ty: ComplexType, types| {
        Some(vec![struct_of(ctx, &[types.convert(ty.element_type())?; 2]).ok()?])
    });
    types
        .add_many(|ty: VectorType, types| Some(vec![rows(ty, types.convert(ty.element_type())?)?]));
    types.add_many(move |ty: BaseMemRefType, _| {
        Some(Form::of_memref(ty.into(), index).ok()?.part_types().collect())
    });
    types.materialize(move |b, values, types| cast_through_descriptor(b, values, types, index));
    types
}

/// Nested arrays of vectors of one dimension.
fn rows<'c>(ty: VectorType<'c>, element: Type<'c>) -> Option<Type<'c>> {
    let (&lanes, outer) = ty.shape().split_last().unwrap_or((&1, &[]));
    if ty.scalable_dims().iter().take(outer.len()).any(|&is_scalable| is_scalable) {
        return None;
    }
    let row = VectorType::get_with_checked(&[lanes], element, &[ty.is_scalable()]).ok()?;
    Some(arrays_of(outer, row.into()))
}

pub(super) fn arrays_of<'c>(shape: &[i64], element: Type<'c>) -> Type<'c> {
    shape.iter().rfold(element, |inner, size| ArrayType::get(size.unsigned_abs(), inner).into())
}

pub(super) fn struct_of<'c>(ctx: &'c Context, elements: &[Type<'c>]) -> Result<Type<'c>> {
    StructType::literal(ctx, StructBody { elements, is_packed: false }).map(Into::into)
}

/// What `index` becomes.
pub(super) fn index_type<'c>(rw: &Lowerer<'_, 'c>) -> Type<'c> {
    let ctx = rw.context();
    rw.type_for(IndexType::get(ctx)).unwrap_or(I64::build(ctx))
}

fn checked<'c>(original: Type<'c>, converted: Option<Type<'c>>) -> Result<Type<'c>> {
    let exists =
        |ty: &Type<'c>| llvm::is_compatible(*ty) && !ty.element_type_or_self().is_integer(0);
    let missing = || Error::new(format_args!("`{original}` has no counterpart in LLVM IR"));
    converted.filter(exists).ok_or_else(missing)
}

/// The one type of LLVM IR that a type becomes.
pub(super) fn lowered_type<'c>(rw: &Lowerer<'_, 'c>, ty: Type<'c>) -> Result<Type<'c>> {
    checked(ty, rw.type_for(ty))
}

/// The one value of LLVM IR that a value becomes.
pub(super) fn lowered(rw: &mut Lowerer<'_, '_>, value: Value) -> Result<Value> {
    let ty = value.ty(rw);
    let new = rw.converted(value);
    checked(ty, new.map(|new| new.ty(rw))).map(|_| new.unwrap_or(value))
}

/// The values of LLVM IR that some values become, in one list.
pub(super) fn lowered_parts(rw: &mut Lowerer<'_, '_>, values: &[Value]) -> Result<Vec<Value>> {
    let parts = rw.converted_all(values.iter().copied());
    if parts.iter().any(|part| checked(part.ty(rw), Some(part.ty(rw))).is_err()) {
        values.iter().try_for_each(|value| Form::of(rw, value.ty(rw)).map(drop))?;
    }
    Ok(parts)
}

/// The type of the pointers in the descriptor of a memref.
pub(super) fn pointer_into(memref: Type<'_>) -> Result<Type<'_>> {
    let space = match memref.dyn_cast::<MemRefType>() {
        Some(ranked) => ranked.memory_space(),
        None => memref.dyn_cast().and_then(UnrankedMemRefType::memory_space),
    };
    let number = |space: Attribute<'_>| space.dyn_cast::<IntegerAttr>()?.as_u64()?.try_into().ok();
    let Some(space) = space.map_or(Some(0), number).filter(|&space: &u32| space < 1 << 24) else {
        bail!("the memory space of `{memref}` is not the number of an address space");
    };
    Ok(PointerType::get_with(memref.context(), space).into())
}

pub(super) fn strided_layout(ty: MemRefType<'_>) -> Result<StridedLayout> {
    StridedLayout::of(ty)
        .ok_or_else(|| Error::new(format_args!("the layout of `{ty}` has no strides")))
}

/// One scalar of a [`Form`].
struct Member<'c> {
    /// Where it is in the whole. If that is nowhere, it is the whole.
    position: SmallVec<[i64; 2]>,
    ty: Type<'c>,
    /// Its value, if the type says that, so that it is not among the parts.
    known: Option<i64>,
}

/// How the parts of a value make up one value in memory, or the arguments of a call.
pub(super) struct Form<'c> {
    pub(super) whole: Type<'c>,
    members: SmallVec<[Member<'c>; 1]>,
}

impl<'c> Form<'c> {
    pub(super) fn of(rw: &Lowerer<'_, 'c>, ty: Type<'c>) -> Result<Self> {
        if ty.isa::<BaseMemRefType>() {
            return Self::of_memref(ty, index_type(rw));
        } else if let Some(only) = rw.type_for(ty) {
            return checked(ty, Some(only)).map(Self::plain);
        }
        let parts = rw.types().convert_all([ty]);
        parts.iter().try_for_each(|&part| checked(ty, Some(part)).map(drop))?;
        Self::record(ty.context(), &parts)
    }

    pub(super) fn plain(ty: Type<'c>) -> Self {
        Self { whole: ty, members: smallvec![Member { position: smallvec![], ty, known: None }] }
    }

    pub(super) fn record(ctx: &'c Context, types: &[Type<'c>]) -> Result<Self> {
        let member = |(at, &ty)| Member { position: smallvec![at], ty, known: None };
        Ok(Self { whole: struct_of(ctx, types)?, members: (0..).zip(types).map(member).collect() })
    }

    pub(super) fn of_memref(ty: Type<'c>, index: Type<'c>) -> Result<Self> {
        let (ctx, pointer) = (ty.context(), pointer_into(ty)?);
        let Some(ranked) = ty.dyn_cast::<MemRefType>() else {
            return Self::record(ctx, &[index, pointer_type(ctx)]);
        };
        let (layout, shape) = (strided_layout(ranked)?, ranked.shape());
        let known = |number: i64| (number != DYNAMIC).then_some(number);
        let mut form = Self::record(ctx, &[pointer, pointer, index])?;
        form.members[2].known = known(layout.offset);
        for (list, numbers) in [(3, shape), (4, &layout.strides)] {
            form.members.extend((0..).zip(numbers).map(|(dim, &number)| Member {
                position: smallvec![list, dim],
                ty: index,
                known: known(number),
            }));
        }
        if !shape.is_empty() {
            let list = arrays_of(&[shape.len() as i64], index);
            form.whole = struct_of(ctx, &[pointer, pointer, index, list, list])?;
        }
        Ok(form)
    }

    pub(super) fn member_types(&self) -> impl Iterator<Item = Type<'c>> {
        self.members.iter().map(|member| member.ty)
    }

    pub(super) fn part_types(&self) -> impl Iterator<Item = Type<'c>> {
        self.members.iter().filter(|member| member.known.is_none()).map(|member| member.ty)
    }

    /// A value for each member, from as many of `parts` as it takes.
    pub(super) fn members_from(
        &self,
        b: &mut Builder<'_, 'c>,
        parts: &mut impl Iterator<Item = Value>,
    ) -> Vec<Value> {
        let value = |member: &Member<'c>| match member.known {
            Some(number) => Some(b.int(member.ty, number)),
            None => parts.next(),
        };
        self.members.iter().filter_map(value).collect()
    }

    /// The parts, from as many of `members` as there are.
    pub(super) fn parts_from(&self, members: &mut impl Iterator<Item = Value>) -> Vec<Value> {
        let all = self.members.iter().zip(members);
        all.filter(|(member, _)| member.known.is_none()).map(|(_, value)| value).collect()
    }

    /// The whole, from as many of `parts` as it takes.
    pub(super) fn pack(
        &self,
        b: &mut Builder<'_, 'c>,
        parts: &mut impl Iterator<Item = Value>,
    ) -> Value {
        if matches!(&self.members[..], [only] if only.position.is_empty()) {
            return parts.next().unwrap_or_else(|| b.poison(self.whole));
        }
        let (values, empty) = (self.members_from(b, parts), b.poison(self.whole));
        let members = self.members.iter().zip(values);
        members.fold(empty, |whole, (member, value)| b.inject(whole, value, &member.position))
    }

    pub(super) fn unpack(&self, b: &mut Builder<'_, 'c>, whole: Value) -> SmallVec<[Value; 4]> {
        let part = |member: &Member<'c>| match &member.position[..] {
            [] => whole,
            position => b.extract(whole, position),
        };
        self.members.iter().filter(|member| member.known.is_none()).map(part).collect()
    }
}

/// A cast between types that are the same in memory, such as a memref and its descriptor, only
/// takes apart or puts together.
pub(super) fn lower_cast<'c>(
    op: UnrealizedConversionCastOp<'c>,
    rw: &mut Lowerer<'_, 'c>,
) -> Option<()> {
    (op.inputs(rw).len() == 1 && op.outputs(rw).len() == 1).then_some(())?;
    let input = op.inputs(rw).at(0);
    let [from, to] = [input, op.outputs(rw).at(0)].map(|value| Form::of(rw, value.ty(rw)).ok());
    let (from, to) = from.zip(to).filter(|(from, to)| from.whole == to.whole)?;
    let mut parts = rw.converted_parts(input).into_iter();
    let whole = from.pack(rw, &mut parts);
    let parts = to.unpack(rw, whole);
    rw.replace_op(op, &parts);
    Some(())
}

/// An op that stays meets a memref's whole descriptor, as MLIR's own lowering of it will expect.
fn cast_through_descriptor<'c>(
    b: &mut Builder<'_, 'c>,
    values: &[Value],
    types: &[Type<'c>],
    index: Type<'c>,
) -> Option<Vec<Value>> {
    let given: Vec<_> = values.iter().map(|value| value.ty(b)).collect();
    let form = |memref: &[Type<'c>], parts: &[Type<'c>]| {
        let &[memref] = memref else { return None };
        let form = Form::of_memref(memref.dyn_cast::<BaseMemRefType>()?.into(), index).ok()?;
        form.part_types().eq(parts.iter().copied()).then_some(form)
    };
    if let Some(form) = form(types, &given) {
        let whole = form.pack(b, &mut values.iter().copied());
        return Some(UnrealizedConversionCastOp::build(b, &[whole], types).outputs(b).to_vec());
    }
    let form = form(&given, types)?;
    let whole = UnrealizedConversionCastOp::build(b, values, &[form.whole]).outputs(b).at(0);
    Some(form.unpack(b, whole).into_vec())
}
