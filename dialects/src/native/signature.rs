//! The Rust types that stand for the types of functions.

use crate::llvm::{FuncOp, PointerType, VoidType};
use dialekt::prelude::*;
use std::fmt;

/// The type of an argument or a result, as far as Rust can name it.
#[derive(Clone, Copy, PartialEq)]
pub enum ValueType {
    Void,
    Integer { width: u32, is_signed: bool },
    Float { width: u32 },
    Pointer,
    Other,
}

impl ValueType {
    fn of(ty: Type<'_>, attrs: &[NamedAttribute<'_>]) -> Self {
        let has = |name: &str| attrs.iter().any(|attr| attr.name.bytes() == name.as_bytes());
        match ty.dyn_cast().map(FloatType::format) {
            Some(FloatFormat::F32) => Self::Float { width: 32 },
            Some(FloatFormat::F64) => Self::Float { width: 64 },
            _ if ty.isa::<VoidType>() => Self::Void,
            _ if ty.isa::<PointerType>() && !has("llvm.byval") => Self::Pointer,
            _ => ty.dyn_cast::<IntegerType>().map_or(Self::Other, |integer| Self::Integer {
                width: integer.width(),
                is_signed: has("llvm.signext"),
            }),
        }
    }

    fn signless(self) -> Self {
        match self {
            Self::Integer { width, .. } => Self::Integer { width, is_signed: false },
            other => other,
        }
    }
}

impl fmt::Display for ValueType {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Void => f.write_str("void"),
            Self::Integer { width, .. } => write!(f, "i{width}"),
            Self::Float { width } => write!(f, "f{width}"),
            Self::Pointer => f.write_str("ptr"),
            Self::Other => f.write_str("<no Rust type>"),
        }
    }
}

/// The type of a function, as far as Rust can name it.
#[derive(Clone)]
pub struct Prototype {
    pub inputs: Vec<ValueType>,
    pub result: ValueType,
}

impl Prototype {
    pub(super) fn of<'c>(ir: &Ir<'c>, function: FuncOp<'c>) -> Self {
        let ty = function.function_type(ir);
        let input = |(index, &ty)| ValueType::of(ty, function.argument_attrs(ir, index));
        let mut inputs: Vec<_> = ty.inputs().iter().enumerate().map(input).collect();
        let is_like_c = super::target::CONVENTIONS.contains(&function.cconv(ir));
        inputs.extend((ty.is_variadic() || !is_like_c).then_some(ValueType::Other));
        Self { inputs, result: ValueType::of(ty.result(), &[]) }
    }

    fn types(&self) -> impl Iterator<Item = ValueType> {
        self.inputs.iter().chain([&self.result]).map(|ty| ty.signless())
    }

    pub(super) fn matches(&self, other: &Self) -> bool {
        self.types().eq(other.types())
    }

    /// Checks a declaration against the Rust function that it will call.
    pub(super) fn verify_host(&self, host: &Self) -> Result {
        ensure!(self.matches(host), "has the type `{self}`, but the host function has `{host}`");
        // Rust counts on the caller to widen a narrow argument.
        for (index, (&declared, &given)) in self.inputs.iter().zip(&host.inputs).enumerate() {
            if let ValueType::Integer { width: ..32, is_signed } = given {
                let (verb, sign) =
                    if is_signed { ("needs", "signed") } else { ("cannot have", "unsigned") };
                ensure!(
                    declared == given,
                    "{verb} `llvm.signext` on argument #{index}, which the host function takes as {sign}"
                );
            }
        }
        Ok(())
    }
}

impl fmt::Display for Prototype {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let inputs: Vec<_> = self.inputs.iter().map(ValueType::to_string).collect();
        write!(f, "{} ({})", self.result, inputs.join(", "))
    }
}

/// The traits below cannot be implemented elsewhere, since these cannot be named there.
mod sealed {
    pub trait Value {
        const TYPE: super::ValueType;
    }

    pub trait Function {
        fn prototype() -> super::Prototype;
    }

