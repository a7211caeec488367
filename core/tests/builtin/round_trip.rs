//! Whatever is printed reads back as the same handle.

use crate::{Random, attr, context, ty};
use dialekt::builtin::Signedness::*;
use dialekt::builtin::*;
use dialekt::number::{ApInt, Float, FloatFormat};
use dialekt::{Attribute, Context, Type};

struct Generator<'c> {
    ctx: &'c Context,
    random: Random,
}

impl<'c> Generator<'c> {
    fn some<T>(&mut self, mut item: impl FnMut(&mut Self) -> T) -> Vec<T> {
        (0..self.random.below(4)).map(|_| item(self)).collect()
    }

    fn maybe<T>(&mut self, item: impl FnOnce(&mut Self) -> T) -> Option<T> {
        (self.random.below(2) == 0).then(|| item(self))
    }

    fn name(&mut self) -> StringAttr<'c> {
        let bytes = self.random.list(4, |random| random.pick(b"ax0.\"\\ >\n\xFF\0"));
        StringAttr::from_bytes(self.ctx, &bytes)
    }

    fn scalar(&mut self) -> Type<'c> {
        let width = self.random.pick(&[0, 1, 1, 5, 8, 32, 63, 64, 64, 65, 128, 200]);
        match self.random.below(5) {
            0 => IndexType::get(self.ctx).into(),
            1 | 2 => FloatType::get(self.ctx, self.random.pick(&FloatFormat::ALL)).into(),
            _ => IntegerType::get_with(
                self.ctx,
                width,
                self.random.pick(&[Signless, Signed, Unsigned]),
            )
            .into(),
        }
    }

    fn element(&mut self) -> Type<'c> {
        let scalar = self.scalar();
        self.maybe(|_| ComplexType::get_checked(scalar).ok()).flatten().map_or(scalar, Into::into)
    }

    fn shape(&mut self, sizes: &[i64]) -> Vec<i64> {
        self.random.list(4, |random| random.pick(sizes))
    }

    fn ty(&mut self, depth: u32) -> Type<'c> {
        let (ctx, shape) = (self.ctx, self.shape(&[0, 1, 10, DYNAMIC, i64::MAX]));
        let inner = |this: &mut Self| this.ty(depth - 1);
        match if depth == 0 { 9 } else { self.random.below(10) } {
            0 => TupleType::get(ctx, &self.some(inner)).into(),
            1 => FunctionType::get(ctx, &self.some(inner), &self.some(inner)).into(),
            2 => {
                let shape = self.shape(&[1, 4]);
                let scalable: Vec<_> = shape.iter().map(|_| self.random.below(2) == 0).collect();
                VectorType::get_with(&shape, self.scalar(), &scalable).into()
            }
            3 => RankedTensorType::get_with(
                &shape,
                self.element(),
                self.maybe(|it| it.attr(depth - 1)),
            )
            .into(),
            4 => UnrankedTensorType::get(self.element()).into(),
            5 => {
                let offset = self.random.pick(&[0, -3, DYNAMIC]);
                let layout = self.maybe(|_| StridedLayoutAttr::get(ctx, &shape, offset).into());
                MemRefType::get_with(
                    &shape,
                    self.element(),
                    layout,
                    self.maybe(|it| it.name().into()),
                )
                .into()
            }
            6 => UnrankedMemRefType::get(self.element(), Some(IntegerAttr::index(ctx, 2).into()))
                .into(),
            7 => OpaqueType::get(
                ctx,
                "d",
                self.random.pick(&["", "a", "a<b>", "a<b>c<d>", "1 -> 2"]),
            )
            .into(),
            _ => self.element(),
        }
    }

    fn number(&mut self, ty: Type<'c>) -> Attribute<'c> {
        if let Some(complex) = ty.dyn_cast::<ComplexType>() {
            return ArrayAttr::get(
                self.ctx,
                &[(); 2].map(|()| self.number(complex.element_type())),
            )
            .into();
        }
        let words = [(); 4].map(|()| {
            let any = self.random.next();
            self.random.pick(&[0, u64::MAX, 1 << 63, any, any])
        });
        let bits = ApInt::from_words(ty.int_or_float_width().unwrap_or(64), &words);
        match ty.dyn_cast::<FloatType>() {
            Some(float) => {
                FloatAttr::get(self.ctx, Float::from_int_bits(float.format(), &bits)).into()
            }
            None => IntegerAttr::from_ap_int(ty, &bits).into(),
        }
    }

    fn dense(&mut self, shape: &[i64], element: Type<'c>) -> Attribute<'c> {
        let values: Vec<_> = (0..shape.iter().product()).map(|_| self.number(element)).collect();
        DenseElementsAttr::from_attrs(RankedTensorType::get(shape, element), values).unwrap().into()
    }

    fn location(&mut self, depth: u32) -> Location<'c> {
        let inner = |this: &mut Self| this.location(depth - 1);
        let [a, b, c, d] = [(); 4].map(|()| self.random.pick(&[0, 1, u32::MAX]));
        match if depth == 0 { 0 } else { self.random.below(5) } {
            0 => FileLoc::get(self.name(), a, b, c, d).into(),
            1 => Location::named(self.name(), inner(self)),
            2 => Location::call_site(inner(self), inner(self)),
            3 => Location::fused(self.ctx, &self.some(inner), self.maybe(|it| it.attr(0))),
            _ => Location::unknown(self.ctx),
        }
    }

    fn attr(&mut self, depth: u32) -> Attribute<'c> {
        let (ctx, scalar, element) = (self.ctx, self.scalar(), self.element());
        match if depth == 0 { 9 } else { self.random.below(10) } {
            0 => ArrayAttr::get(ctx, &self.some(|it| it.attr(depth - 1))).into(),
            1 => {
                let entries = self.some(|it| (it.name(), it.attr(depth - 1)));
                let named = entries.into_iter().filter(|(name, _)| !name.bytes().is_empty());
                named
                    .fold(DictionaryAttr::empty(ctx), |all, (name, value)| all.with(name, value))
                    .into()
            }
            2 => TypeAttr::get(self.ty(depth - 1)).into(),
            3 => StringAttr::typed(self.name(), self.ty(depth - 1)).into(),
            4 => SymbolRefAttr::get(self.name(), &self.some(Self::name)).into(),
            5 => self.location(depth).to_attr().into(),
            6 => {
                let shape = self.shape(&[0, 1, 2, 5, 7]);
                self.dense(&shape, element)
            }
            7 => {
                let (shape, count) = (self.shape(&[2, 3]), self.random.below(3));
                let places: Vec<_> =
                    (0..count * shape.len()).map(|_| self.random.below(2) as i64).collect();
                let matrix = RankedTensorType::get(
                    &[count as i64, shape.len() as i64],
                    IntegerType::get(ctx, 64),
                );
                let (indices, values) =
                    (DenseElementsAttr::get(matrix, &places), self.dense(&[count as i64], element));
                SparseElementsAttr::get(
                    RankedTensorType::get(&shape, element).into(),
                    indices,
                    values,
                )
                .into()
            }
            8 => DenseF32ArrayAttr::get(
                ctx,
                &self.some(|it| f32::from_bits(it.random.next() as u32)),
            )
            .into(),
            _ => self.number(scalar),
        }
    }
}

