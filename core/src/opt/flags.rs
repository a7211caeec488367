//! A tool's own flags, which prepare each context.

use super::{Opt, read_file};
use crate::text::Source;
use crate::{Context, Result};
use std::ffi::OsString;
use std::path::Path;

type Apply = Box<dyn Fn(&Context, Source<'_>) -> Result + Send + Sync>;

pub(super) struct Flag {
    pub(super) name: String,
    pub(super) help: String,
    pub(super) names_file: bool,
    apply: Apply,
}

impl Opt {
    /// Adds the flag `--NAME=VALUE`. For each use of it, `apply` prepares each context, after the
    /// [`setup`](Self::setup) steps. An error stops the run.
    #[must_use]
    pub fn flag(
        self,
        name: &str,
        help: &str,
        apply: impl Fn(&Context, &str) -> Result + Send + Sync + 'static,
    ) -> Self {
        self.with_flag(name, help, false, Box::new(move |ctx, value| apply(ctx, value.text)))
    }

    /// Like [`flag`](Self::flag), for `--NAME=FILE`. The file is read once, and an error in it is
    /// shown with its line.
    #[must_use]
    pub fn file_flag(
        self,
        name: &str,
        help: &str,
        apply: impl Fn(&Context, Source<'_>) -> Result + Send + Sync + 'static,
    ) -> Self {
        self.with_flag(name, help, true, Box::new(apply))
    }

    fn with_flag(mut self, name: &str, help: &str, names_file: bool, apply: Apply) -> Self {
        self.flags.retain(|other| other.name != name);
        self.flags.push(Flag { name: name.into(), help: help.into(), names_file, apply });
        self
    }
}

/// One use of a flag, with its value or the text of its file.
pub(super) struct FlagUse<'a> {
    flag: &'a Flag,
    pub(super) name: String,
    pub(super) text: String,
}

impl<'a> FlagUse<'a> {
    pub(super) fn read(flag: &'a Flag, value: &OsString) -> Result<Self> {
        if flag.names_file {
            let path = Path::new(value);
            return Ok(Self { flag, name: path.display().to_string(), text: read_file(path)? });
        }
        let name = format!("--{}", flag.name);
        Ok(Self { flag, text: Source::decode(&name, value.as_encoded_bytes().to_vec())?, name })
    }

    pub(super) fn apply(&self, ctx: &Context) -> Result {
        (self.flag.apply)(ctx, Source::new(&self.name, &self.text))
    }
}
