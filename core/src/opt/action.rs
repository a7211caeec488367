//! What a tool can do with the module in place of printing it.

use super::Opt;
use crate::builtin::ModuleOp;
use crate::ir::Ir;
use crate::{Result, diagnostic};
use std::collections::BTreeMap;

type Run = Box<dyn Fn(&mut ActionContext<'_, '_>) -> Result + Send + Sync>;

/// A flag that makes the tool translate, compile or run the module in place of printing it. Give it
/// to [`Opt::action`].
#[must_use]
pub struct Action {
    pub(super) name: String,
    pub(super) help: String,
    pub(super) options: Vec<ActionOption>,
    run: Run,
}

pub(super) struct ActionOption {
    pub(super) name: String,
    /// What `--help` calls the value. A switch has none.
    pub(super) value_name: Option<&'static str>,
    pub(super) help: String,
}

impl Action {
    /// The flag `--NAME`. `run` is called after the passes, once for each part of the input. It
    /// fails if it returns or emits an error, and its output is then dropped.
    pub fn new(
        name: &str,
        help: &str,
        run: impl Fn(&mut ActionContext<'_, '_>) -> Result + Send + Sync + 'static,
    ) -> Self {
        Self { name: name.into(), help: help.into(), options: Vec::new(), run: Box::new(run) }
    }

    /// Adds the option `--NAME=VALUE`. Several actions can share an option, by adding it alike.
    pub fn option(self, name: &str, value_name: &'static str, help: &str) -> Self {
        self.with(name, Some(value_name), help)
    }

    /// Adds an option that needs no value.
    pub fn switch(self, name: &str, help: &str) -> Self {
        self.with(name, None, help)
    }

    fn with(mut self, name: &str, value_name: Option<&'static str>, help: &str) -> Self {
        self.options.push(ActionOption { name: name.into(), value_name, help: help.into() });
        self
    }

    pub(super) fn run<'c>(
        &self,
        ir: &mut Ir<'c>,
        module: ModuleOp<'c>,
        options: &OptionValues,
    ) -> Result<Vec<u8>> {
        let ctx = ir.context();
        let mut cx = ActionContext { ir, module, output: Vec::new(), options };
        diagnostic::fail_on_errors(ctx, || (self.run)(&mut cx))?;
        Ok(cx.output)
    }
}

impl Opt {
    /// Adds an action. It replaces one of the same name, and a run can choose only one.
    #[must_use]
    pub fn action(mut self, action: Action) -> Self {
        self.actions.retain(|other| other.name != action.name);
        self.actions.push(action);
        self
    }
}

/// The options that were given, by name. A switch has no values.
pub(super) type OptionValues = BTreeMap<String, Vec<String>>;

/// What an [`Action`] works with.
pub struct ActionContext<'a, 'c> {
    /// The IR, which the action may change.
    pub ir: &'a mut Ir<'c>,
    /// The module after the passes. It is valid.
    pub module: ModuleOp<'c>,
    /// Goes to `-o` or to standard output, byte for byte, once the action has succeeded.
    pub output: Vec<u8>,
    options: &'a OptionValues,
}

impl<'a> ActionContext<'a, '_> {
    /// The last value that was given to an option.
    pub fn value(&self, option: &str) -> Option<&'a str> {
        self.values(option).last().map(String::as_str)
    }

    /// The value of each use of an option, in order.
    pub fn values(&self, option: &str) -> &'a [String] {
        self.options.get(option).map_or(&[], Vec::as_slice)
    }

    /// Whether a switch is on.
    pub fn is_on(&self, switch: &str) -> bool {
        self.options.contains_key(switch)
    }
}
