//! Members that are added to a dialect from outside it.

use crate::dialect::{Demo, GridType};
use dialekt::prelude::*;

dialect! {
    Tiles extends Demo {
        types: [TileType],
        attrs: [GlazeAttr],
        ops: [LayOp],
        constants: [LayOp],
        interfaces: [Inliner],
    }
}

impl Inliner<'_> for Tiles {}

#[type_def]
struct TileType<'c> {
    grid: GridType<'c>,
}

#[attr_def]
struct GlazeAttr<'c>;

#[op(format = "$glaze attr-dict `:` type($tile)", traits(Pure, ConstantLike))]
struct LayOp<'c> {
    glaze: GlazeAttr<'c>,
    tile: Output<TileType<'c>>,
}

dialect! { Rivals extends Demo { ops: [OtherLayOp] } }

#[op(mnemonic = "lay")]
struct OtherLayOp<'c>;

dialect! { Notes extends Builtin { ops: [NoteOp] } }

#[op(format = "attr-dict")]
struct NoteOp<'c>;

const LAY: &str = "%0 = demo.lay #demo.glaze : <<1 by 2>>";

#[test]
fn the_members_are_known_once_the_extension_is_loaded() {
    let ctx = Context::new();
    let demo = ctx.load::<Demo>();
    let own_types = demo.types().len();
    assert!(Ir::new(&ctx).parse(LAY).is_err() && demo.dyn_cast::<AnyInliner>().is_none());
    assert_eq!(ctx.load::<Tiles>(), demo);
    let ir = &mut Ir::new(&ctx);
    assert!(ir.parse(LAY).unwrap().display(ir).to_string().contains(LAY));
    assert_eq!(demo.types().len(), own_types + 1);
    assert!(demo.dyn_cast::<AnyInliner>().is_some());
    assert!(demo.reference().to_string().contains("### `demo.lay`"));
}

#[test]
fn using_a_member_loads_the_extension_and_its_base() {
    let ctx = Context::new();
    assert_eq!(GlazeAttr::get(&ctx).to_string(), "#demo.glaze");
    assert!(Type::parse(&ctx, "!demo.tile<!demo.grid<1 by 1>>").is_ok());
}

#[test]
fn the_builtin_dialect_takes_further_ops() {
    let ctx = Context::new();
    ctx.load::<Notes>();
    let ir = &mut Ir::new(&ctx);
    let module = ir.parse("builtin.note").unwrap();
    assert_eq!(module.descendants(ir).filter(|op| op.isa::<NoteOp>(ir)).count(), 1);
}

#[test]
#[should_panic(expected = "two extensions of the dialect `demo` define the op `lay`")]
fn two_extensions_cannot_share_a_mnemonic() {
    let ctx = Context::new();
    ctx.load::<Tiles>();
    ctx.load::<Rivals>();
}
