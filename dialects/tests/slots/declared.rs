//! A dialect that gets the passes from the options of its fields.

use crate::{context, run_passes};
use dialekt::prelude::*;
use dialekt_dialects::{arith, ub};

dialect! {
    pub Lang("lang") {
        types: [CellType],
        ops: [VarOp, TempOp, ZeroedOp, LetOp, GetOp, SetOp, FieldOp, RepeatOp, AgainOp, BreakOp, LaterOp],
        interfaces: [Inliner],
    }
}

impl Inliner<'_> for Lang {}

#[type_def(format = "`<` $content `>`", context = content)]
pub struct CellType<'c> {
    content: Type<'c>,
}

#[op(format = "attr-dict `:` qualified(type($cell))")]
pub struct VarOp<'c> {
    #[field(slot)]
    cell: Output<CellType<'c>>,
}

#[op_shape(format = "attr-dict `:` qualified(type($cell))")]
pub struct Uninitialised<'c> {
    #[field(slot, undefined = |builder, ty| ub::PoisonOp::builder(ty).build(builder))]
    cell: Output<CellType<'c>>,
}

#[op(shape = Uninitialised)]
pub struct TempOp<'c>;

#[op(format = "attr-dict `:` qualified(type($cell))")]
pub struct ZeroedOp<'c> {
    #[field(slot, initial = |builder, ty| arith::ConstantOp::int(builder, ty, 0))]
    cell: Output<CellType<'c>>,
}

#[op(format = "$value attr-dict `:` type($value) `->` qualified(type($cell))")]
pub struct LetOp<'c> {
    value: Operand,
    #[field(slot, initial = value)]
    cell: Output<CellType<'c>>,
}

#[op(format = "$cell attr-dict `:` type($cell) `->` type($value)")]
pub struct GetOp<'c> {
    #[field(loads)]
    cell: Operand,
    value: Output,
}

#[op(format = "$value `:` type($value) `,` $cell attr-dict `:` type($cell)")]
pub struct SetOp<'c> {
    value: Operand,
    #[field(stores = value)]
    cell: Operand,
}

#[op(format = "$whole `[` $index `]` attr-dict `:` type($whole) `->` type($part)", traits(Pure))]
pub struct FieldOp<'c> {
    #[field(part = index)]
    whole: Operand,
    index: u32,
    part: Output,
}

/// Runs its body at least once.
#[op(traits(RecursiveMemoryEffects), interfaces(RegionBranch))]
pub struct RepeatOp<'c> {
    inits: Vec<Operand>,
    outputs: Vec<Output>,
    body: Region,
}

impl<'c> RegionBranch<'c> for RepeatOp<'c> {
    fn targets_after(self, _: &Ir<'c>, body: Region) -> Vec<RegionTarget> {
        vec![RegionTarget::Region(body), RegionTarget::Exit]
    }

    fn entry_operands(self, ir: &Ir<'c>) -> std::ops::Range<usize> {
        0..self.inits(ir).len()
    }
}

#[op(traits(Pure, Terminator, HasParent<RepeatOp<'c>>), interfaces(RegionTerminator))]
pub struct AgainOp<'c> {
    condition: Operand<I1>,
    values: Vec<Operand>,
}

impl<'c> RegionTerminator<'c> for AgainOp<'c> {
    fn forwarded_operands(self, ir: &Ir<'c>) -> std::ops::Range<usize> {
        1..self.operands(ir).len()
    }
}

/// Leaves the nearest loop, which no interface can say.
#[op(traits(Terminator))]
pub struct BreakOp<'c>;

/// Runs its body when the function returns.
#[op(traits(NoTerminator))]
pub struct LaterOp<'c> {
    body: Region,
}

/// The text after some passes, in which `CELL` is `!lang.cell<i64>`.
fn after(passes: &str, text: &str) -> String {
    let ctx = context();
    let ir = &mut Ir::new(&ctx);
    let module = *ir.parse(&text.replace("CELL", "!lang.cell<i64>")).unwrap();
    run_passes(ir, module, passes).unwrap();
    module.display(ir).to_string()
}

