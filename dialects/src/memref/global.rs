//! Buffers that live as long as the program.

use super::*;

/// A buffer with a name. Without an initial value it declares one that is defined elsewhere.
#[op(
    format = "($sym_visibility^)? (`constant` $is_constant^)? $sym_name `:`
        custom<Contents>($memref_type, $initial_value) attr-dict",
    traits(Symbol),
    verify
)]
pub struct GlobalOp<'c> {
    /// Its name.
    sym_name: StringAttr<'c>,
    /// `public`, which is the default, `private` or `nested`.
    sym_visibility: Option<StringAttr<'c>>,
    /// Its type.
    #[field(name = "type", constraint = TypeAttrOf<AllOf<(MemRefType<'c>, StaticShape)>>)]
    memref_type: Type<'c>,
    /// Its elements when the program starts, or the unit attribute if they are undefined.
    initial_value: Option<Attribute<'c>>,
    /// Whether writing to it is undefined behaviour.
    #[field(flag, name = "constant")]
    is_constant: bool,
    /// The least alignment of the first element, in bytes.
    #[field(constraint = Alignment)]
    alignment: Option<i64>,
}

impl<'c> GlobalOp<'c> {
    /// Makes a private buffer that starts with the elements of a tensor.
    pub fn variable(
        builder: &mut Builder<'_, 'c>,
        name: &str,
        elements: DenseElementsAttr<'c>,
    ) -> Result<Self> {
        let (ctx, tensor) = (builder.context(), elements.ty());
        let ty = MemRefType::get_checked(tensor.shape(), tensor.element_type())?;
        let global = Self::build(builder, StringAttr::get(ctx, name), ty.into());
        global.set_sym_visibility(builder, Some(StringAttr::get(ctx, "private")));
        global.set_initial_value(builder, Some(elements.into()));
        Ok(global)
    }

    /// Makes a private buffer that always has these elements.
    pub fn constant(
        builder: &mut Builder<'_, 'c>,
        name: &str,
        elements: DenseElementsAttr<'c>,
    ) -> Result<Self> {
        Self::variable(builder, name, elements).inspect(|op| op.set_is_constant(builder, true))
    }
}

/// The type of the elements that an attribute holds. An unregistered one may hold some.
fn elements_type(attr: Attribute<'_>) -> Option<ShapedType<'_>> {
    attr.own_type().filter(|_| !attr.isa::<StringAttr>())?.dyn_cast()
}

impl<'c> VerifyOp<'c> for GlobalOp<'c> {
    fn verify(self, ir: &Ir<'c>) -> Result {
        let Some(value) = self.initial_value(ir).filter(|it| !it.isa::<UnitAttr>()) else {
            return Ok(());
        };
        let ty = self.memref_type(ir).cast::<MemRefType>();
        let Some(given) = elements_type(value) else {
            bail!("must start with elements or be uninitialized, but has `{value}`");
        };
        ensure!(
            given.ranked_shape() == Some(ty.shape()) && given.element_type() == ty.element_type(),
            "has the type `{ty}`, but its initial value has the type `{given}`"
        );
        Ok(())
    }
}

/// `memref<2xi8>`, and then `= uninitialized`, `= dense<[1, 2]>` or nothing.
fn parse_contents<'c>(parser: &mut OpParser<'_, 'c>) -> Result<(Type<'c>, Option<Attribute<'c>>)> {
    let (mark, ty) = (parser.mark(), parser.parse::<MemRefType>()?);
    let value = if !parser.eat("=") {
        None
    } else if parser.eat("uninitialized") {
        Some(UnitAttr::get(parser.context()).into())
    } else {
        let tensor = RankedTensorType::get_checked(ty.shape(), ty.element_type());
        let (tensor, mark) = (parser.locate(mark, tensor)?, parser.mark());
        let value = Some(parser.attr_of_type(tensor)?).filter(|&it| elements_type(it).is_some());
        Some(value.ok_or_else(|| parser.error_at(mark, "expected elements or `uninitialized`"))?)
    };
    Ok((ty.into(), value))
}

fn print_contents<'c>(printer: &mut OpPrinter<'_, 'c>, ty: Type<'c>, value: Option<Attribute<'c>>) {
    printer.ty(ty);
    match value {
        Some(unit) if unit.isa::<UnitAttr>() => _ = printer.text(" = uninitialized"),
        Some(elements) => _ = printer.text(" = ").attr_without_type(elements),
        None => {}
    }
}

/// The buffer of a [`GlobalOp`].
#[op(format = "$global `:` type($result) attr-dict", traits(Pure), interfaces(SymbolUser))]
pub struct GetGlobalOp<'c> {
    /// Its name.
    #[field(name = "name")]
    global: FlatSymbolRefAttr<'c>,
    /// The buffer.
    result: Output<AllOf<(MemRefType<'c>, StaticShape)>>,
}

impl<'c> GetGlobalOp<'c> {
    /// Makes the op for `global`.
    pub fn of(builder: &mut Builder<'_, 'c>, global: GlobalOp<'c>) -> Self {
        let name = FlatSymbolRefAttr::from_name(global.sym_name(builder));
        Self::build(builder, name, global.memref_type(builder))
    }
}

impl<'c> SymbolUser<'c> for GetGlobalOp<'c> {
    fn verify_symbol_uses(self, ir: &Ir<'c>, symbols: &mut SymbolTables<'c>) -> Result {
        let (name, ty) = (self.global(ir), self.result(ir).ty(ir));
        let found = symbols.lookup(ir, *self, name).and_then(|op| op.dyn_cast::<GlobalOp>(ir));
        let Some(global) = found else { bail!("refers to {name}, which is not a 'memref.global'") };
        let defined = global.memref_type(ir);
        ensure!(ty == defined, "has the type `{ty}`, but {name} has the type `{defined}`");
        Ok(())
    }
}
