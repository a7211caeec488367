//! What defining a dialect and working with IR need: `use dialekt::prelude::*`.

pub use crate::builtin::*;
pub use crate::context::{
    AttrConstraint, AttrHandle, Entity, EnumValue, FixedType, Property, TypeConstraint, TypeHandle,
    Verify,
};
pub use crate::conversion::{Conversion, ConversionRewriter, TypeConverter};
pub use crate::interfaces::*;
pub use crate::ir::{
    Block, Builder, Definition, InsertPoint, Ir, IrMap, Op, OpState, OwnedModule, Region,
    SymbolTables, Value, Values, Walk, WalkOrder,
};
pub use crate::number::{ApInt, Float, FloatFormat};
pub use crate::op::traits::{self, *};
pub use crate::op::{
    AsValue, DynamicIndexList, Fold, FoldResult, Folded, InferTypes, IntoValue, MixedIndex, OpName,
    Operand, Output, Successor, Unbuilt, VerifyOp, parse_dynamic_index_list,
    print_dynamic_index_list,
};
pub use crate::pass::{BoundPass, Pass, PassContext, PreparePass, RunPass};
pub use crate::rewrite::{Greedy, Patterns, Rewriter};
pub use crate::storage::{Field, Mutable};
pub use crate::text::{
    Argument, OpParser, OpPrinter, OpSyntax, Parameter, Parser, PrintOptions, Printer, RegionStyle,
    Syntax, TokenKind, ValueName, ValueNames,
};
pub use crate::{
    Attribute, Context, Error, Model, Result, Type, attr_constraint, attr_def, bail, dialect,
    ensure, interface, op, pass, rules, type_constraint, type_def,
};
pub use dialekt_macros::op_shape;
