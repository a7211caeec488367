//! The target: x86-64 with the System V calling convention, ELF and the GNU C library.

use super::Destination;
use super::shapes::{Leaf, Scalar, Shape};
use crate::llvm::{CConv, PointerType};
use cranelift_codegen::binemit::Reloc;
use cranelift_codegen::ir::types::{F32, F64, I8X16, I32, I64};
use cranelift_codegen::ir::{
    self as clif, AbiParam, ArgumentPurpose, InstBuilder, MemFlagsData, condcodes::IntCC,
};
use cranelift_codegen::isa::{CallConv, OwnedTargetIsa};
use cranelift_codegen::settings::{self, Configurable};
use cranelift_frontend::FunctionBuilder;
use dialekt::data_layout::{DataLayout, LayoutEntry};
use dialekt::prelude::*;
use smallvec::SmallVec;
use std::sync::Arc;

/// Where the runtime functions are that the process may lack.
pub(super) const SYSTEM_LIBRARIES: [&str; 2] = ["libm.so.6", "libgcc_s.so.1"];

/// The calling conventions that are compiled as C's.
pub(super) const CONVENTIONS: [CConv; 4] = [CConv::C, CConv::Fast, CConv::Cold, CConv::X64SysV];

/// The relocation for 32 bits that hold the distance from themselves to a symbol.
pub(super) const RELATIVE: Reloc = Reloc::X86PCRel4;

/// What the stack pointer is aligned to.
pub(super) const STACK_ALIGNMENT: u64 = 16;

const INTEGER_REGISTERS: usize = 6;
const FLOAT_REGISTERS: usize = 8;

pub(super) fn isa(destination: Destination) -> Result<OwnedTargetIsa> {
    ensure!(
        cfg!(all(target_arch = "x86_64", target_os = "linux")),
        "native code is only available on x86-64 Linux"
    );
    let is_object = destination == Destination::ObjectFile;
    let switch = |is_on| if is_on { "true" } else { "false" };
    let mut flags = settings::builder();
    for (name, value) in [
        // The optimizer knows nothing of `volatile` and `setjmp`.
        ("opt_level", "none"),
        ("enable_verifier", switch(cfg!(debug_assertions))),
        ("is_pic", switch(is_object)),
        ("tls_model", "elf_gd"),
        ("enable_llvm_abi_extensions", "true"),
        // A large frame must not step over the guard page.
        ("enable_probestack", "true"),
        ("probestack_strategy", "inline"),
        ("unwind_info", "false"),
    ] {
        flags.set(name, value).map_err(Error::new)?;
    }
    let mut processor = cranelift_native::builder_with_options(!is_object).map_err(Error::new)?;
    processor.enable("has_cmpxchg16b").map_err(Error::new)?;
    processor.finish(settings::Flags::new(flags)).map_err(Error::new)
}

/// This target's layout, with what the module says on top. It is an error to say another target.
pub(super) fn data_layout<'c>(ir: &Ir<'c>, module: Op) -> Result<DataLayout<'c>> {
    let ctx = ir.context();
    if let Some(triple) = module.attr::<StringAttr>(ir, "llvm.target_triple") {
        let text = String::from_utf8_lossy(triple.bytes());
        let is_ours = text.is_empty() || text.starts_with("x86_64") && !text.contains("windows");
        ensure!(is_ours, "is for the target {triple}, but native code is for x86-64 Linux");
    }
    let assembly = module.attr::<ArrayAttr>(ir, "llvm.module_asm");
    ensure!(
        assembly.is_none_or(|lines| lines.values().is_empty()),
        "holds assembly, which Cranelift cannot compile"
    );
    let stated = DataLayout::of(ir, module)?;
    ensure!(
        !stated.is_big_endian() && stated.layout(PointerType::get(ctx))?.bits == 64,
        "has a data layout that is not little-endian with pointers of 64 bits, as native code is"
    );
    let aligned_to_size = [64, 128].map(|width: u32| {
        let numbers = VectorType::get(&[1], IntegerType::get(ctx, 64));
        let alignment = DenseElementsAttr::get(numbers, &[i64::from(width)]);
        LayoutEntry::of_type(IntegerType::get(ctx, width), alignment)
    });
    let stated = stated.type_entries::<Type>().map(|(ty, value)| LayoutEntry::of_type(ty, value));
    Ok(DataLayout::new(ctx).with(aligned_to_size).with(stated))
}

/// The section for the address of a constructor or a destructor.
pub(super) fn hook_section(is_destructor: bool, priority: i64) -> String {
    let name = if is_destructor { ".fini_array" } else { ".init_array" };
    if priority >= 65535 { name.into() } else { format!("{name}.{:05}", priority.max(0)) }
}

/// Code that calls a variadic function, whose address is at `offset` among the stack arguments.
///
/// Such a function reads from `al` how many float registers may hold arguments, and Cranelift
/// cannot set that.
pub(super) fn trampoline(offset: u32) -> Vec<u8> {
    let move_to_al = [0xB0, FLOAT_REGISTERS as u8];
    let jump_through_stack = [0xFF, 0xA4, 0x24];
    let past_return_address = offset + 8;
    [&move_to_al[..], &jump_through_stack, &past_return_address.to_le_bytes()].concat()
}

