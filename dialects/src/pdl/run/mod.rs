//! Turns `pdl.pattern` ops into patterns that run.
//!
//! A pattern is compiled once, into steps that match and actions that rewrite. Both work on a
//! frame, which has a slot for each handle in the order in which the handles get their values.

mod actions;
mod edit;
mod matcher;
mod natives;
mod pass;
mod planner;

pub use natives::{Handle, Natives};
pub use pass::ApplyPdl;

use super::{PatternOp, Pdl, RewriteOp};
use dialekt::prelude::*;
use dialekt::text::Source;
use std::collections::HashSet;
use std::sync::Mutex;

/// The place of a handle in a [`Frame`].
type Slot = usize;

type Frame<'c> = smallvec::SmallVec<[Handle<'c>; 16]>;

/// Reads a file of `pdl.pattern` ops, and prepares them for [`Greedy`] or any other driver.
pub fn load<'c, 's>(
    ctx: &'c Context,
    source: impl Into<Source<'s>>,
    natives: &Natives,
) -> Result<Patterns<'c>> {
    ctx.load::<Pdl>();
    let mut ir = Ir::new(ctx);
    let module = ir.parse_unverified(source.into())?;
    load_from(&ir, module, natives)
}

/// Verifies `root`, and prepares the patterns in it. They do not need the ops afterwards.
///
/// The error has a fault for each pattern that cannot run.
pub fn load_from<'c>(ir: &Ir<'c>, root: impl Into<Op>, natives: &Natives) -> Result<Patterns<'c>> {
    let (root, mut patterns) = (root.into(), Patterns::new());
    ir.verify(root)?;
    let sources = root.descendants(ir).filter_map(|op| op.dyn_cast::<PatternOp>(ir));
    Error::all(sources.filter_map(|source| add(ir, source, natives, &mut patterns).err()))?;
    Ok(patterns)
}

fn add<'c>(
    ir: &Ir<'c>,
    source: PatternOp<'c>,
    natives: &Natives,
    patterns: &mut Patterns<'c>,
) -> Result {
    let rewrite: RewriteOp = source.body(ir).ops(ir).last().expect("it is verified").cast(ir);
    let mut planner = planner::Planner::new(ir, natives);
    let matcher = planner.matcher(source, rewrite)?;
    let script = planner.script(rewrite)?;
    let name = match (source.sym_name(ir), source.location(ir).position()) {
        (Some(name), _) => FlatSymbolRefAttr::from_name(name).to_string(),
        (None, Some(position)) => format!("pdl.pattern at {position}"),
        (None, None) => "pdl.pattern".into(),
    };
    // A rewrite that has been undone has still made edits, so a driver would come back to it.
    let refused = Mutex::new(HashSet::new());
    let benefit = source.benefit(ir).unsigned_abs().into();
    patterns.add_named(&name, matcher.root_name(), benefit, move |op, rewriter| {
        let frame = matcher.run(rewriter, op).transpose()?;
        let refused = || refused.lock().expect("no user code runs under the lock");
        (!refused().contains(&op)).then_some(())?;
        let location = op.location(rewriter);
        let error = frame.and_then(|frame| script.run(rewriter, op, frame)).err();
        error.map_or(Some(()), |error| {
            refused().insert(op);
            rewriter.emit(error.note(location, "the pattern has matched here"));
            None
        })
    });
    Ok(())
}
