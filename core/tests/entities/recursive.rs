//! The generated syntax of named recursive types and attributes.

use dialekt::prelude::*;
use proptest::prelude::*;

dialect! { Graph("graph") { types: [NodeType, RecordType], attrs: [RingAttr], syntax: pure } }

#[type_def]
struct NodeType<'c> {
    name: &'c str,
    edges: Mutable<'c, &'c [Type<'c>]>,
    weight: Mutable<'c, u8>,
}

#[type_def(format = "`<` $name (`,` `{` $members^ `}`)? `>`")]
struct RecordType<'c> {
    name: &'c str,
    #[field(default = &[])]
    members: Mutable<'c, &'c [Type<'c>]>,
}

#[attr_def(format = "`<` $id (`->` $next^)? `>`")]
struct RingAttr<'c> {
    id: u8,
    next: Mutable<'c, RingAttr<'c>>,
}

fn read(text: &str) -> Result<String> {
    let ctx = Context::new();
    ctx.load::<Graph>();
    Attribute::parse(&ctx, text).map(|attr| attr.to_string())
}

#[test]
fn bodies_round_trip() {
    for text in [
        r#"!graph.node<"a">"#,
        r#"!graph.node<"a" edges()>"#,
        r#"!graph.node<"a" edges(i1, !graph.node<"a">) weight(3)>"#,
        r#"!graph.record<"r", {tuple<!graph.record<"r">>}>"#,
        "#graph.ring<1 -> <2 -> <1>>>",
    ] {
        assert_eq!(read(text).unwrap(), text);
    }
}

#[test]
fn a_default_body_is_written_until_one_is_set() {
    let ctx = Context::new();
    assert_eq!(RecordType::get(&ctx, "r").to_string(), r#"!graph.record<"r", {}>"#);
}

#[test]
fn mistakes_are_refused() {
    for (text, message) in [
        (r#"[!graph.node<"a" weight(1)>, !graph.node<"a" weight(2)>]"#, "this name is taken by"),
        (r#"!graph.node<"a" edges(!graph.node<"a" edges()>)>"#, "cannot be defined inside itself"),
        (r#"!graph.record<"r">"#, "stands alone only inside that record"),
    ] {
        let error = read(text).unwrap_err();
        assert!(error.message().contains(message) && error.position().is_some(), "{text}: {error}");
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 48,
        rng_seed: proptest::test_runner::RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn any_graph_is_read_back_whole(
        graph in prop::collection::vec(prop::option::of(prop::collection::vec(0..4usize, 0..3)), 4),
    ) {
        fn node(ctx: &Context, index: usize) -> NodeType<'_> {
            NodeType::get(ctx, &index.to_string())
        }
        let (writer, reader) = (Context::new(), Context::new());
        for (index, edges) in graph.iter().enumerate() {
            if let Some(edges) = edges {
                let edges: Vec<Type> = edges.iter().map(|&to| node(&writer, to).into()).collect();
                node(&writer, index).set_edges(&edges).unwrap();
            }
        }
        reader.load::<Graph>();
        for index in 0..graph.len() {
            Type::parse(&reader, &node(&writer, index).to_string()).unwrap();
        }
        for (index, edges) in graph.iter().enumerate() {
            let wanted = edges.as_ref().map(|edges| edges.iter().map(|&to| node(&reader, to).as_type()).collect::<Vec<_>>());
            prop_assert_eq!(node(&reader, index).edges(), wanted.as_deref());
        }
    }
}
