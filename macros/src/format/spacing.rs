//! Where a printed format has spaces. As in MLIR, that is decided from the format alone.

use super::Whitespace;

#[derive(Clone, Copy)]
pub struct Spacing {
    /// False after an opening bracket or explicit whitespace.
    wants_space: bool,
    after_punctuation: bool,
}

impl Spacing {
    /// Just after the mnemonic.
    pub fn start() -> Self {
        Self { wants_space: true, after_punctuation: false }
    }

    /// Passes a literal, and returns whether a space goes before it.
    pub fn literal(&mut self, literal: &str) -> bool {
        let hugging = if self.after_punctuation { ">)}]," } else { "<>(){}[]," };
        let space = self.wants_space && !(literal.len() == 1 && hugging.contains(literal));
        self.wants_space = !(literal.len() == 1 && "<({[".contains(literal));
        self.after_punctuation = !crate::names::is_keyword(literal);
        space
    }

    /// Passes a value, and returns whether a space goes before it.
    pub fn value(&mut self) -> bool {
        let space = self.wants_space || !self.after_punctuation;
        *self = Self::start();
        space
    }

    pub fn whitespace(&mut self, whitespace: Whitespace) {
        match whitespace {
            Whitespace::None => self.after_punctuation = true,
            Whitespace::Space => self.after_punctuation = false,
            Whitespace::Newline => {}
        }
        self.wants_space = false;
    }

    /// Passes an attribute dictionary, which writes its own space.
    pub fn dictionary(&mut self) {
        self.after_punctuation = false;
    }
}
