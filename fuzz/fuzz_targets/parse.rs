//! Any bytes are read or refused with a located error. What is read prints as text that reads back,
//! in both forms, and stays valid when it is canonicalized.
#![no_main]

use dialekt::prelude::*;
use dialekt::text::Source;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Ok(text) = Source::decode("-", bytes.to_vec()) else { return };
    let ctx = Context::new();
    ctx.set_threading(false);
    ctx.allow_unregistered_dialects(true);
    dialekt_dialects::load_all(&ctx);
    let ir = &mut Ir::new(&ctx);
    let module = match ir.parse_unverified(Source::new("-", &text)) {
        Ok(module) => module,
        Err(error) => return assert!(error.render("-", &text).starts_with("-:"), "no position: {error}"),
    };
    if let Err(error) = ir.verify(module) {
        return drop(error.render("-", &text));
    }
    for generic in [false, true] {
        let mut printed = Vec::new();
        let options = PrintOptions { generic, debug_info: generic, ..PrintOptions::default() };
        if module.display(ir).with(options).assume_verified().write_to(&mut printed).is_ok() {
            let printed = String::from_utf8(printed).expect("the output is UTF-8");
            if let Err(error) = Ir::new(&ctx).parse(&printed) {
                panic!("the output does not read back: {error}\n{printed}");
            }
        }
    }
    Greedy::canonicalizer().run(ir, module).expect("canonicalization settles");
    ir.verify(module).expect("canonicalization keeps the IR valid");
});
