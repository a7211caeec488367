use super::TypeConverter;
use super::casts::Casts;
use super::types::CachedTypes;
use crate::builtin::UnrealizedConversionCastOp;
use crate::ir::{Block, Builder, InsertPoint, Op, Region, Value};
use crate::{Error, Type};
use smallvec::SmallVec;
use std::ops::{Deref, DerefMut};

/// What a conversion pattern edits with: a [`Builder`] just before the matched op, which also
/// converts values and takes replacements of other types.
///
/// The op's accessors give its operands as they were. [`converted`](Self::converted) gives what
/// they have become.
pub struct ConversionRewriter<'a, 'c> {
    pub(super) builder: Builder<'a, 'c>,
    pub(super) types: &'a CachedTypes<'a, 'c>,
    pub(super) casts: &'a mut Casts,
    /// The error that ends the conversion.
    pub(super) failure: Option<Error>,
}

impl<'a, 'c> ConversionRewriter<'a, 'c> {
    /// The type converter.
    pub fn types(&self) -> &'a TypeConverter<'c> {
        self.types.converter
    }

    /// What the type of a value becomes, if that is one type.
    pub fn converted_type(&self, value: Value) -> Option<Type<'c>> {
        self.type_for(value.ty(self))
    }

    /// What a type becomes, if that is one type. Unlike the converter, this remembers its answers.
    pub fn type_for(&self, ty: impl Into<Type<'c>>) -> Option<Type<'c>> {
        let ty = ty.into();
        self.types.changed(ty).map_or(Some(ty), |types| (types.len() == 1).then(|| types[0]))
    }

    /// What a value becomes, if that is one value.
    pub fn converted(&mut self, value: Value) -> Option<Value> {
        let (mut last, mut count) = (value, 0);
        self.for_each_part(value, |part| (last, count) = (part, count + 1));
        (count == 1).then_some(last)
    }

    /// What a value becomes: a value for each type that its type becomes.
    pub fn converted_parts(&mut self, value: Value) -> Vec<Value> {
        self.converted_all([value])
    }

    /// What the values become, in one list.
    pub fn converted_all(&mut self, values: impl IntoIterator<Item = Value>) -> Vec<Value> {
        let mut parts = Vec::new();
        values.into_iter().for_each(|value| self.for_each_part(value, |part| parts.push(part)));
        parts
    }

    /// Visits the inputs of the cast that has made a value, or the outputs of a new one of it.
    fn for_each_part(&mut self, value: Value, mut visit: impl FnMut(Value)) {
        let Some(types) = self.types.changed(value.ty(self)) else { return visit(value) };
        match value.defined_by::<UnrealizedConversionCastOp<'c>>(self) {
            Some(cast)
                if cast.results(self).len() == 1
                    && cast.operands(self).types().eq(types.iter().copied()) =>
            {
                self.casts.adopt(*cast);
                cast.operands(self).for_each(visit);
            }
            _ if types.is_empty() => {}
            _ => {
                self.casts.build(&mut self.builder, &[value], &types).results(self).for_each(visit)
            }
        }
    }

    /// What the operands of an op become, in one list.
    pub fn converted_operands(&mut self, op: impl Into<Op>) -> Vec<Value> {
        self.converted_all(op.into().operands(self).to_vec())
    }

    /// Replaces an op's results, and erases it. There is a value of any type for each result, or
    /// for each type that the results' types become.
    #[track_caller]
    pub fn replace_op(&mut self, op: impl Into<Op>, values: &[Value]) {
        let op = op.into();
        let (count, point) = (op.results(self).len(), InsertPoint::Before(op));
        if count == 1 && values.len() == 1 {
            self.replace_at(op.result(self, 0), values, point);
            return self.builder.erase(op);
        }
        let is_by_parts =
            op.results(self).map(|old| self.part_count(old)).sum::<usize>() == values.len();
        assert!(
            is_by_parts || count == values.len(),
            "each result of `{}`, or each of their parts, needs a replacement",
            op.name(self)
        );
        let mut rest = values;
        for position in 0..count {
            let parts;
            let old = op.result(self, position);
            (parts, rest) = rest.split_at(if is_by_parts { self.part_count(old) } else { 1 });
            self.replace_at(old, parts, point);
        }
        self.builder.erase(op);
    }

    /// Replaces `op` by the results of the op that `build` makes just before it, at its location.
    #[track_caller]
    pub fn replace_with<T: Into<Op> + Copy>(
        &mut self,
        op: impl Into<Op>,
        build: impl FnOnce(&mut Builder<'_, 'c>) -> T,
    ) -> T {
        let op = op.into();
        let new = build(&mut self.builder.builder_before(op));
        self.replace_op(op, &new.into().results(self).collect::<SmallVec<[Value; 4]>>());
        new
    }

    /// Replaces the uses of a value, such as a block argument, by what it has become. The insertion
    /// point must come before all of them.
    pub fn replace_value(&mut self, old: Value, parts: &[Value]) {
        self.replace_at(old, parts, self.point());
    }

    /// Gives a block arguments of the converted types, in place of those that it has.
    pub fn convert_block(&mut self, block: Block) {
        if block.arguments(self).types().all(|ty| self.types.changed(ty).is_none()) {
            return;
        }
        let old = block.arguments(self).to_vec();
        let point = self.builder.at(InsertPoint::Start(block)).point();
        for &argument in &old {
            let (ty, location) = (argument.ty(self), argument.location(self));
            let changed = self.types.changed(ty);
            let types = changed.as_deref().unwrap_or(std::slice::from_ref(&ty));
            let parts: Vec<_> =
                types.iter().map(|&ty| self.add_argument(block, ty, location)).collect();
            self.replace_at(argument, &parts, point);
        }
        self.erase_arguments(block, |index| index < old.len());
    }

    /// Converts the arguments of every block of a region.
    pub fn convert_region(&mut self, region: Region) {
        for block in region.blocks(self).collect::<Vec<_>>() {
            self.convert_block(block);
        }
    }

    #[cold]
    pub(super) fn fail(&mut self, op: Op, error: Error) {
        let location = self.current_location();
        self.failure =
            Some(if op.is_live(self) { op.blame(self, error) } else { error.at(location) });
    }

    pub(super) fn part_count(&self, value: Value) -> usize {
        self.types.changed(value.ty(self)).map_or(1, |types| types.len())
    }

    /// Replaces `old` by `parts`, through a cast at `point` if the types differ.
    fn replace_at(&mut self, old: Value, parts: &[Value], point: InsertPoint) {
        if !old.has_uses(self) {
            return;
        }
        let ty = old.ty(self);
        let new = match *parts {
            [only] if only.ty(self) == ty => only,
            _ => {
                let (location, builder) = (old.location(self), &mut self.builder.at(point));
                self.casts.build(builder.use_location(location), parts, &[ty]).result(builder, 0)
            }
        };
        self.builder.replace_uses(old, new);
    }
}

impl<'a, 'c> Deref for ConversionRewriter<'a, 'c> {
    type Target = Builder<'a, 'c>;

    #[inline]
    fn deref(&self) -> &Self::Target {
        &self.builder
    }
}

impl DerefMut for ConversionRewriter<'_, '_> {
    #[inline]
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.builder
    }
}
