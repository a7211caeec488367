//! The dialekt side of the benchmark.

mod uniquing;

fn main() -> std::process::ExitCode {
    harness::main(&[uniquing::ROWS])
}
