//! Functions, calls and returns, in MLIR's calling convention.

use super::control::replace_terminator;
use super::emit::*;
use super::memref::Unranked;
use super::types::{Form, lowered, lowered_parts, pointer_into};
use crate::func;
use crate::llvm::{self, FuncType, Linkage, ModRef};
use dialekt::prelude::*;

/// Asks for a second function, which C can call or define.
const C_INTERFACE: &str = "llvm.emit_c_interface";
/// Asks for each memref to be passed as one pointer.
const BARE_POINTERS: &str = "llvm.bareptr";
const VARIADIC: &str = "func.varargs";
const READS_NOTHING: &str = "llvm.readnone";

pub(super) fn add_to<'c>(c: &mut Conversion<'c>) {
    c.illegal_dialect::<func::Func>();
    add(c, function);
    add(c, return_);
    add(c, call);
    add(c, call_indirect);
    add(c, |op: func::ConstantOp<'c>, rw| {
        let (name, ty) = (op.value(rw), pointer_type(rw.context()));
        rw.replace_with(op, |b| llvm::AddressOfOp::build(b, name, ty));
        Ok(())
    });
}

fn has_attr(ir: &Ir<'_>, op: Op, name: &str) -> bool {
    op.discardable_dictionary(ir).is_some_and(|attrs| attrs.lookup(name).is_some())
}

/// How one argument or result is passed.
enum Passing<'c> {
    /// A value that is no memref goes as its parts.
    Parts(Form<'c>),
    /// A memref goes as the members of its descriptor, and comes back as the whole.
    Descriptor(Form<'c>, Type<'c>),
    /// A memref whose type says all else may go as its pointer.
    Pointer(Type<'c>),
}

impl<'c> Passing<'c> {
    fn of(rw: &Lowerer<'_, 'c>, ty: Type<'c>, is_bare: bool) -> Result<Self> {
        let form = Form::of(rw, ty)?;
        if !ty.isa::<BaseMemRefType>() {
            return Ok(Self::Parts(form));
        } else if !is_bare {
            return Ok(Self::Descriptor(form, ty));
        }
        let is_static = ty.isa::<MemRefType>() && form.part_types().count() == 2;
        ensure!(is_static, "`{ty}` is not static, so it cannot be passed as a bare pointer");
        pointer_into(ty).map(Self::Pointer)
    }

    fn argument_types(&self) -> Vec<Type<'c>> {
        match self {
            Self::Parts(form) | Self::Descriptor(form, _) => form.member_types().collect(),
            Self::Pointer(pointer) => vec![*pointer],
        }
    }

    fn is_one_value(&self) -> bool {
        self.argument_types().len() == 1
    }

    fn result_types(&self) -> Vec<Type<'c>> {
        match self {
            Self::Descriptor(form, _) => vec![form.whole],
            _ => self.argument_types(),
        }
    }

    fn as_arguments(
        &self,
        b: &mut Builder<'_, 'c>,
        parts: &mut impl Iterator<Item = Value>,
    ) -> Vec<Value> {
        match self {
            Self::Parts(form) | Self::Descriptor(form, _) => form.members_from(b, parts),
            Self::Pointer(_) => parts.nth(1).into_iter().collect(),
        }
    }

    fn parts_from(&self, arguments: &mut impl Iterator<Item = Value>) -> Vec<Value> {
        match self {
            Self::Parts(form) | Self::Descriptor(form, _) => form.parts_from(arguments),
            Self::Pointer(_) => arguments.next().map_or(Vec::new(), |pointer| vec![pointer; 2]),
        }
    }
}

/// How all the arguments and results of a function are passed.
struct Convention<'c> {
    inputs: Vec<Passing<'c>>,
    results: Vec<Passing<'c>>,
    /// Several results are returned as one struct.
    returned: Option<Form<'c>>,
}

