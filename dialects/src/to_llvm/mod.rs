//! Lowering to the `llvm` dialect, with MLIR's memref descriptors and calling convention.
//!
//! [`ConvertToLlvm`] lowers the ready-made dialects, and any other that implements [`LowerToLlvm`].
//! The manual's page `lowering.md` says what each type and op becomes.
//!
//! ```
//! use dialekt::prelude::*;
//!
//! let ctx = Context::new();
//! dialekt_dialects::load_all(&ctx);
//! let mut ir = Ir::new(&ctx);
//! let module = ir.parse("func.func @same(%i: index) -> index { return %i : index }")?;
//! dialekt_dialects::to_llvm::lower_if_needed(&mut ir, module)?;
//! assert!(module.display(&ir).to_string().contains("llvm.func @same(%arg0: i64) -> i64"));
//! # Ok::<(), Error>(())
//! ```

mod arith;
mod constants;
mod control;
mod dialects;
mod elementwise;
mod emit;
mod floats;
mod func;
mod math;
mod memref;
mod symbols;
mod types;
#[cfg(feature = "vector")]
mod vector;

pub use dialects::{AnyLowerToLlvm, LowerToLlvm};
pub use memref::Descriptor;
pub use symbols::{c_string, call_external};

use crate::llvm::Llvm;
use dialekt::context::Dialect;
use dialekt::conversion::reconcile_casts;
use dialekt::data_layout::DataLayout;
use dialekt::pass::PassManager;
use dialekt::prelude::*;

/// Lower to the llvm dialect.
///
/// It converts `func`, `arith`, `cf`, `scf`, `ub`, `memref`, `index`, `math` and `vector.reduction`,
/// and each loaded dialect that implements [`LowerToLlvm`]. The ops of other dialects stay, and
/// casts join them to the rest. After a failure the module is partly lowered, and not valid.
#[pass(on = ModuleOp, depends_on(Llvm))]
#[derive(Clone, Copy, Debug)]
pub struct ConvertToLlvm {
    /// The bits of `index`, or 0 for what the module's data layout says, which is 64 by default.
    #[option(name = "index-bitwidth")]
    pub index_width: u32,
}

impl<'c> RunPass<'c, ModuleOp<'c>> for ConvertToLlvm {
    fn run_on(&self, cx: &mut PassContext<'_, 'c>, root: ModuleOp<'c>) -> Result {
        let ir: &mut Ir<'c> = cx;
        dialects::lower_to_ready_made(ir, *root)?;
        for (module, index) in self.targets(ir, root)? {
            conversion(index).in_parallel().apply_partial(ir, module)?;
        }
        symbols::declare_all(ir, *root)
    }
}

impl ConvertToLlvm {
    /// What `index` becomes in `root`, and before that in each module inside where it differs.
    fn targets<'c>(&self, ir: &Ir<'c>, root: ModuleOp<'c>) -> Result<Vec<(Op, Type<'c>)>> {
        let (ctx, mut targets, mut pending) = (ir.context(), Vec::new(), vec![(*root, None)]);
        while let Some((module, outer)) = pending.pop() {
            let width = match (self.index_width, outer) {
                (0, Some(outer)) if module.discardable_attrs(ir).is_empty() => outer,
                (0, _) => DataLayout::of(ir, module)?.index_width(IndexType::get(ctx))?,
                (width, _) => width,
            };
            if !(8..=64).contains(&width) {
                let reason =
                    format_args!("cannot be lowered: `index` has 8 to 64 bits, not {width}");
                return Err(module.error(ir, reason));
            } else if outer != Some(width) {
                targets.push((module, IntegerType::get(ctx, width).into()));
            }
            let inner = module.children(ir).filter(|op| op.isa::<ModuleOp>(ir));
            pending.extend(inner.map(|inner| (inner, Some(width))));
        }
        targets.reverse();
        Ok(targets)
    }
}

fn conversion(index: Type<'_>) -> Conversion<'_> {
    let (ctx, mut converter) = (index.context(), types::converter(index));
    let joined = dialects::joined(ctx);
    joined.iter().for_each(|(_, dialect)| dialect.add_llvm_types(ctx, &mut converter));

    let mut conversion = Conversion::new(converter);
    conversion.legal_dialect::<Llvm>().legal_op::<ModuleOp>();
    conversion.pattern(types::lower_cast);
    arith::add_to(&mut conversion);
    constants::add_to(&mut conversion);
    control::add_to(&mut conversion);
    floats::add_to(&mut conversion);
    func::add_to(&mut conversion);
    math::add_to(&mut conversion);
    memref::add_to(&mut conversion);
    #[cfg(feature = "vector")]
    vector::add_to(&mut conversion);
    for (name, dialect) in joined {
        dialect.add_llvm_patterns(ctx, conversion.set_dialect_legal(name, false));
    }
    conversion
}

/// Runs [`ConvertToLlvm`] on a module, unless that holds only ops of the `llvm` dialect. It is an
/// error if any other op is left.
pub fn lower_if_needed<'c>(ir: &mut Ir<'c>, module: impl Into<Op>) -> Result {
    let module = module.into();
    // A cast is only the consequence of another op.
    let foreign = |ir: &Ir<'c>| {
        let is_foreign =
            |op: &Op| op.name(ir).dialect_name() != Llvm::NAME && !op.isa::<ModuleOp>(ir);
        let is_cast = |op: &Op| op.isa::<UnrealizedConversionCastOp>(ir);
        let first = module.descendants(ir).find(is_foreign)?;
        module.descendants(ir).find(|op| is_foreign(op) && !is_cast(op)).or(Some(first))
    };
    if foreign(ir).is_none() {
        return Ok(());
    } else if !module.isa::<ModuleOp>(ir) {
        return Err(module.error(ir, "cannot be lowered by itself: lower the module around it"));
    }
    PassManager::new().pass(ConvertToLlvm::default()).run(ir, module)?;
    foreign(ir).map_or(Ok(()), |op| Err(op.error(ir, "has no lowering to the llvm dialect")))
}

/// Remove the casts that undo one another.
///
/// It erases each `builtin.unrealized_conversion_cast` that is unused, or that leads back to values
/// of the types it gives.
#[pass]
#[derive(Clone, Copy, Debug)]
pub struct ReconcileUnrealizedCasts;

impl<'c> RunPass<'c> for ReconcileUnrealizedCasts {
    fn run_on(&self, cx: &mut PassContext<'_, 'c>, root: Op) -> Result {
        reconcile_casts(cx, root);
        Ok(())
    }
}

#[cfg(feature = "opt")]
pub(crate) fn add_to(tool: dialekt::opt::Opt) -> dialekt::opt::Opt {
    tool.pass(ConvertToLlvm::default()).pass(ReconcileUnrealizedCasts)
}
