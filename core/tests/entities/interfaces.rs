//! Interfaces that extend others, and static methods.

use dialekt::prelude::*;
use dialekt::runtime::{DialectBuilder, KindDefinition, RuntimeType};

dialect! {
    Zoo("zoo") { types: [BatType], attrs: [TagAttr], ops: [FeedOp], interfaces: [Versioned] }
}

/// Only the traits are imported from here, not their handles.
mod kingdom {
    use dialekt::prelude::*;

    #[interface(type, handle = AnimalType, verify = |animal| { ensure!(animal.legs() % 2 == 0, "it limps"); Ok(()) })]
    pub trait Animal<'c> {
        fn legs(self) -> u8;

        fn class() -> &'static str;

        fn greeting(name: &str) -> String {
            format!("{name} the {}", Self::class())
        }
    }

    #[interface(type, verify = |mammal| { ensure!(mammal.legs() > 1, "it falls over"); Ok(()) })]
    pub trait Mammal<'c>: Animal<'c> {
        fn paws(self) -> u8 {
            self.legs()
        }
    }

    #[interface(type)]
    pub trait Flier<'c>: Animal<'c> + std::fmt::Display {}
}

use kingdom::{Animal, Flier, Mammal};

#[interface(type)]
trait Hunter<'c>: Mammal<'c> {}

#[interface(type)]
trait FlyingMammal<'c>: Mammal<'c> + Flier<'c> + Animal<'c> {}

#[type_def(markers(Hunter, FlyingMammal, Flier, Mammal))]
struct BatType<'c> {
    feet: u8,
}

impl<'c> Animal<'c> for BatType<'c> {
    fn legs(self) -> u8 {
        self.feet()
    }

    fn class() -> &'static str {
        "mammal"
    }
}

#[interface(attr)]
trait Label<'c> {
    fn blank(ctx: &'c Context) -> Attribute<'c>;
}

#[attr_def(interfaces(Label))]
struct TagAttr<'c>;

impl<'c> Label<'c> for TagAttr<'c> {
    fn blank(ctx: &'c Context) -> Attribute<'c> {
        Self::get(ctx).into()
    }
}

#[interface(op)]
trait Chore<'c> {
    fn minutes() -> u32;

    fn operand_count(self, ir: &Ir<'c>) -> usize {
        Into::<Op>::into(self).operands(ir).len()
    }
}

#[interface(op)]
trait Daily<'c>: Chore<'c> {}

#[op(interfaces(Daily))]
struct FeedOp<'c>;

impl<'c> Daily<'c> for FeedOp<'c> {}

impl<'c> Chore<'c> for FeedOp<'c> {
    fn minutes() -> u32 {
        5
    }
}

#[interface(dialect)]
trait Released<'c> {
    fn version() -> u32;
}

#[interface(dialect)]
trait Versioned<'c>: Released<'c> {}

impl Versioned<'_> for Zoo {}

impl Released<'_> for Zoo {
    fn version() -> u32 {
        2
    }
}

#[test]
fn a_handle_has_the_methods_of_every_ancestor() {
    let ctx = Context::new();
    let bat = BatType::get(&ctx, 2).as_type();
    let (hunter, both) = (bat.cast::<AnyHunter>(), bat.cast::<AnyFlyingMammal>());
    assert_eq!([hunter.legs(), hunter.paws(), both.legs(), both.paws()], [2; 4]);
    assert_eq!(both.upcast::<kingdom::AnyFlier>(), bat);
    assert_eq!(hunter.upcast::<kingdom::AnimalType>().class(), "mammal");
}