impl<'c> Convention<'c> {
    fn of(
        rw: &Lowerer<'_, 'c>,
        inputs: &[Type<'c>],
        results: &[Type<'c>],
        is_bare: bool,
    ) -> Result<Self> {
        let all = |types: &[Type<'c>]| -> Result<Vec<_>> {
            types.iter().map(|&ty| Passing::of(rw, ty, is_bare)).collect()
        };
        let (inputs, results) = (all(inputs)?, all(results)?);
        let returned = match results.iter().flat_map(Passing::result_types).collect::<Vec<_>>()[..]
        {
            [] => None,
            [only] => Some(Form::plain(only)),
            ref several => Some(Form::record(rw.context(), several)?),
        };
        Ok(Self { inputs, results, returned })
    }

    fn result_type(&self, ctx: &'c Context) -> Type<'c> {
        self.returned.as_ref().map_or(llvm::VoidType::get(ctx).into(), |form| form.whole)
    }

    fn signature(&self, ctx: &'c Context, is_variadic: bool) -> Result<FuncType<'c>> {
        let inputs: Vec<_> = self.inputs.iter().flat_map(Passing::argument_types).collect();
        FuncType::get_with_checked(self.result_type(ctx), &inputs, is_variadic)
    }

    /// Gives `new` the attributes of each argument and result of `old` that is still one value.
    fn keep_parameter_attrs(&self, rw: &mut Lowerer<'_, 'c>, old: Op, new: Op) {
        let counts =
            self.inputs.iter().map(|input| (input.argument_types().len(), input.is_one_value()));
        spread_attrs(rw, "arg_attrs", (old, new), 0, counts);
        if matches!(&self.results[..], [only] if only.is_one_value()) {
            spread_attrs(rw, "res_attrs", (old, new), 0, [(1, true)]);
        }
    }
}

/// Copies a list of dictionaries. The new list starts with `skipped` empty ones. For each old one,
/// `counts` then says how many it has, and whether that is the old one or they are empty.
fn spread_attrs<'c>(
    rw: &mut Lowerer<'_, 'c>,
    name: &str,
    (old, new): (Op, Op),
    skipped: usize,
    counts: impl IntoIterator<Item = (usize, bool)>,
) {
    let Some(lists) = old.attr::<ArrayAttr>(rw, name) else { return };
    let (ctx, mut lists) = (rw.context(), lists.values().iter());
    let empty = Attribute::from(DictionaryAttr::empty(ctx));
    // Such as the one in `llvm.byval`.
    let with_lowered_type = |attr: NamedAttribute<'c>| {
        let ty =
            attr.value.dyn_cast::<TypeAttr>().filter(|_| attr.name.bytes().starts_with(b"llvm."));
        let form = ty.and_then(|ty| Form::of(rw, ty.value()).ok());
        form.map_or(attr, |form| NamedAttribute { value: TypeAttr::get(form.whole).into(), ..attr })
    };
    let mut spread = vec![empty; skipped];
    for (count, is_kept) in counts {
        match lists.next().and_then(|list| list.dyn_cast::<DictionaryAttr>()) {
            Some(list) if is_kept => {
                let entries: Vec<_> =
                    list.entries().iter().copied().map(with_lowered_type).collect();
                spread.push(DictionaryAttr::get(ctx, &entries).into());
            }
            _ => spread.extend(std::iter::repeat_n(empty, count)),
        }
    }
    if spread.iter().any(|&list| list != empty) {
        rw.set_attr(new, name, ArrayAttr::get(ctx, &spread));
    }
}

fn function<'c>(op: func::FuncOp<'c>, rw: &mut Lowerer<'_, 'c>) -> Result {
    let (ctx, signature, is_bare) =
        (rw.context(), op.signature(rw), has_attr(rw, *op, BARE_POINTERS));
    let convention = Convention::of(rw, signature.inputs(), signature.results(), is_bare)?;
    let is_variadic = op.attr(rw, VARIADIC).is_some_and(BoolAttr::value);
    let has_c_interface = has_attr(rw, *op, C_INTERFACE) && !is_bare;
    ensure!(!(is_variadic && has_c_interface), "a variadic function cannot have a C interface");

    let (name, ty) = (op.sym_name(rw), convention.signature(ctx, is_variadic)?);
    let new = llvm::FuncOp::builder(name, ty)
        .sym_visibility(op.sym_visibility(rw))
        .no_inline(op.no_inline(rw))
        .build(rw);
    let mut attrs = op.discardable_attrs(rw).to_vec();
    attrs.retain(|attr| attr.name.as_str().is_none_or(|it| it != VARIADIC && it != READS_NOTHING));
    keep_attrs(rw, &attrs, *new);
    convention.keep_parameter_attrs(rw, *op, *new);
    if has_attr(rw, *op, READS_NOTHING) {
        let none = ModRef::None;
        let effects = llvm::MemoryEffectsAttr::get(ctx, none, none, none, none, none, none);
        new.set_memory_effects(rw, Some(effects));
    }
    let (from, to) = (op.body(rw), new.body(rw));
    rw.move_blocks(from, to, None);
    if let Some(entry) = to.entry(rw) {
        convert_entry(rw, entry, &convention);
    }
    if has_c_interface {
        add_c_interface(rw, op, new, &convention)?;
    }
    rw.erase(op);
    Ok(())
}

fn convert_entry<'c>(rw: &mut Lowerer<'_, 'c>, entry: Block, convention: &Convention<'c>) {
    let (point, old) = (rw.point(), entry.arguments(rw).to_vec());
    rw.set_point(InsertPoint::Start(entry));
    for (&argument, input) in old.iter().zip(&convention.inputs) {
        let location = argument.location(rw);
        let types = input.argument_types().into_iter();
        let new: Vec<_> = types.map(|ty| rw.add_argument(entry, ty, location)).collect();
        rw.replace_value(argument, &input.parts_from(&mut new.into_iter()));
    }
    rw.erase_arguments(entry, |position| position < old.len());
    rw.set_point(point);
}