fn promoted(body: &str) -> String {
    after(
        "sroa,mem2reg",
        &format!("func.func @f(%c: i1, %x: i64) -> i64 {{ {body} return %r : i64 }}"),
    )
}

#[test]
fn a_slot_without_a_first_value_goes_only_if_each_load_follows_a_store() {
    let body = |slot: &str, otherwise: &str| {
        promoted(&format!(
            "%s = {slot} : CELL
            scf.if %c {{ lang.set %x : i64, %s : CELL }} {otherwise}
            %r = lang.get %s : CELL -> i64"
        ))
    };
    assert!(body("lang.var", "").contains("lang.get"));
    assert!(!body("lang.var", "else { lang.set %x : i64, %s : CELL }").contains("lang."));
    let text = body("lang.temp", "");
    assert!(text.contains("ub.poison : i64") && !text.contains("lang."), "{text}");
}

#[test]
fn a_slot_stays_if_its_accesses_disagree_on_the_type() {
    let body = "%s = lang.var : CELL  lang.set %c : i1, %s : CELL  %r = lang.get %s : CELL -> i64";
    assert!(promoted(body).contains("lang.get"));
}

#[test]
fn a_slot_stays_whole_if_the_address_of_a_part_escapes() {
    let text = promoted(
        "%s = lang.zeroed : !lang.cell<tuple<i64, i64>>
        %a = lang.field %s[0] : !lang.cell<tuple<i64, i64>> -> CELL
        %r = builtin.unrealized_conversion_cast %a : CELL to i64",
    );
    assert!(text.contains("lang.field"), "{text}");
}

fn counting_loop(inside: &str) -> String {
    promoted(&format!(
        r#"%s = lang.let %x : i64 -> CELL
        "lang.repeat"() ({{
          %old = lang.get %s : CELL -> i64
          {inside}
          %new = arith.addi %old, %x : i64
          lang.set %new : i64, %s : CELL
          "lang.again"(%c) : (i1) -> ()
        }}) : () -> ()
        %r = lang.get %s : CELL -> i64"#
    ))
}

#[test]
fn values_go_through_a_loop_of_the_dialect() {
    let text = counting_loop("");
    let parts = [
        r#"%0 = "lang.repeat"(%arg1)"#,
        "%1 = arith.addi %arg2, %arg1",
        r#""lang.again"(%arg0, %1)"#,
        "return %0",
    ];
    assert!(parts.iter().all(|part| text.contains(part)), "{text}");
}

#[test]
fn a_way_out_that_is_not_described_keeps_the_slot() {
    let text = counting_loop(r#"scf.execute_region { "lang.break"() : () -> () }"#);
    assert!(text.contains("lang.set"), "{text}");
}

#[test]
fn a_region_that_may_run_later_keeps_the_slot() {
    let text =
        counting_loop(r#""lang.later"() ({ %late = lang.get %s : CELL -> i64 }) : () -> ()"#);
    assert!(text.contains("lang.set"), "{text}");
}

fn inlined_into_loop(slot: &str) -> String {
    let text = format!(
        "func.func private @keep(CELL)
        func.func private @callee() {{ %s = {slot} : CELL  call @keep(%s) : (CELL) -> ()  return }}
        func.func @caller(%n: index) {{
          call @callee() : () -> ()
          scf.for %i = %n to %n step %n {{ func.call @callee() : () -> () }}
          return
        }}"
    );
    let text = after("inline{default-pipeline=cse}", &text);
    text[text.find("@caller").unwrap()..].into()
}

#[test]
fn the_inliner_keeps_slots_out_of_loops() {
    let text = inlined_into_loop("lang.var");
    let (before, body) = text.split_once("scf.for").unwrap();
    assert_eq!(before.matches("lang.var").count(), 2, "{text}");
    assert!(body.contains("@keep") && !body.contains("lang.var"), "{text}");

    let text = inlined_into_loop("lang.zeroed");
    let (before, body) = text.split_once("scf.for").unwrap();
    assert_eq!(before.matches("lang.zeroed").count(), 1, "{text}");
    assert!(body.contains("@callee"), "{text}");
}
