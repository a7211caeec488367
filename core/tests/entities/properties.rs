//! Typed arrays and type handles as the attributes of ops.

use crate::dialect::{Demo, Finish, GridType};
use dialekt::prelude::*;

dialect! { Holder("holder") { ops: [HoldOp], depends_on: [Demo] } }

#[op(format = "$names `as` $signature (`on` $grid^)? attr-dict")]
struct HoldOp<'c> {
    #[field(constraint = MinLen<1>)]
    names: &'c [StringAttr<'c>],
    signature: FunctionType<'c>,
    grid: Option<GridType<'c>>,
    words: Option<&'c [&'c str]>,
    types: Option<&'c [Type<'c>]>,
    finishes: Option<&'c [Finish]>,
    rows: Option<&'c [&'c [i64]]>,
}

#[test]
fn they_are_read_verified_and_printed() {
    let text = r#"holder.hold ["a", "b"] as (i1) -> i8 on !demo.grid<1 by 2> {finishes = [#demo.finish<matt>], rows = [array<i64: 1>], types = [f32], words = ["w"]}"#;
    let ctx = Context::new();
    ctx.load::<Holder>();
    let ir = &mut Ir::new(&ctx);
    let module = ir.parse(text).unwrap();
    assert!(module.display(ir).to_string().contains(text), "{}", module.display(ir));
    let op: HoldOp = module.descendants(ir).find_map(|op| op.dyn_cast(ir)).unwrap();
    assert_eq!(op.names(ir), ["a", "b"].map(|name| StringAttr::get(&ctx, name)));
    assert!(std::ptr::eq(op.names(ir), op.names(ir)));
    assert_eq!(op.signature(ir).results(), [I8::build(&ctx)]);
    assert_eq!(op.words(ir), Some(&["w"][..]));
    assert_eq!(op.finishes(ir), Some(&[Finish::Matt][..]));
    assert_eq!(op.rows(ir), Some(&[&[1][..]][..]));
}

#[test]
fn other_attributes_are_refused() {
    for (text, message) in [
        (r#"holder.hold ["a", 1] as () -> ()"#, "an array whose elements are a `StringAttr`"),
        ("holder.hold [] as () -> ()", "of length 1 or more"),
        (r#"holder.hold ["a"] as i1"#, "a `FunctionType`"),
        (r#"holder.hold ["a"] as () -> () {types = [1]}"#, "an array whose elements are a type"),
    ] {
        let ctx = Context::new();
        ctx.load::<Holder>();
        let error = Ir::new(&ctx).parse(text).unwrap_err();
        assert!(error.message().contains(message), "{text}: {error}");
    }
}
