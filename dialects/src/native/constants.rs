//! The bytes of constants, and of the initial values of globals.

use super::program::{Blob, Referent, Relocation, Scope};
use super::shapes::{Shapes, ones};
use super::symbols::Kind;
use super::{Destination, target};
use crate::llvm::{
    AddressOfOp, ArrayType, BlockAddressOp, BlockTagAttr, ConstantOp, DsoLocalEquivalentOp, GepOp,
    GlobalOp, InsertElementOp, InsertValueOp, PointerType, PoisonAttr, ReturnOp, StructType,
    UndefAttr, ZeroAttr,
};
use cranelift_codegen::binemit::Reloc;
use dialekt::prelude::*;
use dialekt::recurse;
use foldhash::{HashMap, HashSet};
use std::borrow::Cow;
use std::collections::BTreeMap;

/// The largest alignment of a function or a global, which is that of a page.
pub(super) const MAX_ALIGNMENT: u64 = 4096;

/// The address of a block is only a number, on which `llvm.indirectbr` switches.
pub(super) fn block_number(tag: BlockTagAttr<'_>) -> u128 {
    u128::from(tag.id()) + 1
}

/// The symbol that an op gives the address of, if that is all it does.
pub(super) fn symbol_of<'c>(ir: &Ir<'c>, op: Op) -> Option<FlatSymbolRefAttr<'c>> {
    let address = op.dyn_cast::<AddressOfOp>(ir).map(|it| it.global_name(ir));
    address.or_else(|| Some(op.dyn_cast::<DsoLocalEquivalentOp>(ir)?.function_name(ir)))
}

pub(super) fn sign_extended(bits: u128, width: u32) -> u128 {
    ((bits << (128 - width)) as i128 >> (128 - width)) as u128
}

/// The `width` bits from bit `at` on. Those past the end are zero.
pub(super) fn read_bits(bytes: &[u8], at: u64, width: u32) -> u128 {
    let byte = |index: u64| u128::from(bytes.get(index as usize).copied().unwrap_or(0));
    if at.is_multiple_of(8) {
        let indices = (0..width.div_ceil(8).into()).rev();
        return indices.fold(0, |bits, index: u64| bits << 8 | byte(at / 8 + index)) & ones(width);
    }
    (at..at + u64::from(width))
        .rev()
        .fold(0, |bits, bit| bits << 1 | byte(bit / 8) >> (bit % 8) & 1)
}

fn width_of(ty: Type<'_>) -> Option<u32> {
    let width =
        if ty.isa::<PointerType>() || ty.is_index() { 64 } else { ty.int_or_float_width()? };
    Some(width).filter(|width| (1..=128).contains(width))
}

/// The bits of a number of the type `from`, as the type `to`.
fn converted<'c>(bits: u128, from: Type<'c>, to: Type<'c>) -> Option<u128> {
    let (old, new) = (width_of(from)?, width_of(to)?);
    let format = |ty: Type<'c>| ty.dyn_cast().map(FloatType::format);
    match (format(from), format(to)) {
        _ if from == to => Some(bits),
        (Some(from), Some(to)) => {
            Some(Float::from_bits(from, bits).convert(to, Default::default())?.0.bits())
        }
        (Some(_), None) => (old == new).then_some(bits),
        (None, Some(_)) => None,
        _ if old == 1 || from.is_unsigned_integer() => Some(bits & ones(new)),
        _ => Some(sign_extended(bits, old) & ones(new)),
    }
}

/// The bits of an integer or float attribute, as the type `ty`.
pub(super) fn number<'c>(value: Attribute<'c>, ty: Type<'c>) -> Result<u128> {
    let bits = match value.dyn_cast::<IntegerAttr>() {
        Some(integer) => integer.value().to_u128(),
        None => value.dyn_cast::<FloatAttr>().map(|float| float.value().bits()),
    };
    let bits = bits.and_then(|bits| converted(bits, value.ty(), ty));
    bits.ok_or_else(|| Error::new(format_args!("cannot hold `{value}` as `{ty}` in native code")))
}

