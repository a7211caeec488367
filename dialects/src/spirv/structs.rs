//! Literal and identified structs, with their offsets and decorations.

use super::Decoration;
use dialekt::prelude::*;
use dialekt::storage::SetBodyError;
use dialekt::text::is_bare_identifier;

/// A decoration on a struct or on a member: `Block`, `MatrixStride=16`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Field)]
pub struct Decorator<'c> {
    /// Which one it is.
    pub decoration: Decoration,
    /// Its value, if it takes one.
    pub value: Option<Attribute<'c>>,
}

/// A member of a struct: `f32 [4, NonWritable]`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Field)]
pub struct Member<'c> {
    /// Its type.
    pub ty: Type<'c>,
    /// The bytes before it. Either all members have an offset or none has.
    pub offset: Option<u32>,
    /// Its decorations, which a struct keeps sorted.
    pub decorators: &'c [Decorator<'c>],
}

/// What a struct is made of.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Field)]
pub struct StructBody<'c> {
    /// The members.
    pub members: &'c [Member<'c>],
    /// The decorations of the whole, which a struct keeps sorted.
    pub decorators: &'c [Decorator<'c>],
}

impl StructBody<'_> {
    /// Checks the body, and lends `finish` the one form of all that mean the same.
    fn normalized<T>(self, finish: impl FnOnce(StructBody<'_>) -> Result<T>) -> Result<T> {
        let offsets = self.members.iter().filter(|member| member.offset.is_some()).count();
        ensure!(
            offsets == 0 || offsets == self.members.len(),
            "either all members of a struct have an offset or none has"
        );
        ensure!(
            !self.members.is_empty() || self.decorators.is_empty(),
            "a struct without members has no decorations"
        );
        let lists: Vec<_> = self.members.iter().map(|member| sorted(member.decorators)).collect();
        let members = self.members.iter().zip(&lists);
        let members: Vec<_> =
            members.map(|(&it, decorators)| Member { decorators, ..it }).collect();
        finish(StructBody { members: &members, decorators: &sorted(self.decorators) })
    }
}

fn sorted<'c>(decorators: &[Decorator<'c>]) -> Vec<Decorator<'c>> {
    let without_unit = |&it: &Decorator<'c>| Decorator {
        value: it.value.filter(|value| !value.isa::<UnitAttr>()),
        ..it
    };
    let mut sorted: Vec<_> = decorators.iter().map(without_unit).collect();
    sorted.sort_by_key(|it| it.decoration.bits());
    sorted
}

/// A sequence of members.
///
/// A literal struct is known by its body. An identified one is known by its name, and gets its
/// body afterwards, once, so that the body can mention the struct.
///
/// ```
/// use dialekt::prelude::*;
/// use dialekt_dialects::spirv::{Member, PointerType, StorageClass, StructBody, StructType};
///
/// let ctx = Context::new();
/// let ring = StructType::identified(&ctx, "ring")?;
/// let next = Member::from(PointerType::get(ring, StorageClass::Uniform).as_type());
/// ring.set_body(StructBody { members: &[next], decorators: &[] })?;
/// assert_eq!(ring.to_string(), "!spirv.struct<ring, (!spirv.ptr<!spirv.struct<ring>, Uniform>)>");
/// # Ok::<(), Error>(())
/// ```
#[type_def(
    format = "`<` (custom<Name>($name)^ (`,` $definition^)?):($literal_body)? `>`",
    verify,
    get = unique
)]
pub struct StructType<'c> {
    /// The name of an identified struct.
    name: Option<&'c str>,
    #[field(private)]
    literal_body: Option<StructBody<'c>>,
    #[field(private, default)]
    definition: Mutable<'c, StructBody<'c>>,
}

impl<'c> StructType<'c> {
    /// The literal struct with this body, or why it is not valid.
    pub fn literal(ctx: &'c Context, body: StructBody<'_>) -> Result<Self> {
        body.normalized(|body| Self::unique_with_checked(ctx, None, Some(body)))
    }

    /// The struct with this name, which must be a bare identifier. A new one has no body yet.
    pub fn identified(ctx: &'c Context, name: &str) -> Result<Self> {
        Self::unique_with_checked(ctx, Some(name), None)
    }

