use super::{Element, Group, Whitespace};
use crate::names::is_keyword;

const PUNCTUATION: [&str; 19] = [
    "->", "...", ":", ",", "=", "<", ">", "(", ")", "{", "}", "[", "]", "?", "+", "*", "-", "|",
    "/",
];
const MAX_DEPTH: usize = 64;
/// How many characters an error shows on each side.
const CONTEXT: usize = 40;

const TWO_ANCHORS: &str = "an optional group has one anchor (`^`), and this has two";

type Result<T> = std::result::Result<T, String>;

/// An error shows the place, since the compiler can only point at the whole string.
pub fn parse(format: &str) -> Result<Vec<Element>> {
    let mut reader = Reader { rest: format, depth: 0 };
    reader.whole().map_err(|message| {
        let (before, after) = format.split_at(format.len() - reader.rest.trim_start().len());
        let blanked = |c: char| if c.is_whitespace() || c.is_control() { ' ' } else { c };
        let skipped = before.chars().count().saturating_sub(CONTEXT);
        let before: String = before.chars().skip(skipped).map(blanked).collect();
        let after: String = after.chars().take(CONTEXT).map(blanked).collect();
        format!("{message}\n{before}{after}\n{}^", " ".repeat(before.chars().count()))
    })
}

struct Reader<'f> {
    rest: &'f str,
    depth: usize,
}

impl<'f> Reader<'f> {
    fn whole(&mut self) -> Result<Vec<Element>> {
        let (elements, _) = self.sequence(false)?;
        match self.rest.chars().next() {
            None => Ok(elements),
            Some(stray) => Err(format!("a literal goes in backticks: write `{stray}`")),
        }
    }

    /// An error at an earlier place.
    fn fail_at<T>(&mut self, place: &'f str, message: impl Into<String>) -> Result<T> {
        self.rest = place;
        Err(message.into())
    }

    fn eat(&mut self, token: &str) -> bool {
        self.rest = self.rest.trim_start();
        self.rest.strip_prefix(token).map(|rest| self.rest = rest).is_some()
    }

    fn expect(&mut self, token: &str) -> Result<()> {
        if self.eat(token) { Ok(()) } else { Err(format!("expected `{token}` in the format")) }
    }

