//! A pipeline's text, laid out for reading.

use crate::pass::manager::Step;
use crate::pass::{OptionInfo, PassManager, PipelineEntry};
use std::fmt::{self, Display};

impl<P: PipelineEntry> PassManager<P> {
    /// The number of steps, and then the pipeline's text with one pass on each line, as
    /// `--dump-pass-pipeline` prints it.
    pub fn outline(&self) -> impl Display {
        fmt::from_fn(|f| {
            writeln!(f, "Pass Manager with {} passes:", self.steps.len())?;
            self.write_indented(f, 0)
        })
    }

    fn write_indented(&self, f: &mut fmt::Formatter<'_>, indent: usize) -> fmt::Result {
        write!(f, "{}(", self.anchor.as_deref().unwrap_or("any"))?;
        for (index, step) in self.steps.iter().enumerate() {
            write!(f, "{}\n{:indent$}  ", if index > 0 { "," } else { "" }, "")?;
            match step {
                Step::Nested(nested) => nested.write_indented(f, indent + 2)?,
                Step::Pass(entry) => {
                    f.write_str(entry.as_pass().name())?;
                    OptionInfo::write_values(&entry.as_pass().options(), f)?;
                }
            }
        }
        write!(f, "\n{:indent$})", "")
    }
}
