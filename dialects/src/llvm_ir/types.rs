//! Types: their spelling, the definitions of structs, and the suffixes of intrinsics.

use super::writer::{List, Name, Piece, Writer, quoted};
use crate::llvm::*;
use dialekt::prelude::*;
use dialekt::recurse;
use foldhash::HashMap;

/// LLVM IR spells a literal type in full at each use, so a few aliases can stand for any length.
const MAX_SPELLING: usize = 1 << 24;
const MAX_INTEGER_WIDTH: u32 = 1 << 23;

impl<'c> Piece<'c> for Type<'c> {
    fn write(self, w: &mut Writer<'_, 'c>) {
        if let Some(spelling) = w.spellings.get(&self) {
            return w.out.text.extend_from_slice(spelling);
        }
        let start = w.out.text.len();
        let result = w.spell_type(self, start);
        w.keep_error(w.op, result);
        w.spellings.insert(self, w.out.text[start..].into());
    }
}

/// The spelling and the suffix of a type without parameters.
fn keywords(ty: Type<'_>) -> Option<(&'static str, &'static str)> {
    Some(match ty.dyn_cast().map(FloatType::format) {
        Some(FloatFormat::F16) => ("half", "f16"),
        Some(FloatFormat::BF16) => ("bfloat", "bf16"),
        Some(FloatFormat::F32) => ("float", "f32"),
        Some(FloatFormat::F64) => ("double", "f64"),
        Some(FloatFormat::F80) => ("x86_fp80", "f80"),
        Some(FloatFormat::F128) => ("fp128", "f128"),
        _ if ty.isa::<PpcFp128Type>() => ("ppc_fp128", "ppcf128"),
        _ if ty.isa::<X86AmxType>() => ("x86_amx", "x86amx"),
        _ if ty.isa::<VoidType>() => ("void", "isVoid"),
        _ if ty.isa::<MetadataType>() => ("metadata", "Metadata"),
        _ if ty.isa::<TokenType>() => ("token", "token"),
        _ if ty.isa::<LabelType>() => ("label", "label"),
        _ => return None,
    })
}

/// ` addrspace(1)`, unless the space is the default one.
pub(super) fn address_space<'c>(space: u32) -> impl Piece<'c> {
    (space != 0).then_some((" addrspace(", space, ")"))
}

/// The parts of an array or a vector.
#[derive(Clone, Copy)]
pub(super) struct Sequence<'c> {
    pub len: u64,
    pub element: Type<'c>,
    pub is_scalable: bool,
}

impl<'c> Sequence<'c> {
    pub fn of(ty: Type<'c>) -> Option<Self> {
        let Some(array) = ty.dyn_cast::<ArrayType>() else { return Self::of_vector(ty) };
        Some(Self { len: array.num_elements(), element: array.element_type(), is_scalable: false })
    }

    pub fn of_vector(ty: Type<'c>) -> Option<Self> {
        let vector = ty.dyn_cast::<VectorType>()?;
        let &[len] = vector.shape() else { return None };
        let (element, is_scalable) = (vector.element_type(), vector.is_scalable());
        Some(Self { len: len.cast_unsigned(), element, is_scalable })
    }
}

/// What a struct of this type is made of, if it is one that has a body.
pub(super) fn struct_body(ty: Type<'_>) -> Option<StructBody<'_>> {
    ty.dyn_cast().and_then(StructType::body)
}

impl StructBody<'_> {
    /// What goes around the members, in a type and in a constant.
    pub(super) fn brackets(self) -> (&'static str, &'static str) {
        match (self.is_packed, self.elements.is_empty()) {
            (false, false) => ("{ ", " }"),
            (false, true) => ("{", "}"),
            (true, false) => ("<{ ", " }>"),
            (true, true) => ("<{", "}>"),
        }
    }
}

