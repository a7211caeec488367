//! `--verify-diagnostics`: comments such as `// expected-error @+1 {{part of the message}}`.

use crate::Error;
use crate::diagnostic::Position;
use crate::text::Source;

struct Expectation<'s> {
    severity: &'s str,
    /// Nothing for `@unknown`.
    line: Option<u32>,
    text: Text<'s>,
    comment: Position,
    is_met: bool,
}

enum Text<'s> {
    Part(&'s str),
    /// `expected-error-re {{plain {{regex}} plain}}`
    Pattern(&'s str, regex_lite::Regex),
}

/// What is wrong, given the error that a run on `source` had, if any.
pub(super) fn check(source: Source<'_>, outcome: Option<&Error>) -> Vec<Error> {
    let (mut expectations, mut problems) = parse(source);
    let messages = outcome.iter().flat_map(|error| error.diagnostics()).flat_map(|error| {
        let notes = error.notes.iter().map(|note| ("note", &note.message, &note.origin));
        std::iter::once(("error", &error.message, &error.origin)).chain(notes)
    });
    for (severity, text, message) in messages {
        let line = message
            .position
            .as_ref()
            .filter(|position| position.file == source.name)
            .map(|position| position.line);
        let mut is_expected = false;
        for expectation in expectations
            .iter_mut()
            .filter(|e| e.severity == severity && e.line == line && e.text.matches(text))
        {
            (expectation.is_met, is_expected) = (true, true);
        }
        if !is_expected {
            problems.push(
                Error::new(format_args!("unexpected {severity}: {text}"))
                    .at(message.position.clone()),
            );
        }
    }
    let unmet = expectations.into_iter().filter(|expectation| !expectation.is_met);
    problems.extend(unmet.map(
        |Expectation {
             severity, text: Text::Part(text) | Text::Pattern(text, _), comment, ..
         }| {
            Error::new(format_args!("expected {severity} \"{text}\" was not produced")).at(comment)
        },
    ));
    problems
}

impl<'s> Text<'s> {
    fn matches(&self, message: &str) -> bool {
        match self {
            Self::Part(part) => message.contains(part),
            Self::Pattern(_, regex) => regex.is_match(message),
        }
    }

    fn pattern(text: &'s str) -> Result<Self, String> {
        let mut parts = text.split("{{");
        let mut regex = regex_lite::escape(parts.next().unwrap_or_default());
        for part in parts {
            let (inner, plain) =
                part.rsplit_once("}}").ok_or("a `{{` in this expectation is not closed")?;
            regex += &format!("({inner}){}", regex_lite::escape(plain));
        }
        regex_lite::Regex::new(&regex)
            .map(|regex| Self::Pattern(text, regex))
            .map_err(|error| format!("invalid regex: {error}"))
    }
}

/// The severity, whether it is a regex, the place and the text of an expectation on this line.
fn designator(line: &str) -> Option<(usize, &str, bool, &str, &str)> {
    line.match_indices("expected-").find_map(|(column, prefix)| {
        let rest = &line[column + prefix.len()..];
        let severity = ["error", "note", "warning", "remark"]
            .into_iter()
            .find(|severity| rest.starts_with(severity))?;
        let (options, text) =
            rest[severity.len()..].trim_end().strip_suffix("}}")?.split_once("{{")?;
        let place = options.strip_prefix("-re").unwrap_or(options).trim();
        (place.is_empty() || place.starts_with('@')).then_some((
            column,
            severity,
            options.starts_with("-re"),
            place,
            text,
        ))
    })
}

fn parse(source: Source<'_>) -> (Vec<Expectation<'_>>, Vec<Error>) {
    let (mut expectations, mut problems) = (Vec::<Expectation<'_>>::new(), Vec::new());
    // `@above` and `@below` mean the nearest line that has no expectation.
    let (mut above, mut waiting) = (source.first_line, Vec::<usize>::new());
    for (number, line) in (source.first_line..).zip(source.text.lines()) {
        let Some((column, severity, is_regex, place, text)) = designator(line) else {
            waiting.drain(..).for_each(|index| expectations[index].line = Some(number));
            above = number;
            continue;
        };
        let comment =
            Position { file: source.name.into(), line: number, column: column as u32 + 1 };
        let line = match place {
            "" | "@below" => Ok(Some(number)),
            "@above" => Ok(Some(above)),
            "@unknown" => Ok(None),
            _ => place[1..]
                .parse()
                .map(|offset| Some(number.saturating_add_signed(offset)))
                .map_err(|_| format!("unknown place `{place}`")),
        };
        match line.and_then(|line| {
            Ok((line, if is_regex { Text::pattern(text)? } else { Text::Part(text) }))
        }) {
            Ok((line, text)) => {
                waiting.extend((place == "@below").then_some(expectations.len()));
                expectations.push(Expectation { severity, line, text, comment, is_met: false });
            }
            Err(problem) => problems.push(Error::new(problem).at(comment)),
        }
    }
    (expectations, problems)
}
