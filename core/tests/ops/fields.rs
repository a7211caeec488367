//! Lists of indices, typed arrays, aliases, compatible types and what builders take.

use crate::{built, is_refused, prints_as, round_trips};
use dialekt::prelude::*;

#[op(
    format = "$source $offsets (`by` $step_sizes^)? attr-dict `:` type($source)",
    rename_all = "camelCase"
)]
struct SliceOp<'c> {
    source: Operand,
    offsets: DynamicIndexList<I32>,
    #[field(default, parens)]
    step_sizes: DynamicIndexList<I32>,
}

#[op(format = "custom<DynamicIndexList>($values, $numbers) attr-dict")]
struct GatherOp<'c> {
    values: Vec<Operand<I32>>,
    numbers: &'c [i64],
}

#[op(format = "$labels $signature attr-dict")]
struct DeclareOp<'c> {
    labels: &'c [StringAttr<'c>],
    signature: FunctionType<'c>,
    name: Option<&'c str>,
    #[field(default)]
    sizes: &'c [i64],
    tags: Option<&'c [&'c str]>,
    #[field(default, optional)]
    cached: bool,
}

#[op(format = "custom<Scaled>($length, `mm`, 10, \"UNIT\") attr-dict")]
struct RulerOp<'c> {
    length: i32,
}

const UNIT: char = 'x';

fn parse_scaled(parser: &mut OpParser<'_, '_>, word: &str, factor: i32, _: char) -> Result<i32> {
    let length = parser.integer::<i16>()?;
    parser.expect(word).map(|()| i32::from(length) * factor)
}

fn print_scaled(printer: &mut OpPrinter<'_, '_>, length: i32, word: &str, factor: i32, unit: char) {
    write!(printer, "{} {word} // {unit}", length / factor);
}

type Word = Operand<I32>;
type Words = Vec<Word>;
type Sum = Output<I32>;
type Body = Region;
type Note<'c> = Option<&'c str>;

#[op(format = "$first `[` $rest `]` attr-dict")]
struct SumOp<'c> {
    #[field(is = Operand)]
    first: Word,
    #[field(is = Vec<Operand>)]
    rest: Words,
    #[field(is = Option<_>)]
    note: Note<'c>,
    #[field(is = Output)]
    sum: Sum,
}

#[op(format = "$lhs `,` $rhs attr-dict `:` type($lhs)", traits(SameOperandsAndResultType))]
struct MulOp<'c> {
    lhs: Operand,
    rhs: Operand,
    product: Output,
}

#[op(format = "$value attr-dict `:` functional-type($value, results)", compatible)]
struct CopyOp<'c> {
    value: Operand,
    #[field(same_as = value)]
    copy: Output,
}

#[op(infer, compatible = |inferred, actual| actual.int_or_float_width() > inferred.int_or_float_width())]
struct CountOp<'c> {
    count: Output,
}

impl<'c> InferTypes<'c> for CountOp<'c> {
    fn infer_types(self, ir: &Ir<'c>) -> Result<Vec<Type<'c>>> {
        Ok(vec![I32::build(ir.context())])
    }
}

#[op(format = "$body attr-dict", traits(NoTerminator))]
struct ScopeOp<'c> {
    #[field(is = Region)]
    body: Body,
}

#[op(format = "($value^ `:` type($value))? attr-dict")]
struct ForwardOp<'c> {
    value: Option<Operand>,
    #[field(same_as = value)]
    forwarded: Option<Output>,
}

#[op(format = "(`a` $a^):(`b` $b)? attr-dict", verify)]
struct EitherOp<'c> {
    a: Option<i32>,
    b: Option<i32>,
}

impl<'c> VerifyOp<'c> for EitherOp<'c> {}

#[op(format = "`[` $left `]` `[` $right `]` attr-dict")]
struct PairOp<'c> {
    left: Vec<Operand<I32>>,
    right: Vec<Operand<I32>>,
}