    fn name(&mut self, also: char) -> Result<&'f str> {
        let end = self.rest.find(|c: char| !c.is_alphanumeric() && c != '_' && c != also);
        let (name, rest) = self.rest.split_at(end.unwrap_or(self.rest.len()));
        self.rest = rest;
        if name.is_empty() { Err("expected a name in the format".into()) } else { Ok(name) }
    }

    /// Elements up to a `)`, a `|` or the end, and the one marked as the anchor.
    fn sequence(&mut self, is_branch: bool) -> Result<(Vec<Element>, Option<Element>)> {
        let (mut elements, mut anchor) = (Vec::new(), None);
        loop {
            self.rest = self.rest.trim_start();
            if self.rest.is_empty() || self.rest.starts_with([')', '|']) {
                return Ok((elements, anchor));
            }
            elements.push(self.element()?);
            if !self.rest.trim_start().starts_with('^') {
                continue;
            } else if !is_branch {
                return Err(
                    "`^` marks the anchor of an optional group, `(...)?`, and this is in none"
                        .into(),
                );
            } else if anchor.is_some() {
                return Err(TWO_ANCHORS.into());
            }
            self.eat("^");
            anchor = elements.last().cloned();
        }
    }

    fn element(&mut self) -> Result<Element> {
        self.depth += 1;
        let start = self.rest;
        let element = if self.depth > MAX_DEPTH {
            Err(format!("the format nests deeper than {MAX_DEPTH} levels"))
        } else if self.eat("`") {
            self.literal(start)
        } else if self.eat("$") {
            self.name('_').map(|name| Element::Variable(name.into()))
        } else if self.eat("(") {
            self.group(start)
        } else if self.rest.starts_with(char::is_alphabetic) {
            self.directive()
        } else if let Some(bare) = PUNCTUATION.iter().find(|mark| self.rest.starts_with(**mark)) {
            Err(format!("a literal goes in backticks: write `{bare}`"))
        } else {
            Err("expected a literal in backticks, a `$variable` or a directive".into())
        };
        self.depth -= 1;
        element
    }

    fn literal(&mut self, start: &'f str) -> Result<Element> {
        let is_one_literal = |(text, _): &(&str, &str)| !text.contains(" $");
        let Some((text, rest)) = self.rest.split_once('`').filter(is_one_literal) else {
            return self.fail_at(start, "this literal lacks its closing backtick");
        };
        self.rest = rest;
        Ok(match text {
            "" => Element::Whitespace(Whitespace::None),
            " " => Element::Whitespace(Whitespace::Space),
            "\n" | "\\n" => Element::Whitespace(Whitespace::Newline),
            _ if is_keyword(text) || PUNCTUATION.contains(&text) => Element::Literal(text.into()),
            _ => {
                let rule = "is not one keyword or punctuation token: give each its own backticks";
                return self.fail_at(start, format!("the literal `{text}` {rule}"));
            }
        })
    }

    fn group(&mut self, start: &'f str) -> Result<Element> {
        let (then, first_anchor) = self.sequence(true)?;
        self.expect(")")?;
        let (mut otherwise, mut second_anchor) = (Vec::new(), None);
        if self.eat(":") {
            self.expect("(")?;
            (otherwise, second_anchor) = self.sequence(true)?;
            self.expect(")")?;
        }
        if !self.eat("?") {
            let fix =
                "a literal parenthesis goes in backticks, and an optional group ends with `)?`";
            return self.fail_at(start, fix);
        }
        let inverted = second_anchor.is_some();
        let problem = match (first_anchor, second_anchor) {
            (Some(_), Some(_)) => TWO_ANCHORS,
            (None, None) => {
                "an optional group needs an anchor: put `^` after the field whose presence decides"
            }
            _ if Element::first_parsed(&then).is_none() => {
                "the first branch of an optional group cannot be empty: swap the branches"
            }
            (Some(Element::Literal(_) | Element::Whitespace(_)), _)
            | (_, Some(Element::Literal(_) | Element::Whitespace(_))) => {
                "a literal cannot be a group's anchor: put `^` after a field"
            }
            _ if matches!(
                Element::first_parsed(&then),
                Some(Element::Group(_) | Element::Clauses(_))
            ) =>
            {
                "an optional group cannot start with another: put a literal first"
            }
            (Some(anchor), _) | (_, Some(anchor)) => {
                return Ok(Element::Group(Group {
                    then,
                    otherwise,
                    anchor: anchor.into(),
                    inverted,
                }));
            }
        };
        self.fail_at(start, problem)
    }

    fn directive(&mut self) -> Result<Element> {
        const WITHOUT_ARGUMENTS: [&str; 8] = [
            "attr-dict",
            "attr-dict-with-keyword",
            "prop-dict",
            "operands",
            "results",
            "regions",
            "successors",
            "params",
        ];
        match self.name('-')? {
            "custom" => {
                let end = self.rest;
                let name = self.expect("<").and_then(|()| self.name('_'));
                let Some(name) = name.ok().filter(|name| name.is_ascii()) else {
                    let fix = "write `custom<Name>(...)`, and define `parse_name` and `print_name`";
                    return self.fail_at(end, format!("`custom` needs an ASCII name: {fix}"));
                };
                self.expect(">")?;
                Ok(Element::Custom(name.into(), self.arguments(Self::custom_argument)?))
            }
            "oilist" => self.clauses(),
            name if WITHOUT_ARGUMENTS.contains(&name)
                || !self.rest.trim_start().starts_with('(') =>
            {
                Ok(Element::Directive(name.into(), Vec::new()))
            }
            name => Ok(Element::Directive(name.into(), self.arguments(Self::element)?)),
        }
    }

    fn arguments(&mut self, argument: fn(&mut Self) -> Result<Element>) -> Result<Vec<Element>> {
        self.expect("(")?;
        let mut arguments = Vec::new();
        while !self.eat(")") {
            if !arguments.is_empty() {
                self.expect(",")?;
            }
            arguments.push(argument(self)?);
        }
        Ok(arguments)
    }

    /// An element, or a literal: text in backticks, a number, a `bool`, or Rust code in quotes.
    fn custom_argument(&mut self) -> Result<Element> {
        let start = self.rest.trim_start();
        let word = start.split([',', ')']).next().unwrap_or_default().trim_end();
        let is_value = word.starts_with(|c: char| c.is_ascii_digit() || c == '-')
            || ["true", "false"].contains(&word);
        let (code, rest) = match start.chars().next() {
            Some(quote @ ('`' | '"')) => match start[1..].split_once(quote) {
                Some((text, rest)) if quote == '`' => (format!("{text:?}"), rest),
                Some((code, rest)) => (code.into(), rest),
                None => return Err(format!("this argument lacks its closing {quote}")),
            },
            _ if is_value => (word.into(), &start[word.len()..]),
            _ => {
                self.rest = start;
                return self.element();
            }
        };
        if syn::parse_str::<syn::Expr>(&code).is_err() {
            return Err("this is not a Rust expression; text goes in backticks".into());
        }
        self.rest = rest;
        Ok(Element::Expression(code))
    }

    fn clauses(&mut self) -> Result<Element> {
        self.expect("(")?;
        let mut clauses = Vec::new();
        while clauses.is_empty() || self.eat("|") {
            let start = self.rest;
            let (clause, _) = self.sequence(false)?;
            if !matches!(clause.first(), Some(Element::Literal(_))) {
                return self.fail_at(start, "each clause of `oilist` starts with a literal");
            }
            clauses.push(clause);
        }
        self.expect(")")?;
        Ok(Element::Clauses(clauses))
    }
}