/// The type whose values carry a leaf's bits in a call, unless it is passed as it is.
pub(super) fn carrier(leaf: Leaf) -> Option<clif::Type> {
    match (leaf.scalar, leaf.lanes) {
        (Scalar::Half(_), 1) => Some(F32),
        (scalar, 1) => (scalar.width() > 64).then_some(I64),
        (scalar, _) => Some(if matches!(scalar.width(), 8 | 16 | 32 | 64) { I8X16 } else { I64 }),
    }
}

/// An argument or a result, with what its attributes say.
pub(super) struct Parameter {
    pub shape: Arc<Shape>,
    pub is_signed: bool,
    /// For `byval`, the size and the alignment of what the pointer points to.
    pub copied: Option<(u32, u64)>,
}

impl Parameter {
    /// The pieces of each leaf: their type and their number.
    fn pieces(&self) -> impl Iterator<Item = (AbiParam, usize)> {
        self.shape.leaves.iter().map(|&leaf| match (carrier(leaf), leaf.scalar.held_as()) {
            (Some(ty), _) => (AbiParam::new(ty), leaf.bits().div_ceil(ty.bits()) as usize),
            (None, ty) if ty.is_int() && self.is_signed => (AbiParam::new(ty).sext(), 1),
            (None, ty) if ty.bits() < 32 => (AbiParam::new(ty).uext(), 1),
            (None, ty) => (AbiParam::new(ty), 1),
        })
    }
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Variadic {
    No,
    /// The call goes through a [`trampoline`].
    Call,
    /// The function takes every register, and the address of the arguments that are left.
    Definition,
}

/// Where arguments go, while they are being placed.
#[derive(Default)]
struct Places {
    /// The pieces in integer registers, in float registers and on the stack.
    lists: [SmallVec<[AbiParam; 8]>; 3],
    /// For each piece, its list and its index there.
    order: SmallVec<[(usize, usize); 8]>,
    stack_size: u32,
}

impl Places {
    const STACK: usize = 2;

    fn push(&mut self, list: usize, piece: AbiParam) {
        self.order.push((list, self.lists[list].len()));
        self.lists[list].push(piece);
    }

    fn push_on_stack(&mut self, piece: AbiParam, size: u32, alignment: u64) {
        if alignment > 8 && !self.stack_size.is_multiple_of(16) {
            self.lists[Self::STACK].push(AbiParam::new(I64));
            self.stack_size += 8;
        }
        self.push(Self::STACK, piece);
        self.stack_size = self.stack_size.saturating_add(size);
    }

