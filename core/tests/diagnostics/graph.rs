use super::{context, seeded};
use dialekt::pass::ViewOpGraph;
use dialekt::prelude::*;
use proptest::prelude::*;

/// Its nodes are: 0 the module, 1 its block, 2 `t.source`, 3 `t.loop`, 4 the entry, 5 `t.br`,
/// 6 `^next` and 7 `t.end`.
const LOOP: &str = r#"%a:2 = "t.source"() {seed = "a rather long text"} : () -> (i8, i32)
"t.loop"() ({
  "t.br"(%a#1)[^next] : (i32) -> ()
^next(%x: i32):
  "t.end"(%a#0, %x) : (i8, i32) -> ()
}) : () -> ()"#;

/// The graph of the op that comes `index` ops after the module in the text.
fn graph(options: &ViewOpGraph, index: usize) -> String {
    let ctx = context();
    let ir = &mut Ir::new(&ctx);
    let module = ir.parse(LOOP).unwrap();
    options.dot(ir, module.descendants(ir).nth(index).unwrap())
}

fn visible_edges(graph: &str) -> Vec<&str> {
    let edges = graph.lines().filter(|line| line.contains(" -> n") && !line.contains("invis"));
    edges.filter_map(|edge| edge.trim().split([';', '[']).next()).map(str::trim).collect()
}

#[test]
fn arrows_lead_from_values_to_their_uses() {
    let options = ViewOpGraph::default();
    assert_eq!(
        visible_edges(&graph(&options, 0)),
        ["n2:o1:s -> n5:i0:n", "n2:o0:s -> n7:i0:n", "n6:o0:s -> n7:i1:n"]
    );
    assert_eq!(visible_edges(&graph(&options, 2)), ["n3:o0:s -> n4:i1:n"]);
}

#[test]
fn options_choose_what_is_shown() {
    let short = ViewOpGraph { max_label_len: 4, ..ViewOpGraph::default() };
    let label = r#""{t.source\nseed: \"a r...\l|{<o0> %0#0 : i8|<o1> %0#1 : i32}}""#;
    assert!(graph(&short, 0).contains(label), "{}", graph(&short, 0));

    let control = ViewOpGraph {
        print_attrs: false,
        print_result_types: false,
        print_data_flow_edges: false,
        print_control_flow_edges: true,
        ..short
    };
    let text = graph(&control, 0);
    assert!(text.contains(r#""{t.source\n|{<o0> %0#0|<o1> %0#1}}""#), "{text}");
    assert_eq!(
        visible_edges(&text),
        ["n0 -> n1", "n1 -> n2", "n2 -> n3", "n3 -> n4", "n4 -> n5", "n6 -> n7", "n5 -> n6"]
    );
}

/// What Graphviz takes as structure: the graph without its plain and escaped characters.
fn structure(graph: &str) -> String {
    let (mut chars, mut marks) = (graph.chars(), String::new());
    while let Some(c) = chars.next() {
        match c {
            '\\' => _ = chars.next(),
            _ if "\"{}|<>".contains(c) || c.is_control() => marks.push(c),
            _ => {}
        }
    }
    marks
}

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn no_text_changes_the_structure(text in r#"[a"\\{}|<>&\né\x1b]{1,12}"#, limit in 0..20usize) {
        let ctx = context();
        let ir = &mut Ir::new(&ctx);
        let options = ViewOpGraph { max_label_len: limit, ..ViewOpGraph::default() };
        let [plain, odd] = ["a", &text].map(|text| {
            let module = ir.parse("module {}").unwrap();
            ir.set_attr(module, &format!("t.{text}"), StringAttr::get(&ctx, text));
            structure(&options.dot(ir, module))
        });
        prop_assert_eq!(plain, odd);
    }
}
