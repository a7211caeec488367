//! LLVM's own spelling of a data layout, as in `llvm.data_layout = "e-m:e-i64:64-n32:64-S128"`.

use super::{Llvm, PointerType, StructBody, StructType};
use crate::dlti::FunctionPointerAlignmentAttr;
use dialekt::data_layout::{DescribesTarget, LayoutEntry};
use dialekt::prelude::*;

/// The name under which a module holds its data layout as a string.
pub const DATA_LAYOUT: &str = "llvm.data_layout";

/// Sizes and address spaces have 24 bits in LLVM.
const NUMBER_LIMIT: u32 = 1 << 24;

impl<'c> DescribesTarget<'c> for Llvm {
    fn layout_entries(self, attr: NamedAttribute<'c>) -> Result<Vec<LayoutEntry<'c>>> {
        if attr.name.bytes() != DATA_LAYOUT.as_bytes() {
            return Ok(Vec::new());
        }
        let Some(text) = attr.value.dyn_cast().and_then(StringAttr::as_str) else {
            bail!("needs a string as `{DATA_LAYOUT}`, not `{}`", attr.value);
        };
        let entry = |part| {
            read_part(attr.value.context(), part).map_err(|error| {
                error.prefixed(format_args!("has the bad part {part:?} in `{DATA_LAYOUT}`: "))
            })
        };
        let parts = text.split('-').filter(|_| !text.is_empty());
        parts.filter_map(|part| entry(part).transpose()).collect()
    }
}

fn number(text: &str) -> Result<u32> {
    let is_plain = text.bytes().all(|byte| byte.is_ascii_digit());
    let number = text.parse().ok().filter(|&number| is_plain && number < NUMBER_LIMIT);
    number.ok_or_else(|| Error::new(format_args!("expected a number below 2^24, found {text:?}")))
}

fn positive(text: &str) -> Result<u32> {
    let size = number(text)?;
    ensure!(size > 0, "this number cannot be 0");
    Ok(size)
}

fn alignment(text: &str) -> Result<u32> {
    let bits = number(text)?;
    ensure!(
        (8..1 << 16).contains(&bits) && bits.is_power_of_two(),
        "an alignment is a power of two from 8 to 32768 bits, not {bits}"
    );
    Ok(bits)
}

/// The required alignment, and the preferred one, which may be left out.
fn alignments(texts: &[&str], read: fn(&str) -> Result<u32>) -> Result<[u32; 2]> {
    let (&[required] | &[required, _]) = texts else { bail!("expected one or two alignments") };
    let bits = [read(required)?, read(texts[texts.len() - 1])?];
    ensure!(bits.is_sorted(), "the preferred alignment is below the required one");
    Ok(bits)
}

fn alignment_or_none(text: &str) -> Result<u32> {
    if text == "0" { Ok(0) } else { alignment(text) }
}

fn numbers_entry<'c>(ty: impl Into<Type<'c>>, numbers: &[u32]) -> LayoutEntry<'c> {
    let ty = ty.into();
    let shape = VectorType::get(&[numbers.len() as i64], I64::build(ty.context()));
    let numbers: Vec<i64> = numbers.iter().map(|&number| number.into()).collect();
    LayoutEntry::of_type(ty, DenseElementsAttr::get(shape, &numbers))
}

/// `[flags][space][(name)]:size:alignment[:preferred[:index]]`, after the `p`.
fn read_pointer<'c>(ctx: &'c Context, head: &str, fields: &[&str]) -> Result<LayoutEntry<'c>> {
    let space = head.trim_start_matches(['u', 'e']);
    let space = space.strip_suffix(')').and_then(|it| it.split_once('(')).map_or(space, |it| it.0);
    let space = if space.is_empty() { 0 } else { number(space)? };
    ensure!(
        (2..=4).contains(&fields.len()),
        "expected a size and an alignment, and at most two more"
    );
    let size = positive(fields[0])?;
    let [required, preferred] = alignments(&fields[1..fields.len().min(3)], alignment)?;
    let index = fields.get(3).map_or(Ok(size), |text| positive(text))?;
    ensure!(index <= size, "an index cannot be wider than its pointer");
    Ok(numbers_entry(PointerType::get_with(ctx, space), &[size, required, preferred, index]))
}

/// The entry for one part, unless no query depends on it.
fn read_part<'c>(ctx: &'c Context, part: &str) -> Result<Option<LayoutEntry<'c>>> {
    let mut fields = part.split(':');
    let (head, fields) = (fields.next().unwrap_or_default(), fields.collect::<Vec<_>>());
    let Some((letter, rest)) = head.split_at_checked(1) else { bail!("expected a letter") };
    let text = |name, value| LayoutEntry::named(name, StringAttr::get(ctx, value));
    let integer = |name, value: u32| LayoutEntry::named(name, i64::from(value).to_attr(ctx));
    Ok(Some(match (letter, rest, &fields[..]) {
        ("e", "", []) => text("dlti.endianness", "little"),
        ("E", "", []) => text("dlti.endianness", "big"),
        ("m", "", [mode @ ("e" | "l" | "o" | "m" | "x" | "w" | "a")]) => {
            text("dlti.mangling_mode", mode)
        }
        ("S", _, []) => integer("dlti.stack_alignment", alignment(rest)?),
        ("P", _, []) => integer("dlti.program_memory_space", number(rest)?),
        ("G", _, []) => integer("dlti.global_memory_space", number(rest)?),
        ("A", _, []) => integer("dlti.alloca_memory_space", number(rest)?),
        ("F", _, []) if let Some(bits) = rest.strip_prefix(['i', 'n']) => LayoutEntry::named(
            "dlti.function_pointer_alignment",
            FunctionPointerAlignmentAttr::get(ctx, alignment(bits)?.into(), rest.starts_with('n')),
        ),
        ("n", "i", [_, ..]) => {
            return fields.iter().try_fold(None, |_, it| positive(it).and(Ok(None)));
        }
        ("n", ..) => {
            let widths =
                [rest].into_iter().chain(fields).map(|it| positive(it).map(u32::cast_signed));
            let widths = DenseI32ArrayAttr::get(ctx, &widths.collect::<Result<Vec<_>>>()?);
            LayoutEntry::named("dlti.legal_int_widths", widths)
        }
        ("p", ..) => read_pointer(ctx, rest, &fields)?,
        ("a", "" | "0", _) => numbers_entry(
            StructType::literal(ctx, StructBody { elements: &[], is_packed: false })?,
            &alignments(&fields, alignment_or_none)?,
        ),
        ("i" | "f" | "v", ..) => {
            use FloatFormat::{F16, F32, F64, F80, F128};
            let (width, bits) = (positive(rest)?, alignments(&fields, alignment)?);
            ensure!(head != "i8" || bits[0] == 8, "`i8` must be aligned to 8 bits");
            let float = [F16, F32, F64, F80, F128].into_iter().find(|it| it.width() == width);
            match (letter, float) {
                ("i", _) => numbers_entry(IntegerType::get(ctx, width), &bits),
                ("v", _) => numbers_entry(VectorType::get(&[width.into()], I1::build(ctx)), &bits),
                (_, Some(format)) => numbers_entry(FloatType::get(ctx, format), &bits),
                (_, None) => return Ok(None),
            }
        }
        ("s", ..) => return Ok(None),
        _ => bail!("LLVM's data layouts have no such part"),
    }))
}
