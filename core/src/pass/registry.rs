//! Passes by name, and the text of pipelines.

use super::pipeline_text::PipelineText;
use super::{
    Canonicalize, ControlFlowSink, Cse, Inline, IntRangeOptimizations, LoopInvariantCodeMotion,
    Pass, PassManager, PassOptions, RemoveDeadValues, Sccp, StripDebugInfo, SymbolDce,
};
use crate::Result;
use crate::text::Source;
use std::sync::Arc;

/// The passes that the text of a pipeline can name.
#[derive(Clone)]
pub struct PassRegistry {
    passes: Vec<Arc<dyn Pass>>,
}

impl Default for PassRegistry {
    fn default() -> Self {
        Self::new()
    }
}

impl PassRegistry {
    /// With the built-in passes.
    pub fn new() -> Self {
        let mut registry = Self { passes: Vec::new() };
        registry.add(Canonicalize::default()).add(Cse).add(Inline::default()).add(SymbolDce);
        registry.add(Sccp).add(IntRangeOptimizations).add(RemoveDeadValues);
        registry.add(LoopInvariantCodeMotion).add(ControlFlowSink).add(StripDebugInfo);
        super::slots::register(&mut registry);
        registry.add(super::Optimize::default());
        registry
    }

    /// Adds a pass. It replaces one of the same name.
    pub fn add(&mut self, pass: impl Pass + 'static) -> &mut Self {
        self.passes.retain(|other| other.name() != pass.name());
        self.passes.push(Arc::new(pass));
        self
    }

    /// The passes, in the order that they were added.
    pub fn passes(&self) -> &[Arc<dyn Pass>] {
        &self.passes
    }

    /// The pass with this name and these options, as in `max-iterations=2 test-convergence`.
    pub fn pass<'s>(&self, name: &str, options: impl Into<Source<'s>>) -> Result<Arc<dyn Pass>> {
        let options = PipelineText::new(options.into());
        let pass = self.find(name).map_err(crate::Error::new)?;
        PassOptions::apply(self, pass, options)
    }

    /// Reads a pipeline such as `builtin.module(func.func(cse, inline{max-iterations=2}))`.
    pub fn pipeline<'s>(&self, text: impl Into<Source<'s>>) -> Result<PassManager> {
        let mut text = PipelineText::new(text.into());
        let (start, name) = text.name();
        if name.is_empty() || !text.eat('(') {
            let message = "expected the op that the pipeline runs on, as in `builtin.module(cse)`";
            return Err(start.error(message));
        }
        let pipeline = self.nested(name, &mut text)?;
        text.expect_end("expected the end of the pipeline")?;
        Ok(pipeline)
    }

    fn find(&self, name: &str) -> Result<&Arc<dyn Pass>, String> {
        self.passes.iter().find(|pass| pass.name() == name).ok_or_else(|| {
            let known: Vec<&str> = self.passes.iter().map(|pass| pass.name()).collect();
            format!("there is no pass `{name}`; the passes are {}", known.join(", "))
        })
    }

    /// What follows `anchor(`.
    fn nested(&self, anchor: &str, text: &mut PipelineText<'_>) -> Result<PassManager> {
        let empty = if anchor == "any" { PassManager::new() } else { PassManager::on(anchor) };
        text.enter()?;
        let pipeline = self.steps(empty, text)?;
        text.leave();
        if text.eat(')') { Ok(pipeline) } else { Err(text.error("expected `,` or `)`")) }
    }

    /// Adds steps that are separated by commas. There may be none.
    pub(super) fn steps(
        &self,
        mut pipeline: PassManager,
        text: &mut PipelineText<'_>,
    ) -> Result<PassManager> {
        if matches!(text.peek(), None | Some(')')) {
            return Ok(pipeline);
        }
        loop {
            let (start, name) = text.name();
            pipeline = if name.is_empty() {
                return Err(start.error("expected the name of a pass or an op"));
            } else if text.eat('(') {
                if name != "any" && !name.contains('.') {
                    let hint = "the options of a pass go in braces";
                    return Err(start.error(format_args!("`{name}` is not an op name; {hint}")));
                }
                pipeline.nest(self.nested(name, text)?)
            } else {
                let pass = self.find(name).map_err(|message| start.error(message))?;
                pipeline.shared_pass(match text.peek() {
                    Some('{') => PassOptions::apply(self, pass, text.enclosed()?)?,
                    _ => pass.clone(),
                })
            };
            if !text.eat(',') {
                return Ok(pipeline);
            }
        }
    }
}

impl std::fmt::Debug for PassRegistry {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_list().entries(self.passes.iter().map(|pass| pass.name())).finish()
    }
}