dialect! {
    pub Fields("fields") {
        ops: [
            SliceOp, GatherOp, DeclareOp, RulerOp, SumOp, MulOp, CopyOp, CountOp, ScopeOp, ForwardOp,
            EitherOp, PairOp,
        ],
    }
}

#[test]
fn lists_of_indices() {
    round_trips("fields.slice %4 [%0, -4, %1] : vector<2xf32>");
    round_trips("fields.slice %4 [] by (2, %0) : vector<2xf32>");
    round_trips("fields.gather [1, %0]");
    is_refused("fields.gather [1.5]", "expected SSA value or integer");
    is_refused("fields.gather [-9223372036854775808]", "reserved for dynamic indices");
    is_refused(
        r#""fields.slice"(%4, %0) <{operandSegmentSizes = array<i32: 1, 1, 0>, staticOffsets = array<i64: 3>}> : (vector<2xf32>, i32) -> ()"#,
        "expected 0 dynamic offsets values, but got 1",
    );
    let text = built(|b, [int, other, ..]| {
        let slice =
            SliceOp::builder(int, &[7.into(), other.into()]).step_sizes(&[1.into()]).build(b);
        assert_eq!(slice.offsets(b), [MixedIndex::Static(7), MixedIndex::Dynamic(other)]);
        assert_eq!(slice.static_offsets(b), [7, DYNAMIC]);
        slice.set_offsets(b, &[int.into(), 3.into(), other.into()]);
        assert_eq!(slice.dynamic_offsets(b).to_vec(), [int, other]);
    });
    assert_eq!(text, "fields.slice %0 [%0, 3, %1] by (1) : i32");
}

