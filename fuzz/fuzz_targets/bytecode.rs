//! Any bytes are read as bytecode or refused. What is read can be printed, and can be written and
//! read again. The files under `core/tests/bytecode` and `dialects/tests/bytecode`
//! make a good corpus to start from.
#![no_main]

use dialekt::prelude::*;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let ctx = Context::new();
    ctx.set_threading(false);
    ctx.allow_unregistered_dialects(true);
    dialekt_dialects::load_all(&ctx);
    let ir = &mut Ir::new(&ctx);
    let Ok(module) = ir.read_bytecode_lazily(bytes).and_then(|lazy| lazy.finish(ir)) else { return };
    let _ = module.display(ir).assume_verified().write_to(&mut std::io::sink());
    if let Ok(written) = module.to_bytecode(ir) {
        let copy = ir.read_bytecode(&written.to_vec()).expect("the output reads back");
        assert_eq!(copy.descendants(ir).count(), module.descendants(ir).count());
    }
});
