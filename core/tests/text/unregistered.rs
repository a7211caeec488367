//! Types and attributes of dialects that are not loaded keep their meaning.

use crate::{assert_has, context, local, located, options, reprint, reprint_with};
use dialekt::prelude::*;

fn op_with(attrs: &str) -> String {
    format!("\"u.op\"() {{{attrs}}} : () -> ()\n")
}

#[test]
fn an_alias_stands_for_what_it_did_in_the_input() {
    let text = "#first = affine_map<(i) -> (i + 7)>\n#map = affine_map<(i) -> (i * 3)>\n!w = i16\n#k = 9 : i8\n"
        .to_owned()
        + &op_with("a = #first, b = #u.view<#map>, c = !u.buffer<4x!w, #k>");
    let printed = reprint(&text);
    assert_has(&printed, "#map1 = affine_map<(d0) -> (d0 * 3)>");
    assert_has(&printed, "{a = #map, b = #u.view<#map1>, c = !u.buffer<4xi16, 9 : i8>}");
    assert_has(&reprint_with(&text, local()), "b = #u.view<affine_map<(d0) -> (d0 * 3)>>");
}

#[test]
fn layouts_that_name_each_other_are_written_out() {
    let text = "#tile = #u.tile<{size = [2]}>\n#row = #u.slice<{of = #tile}>\n\
                \"u.op\"() <{p = #u.dot<#row>}> : () -> tensor<8xf32, #row>";
    for options in [PrintOptions::default(), local()] {
        let row = "#u.slice<{of = #u.tile<{size = [2]}>}>";
        assert_has(
            &reprint_with(text, options),
            &format!("<{{p = #u.dot<{row}>}}> : () -> tensor<8xf32, {row}>"),
        );
    }
}

#[test]
fn the_name_of_an_alias_is_no_part_of_a_type() {
    let text =
        "#a = 1\n#b = 1\n%0 = \"u.def\"() : () -> !u.t<#a>\n\"u.use\"(%0) : (!u.t<#b>) -> ()";
    assert_has(&reprint(text), "(!u.t<1 : i64>) -> ()");
}

#[test]
fn aliases_of_aliases_do_not_multiply() {
    let shapes = [("#", "#u.pair<$, $>"), ("!", "!u.pair<$, $>"), ("#", "[#u.a<$>, #u.b<$>]")];
    let uses = [
        "\"u.op\"() {a = $} : () -> ()",
        "\"u.op\"() <{a = $}> : () -> ()",
        "hand.function @f(%a: i1 {u.a = $}) { \"u.end\"() : () -> () }",
        "\"u.op\"() : () -> () loc(fused<$>[\"a\"])",
    ];
    for ((sigil, body), user) in shapes.into_iter().flat_map(|shape| uses.map(|it| (shape, it))) {
        let link =
            |n| format!("{sigil}a{n} = {}\n", body.replace('$', &format!("{sigil}a{}", n - 1)));
        let links: String = (1..=100).map(link).collect();
        let text = format!("{sigil}a0 = i8\n{links}{}", user.replace('$', &format!("{sigil}a100")));
        for local_scope in [false, true] {
            let printed = reprint_with(&text, PrintOptions { local_scope, ..located() });
            assert!((2000..20_000).contains(&printed.len()), "{printed}");
        }
    }
}

#[test]
fn an_alias_that_is_not_defined_stays_so() {
    let printed = reprint(&op_with("a = affine_map<() -> (1)>, b = #u.x<#map>"));
    assert_has(&printed, "{a = #map1, b = #u.x<#map>}");
}

#[test]
fn locations_and_sets_fit_their_place() {
    let text = "#l = loc(\"f\":1:2)\n#s = affine_set<(i) : (i >= 0)>\n".to_owned()
        + &op_with("a = #u.x<loc(callsite(#l at #l)), #l, #s>");
    assert_has(
        &reprint_with(&text, local()),
        "#u.x<loc(callsite(\"f\":1:2 at \"f\":1:2)), loc(\"f\":1:2), affine_set<(d0) : (d0 >= 0)>>",
    );
    assert_has(&reprint(&text), "#u.x<loc(callsite(#loc at #loc)), #loc, #set>");
}

#[test]
fn what_an_alias_stands_for_is_a_child() {
    let ctx = context();
    let ir = &mut Ir::new(&ctx);
    let module = ir.parse(&("#s = @callee\n".to_owned() + &op_with("a = #u.ref<#s>"))).unwrap();
    let attr: Attribute = module.children(ir).next().unwrap().attr(ir, "a").unwrap();
    let (old, new) =
        (FlatSymbolRefAttr::get(&ctx, "callee"), FlatSymbolRefAttr::get(&ctx, "other"));
    let replaced = attr.replace(|part| (part == old.into()).then_some(new.into())).unwrap();
    assert_eq!(replaced.to_string(), "#u.ref<@other>");
}

