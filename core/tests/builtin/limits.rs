//! Deep and absurdly large input, on a small stack.

use crate::{attr, context, ty};
use dialekt::Attribute;
use dialekt::builtin::*;
use dialekt::text::MAX_NESTING;

pub fn on_small_stack(test: impl FnOnce() + Send + 'static) {
    std::thread::Builder::new().stack_size(256 << 10).spawn(test).unwrap().join().unwrap();
}

#[test]
fn nesting_works_up_to_the_limit_and_is_refused_past_it() {
    let nests = [
        ["", "[", "unit", "]", ""],
        ["", "{a = ", "true", "}", ""],
        ["", "tuple<", "i1", ">", ""],
        ["", "(", "i1", ") -> i1", ""],
        ["", "tensor<i1, ", "unit", ">", ""],
        ["loc(", "\"n\"(", "\"f\":1:1", ")", ")"],
        ["loc(", "callsite(", "unknown", " at unknown)", ")"],
        ["affine_map<(d0)[s0] -> (", "(", "d0 mod s0", ") mod s0", ")>"],
    ];
    on_small_stack(move || {
        for [before, open, inner, close, after] in nests {
            let text = |levels| {
                [before, &open.repeat(levels), inner, &close.repeat(levels), after].concat()
            };
            let (ctx, deepest) = (context(), text(MAX_NESTING));
            assert!(attr(&ctx, &deepest).to_string() == deepest, "{open}");
            let error = Attribute::parse(&ctx, &text(100_000)).unwrap_err();
            assert!(
                error.message().contains("limit of 4096") && error.position().is_some(),
                "{open}"
            );
        }
    });
}

#[test]
fn long_sums_and_deep_literals_have_no_limit() {
    on_small_stack(|| {
        let (ctx, terms) = (context(), 10_000);
        let sum = ["d0 * 2 + d1 * 4"; 10_000].join(" + ");
        let halved = attr(&ctx, &format!("affine_map<(d0, d1) -> (({sum}) floordiv 2)>"));
        assert_eq!(halved.cast::<AffineMapAttr>().evaluate(&[1, 1], &[]), Some(vec![3 * terms]));
        assert_eq!(attr(&ctx, &halved.to_string()), halved);

        let [open, close, ones] = ["[", "]", "1x"].map(|part| part.repeat(terms as usize));
        let literal = format!("dense<{open}[1, 2]{close}> : tensor<{ones}2xi8>");
        assert!(attr(&ctx, &literal).to_string() == literal);
    });
}

#[test]
fn heavy_sharing_cuts_display_short() {
    let ctx = context();
    let doubled =
        (0..60).fold(ty(&ctx, "i1"), |half, _| TupleType::get(&ctx, &[half, half]).into());
    let text = doubled.to_string();
    assert!(text.len() < 100_000 && text.contains("..."));
    let call = (0..60).fold(Location::unknown(&ctx), |half, _| Location::call_site(half, half));
    assert!(call.position().is_none() && call.to_string().contains("..."));
}

#[test]
fn so_does_a_long_list_that_repeats_another() {
    let ctx = context();
    let repeated = |item| ArrayAttr::get(&ctx, &vec![item; 100_000]).into();
    let square: Attribute<'_> = repeated(repeated(UnitAttr::get(&ctx).into()));
    let text = square.to_string();
    assert!(text.len() < 30 << 20 && text.contains("..."));
}

#[test]
fn wide_elements_are_refused_before_they_fill_memory() {
    let text = format!("dense<[{}]> : tensor<9999xi16777215>", ["1"; 9999].join(", "));
    let error = Attribute::parse(&context(), &text).unwrap_err();
    assert!(error.message().contains("limit of 64 MiB"), "{error}");
}
