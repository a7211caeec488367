use crate::dialect::*;
use dialekt::prelude::*;
use std::sync::atomic::Ordering;

#[test]
fn handles_are_one_pointer() {
    assert_eq!(
        [size_of::<Option<Type<'_>>>(), size_of::<Option<GridType<'_>>>()],
        [size_of::<usize>(); 2]
    );
}

#[test]
fn equal_parameters_give_one_instance_that_is_verified_once() {
    let ctx = Context::new();
    ctx.load::<Demo>();
    let grid = GridType::get(&ctx, 2, 3);
    assert_eq!(grid, GridType::get_with(&ctx, 2, 3, None));
    assert_eq!(Type::parse(&ctx, "!demo.grid<2 by 3>").unwrap(), grid);
    assert_ne!(grid, grid.with_columns(4));
    assert_eq!((grid.rows(), grid.columns(), grid.cell()), (2, 3, None));
    assert_eq!(grid.checks().load(Ordering::Relaxed), 1);
}

#[test]
fn one_verifier_serves_get_get_checked_and_the_parser() {
    let ctx = Context::new();
    assert_eq!(
        GridType::get_checked(&ctx, 0, 1).unwrap_err().to_string(),
        "error: a grid has rows"
    );
    assert_eq!(
        Type::parse(&ctx, "!demo.grid<0 by 1>").unwrap_err().to_string(),
        "-:1:1: error: a grid has rows"
    );
    assert_eq!(GridType::get_checked(&ctx, 100, 100).unwrap_err().message(), "too many cells");
    let panic = std::panic::catch_unwind(|| _ = GridType::get(&ctx, 0, 1)).unwrap_err();
    assert_eq!(panic.downcast_ref::<String>().unwrap(), "invalid `GridType`: a grid has rows");
}

#[test]
fn builders_take_the_context_from_an_argument_and_fill_in_defaults() {
    let ctx = Context::new();
    let list = ListType::get(GridType::get(&ctx, 1, 1));
    assert_eq!(list.tail(), UnitType::get(&ctx));
    assert_eq!(ListType::get_with(list.head(), list).tail(), list);
    assert_eq!(RangeType::get(&ctx, 5, -5), RangeType::get(&ctx, -5, 5));
    assert_eq!(PaintAttr::get(&ctx, "red").coats(), 1);
}

#[test]
fn a_parameter_of_another_context_is_an_error() {
    let (ctx, other) = (Context::new(), Context::new());
    let foreign = UnitType::get(&other).as_type();
    let error = GridType::get_with_checked(&ctx, 1, 1, Some(foreign)).unwrap_err();
    assert_eq!(error.message(), "a parameter belongs to another context");
}

#[test]
fn casts_are_checked() {
    let ctx = Context::new();
    let (square, oblong) =
        (GridType::get(&ctx, 2, 2).as_type(), GridType::get(&ctx, 1, 2).as_type());
    assert!(square.isa::<GridType>() && !square.isa::<UnitType>());
    assert_eq!(square.dyn_cast::<SquareType>().map(|square| square.rows()), Some(2));
    assert_eq!(oblong.dyn_cast::<SquareType>(), None);
    assert!(oblong.cast::<MeasuredType>().is_tiny() && !square.cast::<MeasuredType>().is_tiny());
    assert!(!UnitType::get(&ctx).as_type().isa::<MeasuredType>());
}

#[test]
fn every_instance_reaches_its_descriptor() {
    let ctx = Context::new();
    let descriptor = GridType::get(&ctx, 1, 1).as_type().descriptor();
    assert_eq!((descriptor.name().as_str(), descriptor.dialect().name()), ("demo.grid", "demo"));
    assert_eq!(descriptor.def().doc, "A grid of cells.");
    assert_eq!(descriptor.id(), GridType::get(&ctx, 2, 2).as_type().descriptor().id());
    assert_ne!(descriptor.id(), UnitType::get(&ctx).as_type().descriptor().id());
    assert_eq!(
        descriptor.interfaces().iter().map(|it| it.name()).collect::<Vec<_>>(),
        ["Measured"]
    );
}

#[test]
fn an_attribute_has_its_own_type() {
    let ctx = Context::new();
    let grid = GridType::get(&ctx, 1, 1);
    assert_eq!(AmountAttr::get(&ctx, 1.0, grid).as_attr().ty(), grid);
    assert_eq!(LengthAttr::get(&ctx, grid).as_attr().ty(), grid);
    assert_eq!(PaintAttr::get(&ctx, "red").as_attr().ty(), NoneType::get(&ctx));
    assert_ne!(AmountAttr::get(&ctx, 0.0, grid), AmountAttr::get(&ctx, -0.0, grid));
}

#[test]
fn enums_and_flags_are_plain_values() {
    assert_eq!("high_gloss".parse::<Finish>().unwrap(), Finish::HighGloss);
    assert_eq!(Finish::from_bits(2), None);
    let edges = Edges::TOP | Edges::LEFT;
    assert!(
        edges.contains(Edges::TOP) && !edges.contains(Edges::UPRIGHT) && (edges - edges).is_empty()
    );
    assert_eq!((edges | Edges::BOTTOM).to_string(), "upright, left");
    assert_eq!(Edges::from_bits(8), None);
    for bits in 0..8 {
        let edges = Edges::from_bits(bits).unwrap();
        assert_eq!(edges.to_string().parse::<Edges>().unwrap(), edges);
    }
}

#[test]
fn nested_entities_are_walked_and_replaced() {
    let ctx = Context::new();
    let (unit, float) = (UnitType::get(&ctx).as_type(), F32::build(&ctx));
    let grid = GridType::get_with(&ctx, 1, 2, Some(unit));
    let length = LengthAttr::get(&ctx, grid).as_attr();
    let mut seen = Vec::new();
    length.walk(|entity| seen.push(entity));
    assert_eq!(seen, [length.into(), grid.into(), unit.into()]);

    let swap =
        |from| length.replace(|entity| (entity == Entity::Type(from)).then_some(float.into()));
    assert_eq!(swap(unit).unwrap(), LengthAttr::get(&ctx, grid.with_cell(Some(float))));
    assert!(swap(grid.into()).unwrap_err().message().contains("`f32` is of the wrong kind"));
}

#[test]
fn a_named_type_can_hold_itself() {
    let ctx = Context::new();
    let node = NodeType::get(&ctx, "tree");
    assert_eq!(node.children(), None);
    node.set_children(&[node.into(), node.into()]).unwrap();
    assert!(node.set_children(&[]).is_err());
    assert_eq!(NodeType::get(&ctx, "tree").children(), Some(&[node.as_type(); 2][..]));
    let mut count = 0;
    node.as_type().walk(|_| count += 1);
    assert_eq!(count, 1);
}

/// Stands for a crate that owns neither the type nor the interface.
#[derive(Clone, Copy, Model)]
struct MeasuredInteger<'c>(IntegerType<'c>);

impl<'c> Measured<'c> for MeasuredInteger<'c> {
    fn cells(self) -> u64 {
        self.0.width().into()
    }
}

#[test]
fn an_interface_can_be_attached_later() {
    let ctx = Context::new();
    let byte = I8::build(&ctx);
    assert!(!byte.isa::<MeasuredType>());
    ctx.attach_interface::<MeasuredType, MeasuredInteger>();
    assert_eq!(byte.cast::<MeasuredType>().cells(), 8);
}
