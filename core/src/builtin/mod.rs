//! The builtin dialect: the types, attributes and locations that every other dialect builds on.
//!
//! ```
//! use dialekt::builtin::{DenseElementsAttr, IntegerType, RankedTensorType};
//! use dialekt::{Attribute, Context};
//!
//! let ctx = Context::new();
//! let ty = RankedTensorType::get(&[2], IntegerType::get(&ctx, 32));
//! let pair = DenseElementsAttr::get(ty, &[3, 4]);
//! assert_eq!(Attribute::parse(&ctx, "dense<[3, 4]> : tensor<2xi32>")?, pair);
//! # Ok::<(), dialekt::Error>(())
//! ```

mod affine;
mod attributes;
mod constraints;
mod dense_array;
mod dictionary;
mod elements;
mod location;
mod memref;
mod numbers;
mod ops;
mod property;
mod resource;
pub(crate) mod scalar;
mod shaped;
mod sparse;
mod types;

pub use affine::*;
pub use attributes::*;
pub use constraints::*;
pub use dense_array::*;
pub use dictionary::*;
pub(crate) use elements::static_len;
pub use elements::*;
pub use location::*;
pub use memref::*;
pub use numbers::*;
pub use ops::*;
pub use resource::*;
pub use scalar::Element;
pub use shaped::*;
pub use sparse::*;
pub use types::*;

crate::dialect! {
    /// The types, attributes and ops that are always there.
    pub Builtin("builtin") {
        types: [
            ComplexType, FloatType, FunctionType, IndexType, IntegerType, MemRefType, NoneType,
            OpaqueType, RankedTensorType, TupleType, UnrankedMemRefType, UnrankedTensorType,
            VectorType,
        ],
        attrs: [
            AffineMapAttr, ArrayAttr, DenseArrayAttr, DenseElementsAttr, DenseResourceElementsAttr,
            DenseStringElementsAttr, DictionaryAttr, DistinctAttr, FloatAttr, IntegerAttr,
            IntegerSetAttr, OpaqueAttr, SparseElementsAttr, StridedLayoutAttr, StringAttr,
            SymbolRefAttr, TypeAttr, UnitAttr,
            CallSiteLoc, FileLoc, FusedLoc, NameLoc, OpaqueLoc, UnknownLoc, UnregisteredLoc,
        ],
        ops: [ModuleOp, UnrealizedConversionCastOp],
        interfaces: [crate::interfaces::Inliner],
        syntax: pure,
    }
}
