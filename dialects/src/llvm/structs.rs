//! Literal and identified structs.

use super::{parse_nested, print_nested, verify_element};
use dialekt::data_layout::HasLayout;
use dialekt::prelude::*;
use dialekt::storage::SetBodyError;

/// What a struct is made of.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Field)]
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

/// The body of an identified struct, or none if that is opaque.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Field)]
pub struct Definition<'c> {
    body: Option<StructBody<'c>>,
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
#[type_def(
    format = "`<` (custom<Name>($name)^ (`,` $definition^)?):($literal_body)? `>`",
    verify,
    interfaces(HasLayout),
    get = unique
)]
pub struct StructType<'c> {
    /// The name of an identified struct. Names in LLVM need not be UTF-8.
    name: Option<&'c [u8]>,
    #[field(private)]
    literal_body: Option<StructBody<'c>>,
    #[field(private, default)]
    definition: Mutable<'c, Definition<'c>>,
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
        self.literal_body().or_else(|| self.definition()?.body)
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
        self.set_definition(Definition { body }).map_err(|error| match error {
            SetBodyError::AlreadySet => Error::new(format_args!("this name is taken by `{self}`")),
            other => Error::new(other),
        })
    }
}

impl Verify for StructType<'_> {
    fn verify(self) -> Result {
        let body = self.literal_body();
        ensure!(
            self.name().is_some() || body.is_some(),
            "a struct has a name or a list of members"
        );
        body.map_or(Ok(()), StructBody::verify)
    }
}

/// `packed (types)`
impl<'c> Parameter<'c> for StructBody<'c> {
    fn parse(parser: &mut Parser<'_, 'c>) -> Result<Self> {
        ensure!(!parser.at("opaque"), "only a struct with a name can be opaque");
        let is_packed = parser.eat("packed");
        let body = StructBody { elements: &parser.list("(", ")", parse_nested)?, is_packed };
        // The literal struct keeps one copy of the body, however often the text repeats it.
        Ok(StructType::literal(parser.context(), body)?.body().unwrap_or_default())
    }

    fn print(&self, printer: &mut Printer<'_, 'c>) {
        printer.text(if self.is_packed { "packed (" } else { "(" });
        printer.comma_separated(self.elements.iter().copied(), print_nested).text(")");
    }
}

impl<'c> Parameter<'c> for Definition<'c> {
    fn parse(parser: &mut Parser<'_, 'c>) -> Result<Self> {
        Ok(Self { body: (!parser.eat("opaque")).then(|| parser.parse()).transpose()? })
    }

    fn print(&self, printer: &mut Printer<'_, 'c>) {
        match self.body {
            Some(body) => printer.print(body),
            None => printer.text("opaque"),
        };
    }
}

fn parse_name<'c>(parser: &mut Parser<'_, 'c>) -> Result<Option<&'c [u8]>> {
    let name = (parser.peek() == TokenKind::String).then(|| parser.bytes()).transpose()?;
    Ok(name.map(|name| StringAttr::from_bytes(parser.context(), &name).bytes()))
}

fn print_name(printer: &mut Printer<'_, '_>, name: Option<&[u8]>) {
    printer.string(name.unwrap_or_default());
}
