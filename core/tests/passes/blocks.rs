//! `canonicalize{region-simplify=aggressive}`.

use super::*;

const AGGRESSIVE: &str = "canonicalize{region-simplify=aggressive}";

fn with_blocks(blocks: &str) -> String {
    format!("t.func @f(%a: i32, %b: i32) {{ {blocks} }}")
}

/// Two blocks that nothing can be passed to, each of which starts a path.
fn two_paths(rest: &str) -> String {
    with_blocks(&format!(r#""u.fork"()[^p, ^q] : () -> () {rest}"#))
}

#[test]
fn identical_blocks_merge_back_along_their_paths() {
    let input = two_paths(
        "^p: t.store %a  t.br ^p2  ^q: t.store %a  t.br ^q2  ^p2: t.pinned t.return  ^q2: t.pinned t.return",
    );
    let expected =
        r#""u.fork"()[^p, ^p] : () -> () ^p: t.store %a  t.br ^p2  ^p2: t.pinned t.return"#;
    turns(AGGRESSIVE, &input, &with_blocks(expected));
    turns("canonicalize", &input, &input);
}

#[test]
fn operands_that_differ_become_arguments() {
    turns(
        AGGRESSIVE,
        &two_paths(
            "^p: t.pinned  t.br ^p2  ^q: t.br ^q2
            ^p2: %0 = t.load %a  t.use %0, %a, %a  t.return
            ^q2: %1 = t.load %b  t.use %1, %b, %a  t.return",
        ),
        &two_paths(
            "^p: t.pinned  t.br ^end(%a : i32)  ^q: t.br ^end(%b : i32)
            ^end(%x: i32): %0 = t.load %x  t.use %0, %x, %a  t.return",
        ),
    );
}

#[test]
fn blocks_that_only_look_alike_stay() {
    for rest in [
        "^p: t.store %a  t.return  ^q: t.store %b  t.return",
        "^p: %0 = t.load %a  %1 = t.load %a  t.use %0, %1  t.return
         ^q: %2 = t.load %a  %3 = t.load %a  t.use %3, %2  t.return",
        "^p: t.use %a {t.x = 1}  t.return  ^q: t.use %a {t.x = 2}  t.return",
        "^p: t.pinned  t.br ^q  ^q: t.pinned  t.br ^p",
    ] {
        turns(AGGRESSIVE, &two_paths(rest), &two_paths(rest));
    }
}

#[test]
fn an_argument_that_always_gets_one_value_goes() {
    turns(
        AGGRESSIVE,
        &with_blocks("t.br ^loop(%a : i32)  ^loop(%x: i32): t.store %x  t.br ^loop(%x : i32)"),
        &with_blocks("t.br ^loop  ^loop: t.store %a  t.br ^loop"),
    );
}
