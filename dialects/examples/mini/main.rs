//! Mini, a small language that goes from source text to a running program.
//!
//! ```sh
//! cargo run --features native --example mini -- dialects/examples/mini/primes.mini
//! ```
//!
//! With `--ir` after the file, it prints the optimised IR and does not run it.

mod check;
mod dialect;
mod lower;
mod syntax;
#[cfg(test)]
mod tests;

use dialekt::pass::{Optimize, PassManager};
use dialekt::prelude::*;
use dialekt_dialects::native::Jit;
use std::ffi::{CStr, c_char};
use std::io::Write;
use std::process::{ExitCode, exit};

fn main() -> ExitCode {
    let arguments: Vec<_> = std::env::args().skip(1).collect();
    let (file, shows_ir) = match &arguments[..] {
        [file] => (file, false),
        [file, flag] if flag == "--ir" => (file, true),
        _ => return fail("usage: mini FILE [--ir]"),
    };
    let source = match std::fs::read_to_string(file) {
        Ok(source) => source,
        Err(reason) => return fail(format_args!("cannot read {file}: {reason}")),
    };

    let ctx = Context::new();
    let ir = &mut Ir::new(&ctx);
    let outcome = check::build_module(ir, file, &source).and_then(|module| {
        PassManager::new().pass(Optimize::default()).run(ir, module)?;
        if !shows_ir {
            return run(ir, module, print_number);
        }
        write(module.display(ir));
        Ok(())
    });
    outcome
        .map_or_else(|error| fail(error.render(file, &source).trim_end()), |()| ExitCode::SUCCESS)
}

/// Lowers the module, compiles it to machine code and calls its `main`.
#[allow(unsafe_code)]
fn run<'c>(ir: &mut Ir<'c>, module: ModuleOp<'c>, print: extern "C" fn(i64)) -> Result {
    unsafe extern "C" fn stop(message: *const c_char) {
        // SAFETY: the lowering passes only the address of a constant C string.
        eprintln!("{}", unsafe { CStr::from_ptr(message) }.to_string_lossy());
        exit(1)
    }

    let compiled = Jit::new()
        .host_function("mini.print", print)
        .host_function("mini.fail", stop as unsafe extern "C" fn(*const c_char))
        .compile(ir, module)?;
    let main = compiled.function::<fn()>("fn.main")?;
    // SAFETY: a program reaches memory only through its variables, and checks each index first.
    unsafe { main.call() };
    Ok(())
}

extern "C" fn print_number(number: i64) {
    write(number);
}

fn write(line: impl std::fmt::Display) {
    if writeln!(std::io::stdout(), "{line}").is_err() {
        exit(1);
    }
}

fn fail(message: impl std::fmt::Display) -> ExitCode {
    eprintln!("{message}");
    ExitCode::FAILURE
}