/// The bytes of a constant that holds no address. Zeros at the end may be missing.
pub(super) fn bytes<'c>(
    scope: Scope<'_, 'c>,
    shapes: &Shapes<'c>,
    value: Attribute<'c>,
    ty: Type<'c>,
) -> Result<Vec<u8>> {
    let mut image = Image::new(scope, shapes, shapes.layout(ty)?.stride());
    image.write_attr(value, ty, 0)?;
    Ok(image.bytes)
}

/// The symbol that a value in an initializer points into, and the offset there.
pub(super) fn address<'c>(
    scope: Scope<'_, 'c>,
    shapes: &Shapes<'c>,
    value: Value,
) -> Result<(usize, i64)> {
    match Image::new(scope, shapes, 0).evaluate(value)? {
        Sum { plus: Some(symbol), minus: None, bits } => Ok((symbol, bits as i64)),
        _ => bail!("must point into a function or a global"),
    }
}

pub(super) fn global<'c>(
    scope: Scope<'_, 'c>,
    shapes: &Shapes<'c>,
    global: GlobalOp<'c>,
) -> Result<Blob<Referent>> {
    let (ir, ty) = (scope.ir, global.global_type(scope.ir));
    let layout = shapes.layout(ty)?;
    let own = scope.symbols.find(FlatSymbolRefAttr::from_name(global.sym_name(ir)))?;
    let alignment = global.alignment(ir).unwrap_or(layout.preferred_alignment.min(MAX_ALIGNMENT));
    ensure!(alignment <= MAX_ALIGNMENT, "is aligned to more than {MAX_ALIGNMENT} bytes");

    // The process's own thread-local storage is fixed, so the support library emulates more. It
    // reads a header of the size, the alignment, a word of its own and the initial value's address.
    let is_emulated = global.thread_local(ir) && scope.destination == Destination::ThisProcess;
    let start = if is_emulated { 32 } else { 0 };
    let mut image = Image::new(scope, shapes, start + layout.stride());
    if is_emulated {
        image.write_bits(0, 64, layout.stride().into());
        image.write_bits(64, 64, alignment.into());
        image.addresses.insert(24, Sum { plus: Some(own), minus: None, bits: start.into() });
    }
    if let Some(value) = global.value(ir) {
        image.write_attr(value, ty, start * 8)?;
    } else if let Some(end) = global.initializer(ir).entry(ir).and_then(|it| it.last_op(ir)) {
        ensure!(end.isa::<ReturnOp>(ir), "has an initializer that branches");
        image.write_value(end.operand(ir, 0), start * 8)?;
    }

    let mut relocations = Vec::new();
    for (&offset, sum) in &image.addresses {
        let (kind, addend) = match sum.minus {
            None => (Reloc::Abs8, sum.bits as i64),
            Some(_) => (target::RELATIVE, i64::from(sum.bits as i32) + offset as i64),
        };
        let is_possible = |&to: &usize| {
            sum.minus.is_none_or(|base| {
                base == own
                    && scope.symbols.list[own].kind == Kind::Constant
                    && scope.symbols.list[to].is_near(scope.destination)
                    && addend.unsigned_abs() < 1 << 24
            })
        };
        let Some(to) = sum.plus.filter(is_possible) else {
            bail!("holds a difference of addresses that a linker cannot compute");
        };
        relocations.push(Relocation {
            offset: offset as u32,
            kind,
            to: Referent::Symbol(to),
            addend,
        });
    }
    ensure!(
        relocations.is_sorted_by(|a, b| a.kind == b.kind),
        "holds both addresses and differences of addresses, which native code cannot"
    );
    let section = global.section(ir).map(|name| String::from_utf8_lossy(name.bytes()).into_owned());
    ensure!(
        section.as_ref().is_none_or(|name| !name.contains('\0')),
        "has a zero byte in the name of its section"
    );
    let section = section.filter(|name| !name.is_empty());
    if section.is_some() || !relocations.is_empty() {
        image.bytes.resize(image.size, 0);
    }
    let alignment = if is_emulated { 8 } else { alignment };
    Ok(Blob { bytes: image.bytes, size: image.size, alignment, section, relocations })
}

