use dialekt::prelude::*;

#[pass(name = "tidy up", statistic(moved = "Moved", moved = "Moved again"), skip)]
#[derive(Default)]
pub struct Tidy {
    #[option(defualt = 3, positional)]
    depth: usize,
    #[option(name = "depth")]
    height: usize,
    #[option(positional)]
    file: String,
    #[option(skip, name = "cache")]
    cache: Vec<u8>,
}

impl<'c> RunPass<'c> for Tidy {
    fn run_on(&self, _: &mut PassContext<'_, 'c>, _: Op) -> Result {
        Ok(())
    }
}

fn main() {}
