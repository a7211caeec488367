//! Where things came from.

use super::{OpaqueAttr, StringAttr};
use crate::context::{AttrHandle, Verify};
use crate::diagnostic::{Origin, Position};
use crate::{Attribute, Context, Result, attr_def, ensure};
use hashbrown::HashSet;
use smallvec::SmallVec;
use std::any::TypeId;
use std::fmt;

/// No place in particular: `loc(unknown)`.
#[attr_def(syntax, bytecode = 15)]
pub struct UnknownLoc<'c>;

/// A place or a range in a file: `loc("a.c":1:2)`, `loc("a.c":1:2 to 3:4)`.
#[attr_def(syntax, context = file)]
pub struct FileLoc<'c> {
    /// The name of the file.
    file: StringAttr<'c>,
    /// The first line.
    line: u32,
    /// The first column.
    column: u32,
    /// The last line.
    end_line: u32,
    /// The last column.
    end_column: u32,
}

impl FileLoc<'_> {
    /// Whether it ends elsewhere than it starts.
    pub fn is_range(self) -> bool {
        (self.line(), self.column()) != (self.end_line(), self.end_column())
    }
}

/// A name, with the place of what is named: `loc("x"("a.c":1:2))`.
#[attr_def(syntax, context = name, bytecode = 14)]
pub struct NameLoc<'c> {
    /// The name.
    name: StringAttr<'c>,
    /// The place.
    #[field(default = |ctx| UnknownLoc::get(ctx).into())]
    child: LocationAttr<'c>,
}

/// A place, and the call that led there: `loc(callsite("f" at "main"))`.
#[attr_def(syntax, context = callee, bytecode = 10)]
pub struct CallSiteLoc<'c> {
    /// The place in the function that was called.
    callee: LocationAttr<'c>,
    /// The place of the call.
    caller: LocationAttr<'c>,
}

/// Several places at once: `loc(fused["a", "b"])`. [`Location::fused`] makes one.
#[attr_def(syntax, verify, get = unique)]
pub struct FusedLoc<'c> {
    /// The places.
    locations: &'c [LocationAttr<'c>],
    /// Why they were fused.
    metadata: Option<Attribute<'c>>,
}

impl<'c> FusedLoc<'c> {
    /// These places as they are, without the tidying of [`Location::fused`].
    pub(crate) fn verbatim(
        ctx: &'c Context,
        locations: &[LocationAttr<'c>],
        metadata: Option<Attribute<'c>>,
    ) -> LocationAttr<'c> {
        match locations {
            [] => LocationAttr::fused(ctx, [], metadata),
            _ => Self::unique_with(ctx, locations, metadata).into(),
        }
    }
}

impl Verify for FusedLoc<'_> {
    fn verify(self) -> Result {
        ensure!(!self.locations().is_empty(), "a fused location needs a place");
        Ok(())
    }
}

/// A handle into a front end's own data. It is written as its fallback.
#[attr_def(syntax, context = fallback)]
pub struct OpaqueLoc<'c> {
    /// The handle: an index or an address.
    handle: usize,
    /// The Rust type that gives the handle its meaning.
    kind: TypeId,
    /// The place for those who do not know that type.
    fallback: LocationAttr<'c>,
}

/// An attribute of a dialect that is not loaded, used as a location: `loc(#dialect.body)`.
#[attr_def(syntax, context = attr)]
pub struct UnregisteredLoc<'c> {
    /// The attribute.
    attr: OpaqueAttr<'c>,
}

macro_rules! location_kinds {
    ($($kind:ident),*) => {
        fn is_location(attr: Attribute<'_>) -> bool {
            $(attr.isa::<$kind>())||*
        }

        $(
            impl<'c> From<$kind<'c>> for LocationAttr<'c> {
                #[inline]
                fn from(location: $kind<'c>) -> Self {
                    Self(location.into())
                }
            }

            impl<'c> From<$kind<'c>> for Location<'c> {
                #[inline]
                fn from(location: $kind<'c>) -> Self {
                    LocationAttr::from(location).into()
                }
            }
        )*
    };
}

location_kinds!(FileLoc, UnknownLoc, NameLoc, CallSiteLoc, FusedLoc, OpaqueLoc, UnregisteredLoc);

