//! The right side of a rule. Its ops are built and verified one by one, and the matched op is
//! replaced only when all is well. Otherwise they are erased again, without a trace.

use super::IntoConstant;
use super::checks::Origin;
use super::driver::Driver;
use super::fields::{Arities, AttrKey, Lists, Many, One, Optional};
use super::matching::{Facts, Kind, List, results_of};
use crate::builtin::{FusedLoc, Location};
use crate::context::{FixedType, TypeHandle};
use crate::ir::{Builder, Checkpoint, InsertPoint, Ir, Op, Value};
use crate::op::glue::{BuildArgs, GivenOperands};
use crate::op::traits::Terminator;
use crate::op::{self, Arity, OpDef, even_split, listed};
use crate::{Attribute, Type};
use smallvec::smallvec;
use std::fmt;

/// How many places a fused location grows to. Along a chain of rewrites, all the places so far
/// would take quadratic memory.
const MAX_PLACES: usize = 16;

/// What can be given for an operand field of the arity `A`.
pub trait Operands<A> {
    /// Calls `each` with the values, or with each list of a list of lists.
    fn visit(&self, each: &mut dyn FnMut(&[Value]));
}

/// [`Operands`], with an error message that does not list them all.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be given for this operand",
    label = "not what the op takes here",
    note = "a single operand takes a `Value`, an optional one also an `Option`, and a variadic one also a list",
    note = "a number or an attribute becomes a value with `const` before it"
)]
pub trait Fits<A> {
    /// The values.
    fn operands(&self) -> &dyn Operands<A>;
}

#[diagnostic::do_not_recommend]
impl<A, T: Operands<A>> Fits<A> for T {
    #[inline(always)]
    fn operands(&self) -> &dyn Operands<A> {
        self
    }
}

/// The results of an op that a rule has built. How many they are is checked at run time.
pub struct Results(pub List<Value>);

/// `None` or `[]`.
pub struct Nothing;

macro_rules! operands {
    ($($given:ty: $($arity:ident),+ => |$this:pat_param, $each:pat_param| $visit:expr;)*) => {$($(
        impl Operands<$arity> for $given {
            #[inline]
            fn visit(&self, $each: &mut dyn FnMut(&[Value])) {
                let $this = self;
                $visit
            }
        }
    )+)*};
}

operands! {
    Value: One, Optional, Many => |value, each| each(&[*value]);
    Results: One, Optional, Many => |results, each| each(&results.0);
    Option<Value>: Optional, Many => |value, each| each(value.as_slice());
    List<Value>: Many => |values, each| each(values);
    Vec<Value>: Many => |values, each| each(values);
    &[Value]: Many => |values, each| each(values);
    List<List<Value>>: Lists => |lists, each| lists.iter().for_each(|list| each(list));
    Vec<Vec<Value>>: Lists => |lists, each| lists.iter().for_each(|list| each(list));
    Nothing: Optional, Many, Lists => |_, _| ();
}

/// An operand field that takes `[a, b]`.
#[diagnostic::on_unimplemented(
    message = "this operand is not variadic",
    label = "a list goes with a `Vec<Operand>`"
)]
pub trait TakesList {}

#[diagnostic::do_not_recommend]
impl TakesList for Many {}

/// What can follow a colon.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a type of the IR",
    label = "expected a type, or a list of types",
    note = "the type of a value is `value.ty(ir)`; a pattern binds it with `value: name`"
)]
pub trait Types<'c> {
    /// Calls `each` with each type.
    fn visit(&self, each: &mut dyn FnMut(Type<'c>));
}

#[diagnostic::do_not_recommend]
impl<'c, T: TypeHandle<'c>> Types<'c> for T {
    #[inline]
    fn visit(&self, each: &mut dyn FnMut(Type<'c>)) {
        each(self.as_type());
    }
}

#[diagnostic::do_not_recommend]
impl<'c> Types<'c> for Vec<Type<'c>> {
    fn visit(&self, each: &mut dyn FnMut(Type<'c>)) {
        self.iter().copied().for_each(each);
    }
}

/// An op whose parts are being gathered.
pub struct NewOp<'c> {
    def: &'static OpDef,
    operands: List<List<Value>>,
    properties: List<Option<Attribute<'c>>>,
    /// The result types, unless they are left to inference.
    types: Option<List<Type<'c>>>,
}

