//! The syntax of the builtin kinds that no format can describe.

use super::{Numbered, bracket_after_name};
use crate::builtin::*;
use crate::number::{ApInt, Float};
use crate::text::{Parser, Printer, Syntax, is_one_bracket};
use crate::{Attribute, Result, Type};

const ELIDED: &str = "dense_resource<__elided__>";

/// The parser tells builtin kinds apart by their first token, so each is read like any other.
macro_rules! syntax {
    (|$this:ident, $p:ident| $($($kind:ident)|+ => $print:expr,)*) => {$($(
        impl<'c> Syntax<'c> for $kind<'c> {
            fn parse(parser: &mut Parser<'_, 'c>) -> Result<Self> {
                parser.parse()
            }

            #[inline]
            fn print(self, $p: &mut Printer<'_, 'c>) {
                let $this = self;
                $print;
            }
        }
    )+)*};
}

syntax! { |this, p|
    IntegerType => p.text(["i", "si", "ui"][this.signedness() as usize]).integer(this.width()),
    FloatType => p.text(this.format().keyword()),
    FunctionType => p.function_type(this.inputs().iter().copied(), this.results().iter().copied()),
    VectorType => p.vector_type(this),
    RankedTensorType => {
        p.text("tensor<").dimensions(this.shape()).ty(this.element_type());
        this.encoding().into_iter().for_each(|encoding| _ = p.text(", ").attr(encoding));
        p.text(">")
    },
    UnrankedTensorType => p.text("tensor<*x").ty(this.element_type()).text(">"),
    MemRefType => {
        p.text("memref<").dimensions(this.shape()).ty(this.element_type());
        p.memref_end(this.layout(), this.memory_space())
    },
    UnrankedMemRefType => p.text("memref<*x").ty(this.element_type()).memref_end(None, this.memory_space()),
    OpaqueType => p.text("!").opaque(this.dialect(), this.body(), this.embedded()),

    OpaqueAttr => match this.is_literal() {
        true => p.opaque_body(this.body(), this.embedded()),
        false => p.text("#").opaque(this.dialect(), this.body(), this.embedded()),
    },
    StringAttr => p.string(this),
    IntegerAttr => p.integer_attr(this),
    FloatAttr => p.float(this.value()),
    ArrayAttr => p.text("[").comma_separated(this, |p, value| _ = p.attr_briefly(value)).text("]"),
    DictionaryAttr => p.text("{").comma_separated(this, |p, it| _ = p.named_attr(it.name, it.value)).text("}"),
    SymbolRefAttr => {
        p.symbol_name(this.root());
        this.nested().iter().for_each(|name| _ = p.text("::").symbol_name(name))
    },
    StridedLayoutAttr => p.strided_layout(this),
    DistinctAttr => p.distinct(this),
    AffineMapAttr => p.text("affine_map<").affine_map(this).text(">"),
    IntegerSetAttr => p.integer_set(this),
    DenseArrayAttr => {
        p.text("array<").ty(this.element_type()).text(if this.is_empty() { "" } else { ": " });
        p.array_elements(this).text(">")
    },
    DenseElementsAttr | DenseStringElementsAttr => match p.elides(this.into()) {
        true => p.text(ELIDED),
        false => p.text("dense<").dense_contents(this.into()).text(">"),
    },
    SparseElementsAttr => match p.elides(this.indices().into()) || p.elides(this.values()) {
        true => p.text(ELIDED),
        false => p.text("sparse<").sparse_contents(this).text(">"),
    },
    DenseResourceElementsAttr => p.text("dense_resource<").resource(this.resource()).text(">"),
    UnknownLoc | FileLoc | NameLoc | CallSiteLoc | FusedLoc | OpaqueLoc | UnregisteredLoc => {
        p.text("loc(").location_body(this.into()).text(")")
    },
}