#[test]
fn distinct_attributes_stay_apart_everywhere() {
    let printed = reprint(&op_with(
        "a = distinct[4]<1>, b = distinct[5]<>, c = #u.x<distinct[0]<>, distinct[5]<>>",
    ));
    assert_has(&printed, "#distinct = distinct[0]<1 : i64>");
    assert_has(
        &printed,
        "{a = #distinct, b = distinct[1]<>, c = #u.x<distinct[2]<>, distinct[1]<>>}",
    );
}

#[test]
fn distinct_attributes_in_trailing_aliases_go_on_with_the_numbers() {
    let text = op_with("a = distinct[7]<>") + " loc(fused<#u.scope<distinct[3]<>>>[\"f\":1:2])";
    let printed = reprint_with(&text, located());
    assert_has(&printed, "a = distinct[0]<>");
    assert_has(&printed, "fused<#u.scope<distinct[1]<>>>");
}

#[test]
fn a_resource_is_kept_wherever_it_is_named() {
    let section = "{-# dialect_resources: { builtin: { w: \"0x0100000007\" } } #-}";
    for attr in [
        "dense_resource<w> : tensor<1xi8>",
        "#u.weights<dense_resource<w> : tensor<1xi8>>",
        "!u.weights<dense_resource< \"w\" >>",
        "dense_resource<w> : !u.tensor",
        "distinct[0]<dense_resource<w> : tensor<1xi8>>",
    ] {
        for options in [PrintOptions::default(), local()] {
            let printed = reprint_with(&(op_with(&format!("a = {attr}")) + section), options);
            assert_has(&printed, "dense_resource<w>");
            assert_has(&printed, "w: \"0x0100000007\"");
        }
    }
}

#[test]
fn a_renamed_resource_is_renamed_in_a_body_too() {
    let ctx = context();
    Resource::declare(&ctx, "w");
    let ir = &mut Ir::new(&ctx);
    let module = ir.parse(&op_with("a = #u.x<dense_resource<w>>")).unwrap();
    assert_has(&module.display(ir).to_string(), "#u.x<dense_resource<w_1>>");
}

#[test]
fn sections_of_external_resources_are_merged() {
    let section =
        |group, key| format!("{{-# external_resources: {{ {group}: {{ {key}: true }} }} #-}}\n");
    let printed = reprint(&[section("b", "x"), section("a", "y"), section("b", "z")].concat());
    assert_has(&printed, "b: {\n      x: true,\n      z: true\n    },\n    a: {\n      y: true\n");
}

#[test]
fn a_location_in_properties_is_not_used_before_its_definition() {
    let text = "\"u.op\"() <{at = loc(\"f\":1:1)}> : () -> () loc(\"f\":1:1)";
    assert_has(&reprint_with(text, located()), "<{at = loc(\"f\":1:1)}> : () -> () loc(#loc1)");
}

#[test]
fn they_may_have_any_interface() {
    let ctx = context();
    for text in [
        "memref<4xf32, #u.space<global>>",
        "memref<*x!u.element, #u.space>",
        "memref<4xf32, #u.layout, 1>",
        "memref<4xf32, #u.layout, #u.space>",
        "memref<4xf32, strided<[2]>, #u.space>",
        "vector<4x!u.lane>",
        "complex<!u.float>",
        "-1.5 : !u.float",
        "dense<[1.0, 2.0]> : tensor<2x!u.float>",
        "dense<[[1], [2]]> : !u.tensor<2x1xi8>",
        "sparse<[0], [1]> : !u.tensor<2xi8>",
        "loc(callsite(#u.place<3> at \"f\"))",
    ] {
        assert_eq!(Attribute::parse(&ctx, text).unwrap().to_string(), text);
    }
    let memref: MemRefType = Type::parse(&ctx, "memref<4xf32, #u.layout, 1>").unwrap().cast();
    assert_eq!(memref.layout().unwrap().to_string(), "#u.layout");
    for text in ["memref<f32, #u.a, #u.b, #u.c>", "memref<*xf32, #u.a, 1>", "dense<[1> : !u.t"] {
        assert!(Attribute::parse(&ctx, text).is_err(), "{text}");
    }
}

#[test]
fn large_constants_can_be_elided() {
    let text = op_with(
        "a = dense<[1, 2]> : tensor<2xi8>, b = dense<[1, 2, 3]> : tensor<3xi8>, c = dense<1> : tensor<9xi8>, \
         d = dense<[\"x\", \"y\", \"z\"]> : tensor<3x!u.s>, e = sparse<0, 1> : tensor<3xi8>, f = array<i8: 1, 2, 3>, \
         g = sparse<[[0, 1], [1, 0]], [1, 2]> : tensor<2x2xi8>",
    );
    let elided = "dense_resource<__elided__>";
    assert_has(
        &reprint_with(&text, options(|options| options.elide_elements_if_larger = Some(2))),
        &format!(
            "{{a = dense<[1, 2]> : tensor<2xi8>, b = {elided} : tensor<3xi8>, c = dense<1> : tensor<9xi8>, \
             d = {elided} : tensor<3x!u.s>, e = sparse<0, 1> : tensor<3xi8>, f = array<i8: 1, 2, 3>, \
             g = {elided} : tensor<2x2xi8>}}"
        ),
    );
}