/// A number, plus the address of one symbol, minus that of another.
#[derive(Clone, Copy, Default)]
struct Sum {
    plus: Option<usize>,
    minus: Option<usize>,
    bits: u128,
}

impl Sum {
    fn number(bits: u128) -> Self {
        Self { bits, ..Self::default() }
    }

    fn as_number(self) -> Option<u128> {
        (self.plus == self.minus).then_some(self.bits)
    }

    fn negated(self) -> Self {
        Self { plus: self.minus, minus: self.plus, bits: self.bits.wrapping_neg() }
    }

    fn add(self, other: Self) -> Option<Self> {
        let either = |a: Option<usize>, b| a.and(b).is_none().then(|| a.or(b));
        let (plus, minus) = (either(self.plus, other.plus)?, either(self.minus, other.minus)?);
        let bits = self.bits.wrapping_add(other.bits);
        Some(if plus == minus { Self::number(bits) } else { Self { plus, minus, bits } })
    }
}

/// Memory that constants are written to. Positions in it count bits.
struct Image<'a, 'c> {
    scope: Scope<'a, 'c>,
    shapes: &'a Shapes<'c>,
    size: usize,
    /// It stays empty while all of them are zero.
    bytes: Vec<u8>,
    /// What the linker fills in, by the offset in bytes.
    addresses: BTreeMap<u64, Sum>,
    evaluated: HashMap<Value, Sum>,
}

impl<'a, 'c> Image<'a, 'c> {
    fn new(scope: Scope<'a, 'c>, shapes: &'a Shapes<'c>, size: u64) -> Self {
        let (bytes, addresses, evaluated) = Default::default();
        Self { scope, shapes, size: size as usize, bytes, addresses, evaluated }
    }

    fn write_bytes(&mut self, at: u64, bytes: &[u8]) {
        if !self.bytes.is_empty() || bytes.iter().any(|&byte| byte != 0) {
            self.bytes.resize(self.size, 0);
            self.bytes[at as usize / 8..][..bytes.len()].copy_from_slice(bytes);
        }
    }

    fn write_bits(&mut self, at: u64, width: u32, bits: u128) {
        if at.is_multiple_of(8) && width.is_multiple_of(8) {
            return self.write_bytes(at, &bits.to_le_bytes()[..width as usize / 8]);
        }
        self.bytes.resize(self.size, 0);
        for (index, bit) in (at..at + u64::from(width)).enumerate() {
            let byte = &mut self.bytes[bit as usize / 8];
            *byte = *byte & !(1 << (bit % 8)) | ((bits >> index) as u8 & 1) << (bit % 8);
        }
    }

    fn clear(&mut self, at: u64, size: u64) {
        let range = at / 8..at / 8 + size;
        if let Some(bytes) = self.bytes.get_mut(range.start as usize..range.end as usize) {
            bytes.fill(0);
        }
        self.addresses.extract_if(range, |_, _| true).for_each(drop);
    }

    /// Writes to memory that is zero.
    fn write_attr(&mut self, value: Attribute<'c>, ty: Type<'c>, at: u64) -> Result {
        let size = self.shapes.layout(ty)?.size();
        let mismatch =
            || Error::new(format_args!("cannot hold its value as `{ty}` in native code"));
        if size == 0 || AnyOf::<(ZeroAttr, UndefAttr, PoisonAttr)>::matches(value) {
            Ok(())
        } else if let Some(text) = value.dyn_cast::<StringAttr>() {
            let fits = text.bytes().len() as u64 == size;
            fits.then(|| self.write_bytes(at, text.bytes())).ok_or_else(mismatch)
        } else if let Some(parts) = value.dyn_cast().map(ArrayAttr::values) {
            if part_count(ty) != Some(parts.len() as u64) {
                return Err(mismatch());
            }
            (0..).zip(parts).try_for_each(|(index, &part)| {
                let (ty, offset) = self.shapes.part(ty, index)?;
                recurse(|| self.write_attr(part, ty, at + offset))
            })
        } else if value.isa::<ElementsAttr>() {
            let mut numbers = Numbers::of(value, size).ok_or_else(mismatch)?;
            if numbers.data.iter().all(|&byte| byte == 0) {
                return Ok(());
            }
            self.write_numbers(&mut numbers, ty, at)?;
            (numbers.taken == numbers.count).then_some(()).ok_or_else(mismatch)
        } else {
            let (bits, width) = (number(value, ty)?, width_of(ty).ok_or_else(mismatch)?);
            self.write_bits(at, width, bits);
            Ok(())
        }
    }