    /// The members and decorations, unless the struct has no body yet.
    pub fn body(self) -> Option<StructBody<'c>> {
        self.literal_body().or_else(|| self.definition())
    }

    /// Gives an identified struct its body. Giving it the same one again succeeds.
    pub fn set_body(self, body: StructBody<'_>) -> Result {
        ensure!(self.name().is_some(), "the body of a literal struct cannot change");
        body.normalized(|body| match self.set_definition(body) {
            Err(SetBodyError::AlreadySet) => bail!("this name is taken by `{self}`"),
            other => other.map_err(Error::new),
        })
    }
}

impl Verify for StructType<'_> {
    fn verify(self) -> Result {
        match self.name() {
            Some(name) => {
                ensure!(is_bare_identifier(name), "`{}` cannot name a struct", name.escape_debug())
            }
            None => {
                ensure!(self.literal_body().is_some(), "a struct has a name or a list of members")
            }
        }
        Ok(())
    }
}

/// A member without an offset or decorations.
impl<'c> From<Type<'c>> for Member<'c> {
    fn from(ty: Type<'c>) -> Self {
        Self { ty, offset: None, decorators: &[] }
    }
}

impl<'c> Parameter<'c> for Decorator<'c> {
    fn parse(parser: &mut Parser<'_, 'c>) -> Result<Self> {
        let decoration = parser.parse()?;
        Ok(Self { decoration, value: parser.eat("=").then(|| parser.attr()).transpose()? })
    }

    fn print(&self, printer: &mut Printer<'_, 'c>) {
        printer.print(self.decoration);
        if let Some(value) = self.value {
            printer.text("=").attr_briefly(value);
        }
    }
}

/// Reads `, decoration` any number of times.
fn parse_more<'c>(parser: &mut Parser<'_, 'c>, decorators: &mut Vec<Decorator<'c>>) -> Result {
    while parser.eat(",") {
        decorators.push(parser.parse()?);
    }
    Ok(())
}

fn parse_member<'c>(parser: &mut Parser<'_, 'c>) -> Result<(Member<'c>, Vec<Decorator<'c>>)> {
    let (mut member, mut decorators) = (Member::from(parser.ty()?), Vec::new());
    if parser.eat("[") && !parser.eat("]") {
        member.offset = parser.parse()?;
        if member.offset.is_none() {
            decorators.push(parser.parse()?);
        }
        parse_more(parser, &mut decorators)?;
        parser.expect("]")?;
    }
    Ok((member, decorators))
}

fn print_member<'c>(printer: &mut Printer<'_, 'c>, member: &Member<'c>) {
    printer.ty(member.ty);
    let has_both = member.offset.is_some() && !member.decorators.is_empty();
    if member.offset.is_some() || !member.decorators.is_empty() {
        printer.text(" [").print(member.offset).text(if has_both { ", " } else { "" });
        printer.print(member.decorators).text("]");
    }
}

/// `(members), decorations`
impl<'c> Parameter<'c> for StructBody<'c> {
    fn parse(parser: &mut Parser<'_, 'c>) -> Result<Self> {
        let (members, mut decorators) = (parser.list("(", ")", parse_member)?, Vec::new());
        parse_more(parser, &mut decorators)?;
        let members: Vec<_> =
            members.iter().map(|(it, decorators)| Member { decorators, ..*it }).collect();
        // The literal struct keeps one copy of the body, however often the text repeats it.
        let body = StructBody { members: &members, decorators: &decorators };
        Ok(StructType::literal(parser.context(), body)?.body().unwrap_or_default())
    }

    fn print(&self, printer: &mut Printer<'_, 'c>) {
        printer.text("(").comma_separated(self.members, print_member).text(")");
        self.decorators.iter().for_each(|&decorator| _ = printer.text(", ").print(decorator));
    }
}

fn parse_name<'c>(parser: &mut Parser<'_, 'c>) -> Result<Option<&'c str>> {
    let name = parser.eat_token(TokenKind::BareId);
    Ok(name.and_then(|name| StringAttr::get(parser.context(), name).as_str()))
}

fn print_name(printer: &mut Printer<'_, '_>, name: Option<&str>) {
    printer.text(name.unwrap_or_default());
}
