//! Round trips of generated IR, with uses in any order.

use super::*;
use proptest::prelude::*;
use proptest::sample::{Index, select};

pub fn seeded(cases: u32) -> ProptestConfig {
    let rng_seed = proptest::test_runner::RngSeed::Fixed(19);
    ProptestConfig { cases, rng_seed, failure_persistence: None, ..ProptestConfig::default() }
}

fn ty() -> impl Strategy<Value = String> {
    let leaf = prop_oneof![
        (select(&["i", "si", "ui"][..]), 0..200).prop_map(|(sign, bits)| format!("{sign}{bits}")),
        select(&["index", "f16", "tf32", "!a.b<1>", "memref<?x2xf32, 1>", "vector<[2]xi1>"][..])
            .prop_map(String::from),
    ];
    leaf.prop_recursive(3, 8, 2, |inner| {
        (inner.clone(), inner, 0..3).prop_map(|(a, b, kind)| match kind {
            0 => format!("tuple<{a}, {b}>"),
            1 => format!("({a}) -> ({b})"),
            _ => format!("!shapes.plain<{a}>"),
        })
    })
}

fn attr() -> impl Strategy<Value = String> {
    let leaf = prop_oneof![
        ty(),
        (any::<i64>(), 0..64).prop_map(|(bits, shift)| format!("{}", bits >> shift)),
        (any::<i128>(), 0..128).prop_map(|(bits, shift)| format!("{} : i129", bits >> shift)),
        any::<u64>().prop_map(|bits| format!("{bits:#018x} : f64")),
        "[a-z ]{0,300}".prop_map(|text| format!("{text:?}")),
        prop::collection::vec(any::<bool>(), 1..20)
            .prop_map(|bits| format!("dense<{bits:?}> : tensor<{}xi1>", bits.len())),
        (0..40).prop_map(|percent| format!("#shapes.share<{percent}>")),
    ];
    leaf.prop_recursive(3, 8, 2, |inner| {
        (inner.clone(), inner, any::<bool>()).prop_map(|(a, b, is_array)| match is_array {
            true => format!("[{a}, {b}]"),
            false => format!("{{a = {a}, b = {b}}}"),
        })
    })
}

#[derive(Clone, Debug)]
struct Plan {
    attr: Option<String>,
    results: Vec<String>,
    operands: Vec<Index>,
    successors: Vec<Index>,
    line: u16,
    /// For each region and each of its blocks, the types of the arguments and the ops.
    regions: Vec<Vec<(Vec<String>, Vec<Plan>)>>,
}

fn plan() -> impl Strategy<Value = Plan> {
    use prop::collection::vec;
    let indices = |most| vec(any::<Index>(), 0..most);
    let flat = (prop::option::of(attr()), vec(ty(), 0..3), indices(6), indices(2), any::<u16>())
        .prop_map(|(attr, results, operands, successors, line)| Plan {
            attr,
            results,
            operands,
            successors,
            line,
            regions: Vec::new(),
        })
        .boxed();
    flat.clone().prop_recursive(3, 24, 4, move |inner| {
        let block = (vec(ty(), 0..3), vec(inner, 0..4));
        (flat.clone(), vec(vec(block, 0..3), 1..3)).prop_map(|(op, regions)| Plan { regions, ..op })
    })
}

/// Makes the ops without their operands and successors.
fn build<'p>(ir: &mut Ir<'_>, plans: &'p [Plan], block: Block, made: &mut Vec<(Op, &'p Plan)>) {
    let ctx = ir.context();
    let ty = |text: &String| Type::parse(ctx, text).unwrap();
    for plan in plans {
        let location = Location::file(StringAttr::get(ctx, "f"), plan.line.into(), 1);
        let mut state = OpState::new(OpName::get(ctx, &format!("a.op{}", plan.line % 200)));
        state.types.extend(plan.results.iter().map(ty));
        if let Some(attr) = &plan.attr {
            state.set("value", Attribute::parse(ctx, attr).unwrap());
        }
        for blocks in &plan.regions {
            let region = ir.new_region();
            state.regions.push(region);
            for (arguments, ops) in blocks {
                let inner = ir.new_block(arguments.iter().map(|text| (ty(text), location)));
                ir.move_block(inner, region, None);
                build(ir, ops, inner, made);
            }
        }
        made.push((ir.create(&state, location, InsertPoint::End(block)), plan));
    }
}

fn values_of(ir: &Ir<'_>, region: Region) -> Vec<Value> {
    let arguments = region.blocks(ir).flat_map(|block| block.arguments(ir));
    arguments.chain(region.ops(ir).flat_map(|op| op.results(ir))).collect()
}

/// For each value, the turn of each user and the index of its operand.
fn use_lists(ir: &Ir<'_>, root: Op) -> Vec<Vec<(Option<usize>, usize)>> {
    let ops: Vec<Op> = root.descendants(ir).collect();
    let turn = |op| ops.iter().position(|&other| other == op);
    let values = ops.iter().flat_map(|op| op.regions(ir)).flat_map(|&it| values_of(ir, it));
    values.map(|value| value.uses(ir).map(|it| (turn(it.op), it.index)).collect()).collect()
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn generated_ir_survives(plans in prop::collection::vec(plan(), 0..6), version in 0..=VERSION) {
        let ctx = context();
        let (ir, mut made) = (&mut Ir::new(&ctx), Vec::new());
        let module = ModuleOp::new(ir);
        build(ir, &plans, module.body_block(ir), &mut made);
        made.sort_by_key(|(_, plan)| plan.line);
        for (op, plan) in made {
            let regions = op.ancestors(ir).filter_map(|op| op.parent_region(ir));
            let values: Vec<_> = regions.flat_map(|region| values_of(ir, region)).collect();
            let picked = plan.operands.iter().filter(|_| !values.is_empty());
            ir.set_operands(op, &picked.map(|it| *it.get(&values)).collect::<Vec<_>>());
            let blocks: Vec<_> = op.parent_region(ir).unwrap().blocks(ir).collect();
            let targets: Vec<_> = plan.successors.iter().map(|it| *it.get(&blocks)).collect();
            ir.set_successors(op, &targets);
        }
        let bytes = module.to_bytecode_version(ir, version).unwrap().to_vec();

        let other = context();
        let copy_ir = &mut Ir::new(&other);
        let copy = copy_ir.read_bytecode_unverified(&bytes).unwrap();
        prop_assert_eq!(exact(copy_ir, copy), exact(ir, module));
        if version >= 3 {
            prop_assert_eq!(use_lists(copy_ir, *copy), use_lists(ir, *module));
        }
        prop_assert_eq!(copy.to_bytecode_version(copy_ir, version).unwrap().to_vec(), bytes);
    }
}
