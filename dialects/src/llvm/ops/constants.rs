//! Numbers, and the constants that fill a type.

use super::globals::verify_string;
use crate::llvm::*;
use dialekt::prelude::*;
use std::collections::HashSet;

dialect! { pub(in crate::llvm) group Constants { ops: [ConstantOp, ZeroOp, UndefOp, PoisonOp, NoneTokenOp] } }

/// A constant that an attribute gives.
#[op(
    mnemonic = "mlir.constant",
    format = "`(` $value `)` attr-dict `:` type($result)",
    traits(Pure, ConstantLike),
    interfaces(ConvertsConstant),
    verify
)]
pub struct ConstantOp<'c> {
    /// A number, a string, elements, or an array for the fields of a struct. An integer is cut or
    /// extended to the width of the result.
    value: Attribute<'c>,
    /// The constant.
    result: Output<LlvmType>,
}

impl<'c> ConstantOp<'c> {
    /// Makes an integer of the type `ty`.
    ///
    /// # Panics
    /// If `ty` is not an integer type.
    #[track_caller]
    pub fn int(builder: &mut Builder<'_, 'c>, ty: impl Into<Type<'c>>, value: i64) -> Self {
        Self::typed(builder, IntegerAttr::get(ty, value))
    }

    /// Makes an `f32` or an `f64`.
    pub fn float(builder: &mut Builder<'_, 'c>, value: impl Into<Float>) -> Self {
        Self::typed(builder, FloatAttr::get(builder.context(), value))
    }

    /// Makes a constant of the attribute's own type.
    pub fn typed(builder: &mut Builder<'_, 'c>, value: impl Into<Attribute<'c>>) -> Self {
        let value = value.into();
        Self::build(builder, value, value.ty())
    }

    /// Its bits at the width of the result, if it is an integer.
    pub fn as_int(self, ir: &Ir<'c>) -> Option<ApInt> {
        integer_as(Some(self.value(ir)), self.result(ir).ty(ir))
    }
}

impl<'c> ConvertsConstant<'c> for ConstantOp<'c> {
    fn converted_constant(self, ir: &Ir<'c>) -> Option<Attribute<'c>> {
        let ty = self.result(ir).ty(ir);
        match self.as_int(ir) {
            Some(bits) => Some(IntegerAttr::from_ap_int(ty, &bits).into()),
            // No builtin attribute has such a type, so nobody expects it to.
            None => Aggregate::matches(ty).then(|| self.value(ir)),
        }
    }
}

/// The bits of a constant as the integer type `ty`, which a [`ConstantOp`]'s attribute need not have.
pub(crate) fn integer_as(constant: Option<Attribute<'_>>, ty: Type<'_>) -> Option<ApInt> {
    let (number, width) =
        (constant?.dyn_cast::<IntegerAttr>()?, ty.dyn_cast::<IntegerType>()?.width());
    let is_unsigned = number.width() == 1 || number.ty().is_unsigned_integer();
    Some(match number.value() {
        value if value.width() >= width => value.trunc(width),
        value if is_unsigned => value.zext(width),
        value => value.sext(width),
    })
}

/// The number of scalars in nested arrays and vectors, and their type. A scalable vector has no number.
fn flattened(mut ty: Type<'_>) -> (Option<u128>, Type<'_>) {
    let mut count = 1u128;
    while let Some(array) = ty.dyn_cast::<ArrayType>() {
        (count, ty) = (count.saturating_mul(array.num_elements().into()), array.element_type());
    }
    let Some(vector) = ty.dyn_cast::<VectorType>() else { return (Some(count), ty) };
    let lanes = vector.num_elements().filter(|_| !vector.is_scalable());
    (lanes.map(|lanes| count.saturating_mul(lanes.into())), vector.element_type())
}

/// A float that LLVM lacks can be held as an integer of its width.
fn verify_float(float: Type<'_>, ty: Type<'_>) -> Result {
    let fits = ty == float
        || !ty.is_int_or_float()
        || !ty.is_float() && ty.int_or_float_width() == float.int_or_float_width();
    ensure!(fits, "cannot hold a float of type `{float}` as `{ty}`");
    Ok(())
}

fn verify_elements<'c>(elements: ElementsAttr<'c>, ty: Type<'c>) -> Result {
    let (shape, (count, scalar)) = (elements.shaped_type(), flattened(ty));
    let Some(count) = count else {
        let is_splat = elements.as_attr().dyn_cast().is_some_and(DenseElementsAttr::is_splat);
        ensure!(is_splat, "needs equal elements to fill a scalable vector");
        return Ok(());
    };
    ensure!(scalar != ty, "holds elements, so its type must be a vector or an array, not `{ty}`");
    ensure!(
        shape.num_elements().map(u128::from) == Some(count),
        "has a value of type `{shape}`, but `{ty}` has {count} elements"
    );
    match shape.element_type() {
        float if float.is_float() => verify_float(float, scalar)?,
        given => ensure!(
            !given.isa::<IntegerType>() || scalar.isa::<IntegerType>(),
            "cannot hold integers as `{scalar}`"
        ),
    }
    Ok(())
}

fn verify_fields<'c>(value: Attribute<'c>, ty: StructType<'c>) -> Result<&'c [Attribute<'c>]> {
    let fields = ty.body().map_or(0, |body| body.elements.len());
    let values = value.dyn_cast().map(ArrayAttr::values).filter(|values| values.len() == fields);
    values.ok_or_else(|| {
        Error::new(format_args!("needs an array of {fields} values for `{ty}`, not `{value}`"))
    })
}

