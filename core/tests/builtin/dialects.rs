//! How a dialect's own types and attributes fit into builtin syntax.

use crate::{attr, check_errors, check_printing, ty};
use dialekt::builtin::*;
use dialekt::context::Entity;
use dialekt::storage::Mutable;
use dialekt::text::{AliasNames, Parser, Printer, Syntax};
use dialekt::{Context, Result, Type, attr_def, dialect, ensure, type_def};

#[type_def(interfaces(VectorElement, MemRefElement))]
pub struct LaneType<'c>;

impl<'c> VectorElement<'c> for LaneType<'c> {}
impl<'c> MemRefElement<'c> for LaneType<'c> {}

#[type_def]
pub struct BitsType<'c> {
    count: u32,
}

#[type_def(format = "`<` $bits (`,` $order^)? `>`")]
pub struct WordType<'c> {
    bits: BitsType<'c>,
    order: Option<DenseI32ArrayAttr<'c>>,
}

#[type_def(syntax)]
pub struct NodeType<'c> {
    name: &'c str,
    next: Mutable<'c, Type<'c>>,
}

impl<'c> Syntax<'c> for NodeType<'c> {
    fn parse(parser: &mut Parser<'_, 'c>) -> Result<Self> {
        parser.expect("<")?;
        let node = Self::get(parser.context(), parser.keyword()?);
        if parser.eat(",") {
            node.set_next(parser.type_in::<Toy>()?)?;
        }
        parser.expect(">").map(|()| node)
    }

    fn print(self, printer: &mut Printer<'_, 'c>) {
        printer.text("<").text(self.name());
        if let Some(next) = self.next().filter(|_| !printer.is_inside_itself(self)) {
            printer.text(", ").type_in::<Toy>(next);
        }
        printer.text(">");
    }
}

#[attr_def(format = "$factor")]
pub struct ScaleAttr<'c> {
    factor: f32,
    #[field(own_type)]
    ty: Type<'c>,
}

#[attr_def(interfaces(TensorEncoding))]
pub struct FlatAttr<'c>;

impl<'c> TensorEncoding<'c> for FlatAttr<'c> {
    fn verify_encoding(self, shape: &[i64], _: Type<'c>) -> Result {
        ensure!(shape.len() == 1, "a flat tensor has rank 1");
        Ok(())
    }
}

dialect! {
    pub Toy("toy") {
        types: [LaneType, BitsType, WordType, NodeType],
        attrs: [ScaleAttr, FlatAttr],
        interfaces: [AliasNames],
    }
}

impl<'c> AliasNames<'c> for Toy {
    fn alias_name(self, entity: Entity<'c>) -> Option<String> {
        let bits =
            entity.type_as::<BitsType>().map(|bits| format!("{} bits.{}", bits.count() / 8, 0));
        bits.or(entity.type_as::<NodeType>().map(|node| node.name().into()))
    }
}

dialect! { Partial("part") { unknown_ops: unregistered } }

pub fn context() -> Context {
    let ctx = crate::context();
    ctx.load::<Toy>();
    ctx.load::<Partial>();
    ctx
}

#[test]
fn spellings() {
    check_printing(
        &context(),
        "[vector<2x!toy.lane>, memref<!toy.lane, #toy.flat>, tensor<2x!toy.bits<3>, #toy.flat>]
         !toy<bits<3>> => !toy.bits<3>
         !toy.word<!toy.bits<3>, array<i32: 1, 0>> => !toy.word<<3>, [1, 0]>
         [#toy<scale 1.500000e+00> : i8, #toy<scale 0x7F800000>]
         !toy.node<a, node<b, !toy.node<a>>> => !toy.node<a, node<b, node<a>>>
         [memref<2x!part.ptr, #part<space 1>>, vector<2x!part.ptr<1>>]",
    );
    check_errors(
        &context(),
        "!toy.byte => 1: has no type `byte`
         #toy<lane> => 1: has no attribute `lane`
         !toy<lane 1> => 11: expected '>'
         vector<2x!toy.bits<3>> => 1: element type of a vector
         tensor<2x2xi1, #toy.flat> => 1: a flat tensor has rank 1",
    );
}

#[test]
fn the_surrounding_syntax_can_give_the_type() {
    let ctx = context();
    let byte = ty(&ctx, "i8");
    let of_byte = |text| Parser::new(&ctx, text)?.attr_of_type(byte);
    assert_eq!(of_byte("#toy<scale 2.0>").unwrap(), attr(&ctx, "#toy<scale 2.0> : i8"));
    assert_eq!(of_byte("7 : i32").unwrap(), attr(&ctx, "7 : i8"));
    assert!(of_byte("#toy<scale 2.0> : i16").is_err());
}

#[test]
fn dimension_lists() {
    let ctx = context();
    let mut parser = Parser::new(&ctx, "0x3x ?x1 2x0xf32").unwrap();
    assert_eq!(parser.dimension_list().unwrap(), [0, 3, DYNAMIC, 1]);
    assert_eq!((parser.dimensions().unwrap(), parser.token_text()), (vec![2, 0], "f32"));
}
