//! The options of a pass, as text.

use super::pipeline_text::PipelineText;
use super::{Pass, PassManager, PassOption, PassRegistry};
use crate::{Error, Result};
use std::fmt::{self, Display};
use std::str::FromStr;
use std::sync::Arc;

/// The options of one pass in a pipeline: `key=value`, or only `key`, separated by spaces.
/// A value that has spaces goes in quotes or braces.
pub struct PassOptions<'a> {
    /// Those that have yet to be asked for, with the place of each name.
    given: Vec<(PipelineText<'a>, OptionValue<'a>)>,
    asked: Vec<String>,
}

impl<'a> PassOptions<'a> {
    /// `pass` with the options in `text`.
    pub(super) fn apply(
        registry: &'a PassRegistry,
        pass: &Arc<dyn Pass>,
        text: PipelineText<'a>,
    ) -> Result<Arc<dyn Pass>> {
        let mut options = Self { given: Vec::new(), asked: Vec::new() };
        match positional_option(&**pass, text) {
            Some(name) => options.given.push((text, OptionValue { registry, name, text })),
            None => options.read(registry, text)?,
        }
        let Some(&(first, _)) = options.given.first() else { return Ok(pass.clone()) };
        let configured =
            pass.with_options(&mut options).map_err(|error| error.at(first.position()))?;
        match options.given.first() {
            None => Ok(configured.into()),
            Some((key, value)) => Err(key.error(format_args!(
                "`{}` has no option `{}`; its options are {}",
                pass.name(),
                value.name,
                options.asked.join(", ")
            ))),
        }
    }

    fn read(&mut self, registry: &'a PassRegistry, mut text: PipelineText<'a>) -> Result {
        while text.peek().is_some() {
            let (key, name) = text.name();
            if name.is_empty() {
                return Err(key.error("expected an option; options are separated by spaces"));
            } else if self.given.iter().any(|(_, other)| other.name == name) {
                return Err(key.error(format_args!("the option `{name}` is given twice")));
            }
            let text =
                if text.eat('=') { text.value_until(char::is_whitespace)? } else { text.take(0) };
            self.given.push((key, OptionValue { registry, name, text }));
        }
        Ok(())
    }

    fn take(&mut self, name: &str) -> Option<OptionValue<'a>> {
        self.asked.push(name.into());
        let index = self.given.iter().position(|(_, value)| value.name == name)?;
        Some(self.given.remove(index).1)
    }

    /// The value of an option, if it is given.
    pub fn value<T: PassOption>(&mut self, name: &str) -> Result<Option<T>> {
        self.take(name).map(T::parse).transpose()
    }

    /// Like [`value`](Self::value), for any type that can be read from a string.
    pub fn get<T: FromStr<Err: Display>>(&mut self, name: &str) -> Result<Option<T>> {
        self.take(name).map(OptionValue::parse).transpose()
    }

    /// What goes with the word that an option has, if it is given.
    pub fn choice<T: Copy>(&mut self, name: &str, choices: &[(&str, T)]) -> Result<Option<T>> {
        self.take(name).map(|value| value.choice(choices)).transpose()
    }

    /// An option that is on or off, if it is given. Its name alone turns it on.
    pub fn flag(&mut self, name: &str) -> Result<Option<bool>> {
        self.value(name)
    }

    /// An option that lists passes, as in `cse,canonicalize`, if it is given.
    pub fn pipeline(&mut self, name: &str) -> Result<Option<PassManager>> {
        self.value(name)
    }
}

/// The option that gets all of `text`, unless that starts by setting one by name.
fn positional_option(pass: &dyn Pass, mut text: PipelineText<'_>) -> Option<&'static str> {
    text.peek()?;
    let (options, (_, first)) = (pass.options(), text.name());
    let is_named = options.iter().any(|option| option.name == first) && text.eat('=');
    options.iter().find(|option| option.is_positional && !is_named).map(|option| option.name)
}

/// The text that one option has been given, without the quotes or braces around it.
#[derive(Clone, Copy)]
pub struct OptionValue<'a> {
    registry: &'a PassRegistry,
    name: &'a str,
    text: PipelineText<'a>,
}

impl<'a> OptionValue<'a> {
    /// The text.
    pub fn as_str(self) -> &'a str {
        self.text.rest()
    }

    /// An error at the value.
    pub fn error(self, message: impl Display) -> Error {
        self.text.error(message)
    }

    /// It as a `T`.
    pub fn parse<T: FromStr<Err: Display>>(self) -> Result<T> {
        let (name, text) = (self.name, self.as_str());
        text.parse()
            .map_err(|error| self.error(format_args!("`{name}` cannot be `{text}`: {error}")))
    }

    /// What goes with the word that it is.
    pub fn choice<T: Clone>(self, choices: &[(&str, T)]) -> Result<T> {
        let chosen = choices.iter().find(|choice| choice.0 == self.as_str());
        chosen.map(|choice| choice.1.clone()).ok_or_else(|| {
            let words = choices.iter().map(|choice| choice.0).filter(|word| !word.is_empty());
            let words = words.collect::<Vec<_>>().join(", ");
            self.error(format_args!("`{}` must be one of {words}", self.name))
        })
    }

    /// Its parts between commas.
    pub fn items(mut self) -> Result<Vec<Self>> {
        let mut items = Vec::new();
        while self.text.peek().is_some() {
            let text = self.text.value_until(|c| c == ',' || c.is_whitespace())?;
            items.push(Self { text, ..self });
            if !self.text.eat(',') {
                self.text.expect_end("expected `,`")?;
            }
        }
        Ok(items)
    }

    pub(super) fn pipeline(mut self) -> Result<PassManager> {
        self.text.enter()?;
        let pipeline = self.registry.steps(PassManager::new(), &mut self.text)?;
        self.text.expect_end("expected `,`")?;
        Ok(pipeline)
    }
}

/// One option of a pass, for help and for the text of a pipeline.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct OptionInfo {
    /// Its name.
    pub name: &'static str,
    /// What it means.
    pub description: &'static str,
    /// What its values look like.
    pub hint: String,
    /// The text of its value, if it has one.
    pub value: Option<String>,
    /// Whether its value may be given without its name, as the only one.
    pub is_positional: bool,
}

impl OptionInfo {
    /// An option that has this value.
    pub fn new<T: PassOption>(name: &'static str, description: &'static str, value: &T) -> Self {
        let (description, value) = (description.trim(), value.print().map(|text| quoted(&text)));
        Self { name, description, hint: T::hint(), value, is_positional: false }
    }

    /// The same option, whose value may be given without its name.
    #[must_use]
    pub fn positional(self) -> Self {
        Self { is_positional: true, ..self }
    }

    /// Writes `{key=value ...}`, unless no option has a value.
    pub(super) fn write_values(options: &[Self], f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let assignment =
            |option: &Self| Some(format!("{}={}", option.name, option.value.as_ref()?));
        let assignments: Vec<String> = options.iter().filter_map(assignment).collect();
        if assignments.is_empty() { Ok(()) } else { write!(f, "{{{}}}", assignments.join(" ")) }
    }
}

/// `text` in the quotes or braces that it needs to be read as one value.
pub(super) fn quoted(text: &str) -> String {
    let is_plain = |c: char| !c.is_whitespace() && !",{}()'\"".contains(c);
    match ['"', '\''].into_iter().find(|&quote| !text.contains(quote)) {
        _ if !text.is_empty() && text.chars().all(is_plain) => text.into(),
        Some(quote) => format!("{quote}{text}{quote}"),
        None => format!("{{{text}}}"),
    }
}
