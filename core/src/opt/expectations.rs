//! `--verify-diagnostics`: comments such as `// expected-error @+1 {{part of the message}}`.

use crate::diagnostic::{Diagnostic, Origin, Position};
use crate::text::Source;
use hashbrown::HashMap;
use std::collections::VecDeque;

/// Which diagnostics need an expectation.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Strictness {
    All,
    OnlyExpected,
}

/// A line of the input, or nothing for `@unknown`.
type Line = Option<u32>;

struct Expectation<'s> {
    severity: &'s str,
    line: Line,
    text: Text<'s>,
    comment: Position,
}

enum Text<'s> {
    Part(&'s str),
    /// `expected-error-re {{plain {{regex}} plain}}`
    Pattern(&'s str, regex_lite::Regex),
}

/// The expectations of one severity for one line.
#[derive(Default)]
struct Group<'s> {
    unmet: VecDeque<Expectation<'s>>,
    met: Vec<Expectation<'s>>,
}

impl Group<'_> {
    /// A message meets the first expectation that is still open, and that one only.
    fn meet(&mut self, message: &str) -> bool {
        let index = self.unmet.iter().position(|each| each.text.matches(message));
        self.met.extend(index.and_then(|index| self.unmet.remove(index)));
        index.is_some()
    }

    fn has_seen(&self, message: &str) -> bool {
        self.met.iter().any(|each| each.text.matches(message))
    }
}

/// What is wrong, given the diagnostics of a run on `source`.
pub(super) fn check(
    source: Source<'_>,
    diagnostics: &[Diagnostic],
    strictness: Strictness,
) -> Vec<Diagnostic> {
    let (expectations, mut problems) = parse(source);
    let mut groups = HashMap::<(&str, Line), Group<'_>>::new();
    for each in expectations {
        groups.entry((each.severity, each.line)).or_default().unmet.push_back(each);
    }
    let mut is_expected = |severity, message: &str, origin: &Origin| {
        let mut keys = lines(source, origin).map(|line| (severity, line));
        keys.clone().any(|key| groups.get_mut(&key).is_some_and(|group| group.meet(message)))
            || keys.any(|key| groups.get(&key).is_some_and(|group| group.has_seen(message)))
    };
    let mut complain = |severity: &str, message: &str, origin: &Origin| {
        if strictness == Strictness::All {
            let problem = Diagnostic::error(format_args!("unexpected {severity}: {message}"));
            problems.push(problem.at(origin.clone()));
        }
    };
    for Diagnostic { severity, message, origin, notes, .. } in diagnostics {
        if !is_expected(severity.as_str(), message, origin) {
            complain(severity.as_str(), message, origin);
        }
        for note in notes {
            // A note without a place is context. It may be expected with its diagnostic.
            let has_place = note.origin.position.is_some();
            let is_met = is_expected("note", &note.message, &note.origin)
                || !has_place && is_expected("note", &note.message, origin);
            if has_place && !is_met {
                complain("note", &note.message, &note.origin);
            }
        }
    }
    let mut unmet: Vec<_> = groups.into_values().flat_map(|group| group.unmet).collect();
    unmet.sort_by_key(|each| each.comment.line);
    problems.extend(unmet.into_iter().map(|Expectation { severity, text, comment, .. }| {
        let (Text::Part(text) | Text::Pattern(text, _)) = text;
        let message = format_args!("expected {severity} \"{text}\" was not produced");
        Diagnostic::error(message).at(comment)
    }));
    problems
}

/// The lines whose expectations can be about `origin`. What has no place of its own in the input
/// is `@unknown`.
fn lines(source: Source<'_>, origin: &Origin) -> impl Iterator<Item = Line> + Clone + use<> {
    let line = origin.position.as_ref().filter(|at| at.file == source.name).map(|at| at.line);
    let is_unknown = line.is_none() || origin.is_approximate;
    is_unknown.then_some(None).into_iter().chain(line.map(Some))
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

fn parse(source: Source<'_>) -> (Vec<Expectation<'_>>, Vec<Diagnostic>) {
    let (mut expectations, mut problems) = (Vec::<Expectation<'_>>::new(), Vec::new());
    // `@above` and `@below` mean the nearest line that has no expectation.
    let (mut above, mut waiting) = (source.first_line, Vec::<usize>::new());
    for (number, line) in (source.first_line..).zip(source.text.lines()) {
        let Some((column, severity, is_regex, place, text)) = designator(line) else {
            waiting.drain(..).for_each(|index| expectations[index].line = Some(number));
            above = number;
            continue;
        };
        let comment = Position::new(source.name, number, column as u32 + 1);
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
                expectations.push(Expectation { severity, line, text, comment });
            }
            Err(problem) => problems.push(Diagnostic::error(problem).at(comment)),
        }
    }
    (expectations, problems)
}
