//! The `poly` dialect as a tool like `mlir-opt`.

mod dialect;

fn main() -> std::process::ExitCode {
    dialekt::opt::Opt::new("poly").dialect::<dialect::Poly>().main()
}