/// Nested arrays that end in structs.
fn verify_array<'c>(value: Attribute<'c>, ty: Type<'c>) -> Result {
    let (mut pending, mut seen) = (vec![(value, ty)], HashSet::new());
    while let Some((value, ty)) = pending.pop() {
        let (Some(array), Some(values)) =
            (ty.dyn_cast::<ArrayType>(), value.dyn_cast().map(ArrayAttr::values))
        else {
            bail!("cannot hold `{value}` as `{ty}`");
        };
        let element = array.element_type();
        ensure!(
            values.len() as u64 == array.num_elements(),
            "has {} values for `{ty}`",
            values.len()
        );
        ensure!(
            Aggregate::matches(element),
            "needs elements such as `dense<...>` for `{ty}`, not an array"
        );
        for &value in values.iter().filter(|&&it| !AnyOf::<(ZeroAttr, UndefAttr)>::matches(it)) {
            match element.dyn_cast() {
                Some(record) => _ = verify_fields(value, record)?,
                None => pending.extend(seen.insert((value, element)).then_some((value, element))),
            }
        }
    }
    Ok(())
}

impl<'c> VerifyOp<'c> for ConstantOp<'c> {
    fn verify(self, ir: &Ir<'c>) -> Result {
        let (value, ty) = (self.value(ir), self.result(ir).ty(ir));
        if value.isa::<IntegerAttr>() {
            ensure!(ty.isa::<IntegerType>(), "cannot hold an integer as `{ty}`");
        } else if value.isa::<StringAttr>() {
            verify_string(value, ty)?;
        } else if let Some(record) = ty.dyn_cast::<StructType>() {
            let types = record.body().map_or(&[][..], |body| body.elements);
            for (&field, &ty) in verify_fields(value, record)?.iter().zip(types) {
                let is_number = AnyOf::<(SignlessIntegerOrIndex, AnyFloat)>::matches(ty)
                    && AnyOf::<(IntegerAttr, FloatAttr)>::matches(field);
                ensure!(
                    is_number && field.ty() == ty,
                    "needs a number of type `{ty}` for a field, not `{field}`"
                );
            }
        } else if ty.isa::<TargetExtType>() {
            bail!("cannot have the type `{ty}`");
        } else if value.isa::<FloatAttr>() {
            verify_float(value.ty(), ty)?;
        } else if let Some(elements) = value.dyn_cast() {
            verify_elements(elements, ty)?;
        } else {
            verify_array(value, ty)?;
        }
        Ok(())
    }
}

/// The value of any type whose bits are all zero, such as the null pointer.
#[op(mnemonic = "mlir.zero", format = "attr-dict `:` type($result)", traits(Pure, ConstantLike), constant = |ctx| ZeroAttr::get(ctx), verify)]
pub struct ZeroOp<'c> {
    /// The value.
    result: Output<LlvmType>,
}

impl<'c> VerifyOp<'c> for ZeroOp<'c> {
    fn verify(self, ir: &Ir<'c>) -> Result {
        let ty = self.result(ir).ty(ir);
        ensure!(
            ty.dyn_cast().is_none_or(TargetExtType::has_zero),
            "cannot give a zero of type `{ty}`"
        );
        Ok(())
    }
}

/// A value that may differ each time that it is used.
#[op(mnemonic = "mlir.undef", format = "attr-dict `:` type($result)", traits(Pure, ConstantLike), constant = |ctx| UndefAttr::get(ctx))]
pub struct UndefOp<'c> {
    /// The value.
    result: Output<LlvmType>,
}

/// A value that makes what depends on it poison too, or undefined behaviour.
#[op(mnemonic = "mlir.poison", format = "attr-dict `:` type($result)", traits(Pure, ConstantLike), constant = |ctx| PoisonAttr::get(ctx))]
pub struct PoisonOp<'c> {
    /// The value.
    result: Output<LlvmType>,
}

/// The empty token.
#[op(mnemonic = "mlir.none", format = "attr-dict `:` type($result)", traits(Pure))]
pub struct NoneTokenOp<'c> {
    /// The token.
    #[field(fixed)]
    result: Output<TokenType<'c>>,
}

/// Makes the op for a constant that a fold has found.
pub(in crate::llvm) fn materialize<'c>(
    builder: &mut Builder<'_, 'c>,
    value: Attribute<'c>,
    ty: Type<'c>,
) -> Option<Op> {
    let is_pointer = Pointer::matches(ty);
    Some(match () {
        () if !is_compatible(ty) => return None,
        () if value.isa::<ZeroAttr>() => *ZeroOp::build(builder, ty),
        () if value.isa::<UndefAttr>() => *UndefOp::build(builder, ty),
        () if value.isa::<PoisonAttr>() => *PoisonOp::build(builder, ty),
        () if is_pointer && let Some(name) = value.dyn_cast() => {
            *AddressOfOp::build(builder, name, ty)
        }
        () if is_pointer && let Some(block) = value.dyn_cast() => {
            *BlockAddressOp::build(builder, block, ty)
        }
        () if value.own_type() == Some(ty) => *ConstantOp::build(builder, value, ty),
        () => return None,
    })
}
