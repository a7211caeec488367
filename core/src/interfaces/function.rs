use super::{AnyVerifyAttributes, AttributeSite, VerifyAttributes};
use crate::builtin::{ArrayAttr, DictionaryAttr, FunctionType, NamedAttribute};
use crate::context::{DialectRef, Property};
use crate::ir::{Ir, Op, Region, Value, Visibility};
use crate::{Attribute, Context, Result, Type, bail, ensure, interface};

pub(crate) const FUNCTION_TYPE: &str = "function_type";
pub(crate) const ARG_ATTRS: &str = "arg_attrs";
pub(crate) const RES_ATTRS: &str = "res_attrs";

/// A symbol with a signature and one region, which is empty if the function is defined elsewhere.
///
/// The defaults use the attributes `function_type`, `arg_attrs` and `res_attrs`.
#[interface(op, verify = verify_function)]
pub trait FunctionLike<'c> {
    /// The types of its arguments and results.
    fn signature(self, ir: &Ir<'c>) -> FunctionType<'c> {
        declared_type(ir, self.into())
    }

    /// Sets the signature, and nothing else.
    fn set_signature(self, ir: &mut Ir<'c>, signature: FunctionType<'c>) {
        ir.set_attr(self, FUNCTION_TYPE, Type::from(signature));
    }

    /// Its region.
    fn function_body(self, ir: &Ir<'c>) -> Region {
        Into::<Op>::into(self).region(ir, 0)
    }

    /// Whether it is only declared.
    fn is_external(self, ir: &Ir<'c>) -> bool {
        self.function_body(ir).is_empty(ir)
    }

    /// Whether it may be public although it has no body, as when a linker provides that.
    fn may_be_public_without_body(self, _ir: &Ir<'c>) -> bool {
        false
    }

    /// The attributes of one argument.
    fn argument_attrs(self, ir: &Ir<'c>, index: usize) -> &'c [NamedAttribute<'c>] {
        attrs_at(ir, self.into(), ARG_ATTRS, index)
    }

    /// The attributes of one result.
    fn result_attrs(self, ir: &Ir<'c>, index: usize) -> &'c [NamedAttribute<'c>] {
        attrs_at(ir, self.into(), RES_ATTRS, index)
    }

    /// Adds an argument to the signature and the body, and returns it if there is a body.
    fn insert_function_argument(
        self,
        ir: &mut Ir<'c>,
        index: usize,
        ty: Type<'c>,
    ) -> Option<Value> {
        let (op, signature) = (self.into(), self.signature(ir));
        let mut inputs = signature.inputs().to_vec();
        edit_attrs(ir, op, ARG_ATTRS, inputs.len(), |attrs| attrs.insert(index, &[]));
        inputs.insert(index, ty);
        self.set_signature(ir, FunctionType::get(ir.context(), &inputs, signature.results()));
        let (entry, location) = (self.function_body(ir).entry(ir)?, op.location(ir));
        Some(ir.insert_argument(entry, index, ty, location))
    }

    /// Whether a pass may remove arguments and results, once it has changed every call to match.
    fn can_change_signature(self, _ir: &Ir<'c>) -> bool {
        true
    }

    /// Removes the arguments and results that are marked from the signature, with their attributes.
    /// The body is left to the caller.
    fn trim_signature(self, ir: &mut Ir<'c>, arguments: &[bool], results: &[bool]) {
        fn trim<T>(items: &mut Vec<T>, marks: &[bool]) {
            let mut marks = marks.iter();
            items.retain(|_| marks.next() != Some(&true));
        }
        let signature = self.signature(ir);
        let (mut inputs, mut outputs) = (signature.inputs().to_vec(), signature.results().to_vec());
        for (name, types, marks) in
            [(ARG_ATTRS, &mut inputs, arguments), (RES_ATTRS, &mut outputs, results)]
        {
            edit_attrs(ir, self.into(), name, types.len(), |attrs| trim(attrs, marks));
            trim(types, marks);
        }
        self.set_signature(ir, FunctionType::get(ir.context(), &inputs, &outputs));
    }

    /// Removes an unused argument from the signature and the body.
    fn erase_function_argument(self, ir: &mut Ir<'c>, index: usize) {
        if let Some(entry) = self.function_body(ir).entry(ir) {
            ir.erase_arguments(entry, |position| position == index);
        }
        let signature = self.signature(ir);
        let mut inputs = signature.inputs().to_vec();
        edit_attrs(ir, self.into(), ARG_ATTRS, inputs.len(), |attrs| _ = attrs.remove(index));
        inputs.remove(index);
        self.set_signature(ir, FunctionType::get(ir.context(), &inputs, signature.results()));
    }
}

pub(super) fn declared_type<'c>(ir: &Ir<'c>, op: Op) -> FunctionType<'c> {
    let ty = op.attr(ir, FUNCTION_TYPE).and_then(<Type<'c> as Property<'c>>::from_attr);
    ty.and_then(Type::dyn_cast)
        .expect("the op has a `function_type` attribute, or overrides this method")
}

