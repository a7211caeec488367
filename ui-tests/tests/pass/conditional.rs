//! `cfg` and `cfg_attr` on fields, cases, methods and the entries of lists.
#![deny(warnings)]

use dialekt::prelude::*;
use dialekt::storage::{Storage, StorageUniquer};

dialect! {
    Demo("demo") {
        types: [WordType, #[cfg(false)] Undefined],
        attrs: [#[cfg(true)] ColourAttr, #[cfg(false)] ColourAttr, AccessAttr],
        groups: [Present, #[cfg(false)] Absent],
        depends_on: [#[cfg(false)] Undefined],
        constants: [#[cfg(false)] Undefined],
    }
}

dialect! { group Present { ops: [CountOp, #[cfg(false)] Undefined] } }
dialect! { #[cfg(false)] group Absent { ops: [Undefined] } }

#[derive(Clone, Copy, Field)]
enum Part {
    Present,
    #[cfg(false)]
    Absent(Undefined),
}

#[derive(Storage)]
struct Whole {
    part: Part,
    #[cfg(false)]
    absent: Undefined,
}

#[type_def(interfaces(Measured))]
struct WordType<'c> {
    #[cfg(true)]
    #[cfg_attr(true, field(default = 32))]
    width: u32,
    #[cfg(false)]
    width: Undefined,
    #[cfg(all(true, false))]
    absent: Undefined,
}

#[attr_def]
enum Colour {
    #[cfg_attr(true, case(keyword = "scarlet"), doc = "Red.")]
    Red,
    #[cfg(false)]
    Green(Undefined),
}

#[attr_def(flags)]
enum Access {
    #[cfg(true)]
    Read = 1,
    #[cfg(false)]
    Write = UNDEFINED,
}

#[op(format = "attr-dict")]
struct CountOp<'c> {
    #[cfg_attr(true, cfg_attr(true, field(default = 7)))]
    #[cfg_attr(false, field(undefined))]
    count: i64,
    #[cfg(false)]
    absent: Operand<Undefined>,
}

#[interface(type)]
trait Measured<'c> {
    #[cfg(true)]
    fn bits(self) -> u32;
    #[cfg(false)]
    fn absent(self) -> Undefined;
}

impl<'c> Measured<'c> for WordType<'c> {
    fn bits(self) -> u32 {
        self.width()
    }
}

#[cfg(false)]
type_constraint!(Nothing, "nothing", undefined);
#[cfg(false)]
attr_constraint!(Never, "nothing", undefined);

fn main() {
    let uniquer = StorageUniquer::new();
    assert!(matches!(uniquer.get::<Whole>(Part::Present).get().part, Part::Present));
    let ctx = Context::new();
    assert_eq!(Type::from(WordType::get(&ctx)).cast::<AnyMeasured<'_>>().bits(), 32);
    assert_eq!(
        (Colour::Red.to_string(), Access::READ.to_string()),
        ("scarlet".into(), "read".into())
    );
    let _takes_no_count: fn(&mut Builder<'_, 'static>) -> _ = CountOp::build;
}
