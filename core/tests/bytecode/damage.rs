//! Files that are cut short, changed or too deep get an error.

use super::*;
use dialekt::text::MAX_NESTING;
use proptest::prelude::*;
use proptest::sample::Index;

#[test]
fn every_truncation_is_an_error() {
    let (ctx, bytes) = (context(), STORED[6]);
    for len in 0..bytes.len() {
        assert!(read_in(&ctx, &bytes[..len]).is_err(), "{len} bytes");
    }
}

proptest! {
    #![proptest_config(generated::seeded(1000))]

    #[test]
    fn a_changed_file_is_refused_or_can_be_written_again(
        version in 0..STORED.len(),
        changes in prop::collection::vec(any::<(Index, u8, bool)>(), 1..3),
    ) {
        let mut bytes = STORED[version].to_vec();
        for (place, byte, is_small) in changes {
            *place.get_mut(&mut bytes[4..]) = if is_small { (byte % 32) | 1 } else { byte };
        }
        let ctx = context();
        let ir = &mut Ir::new(&ctx);
        if let Ok(module) = ir.read_bytecode(&bytes) {
            let copy = read(&module.to_bytecode(ir).unwrap().to_vec()).unwrap();
            prop_assert_eq!(copy, exact(ir, module));
        }
    }
}

fn varint(value: usize) -> Vec<u8> {
    [&[0][..], &(value as u64).to_le_bytes()].concat()
}

/// A file of version 0 with these builtin attributes and ops. The one op name is `builtin.module`.
fn file(attrs: &[Vec<u8>], ops: &[u8]) -> Vec<u8> {
    file_with_text("unused", attrs, attrs.len(), ops)
}

/// The same, but the attributes after the first `builtin` are text of `dialect`.
fn file_with_text(dialect: &str, attrs: &[Vec<u8>], builtin: usize, ops: &[u8]) -> Vec<u8> {
    let entry = |(index, attr): (usize, &Vec<u8>)| {
        let is_builtin = usize::from(index < builtin);
        [varint(1 - is_builtin), varint(1), varint(attr.len() << 1 | is_builtin)].concat()
    };
    let entries = attrs.iter().enumerate().flat_map(entry).collect();
    let sizes = [varint(attrs.len()), varint(0), entries].concat();
    let names = format!("builtin\0module\0{dialect}\0").into_bytes();
    let strings = [varint(3), varint(dialect.len() + 1), varint(7), varint(8), names].concat();
    let sections: [&[u8]; 5] = [&strings, &[5, 1, 5, 1, 3, 3], &attrs.concat(), &sizes, ops];
    let sections =
        (0..).zip(sections).map(|(id, data)| [&[id], &*varint(data.len()), data].concat());
    b"ML\xEFR\x01\0".iter().copied().chain(sections.flatten()).collect()
}

const UNKNOWN: u8 = 15 << 1 | 1;

/// A file whose module is at the first of `depth` call sites, each of which is called from the next.
fn call_chain(depth: usize) -> Vec<u8> {
    let call = |index: usize| [vec![10 << 1 | 1], varint(depth), varint(index + 1)].concat();
    let attrs: Vec<_> = (0..depth).map(call).chain([vec![UNKNOWN]]).collect();
    file(&attrs, &[5, 1, 16, 1, 5, 3, 1, 1])
}

fn nested_modules(depth: usize) -> Vec<u8> {
    let ops = [[5, 1, 16, 1, 5, 3, 1].repeat(depth), vec![1]].concat();
    file(&[vec![UNKNOWN]], &ops)
}

#[test]
fn depth_has_the_limit_of_text() {
    let ctx = context();
    let ir = &mut Ir::new(&ctx);
    for make in [call_chain, nested_modules] {
        let module = ir.read_bytecode(&make(MAX_NESTING)).unwrap();
        let again = module.to_bytecode(ir).unwrap().to_vec();
        ir.read_bytecode(&again).unwrap();
        let error = ir.read_bytecode(&make(MAX_NESTING + 10)).unwrap_err();
        assert!(error.message().ends_with("deeper than the limit of 4096 levels"), "{error}");
    }
}

#[test]
fn what_is_too_deep_to_read_is_not_written() {
    let ctx = context();
    let ir = &mut Ir::new(&ctx);
    let (module, unit) = (ModuleOp::new(ir), UnitAttr::get(&ctx).into());
    let deep =
        (0..MAX_NESTING + 10).fold(unit, |inner, _| ArrayAttr::get(&ctx, &[inner]).as_attr());
    ir.set_attr(module, "a.deep", deep);
    assert!(module.to_bytecode(ir).unwrap_err().message().contains("deeper than the limit"));
}

/// MLIR copies the text of a dialect that it does not know, and prints that of the others anew.
#[test]
fn distinct_numbers_hold_for_the_file_only_where_mlir_has_copied_them() {
    for (dialect, distinct) in [("mine", "distinct[0]"), ("omp", "distinct[1]")] {
        let entry = |name| format!("#{dialect}.{name}<distinct[0]<>>\0").into_bytes();
        let attrs =
            [vec![13 << 1 | 1, 3, 3, 5], vec![UNKNOWN], vec![1, 5, 7, 9], entry("a"), entry("b")];
        let text = read(&file_with_text(dialect, &attrs, 3, &[5, 1, 16, 1, 5, 3, 1, 1])).unwrap();
        assert!(text.contains(&format!("#{dialect}.b<{distinct}")), "{text}");
    }
}

#[test]
fn cycles_and_huge_counts_are_refused() {
    let refusal = |attr: Vec<u8>, ops: &[u8]| read(&file(&[attr], ops)).unwrap_err().to_string();
    let (module, huge) = ([5, 1, 16, 1, 5, 3, 1, 1], varint(usize::MAX / 4));
    assert!(refusal(vec![10 << 1 | 1, 1, 1], &module).ends_with("contains itself"));
    assert!(refusal([&[1], &*huge].concat(), &module).contains("ends too early"));
    for kept in [4, 5, 6] {
        let ops = [&module[..kept], &huge].concat();
        assert!(refusal(vec![UNKNOWN], &ops).contains("ends too early"), "{kept}");
    }
}

#[test]
fn sharing_cannot_make_a_small_file_stand_for_a_huge_attribute() {
    let pair = |index: usize| [vec![1, 5], varint(index + 1), varint(index + 1)].concat();
    let attrs: Vec<_> = (0..40).map(pair).chain([vec![UNKNOWN]]).collect();
    let error = read(&file(&attrs, &[5, 1, 16, 1, 5, 3, 1, 1])).unwrap_err();
    assert!(error.message().contains("repeats its parts"), "{error}");

    let ctx = context();
    let ir = &mut Ir::new(&ctx);
    let (module, unit) = (ModuleOp::new(ir), UnitAttr::get(&ctx).into());
    let huge = (0..40).fold(unit, |inner, _| ArrayAttr::get(&ctx, &[inner, inner]).as_attr());
    ir.set_attr(module, "a.huge", huge);
    assert!(module.to_bytecode(ir).unwrap_err().message().contains("repeats its parts"));
}