#[test]
fn listing_an_interface_brings_its_ancestors_which_verify_first() {
    let ctx = Context::new();
    let names: Vec<_> = BatType::get(&ctx, 2)
        .as_type()
        .descriptor()
        .interfaces()
        .iter()
        .map(|it| it.name())
        .collect();
    assert_eq!(names, ["Animal", "Mammal", "Hunter", "Flier", "FlyingMammal"]);
    assert_eq!(BatType::get_checked(&ctx, 1).unwrap_err().message(), "it limps");
    assert_eq!(BatType::get_checked(&ctx, 0).unwrap_err().message(), "it falls over");

    ctx.load::<Zoo>();
    let ir = &mut Ir::new(&ctx);
    let module = ir.parse(r#""zoo.feed"() : () -> ()"#).unwrap();
    let daily: AnyDaily = module.descendants(ir).find_map(|op| op.dyn_cast(ir)).unwrap();
    assert!(daily.operand_count(ir) == 0 && daily.isa::<AnyChore>(ir));
    assert_eq!(daily.upcast::<AnyChore>().minutes(), 5);
}

#[derive(Clone, Copy, Model)]
struct IndexAsCat<'c>(IndexType<'c>);

impl<'c> Mammal<'c> for IndexAsCat<'c> {}

impl<'c> Animal<'c> for IndexAsCat<'c> {
    fn legs(self) -> u8 {
        4
    }

    fn class() -> &'static str {
        "cat"
    }
}

#[test]
fn attaching_an_interface_attaches_its_ancestors() {
    let ctx = Context::new();
    ctx.attach_interface::<kingdom::AnyMammal, IndexAsCat>();
    assert_eq!(Index::build(&ctx).cast::<kingdom::AnimalType>().greeting("Tom"), "Tom the cat");
}

#[test]
fn static_methods_need_no_instance() {
    let ctx = Context::new();
    let zoo = ctx.load::<Zoo>();
    let bat = kingdom::StaticAnimal::of(zoo.types()[0].interfaces(&ctx)).unwrap();
    assert_eq!((bat.class(), BatType::class()), ("mammal", "mammal"));
    let tag = StaticLabel::of(zoo.attrs()[0].interfaces(&ctx)).unwrap();
    assert_eq!(tag.blank(&ctx).to_string(), "#zoo.tag");
    let minutes =
        |name| StaticChore::of(OpName::get(&ctx, name).interfaces()).map(StaticChore::minutes);
    assert_eq!(
        [minutes("zoo.feed"), minutes("builtin.module"), minutes("a.b")],
        [Some(5), None, None]
    );
    assert_eq!(zoo.dyn_cast::<AnyReleased>().map(AnyReleased::version), Some(2));
}

#[derive(Clone, Copy, Model)]
struct Invented<'c>(RuntimeType<'c>);

impl<'c> Animal<'c> for Invented<'c> {
    fn legs(self) -> u8 {
        self.0.kind().state::<u8>().unwrap() * self.0.parameters().len() as u8
    }

    fn class() -> &'static str {
        "myth"
    }
}

#[test]
fn a_type_that_is_defined_at_run_time_can_have_interfaces() {
    let beast =
        || KindDefinition::new("beast").interface::<kingdom::AnimalType, Invented>().state(3u8);
    let mut dialect = DialectBuilder::default();
    dialect.define_type(beast()).unwrap();
    dialect.define_type(KindDefinition::new("rock")).unwrap();
    let error = dialect.define_attr(beast()).unwrap_err();
    assert!(error.message().contains("not an interface for attributes"), "{error}");

    let ctx = Context::new();
    ctx.register_dialect("myth", dialect).unwrap();
    let legs =
        |text| Type::parse(&ctx, text).map(|ty| ty.dyn_cast().map(kingdom::AnimalType::legs));
    assert_eq!(legs("!myth.beast<1, 2>").unwrap(), Some(6));
    assert_eq!(legs("!myth.rock").unwrap(), None);
    assert_eq!(legs("!myth.beast<1>").unwrap_err().message(), "it limps");
}

#[interface(type)]
trait Tiled<'c>: Shaped<'c> {
    fn tile_count(self) -> Option<u64> {
        self.num_elements().map(|count| count / 4)
    }
}

impl<'c> Tiled<'c> for VectorType<'c> {}

#[test]
fn an_interface_of_another_crate_can_be_extended() {
    let ctx = Context::new();
    ctx.attach_interface::<AnyTiled, VectorType>();
    let tiled = Type::parse(&ctx, "vector<2x4xi1>").unwrap().cast::<AnyTiled>();
    assert_eq!((tiled.tile_count(), tiled.upcast::<ShapedType>().rank()), (Some(2), Some(2)));
}
