//! How values are taken apart into the scalars that Cranelift has.

use crate::llvm::{ArrayType, GepIndex, GepOp, PointerType, StructType};
use cranelift_codegen::ir::{self as clif, types};
use dialekt::data_layout::{DataLayout, Layout};
use dialekt::prelude::*;
use dialekt::recurse;
use foldhash::HashMap;
use smallvec::SmallVec;
use std::ops::Range;
use std::sync::Arc;

/// The most scalars in one value.
const MAX_SCALARS: u64 = 1 << 16;

/// A number whose lowest `width` bits are set, from 1 to 128.
pub(super) fn ones(width: u32) -> u128 {
    u128::MAX >> (128 - width)
}

/// The narrowest of Cranelift's integer types that has this many bits.
pub(super) fn integer_type(width: u32) -> clif::Type {
    match width {
        ..=8 => types::I8,
        9..=16 => types::I16,
        17..=32 => types::I32,
        33..=64 => types::I64,
        _ => types::I128,
    }
}

/// What one of Cranelift's values stands for.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Scalar {
    /// An integer or a pointer of this width. The bits above that are always zero.
    Int(u32),
    /// A float of 16 bits, of which this many are the fraction. It is held as an integer.
    Half(u32),
    F32,
    F64,
}

impl Scalar {
    pub fn width(self) -> u32 {
        match self {
            Self::Int(width) => width,
            Self::Half(_) => 16,
            Self::F32 => 32,
            Self::F64 => 64,
        }
    }

    pub fn held_as(self) -> clif::Type {
        match self {
            Self::F32 => types::F32,
            Self::F64 => types::F64,
            _ => integer_type(self.width()),
        }
    }
}

/// A scalar or a vector within a value.
#[derive(Clone, Copy)]
pub(super) struct Leaf {
    pub offset: i32,
    pub scalar: Scalar,
    /// It is 1 for a scalar. In memory, lanes are packed bit by bit.
    pub lanes: u32,
}

impl Leaf {
    pub fn bits(self) -> u32 {
        self.scalar.width() * self.lanes
    }
}

/// The parts of a value, in order.
#[derive(Default)]
pub(super) struct Shape {
    pub leaves: Vec<Leaf>,
    /// One for each lane of each leaf.
    pub scalars: Vec<Scalar>,
    /// For a struct, the index of the first scalar of each field.
    field_starts: Vec<usize>,
}

impl Shape {
    /// Each leaf, with the indices of its scalars.
    pub fn spans(&self) -> impl Iterator<Item = (Leaf, Range<usize>)> {
        self.leaves.iter().scan(0, |end, &leaf| {
            let start = std::mem::replace(end, *end + leaf.lanes as usize);
            Some((leaf, start..*end))
        })
    }

    fn append(&mut self, part: &Self, offset: u64) -> Option<()> {
        for leaf in &part.leaves {
            // Half of the range leaves room for offsets within the leaf.
            let offset = Some(offset + leaf.offset as u64).filter(|&it| it < 1 << 30)?;
            self.leaves.push(Leaf { offset: offset as i32, ..*leaf });
        }
        self.scalars.extend(&part.scalars);
        (self.scalars.len() as u64 <= MAX_SCALARS).then_some(())
    }
}

/// What a `getelementptr` adds to its base, in bytes.
#[derive(Default)]
pub(super) struct Displacement {
    pub constant: u64,
    /// Signed indices, each with its stride.
    pub scaled: SmallVec<[(Value, u64); 2]>,
}

/// Remembers the layouts and shapes of types.
#[derive(Clone)]
pub(super) struct Shapes<'c> {
    target: DataLayout<'c>,
    known: HashMap<Type<'c>, Arc<Shape>>,
}

impl<'c> Shapes<'c> {
    pub fn new(target: DataLayout<'c>) -> Self {
        Self { target, known: HashMap::default() }
    }

