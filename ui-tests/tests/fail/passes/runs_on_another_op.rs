use dialekt::prelude::*;

#[pass(on = ModuleOp)]
pub struct Tidy;

impl<'c> RunPass<'c> for Tidy {
    fn run_on(&self, _: &mut PassContext<'_, 'c>, _: Op) -> Result {
        Ok(())
    }
}

fn main() {}