impl<'c> Writer<'_, 'c> {
    /// Writes a part of the type that begins at the offset `start`.
    fn spell_type(&mut self, ty: Type<'c>, start: usize) -> Result {
        ensure!(
            self.out.text.len() - start < MAX_SPELLING,
            "has a type that takes over 16 MiB to write"
        );
        let part = |w: &mut Self, ty| recurse(|| w.spell_type(ty, start));
        let parts = |w: &mut Self, types: &[Type<'c>]| {
            types.iter().enumerate().try_for_each(|(index, &ty)| {
                w.put((index > 0).then_some(", "));
                part(w, ty)
            })
        };
        if let Some((keyword, _)) = keywords(ty) {
            self.put(keyword);
        } else if let Some(pointer) = ty.dyn_cast::<PointerType>() {
            self.put(("ptr", address_space(pointer.address_space())));
        } else if let Some(width @ 1..=MAX_INTEGER_WIDTH) = ty.dyn_cast().map(IntegerType::width) {
            self.put(("i", width));
        } else if let Some(Sequence { len, element, is_scalable }) = Sequence::of(ty) {
            let (open, close) = if ty.isa::<ArrayType>() { ("[", "]") } else { ("<", ">") };
            self.put((open, is_scalable.then_some("vscale x "), len, " x "));
            part(self, element)?;
            self.put(close);
        } else if let Some(name) = ty.dyn_cast().and_then(StructType::name) {
            self.out.structs.push((ty.cast(), self.op));
            self.put(("%", Name(name)));
        } else if let Some(body) = struct_body(ty) {
            self.put(body.brackets().0);
            parts(self, body.elements)?;
            self.put(body.brackets().1);
        } else if let Some(function) = ty.dyn_cast::<FuncType>() {
            part(self, function.result())?;
            self.put(" (");
            parts(self, function.inputs())?;
            self.put((ellipsis(function), ")"));
        } else if let Some(target) = ty.dyn_cast::<TargetExtType>() {
            self.put((
                "target(",
                quoted(target.name()),
                (!target.types().is_empty()).then_some(", "),
            ));
            parts(self, target.types())?;
            target.integers().iter().for_each(|&integer| self.put((", ", integer)));
            self.put(")");
        } else {
            bail!("uses the type `{ty}`, which LLVM IR does not have");
        }
        Ok(())
    }

    /// Defines a struct, after those that it holds. `is_defined` is false for those that are begun.
    pub fn define_struct(
        &mut self,
        ty: StructType<'c>,
        is_defined: &mut HashMap<StructType<'c>, bool>,
    ) -> Result {
        if let Some(&is_defined) = is_defined.get(&ty) {
            ensure!(is_defined, "uses `{ty}`, which holds itself");
            return Ok(());
        }
        is_defined.insert(ty, false);
        let members = match ty.body() {
            Some(body) => {
                let (open, close) = body.brackets();
                // A cached spelling would hide the structs that it names.
                self.spellings = HashMap::default();
                self.spell((open, List(body.elements.iter().copied()), close))
            }
            None => b"opaque".into(),
        };
        for (member, _) in std::mem::take(&mut self.out.structs) {
            recurse(|| self.define_struct(member, is_defined))?;
        }
        self.put(("%", Name(ty.name().unwrap_or_default()), " = type ", &members[..], "\n"));
        is_defined.insert(ty, true);
        Ok(())
    }
}

/// What ends the parameters of a variadic function.
pub(super) fn ellipsis(function: FuncType<'_>) -> Option<&'static str> {
    function.is_variadic().then_some(if function.inputs().is_empty() { "..." } else { ", ..." })
}

/// Appends the suffix by which the name of an overloaded intrinsic tells a type.
pub(super) fn mangle(ty: Type<'_>, name: &mut Vec<u8>) {
    let numbered = |name: &mut Vec<u8>, prefix: &str, number: u64| {
        name.extend(prefix.bytes().chain(itoa::Buffer::new().format(number).bytes()));
    };
    // Spelling such a type is an error.
    if name.len() > MAX_SPELLING {
        return;
    }
    if let Some((_, suffix)) = keywords(ty) {
        name.extend(suffix.bytes());
    } else if let Some(pointer) = ty.dyn_cast::<PointerType>() {
        numbered(name, "p", pointer.address_space().into());
    } else if let Some(integer) = ty.dyn_cast::<IntegerType>() {
        numbered(name, "i", integer.width().into());
    } else if let Some(Sequence { len, element, is_scalable }) = Sequence::of(ty) {
        let vector = if is_scalable { "nxv" } else { "v" };
        numbered(name, if ty.isa::<ArrayType>() { "a" } else { vector }, len);
        recurse(|| mangle(element, name));
    } else if let Some(identifier) = ty.dyn_cast().and_then(StructType::name) {
        name.extend([b"s_", identifier, b"s"].concat());
    } else if let Some(body) = struct_body(ty) {
        name.extend(b"sl_");
        body.elements.iter().for_each(|&member| recurse(|| mangle(member, name)));
        name.push(b's');
    } else if let Some(target) = ty.dyn_cast::<TargetExtType>() {
        name.extend([b"t", target.name()].concat());
        for &parameter in target.types() {
            name.push(b'_');
            recurse(|| mangle(parameter, name));
        }
        target.integers().iter().for_each(|&integer| numbered(name, "_", integer.into()));
        name.push(b't');
    }
}
