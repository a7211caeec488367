//! Conversions between types, lane by lane for vectors.

use super::constants::integer_as;
use crate::llvm::*;
use dialekt::prelude::*;

dialect! {
    pub(in crate::llvm) group Casts {
        ops: [
            BitcastOp, AddrSpaceCastOp, IntToPtrOp, PtrToIntOp, SExtOp, ZExtOp, TruncOp, SIToFPOp,
            UIToFPOp, FPToSIOp, FPToUIOp, FPExtOp, FPTruncOp,
        ],
    }
}

/// A conversion from a type in `In` to one in `Out`.
#[op_shape(format = "$value attr-dict `:` type($value) `to` type($result)", traits(Pure))]
pub struct Cast<'c, In, Out> {
    /// The value before.
    value: Operand<In>,
    /// The value after.
    result: Output<Out>,
}

/// A conversion of an integer that is read as unsigned.
#[op_shape(
    shape = Cast<Integers, Out>,
    format = "(`nneg` $non_negative^)? $value attr-dict `:` type($value) `to` type($result)"
)]
pub struct UnsignedCast<'c, Out> {
    /// Whether a set sign bit gives poison.
    #[field(flag, name = "nonNeg")]
    non_negative: bool,
}

/// Reads the bits of a value as another type of the same size.
#[op(shape = Cast<NonAggregate, NonAggregate>, interfaces(ViewLike), verify, fold = fold_chain)]
pub struct BitcastOp<'c>;

impl<'c> ViewLike<'c> for BitcastOp<'c> {}

impl<'c> VerifyOp<'c> for BitcastOp<'c> {
    fn verify(self, ir: &Ir<'c>) -> Result {
        let (from, to) = (self.value(ir).ty(ir), self.result(ir).ty(ir));
        let pointer = |ty: Type<'c>| {
            let lane = ty.element_type_or_self().dyn_cast::<PointerType>();
            lane.map(|lane| (lane, ty.isa::<VectorType>()))
        };
        ensure!(
            pointer(from) == pointer(to),
            "cannot cast `{from}` to `{to}`: pointers stay pointers of their address space"
        );
        Ok(())
    }
}

/// Converts a pointer to another address space.
#[op(shape = Cast<Pointers, Pointers>, mnemonic = "addrspacecast", interfaces(ViewLike), fold = fold_chain)]
pub struct AddrSpaceCastOp<'c>;

impl<'c> ViewLike<'c> for AddrSpaceCastOp<'c> {}

/// For a cast that loses nothing, only the types at the two ends of a chain matter.
fn fold_chain<'c>(ir: &mut Ir<'c>, cast: Op, _: &[Option<Attribute<'c>>]) -> Option<Folded<'c>> {
    let source = |value: Value| {
        let inner = value.defining_op(ir).filter(|inner| inner.name(ir) == cast.name(ir))?;
        Some(inner.operand(ir, 0))
    };
    let (value, ty) = (cast.operand(ir, 0), cast.result(ir, 0).ty(ir));
    if value.ty(ir) == ty {
        return Some(value.into());
    }
    let origin = source(value)?;
    if origin.ty(ir) == ty {
        return Some(origin.into());
    }
    // A longer chain gets short from its start. Code that cannot be reached may have none.
    source(origin).is_none().then(|| {
        ir.set_operand(cast, 0, origin);
        Folded::InPlace
    })
}

/// Makes a pointer of an integer.
#[op(
    shape = Cast<Integers, Pointers>,
    mnemonic = "inttoptr",
    format = "$value (`dereferenceable` `` $dereferenceable^)? attr-dict `:` type($value) `to` type($result)",
    verify
)]
pub struct IntToPtrOp<'c> {
    /// What is known of the pointer.
    dereferenceable: Option<DereferenceableAttr<'c>>,
}

impl<'c> VerifyOp<'c> for IntToPtrOp<'c> {
    fn verify(self, ir: &Ir<'c>) -> Result {
        super::memory::verify_dereferenceable(self.dereferenceable(ir), self.result(ir).ty(ir))
    }
}

/// The address that a pointer holds.
#[op(shape = Cast<Pointers, Integers>, mnemonic = "ptrtoint")]
pub struct PtrToIntOp<'c>;

fn verify_widens(ir: &Ir<'_>, cast: Op) -> Result {
    let (from, to) = (cast.operand(ir, 0).ty(ir), cast.result(ir, 0).ty(ir));
    let width = |ty: Type| ty.element_type_or_self().int_or_float_width();
    ensure!(lanes_of(from) == lanes_of(to), "cannot change the lanes from `{from}` to `{to}`");
    ensure!(width(from) < width(to), "must widen, which `{from}` to `{to}` does not");
    Ok(())
}

/// Widens an integer with copies of its sign.
#[op(shape = Cast<Integers, Integers>, mnemonic = "sext", verify)]
pub struct SExtOp<'c>;

impl<'c> VerifyOp<'c> for SExtOp<'c> {
    fn verify(self, ir: &Ir<'c>) -> Result {
        verify_widens(ir, *self)
    }
}

/// Widens an integer with zeros.
#[op(shape = UnsignedCast<Integers>, mnemonic = "zext", verify, fold)]
pub struct ZExtOp<'c>;

impl<'c> VerifyOp<'c> for ZExtOp<'c> {
    fn verify(self, ir: &Ir<'c>) -> Result {
        verify_widens(ir, *self)
    }
}

impl<'c> Fold<'c> for ZExtOp<'c> {
    fn fold(self, ir: &mut Ir<'c>, constants: Self::Constants<'_>) -> Option<Folded<'c>> {
        let (bits, ty) =
            (integer_as(constants.value, self.value(ir).ty(ir))?, self.result(ir).ty(ir));
        Some(IntegerAttr::from_ap_int(ty, &bits.zext(ty.int_or_float_width()?)).into())
    }
}

/// Keeps the low bits of an integer.
#[op(
    shape = Cast<Integers, Integers>,
    format = "$value (`overflow` `<` $overflow^ `>`)? attr-dict `:` type($value) `to` type($result)"
)]
pub struct TruncOp<'c> {
    /// Which changes of the value give poison.
    #[field(default, native, name = "overflowFlags")]
    overflow: OverflowFlags,
}

/// The float nearest to a signed integer.
#[op(shape = Cast<Integers, Floats>, mnemonic = "sitofp")]
pub struct SIToFPOp<'c>;

/// The float nearest to an unsigned integer.
#[op(shape = UnsignedCast<Floats>, mnemonic = "uitofp")]
pub struct UIToFPOp<'c>;

/// Rounds a float toward zero to a signed integer. One that does not fit gives poison.
#[op(shape = Cast<Floats, Integers>, mnemonic = "fptosi")]
pub struct FPToSIOp<'c>;

/// Rounds a float toward zero to an unsigned integer. One that does not fit gives poison.
#[op(shape = Cast<Floats, Integers>, mnemonic = "fptoui")]
pub struct FPToUIOp<'c>;

/// Widens a float.
#[op(shape = Cast<Floats, Floats>, mnemonic = "fpext")]
pub struct FPExtOp<'c>;

/// Rounds a float to a narrower one.
#[op(shape = Cast<Floats, Floats>, mnemonic = "fptrunc")]
pub struct FPTruncOp<'c>;
