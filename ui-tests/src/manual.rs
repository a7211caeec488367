//! Every Rust snippet of the manual is a doctest.

macro_rules! pages {
    ($($name:ident: $path:literal,)*) => {$(
        #[doc = include_str!(concat!("../../", $path))]
        mod $name {}
    )*};
}

pages! {
    readme: "README.md",
    analyses: "docs/analyses.md",
    bytecode: "docs/bytecode.md",
    control_flow: "docs/control-flow.md",
    custom_syntax: "docs/custom-syntax.md",
    data_layout: "docs/data-layout.md",
    diagnostics: "docs/diagnostics.md",
    index_and_math: "docs/index-and-math.md",
    llvm: "docs/llvm.md",
    memref: "docs/memref.md",
    op_shapes: "docs/op-shapes.md",
    pdl: "docs/pdl.md",
    rewriting: "docs/rewriting.md",
    rules: "docs/rules.md",
    text: "docs/text.md",
    builtin: "docs/builtin.md",
    dialects: "docs/dialects.md",
    formats: "docs/formats.md",
    from_ods: "docs/from-ods.md",
    interfaces: "docs/interfaces.md",
    ir: "docs/ir.md",
    lowering: "docs/lowering.md",
    llvm_ir: "docs/llvm-ir.md",
    native: "docs/native.md",
    ops: "docs/ops.md",
    opt: "docs/opt.md",
    optimiser: "docs/optimiser.md",
    passes: "docs/passes.md",
    runtime_dialects: "docs/runtime-dialects.md",
    slots: "docs/slots.md",
    storage: "docs/storage.md",
    types_and_attributes: "docs/types-and-attributes.md",
}
