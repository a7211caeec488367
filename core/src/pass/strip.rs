use super::{PassContext, RunPass};
use crate::builtin::Location;
use crate::ir::{Dominance, Op, Value};
use crate::{Result, pass};

/// Make every location unknown.
#[pass(name = "strip-debuginfo")]
#[derive(Clone, Copy, Debug)]
pub struct StripDebugInfo;

impl<'c> RunPass<'c> for StripDebugInfo {
    fn run_on(&self, cx: &mut PassContext<'_, 'c>, root: Op) -> Result {
        cx.preserve::<Dominance>();
        let unknown = Location::unknown(cx.context());
        for op in root.post_order(cx) {
            let blocks = op.regions(cx).iter().flat_map(|region| region.blocks(cx));
            let arguments: Vec<Value> = blocks.flat_map(|block| block.arguments(cx)).collect();
            arguments.into_iter().for_each(|argument| cx.set_value_location(argument, unknown));
            cx.set_location(op, unknown);
        }
        Ok(())
    }
}
