//! Dialects that are defined at run time.

use dialekt::prelude::*;
use dialekt::runtime::{
    DialectBuilder, Kept, KindDefinition, OpDefinition, RuntimeOp, RuntimeType,
};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

#[derive(Default)]
struct Counts {
    uses: AtomicUsize,
    drops: AtomicUsize,
}

/// The state of one hook.
struct Captured<T>(T, Arc<Counts>);

impl<T: Copy> Captured<T> {
    fn get(&self) -> T {
        self.1.uses.fetch_add(1, Relaxed);
        self.0
    }
}

impl<T> Drop for Captured<T> {
    fn drop(&mut self) {
        self.1.drops.fetch_add(1, Relaxed);
    }
}

fn scale_op(counts: &[Arc<Counts>; 6]) -> OpDefinition {
    let (read, written) = (Captured("by", counts[0].clone()), Captured(" by ", counts[1].clone()));
    let (limit, neutral) = (Captured(100, counts[2].clone()), Captured(1, counts[3].clone()));
    let (name, is_pure) =
        (Captured("factor", counts[4].clone()), Captured(true, counts[5].clone()));
    let factor = |ir: &Ir<'_>, op: Op| op.attr::<IntegerAttr>(ir, "factor")?.as_i64();
    OpDefinition::new("scale")
        .syntax(
            move |parser, op| {
                let (operand, ty) = (parser.operand()?, I64::build(parser.context()));
                parser.expect(read.get())?;
                op.set("factor", parser.integer::<i64>()?);
                op.operands.push(parser.resolve(operand, ty)?);
                op.types.push(ty);
                parser.attributes(op)
            },
            move |op, printer| {
                let ir = printer.ir();
                printer
                    .text(" ")
                    .value(op.operand(ir, 0))
                    .text(written.get())
                    .print(factor(ir, op))
                    .attributes(op, &["factor"]);
            },
        )
        .verify(move |ir, op| {
            ensure!(factor(ir, op).is_some_and(|found| found <= limit.get()), "scales too much");
            Ok(())
        })
        .fold(move |ir, op, _| (factor(ir, op)? == neutral.get()).then(|| op.operand(ir, 0).into()))
        .pattern(move |op, rewriter| {
            let inner = op.operand(rewriter, 0).defining_op(rewriter)?;
            let product = factor(rewriter, inner)? * factor(rewriter, op)?;
            let mut merged = OpState::like(rewriter, inner);
            merged.set(name.get(), product);
            rewriter.replace_with(op, |builder| builder.insert(&merged));
            Some(())
        })
        .has_trait(move |asked| asked.is::<Pure>() && is_pure.get())
}

fn register(ctx: &Context, ops: impl IntoIterator<Item = OpDefinition>) {
    let mut dialect = DialectBuilder::default();
    for op in ops.into_iter().chain([OpDefinition::new("io")]) {
        dialect.define_op(op).unwrap();
    }
    ctx.register_dialect("live", dialect).unwrap();
}

fn canonical(ctx: &Context, text: &str) -> Result<String> {
    let mut ir = Ir::new(ctx);
    let module = ir.parse(text)?;
    Greedy::canonicalizer().run(&mut ir, module)?;
    ir.verify(module)?;
    Ok(module.display(&ir).to_string())
}

#[test]
fn all_six_hooks_use_their_state_which_is_dropped_once() {
    let (ctx, counts) = (Context::new(), Default::default());
    register(&ctx, [scale_op(&counts)]);
    let text = r#"
        %x = "live.io"() : () -> i64
        %same = live.scale %x by 1
        %a = live.scale %x by 2
        %b = live.scale %a by 3
        %unused = live.scale %x by 7
        "live.io"(%same, %b) : (i64, i64) -> ()"#;
    let expected = r#"module {
  %0 = "live.io"() : () -> i64
  %1 = live.scale %0 by 6
  "live.io"(%0, %1) : (i64, i64) -> ()
}
"#;
    assert_eq!(canonical(&ctx, text).unwrap(), expected);
    let error = canonical(&ctx, &text.replace("by 7", "by 700")).unwrap_err();
    assert_eq!(error.message(), "'live.scale' op scales too much");
    assert_eq!(error.position().unwrap().line, 6);

    assert!(counts.iter().all(|hook| hook.uses.load(Relaxed) > 0 && hook.drops.load(Relaxed) == 0));
    drop(ctx);
    assert!(counts.iter().all(|hook| hook.drops.load(Relaxed) == 1));
}

#[test]
fn a_name_is_registered_once() {
    let (ctx, counts) = (Context::new(), Default::default());
    let mut dialect = DialectBuilder::default();
    dialect.define_op(scale_op(&counts)).unwrap();
    assert!(dialect.define_op(OpDefinition::new("scale")).is_err());
    assert!(dialect.define_op(OpDefinition::new("two words")).is_err());
    dialect.define_type(KindDefinition::new("scale")).unwrap();
    dialect.define_attr(KindDefinition::new("scale")).unwrap();
    assert!(dialect.define_type(KindDefinition::new("scale")).is_err());

    assert!(ctx.register_dialect("builtin", DialectBuilder::default()).is_err());
    register(&ctx, []);
    assert!(ctx.register_dialect("live", dialect).is_err());
    assert!(counts.iter().all(|hook| hook.drops.load(Relaxed) == 1));
    assert_eq!(ctx.dialect("live").unwrap().runtime_ops(), ["io"]);
}

