use super::TypeConverter;
use super::casts::{Casts, Parts};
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
        <[Value; 1]>::try_from(&self.parts_of(value)[..]).ok().map(|[only]| only)
    }

    /// What a value becomes: a value for each type that its type becomes.
    pub fn converted_parts(&mut self, value: Value) -> Vec<Value> {
        self.parts_of(value).into_vec()
    }

    fn parts_of(&mut self, value: Value) -> Parts {
        let Some(types) = self.types.changed(value.ty(self)) else { return [value][..].into() };
        match value.defined_by::<UnrealizedConversionCastOp<'c>>(self) {
            Some(cast)
                if cast.outputs(self).len() == 1
                    && cast.inputs(self).types().eq(types.iter().copied()) =>
            {
                self.casts.adopt(*cast);
                cast.inputs(self).collect()
            }
            _ => self.casts.build(&mut self.builder, &[value], &types),
        }
    }

    /// What the values become, in one list.
    pub fn converted_all(&mut self, values: impl IntoIterator<Item = Value>) -> Vec<Value> {
        values.into_iter().flat_map(|value| self.parts_of(value)).collect()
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
        let results: Parts = op.results(self).collect();
        let mut counts: SmallVec<[usize; 4]> =
            results.iter().map(|&old| self.part_count(old)).collect();
        if counts.iter().sum::<usize>() != values.len() {
            assert_eq!(
                results.len(),
                values.len(),
                "each result of `{}`, or each of their parts, needs a replacement",
                op.name(self)
            );
            counts.fill(1);
        }
        self.replace_values(&results, &counts, values, InsertPoint::Before(op));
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
        self.replace_op(op, &new.into().results(self).collect::<Parts>());
        new
    }

    /// Replaces the uses of a value, such as a block argument, by what it has become. The insertion
    /// point must come before all of them.
    pub fn replace_value(&mut self, old: Value, parts: &[Value]) {
        self.replace_values(&[old], &[parts.len()], parts, self.point());
    }

    /// Gives a block arguments of the converted types, in place of those that it has.
    pub fn convert_block(&mut self, block: Block) {
        if block.arguments(self).types().all(|ty| self.types.changed(ty).is_none()) {
            return;
        }
        let old = block.arguments(self).to_vec();
        let (mut counts, mut new) = (Vec::new(), Vec::new());
        for &argument in &old {
            let (types, location) =
                (self.types().convert_all([argument.ty(self)]), argument.location(self));
            counts.push(types.len());
            new.extend(types.into_iter().map(|ty| self.add_argument(block, ty, location)));
        }
        self.replace_values(&old, &counts, &new, InsertPoint::Start(block));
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

    /// Replaces each of `old` by its count of `new`, through a cast at `point` if the types differ.
    fn replace_values(
        &mut self,
        old: &[Value],
        counts: &[usize],
        mut new: &[Value],
        point: InsertPoint,
    ) {
        let mut builder = self.builder.at(point);
        for (&old, &count) in old.iter().zip(counts) {
            let parts;
            (parts, new) = new.split_at(count);
            if old.has_uses(&builder) {
                let (ty, location) = (old.ty(&builder), old.location(&builder));
                let value = self.casts.build(builder.use_location(location), parts, &[ty])[0];
                builder.replace_uses(old, value);
            }
        }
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
