//! Reading bodies on request.

use super::*;

const SCOPES: &str = r#"
    "shapes.scope"() ({ "a.first"() {a = #a.spoilt} : () -> () }) : () -> ()
    module { "shapes.scope"() ({ %0 = "a.second"() : () -> i1
                                 %1 = "a.third"() : () -> i1 }) : () -> () }"#;

fn scopes<'c>(ir: &Ir<'c>, module: ModuleOp<'c>) -> Vec<Op> {
    module.descendants(ir).filter(|op| op.isa::<encodings::ScopeOp>(ir)).collect()
}

#[test]
fn bodies_come_when_they_are_asked_for() {
    let (ctx, bytes) = (context(), write(SCOPES, VERSION).unwrap());
    let ir = &mut Ir::new(&ctx);
    let mut lazy = ir.read_bytecode_lazily(&bytes).unwrap();
    let [first, second] = scopes(ir, lazy.module())[..] else { panic!("there are two") };
    assert!(!lazy.is_loaded(second) && second.region(ir, 0).is_empty(ir));

    lazy.load(ir, second).unwrap();
    assert!(lazy.is_loaded(second) && !lazy.is_loaded(first));
    assert_eq!(second.region(ir, 0).ops(ir).count(), 2);
    let module = lazy.finish(ir).unwrap();
    assert_eq!(exact(ir, module), exact_text(SCOPES));
}

#[test]
fn damage_stays_in_its_body() {
    let (ctx, mut bytes) = (context(), write(SCOPES, VERSION).unwrap());
    let spoilt = find(&bytes, b"#a.spoilt").unwrap();
    bytes[spoilt] = b'?';
    let ir = &mut Ir::new(&ctx);
    let mut lazy = ir.read_bytecode_lazily(&bytes).unwrap();
    let first = scopes(ir, lazy.module())[0];
    for _ in 0..2 {
        assert!(lazy.load(ir, first).unwrap_err().message().contains("cannot read `?a.spoilt`"));
        assert!(!lazy.is_loaded(first) && first.region(ir, 0).is_empty(ir));
    }
    ir.erase(first);
    let module = lazy.finish(ir).unwrap();
    assert!(exact(ir, module).contains("a.third"));
}