impl Facts {
    /// Starts an op of this kind.
    pub fn new_op(self, types: Option<List<Type<'_>>>) -> NewOp<'_> {
        let def = self.def;
        let operands = def.operands.iter().map(|_| List::new()).collect();
        NewOp { def, operands, properties: smallvec![None; def.properties.len()], types }
    }
}

impl<'c> NewOp<'c> {
    fn types_of(&self, result: usize) -> Option<&[Type<'c>]> {
        let Some(types) = &self.types else { return Some(&[]) };
        types.get(even_split(self.def.results, types.len(), result))
    }
}

impl<A: Arities, F> Kind<A, F> {
    /// What sets the attribute that the function picks.
    #[inline(always)]
    pub fn setter<'c, K: AttrKey<'c>>(
        self,
        _: fn(F) -> K,
    ) -> fn(&Ir<'c>, &mut NewOp<'c>, K::Value) {
        |ir, new, value| new.properties[K::SLOT] = K::to_slot(ir.context(), value)
    }

    /// The values for the operand field whose arity is first here.
    #[inline(always)]
    #[allow(clippy::type_complexity)]
    pub fn accept<G: Fits<A::First>>(self, given: &G) -> impl Fn(&mut dyn FnMut(&[Value])) {
        move |each| given.operands().visit(each)
    }

    /// Compiles if the operand field whose arity is first here is variadic.
    pub fn accept_list(self)
    where
        A::First: TakesList,
    {
    }
}

/// The values for an item of a list, or for results of the matched op.
#[inline(always)]
#[allow(clippy::type_complexity)]
pub fn accept_any<G: Fits<Many>>(given: &G) -> impl Fn(&mut dyn FnMut(&[Value])) {
    move |each| given.operands().visit(each)
}

/// Values, as [`Kind::accept`] and [`accept_any`] give them.
type Given<'a> = &'a dyn Fn(&mut dyn FnMut(&[Value]));

/// One application of a rule. Dropping it undoes what it has not committed.
pub struct Rewrite<'r, 'c> {
    driver: &'r mut dyn Driver<'c>,
    root: Op,
    /// The matched ops other than the root.
    inner: &'r [Op],
    location: Option<Location<'c>>,
    built: List<Op>,
    replacements: List<Value>,
    /// Where the IR was at the start, until the rewrite is committed.
    start: Option<Checkpoint>,
}

/// In a graph region, an op that uses a value from further down closes a cycle, which a rule
/// could follow for ever.
fn follows_operands(ir: &Ir<'_>, op: Op) -> bool {
    let mut definitions = op.operands(ir).filter_map(|operand| operand.defining_op(ir));
    definitions.all(|other| other.block(ir) != op.block(ir) || other.is_before(ir, op))
}

fn places(location: Location<'_>) -> usize {
    let fused = location.as_file().is_none().then(|| location.to_attr().dyn_cast::<FusedLoc<'_>>());
    fused.flatten().map_or(1, |fused| fused.locations().len())
}

/// The root's places come first, and are all kept.
fn fused_location<'c>(ir: &Ir<'c>, root: Op, inner: &[Op]) -> Location<'c> {
    let (ctx, own) = (ir.context(), root.location(ir));
    if inner.is_empty() {
        return own;
    }
    let all: List<_> = [own].into_iter().chain(inner.iter().map(|op| op.location(ir))).collect();
    let (fused, limit) = (Location::fused(ctx, &all, None), MAX_PLACES.max(places(own)));
    if places(fused) <= limit {
        return fused;
    }
    let kept = &fused.to_attr().cast::<FusedLoc<'c>>().locations()[..limit];
    Location::fused(ctx, &kept.iter().map(|&place| place.into()).collect::<Vec<_>>(), None)
}

impl<'r, 'c> Rewrite<'r, 'c> {
    /// Starts to replace `root`, under which the `inner` ops have matched.
    pub fn start(driver: &'r mut dyn Driver<'c>, root: Op, inner: &'r [Op]) -> Option<Self> {
        let ir = driver.ir();
        root.block(ir)?;
        if !inner.iter().all(|&op| follows_operands(ir, op)) {
            driver.explain(format_args!("an op that it matches may be part of a cycle"));
            return None;
        }
        let (built, replacements, start) = (List::new(), List::new(), Some(ir.checkpoint()));
        Some(Self { driver, root, inner, location: None, built, replacements, start })
    }