    pub trait Host: Function {
        fn address(self) -> usize;
    }
}

/// A Rust type that compiled code can return: a [`NativeValue`] or `()`.
#[diagnostic::on_unimplemented(message = "compiled code cannot return `{Self}`")]
pub trait NativeResult: sealed::Value {}

/// A Rust type that compiled code can take: `bool`, an integer, `f32`, `f64` or a raw pointer.
#[diagnostic::on_unimplemented(
    message = "compiled code cannot take `{Self}`",
    note = "it takes `bool`, integers, `f32`, `f64` and raw pointers"
)]
pub trait NativeValue: NativeResult {}

/// The type of a compiled function, written as `fn(i64, f64) -> bool`, with up to 12 arguments.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not the type of a compiled function",
    note = "write it as `fn(i64, *const u8) -> f64`, with numbers and raw pointers"
)]
pub trait Signature: sealed::Function {}

/// A pointer to an `extern "C"` function that compiled code can call.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a pointer to an `extern \"C\"` function of numbers and raw pointers",
    note = "cast a function to its type, as in `print as extern \"C\" fn(i64)`"
)]
pub trait HostFunction: sealed::Host {}

impl sealed::Value for () {
    const TYPE: ValueType = ValueType::Void;
}

impl NativeResult for () {}

macro_rules! native_values {
    ($([$($generic:ident)?] $rust:ty => $ty:expr;)*) => {$(
        impl<$($generic)?> sealed::Value for $rust {
            const TYPE: ValueType = $ty;
        }
        impl<$($generic)?> NativeResult for $rust {}
        impl<$($generic)?> NativeValue for $rust {}
    )*};
    ($($integer:ty),*) => {
        native_values! {$(
            [] $integer => ValueType::Integer { width: Self::BITS, is_signed: Self::MIN != 0 };
        )*}
    };
}

native_values!(i8, i16, i32, i64, i128, isize, u8, u16, u32, u64, u128, usize);
native_values! {
    [] bool => ValueType::Integer { width: 1, is_signed: false };
    [] f32 => ValueType::Float { width: 32 };
    [] f64 => ValueType::Float { width: 64 };
    [T] *const T => ValueType::Pointer;
    [T] *mut T => ValueType::Pointer;
}

/// Invokes a macro with each list of up to 12 arguments, as `name: Type`.
macro_rules! for_each_arity {
    ($each:ident) => {
        for_each_arity!($each [] a A b B c C d D e E f F g G h H i I j J k K l L);
    };
    ($each:ident [$($done:tt)*]) => {
        $each!($($done)*);
    };
    ($each:ident [$($done:tt)*] $name:ident $ty:ident $($rest:tt)*) => {
        $each!($($done)*);
        for_each_arity!($each [$($done)* $name: $ty,] $($rest)*);
    };
}
pub(super) use for_each_arity;

macro_rules! signatures {
    ($($name:ident: $ty:ident,)*) => {
        signatures!(@function [$($ty)*] fn($($ty),*) -> R);
        impl<$($ty: NativeValue,)* R: NativeResult> Signature for fn($($ty),*) -> R {}
        signatures!(@host [$($ty)*] extern "C" fn($($ty),*) -> R);
        signatures!(@host [$($ty)*] unsafe extern "C" fn($($ty),*) -> R);
    };
    (@function [$($ty:ident)*] $function:ty) => {
        impl<$($ty: NativeValue,)* R: NativeResult> sealed::Function for $function {
            fn prototype() -> Prototype {
                Prototype { inputs: vec![$($ty::TYPE),*], result: R::TYPE }
            }
        }
    };
    (@host [$($ty:ident)*] $function:ty) => {
        signatures!(@function [$($ty)*] $function);
        impl<$($ty: NativeValue,)* R: NativeResult> sealed::Host for $function {
            fn address(self) -> usize {
                (self as *const ()).expose_provenance()
            }
        }
        impl<$($ty: NativeValue,)* R: NativeResult> HostFunction for $function {}
    };
}

for_each_arity!(signatures);
