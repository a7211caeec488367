//! Ops that are defined at run time. They share two descriptions, whose hooks call the closures
//! that are kept with each name.

use crate::context::{Class, InterfaceImpl, InterfaceList, InterfaceOf, Model, RuntimeOpDef};
use crate::ir::{Builder, Ir, Op, OpCast, OpState};
use crate::op::traits;
use crate::op::{
    Arity, Folded, OpClass, OpDef, OpName, OpTrait, PatternDef, RegionField, SuccessorField,
    SyntaxDef, TraitDef, ValueField,
};
use crate::text::{OpParser, OpPrinter};
use crate::{Attribute, Context, Result};
use std::any::Any;

type Parse = dyn for<'c> Fn(&mut OpParser<'_, 'c>, &mut OpState<'c>) -> Result + Send + Sync;
type Print = dyn Fn(Op, &mut OpPrinter<'_, '_>) + Send + Sync;
type Verify = dyn Fn(&Ir<'_>, Op) -> Result + Send + Sync;
type Fold =
    dyn for<'c> Fn(&mut Ir<'c>, Op, &[Option<Attribute<'c>>]) -> Option<Folded<'c>> + Send + Sync;
type Pattern = dyn Fn(Op, &mut Builder<'_, '_>) -> Option<()> + Send + Sync;
type HasTrait = dyn Fn(&TraitDef) -> bool + Send + Sync;

/// An op that is defined at run time. Without hooks it is written in generic form, and takes any
/// operands, results, attributes, regions and successors.
#[must_use]
pub struct OpDefinition {
    mnemonic: Box<str>,
    syntax: Option<(Box<Parse>, Box<Print>)>,
    verify: Vec<Box<Verify>>,
    verify_regions: Vec<Box<Verify>>,
    fold: Option<Box<Fold>>,
    patterns: Vec<Box<Pattern>>,
    traits: Vec<&'static TraitDef>,
    has_trait: Option<Box<HasTrait>>,
    interfaces: Vec<fn() -> InterfaceImpl>,
    state: Vec<Box<dyn Any + Send + Sync>>,
}

impl OpDefinition {
    /// An op with this name within its dialect.
    pub fn new(mnemonic: &str) -> Self {
        Self {
            mnemonic: mnemonic.into(),
            syntax: None,
            verify: Vec::new(),
            verify_regions: Vec::new(),
            fold: None,
            patterns: Vec::new(),
            traits: Vec::new(),
            has_trait: None,
            interfaces: Vec::new(),
            state: Vec::new(),
        }
    }

    /// Its name within its dialect.
    pub fn mnemonic(&self) -> &str {
        &self.mnemonic
    }

    /// Sets how what follows the op's name is read and written, as in
    /// [`OpSyntax`](crate::text::OpSyntax).
    pub fn syntax(
        self,
        parse: impl for<'c> Fn(&mut OpParser<'_, 'c>, &mut OpState<'c>) -> Result
        + Send
        + Sync
        + 'static,
        print: impl Fn(Op, &mut OpPrinter<'_, '_>) + Send + Sync + 'static,
    ) -> Self {
        Self { syntax: Some((Box::new(parse), Box::new(print))), ..self }
    }

    /// Adds a check that runs after those of the traits, and before the ops inside are checked.
    pub fn verify(
        mut self,
        verify: impl Fn(&Ir<'_>, Op) -> Result + Send + Sync + 'static,
    ) -> Self {
        self.verify.push(Box::new(verify));
        self
    }

    /// Adds a check that runs after the ops inside have been checked.
    pub fn verify_regions(
        mut self,
        verify: impl Fn(&Ir<'_>, Op) -> Result + Send + Sync + 'static,
    ) -> Self {
        self.verify_regions.push(Box::new(verify));
        self
    }

    /// Sets the fold, as in [`Fold`](crate::op::Fold). There is a constant, or none, for each operand.
    pub fn fold(
        self,
        fold: impl for<'c> Fn(&mut Ir<'c>, Op, &[Option<Attribute<'c>>]) -> Option<Folded<'c>>
        + Send
        + Sync
        + 'static,
    ) -> Self {
        Self { fold: Some(Box::new(fold)), ..self }
    }

    /// Adds a canonicalization pattern, which returns `None` if it has changed nothing. Patterns
    /// are tried in order.
    pub fn pattern(
        mut self,
        pattern: impl Fn(Op, &mut Builder<'_, '_>) -> Option<()> + Send + Sync + 'static,
    ) -> Self {
        self.patterns.push(Box::new(pattern));
        self
    }

    /// Gives the op a trait, with its checks, its fold and the traits that it implies. The value
    /// of a [`ConstantLike`](traits::ConstantLike) op is its attribute `value`.
    pub fn with_trait<T: OpTrait>(mut self) -> Self {
        self.traits.push(const { &TraitDef::of::<T>() });
        self
    }

    /// Sets a closure that claims further traits. It must always give the same answers.
    ///
    /// It is asked beforehand about the library's traits that have no parameter, so those count as
    /// declared. It is asked about any other when someone wants to know, and that one's checks and
    /// fold do not run.
    pub fn has_trait(self, has_trait: impl Fn(&TraitDef) -> bool + Send + Sync + 'static) -> Self {
        Self { has_trait: Some(Box::new(has_trait)), ..self }
    }

    /// Gives the op an interface. `I` is its handle, and `M` a newtype of [`RuntimeOp`] that derives
    /// [`Model`](macro@crate::Model) and implements its trait.
    pub fn interface<I: InterfaceOf<M>, M: Model<Class = OpClass>>(mut self) -> Self {
        self.interfaces.push(I::implementation);
        self
    }

    /// Keeps a value for the op's interfaces, which find it by its type: see [`RuntimeOp::state`].
    pub fn state(mut self, state: impl Any + Send + Sync) -> Self {
        self.state.push(Box::new(state));
        self
    }
}

impl RuntimeOpDef for OpDefinition {
    fn def(&self) -> &'static OpDef {
        if self.syntax.is_some() { &CUSTOM } else { &GENERIC }
    }

    fn declared_traits(&self) -> Vec<&'static TraitDef> {
        let claimed = traits::FLAGGED.iter().filter(|known| self.claims(known));
        self.traits.iter().copied().chain(claimed).collect()
    }

    fn claims(&self, asked: &TraitDef) -> bool {
        self.has_trait.as_ref().is_some_and(|has_trait| has_trait(asked))
    }

    fn declared_interfaces(&self) -> &[fn() -> InterfaceImpl] {
        &self.interfaces
    }
}

#[inline]
fn find_definition(name: OpName<'_>) -> Option<&OpDefinition> {
    let definition: &dyn Any = name.runtime_definition()?;
    definition.downcast_ref()
}

#[inline]
fn definition(name: OpName<'_>) -> &OpDefinition {
    find_definition(name).expect("only an op defined at run time has these hooks")
}

fn syntax(name: OpName<'_>) -> &(Box<Parse>, Box<Print>) {
    definition(name).syntax.as_ref().expect("only an op with syntax has these hooks")
}

const fn any_values(name: &'static str) -> ValueField {
    ValueField {
        name,
        doc: "",
        arity: Arity::Many,
        matches: |_| true,
        describe: || "any type".into(),
        kind: None,
        segments: None,
        effects: &[],
    }
}

const SHARED: OpDef = OpDef {
    operands: &[any_values("operands")],
    results: &[any_values("results")],
    regions: &[RegionField {
        name: "regions",
        doc: "",
        arity: Arity::Many,
        min_blocks: 0,
        max_blocks: u32::MAX,
        arguments: None,
    }],
    successors: &[SuccessorField {
        name: "successors",
        doc: "",
        arity: Arity::Many,
        operands: None,
    }],
    verify: Some(|ir, op| {
        definition(op.name(ir)).verify.iter().try_for_each(|verify| verify(ir, op))
    }),
    verify_regions: Some(|ir, op| {
        definition(op.name(ir)).verify_regions.iter().try_for_each(|verify| verify(ir, op))
    }),
    fold: Some(|ir, op, constants| definition(op.name(ir)).fold.as_ref()?(ir, op, constants)),
    patterns: &[PatternDef { name: "a pattern defined at run time", apply: apply_patterns }],
    ..OpDef::EMPTY
};

static GENERIC: OpDef = SHARED;

static CUSTOM: OpDef = OpDef {
    syntax: SyntaxDef::Custom {
        parse: |parser, op| syntax(op.name()).0(parser, op),
        print: |op, printer| syntax(op.name(printer.ir())).1(op, printer),
    },
    ..SHARED
};

fn apply_patterns(op: Op, builder: &mut Builder<'_, '_>) -> Option<()> {
    let patterns = &definition(op.name(builder)).patterns;
    patterns.iter().find_map(|pattern| match op.is_live(builder) {
        true => pattern(op, &mut builder.builder_before(op)),
        false => Some(()),
    })
}

/// Any op that was defined at run time. Wrap it in a [`Model`](macro@crate::Model) to implement an
/// interface for [`OpDefinition::interface`].
pub struct RuntimeOp<'c> {
    op: Op,
    context: std::marker::PhantomData<&'c ()>,
}

const _: () = {
    use crate::__private as __d;
    __d::op_handle!(RuntimeOp, op);
};

impl<'c> RuntimeOp<'c> {
    /// The value of type `T` that was given to [`OpDefinition::state`].
    pub fn state<T: Any>(self, ir: &Ir<'c>) -> Option<&'c T> {
        find_definition(self.op.name(ir))?.state.iter().find_map(|state| state.downcast_ref())
    }
}

impl<'c> OpCast<'c> for RuntimeOp<'c> {
    fn cast_op(ir: &Ir<'c>, op: Op) -> Option<Self> {
        op.name(ir).runtime_definition().map(|_| <RuntimeOp<'static>>::wrap(op))
    }

    fn describe() -> String {
        "an op that was defined at run time".into()
    }
}

impl Model for RuntimeOp<'static> {
    type Class = OpClass;
    type At<'c> = RuntimeOp<'c>;

    #[inline]
    fn wrap<'c>(op: <OpClass as Class>::Handle<'c>) -> RuntimeOp<'c> {
        RuntimeOp { op, context: std::marker::PhantomData }
    }

    /// # Panics
    /// Always, since this type stands for many kinds of op.
    fn interfaces(_: &Context) -> &InterfaceList {
        panic!("an op defined at run time gets its interfaces from `OpDefinition::interface`")
    }
}