    /// The IR.
    #[inline]
    pub fn ir(&self) -> &Ir<'c> {
        self.driver.ir()
    }

    #[cold]
    fn decline<T>(&mut self, why: fmt::Arguments<'_>) -> Option<T> {
        self.driver.explain(why);
        None
    }

    fn builder(&mut self) -> Builder<'_, 'c> {
        let (ir, root) = (self.driver.ir_mut(), self.root);
        let location = *self.location.get_or_insert_with(|| fused_location(ir, root, self.inner));
        let mut builder = ir.builder_before(root);
        builder.use_location(location);
        builder
    }

    fn convert_values(&mut self, values: &[Value], converted: &mut List<Value>) {
        for &value in values {
            match value.defining_op(self.ir()) {
                Some(op) if self.built.contains(&op) => converted.push(value),
                _ => self.driver.convert_value(value, converted),
            }
        }
    }

    /// Appends what the given types become.
    #[inline]
    pub fn add_types(&self, given: &impl Types<'c>, types: &mut List<Type<'c>>) {
        given.visit(&mut |ty| self.driver.convert_type(ty, types));
    }

    /// The one type of a constraint.
    #[inline]
    pub fn fixed_type<C: FixedType>(&self) -> Type<'c> {
        C::build(self.ir().context())
    }

    /// The types that replace a result field of the root, or else all its results.
    pub fn expected_types(&self, field: Option<usize>) -> List<Type<'c>> {
        let mut types = List::new();
        for ty in results_of(self.ir(), self.root, field).types() {
            self.driver.convert_type(ty, &mut types);
        }
        types
    }

    /// Appends values to an operand field.
    pub fn add_operands(&mut self, new: &mut NewOp<'c>, field: usize, given: Given<'_>) {
        let (values, mut sizes) = (&mut new.operands[field], List::new());
        given(&mut |list| {
            let before = values.len();
            self.convert_values(list, values);
            sizes.push(values.len() - before);
        });
        if let Some(slot) = new.def.operands[field].segments {
            new.properties[usize::from(slot)] = Some(op::segments_attr(self.ir().context(), sizes));
        }
    }

    /// The type of a constant operand, as a list of one if it has one.
    pub fn operand_type(&self, new: &NewOp<'c>, origin: Option<Origin>) -> List<Type<'c>> {
        let ty = origin.and_then(|origin| match origin {
            Origin::Operand(field) => new.operands[field].first().map(|value| value.ty(self.ir())),
            Origin::Result(field) => new.types_of(field)?.first().copied(),
            Origin::Fixed(build) => Some(build(self.ir().context())),
        });
        ty.into_iter().collect()
    }

    /// Makes a constant of the one type in `types`, for the op `user` or else for a result.
    #[inline]
    pub fn constant(
        &mut self,
        value: impl IntoConstant<'c>,
        types: &[Type<'c>],
        user: Option<Facts>,
    ) -> Option<Value> {
        match *types {
            [ty] => self.materialize(value.into_constant(ty), ty, user),
            _ => self.decline(format_args!("a constant needs one type, not {}", types.len())),
        }
    }

    /// The dialect of the user is asked first, and then that of the root.
    fn materialize(
        &mut self,
        value: Option<Attribute<'c>>,
        ty: Type<'c>,
        user: Option<Facts>,
    ) -> Option<Value> {
        let Some(value) = value else {
            return self.decline(format_args!("`{ty}` does not have the constant"));
        };
        let (ir, root) = (self.ir(), self.root);
        let dialects = [user.map(|user| (user.def.dialect)(ir.context())), root.name(ir).dialect()];
        let mut materializers = dialects.into_iter().flatten().flat_map(|it| it.materializers());
        let (last_old, mut builder) = (root.previous(ir), self.builder());
        let constant = materializers.find_map(|materialize| materialize(&mut builder, value, ty));
        // A dialect may need several ops for one constant.
        let (ir, first_new) = (self.driver.ir(), self.built.len());
        let above = std::iter::successors(root.previous(ir), |op| op.previous(ir));
        self.built.extend(above.take_while(|&op| Some(op) != last_old));
        self.built[first_new..].reverse();
        match constant {
            Some(constant) => Some(constant.result(ir, 0)),
            None => self.decline(format_args!("no dialect makes `{value}` a constant of `{ty}`")),
        }
    }

    /// Builds and verifies an op.
    pub fn build(&mut self, new: &mut NewOp<'c>) -> Option<Op> {
        let (def, mut properties) = (new.def, std::mem::take(&mut new.properties));
        // Otherwise the values would slip into the wrong fields.
        let fits = |(field, values): (&op::ValueField, &List<Value>)| match field.arity {
            Arity::One => values.len() == 1,
            Arity::Optional => values.len() <= 1,
            Arity::Many => true,
        };
        let results: Option<List<_>> = (0..def.results.len()).map(|it| new.types_of(it)).collect();
        let Some(results) = results.filter(|_| def.operands.iter().zip(&new.operands).all(fits))
        else {
            let name = def.mnemonic;
            return self.decline(format_args!("`{name}` gets too many or too few values"));
        };
        let operands: List<&[Value]> = new.operands.iter().map(|values| &values[..]).collect();
        let args = BuildArgs {
            operands: GivenOperands::Lists(&operands),
            results: &results,
            properties: &mut properties,
            successors: &[],
            regions: 0,
        };
        let op = match op::try_build_op(&mut self.builder(), def, args) {
            Ok(op) => op,
            Err(error) => return self.decline(format_args!("{}", error.message())),
        };
        self.built.push(op);
        let ir = self.driver.ir_mut();
        if op.has_trait::<Terminator>(ir) {
            ir.move_op(op, InsertPoint::After(self.root));
        }
        if let Some(types) = new.types.as_ref().filter(|_| def.compatible.is_some()) {
            // They need not be the ones that the builder has derived.
            op.results(ir)
                .to_vec()
                .into_iter()
                .zip(types)
                .for_each(|(it, &ty)| ir.set_type(it, ty));
        }
        let name = op.name(ir);
        if let Err(error) = op::verify_op(ir, op).and_then(|()| op::verify_regions(ir, op)) {
            return self.decline(format_args!("the new '{name}' op {}", error.message()));
        }
        match &new.types {
            Some(types) if !op.results(ir).types().eq(types.iter().copied()) => {
                let wanted = listed(types.iter().copied());
                self.decline(format_args!("the new '{name}' op does not give ({wanted})"))
            }
            _ => Some(op),
        }
    }

    /// The results of an op that has been built.
    pub fn results(&self, op: Op) -> Results {
        Results(op.results(self.ir()).collect())
    }

    /// One result of an op that has been built, if it has so many.
    pub fn result(&self, op: Op, index: usize) -> Results {
        Results(op.results(self.ir()).slice(index..=index).collect())
    }

    /// The results, if they are `N`.
    pub fn split<const N: usize>(&mut self, results: Results) -> Option<[Value; N]> {
        let found = results.0.len();
        let split = results.0[..].try_into().ok();
        split.or_else(|| self.decline(format_args!("{found} results cannot get {N} names")))
    }

    /// Gives the replacements for the next result field of the root, or else for all its results.
    pub fn replace(&mut self, field: Option<usize>, given: Given<'_>) -> Option<()> {
        let mut values = List::new();
        given(&mut |list| self.convert_values(list, &mut values));
        let (ir, expected) = (self.ir(), self.expected_types(field));
        let found = values.iter().map(|value| value.ty(ir));
        if !found.clone().eq(expected.iter().copied()) {
            let (found, expected) = (listed(found), listed(expected));
            return self.decline(format_args!("it gives ({found}) in place of ({expected})"));
        } else if values.iter().any(|value| value.defining_op(ir) == Some(self.root)) {
            return self.decline(format_args!("it would replace the op by itself"));
        }
        self.replacements.extend_from_slice(&values);
        Some(())
    }

    /// Leaves results without a replacement. As nothing uses them, any value can stand in.
    pub fn leave_unused(&mut self, field: Option<usize>) {
        let count = self.expected_types(field).len();
        let stand_in = self.root.results(self.ir()).next();
        self.replacements.extend(std::iter::repeat_n(stand_in, count).flatten());
    }

    /// Replaces the root.
    pub fn commit(&mut self) -> Option<()> {
        let ir = self.ir();
        let is_terminator = |op: Op| op.has_trait::<Terminator>(ir);
        if is_terminator(self.root) && !self.root.next(ir).is_some_and(is_terminator) {
            return self.decline(format_args!("it would leave the block without a terminator"));
        }
        self.driver.replace(self.root, &self.replacements);
        self.start = None;
        Some(())
    }
}

impl Drop for Rewrite<'_, '_> {
    fn drop(&mut self) {
        let Some(start) = self.start else { return };
        let ir = self.driver.ir_mut();
        self.built.iter().rev().for_each(|&op| _ = ir.try_erase(op));
        ir.forget_changes_since(start);
    }
}
