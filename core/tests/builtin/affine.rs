//! Affine expressions, maps and sets.

use crate::{Random, attr, check_errors, check_printing, context};
use dialekt::Context;
use dialekt::builtin::AffineOp::*;
use dialekt::builtin::*;

#[test]
fn simplification() {
    let ctx = context();
    let cases = [
        ("s0 + d1 + 2 + 3 + d0", "d1 + s0 + d0 + 5"),
        ("d1 + d0", "d0 + d1"),
        ("d0 * 3 - d0", "d0 * 2"),
        ("2 * d0 * s0", "(d0 * s0) * 2"),
        ("d0 - 2 * (d1 + s0)", "d0 - (d1 + s0) * 2"),
        ("d0 - (d0 floordiv 4) * 4", "d0 mod 4"),
        ("d0 - (d0 floordiv s0) * s0", "d0 mod s0"),
        ("(d0 * 8 + d1) floordiv 4", "d0 * 2 + d1 floordiv 4"),
        ("(d0 * 8 + d1 mod 8) mod 4", "d1 mod 4"),
        ("-7 floordiv 2 + -7 ceildiv 2 + -7 mod 2", "-6"),
        ("-d0 ceildiv 3", "(-d0) ceildiv 3"),
        ("d0 - 9223372036854775807 - 1", "d0 + (-9223372036854775807 - 1)"),
        ("d0 mod 0 + 1 floordiv 0", "d0 mod 0 + 1 floordiv 0"),
        ("d0 + 9223372036854775807 + 1", "d0 + 9223372036854775807 + 1"),
        ("d0 * 4611686018427387904 * 4", "(d0 * 4611686018427387904) * 4"),
    ];
    for (input, output) in cases {
        let map = |expr| format!("affine_map<(d0, d1)[s0] -> ({expr})>");
        assert_eq!(attr(&ctx, &map(input)).to_string(), map(output));
    }
}

#[test]
fn spellings() {
    check_printing(
        &context(),
        "affine_map<(mod)[] -> (mod mod 2)> => affine_map<(d0) -> (d0 mod 2)>
         affine_set<(i) : ()> => affine_set<(d0) : (0 == 0)>
         affine_set<(i)[n] : (i <= n, i == 3)> => affine_set<(d0)[s0] : (-d0 + s0 >= 0, d0 - 3 == 0)>",
    );
    check_errors(
        &context(),
        "affine_map<(i, i) -> ()> => 16: redefinition of identifier 'i'
         affine_map<(i) -> (j)> => 20: undeclared identifier 'j'
         affine_map<(i) -> (i * i)> => 22: not affine
         affine_map<(i) -> (2 mod i)> => 22: not affine
         affine_map<(i) -> (i +)> => 23: expected an affine expression
         affine_set<(i) : (i > 0)> => 23: expected '>='",
    );
}

/// An expression, and its value if nothing had been simplified.
fn generated<'c>(
    ctx: &'c Context,
    random: &mut Random,
    at: [i64; 3],
    depth: u32,
) -> (AffineExpr<'c>, i64) {
    let constant = |value| (AffineExpr::constant(ctx, value), value);
    let op = random.pick(&[Add, Add, Mul, Mod, FloorDiv, CeilDiv]);
    if depth == 0 {
        let leaves = [AffineExpr::dim(ctx, 0), AffineExpr::dim(ctx, 1), AffineExpr::symbol(ctx, 0)];
        let index = random.below(4);
        return leaves
            .get(index)
            .map_or(constant(random.pick(&[-4, 0, 1, 6])), |&it| (it, at[index]));
    }
    let left = generated(ctx, random, at, depth - 1);
    let right = match op {
        Add => generated(ctx, random, at, depth - 1),
        Mod => constant(random.pick(&[1, 2, 4, 8])),
        _ => constant(random.pick(&[-4, -1, 1, 2, 4, 8])),
    };
    (AffineExpr::binary(op, left.0, right.0), op.apply(left.1, right.1).unwrap())
}

#[test]
fn neither_simplifying_nor_printing_changes_a_value() {
    let (ctx, mut random) = (context(), Random(5));
    for _ in 0..2000 {
        let at = [(); 3].map(|()| random.below(41) as i64 - 20);
        let (expr, value) = generated(&ctx, &mut random, at, 4);
        let map = AffineMapAttr::get(&ctx, 2, 1, &[expr]);
        let read_back = attr(&ctx, &map.to_string()).cast::<AffineMapAttr>();
        for map in [map, read_back] {
            assert_eq!(map.evaluate(&at[..2], &at[2..]), Some(vec![value]), "{map} at {at:?}");
        }
    }
}

#[test]
fn maps_and_sets() {
    let ctx = context();
    let map = |text: &str| attr(&ctx, &format!("affine_map<{text}>")).cast::<AffineMapAttr>();
    assert!(map("(i, j) -> (j, i)").is_permutation() && !map("(i, j) -> (j, j)").is_permutation());
    assert_eq!(AffineMapAttr::identity(&ctx, 2), map("(i, j) -> (i, j)"));
    let composed = map("(i)[n] -> (i + n)").compose(map("(i, j)[m] -> (j * m)")).unwrap();
    assert_eq!(composed, map("(i, j)[n, m] -> (j * m + n)"));
    let strided = StridedLayoutAttr::get(&ctx, &[DYNAMIC, 1], DYNAMIC);
    assert_eq!(strided.affine_map(), map("(i, j)[o, s] -> (i * s + o + j)"));

    let dim = AffineExpr::dim(&ctx, 1);
    assert!(AffineMapAttr::get_checked(&ctx, 1, 0, &[dim]).is_err());
    assert!(AffineMapAttr::get_checked(&ctx, 2, 0, &[dim * dim + 1]).is_err());
    let set = attr(&ctx, "affine_set<(i) : (i >= 2, i mod 2 == 0)>").cast::<IntegerSetAttr>();
    assert_eq!([0, 3, 4].map(|i| set.contains(&[i], &[]).unwrap()), [false, false, true]);
}
