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

/// Dialects whose hook uses their own members, and only then makes them complete.
mod slow {
    use dialekt::prelude::*;
    use std::sync::Barrier;
    use std::sync::atomic::{AtomicBool, Ordering};

    /// Lets the test in when the hook has begun, and tells whether it has ended.
    pub struct Gate(pub Barrier, pub AtomicBool);

    impl Default for Gate {
        fn default() -> Self {
            Self(Barrier::new(2), AtomicBool::new(false))
        }
    }

    #[type_def]
    pub struct SeedType<'c>;

    #[op]
    pub struct SowOp<'c>;

    #[derive(Clone, Copy, Model)]
    struct SeedInVectors<'c>(SeedType<'c>);

    impl<'c> VectorElement<'c> for SeedInVectors<'c> {}

    fn finish(ctx: &Context) {
        let _ = (SeedType::get(ctx), OpName::of::<SowOp>(ctx));
        assert!(!ctx.is_threaded());
        ctx.state::<Gate>().0.wait();
        // A thread that does not wait gets its chance to see the dialect unfinished.
        (0..200).for_each(|_| std::thread::yield_now());
        ctx.attach_interface::<AnyVectorElement, SeedInVectors>();
        ctx.state::<Gate>().1.store(true, Ordering::Relaxed);
    }

    dialect! { pub Soil("soil") { depends_on: [Garden] } }
    dialect! { pub Garden("garden") { types: [SeedType], ops: [SowOp], depends_on: [Soil], on_load: finish } }
}

#[test]
fn no_thread_sees_a_dialect_before_its_hooks_have_run() {
    use slow::*;
    let ways_in: [fn(&Context); 5] = [
        |ctx| _ = ctx.load::<Garden>(),
        |ctx| _ = ctx.load::<Soil>(),
        |ctx| _ = ctx.dialect("garden"),
        |ctx| _ = SeedType::get(ctx),
        |ctx| _ = OpName::of::<SowOp>(ctx),
    ];
    for way_in in ways_in {
        let ctx = Context::new();
        std::thread::scope(|scope| {
            scope.spawn(|| ctx.load::<Garden>());
            ctx.state::<Gate>().0.wait();
            way_in(&ctx);
            assert!(ctx.state::<Gate>().1.load(Ordering::Relaxed));
        });
        assert!(SeedType::get(&ctx).as_type().isa::<AnyVectorElement>() && ctx.is_threaded());
    }
}

#[test]
fn threads_can_enter_a_cycle_at_different_places() {
    for _ in 0..200 {
        let (ctx, start) = (Context::new(), std::sync::Barrier::new(2));
        let enter = |load: fn(&Context) -> dialekt::context::DialectRef<'_>| {
            start.wait();
            load(&ctx);
            assert_eq!(ctx.state::<Loads>().0.load(Ordering::Relaxed), 1);
            Type::parse(&ctx, "!demo.unit").unwrap();
        };
        std::thread::scope(|scope| {
            scope.spawn(|| enter(Context::load::<Hen>));
            enter(Context::load::<Nest>);
        });
    }
}

dialect! { Broken("broken") { depends_on: [Demo], on_load: |_| panic!("no such device") } }

#[test]
#[should_panic(expected = "an earlier load of the dialect `broken` has panicked")]
fn a_dialect_whose_hook_has_panicked_is_not_taken_for_loaded() {
    let ctx = Context::new();
    assert!(std::panic::catch_unwind(|| _ = ctx.load::<Broken>()).is_err());
    ctx.load::<Hen>();
    ctx.load::<Broken>();
}
