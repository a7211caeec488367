//! Shapes, whose ops are in another module and import nothing that the shapes use.

use crate::{VALUES, body, context, is_refused, round_trips};
use dialekt::prelude::*;

mod common {
    use dialekt::prelude::*;

    #[attr_def]
    pub enum Rounding {
        Nearest,
        Down,
    }

    #[op_shape(
        format = "$lhs `,` $rhs attr-dict `:` type($result)",
        traits(Pure, SameOperandsAndResultType),
        rename_all = "camelCase"
    )]
    pub struct Binary<'c, T = SignlessInteger> {
        lhs: Operand<T>,
        rhs: Operand<T>,
        result: Output<T>,
    }

    const USUAL: Rounding = Rounding::Nearest;

    #[op_shape(
        shape = Binary<AnyFloat>,
        prefix = "fp.",
        format = "$lhs `,` $rhs ($rounding_mode^)? custom<Tag>(`exactly`) attr-dict `:` type($result)",
        patterns(same_sides),
        interfaces(Cost),
        shared(interfaces(AsmNames))
    )]
    pub struct Rounded<'ctx> {
        #[field(default = USUAL)]
        rounding_mode: Rounding,
    }

    fn parse_tag(parser: &mut OpParser<'_, '_>, tag: &str) -> Result {
        parser.expect(tag)
    }

    fn print_tag(printer: &mut OpPrinter<'_, '_>, tag: &str) {
        printer.text(tag);
    }

    fn same_sides<'c>(op: Rounded<'c>, builder: &mut Builder<'_, 'c>) -> Option<()> {
        let lhs = op.lhs(builder);
        (lhs == op.rhs(builder)).then(|| builder.replace_op(op, &[lhs]))
    }

    #[interface(op)]
    pub trait Cost<'c> {
        fn cost(self) -> u32;
    }

    impl<'c> AsmNames<'c> for Rounded<'c> {
        fn name_results(self, ir: &Ir<'c>, names: &mut ValueNames) {
            names.set(self.result(ir), "rounded");
        }
    }

    #[op_shape(format = "$input attr-dict `:` type($input) `to` type($output)", shared(verify))]
    pub struct Cast<'c, From, To, const WIDENS: bool> {
        input: Operand<From>,
        output: Output<To>,
    }

    impl<'c, From, To, const WIDENS: bool> VerifyOp<'c> for Cast<'c, From, To, WIDENS> {
        fn verify(self, ir: &Ir<'c>) -> Result {
            let width = |value: Value| value.ty(ir).int_or_float_width();
            ensure!(
                (width(self.input(ir)) < width(self.output(ir))) == WIDENS,
                "goes the wrong way"
            );
            Ok(())
        }
    }

    #[op_shape(shape = Cast<T, T, true>)]
    pub struct Widening<'c, T>;

    #[op_shape(shared(infer, syntax), traits(NoTerminator))]
    pub struct Tagged<'c, A> {
        tag: A,
        #[field(arguments = |op, ir| vec![op.result(ir).ty(ir)])]
        body: Region,
        result: Output,
    }

    impl<'c, A> InferTypes<'c> for Tagged<'c, A> {
        fn infer_types(self, ir: &Ir<'c>) -> Result<Vec<Type<'c>>> {
            Ok(vec![I8::build(ir.context())])
        }
    }

    impl<'c, A> OpSyntax<'c> for Tagged<'c, A> {
        fn parse(parser: &mut OpParser<'_, 'c>, op: &mut OpState<'c>) -> Result {
            op.regions.push(parser.region(&[])?);
            parser.attributes(op)
        }

        fn print(self, printer: &mut OpPrinter<'_, 'c>) {
            let body = self.body(printer.ir());
            printer.text(" ").region(body, RegionStyle::FULL).attributes(self, &[]);
        }
    }

    fn pair(ty: Type<'_>) -> Option<Type<'_>> {
        Some(TupleType::get(ty.context(), &[ty, ty]).into())
    }

    #[op_shape(format = "$value attr-dict `:` type($value)", verify)]
    pub(super) struct Doubling<'c, T> {
        value: Operand<VectorOf<T>>,
        #[field(from = value, via = pair)]
        both: Output,
    }
}

use common::{AnyCost, Binary, Cast};

#[op(shape = Binary, traits(Commutative))]
struct AddOp<'c>;

#[op(shape = Binary<I32>, format = "$lhs `by` $rhs attr-dict")]
struct ShiftOp<'c> {
    is_exact: Option<bool>,
    #[field(name = "odd_one")]
    other_one: Option<bool>,
}

#[op(shape = common::Rounded, mnemonic = "maximum")]
struct MaxOp<'c>;

