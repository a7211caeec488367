use crate::Type;
use crate::builtin::FunctionType;
use crate::context::Cast;
use crate::ir::{Builder, Ir, Op, Region, Value};
use hashbrown::HashMap;
use std::cell::RefCell;
use std::rc::Rc;

type Rule<'c> = dyn Fn(Type<'c>, &TypeConverter<'c>) -> Option<Vec<Type<'c>>> + Send + Sync + 'c;

type Materializer<'c> =
    dyn Fn(&mut Builder<'_, 'c>, &[Value], &[Type<'c>]) -> Option<Vec<Value>> + Send + Sync + 'c;

/// What each type becomes: one type, several or none.
///
/// The rule added last is asked first. A type for which none has an answer stays, and is legal; a
/// function type is converted part by part. What a rule gives must be legal.
#[derive(Default)]
pub struct TypeConverter<'c> {
    rules: Vec<Box<Rule<'c>>>,
    materializers: Vec<Box<Materializer<'c>>>,
}

impl<'c> TypeConverter<'c> {
    /// A converter that changes no type.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a rule that turns a `T` into one type.
    pub fn add<T: Cast<Type<'c>>, R: Into<Type<'c>>>(
        &mut self,
        rule: impl Fn(T) -> Option<R> + Send + Sync + 'c,
    ) -> &mut Self {
        self.add_many(move |ty, _| Some(vec![rule(ty)?.into()]))
    }

    /// Adds a rule that turns a `T` into any number of types. It gets the converter, for the types
    /// inside the `T`.
    pub fn add_many<T: Cast<Type<'c>>>(
        &mut self,
        rule: impl Fn(T, &Self) -> Option<Vec<Type<'c>>> + Send + Sync + 'c,
    ) -> &mut Self {
        self.rules.push(Box::new(move |ty, types| rule(ty.dyn_cast()?, types)));
        self
    }

    /// Adds a way to turn values into values of the given types, in either direction. It is asked
    /// about each cast that is still needed when a conversion ends. It returns `None`, and builds
    /// nothing, to leave the cast to the ways added before it.
    pub fn materialize(
        &mut self,
        build: impl Fn(&mut Builder<'_, 'c>, &[Value], &[Type<'c>]) -> Option<Vec<Value>>
        + Send
        + Sync
        + 'c,
    ) -> &mut Self {
        self.materializers.push(Box::new(build));
        self
    }

    pub(super) fn build_cast(
        &self,
        builder: &mut Builder<'_, 'c>,
        values: &[Value],
        types: &[Type<'c>],
    ) -> Option<Vec<Value>> {
        self.materializers.iter().rev().find_map(|build| build(builder, values, types))
    }

    /// What a type becomes, unless it stays.
    pub(super) fn changed(&self, ty: Type<'c>) -> Option<Vec<Type<'c>>> {
        let by_rule = self.rules.iter().rev().find_map(|rule| rule(ty, self));
        let converted = by_rule.or_else(|| {
            let function = ty.dyn_cast::<FunctionType<'c>>()?;
            Some(vec![crate::stack::recurse(|| self.convert_signature(function)).into()])
        });
        converted.filter(|types| *types != [ty])
    }

    /// What a type becomes, if that is one type.
    pub fn convert(&self, ty: impl Into<Type<'c>>) -> Option<Type<'c>> {
        let ty = ty.into();
        self.changed(ty).map_or(Some(ty), |types| (types.len() == 1).then(|| types[0]))
    }

    /// What the types become, in one list.
    pub fn convert_all(&self, types: impl IntoIterator<Item = Type<'c>>) -> Vec<Type<'c>> {
        let mut converted = Vec::new();
        for ty in types {
            match self.changed(ty) {
                Some(parts) => converted.extend(parts),
                None => converted.push(ty),
            }
        }
        converted
    }

    /// The signature with its inputs and results converted.
    pub fn convert_signature(&self, signature: FunctionType<'c>) -> FunctionType<'c> {
        let [inputs, results] = [signature.inputs(), signature.results()]
            .map(|types| self.convert_all(types.iter().copied()));
        FunctionType::get(Type::from(signature).context(), &inputs, &results)
    }

    /// Whether all these types stay.
    pub fn are_legal(&self, types: impl IntoIterator<Item = Type<'c>>) -> bool {
        types.into_iter().all(|ty| self.changed(ty).is_none())
    }

    /// Whether the types of an op's operands, results and block arguments stay.
    pub fn has_legal_types(&self, ir: &Ir<'c>, op: impl Into<Op>) -> bool {
        let op = op.into();
        let is_legal = |region: &Region| {
            region.blocks(ir).all(|block| self.are_legal(block.arguments(ir).types()))
        };
        self.are_legal(op.operands(ir).types().chain(op.results(ir).types()))
            && op.regions(ir).iter().all(is_legal)
    }
}

/// A converter with its answers so far, for one run on one thread.
pub(super) struct CachedTypes<'a, 'c> {
    pub(super) converter: &'a TypeConverter<'c>,
    known: RefCell<HashMap<Type<'c>, Option<Parts<'c>>>>,
}

type Parts<'c> = Rc<[Type<'c>]>;

impl<'a, 'c> CachedTypes<'a, 'c> {
    pub(super) fn new(converter: &'a TypeConverter<'c>) -> Self {
        Self { converter, known: RefCell::default() }
    }

    /// What a type becomes, unless it stays.
    pub(super) fn changed(&self, ty: Type<'c>) -> Option<Parts<'c>> {
        let mut known = self.known.borrow_mut();
        known.entry(ty).or_insert_with(|| self.converter.changed(ty).map(Into::into)).clone()
    }
}
