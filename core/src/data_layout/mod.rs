//! The size and alignment of types.
//!
//! A [`DataLayout`] holds what the ops around a place say about the target, and answers for any
//! type. Builtin types follow LLVM's rules, and a dialect's types take part through [`HasLayout`].
//!
//! ```
//! use dialekt::data_layout::DataLayout;
//! use dialekt::prelude::*;
//!
//! let ctx = Context::new();
//! let pair = DataLayout::new(&ctx).layout(Type::parse(&ctx, "tuple<i8, f64>")?)?;
//! assert_eq!((pair.size(), pair.alignment, pair.field_offsets), (16, 8, &[0, 8][..]));
//! # Ok::<(), Error>(())
//! ```

mod builtin;
mod layout;

pub use builtin::entry_numbers;
pub use layout::Layout;

use crate::builtin::{IndexType, NamedAttribute, StringAttr, TypeAttr};
use crate::context::Cast;
use crate::ir::{Ir, Op};
use crate::{Attribute, Context, Result, Type, bail, interface};
use hashbrown::HashMap;
use std::cell::RefCell;

/// A type whose values can be in memory.
#[interface(type)]
pub trait HasLayout<'c> {
    /// Its layout on a target. Ask `target` for the layouts of its parts, and for its entries.
    fn layout(self, target: &DataLayout<'c>) -> Result<Layout<'c>>;

    /// For a pointer, the bits of the offsets that are added to it.
    fn index_width(self, _target: &DataLayout<'c>) -> Result<Option<u32>> {
        Ok(None)
    }

    /// Checks the value of an entry whose key is this type.
    fn verify_layout_entry(self, _value: Attribute<'c>) -> Result {
        Ok(())
    }
}

/// A dialect whose attributes on an op describe the target of all that is inside the op.
#[interface(dialect)]
pub trait DescribesTarget<'c> {
    /// The entries that an attribute with the dialect's prefix stands for, if any.
    fn layout_entries(self, attr: NamedAttribute<'c>) -> Result<Vec<LayoutEntry<'c>>>;
}

/// One fact about a target.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct LayoutEntry<'c> {
    /// What it is about: a [`TypeAttr`], or a [`StringAttr`] such as `"dlti.endianness"`.
    pub key: Attribute<'c>,
    /// The fact.
    pub value: Attribute<'c>,
}

impl<'c> LayoutEntry<'c> {
    /// An entry about a type.
    pub fn of_type(ty: impl Into<Type<'c>>, value: impl Into<Attribute<'c>>) -> Self {
        Self { key: TypeAttr::get(ty.into()).into(), value: value.into() }
    }

    /// An entry about the target as a whole.
    pub fn named(name: &str, value: impl Into<Attribute<'c>>) -> Self {
        let value = value.into();
        Self { key: StringAttr::get(value.context(), name).into(), value }
    }

    /// The type that it is about, if it is about one.
    pub fn ty(self) -> Option<Type<'c>> {
        self.key.dyn_cast().map(TypeAttr::value)
    }

    /// Checks that the type, if it is about one, takes such an entry.
    pub fn verify(self) -> Result {
        let Some(ty) = self.ty() else { return Ok(()) };
        match ty.dyn_cast::<AnyHasLayout>() {
            Some(own) => own.verify_layout_entry(self.value),
            None => builtin::verify_entry(ty, self.value),
        }
    }
}

/// A target's layout of types. It remembers its answers, so keep it for as long as the attributes
/// that it was made from stay the same.
#[derive(Clone)]
pub struct DataLayout<'c> {
    ctx: &'c Context,
    /// One for each key.
    entries: Vec<LayoutEntry<'c>>,
    /// `None` while the layout is being worked out.
    known: RefCell<HashMap<Type<'c>, Option<Layout<'c>>>>,
}

impl<'c> DataLayout<'c> {
    /// LLVM's default target: little-endian, with pointers of 64 bits and `i64` aligned to 32.
    pub fn new(ctx: &'c Context) -> Self {
        Self { ctx, entries: Vec::new(), known: RefCell::default() }
    }