    /// Fills each scalar of `ty` with the next number.
    fn write_numbers(&mut self, numbers: &mut Numbers<'c>, ty: Type<'c>, at: u64) -> Result {
        let Some(count) = part_count(ty) else {
            let bits = converted(numbers.take(), numbers.ty, ty).zip(width_of(ty));
            let Some((bits, width)) = bits else {
                bail!("cannot hold elements of the type `{}` as `{ty}`", numbers.ty);
            };
            self.write_bits(at, width, bits);
            return Ok(());
        };
        let size = self.shapes.layout(ty)?.size();
        let is_plain = ty.dyn_cast().map(ArrayType::element_type) == Some(numbers.ty);
        if is_plain && let Some(bytes) = numbers.take_bytes(count, size) {
            self.write_bytes(at, bytes);
            return Ok(());
        }
        if numbers.is_splat()
            && size > 0
            && let Some(array) = ty.dyn_cast::<ArrayType>()
        {
            let before = numbers.taken;
            recurse(|| self.write_numbers(numbers, array.element_type(), at))?;
            numbers.taken += (count - 1) * (numbers.taken - before);
            self.bytes.resize(self.size, 0);
            let bytes = &mut self.bytes[at as usize / 8..][..size as usize];
            let (first, rest) = bytes.split_at_mut((size / count) as usize);
            rest.chunks_exact_mut(first.len()).for_each(|element| element.copy_from_slice(first));
            return Ok(());
        }
        (0..count).take_while(|_| size > 0).try_for_each(|index| {
            let (ty, offset) = self.shapes.part(ty, index)?;
            recurse(|| self.write_numbers(numbers, ty, at + offset))
        })
    }

    /// Writes a value of an initializer, over whatever is there.
    fn write_value(&mut self, value: Value, at: u64) -> Result {
        let (ir, ty) = (self.scope.ir, value.ty(self.scope.ir));
        if let Some(width) = width_of(ty) {
            let sum = self.evaluate(value)?;
            self.write_bits(at, width, sum.as_number().unwrap_or(0));
            self.addresses.remove(&(at / 8));
            if sum.as_number().is_none() {
                let needed = if sum.minus.is_some() { 32 } else { 64 };
                ensure!(width == needed, "holds an address as `{ty}`, which a linker cannot");
                self.addresses.insert(at / 8, sum);
            }
            return Ok(());
        }
        // A long chain of insertions is read from its end, so that no step is ever copied.
        let (mut insertions, mut filled, mut base) = (Vec::new(), HashSet::default(), value);
        while let Some(op) = base.defining_op(ir) {
            let position = if let Some(insertion) = op.dyn_cast::<InsertValueOp>(ir) {
                insertion.position(ir).to_vec()
            } else if let Some(insertion) = op.dyn_cast::<InsertElementOp>(ir) {
                let lane = self.evaluate(insertion.position(ir))?.as_number();
                let lane = lane.filter(|&lane| lane < part_count(ty).unwrap_or(0).into());
                vec![lane.ok_or_else(|| op.error(ir, "needs a position in the vector"))? as i64]
            } else {
                break;
            };
            let offset = position.iter().try_fold((ty, at), |(ty, at), &index| {
                self.shapes.part(ty, index as u64).map(|(part, offset)| (part, at + offset))
            })?;
            if filled.insert(position) {
                insertions.push((op.operand(ir, 1), offset.1));
            }
            base = op.operand(ir, 0);
        }
        self.clear(at, self.shapes.layout(ty)?.size());
        match base.defined_by::<ConstantOp>(ir) {
            Some(constant) => self.write_attr(constant.value(ir), ty, at)?,
            None => _ = self.evaluate(base)?,
        }
        let mut insertions = insertions.into_iter().rev();
        insertions.try_for_each(|(part, at)| recurse(|| self.write_value(part, at)))
    }

