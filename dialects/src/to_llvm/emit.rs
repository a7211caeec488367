//! Short ways to build `llvm` ops, and to add lowerings.

use crate::llvm::{self, FCmpPredicate, GepIndex, ICmpPredicate, intr};
use crate::scf;
use MixedIndex::{Dynamic, Static};
use dialekt::ir::OpCast;
use dialekt::op::OpKind;
use dialekt::prelude::*;

pub(super) type Lowerer<'a, 'c> = ConversionRewriter<'a, 'c>;

/// Makes `lower` the way to lower each `T`. Its error is the reason why that cannot be done.
pub(super) fn add<'c, T: OpCast<'c> + Into<Op>>(
    conversion: &mut Conversion<'c>,
    lower: impl Fn(T, &mut Lowerer<'_, 'c>) -> Result + Send + Sync + 'c,
) {
    conversion.final_pattern(move |op: T, rewriter| {
        lower(op, rewriter).map_err(|error| error.prefixed("cannot be lowered: "))
    });
}

/// `element`, or the vector of it that has as many lanes as `like`.
pub(super) fn with_element<'c>(like: Type<'c>, element: impl Into<Type<'c>>) -> Type<'c> {
    let element = element.into();
    let vector =
        like.dyn_cast::<VectorType>().and_then(|it| it.clone_with_element_type(element).ok());
    vector.map_or(element, Into::into)
}

/// The bits of a number, or of each lane.
pub(super) fn width_of(ty: Type<'_>) -> u32 {
    ty.element_type_or_self().int_or_float_width().unwrap_or_default()
}

pub(super) fn pointer_type(ctx: &Context) -> Type<'_> {
    llvm::PointerType::get(ctx).into()
}

/// An integer operand: a value, or a number that becomes a constant.
pub(super) trait Term: Copy {
    fn value<'c>(self, b: &mut Builder<'_, 'c>, ty: Type<'c>) -> Value;
}

impl Term for Value {
    fn value<'c>(self, _: &mut Builder<'_, 'c>, _: Type<'c>) -> Value {
        self
    }
}

impl Term for i64 {
    fn value<'c>(self, b: &mut Builder<'_, 'c>, ty: Type<'c>) -> Value {
        b.filled(ty, IntegerAttr::get(ty.element_type_or_self(), self).into())
    }
}

impl Term for i32 {
    fn value<'c>(self, b: &mut Builder<'_, 'c>, ty: Type<'c>) -> Value {
        Term::value(i64::from(self), b, ty)
    }
}

impl Term for u32 {
    fn value<'c>(self, b: &mut Builder<'_, 'c>, ty: Type<'c>) -> Value {
        Term::value(i64::from(self), b, ty)
    }
}

impl Term for u128 {
    fn value<'c>(self, b: &mut Builder<'_, 'c>, ty: Type<'c>) -> Value {
        let bits = ApInt::from_u128(width_of(ty), self);
        b.filled(ty, IntegerAttr::from_ap_int(ty.element_type_or_self(), &bits).into())
    }
}

impl Term for MixedIndex {
    fn value<'c>(self, b: &mut Builder<'_, 'c>, ty: Type<'c>) -> Value {
        match self {
            Static(number) => b.int(ty, number),
            Dynamic(value) => value,
        }
    }
}

macro_rules! binary_methods {
    ($($method:ident: $op:ty,)*) => {$(
        fn $method(&mut self, lhs: Value, rhs: impl Term) -> Value {
            let b = self.here();
            let ty = lhs.ty(b);
            let rhs = b.int(ty, rhs);
            b.make::<$op>(&[lhs, rhs], ty)
        }
    )*};
}

