//! Facts about IR of any dialect, which passes share: control flow, liveness, calls, aliasing, and a
//! dataflow solver.
//!
//! A pass asks for one with `cx.analysis::<Liveness>(op)`, and anything else with
//! `Analyses::new(ir).get::<Liveness>(ir, op)`. Each result has a `display` that uses the names of
//! the printed IR.

mod aliasing;
mod cache;
mod call_graph;
mod cfg;
mod constants;
pub mod dataflow;
mod frontiers;
mod liveness;
mod loops;
mod post_dominance;
mod ranges;

pub use aliasing::{Alias, Aliasing};
pub(crate) use cache::Preserved;
pub use cache::{Analyses, Analysis};
pub use call_graph::CallGraph;
pub(crate) use call_graph::{body_of, callables};
pub use constants::Constants;
pub use frontiers::DominanceFrontiers;
pub use liveness::Liveness;
pub use loops::{Loop, LoopNest};
pub use post_dominance::PostDominance;
pub use ranges::IntRanges;

use crate::ir::{Block, Ir, Op, Region};
use std::fmt::{self, Display};

/// The regions of `root` and of the ops inside, outer ones first.
fn regions_in<'a>(ir: &'a Ir<'_>, root: Op) -> impl Iterator<Item = Region> + 'a {
    root.descendants(ir).flat_map(|op| op.regions(ir)).copied()
}

/// Shows a line for each block inside `root`, under a heading for each region.
fn display_blocks<'a>(
    ir: &'a Ir<'_>,
    root: Op,
    line: impl Fn(&mut fmt::Formatter<'_>, Block) -> fmt::Result + 'a,
) -> impl Display + 'a {
    fmt::from_fn(move |f| {
        for op in root.descendants(ir) {
            for (index, region) in op.regions(ir).iter().enumerate() {
                writeln!(f, "{}, region #{index}", title(ir, op))?;
                for block in region.blocks(ir) {
                    write!(f, "  {}: ", block.display(ir))?;
                    line(f, block)?;
                    writeln!(f)?;
                }
            }
        }
        Ok(())
    })
}

/// An op's name, with that of its symbol if it has one.
fn title<'a>(ir: &'a Ir<'_>, op: Op) -> impl Display + 'a {
    fmt::from_fn(move |f| {
        write!(f, "{}", op.name(ir))?;
        let symbol = op.symbol_name(ir).map(crate::builtin::FlatSymbolRefAttr::from_name);
        symbol.map_or(Ok(()), |symbol| write!(f, " {symbol}"))
    })
}

/// Shows `[a, b]`.
fn list(items: impl Iterator<Item: Display> + Clone) -> impl Display {
    fmt::from_fn(move |f| {
        f.write_str("[")?;
        for (index, item) in items.clone().enumerate() {
            write!(f, "{}{item}", if index > 0 { ", " } else { "" })?;
        }
        f.write_str("]")
    })
}