/// Makes `_mlir_ciface_NAME`, which takes each descriptor by its address, and gives a struct through
/// a first pointer. If `function` has a body, that calls it, and otherwise it gets one that calls that.
fn add_c_interface<'c>(
    rw: &mut Lowerer<'_, 'c>,
    original: func::FuncOp<'c>,
    function: llvm::FuncOp<'c>,
    convention: &Convention<'c>,
) -> Result {
    let (ctx, pointer) = (rw.context(), pointer_type(rw.context()));
    let returned = Some(convention.result_type(ctx)).filter(|ty| ty.isa::<llvm::StructType>());
    let types_of = |input: &Passing<'c>| match input {
        Passing::Descriptor(..) => vec![pointer],
        _ => input.argument_types(),
    };
    let inputs = returned.map(|_| pointer).into_iter();
    let inputs: Vec<_> = inputs.chain(convention.inputs.iter().flat_map(types_of)).collect();
    let result = returned.map_or(convention.result_type(ctx), |_| llvm::VoidType::get(ctx).into());
    let name =
        StringAttr::from_bytes(ctx, &[b"_mlir_ciface_", function.sym_name(rw).bytes()].concat());
    // Debug info describes only the function that the source has.
    if function.subprogram(rw).is_some() {
        rw.use_location(Location::unknown(ctx));
    }
    let interface = llvm::FuncOp::build(rw, name, FuncType::get_checked(result, &inputs)?);

    // What is said of a memref is not true of the address of its descriptor.
    let counts =
        convention.inputs.iter().map(|input| (types_of(input).len(), input.is_one_value()));
    spread_attrs(rw, "arg_attrs", (*original, *interface), returned.iter().len(), counts);
    if returned.is_none() {
        let attrs = function.res_attrs(rw);
        interface.set_res_attrs(rw, attrs);
    }

    if !function.is_external(rw) {
        interface.build_body(rw, |b, arguments| {
            let (slot, rest) = arguments.split_at(returned.iter().len());
            let (rest, mut passed) = (&mut rest.iter().copied(), Vec::new());
            for input in &convention.inputs {
                let parts = match input {
                    Passing::Descriptor(form, _) if let Some(address) = rest.next() => {
                        let whole = b.load(address, form.whole);
                        form.unpack(b, whole).into_vec()
                    }
                    _ => input.parts_from(rest),
                };
                passed.extend(input.as_arguments(b, &mut parts.into_iter()));
            }
            let mut result = llvm::CallOp::of(b, function, &passed).result(b);
            if let [slot] = *slot {
                result.take().inspect(|&result| b.store(result, slot));
            }
            llvm::ReturnOp::builder().value(result).build(b);
        });
        return Ok(());
    }
    let location = rw.current_location();
    rw.set_location(function, location);
    function.set_linkage(rw, Linkage::Private);
    function.build_body(rw, |b, arguments| {
        let slot = returned.map(|ty| b.stack_slot(ty));
        let (rest, mut passed) = (&mut arguments.iter().copied(), Vec::from_iter(slot));
        for input in &convention.inputs {
            let parts = input.parts_from(rest);
            match input {
                Passing::Descriptor(form, _) => {
                    let whole = form.pack(b, &mut parts.into_iter());
                    passed.push(b.spill(whole));
                }
                _ => passed.extend(parts),
            }
        }
        let result = llvm::CallOp::of(b, interface, &passed).result(b);
        let result = slot.zip(returned).map(|(slot, ty)| b.load(slot, ty)).or(result);
        llvm::ReturnOp::builder().value(result).build(b);
    });
    Ok(())
}