fn attrs_at<'c>(ir: &Ir<'c>, op: Op, name: &str, index: usize) -> &'c [NamedAttribute<'c>] {
    let entry =
        op.attr::<ArrayAttr<'c>>(ir, name).and_then(|all| all.values().get(index)?.dyn_cast());
    entry.map_or(&[], DictionaryAttr::entries)
}

/// An array with a dictionary for each list, unless all of them are empty.
pub(crate) fn attrs_array<'c>(
    ctx: &'c Context,
    lists: &[impl AsRef<[NamedAttribute<'c>]>],
) -> Option<ArrayAttr<'c>> {
    lists.iter().any(|list| !list.as_ref().is_empty()).then(|| {
        let dictionaries = lists.iter().map(|list| DictionaryAttr::get(ctx, list.as_ref()).into());
        ArrayAttr::get(ctx, &dictionaries.collect::<Vec<Attribute<'c>>>())
    })
}

fn edit_attrs<'c>(
    ir: &mut Ir<'c>,
    op: Op,
    name: &str,
    count: usize,
    edit: impl FnOnce(&mut Vec<&'c [NamedAttribute<'c>]>),
) {
    let mut lists = (0..count).map(|index| attrs_at(ir, op, name, index)).collect();
    edit(&mut lists);
    match attrs_array(ir.context(), &lists) {
        Some(array) => ir.set_attr(op, name, array),
        None => ir.remove_attr(op, name),
    }
}

fn verify_function<'c>(function: AnyFunctionLike<'c>, ir: &Ir<'c>) -> Result {
    ensure!(function.regions(ir).len() == 1, "is a function, so it must have one region");
    let signature = function.signature(ir);
    verify_attrs(ir, *function, ARG_ATTRS, signature.inputs().len(), AttributeSite::Argument)?;
    verify_attrs(ir, *function, RES_ATTRS, signature.results().len(), AttributeSite::Result)?;
    if function.is_external(ir) {
        ensure!(
            function.visibility(ir) != Visibility::Public
                || function.may_be_public_without_body(ir),
            "has no body, so it cannot be public: mark it `private`"
        );
        return Ok(());
    }
    let (arguments, inputs) = (function.function_body(ir).arguments(ir), signature.inputs());
    ensure!(
        arguments.len() == inputs.len(),
        "has {} arguments in its signature, but {} in its entry block",
        inputs.len(),
        arguments.len()
    );
    for (index, (found, &declared)) in arguments.types().zip(inputs).enumerate() {
        ensure!(
            found == declared,
            "has argument #{index} of type `{declared}` in its signature, but `{found}` in its entry block"
        );
    }
    Ok(())
}

fn verify_attrs<'c>(
    ir: &Ir<'c>,
    op: Op,
    name: &str,
    count: usize,
    site: fn(usize) -> AttributeSite,
) -> Result {
    let Some(all) = op.attr::<ArrayAttr<'c>>(ir, name).map(ArrayAttr::values) else {
        return Ok(());
    };
    ensure!(
        all.len() == count,
        "must have {count} entries in `{name}`, as its signature does, but has {}",
        all.len()
    );
    for (index, entry) in all.iter().enumerate() {
        let Some(attrs) = entry.dyn_cast::<DictionaryAttr<'c>>() else {
            bail!("must have dictionaries in `{name}`, but has `{entry}`");
        };
        for &attr in attrs.entries() {
            ensure!(
                attr.name.bytes().contains(&b'.'),
                "has {} in `{name}`, where names need a dialect prefix",
                attr.name
            );
            let owner = ir
                .context()
                .dialect_of_attr_name(attr.name)
                .and_then(DialectRef::dyn_cast::<AnyVerifyAttributes<'c>>);
            owner.map_or(Ok(()), |owner| owner.verify_attribute(ir, op, site(index), attr))?;
        }
    }
    Ok(())
}