impl<'c> Printer<'_, 'c> {
    /// Writes types with commas between them.
    pub fn types(&mut self, types: impl IntoIterator<Item = Type<'c>>) -> &mut Self {
        self.comma_separated(types, |printer, ty| _ = printer.ty(ty))
    }

    /// Writes ` -> type` or ` -> (types)`, and nothing if there are no types.
    pub fn arrow_types(&mut self, types: impl IntoIterator<Item = Type<'c>>) -> &mut Self {
        let mut types = types.into_iter().peekable();
        if types.peek().is_some() { self.text(" -> ").result_types(types) } else { self }
    }

    /// Writes `(inputs) -> results`.
    pub fn function_type(
        &mut self,
        inputs: impl IntoIterator<Item = Type<'c>>,
        results: impl IntoIterator<Item = Type<'c>>,
    ) -> &mut Self {
        self.text("(").types(inputs).text(") -> ").result_types(results.into_iter())
    }

    fn result_types(&mut self, types: impl Iterator<Item = Type<'c>>) -> &mut Self {
        let mut types = types.fuse();
        match (types.next(), types.next()) {
            (Some(only), None) if !only.isa::<FunctionType>() => self.ty(only),
            (first, second) => {
                self.text("(").types(first.into_iter().chain(second).chain(types)).text(")")
            }
        }
    }

    /// Writes an entry of a dictionary: `name = value`, or the name alone for a unit.
    pub fn named_attr(
        &mut self,
        name: impl AsRef<[u8]>,
        value: impl Into<Attribute<'c>>,
    ) -> &mut Self {
        let value = value.into();
        self.keyword_or_string(name);
        if value.isa::<UnitAttr>() { self } else { self.text(" = ").attr(value) }
    }

    /// Writes an integer of any width in decimal, reading its bits as signed.
    pub fn signed_integer(&mut self, value: &ApInt) -> &mut Self {
        value.write_signed(&mut self.out);
        self
    }

    /// Writes an integer of any width in decimal, reading its bits as unsigned.
    pub fn unsigned_integer(&mut self, value: &ApInt) -> &mut Self {
        value.write_unsigned(&mut self.out);
        self
    }

    /// Writes a float without its type.
    pub fn float(&mut self, value: Float) -> &mut Self {
        value.write(&mut self.out);
        self
    }

    /// Writes an integer, or `?` for [`DYNAMIC`].
    #[inline]
    pub fn integer_or_dynamic(&mut self, value: i64) -> &mut Self {
        if value == DYNAMIC { self.text("?") } else { self.integer(value) }
    }

    /// Writes the sizes before an element type, each with its `x`: `2x?x`.
    pub fn dimensions(&mut self, shape: &[i64]) -> &mut Self {
        shape.iter().for_each(|&size| _ = self.integer_or_dynamic(size).text("x"));
        self
    }

    /// Writes sizes with `x` between them: `2x?`.
    pub fn dimension_list(&mut self, shape: &[i64]) -> &mut Self {
        match shape {
            [others @ .., last] => self.dimensions(others).integer_or_dynamic(*last),
            [] => self,
        }
    }

    fn vector_type(&mut self, vector: VectorType<'c>) {
        self.text("vector<");
        for (&size, &is_scalable) in vector.shape().iter().zip(vector.scalable_dims()) {
            let [before, after] = if is_scalable { ["[", "]x"] } else { ["", "x"] };
            self.text(before).integer(size).text(after);
        }
        self.ty(vector.element_type()).text(">");
    }

    fn memref_end(&mut self, layout: Option<Attribute<'c>>, space: Option<Attribute<'c>>) {
        layout.into_iter().chain(space).for_each(|attr| _ = self.text(", ").attr_briefly(attr));
        self.text(">");
    }

    fn opaque(&mut self, dialect: &str, body: &str, embedded: &[Option<Attribute<'c>>]) {
        let bracket = bracket_after_name(body.as_bytes()).map(|end| &body[end..]);
        // `a<b>c<d>` only looks like one bracket.
        if bracket.is_some_and(|bracket| bracket.is_empty() || is_one_bracket(bracket)) {
            self.text(dialect).text(".").opaque_body(body, embedded);
        } else {
            self.text(dialect).text("<").opaque_body(body, embedded);
            self.text(">");
        }
    }

    fn integer_attr(&mut self, integer: IntegerAttr<'c>) {
        match integer.as_i64() {
            Some(value @ (0 | -1)) if integer.ty().is_signless_integer(1) => {
                _ = self.print(value != 0)
            }
            Some(value) => _ = self.integer(value),
            None if integer.ty().is_unsigned_integer() => {
                integer.value().write_unsigned(&mut self.out)
            }
            None => integer.value().write_signed(&mut self.out),
        }
    }

    fn strided_layout(&mut self, layout: StridedLayoutAttr<'c>) {
        self.text("strided<[");
        self.comma_separated(layout.strides(), |p, &stride| _ = p.integer_or_dynamic(stride))
            .text("]");
        if layout.offset() != 0 {
            self.text(", offset: ").integer_or_dynamic(layout.offset());
        }
        self.text(">");
    }

    fn distinct(&mut self, distinct: DistinctAttr<'c>) {
        if !self.is_collecting() {
            let number = self.turn(Numbered::Distinct(distinct));
            self.text("distinct[").integer(number).text("]<");
        }
        if !distinct.referenced().isa::<UnitAttr>() {
            self.attr(distinct.referenced());
        }
        self.text(">");
    }
}
