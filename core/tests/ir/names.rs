//! The names of values, blocks and aliases in a file.

use crate::{context, seeded};
use dialekt::prelude::*;
use proptest::prelude::*;

/// Names that are much alike: short and long, with shared starts and ends.
fn names() -> impl Strategy<Value = Vec<String>> {
    let name = (0..4_usize, 0..400_u32, 0..3_usize).prop_map(|(start, number, end)| {
        let start = ["a", "abcde", "abcdef", "a_name_that-is$rather_long"][start];
        format!("{start}{number}{}", ["", "0", "_end"][end])
    });
    proptest::collection::btree_set(name, 1..600).prop_map(Vec::from_iter).prop_shuffle()
}

proptest! {
    #![proptest_config(seeded(12))]

    #[test]
    fn each_name_leads_to_its_own_definition(names in names()) {
        let count = names.len();
        let aliases = names.iter().enumerate().map(|(index, name)| format!("#{name} = {index}\n"));
        let blocks = names.iter().enumerate().map(|(index, name)| {
            let other = &names[(index * 7 + 3) % count];
            format!("^{name}: %{name} = \"op\"(%{other})[^{other}] {{n = #{other}}} : (i1) -> i1\n")
        });
        let region = format!("{{ {} }}", blocks.collect::<String>());
        let text = format!("{}\"two\"() ({region}, {region}) : () -> ()", aliases.collect::<String>());

        let ctx = context();
        let ir = &mut Ir::new(&ctx);
        let holder = ir.parse_unverified(text.as_str().into()).unwrap().children(ir).next().unwrap();
        for region in holder.regions(ir) {
            let ops: Vec<Op> = region.ops(ir).collect();
            for (index, op) in ops.iter().enumerate() {
                let other = (index * 7 + 3) % count;
                prop_assert_eq!(op.operand(ir, 0), ops[other].result(ir, 0));
                prop_assert_eq!(Some(op.successor(ir, 0)), ops[other].block(ir));
                prop_assert_eq!(op.attr(ir, "n").and_then(IntegerAttr::as_i64), Some(other as i64));
            }
        }
    }
}

#[test]
fn long_op_names_that_differ_in_the_middle_stay_apart() {
    let names = ["a", "ab", "demo.long_one_of_a_kind", "demo.long_two_of_a_kind", "a"];
    let ctx = context();
    let ir = &mut Ir::new(&ctx);
    let module = ir.parse(&names.map(|name| format!("\"{name}\"() : () -> ()")).concat()).unwrap();
    assert_eq!(crate::names(ir, module.children(ir)), names.join(" "));
}

#[test]
fn a_symbol_far_inside_is_looked_up_in_the_table_that_it_has_moved_to() {
    let nest =
        |inner| format!("{}{inner}{}", "\"n\"() ({".repeat(20), "}, {}) : () -> ()".repeat(20));
    let table = |inner| format!("module {{ \"def\"() {{sym_name = \"s\"}} : () -> () {inner} }}");
    let ctx = context();
    let ir = &mut Ir::new(&ctx);
    let root = ir.parse(&(table(nest("\"user\"() : () -> ()")) + &table(String::new()))).unwrap();
    let (user, outermost) = (crate::find(ir, root, "user"), crate::find(ir, root, "n"));
    let reference = SymbolRefAttr::get(StringAttr::get(&ctx, "s"), &[]);
    let mut tables = dialekt::ir::SymbolTables::new();
    for table in root.children(ir).collect::<Vec<_>>() {
        let definition = crate::find(ir, table, "def");
        ir.move_op(outermost, InsertPoint::After(definition));
        for _ in 0..2 {
            assert_eq!(tables.lookup(ir, user, reference), Some(definition));
        }
    }
}
