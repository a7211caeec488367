use super::{Element, Group, Whitespace};
use crate::names::is_keyword;

const PUNCTUATION: [&str; 19] = [
    "->", "...", ":", ",", "=", "<", ">", "(", ")", "{", "}", "[", "]", "?", "+", "*", "-", "|",
    "/",
];
const MAX_DEPTH: usize = 64;

type Result<T> = std::result::Result<T, String>;

pub fn parse(format: &str) -> Result<Vec<Element>> {
    let mut reader = Reader { rest: format, depth: 0 };
    let (elements, anchor) = reader.sequence()?;
    if anchor.is_some() {
        return Err("`^` marks the anchor of an optional group, and this one is in none".into());
    }
    if reader.rest.is_empty() {
        Ok(elements)
    } else {
        Err(reader.expected("a literal, a variable or a directive"))
    }
}

struct Reader<'f> {
    rest: &'f str,
    depth: usize,
}

impl<'f> Reader<'f> {
    fn eat(&mut self, token: &str) -> bool {
        self.rest = self.rest.trim_start();
        self.rest.strip_prefix(token).map(|rest| self.rest = rest).is_some()
    }

    fn expect(&mut self, token: &str) -> Result<()> {
        if self.eat(token) { Ok(()) } else { Err(self.expected(&format!("`{token}`"))) }
    }

    fn expected(&self, what: &str) -> String {
        match self.rest.trim_start().chars().take(24).collect::<String>() {
            next if next.is_empty() => format!("expected {what} at the end of the format"),
            next => format!("expected {what} in the format, at \"{next}\""),
        }
    }

    fn name(&mut self, also: char) -> Result<&'f str> {
        let end = self.rest.find(|c: char| !c.is_alphanumeric() && c != '_' && c != also);
        let (name, rest) = self.rest.split_at(end.unwrap_or(self.rest.len()));
        self.rest = rest;
        if name.is_empty() { Err(self.expected("a name")) } else { Ok(name) }
    }

    /// Elements up to a `)`, a `|` or the end, and the one marked as the anchor.
    fn sequence(&mut self) -> Result<(Vec<Element>, Option<Element>)> {
        let (mut elements, mut anchor) = (Vec::new(), None);
        loop {
            self.rest = self.rest.trim_start();
            if self.rest.is_empty() || self.rest.starts_with([')', '|']) {
                return Ok((elements, anchor));
            }
            elements.push(self.element()?);
            if self.eat("^") && std::mem::replace(&mut anchor, elements.last().cloned()).is_some() {
                return Err("an optional group has one anchor (`^`), and this has two".into());
            }
        }
    }

    fn element(&mut self) -> Result<Element> {
        self.depth += 1;
        let element = if self.depth > MAX_DEPTH {
            Err(format!("the format nests deeper than {MAX_DEPTH} levels"))
        } else if self.eat("`") {
            self.literal()
        } else if self.eat("$") {
            self.name('_').map(|name| Element::Variable(name.into()))
        } else if self.eat("(") {
            self.group()
        } else if self.rest.starts_with(char::is_alphabetic) {
            self.directive()
        } else {
            Err(self.expected("a literal in backticks, a variable or a directive"))
        };
        self.depth -= 1;
        element
    }

    fn literal(&mut self) -> Result<Element> {
        let (text, rest) = self
            .rest
            .split_once('`')
            .ok_or("a literal of the format lacks its closing backtick")?;
        self.rest = rest;
        Ok(match text {
            "" => Element::Whitespace(Whitespace::None),
            " " => Element::Whitespace(Whitespace::Space),
            "\n" | "\\n" => Element::Whitespace(Whitespace::Newline),
            _ if is_keyword(text) || PUNCTUATION.contains(&text) => Element::Literal(text.into()),
            _ => {
                return Err(format!(
                    "the literal `{text}` is not one keyword or punctuation token: split it up"
                ));
            }
        })
    }

    fn group(&mut self) -> Result<Element> {
        let (then, first_anchor) = self.sequence()?;
        self.expect(")")?;
        let (mut otherwise, mut second_anchor) = (Vec::new(), None);
        if self.eat(":") {
            self.expect("(")?;
            (otherwise, second_anchor) = self.sequence()?;
            self.expect(")")?;
        }
        if !self.eat("?") {
            return Err(self.expected("the `?` that ends an optional group")
                + "; a literal parenthesis goes in backticks");
        }
        let inverted = second_anchor.is_some();
        match (first_anchor, second_anchor) {
            (Some(_), Some(_)) => Err("an optional group has one anchor (`^`), and this has two".into()),
            (None, None) => Err("an optional group needs an anchor: put `^` after the element whose presence decides".into()),
            (Some(anchor), _) | (_, Some(anchor)) if !then.is_empty() => {
                Ok(Element::Group(Group { then, otherwise, anchor: anchor.into(), inverted }))
            }
            _ => Err("the first branch of an optional group cannot be empty".into()),
        }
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
                self.expect("<")?;
                let name = self.name('_')?;
                self.expect(">")?;
                Ok(Element::Custom(name.into(), self.arguments()?))
            }
            "oilist" => self.clauses(),
            name if WITHOUT_ARGUMENTS.contains(&name)
                || !self.rest.trim_start().starts_with('(') =>
            {
                Ok(Element::Directive(name.into(), Vec::new()))
            }
            name => Ok(Element::Directive(name.into(), self.arguments()?)),
        }
    }

    fn arguments(&mut self) -> Result<Vec<Element>> {
        self.expect("(")?;
        let mut arguments = Vec::new();
        while !self.eat(")") {
            if !arguments.is_empty() {
                self.expect(",")?;
            }
            arguments.push(self.element()?);
        }
        Ok(arguments)
    }

    fn clauses(&mut self) -> Result<Element> {
        self.expect("(")?;
        let mut clauses = Vec::new();
        while clauses.is_empty() || self.eat("|") {
            match self.sequence()? {
                (clause, None) if matches!(clause.first(), Some(Element::Literal(_))) => {
                    clauses.push(clause)
                }
                _ => {
                    return Err(
                        "each clause of `oilist` starts with a literal, and has no anchor".into()
                    );
                }
            }
        }
        self.expect(")")?;
        Ok(Element::Clauses(clauses))
    }
}