    pub fn layout(&self, ty: Type<'c>) -> Result<Layout<'c>> {
        let layout = self.target.layout(ty)?;
        ensure!(!layout.is_scalable, "uses `{ty}`, but native code has no scalable vectors");
        Ok(layout)
    }

    /// The scalar that `ty` is, or that each of its lanes is.
    pub fn lane(&self, ty: Type<'c>) -> Result<Scalar> {
        let lane = ty.dyn_cast::<VectorType>().map_or(ty, |vector| vector.element_type());
        if let Some(integer) = lane.dyn_cast::<IntegerType>() {
            let width = integer.width();
            ensure!(
                (1..=128).contains(&width),
                "uses `{lane}`, but integers in native code have 1 to 128 bits"
            );
            return Ok(Scalar::Int(width));
        }
        if lane.isa::<PointerType>() && self.layout(lane)?.bits == 64 {
            return Ok(Scalar::Int(64));
        }
        Ok(match lane.dyn_cast::<FloatType>().map(FloatType::format) {
            Some(FloatFormat::F16) => Scalar::Half(10),
            Some(FloatFormat::BF16) => Scalar::Half(7),
            Some(FloatFormat::F32) => Scalar::F32,
            Some(FloatFormat::F64) => Scalar::F64,
            _ => bail!("uses `{lane}`, which cannot be compiled to native code"),
        })
    }

    pub fn of(&mut self, ty: Type<'c>) -> Result<Arc<Shape>> {
        if let Some(known) = self.known.get(&ty) {
            return Ok(known.clone());
        }
        let shape = Arc::new(recurse(|| self.take_apart(ty))?);
        self.known.insert(ty, shape.clone());
        Ok(shape)
    }

    fn take_apart(&mut self, ty: Type<'c>) -> Result<Shape> {
        let too_large = || {
            Error::new(format_args!(
                "uses `{ty}` as a value, which in native code holds at most {MAX_SCALARS} scalars; \
                 keep it in memory"
            ))
        };
        let mut shape = Shape::default();
        if let Some(record) = ty.dyn_cast::<StructType>() {
            let fields = record.body().map_or(&[][..], |body| body.elements);
            for (&field, &offset) in fields.iter().zip(self.layout(ty)?.field_offsets) {
                shape.field_starts.push(shape.scalars.len());
                shape.append(&*self.of(field)?, offset).ok_or_else(too_large)?;
            }
        } else if let Some(array) = ty.dyn_cast::<ArrayType>() {
            let stride = self.layout(array.element_type())?.stride();
            let element = self.of(array.element_type())?;
            for index in (0..array.num_elements()).take_while(|_| !element.scalars.is_empty()) {
                shape.append(&element, index * stride).ok_or_else(too_large)?;
            }
        } else {
            let scalar = self.lane(ty)?;
            let lanes = self.layout(ty)?.bits / u64::from(scalar.width());
            if lanes > MAX_SCALARS {
                return Err(too_large());
            }
            shape.leaves.push(Leaf { offset: 0, scalar, lanes: lanes as u32 });
            shape.scalars.resize(lanes as usize, scalar);
        }
        Ok(shape)
    }

    /// The type of an aggregate's field or a vector's lane, and its offset in bits.
    pub fn part(&self, whole: Type<'c>, index: u64) -> Result<(Type<'c>, u64)> {
        if let Some(array) = whole.dyn_cast::<ArrayType>() {
            let element = array.element_type();
            return Ok((element, index.wrapping_mul(self.layout(element)?.stride() * 8)));
        }
        if let Some(vector) = whole.dyn_cast::<VectorType>() {
            let lane = vector.element_type();
            return Ok((lane, index.wrapping_mul(self.layout(lane)?.bits)));
        }
        let body = whole.dyn_cast().and_then(StructType::body);
        match body.and_then(|body| body.elements.get(index as usize)) {
            Some(&field) => Ok((field, self.layout(whole)?.field_offsets[index as usize] * 8)),
            None => bail!("has the index {index}, which is outside `{whole}`"),
        }
    }

    /// Which of an aggregate's scalars are at the position of an `extractvalue`.
    pub fn span(&mut self, mut ty: Type<'c>, position: &[i64]) -> Result<Range<usize>> {
        let mut start = 0;
        for &index in position {
            let part = self.part(ty, index as u64)?.0;
            start += match self.of(ty)?.field_starts.get(index as usize) {
                Some(&field) => field,
                None => index as usize * self.of(part)?.scalars.len(),
            };
            ty = part;
        }
        Ok(start..start + self.of(ty)?.scalars.len())
    }

    pub fn displacement(&self, ir: &Ir<'c>, gep: GepOp<'c>) -> Result<Displacement> {
        let (mut sum, mut ty) = (Displacement::default(), gep.elem_type(ir));
        for (level, index) in gep.indices(ir).enumerate() {
            if level > 0 {
                let field = if let GepIndex::Constant(field) = index { field } else { 0 };
                let (part, bits) = self.part(ty, field as u64)?;
                if std::mem::replace(&mut ty, part).isa::<StructType>() {
                    sum.constant = sum.constant.wrapping_add(bits / 8);
                    continue;
                }
            }
            match index {
                GepIndex::Constant(0) => {}
                GepIndex::Constant(index) => {
                    let bytes = (index as u64).wrapping_mul(self.layout(ty)?.stride());
                    sum.constant = sum.constant.wrapping_add(bytes);
                }
                GepIndex::Value(index) => sum.scaled.push((index, self.layout(ty)?.stride())),
            }
        }
        Ok(sum)
    }
}