    fn evaluate(&mut self, value: Value) -> Result<Sum> {
        let ir = self.scope.ir;
        if let Some(&known) = self.evaluated.get(&value) {
            return Ok(known);
        }
        let Some(op) = value.defining_op(ir) else { bail!("has an initializer with arguments") };
        let sum = recurse(|| self.evaluate_op(op)).map_err(|error| op.blame(ir, error))?;
        let mut sum = sum.ok_or_else(|| op.error(ir, "cannot be computed in an initializer"))?;
        sum.bits &= ones(width_of(value.ty(ir)).unwrap_or(128));
        self.evaluated.insert(value, sum);
        Ok(sum)
    }

    fn evaluate_op(&mut self, op: Op) -> Result<Option<Sum>> {
        let (ir, symbols) = (self.scope.ir, self.scope.symbols);
        let (name, ty) = (op.name(ir).as_str(), op.result(ir, 0).ty(ir));
        if matches!(name, "llvm.mlir.zero" | "llvm.mlir.undef" | "llvm.mlir.poison") {
            return Ok(Some(Sum::default()));
        }
        let Some(width) = width_of(ty) else { return Ok(None) };
        if let Some(constant) = op.dyn_cast::<ConstantOp>(ir) {
            return Ok(Some(Sum::number(number(constant.value(ir), ty)?)));
        }
        if let Some(block) = op.dyn_cast::<BlockAddressOp>(ir) {
            return Ok(Some(Sum::number(block_number(block.block_addr(ir).tag()))));
        }
        if let Some(name) = symbol_of(ir, op) {
            let symbol = symbols.find(name)?;
            let is_fixed = symbols.list[symbol].kind != Kind::ThreadLocal;
            return Ok(is_fixed.then_some(Sum { plus: Some(symbol), ..Sum::default() }));
        }
        let mut operands = Vec::new();
        for operand in op.operands(ir) {
            let Some(width) = width_of(operand.ty(ir)) else { return Ok(None) };
            operands.push((self.evaluate(operand)?, width));
        }
        if let Some(gep) = op.dyn_cast::<GepOp>(ir) {
            let displacement = self.shapes.displacement(ir, gep)?;
            let mut indices = displacement.scaled.iter().zip(&operands[1..]);
            let offset = indices.try_fold(displacement.constant, |sum, (&(_, stride), index)| {
                let index = sign_extended(index.0.as_number()?, index.1) as u64;
                Some(sum.wrapping_add(index.wrapping_mul(stride)))
            });
            return Ok(offset.and_then(|offset| operands[0].0.add(Sum::number(offset.into()))));
        }
        Ok(fold(name, &operands, width))
    }
}

/// The result of an integer op on operands with their widths.
fn fold(name: &str, operands: &[(Sum, u32)], width: u32) -> Option<Sum> {
    let name = name.strip_prefix("llvm.")?;
    let (a, b) = match (name, operands) {
        ("add", &[(a, _), (b, _)]) => return a.add(b),
        ("sub", &[(a, _), (b, _)]) => return a.add(b.negated()),
        ("bitcast" | "addrspacecast" | "inttoptr" | "ptrtoint" | "trunc" | "zext", &[(a, old)]) => {
            return (width <= old || a.as_number().is_some()).then_some(a);
        }
        ("sext", &[(a, old)]) => return Some(Sum::number(sign_extended(a.as_number()?, old))),
        (_, &[(a, _), (b, _)]) => (a.as_number()?, b.as_number()?),
        _ => return None,
    };
    Some(Sum::number(match name {
        "mul" => a.wrapping_mul(b),
        "and" => a & b,
        "or" => a | b,
        "xor" => a ^ b,
        "shl" => a.wrapping_shl(b as u32),
        "lshr" => a.wrapping_shr(b as u32),
        _ => return None,
    }))
}