    /// The target of an op, from its own attributes and those of the ops around it.
    pub fn of(ir: &Ir<'c>, op: impl Into<Op>) -> Result<Self> {
        let (ctx, mut entries) = (ir.context(), Vec::new());
        for scope in op.into().ancestors(ir).collect::<Vec<_>>().into_iter().rev() {
            for &attr in scope.discardable_attrs(ir) {
                let dialect = ctx.dialect_of_attr_name(attr.name);
                if let Some(dialect) = dialect.and_then(|it| it.dyn_cast::<AnyDescribesTarget>()) {
                    let found = dialect.layout_entries(attr);
                    entries.extend(found.map_err(|error| scope.blame(ir, error))?);
                }
            }
        }
        Ok(Self::new(ctx).with(entries))
    }

    /// This target with more entries. A later one replaces an earlier one with the same key.
    pub fn with(&self, entries: impl IntoIterator<Item = LayoutEntry<'c>>) -> Self {
        let mut entries: Vec<_> = self.entries.iter().copied().chain(entries).collect();
        let last: HashMap<_, _> = entries.iter().zip(0..).map(|(it, at)| (it.key, at)).collect();
        let mut positions = 0..;
        entries.retain(|entry| positions.next() == Some(last[&entry.key]));
        Self { entries, ..Self::new(self.ctx) }
    }

    /// The context of its types.
    pub fn context(&self) -> &'c Context {
        self.ctx
    }

    /// The value of the entry with this name, such as `"dlti.stack_alignment"`.
    pub fn named_entry(&self, name: &str) -> Option<Attribute<'c>> {
        let key = Attribute::from(StringAttr::get(self.ctx, name));
        self.entries.iter().find(|entry| entry.key == key).map(|entry| entry.value)
    }

    /// The entries that are about types of the kind `T`, in the order in which they were given.
    pub fn type_entries<T: Cast<Type<'c>>>(&self) -> impl Iterator<Item = (T, Attribute<'c>)> {
        self.entries.iter().filter_map(|entry| Some((entry.ty()?.dyn_cast()?, entry.value)))
    }

    /// Whether the most significant byte of an integer comes first in memory.
    pub fn is_big_endian(&self) -> bool {
        self.named_entry("dlti.endianness") == Some(StringAttr::get(self.ctx, "big").into())
    }

    /// The bits of `index`, or of the offsets that are added to a pointer of this type.
    pub fn index_width(&self, ty: impl Into<Type<'c>>) -> Result<u32> {
        let ty = ty.into();
        let width = match ty.dyn_cast::<AnyHasLayout>() {
            Some(own) => own.index_width(self)?,
            None => ty.isa::<IndexType>().then(|| builtin::index_width(self)).transpose()?,
        };
        let Some(width) = width else { bail!("`{ty}` is neither `index` nor a pointer") };
        Ok(width)
    }

    /// The layout of a type. It is an error if the type cannot be in memory, holds itself, or has
    /// 2^64 bits or more.
    pub fn layout(&self, ty: impl Into<Type<'c>>) -> Result<Layout<'c>> {
        let ty = ty.into();
        let known = self.known.borrow().get(&ty).copied();
        match known {
            Some(Some(layout)) => return Ok(layout),
            Some(None) => bail!("`{ty}` holds itself, so it has no size"),
            None => self.known.borrow_mut().insert(ty, None),
        };
        let layout = crate::stack::recurse(|| match ty.dyn_cast::<AnyHasLayout>() {
            Some(own) => own.layout(self),
            None => builtin::layout(self, ty),
        });
        match layout {
            Ok(layout) => self.known.borrow_mut().insert(ty, Some(layout)),
            Err(_) => self.known.borrow_mut().remove(&ty),
        };
        layout
    }

    /// The layout of a C struct with fields of these types. A packed one has no padding between them.
    pub fn record(&self, fields: &[Type<'c>], is_packed: bool) -> Result<Layout<'c>> {
        let fields = fields.iter().map(|&field| self.layout(field));
        Layout::record(self.ctx, &fields.collect::<Result<Vec<_>>>()?, is_packed)
    }
}