#[test]
fn generated_types_and_attributes() {
    let ctx = &context();
    let mut generator = Generator { ctx, random: Random(1) };
    for _ in 0..3000 {
        let (made_type, made_attr) = (generator.ty(3), generator.attr(3));
        assert_eq!(ty(ctx, &made_type.to_string()), made_type);
        assert_eq!(attr(ctx, &made_attr.to_string()), made_attr);
    }
}

#[test]
fn damaged_text_is_read_or_refused_at_a_place() {
    let ctx = &context();
    let mut generator = Generator { ctx, random: Random(2) };
    for _ in 0..6000 {
        let (mut text, random) = (generator.attr(2).to_string(), &mut generator.random);
        let start = random.below(text.len());
        let end = text.len().min(start + random.below(3));
        text.replace_range(
            start..end,
            random.pick(&["", "[", "]", "<", ">", "\"", "0x", "-", "é", ",", "//"]),
        );
        match Attribute::parse(ctx, &text) {
            Ok(read) => assert_eq!(attr(ctx, &read.to_string()).to_string(), read.to_string()),
            Err(error) => assert!(error.position().is_some(), "{text}: {error}"),
        }
    }
}

#[test]
fn every_float_of_up_to_16_bits() {
    let ctx = context();
    for format in FloatFormat::ALL.into_iter().filter(|format| format.width() <= 16) {
        for bits in 0..1 << format.width() {
            let float = FloatAttr::get(&ctx, Float::from_bits(format, bits));
            assert_eq!(attr(&ctx, &float.to_string()).cast::<FloatAttr>().value().bits(), bits);
        }
    }
}
