//! The flags that show what passes do.

use super::{PRINTED, VALID, run};

#[test]
fn dumps_and_timing_go_to_standard_error_in_the_order_of_the_flags() {
    let flags = ["--cse", "-symbol-dce", "--cse", "--mlir-print-ir-after-all", "--mlir-timing"];
    let (status, output, errors) = run(&flags, VALID);
    assert_eq!((status, output.as_str()), (0, "module {\n}\n\n"));
    let dump =
        |pass: &str, text: &str| format!("// -----// IR Dump After {pass} //----- //\n{text}");
    let dumps = dump("cse", PRINTED) + &dump("symbol-dce", &output) + &dump("cse", &output);
    let report = errors.strip_prefix(&dumps).unwrap_or_else(|| panic!("{errors}"));
    let stages: Vec<_> =
        report.lines().skip(1).filter_map(|line| line.split_whitespace().nth(1)).collect();
    assert_eq!(
        stages,
        ["parse", "verify", "passes,", "cse", "symbol-dce", "cse", "print", "total"]
    );
}
