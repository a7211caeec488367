//! `mlir-opt` for the ready-made dialects.

fn main() -> std::process::ExitCode {
    dialekt_dialects::tool().main()
}