#[interface(op)]
trait Cost<'c> {
    fn cost(self, ir: &Ir<'c>) -> u32;
}

#[derive(Clone, Copy, Model)]
struct Priced<'c>(RuntimeOp<'c>);

impl<'c> Cost<'c> for Priced<'c> {
    fn cost(self, ir: &Ir<'c>) -> u32 {
        *self.0.state(ir).unwrap()
    }
}

#[test]
fn each_op_has_its_own_traits_and_interfaces() {
    struct Cheap;
    impl OpTrait for Cheap {}

    let ctx = Context::new();
    let priced =
        |name, cost: u32| OpDefinition::new(name).state(cost).interface::<AnyCost, Priced>();
    let add = priced("add", 1).has_trait(TraitDef::is::<Cheap>);
    register(&ctx, [add, priced("div", 20).with_trait::<SameOperandsAndResultType>()]);
    let mut ir = Ir::new(&ctx);
    let text = r#"%0 = "live.add"() : () -> i1  %1 = "live.div"(%0) : (i1) -> i1
        "live.io"() : () -> ()"#;
    let module = ir.parse(text).unwrap();
    let facts = module
        .children(&ir)
        .map(|op| (op.dyn_cast::<AnyCost>(&ir).map(|op| op.cost(&ir)), op.has_trait::<Cheap>(&ir)));
    assert_eq!(facts.collect::<Vec<_>>(), [(Some(1), true), (Some(20), false), (None, false)]);
    let mixed = r#"%0 = "live.add"() : () -> i1  %1 = "live.div"(%0) : (i1) -> i8"#;
    assert!(ir.parse(mixed).unwrap_err().message().contains("requires the same type"));
}

#[test]
fn constants_merge_only_when_all_their_attributes_agree() {
    let ctx = Context::new();
    register(&ctx, [OpDefinition::new("const").with_trait::<ConstantLike>()]);
    let text = r#"
        %a = "live.const"() {unit = "m", value = 1} : () -> i64
        %b = "live.const"() {unit = "m", value = 1} : () -> i64
        %c = "live.const"() {unit = "s", value = 1} : () -> i64
        "live.io"(%a, %b, %c) : (i64, i64, i64) -> ()"#;
    assert_eq!(canonical(&ctx, text).unwrap().matches("live.const").count(), 2);
    assert!(canonical(&ctx, r#""live.const"() : () -> ()"#).is_err());
}

#[test]
fn types_and_attributes_are_checked_uniqued_and_rebuilt() {
    let (ctx, counts) = (Context::new(), Arc::<Counts>::default());
    let banned = Captured(Kept::new(TypeAttr::get(I1::build(&ctx))), counts.clone());
    let list = KindDefinition::new("list").verify(move |kind, parameters| {
        let banned = banned.get().get(kind.dialect().context());
        ensure!(!parameters.contains(&banned), "`{kind}` cannot hold `{banned}`");
        Ok(())
    });
    let tag = KindDefinition::new("tag").syntax(
        |parser| parser.list("[", "]", Parser::attr),
        |parameters, printer| _ = printer.text("[").print(parameters).text("]"),
    );
    let mut dialect = DialectBuilder::default();
    dialect.define_type(list).unwrap();
    dialect.define_type(KindDefinition::new("set")).unwrap();
    dialect.define_attr(tag).unwrap();
    let list = ctx.register_dialect("live", dialect).unwrap().runtime_type("list").unwrap();

    let parse = |text| Type::parse(&ctx, text);
    let text = r#"!live.list<!live.set<i8>, #live<tag["a"]>, !live.set>"#;
    let ty = parse(text).unwrap();
    assert_eq!((ty.to_string().as_str(), ty.descriptor().name().as_str()), (text, "live.list"));
    let parameters = ty.cast::<RuntimeType>().parameters();
    assert_eq!(list.get_type(parameters).unwrap().as_type(), ty);
    assert_eq!(parameters[1].descriptor().name(), "live.tag");
    assert!(list.get_attr(parameters).is_err());
    assert_ne!(parse("!live.list").unwrap(), parse("!live.set").unwrap());
    assert_eq!(parse("!live.list<i1>").unwrap_err().message(), "`!live.list` cannot hold `i1`");
    assert!(parse("!live.tag").is_err());

    fn narrowed(ty: Type<'_>) -> Result<String> {
        let (from, to) = (I8::build(ty.context()), I1::build(ty.context()));
        ty.replace(|part| (part == from.into()).then_some(to.into())).map(|new| new.to_string())
    }
    assert_eq!(narrowed(ty).unwrap(), text.replace("i8", "i1"));
    assert!(narrowed(parse("!live.list<i8>").unwrap()).is_err());
    drop(ctx);
    assert_eq!(counts.drops.load(Relaxed), 1);
}