/// How many fields, elements or lanes a type has, unless it is a scalar.
fn part_count(ty: Type<'_>) -> Option<u64> {
    let fields = || Some(ty.dyn_cast::<StructType>()?.body()?.elements.len() as u64);
    let lanes = || ty.dyn_cast::<VectorType>()?.num_elements();
    ty.dyn_cast().map(ArrayType::num_elements).or_else(fields).or_else(lanes)
}

/// The numbers in an elements attribute, where a complex one counts as two.
struct Numbers<'c> {
    ty: Type<'c>,
    width: u32,
    /// They start again after the last, which is how a splat is stored.
    data: Cow<'c, [u8]>,
    count: u64,
    taken: u64,
}

impl<'c> Numbers<'c> {
    /// There are none if they cannot fit in `size` bytes.
    fn of(value: Attribute<'c>, size: u64) -> Option<Self> {
        let shape = value.dyn_cast::<ElementsAttr>()?.shaped_type();
        let (ty, parts) = match shape.element_type().dyn_cast::<ComplexType>() {
            Some(complex) => (complex.element_type(), 2),
            None => (shape.element_type(), 1),
        };
        let count = shape.num_elements()?.checked_mul(parts).filter(|count| count / 8 <= size)?;
        let width = width_of(ty)?;
        let each = u64::from(width.div_ceil(8));
        let data = if let Some(dense) = value.dyn_cast::<DenseElementsAttr>() {
            dense.data().into()
        } else if let Some(sparse) = value.dyn_cast() {
            densify(sparse, (parts * each) as usize)?.into()
        } else {
            let data = value.dyn_cast::<DenseResourceElementsAttr>()?.data()?;
            (data.len() as u64 == count * each).then_some(data)?.into()
        };
        Some(Self { ty, width, data, count, taken: 0 })
    }

    fn is_splat(&self) -> bool {
        self.data.len() == self.width.div_ceil(8) as usize
    }

    fn take(&mut self) -> u128 {
        let start = self.taken * u64::from(self.width.div_ceil(8)) % self.data.len() as u64;
        self.taken += 1;
        read_bits(&self.data, start * 8, self.width)
    }

    /// The next `count` as they are stored, if that takes `size` bytes.
    fn take_bytes(&mut self, count: u64, size: u64) -> Option<&[u8]> {
        let each = u64::from(self.width.div_ceil(8));
        let rest = self.data.get((self.taken * each) as usize..)?;
        let bytes = rest.get(..size as usize).filter(|_| count * each == size)?;
        self.taken += count;
        Some(bytes)
    }
}

/// The data of all elements, each of `size` bytes. Of two values for one place, the first counts.
fn densify(sparse: SparseElementsAttr<'_>, size: usize) -> Option<Vec<u8>> {
    let (shape, count) = (sparse.ty().shape(), sparse.ty().num_elements()? as usize);
    let values = sparse.values().dyn_cast::<DenseElementsAttr>()?.data().chunks_exact(size).cycle();
    let rows = if sparse.indices().is_splat() { 1 } else { usize::MAX }.min(sparse.num_values());
    let mut coordinates = sparse.indices().values::<i64>()?;
    let (mut data, mut filled) = (vec![0; count * size], HashSet::default());
    for value in values.take(rows) {
        let index = shape.iter().zip(&mut coordinates).fold(0, |index, (len, at)| index * len + at);
        if filled.insert(index) {
            data[index as usize * size..][..size].copy_from_slice(value);
        }
    }
    Some(data)
}
