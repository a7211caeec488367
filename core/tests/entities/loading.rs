use crate::dialect::*;
use dialekt::prelude::*;
use std::sync::atomic::{AtomicUsize, Ordering};

#[derive(Default)]
struct Loads(AtomicUsize);

mod far_away {
    #[dialekt::type_def]
    pub struct EggType<'c>;
}

dialect! {
    Hen("hen") {
        types: [far_away::EggType],
        depends_on: [Nest, Demo],
        on_load: |ctx| _ = ctx.state::<Loads>().0.fetch_add(1, Ordering::Relaxed),
    }
}

dialect! { Nest("nest") { depends_on: [Hen] } }

dialect! { OtherHen("hen") {} }

fn names(ctx: &Context) -> Vec<&str> {
    ctx.dialects()
        .into_iter()
        .map(|dialect| dialect.name())
        .filter(|&name| name != "builtin")
        .collect()
}

#[test]
fn using_an_entity_loads_its_dialect_and_what_that_depends_on() {
    let ctx = Context::new();
    assert!(Type::parse(&ctx, "!hen.egg").is_err() && names(&ctx).is_empty());
    let egg = far_away::EggType::get(&ctx);
    assert_eq!(names(&ctx), ["demo", "hen", "nest"]);
    assert_eq!(Type::parse(&ctx, "!hen.egg").unwrap(), egg);
}

#[test]
fn loading_happens_once_from_any_number_of_threads() {
    let ctx = Context::new();
    std::thread::scope(|scope| (0..4).for_each(|_| _ = scope.spawn(|| ctx.load::<Nest>())));
    assert_eq!(ctx.load::<Hen>(), ctx.load::<Hen>());
    assert_eq!(ctx.state::<Loads>().0.load(Ordering::Relaxed), 1);
}

#[test]
fn a_dialect_has_its_docs_and_interfaces() {
    let ctx = Context::new();
    let demo = ctx.load::<Demo>();
    assert_eq!(
        (demo.doc(), demo.dyn_cast::<AnyMotto>().map(Motto::motto)),
        ("Shapes and paints.", Some("paint it"))
    );
    assert!(ctx.load::<Hen>().dyn_cast::<AnyMotto>().is_none());
}

#[test]
#[should_panic(expected = "two different dialects are named `hen`")]
fn two_dialects_cannot_share_a_name() {
    let ctx = Context::new();
    ctx.load::<Hen>();
    ctx.load::<OtherHen>();
}