impl<'c> common::Cost<'c> for MaxOp<'c> {
    fn cost(self) -> u32 {
        4
    }
}

#[op(shape = common::Widening<SignlessInteger>, verify)]
struct ExtendOp<'c>;

impl<'c> VerifyOp<'c> for ExtendOp<'c> {
    fn verify(self, ir: &Ir<'c>) -> Result {
        ensure!(self.output(ir).ty(ir).int_or_float_width() <= Some(64), "is too wide");
        Ok(())
    }
}

#[op(shape = Cast<AnyFloat, I1, false>)]
struct SignOp<'c>;

#[op(shape = common::Tagged<StringAttr<'c>>)]
struct LabelOp<'c>;

#[op(shape = common::Doubling<F32>)]
struct TwinOp<'c>;

impl<'c> VerifyOp<'c> for TwinOp<'c> {}

dialect! {
    pub WithShapes("shaped") {
        attrs: [common::RoundingAttr],
        ops: [AddOp, ShiftOp, MaxOp, ExtendOp, SignOp, LabelOp, TwinOp],
    }
}

#[test]
fn ops_take_the_fields_and_the_format() {
    round_trips("%5 = shaped.add %0, %1 : i32");
    round_trips("%5 = shaped.extend %0 : i32 to i64");
    round_trips("%5 = shaped.twin %4 : vector<2xf32>");
    round_trips("%rounded = shaped.fp.maximum %2, %2 exactly : f32");
    round_trips("%rounded = shaped.fp.maximum %2, %2 <down> exactly : f32");
    round_trips("%5 = shaped.label {\n} {tag = \"a\"}");
}

#[test]
fn an_op_adds_fields_and_replaces_the_format() {
    round_trips("%5 = shaped.shift %0 by %1 {isExact = true, odd_one = false}");
}

#[test]
fn arguments_traits_and_checks_apply() {
    is_refused("%5 = shaped.add %2, %2 : f32", "signless integer");
    is_refused("%5 = shaped.fp.maximum %0, %0 exactly : i32", "float");
    is_refused(r#"%5 = "shaped.add"(%0, %3) : (i32, i1) -> i32"#, "requires the same type");
    is_refused("%5 = shaped.extend %0 : i32 to i8", "goes the wrong way");
    is_refused("%5 = shaped.extend %0 : i32 to i128", "is too wide");
    is_refused("%5 = shaped.label {} {tag = 1}", "tag");
}

#[test]
fn a_shape_is_a_handle_of_its_ops() {
    let ctx = context();
    let ir = &mut Ir::new(&ctx);
    let types = [I32::build(&ctx), F32::build(&ctx)].map(|ty| (ty, Location::unknown(&ctx)));
    let block = ir.new_block(types);
    let (int, float) = (block.argument(ir, 0), block.argument(ir, 1));
    let builder = &mut ir.builder(InsertPoint::End(block));
    let add = AddOp::build(builder, int, int);
    let max = MaxOp::builder(float, float).rounding_mode(common::Rounding::Down).build(builder);
    let sign = SignOp::build(builder, float);
    let label = LabelOp::build(builder, StringAttr::get(&ctx, "a"));
    assert_eq!(
        label.fill_body(builder, |builder, arguments| arguments[0].ty(builder)),
        I8::build(&ctx)
    );

    assert!(add.has_trait::<Pure>(ir) && add.has_trait::<Commutative>(ir));
    assert_eq!(add.dyn_cast::<Binary>(ir).map(|binary| binary.lhs(ir)), Some(int));
    assert!(max.dyn_cast::<Binary>(ir).is_none() && max.dyn_cast::<Binary<AnyFloat>>(ir).is_some());
    assert_eq!(max.cast::<common::Rounded>(ir).rounding_mode(ir), common::Rounding::Down);
    assert!(max.attr::<Attribute>(ir, "roundingMode").is_some());
    assert_eq!(common::Cost::cost(max.cast::<AnyCost>(ir)), 4);
    assert_eq!(sign.output(ir).ty(ir), I1::build(&ctx));
    assert_eq!(label.cast::<common::Tagged<StringAttr<'static>>>(ir).result(ir), label.result(ir));
}

#[test]
fn the_patterns_of_a_shape_apply_to_its_ops() {
    let ctx = context();
    let ir = &mut Ir::new(&ctx);
    let text = "%5 = shaped.fp.maximum %2, %2 exactly : f32\n\"demo.use\"(%5) : (f32) -> ()";
    let module = ir.parse(&format!("{VALUES}{text}")).unwrap();
    crate::canonicalize(ir, module);
    assert_eq!(body(&module.display(ir).to_string()), "\"demo.use\"(%2) : (f32) -> ()");
}