    fn place(&mut self, piece: AbiParam, count: usize) {
        let ty = piece.value_type;
        let (list, limit) = if ty.is_int() { (0, INTEGER_REGISTERS) } else { (1, FLOAT_REGISTERS) };
        // The halves of a wide integer stay together.
        let is_pair = ty.is_int() && count == 2;
        let is_split = is_pair && self.lists[list].len() + 2 > limit;
        for index in 0..count {
            if self.lists[list].len() < limit && !is_split {
                self.push(list, piece);
            } else {
                let size = ty.bytes().max(8);
                let alignment = if is_pair && index == 0 { 16 } else { size.into() };
                self.push_on_stack(piece, size, alignment);
            }
        }
    }
}

/// A Cranelift signature that puts arguments and results where LLVM does.
pub(super) struct Convention {
    pub signature: clif::Signature,
    /// The index in the signature of each piece of each argument. The rest is padding.
    ///
    /// The address of a result in memory comes first, and that of a variadic callee last.
    pub positions: SmallVec<[usize; 8]>,
    /// Whether the caller passes the address for the result, since registers cannot hold it.
    pub returns_in_memory: bool,
    /// The bytes of stack and the registers that the arguments take.
    pub stack_size: u32,
    integers: usize,
    floats: usize,
}

impl Convention {
    /// `has_sret` says that the first argument is the address for the result.
    pub fn new(
        arguments: &[Parameter],
        result: Option<&Parameter>,
        has_sret: bool,
        variadic: Variadic,
    ) -> Result<Self> {
        let (mut signature, word) = (clif::Signature::new(CallConv::SystemV), AbiParam::new(I64));
        let results = result.into_iter().flat_map(Parameter::pieces);
        signature.returns.extend(results.flat_map(|(it, count)| std::iter::repeat_n(it, count)));
        let integers = signature.returns.iter().filter(|it| it.value_type.is_int()).count();
        let returns_in_memory = integers > 3 || signature.returns.len() - integers > 2;
        if returns_in_memory || has_sret {
            signature.returns = vec![word];
        }

        let mut places = Places::default();
        places.place(word, returns_in_memory.into());
        for argument in arguments {
            if let Some((size, alignment)) = argument.copied {
                ensure!(
                    alignment <= STACK_ALIGNMENT,
                    "has a `byval` argument that is aligned to more than {STACK_ALIGNMENT} bytes"
                );
                let size = size.next_multiple_of(8);
                let copy = AbiParam::special(I64, ArgumentPurpose::StructArgument(size));
                places.push_on_stack(copy, size, alignment);
            } else {
                argument.pieces().for_each(|(piece, count)| places.place(piece, count));
            }
        }
        ensure!(places.order.len() < 1 << 15, "has arguments that hold more than 32767 scalars");
        let (integers, floats) = (places.lists[0].len(), places.lists[1].len());
        let stack_size = places.stack_size;
        ensure!(stack_size <= 1 << 26, "passes more than 64 MiB of arguments");
        match variadic {
            Variadic::No => {}
            Variadic::Call => places.push(Places::STACK, word),
            Variadic::Definition => {
                let rest = AbiParam::special(I64, ArgumentPurpose::StructArgument(8));
                places.lists[Places::STACK].push(rest);
            }
        }

        // Cranelift uses the stack only once the registers are taken.
        let [mut in_integers, mut in_floats, on_stack] = places.lists;
        let takes_all = variadic == Variadic::Definition;
        if takes_all || on_stack.iter().any(|it| it.value_type.is_int()) {
            in_integers.resize(INTEGER_REGISTERS, word);
        }
        if takes_all || on_stack.iter().any(|it| !it.value_type.is_int()) {
            in_floats.resize(FLOAT_REGISTERS, AbiParam::new(if takes_all { I8X16 } else { F64 }));
        }
        let starts = [0, in_integers.len(), in_integers.len() + in_floats.len()];
        let positions = places.order.iter().map(|&(list, index)| starts[list] + index).collect();
        signature.params = in_integers.into_iter().chain(in_floats).chain(on_stack).collect();
        Ok(Self { signature, positions, returns_in_memory, stack_size, integers, floats })
    }
}

/// The size of a `va_list`. It holds the offsets of the next integer and float among the saved
/// registers, the address of the next argument on the stack, and that of the saved registers.
pub(super) const VA_LIST_SIZE: u64 = 24;

const SAVED_INTEGERS: usize = 8 * INTEGER_REGISTERS;
const SAVED_REGISTERS: usize = SAVED_INTEGERS + 16 * FLOAT_REGISTERS;

/// The memory that [`save_variadic_arguments`] needs.
pub(super) const VARIADIC_AREA_SIZE: u64 = 32 + SAVED_REGISTERS as u64;

/// Fills `area` with the `va_list` that `va_start` copies, and with the registers that it reads.
pub(super) fn save_variadic_arguments(
    builder: &mut FunctionBuilder<'_>,
    convention: &Convention,
    parameters: &[clif::Value],
    area: clif::Value,
) {
    let flags = MemFlagsData::trusted();
    let saved = builder.ins().iadd_imm_s(area, 32);
    let integer_at = |index| (8 * index) as i32;
    let float_at = |index| (SAVED_INTEGERS + 16 * index) as i32;
    for (index, &integer) in
        parameters[..INTEGER_REGISTERS].iter().enumerate().skip(convention.integers)
    {
        builder.ins().store(flags, integer, saved, integer_at(index));
    }
    for index in convention.floats..FLOAT_REGISTERS {
        builder.ins().store(flags, parameters[INTEGER_REGISTERS + index], saved, float_at(index));
    }
    let next_integer = builder.ins().iconst(I32, i64::from(integer_at(convention.integers)));
    let next_float = builder.ins().iconst(I32, i64::from(float_at(convention.floats)));
    let on_stack = parameters[parameters.len() - 1];
    for (value, offset) in [(next_integer, 0), (next_float, 4), (on_stack, 8), (saved, 16)] {
        builder.ins().store(flags, value, area, offset);
    }
}

/// Advances a `va_list` past a scalar of at most 64 bits, and gives its address.
pub(super) fn next_variadic_argument(
    builder: &mut FunctionBuilder<'_>,
    list: clif::Value,
    scalar: Scalar,
) -> clif::Value {
    let flags = MemFlagsData::trusted();
    let (field, step, end) = match scalar {
        Scalar::Int(_) => (0, 8, SAVED_INTEGERS),
        _ => (4, 16, SAVED_REGISTERS),
    };
    let offset = builder.ins().uload32(flags, list, field);
    let [on_stack, saved] = [8, 16].map(|field| builder.ins().load(I64, flags, list, field));
    let is_saved = builder.ins().icmp_imm_u(IntCC::UnsignedLessThan, offset, end as i64);

    let next_offset = builder.ins().iadd_imm_s(offset, step);
    let next_offset = builder.ins().select(is_saved, next_offset, offset);
    builder.ins().istore32(flags, next_offset, list, field);
    let next_on_stack = builder.ins().iadd_imm_s(on_stack, 8);
    let next_on_stack = builder.ins().select(is_saved, on_stack, next_on_stack);
    builder.ins().store(flags, next_on_stack, list, 8);

    let in_register = builder.ins().iadd(saved, offset);
    builder.ins().select(is_saved, in_register, on_stack)
}
