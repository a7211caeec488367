//! Generated code under pedantic Clippy, which checks this file along with the others.
#![deny(clippy::pedantic)]

use dialekt as renamed;

include!("pass/shared/every_macro.rs");

#[test]
fn the_definitions_work() {
    assert!(all_is_well());
}
