use crate::{NEST, context, find, seeded};
use dialekt::ir::Dominance;
use dialekt::prelude::*;
use proptest::prelude::*;

/// The blocks that can be reached from the first without passing `removed`.
fn reachable(edges: &[Vec<usize>], removed: Option<usize>) -> Vec<bool> {
    let (mut seen, mut pending) = (vec![false; edges.len()], vec![0]);
    while let Some(block) = pending.pop() {
        if Some(block) != removed && !std::mem::replace(&mut seen[block], true) {
            pending.extend(&edges[block]);
        }
    }
    seen
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn a_dominator_is_on_every_path(edges in (2..14usize).prop_flat_map(|n| prop::collection::vec(prop::collection::vec(1..n, 0..4), n))) {
        let blocks = edges.iter().enumerate().map(|(index, targets)| {
            let targets: Vec<String> = targets.iter().map(|target| format!("^b{target}")).collect();
            let list = if targets.is_empty() { String::new() } else { format!("[{}]", targets.join(", ")) };
            format!("^b{index}: \"jump\"(){list} : () -> ()\n")
        });
        let ctx = context();
        let ir = &mut Ir::new(&ctx);
        let module = ir.parse(&format!("\"graph\"() ({{ {} }}) : () -> ()", blocks.collect::<String>())).unwrap();
        let blocks: Vec<Block> = find(ir, module, "graph").region(ir, 0).blocks(ir).collect();
        let dominance = Dominance::new();
        for (a, &dominator) in blocks.iter().enumerate() {
            prop_assert_eq!(dominance.is_reachable(ir, dominator), reachable(&edges, None)[a]);
            for (&block, escapes) in blocks.iter().zip(reachable(&edges, Some(a))) {
                prop_assert_eq!(dominance.block_dominates(ir, dominator, block), !escapes);
            }
        }
    }
}

#[test]
fn values_reach_into_nested_regions_but_not_out() {
    let ctx = context();
    let ir = &mut Ir::new(&ctx);
    let module = ir.parse(NEST).unwrap();
    let op = |name| find(ir, module, name);
    let (dominance, c) = (Dominance::new(), op("c").result(ir, 0));
    let reaches = ["c", "d", "f", "g", "h"].map(|name| dominance.value_dominates(ir, c, op(name)));
    assert_eq!(reaches, [false, true, true, false, false]);
}
