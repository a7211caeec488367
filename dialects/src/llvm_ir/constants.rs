//! LLVM's constants: what attributes and constant ops stand for, and their spelling.

use super::types::{Sequence, struct_body};
use super::writer::{Piece, Writer, quoted};
use crate::llvm::*;
use dialekt::prelude::*;
use dialekt::recurse;
use foldhash::HashMap;
use std::rc::Rc;

/// LLVM IR lists each element of an array, so a short splat can stand for any length of text.
const MAX_ELEMENTS: u64 = 1 << 28;
const MAX_SPELLING: usize = 1 << 31;

/// A constant of a type that is kept beside it. An aggregate is taken apart only on request.
#[derive(Clone)]
pub(super) enum Constant<'c> {
    Zero,
    Undef,
    Poison,
    Int(ApInt),
    Float(Float),
    Address(FlatSymbolRefAttr<'c>),
    LocalAddress(FlatSymbolRefAttr<'c>),
    BlockAddress(BlockAddressAttr<'c>),
    /// Numbers of the type `element` in row-major order, or one that is repeated.
    Numbers {
        data: &'c [u8],
        element: Type<'c>,
        is_splat: bool,
    },
    /// An attribute for each part.
    Listed(&'c [Attribute<'c>]),
    Patched(Rc<Patched<'c>>),
    Expression(Rc<Expression<'c>>),
}

/// An aggregate or a vector with some parts replaced.
#[derive(Clone)]
pub(super) struct Patched<'c> {
    pub base: Constant<'c>,
    pub parts: HashMap<u64, Constant<'c>>,
}

/// A computation that is left to LLVM, such as one on an address.
pub(super) struct Expression<'c> {
    pub operator: Operator<'c>,
    pub operands: Vec<(Type<'c>, Constant<'c>)>,
}

#[derive(Clone, Copy)]
pub(super) enum Operator<'c> {
    Plain(&'c str),
    Cast(&'c str),
    Gep(GepFlags, Type<'c>),
}

impl Drop for Patched<'_> {
    fn drop(&mut self) {
        recurse(|| self.parts.clear());
    }
}

impl Drop for Expression<'_> {
    fn drop(&mut self) {
        recurse(|| self.operands.clear());
    }
}

pub(super) fn check_len(len: u64) -> Result {
    ensure!(len <= MAX_ELEMENTS, "has a constant of more than 2^28 elements that is not zero");
    Ok(())
}

/// The type of one part of an aggregate or a vector.
pub(super) fn part_type(whole: Type<'_>, index: u64) -> Type<'_> {
    match Sequence::of(whole) {
        Some(sequence) => sequence.element,
        None => struct_body(whole).expect("the type has parts").elements[index as usize],
    }
}

fn part_count(whole: Type<'_>) -> Option<u64> {
    let fields = || struct_body(whole).map(|body| body.elements.len() as u64);
    Sequence::of(whole).map(|sequence| sequence.len).or_else(fields)
}

/// The bytes that an element takes in the data of an attribute.
fn element_size(element: Type<'_>) -> Option<usize> {
    match element.dyn_cast::<ComplexType>() {
        Some(complex) => Some(2 * element_size(complex.element_type())?),
        None => Some(scalar_width(element)?.div_ceil(8) as usize),
    }
}

fn scalar_width(scalar: Type<'_>) -> Option<u32> {
    scalar.int_or_float_width().or(scalar.int_or_index_width())
}

impl<'c> Constant<'c> {
    /// The value of an op that LLVM IR has a constant for, and no instruction.
    pub fn of_op(ir: &Ir<'c>, op: Op) -> Option<Result<Self>> {
        Some(Ok(if let Some(constant) = op.dyn_cast::<ConstantOp>(ir) {
            return Some(Self::of_attr(constant.value(ir), constant.result(ir).ty(ir)));
        } else if let Some(address) = op.dyn_cast::<AddressOfOp>(ir) {
            Self::Address(address.global_name(ir))
        } else if op.isa::<ZeroOp>(ir) || op.isa::<NoneTokenOp>(ir) {
            Self::Zero
        } else if op.isa::<UndefOp>(ir) {
            Self::Undef
        } else if op.isa::<PoisonOp>(ir) {
            Self::Poison
        } else if let Some(address) = op.dyn_cast::<DsoLocalEquivalentOp>(ir) {
            Self::LocalAddress(address.function_name(ir))
        } else {
            Self::BlockAddress(op.dyn_cast::<BlockAddressOp>(ir)?.block_addr(ir))
        }))
    }

    /// Whether [`of_op`](Self::of_op) has an answer.
    pub fn is_op(ir: &Ir<'c>, op: Op) -> bool {
        op.has_trait::<ConstantLike>(ir) && op.name(ir).dialect_name() == "llvm"
            || op.isa::<NoneTokenOp>(ir)
            || op.isa::<DsoLocalEquivalentOp>(ir)
    }

    pub fn of_attr(value: Attribute<'c>, ty: Type<'c>) -> Result<Self> {
        let constant = if let Some(integer) = integer_as(Some(value), ty) {
            Some(Self::Int(integer))
        } else if let Some(float) = value.dyn_cast::<FloatAttr>() {
            Self::of_bits(float.value().to_int_bits(), value.ty(), ty)
        } else if let Some(text) = value.dyn_cast::<StringAttr>() {
            Self::of_numbers(text.bytes(), I8::build(ty.context()), false, ty)?
        } else if let Some(dense) = value.dyn_cast::<DenseElementsAttr>() {
            Self::of_numbers(dense.data(), dense.ty().element_type(), dense.is_splat(), ty)?
        } else if let Some(sparse) = value.dyn_cast() {
            return Self::of_attr(densified(sparse)?, ty);
        } else if let Some(resource) = value.dyn_cast::<DenseResourceElementsAttr>() {
            let Some(data) = resource.data() else { bail!("has no data for `{value}`") };
            Self::of_numbers(data, resource.shaped_type().element_type(), false, ty)?
        } else if let Some(parts) = value.dyn_cast().map(ArrayAttr::values) {
            (part_count(ty) == Some(parts.len() as u64)).then_some(Self::Listed(parts))
        } else if let Some(symbol) = value.dyn_cast() {
            Pointer::matches(ty).then_some(Self::Address(symbol))
        } else {
            (value.isa::<ZeroAttr>().then_some(Self::Zero))
                .or(value.isa::<UndefAttr>().then_some(Self::Undef))
                .or(value.isa::<PoisonAttr>().then_some(Self::Poison))
        };
        constant.ok_or_else(|| Error::new(format_args!("cannot hold `{value}` as `{ty}`")))
    }

    /// A number of the type `given` as a `ty`. An integer can hold a float that LLVM lacks.
    fn of_bits(bits: ApInt, given: Type<'c>, ty: Type<'c>) -> Option<Self> {
        if let Some(float) = ty.dyn_cast::<FloatType>() {
            (given == ty).then(|| Self::Float(Float::from_int_bits(float.format(), &bits)))
        } else if ty.is_integer(bits.width()) {
            Some(Self::Int(bits))
        } else {
            integer_as(Some(IntegerAttr::from_ap_int_checked(given, &bits).ok()?.into()), ty)
                .map(Self::Int)
        }
    }

    /// The numbers as nested arrays or a vector, if there are as many as those take.
    fn of_numbers(
        data: &'c [u8],
        element: Type<'c>,
        is_splat: bool,
        ty: Type<'c>,
    ) -> Result<Option<Self>> {
        let (mut count, mut innermost) = (1u64, ty);
        while let Some(sequence) = Sequence::of(innermost) {
            (count, innermost) = (count.saturating_mul(sequence.len), sequence.element);
        }
        let needed = element_size(element).and_then(|size| count.checked_mul(size as u64));
        if !is_splat && needed != Some(data.len() as u64) {
            return Ok(None);
        } else if data.iter().all(|&byte| byte == 0) {
            return Ok(Some(Self::Zero));
        }
        check_len(count)?;
        Self::numbers_as(data, element, is_splat, ty).map(Some)
    }

    fn numbers_as(data: &'c [u8], element: Type<'c>, is_splat: bool, ty: Type<'c>) -> Result<Self> {
        let is_pair = element.isa::<ComplexType>() && part_count(ty) == Some(2);
        if is_pair || Sequence::of(ty).is_some() {
            return Ok(Self::Numbers { data, element, is_splat });
        }
        let bits = scalar_width(element).map(|width| ApInt::from_le_bytes(width, data));
        let number = bits.and_then(|bits| Self::of_bits(bits, element, ty));
        number.ok_or_else(|| {
            Error::new(format_args!("cannot hold an element of type `{element}` as `{ty}`"))
        })
    }

    /// One part of an aggregate or a vector of the type `ty`, which has that part.
    pub fn part(&self, ty: Type<'c>, index: u64) -> Result<Self> {
        let part = part_type(ty, index);
        match *self {
            Self::Numbers { data, element, is_splat } => {
                let share = |count: u64| {
                    let size = data.len() / count as usize;
                    &data[index as usize * size..][..size]
                };
                match Sequence::of(ty) {
                    Some(_) if is_splat => Self::numbers_as(data, element, true, part),
                    Some(sequence) => Self::numbers_as(share(sequence.len), element, false, part),
                    None => Self::numbers_as(
                        share(2),
                        element.cast::<ComplexType>().element_type(),
                        true,
                        part,
                    ),
                }
            }
            Self::Listed(parts) => Self::of_attr(parts[index as usize], part),
            Self::Patched(ref patched) => match patched.parts.get(&index) {
                Some(part) => Ok(part.clone()),
                None => patched.base.part(ty, index),
            },
            Self::Expression(_) => {
                let position = (I64::build(ty.context()), Self::Int(ApInt::from_u64(64, index)));
                Ok(Self::expression(
                    Operator::Plain("extractelement"),
                    vec![(ty, self.clone()), position],
                ))
            }
            _ => Ok(self.clone()),
        }
    }

    pub fn expression(operator: Operator<'c>, operands: Vec<(Type<'c>, Self)>) -> Self {
        Self::Expression(Rc::new(Expression { operator, operands }))
    }
}

/// The same elements in a dense attribute.
fn densified(sparse: SparseElementsAttr<'_>) -> Result<Attribute<'_>> {
    let (ty, values) = (sparse.ty(), sparse.values().dyn_cast::<DenseElementsAttr>());
    let (Some(values), Some(size)) = (values, element_size(ty.element_type())) else {
        bail!("cannot hold the elements of `{ty}`, which are not numbers");
    };
    let len = ty.num_elements().unwrap_or(u64::MAX);
    check_len(len)?;
    let mut data = vec![0; len as usize * size];
    let mut coordinates = sparse.indices().values::<i64>().expect("sparse indices are `i64`");
    let place =
        |_| ty.shape().iter().zip(&mut coordinates).fold(0, |place, (size, at)| place * size + at);
    let places: Vec<i64> = (0..sparse.num_values()).map(place).collect();
    // The first of several values for one place counts.
    for (row, place) in places.into_iter().enumerate().rev() {
        let value = &values.data()[if values.is_splat() { 0 } else { row * size }..][..size];
        data[place as usize * size..][..size].copy_from_slice(value);
    }
    DenseElementsAttr::from_bytes(ty, &data).map(Into::into)
}

/// In decimal if that is short, and otherwise by its bits. A `float` is written as a `double`.
impl<'c> Piece<'c> for Float {
    fn write(self, w: &mut Writer<'_, 'c>) {
        let bits = self.bits();
        let double = match self.format() {
            FloatFormat::F16 => return w.put(format_args!("0xH{bits:04X}")),
            FloatFormat::BF16 => return w.put(format_args!("0xR{bits:04X}")),
            FloatFormat::F80 => return w.put(format_args!("0xK{bits:020X}")),
            FloatFormat::F128 => return w.put(format_args!("0xL{:032X}", bits.rotate_left(64))),
            // A conversion would make a signaling NaN quiet.
            FloatFormat::F32 if self.is_nan() => {
                f64::from_bits((bits >> 31 << 63 | 0x7FF << 52 | (bits & 0x7F_FFFF) << 29) as u64)
            }
            FloatFormat::F64 => f64::from_bits(bits as u64),
            _ => self.to_f64(),
        };
        if double.abs() < 1e9 && (double * 1024.0).fract() == 0.0 {
            w.put(format_args!("{double:?}"));
        } else {
            w.put(format_args!("0x{:016X}", double.to_bits()));
        }
    }
}

impl<'c> Piece<'c> for GepFlags {
    fn write(self, w: &mut Writer<'_, 'c>) {
        let signed = if self.contains(Self::INBOUNDS_FLAG) { " inbounds" } else { " nusw" };
        let is_signed = !(self & Self::INBOUNDS).is_empty();
        w.put((is_signed.then_some(signed), self.contains(Self::NUW).then_some(" nuw")));
    }
}

impl<'c> Writer<'_, 'c> {
    /// Writes a constant, without its type.
    pub fn constant(&mut self, constant: &Constant<'c>, ty: Type<'c>) -> Result {
        self.constant_from(self.out.text.len(), constant, ty)
    }

    /// Writes a part of the constant that begins at the offset `start`.
    fn constant_from(&mut self, start: usize, constant: &Constant<'c>, ty: Type<'c>) -> Result {
        match *constant {
            Constant::Zero if ty.isa::<PointerType>() => self.put("null"),
            Constant::Zero if ty.isa::<TokenType>() => self.put("none"),
            Constant::Zero if ty.isa::<IntegerType>() => self.put("0"),
            Constant::Zero => self.put("zeroinitializer"),
            Constant::Undef => self.put("undef"),
            Constant::Poison => self.put("poison"),
            Constant::Int(ref integer) => self.put(integer),
            Constant::Float(float) => self.put(float),
            Constant::Address(symbol) => self.put(symbol),
            Constant::LocalAddress(symbol) => self.put(("dso_local_equivalent ", symbol)),
            Constant::BlockAddress(address) => {
                let label = self.module.tagged_block(self.ir, address)?;
                self.put(("blockaddress(", address.function(), ", %", label, ")"));
            }
            Constant::Numbers { data, element, .. }
                if element.is_integer(8) && is_string(ty, data) =>
            {
                self.put(("c", quoted(data)));
            }
            Constant::Numbers { is_splat: true, .. } if ty.isa::<VectorType>() => {
                self.put("splat (");
                self.typed_constant(start, &constant.part(ty, 0)?, part_type(ty, 0))?;
                self.put(")");
            }
            Constant::Expression(ref expression) => self.expression(start, expression, ty)?,
            Constant::Numbers { .. } | Constant::Listed(_) | Constant::Patched(_) => {
                self.aggregate(start, constant, ty)?;
            }
        }
        Ok(())
    }

    fn typed_constant(&mut self, start: usize, constant: &Constant<'c>, ty: Type<'c>) -> Result {
        ensure!(
            self.out.text.len() - start < MAX_SPELLING,
            "has a constant that takes over 2 GiB to write"
        );
        self.put((ty, " "));
        recurse(|| self.constant_from(start, constant, ty))
    }

    fn aggregate(&mut self, start: usize, constant: &Constant<'c>, ty: Type<'c>) -> Result {
        let is_scalable = Sequence::of(ty).is_some_and(|sequence| sequence.is_scalable);
        ensure!(!is_scalable, "needs equal elements to fill a scalable vector");
        let len = part_count(ty).unwrap_or_default();
        if len == 0 {
            // LLVM reads `[]` as poison.
            return self.constant(&Constant::Zero, ty);
        }
        let (open, close) = match struct_body(ty) {
            Some(body) => body.brackets(),
            None if ty.isa::<ArrayType>() => ("[", "]"),
            None => ("<", ">"),
        };
        check_len(len)?;
        self.put(open);
        for index in 0..len {
            self.put((index > 0).then_some(", "));
            self.typed_constant(start, &constant.part(ty, index)?, part_type(ty, index))?;
        }
        self.put(close);
        Ok(())
    }

    fn expression(&mut self, start: usize, expression: &Expression<'c>, ty: Type<'c>) -> Result {
        match expression.operator {
            Operator::Plain(opcode) | Operator::Cast(opcode) => self.put((opcode, " (")),
            Operator::Gep(flags, pointee) => {
                self.put(("getelementptr", flags, " (", pointee, ", "))
            }
        }
        for (index, (ty, operand)) in expression.operands.iter().enumerate() {
            self.put((index > 0).then_some(", "));
            self.typed_constant(start, operand, *ty)?;
        }
        self.put((matches!(expression.operator, Operator::Cast(_)).then_some((" to ", ty)), ")"));
        Ok(())
    }
}

fn is_string(ty: Type<'_>, data: &[u8]) -> bool {
    ty.dyn_cast().is_some_and(|array: ArrayType| {
        array.element_type().is_integer(8) && array.num_elements() == data.len() as u64
    })
}
