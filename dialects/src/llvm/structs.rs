//! Literal and identified structs.

use super::{parse_nested, print_nested, verify_element};
use dialekt::prelude::*;
use dialekt::storage::SetBodyError;

/// What a struct is made of.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Field)]
pub struct StructBody<'c> {
    /// The types of the members.
    pub elements: &'c [Type<'c>],
    /// Whether the members have no padding between them.
    pub is_packed: bool,
}

impl StructBody<'_> {
    fn verify(self) -> Result {
        self.elements.iter().try_for_each(|&element| verify_element(element, "a struct"))
    }
}

/// A sequence of members.
///
/// A literal struct is known by its body. An identified one is known by its name, and gets its
/// body afterwards, once, so that the body can mention the struct.
///
/// ```
/// use dialekt::prelude::*;
/// use dialekt_dialects::llvm::{ArrayType, StructBody, StructType};
///
/// let ctx = Context::new();
/// let tree = StructType::identified(&ctx, "tree");
/// let children = ArrayType::get(0, tree).into();
/// tree.set_body(StructBody { elements: &[children], is_packed: false })?;
/// assert_eq!(tree.to_string(), r#"!llvm.struct<"tree", (array<0 x struct<"tree">>)>"#);
/// # Ok::<(), Error>(())
/// ```
#[type_def(syntax, verify, get = unique)]
pub struct StructType<'c> {
    /// The name of an identified struct. Names in LLVM need not be UTF-8.
    name: Option<&'c [u8]>,
    #[field(private)]
    literal_body: Option<StructBody<'c>>,
    /// The body of an identified struct, or `None` once it is declared to have none.
    #[field(private)]
    definition: Mutable<'c, Option<StructBody<'c>>>,
}

impl<'c> StructType<'c> {
    /// The literal struct with this body, or why it is not valid.
    pub fn literal(ctx: &'c Context, body: StructBody<'_>) -> Result<Self> {
        Self::unique_with_checked(ctx, None, Some(body))
    }

    /// The struct with this name. A new one has no body yet.
    pub fn identified(ctx: &'c Context, name: impl AsRef<[u8]>) -> Self {
        Self::unique_with(ctx, Some(name.as_ref()), None)
    }

    /// The members, unless the struct is opaque or has no body yet.
    pub fn body(self) -> Option<StructBody<'c>> {
        self.literal_body().or_else(|| self.definition()?)
    }

    /// Gives an identified struct its body. Giving it the same one again succeeds.
    pub fn set_body(self, body: StructBody<'_>) -> Result {
        body.verify()?;
        self.define(Some(body))
    }

    /// Declares that an identified struct never gets a body.
    pub fn set_opaque(self) -> Result {
        self.define(None)
    }

    /// Whether it is an identified struct that may still get a body.
    pub fn awaits_body(self) -> bool {
        self.name().is_some() && self.definition().is_none()
    }

    fn define(self, body: Option<StructBody<'_>>) -> Result {
        ensure!(self.name().is_some(), "the body of a literal struct cannot change");
        self.set_definition(body).map_err(|error| match error {
            SetBodyError::AlreadySet => Error::new(format_args!("this name is taken by `{self}`")),
            other => Error::new(other),
        })
    }
}

impl Verify for StructType<'_> {
    fn verify(self) -> Result {
        self.literal_body().map_or(Ok(()), StructBody::verify)
    }
}

/// Reads `packed (types)`, and lends it to `finish`.
fn parse_body<T>(
    parser: &mut Parser<'_, '_>,
    finish: impl FnOnce(StructBody<'_>) -> Result<T>,
) -> Result<T> {
    let is_packed = parser.eat("packed");
    finish(StructBody { elements: &parser.list("(", ")", parse_nested)?, is_packed })
}

fn parse_identified<'c>(parser: &mut Parser<'_, 'c>) -> Result<StructType<'c>> {
    let this = StructType::identified(parser.context(), parser.bytes()?);
    if !parser.eat(",") {
        ensure!(parser.is_inside(this), "a struct's name stands alone only inside that struct");
    } else if parser.is_inside(this) {
        bail!("a struct cannot be defined inside itself: write its name alone");
    } else if parser.eat("opaque") {
        this.set_opaque()?;
    } else {
        parser.body_of(this, |parser| parse_body(parser, |body| this.set_body(body)))?;
    }
    Ok(this)
}

impl<'c> Syntax<'c> for StructType<'c> {
    fn parse(parser: &mut Parser<'_, 'c>) -> Result<Self> {
        let ctx = parser.context();
        parser.expect("<")?;
        let this = match parser.peek() {
            TokenKind::String => parse_identified(parser)?,
            _ if parser.at("opaque") => bail!("only a struct with a name can be opaque"),
            _ => parse_body(parser, |body| Self::literal(ctx, body))?,
        };
        parser.expect(">").map(|()| this)
    }

    fn print(self, printer: &mut Printer<'_, 'c>) {
        printer.text("<");
        if let Some(name) = self.name() {
            if printer.string(name).is_inside_itself(self) {
                printer.text(">");
                return;
            }
            printer.text(", ");
        }
        match self.body() {
            Some(StructBody { elements, is_packed }) => printer
                .text(if is_packed { "packed (" } else { "(" })
                .comma_separated(elements.iter().copied(), print_nested)
                .text(")>"),
            None => printer.text("opaque>"),
        };
    }
}