fn return_<'c>(op: func::ReturnOp<'c>, rw: &mut Lowerer<'_, 'c>) -> Result {
    let values = op.values(rw).to_vec();
    let types: Vec<_> = op.values(rw).types().collect();
    let is_bare = op.parent(rw).is_some_and(|function| has_attr(rw, function, BARE_POINTERS));
    let convention = Convention::of(rw, &[], &types, is_bare)?;
    let mut returned = Vec::new();
    for (value, result) in values.into_iter().zip(&convention.results) {
        let mut parts = rw.converted_parts(value);
        let Passing::Descriptor(form, ty) = result else {
            returned.extend(result.as_arguments(rw, &mut parts.into_iter()));
            continue;
        };
        if ty.isa::<UnrankedMemRefType>() {
            parts = Unranked::new(rw, *ty, &parts)?.copy_to_heap(rw).parts().into();
        }
        returned.push(form.pack(rw, &mut parts.into_iter()));
    }
    let whole = convention.returned.map(|form| form.pack(rw, &mut returned.into_iter()));
    let new = llvm::ReturnOp::builder().value(whole).build(rw);
    replace_terminator(*op, *new, rw)
}

fn call<'c>(op: func::CallOp<'c>, rw: &mut Lowerer<'_, 'c>) -> Result {
    let (name, no_inline) = (op.callee(rw), op.no_inline(rw));
    let callee =
        SymbolTables::new().lookup(rw, op, name).and_then(|it| it.dyn_cast::<llvm::FuncOp>(rw));
    let Some(callee) = callee else { bail!("{name} is not a function that has been lowered") };
    let is_bare = has_attr(rw, *callee, BARE_POINTERS);
    lower_call(op.cast(rw), rw, is_bare, |b, _, arguments| {
        let call = llvm::CallOp::of(b, callee, arguments);
        call.set_no_inline(b, no_inline);
        call
    })
}

fn call_indirect<'c>(op: func::CallIndirectOp<'c>, rw: &mut Lowerer<'_, 'c>) -> Result {
    let callee = op.callee(rw);
    let callee = lowered(rw, callee)?;
    lower_call(op.cast(rw), rw, false, |b, signature, arguments| {
        llvm::CallOp::indirect(b, signature, callee, arguments)
    })
}

fn lower_call<'c>(
    op: AnyCall<'c>,
    rw: &mut Lowerer<'_, 'c>,
    is_bare: bool,
    build: impl FnOnce(&mut Builder<'_, 'c>, FuncType<'c>, &[Value]) -> llvm::CallOp<'c>,
) -> Result {
    let values = op.call_arguments(rw).to_vec();
    let [inputs, results] =
        [op.call_arguments(rw), op.results(rw)].map(|it| Vec::from_iter(it.types()));
    let convention = Convention::of(rw, &inputs, &results, is_bare)?;
    let parts = &mut lowered_parts(rw, &values)?.into_iter();
    let arguments: Vec<_> =
        convention.inputs.iter().flat_map(|it| it.as_arguments(rw, parts)).collect();
    let signature = convention.signature(rw.context(), false)?;
    let call = build(rw, signature, &arguments);
    let attrs = op.discardable_attrs(rw);
    keep_attrs(rw, attrs, *call);
    convention.keep_parameter_attrs(rw, *op, *call);

    let returned = convention.returned.as_ref().zip(call.result(rw));
    let returned = &mut returned.map(|(form, whole)| form.unpack(rw, whole)).into_iter().flatten();
    let mut outputs = Vec::new();
    for result in &convention.results {
        match result {
            Passing::Descriptor(form, ty) if let Some(whole) = returned.next() => {
                let parts = form.unpack(rw, whole);
                match ty.isa::<UnrankedMemRefType>() {
                    true => {
                        outputs.extend(Unranked::new(rw, *ty, &parts)?.move_to_stack(rw).parts())
                    }
                    false => outputs.extend(parts),
                }
            }
            _ => outputs.extend(result.parts_from(returned)),
        }
    }
    rw.replace_op(op, &outputs);
    Ok(())
}