#[test]
fn segment_sizes_that_are_left_out_are_zero() {
    prints_as(r#""fields.pair"() : () -> ()"#, "fields.pair[] []");
    prints_as(
        r#""fields.pair"() <{operandSegmentSizes = array<i32: 0, 0>}> : () -> ()"#,
        "fields.pair[] []",
    );
    round_trips("fields.pair[] [%0]");
}

#[test]
fn strings_and_slices_need_not_outlive_the_call() {
    let text = built(|b, _| {
        let (ctx, name, sizes) = (b.context(), String::from("f"), vec![1, 2]);
        let labels = vec![StringAttr::get(ctx, "x")];
        let op = DeclareOp::builder(&labels, FunctionType::get(ctx, &[], &[]));
        let op = op.name(&*name).sizes(&sizes).build(b);
        op.set_tags(b, Some(&[&name]));
        drop((labels, name, sizes));
        assert_eq!((op.name(b), op.sizes(b), op.cached(b)), (Some("f"), &[1, 2][..], false));
    });
    let attributes = r#"{name = "f", sizes = array<i64: 1, 2>, tags = ["f"]}"#;
    assert_eq!(text, format!(r#"fields.declare ["x"] () -> () {attributes}"#));
    round_trips(&text);
}

#[test]
fn an_optional_default_is_not_stored() {
    built(|b, _| {
        let op = DeclareOp::build(b, &[], FunctionType::get(b.context(), &[], &[]));
        assert!(op.attr::<Attribute>(b, "cached").is_none());
        op.set_cached(b, false);
        assert!(op.attr::<Attribute>(b, "cached").is_some());
        assert!(!op.display(b).to_string().contains("cached"));
    });
    round_trips("fields.declare [] () -> () {cached = true}");
}

#[test]
fn custom_directives_take_literals() {
    prints_as("fields.ruler 3 mm", "fields.ruler 3 mm // x");
    let text = built(|b, _| _ = RulerOp::build(b, 120));
    assert_eq!(text, "fields.ruler 12 mm // x");
}

#[test]
fn aliases_stand_for_fields() {
    round_trips(r#"%5 = fields.sum %0[%1, %0] {note = "n"}"#);
    is_refused(
        r#"%5 = "fields.sum"(%0, %2) : (i32, f32) -> i32"#,
        "operand #1 must be variadic of `i32`",
    );
}

#[test]
fn the_fields_of_an_untyped_op_are_known() {
    built(|b, [x, y, ..]| {
        let (slice, sum) = (SliceOp::build(b, x, &[y.into()]), SumOp::build(b, x, &[y, x]));
        let groups: Vec<_> = sum.operand_groups(b).map(|group| group.to_vec()).collect();
        assert_eq!(groups, [vec![x], vec![y, x]]);
        assert!(sum.result_groups(b).map(|group| group.len()).eq([1]));
        assert_eq!(x.defining_op(b).unwrap().result_groups(b).count(), 0);

        let names = [slice.name(b), sum.name(b), OpName::of::<ScopeOp>(b.context())];
        assert_eq!(names.map(OpName::operand_segment_count), [Some(3), None, None]);
        assert_eq!(names.map(OpName::min_regions), [0, 0, 1]);
        assert_eq!(names.map(OpName::infers_result_types), [false, true, false]);
    });
}

#[test]
fn builders_nest() {
    let text = built(|b, [x, y, ..]| {
        let square = MulOp::build(b, x, x);
        let sum = SumOp::builder(MulOp::builder(square, y), &[]).note("n");
        let outer = MulOp::build(b, sum, Unbuilt::new(|b| CopyOp::build(b, y)));
        outer.set_rhs(b, square);
    });
    let expected = "%5 = fields.mul %0, %0 : i32\n%6 = fields.mul %5, %1 : i32\n\
        %7 = fields.sum %6[] {note = \"n\"}\n%8 = fields.copy %1 : (i32) -> i32\n\
        %9 = fields.mul %7, %5 : i32";
    assert_eq!(text, expected);
}

#[test]
fn the_closure_that_fills_a_region_may_fail() {
    built(|b, [x, ..]| {
        let scope = ScopeOp::build(b);
        let product = scope.fill_body(b, |b, _| Ok::<_, Error>(MulOp::build(b, x, x))).unwrap();
        assert_eq!(product.parent(b), Some(*scope));
        assert!(scope.fill_body(b, |_, _| "x".parse::<u8>()).is_err());
    });
}

#[test]
fn a_result_may_be_compatible_with_the_inferred_type() {
    let copy = |to: &str| {
        format!(
            "%5 = \"demo.value\"() : () -> tensor<?x2xi8>\n%6 = fields.copy %5 : (tensor<?x2xi8>) -> {to}"
        )
    };
    round_trips(&copy("tensor<3x?xi8>"));
    round_trips(&copy("tensor<*xi8>"));
    for wrong in ["tensor<3x3xi8>", "tensor<?x2xi1>", "tensor<?x2xi8, 1>", "memref<?x2xi8>"] {
        is_refused(&copy(wrong), "all of {value, copy} have compatible types");
    }
    is_refused(r#"%5 = "fields.count"() : () -> i8"#, "inferred type(s) 'i32' are incompatible");
    built(|b, _| {
        let wide = I64::build(b.context());
        assert_eq!(CountOp::build(b).count(b).ty(b), I32::build(b.context()));
        assert_eq!(CountOp::builder().count(wide).build(b).count(b).ty(b), wide);
    });
}

#[test]
fn types_are_inferred_for_an_op_of_any_kind() {
    let text = built(|b, [x, ..]| {
        let mut state = OpState::new(OpName::of::<MulOp>(b.context()));
        state.operands.push(x);
        assert!(b.insert_inferred(&state).unwrap_err().message().contains("expected 2 operands"));
        state.operands.push(x);
        b.insert_inferred(&state).unwrap();
    });
    assert_eq!(text, "%5 = fields.mul %0, %0 : i32");
}

#[test]
fn what_a_format_cannot_spell_is_printed_in_generic_form() {
    round_trips("%5 = fields.forward %0 : i32");
    round_trips(r#""fields.forward"(%0) : (i32) -> ()"#);
    round_trips(r#"%5 = "fields.forward"() : () -> i32"#);
    round_trips("fields.either b 2");
    round_trips(r#""fields.either"() <{a = 1 : i32, b = 2 : i32}> : () -> ()"#);
}