/// Any location attribute.
#[attr_def(view = is_location)]
pub struct LocationAttr<'c>(Attribute<'c>);

impl<'c> LocationAttr<'c> {
    /// [`Location::fused`], for places that are attributes already.
    pub(crate) fn fused(
        ctx: &'c Context,
        locations: impl IntoIterator<Item = Self>,
        metadata: Option<Attribute<'c>>,
    ) -> Self {
        let mut parts = SmallVec::<[Self; 4]>::new();
        for location in locations.into_iter().filter(|it| !it.isa::<UnknownLoc>()) {
            match location.dyn_cast().filter(|fused: &FusedLoc| fused.metadata() == metadata) {
                Some(alike) => parts.extend_from_slice(alike.locations()),
                None => parts.push(location),
            }
        }
        if parts.is_empty() {
            parts.push(UnknownLoc::get(ctx).into());
        } else if parts.len() > 1 {
            let mut seen = HashSet::new();
            parts.retain(|place| seen.insert(*place));
        }
        match parts[..] {
            [only] if metadata.is_none() => only,
            _ => FusedLoc::unique_with(ctx, &parts, metadata).into(),
        }
    }
}

/// The location of an op or an argument. A file, line and column are held inline, so that making
/// one allocates nothing.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Location<'c> {
    /// The name of a file, or a location attribute other than a single place in a file.
    subject: Attribute<'c>,
    line: u32,
    column: u32,
}

impl<'c> Location<'c> {
    /// No place in particular.
    #[inline]
    pub fn unknown(ctx: &'c Context) -> Self {
        Self { subject: UnknownLoc::get(ctx).into(), line: 0, column: 0 }
    }

    /// A place in a file.
    #[inline]
    pub fn file(file: StringAttr<'c>, line: u32, column: u32) -> Self {
        Self { subject: file.into(), line, column }
    }

    /// A name for the place `child`.
    pub fn named(name: StringAttr<'c>, child: Self) -> Self {
        NameLoc::get_with(name, child.to_attr()).into()
    }

    /// The place `callee`, reached through the call at `caller`.
    pub fn call_site(callee: Self, caller: Self) -> Self {
        CallSiteLoc::get(callee.to_attr(), caller.to_attr()).into()
    }

    /// Several places at once. Unknown and repeated places are dropped, those fused with the same
    /// metadata are taken apart, and one place without metadata stays as it is.
    pub fn fused(ctx: &'c Context, locations: &[Self], metadata: Option<Attribute<'c>>) -> Self {
        LocationAttr::fused(ctx, locations.iter().map(|it| it.to_attr()), metadata).into()
    }

    /// The context that it belongs to.
    #[inline]
    pub fn context(self) -> &'c Context {
        self.subject.context()
    }

    /// Whether it is no place in particular.
    #[inline]
    pub fn is_unknown(self) -> bool {
        self.subject.isa::<UnknownLoc>()
    }

    /// The file, line and column, if it is just that.
    #[inline]
    pub fn as_file(self) -> Option<(StringAttr<'c>, u32, u32)> {
        self.subject.dyn_cast().map(|file| (file, self.line, self.column))
    }

    /// The location as an attribute.
    pub fn to_attr(self) -> LocationAttr<'c> {
        match self.as_file() {
            Some((file, line, column)) => FileLoc::get(file, line, column, line, column).into(),
            None => LocationAttr(self.subject),
        }
    }

    /// The first place in a file that it holds, a callee's before its caller's.
    pub fn position(self) -> Option<Position> {
        match self.as_file() {
            Some((file, line, column)) => {
                Some(Position::new(String::from_utf8_lossy(file.bytes()), line, column))
            }
            None => Origin::from(self).position,
        }
    }
}

impl<'c> From<LocationAttr<'c>> for Location<'c> {
    #[inline]
    fn from(location: LocationAttr<'c>) -> Self {
        match location.dyn_cast::<FileLoc>().filter(|place| !place.is_range()) {
            Some(place) => Self::file(place.file(), place.line(), place.column()),
            None => Self { subject: location.as_attr(), line: 0, column: 0 },
        }
    }
}

impl fmt::Display for Location<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(&self.to_attr(), f)
    }
}

impl fmt::Debug for Location<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
