use dialekt::prelude::*;

#[pass]
pub struct Tidy {
    seen: std::collections::BTreeSet<u32>,
}

impl<'c> RunPass<'c> for Tidy {
    fn run_on(&self, _: &mut PassContext<'_, 'c>, _: Op) -> Result {
        Ok(())
    }
}

fn main() {}