/// Each method builds an op or a few, which work lane by lane on vectors, and returns the result.
pub(super) trait Emit<'a, 'c: 'a> {
    fn here(&mut self) -> &mut Builder<'a, 'c>;

    /// A `T` with one result, whose attributes have their defaults.
    fn make<T: OpKind>(&mut self, operands: &[Value], ty: Type<'c>) -> Value {
        make_named(self.here(), OpName::of::<T>(ty.context()), operands, ty)
    }

    binary_methods! {
        add: llvm::AddOp, sub: llvm::SubOp, mul: llvm::MulOp,
        sdiv: llvm::SDivOp, udiv: llvm::UDivOp, srem: llvm::SRemOp, urem: llvm::URemOp,
        and: llvm::AndOp, or: llvm::OrOp, xor: llvm::XorOp, shl: llvm::ShlOp, lshr: llvm::LShrOp,
        smax: intr::SMaxOp, umax: intr::UMaxOp, umin: intr::UMinOp,
    }

    /// The constant whose lanes are all `number`.
    fn filled(&mut self, ty: Type<'c>, number: Attribute<'c>) -> Value {
        let splat = |vector: VectorType<'c>| DenseElementsAttr::splat(vector, number).ok();
        let (b, value) = (self.here(), ty.dyn_cast().and_then(splat).map_or(number, Into::into));
        llvm::ConstantOp::build(b, value, ty).result(b)
    }

    fn int(&mut self, ty: Type<'c>, number: impl Term) -> Value {
        number.value(self.here(), ty)
    }

    fn float(&mut self, ty: Type<'c>, number: impl Into<Float>) -> Value {
        let (format, number) =
            (ty.element_type_or_self().cast::<FloatType>().format(), number.into());
        let exact = number.convert(format, dialekt::number::RoundingMode::NearestTiesToEven);
        self.filled(ty, FloatAttr::get(ty.context(), exact.map_or(number, |it| it.0)).into())
    }

    fn poison(&mut self, ty: Type<'c>) -> Value {
        self.make::<llvm::PoisonOp>(&[], ty)
    }

    fn icmp(&mut self, predicate: ICmpPredicate, lhs: Value, rhs: impl Term) -> Value {
        let b = self.here();
        let rhs = rhs.value(b, lhs.ty(b));
        llvm::ICmpOp::build(b, predicate, lhs, rhs).result(b)
    }

    fn fcmp(&mut self, predicate: FCmpPredicate, lhs: Value, rhs: Value) -> Value {
        let b = self.here();
        llvm::FCmpOp::build(b, predicate, lhs, rhs).result(b)
    }

    fn select(&mut self, condition: Value, chosen: impl Term, otherwise: Value) -> Value {
        let b = self.here();
        let ty = otherwise.ty(b);
        let chosen = b.int(ty, chosen);
        b.make::<llvm::SelectOp>(&[condition, chosen, otherwise], ty)
    }

    /// An integer at another width, or at the same.
    fn resize(&mut self, value: Value, ty: Type<'c>, is_signed: bool) -> Value {
        match width_of(value.ty(self.here())).cmp(&width_of(ty)) {
            std::cmp::Ordering::Equal => value,
            std::cmp::Ordering::Greater => self.make::<llvm::TruncOp>(&[value], ty),
            std::cmp::Ordering::Less if is_signed => self.make::<llvm::SExtOp>(&[value], ty),
            std::cmp::Ordering::Less => self.make::<llvm::ZExtOp>(&[value], ty),
        }
    }

    /// `value` through the cast `T`, unless it has the type already.
    fn cast_to<T: OpKind>(&mut self, value: Value, ty: Type<'c>) -> Value {
        if value.ty(self.here()) == ty { value } else { self.make::<T>(&[value], ty) }
    }

    fn extract(&mut self, whole: Value, position: &[i64]) -> Value {
        let b = self.here();
        llvm::ExtractValueOp::at(b, whole, position).result(b)
    }

    fn inject(&mut self, whole: Value, part: Value, position: &[i64]) -> Value {
        let b = self.here();
        let position = DenseI64ArrayAttr::get(b.context(), position).values();
        llvm::InsertValueOp::build(b, whole, part, position).result(b)
    }

    fn load(&mut self, address: Value, ty: Type<'c>) -> Value {
        self.make::<llvm::LoadOp>(&[address], ty)
    }

    fn store(&mut self, value: Value, address: Value) {
        llvm::StoreOp::build(self.here(), value, address);
    }

    /// Room on the stack for one value. Each time that this runs, it is new.
    fn stack_slot(&mut self, ty: Type<'c>) -> Value {
        let (b, ctx) = (self.here(), ty.context());
        let one = b.int(I32::build(ctx), 1);
        llvm::AllocaOp::build(b, one, ty, pointer_type(ctx)).result(b)
    }

    /// Room on the stack that holds `value`.
    fn spill(&mut self, value: Value) -> Value {
        let ty = value.ty(self.here());
        let slot = self.stack_slot(ty);
        self.store(value, slot);
        slot
    }

    /// The address that is `count` values of the type `element` after `base`.
    fn advance(&mut self, base: Value, element: Type<'c>, count: MixedIndex) -> Value {
        let b = self.here();
        let count = match count {
            Static(0) => return base,
            // MLIR keeps a constant index in 29 bits.
            Static(small) if small.unsigned_abs() < 1 << 28 => GepIndex::Constant(small as i32),
            _ => GepIndex::Value(b.int(I64::build(element.context()), count)),
        };
        llvm::GepOp::with_indices(b, base, element, &[count]).result(b)
    }

    /// The bytes of `count` values, on whatever target the code is compiled for.
    fn size_of(&mut self, element: Type<'c>, count: MixedIndex, index: Type<'c>) -> Value {
        let null = self.make::<llvm::ZeroOp>(&[], pointer_type(index.context()));
        let end = self.advance(null, element, count);
        self.make::<llvm::PtrToIntOp>(&[end], index)
    }

    fn sum(&mut self, lhs: MixedIndex, rhs: MixedIndex) -> MixedIndex {
        match (lhs, rhs) {
            (Static(lhs), Static(rhs)) => Static(lhs.wrapping_add(rhs)),
            (Static(0), other) | (other, Static(0)) => other,
            (Dynamic(value), other) | (other, Dynamic(value)) => Dynamic(self.add(value, other)),
        }
    }

    fn product(&mut self, lhs: MixedIndex, rhs: MixedIndex) -> MixedIndex {
        match (lhs, rhs) {
            (Static(lhs), Static(rhs)) => Static(lhs.wrapping_mul(rhs)),
            (Static(0), _) | (_, Static(0)) => Static(0),
            (Static(1), other) | (other, Static(1)) => other,
            (Dynamic(value), other) | (other, Dynamic(value)) => Dynamic(self.mul(value, other)),
        }
    }

    /// A loop from 0 up to `count`. The body gets its counter, and what the last trip has returned.
    fn repeat<const N: usize>(
        &mut self,
        count: Value,
        first: [Value; N],
        body: impl FnOnce(&mut Builder<'_, 'c>, Value, [Value; N]) -> [Value; N],
    ) -> [Value; N] {
        let b = self.here();
        let ty = count.ty(b);
        let (zero, one) = (b.int(ty, 0), b.int(ty, 1));
        let op = scf::ForOp::with_body(b, zero, count, one, &first, |b, counter, carried| {
            body(b, counter, std::array::from_fn(|at| carried[at])).into()
        });
        std::array::from_fn(|at| op.outputs(b).at(at))
    }

    /// A loop of at least one trip. The body also returns whether there is to be another.
    fn repeat_while<const N: usize>(
        &mut self,
        first: [Value; N],
        body: impl FnOnce(&mut Builder<'_, 'c>, [Value; N]) -> (Value, [Value; N]),
    ) -> [Value; N] {
        let b = self.here();
        let types = first.map(|value| value.ty(b));
        let op = scf::WhileOp::build(b, &first, &types);
        op.build_before(b, |b, carried| {
            let (goes_on, next) = body(b, std::array::from_fn(|at| carried[at]));
            scf::ConditionOp::build(b, goes_on, &next);
        });
        op.build_after(b, |b, carried| _ = scf::YieldOp::build(b, carried));
        std::array::from_fn(|at| op.outputs(b).at(at))
    }
}

impl<'a, 'c> Emit<'a, 'c> for Builder<'a, 'c> {
    fn here(&mut self) -> &mut Self {
        self
    }
}

pub(super) fn make_named<'c>(
    b: &mut Builder<'_, 'c>,
    name: OpName<'c>,
    operands: &[Value],
    ty: Type<'c>,
) -> Value {
    let mut state = OpState::new(name);
    state.operands.extend_from_slice(operands);
    state.types.push(ty);
    b.insert(&state).result(b, 0)
}

/// Gives a new op the discardable attributes of the one that it replaces. One that is named like an
/// inherent attribute of the new op, with or without `llvm.`, becomes that.
pub(super) fn keep_attrs<'c>(ir: &mut Ir<'c>, attrs: &[NamedAttribute<'c>], new: Op) {
    if attrs.is_empty() {
        return;
    }
    let mut discardable = Vec::new();
    for &attr in attrs {
        let name = attr.name.bytes();
        match new.name(ir).property_slot(name.strip_prefix(b"llvm.").unwrap_or(name)) {
            Some(slot) => ir.set_property(new, slot, Some(attr.value)),
            None => discardable.push(attr),
        }
    }
    ir.set_discardable_attrs(new, &discardable);
}
