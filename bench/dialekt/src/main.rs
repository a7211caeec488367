//! The dialekt side of the benchmark.

mod ir;
mod uniquing;

fn main() -> std::process::ExitCode {
    harness::main(&[uniquing::ROWS, ir::ROWS])
}
