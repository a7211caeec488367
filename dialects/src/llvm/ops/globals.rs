//! Global variables, aliases and indirect functions.

use crate::llvm::syntax::{parse_keyword, parse_unless_zero, print_keyword, print_unless_zero};
use crate::llvm::*;
use dialekt::prelude::*;
use std::collections::HashSet;

dialect! { pub(in crate::llvm) group Globals { ops: [GlobalOp, AliasOp, IFuncOp] } }

/// A symbol that the linker sees, other than a function.
#[op_shape(traits(IsolatedFromAbove, Symbol))]
pub struct Linked<'c> {
    /// Its name.
    sym_name: StringAttr<'c>,
    /// How it combines with others of its name.
    linkage: Linkage,
    /// Who sees it from outside its shared object.
    #[field(default = Visibility::Default, name = "visibility_")]
    visibility: Visibility,
    /// Whether it is in the same shared object as its users.
    #[field(flag)]
    dso_local: bool,
}

/// A global variable or constant. Its first value is an attribute, or is computed by a region, or
/// is left to another module.
#[op(
    shape = Linked,
    mnemonic = "mlir.global",
    syntax,
    traits(ImplicitTerminator<ReturnOp<'c>>),
    interfaces(SymbolUser),
    verify
)]
pub struct GlobalOp<'c> {
    /// The type of its value.
    #[field(constraint = TypeAttrOf<GlobalValue>)]
    global_type: Type<'c>,
    /// Its first value, as for a [`ConstantOp`].
    value: Option<Attribute<'c>>,
    /// Whether it never changes.
    #[field(flag)]
    constant: bool,
    /// Whether each thread has its own.
    #[field(flag, name = "thread_local_")]
    thread_local: bool,
    /// Where its address has no meaning.
    unnamed_addr: Option<UnnamedAddr>,
    /// Whether something outside may write it before the program starts.
    #[field(flag)]
    externally_initialized: bool,
    /// Its alignment in bytes, if it is not that of the type.
    alignment: Option<u64>,
    /// The address space that it is in.
    #[field(default, constraint = NonNegative)]
    addr_space: u32,
    /// The section that it goes into.
    section: Option<StringAttr<'c>>,
    /// The [`ComdatSelectorOp`] of its group of sections.
    comdat: Option<SymbolRefAttr<'c>>,
    /// The variables of the source that it holds.
    dbg_exprs: Option<&'c [DiGlobalVariableExpressionAttr<'c>]>,
    /// Attributes for the code generator: each is a name, or an array of a name and a value.
    target_specific_attrs: Option<ArrayAttr<'c>>,
    /// Computes its first value with ops that have no effects.
    initializer: Region,
}

/// A builder for a symbol: where `builder` is, or in front of the function that that is in.
pub(super) fn among_symbols<'b, 'c>(builder: &'b mut Builder<'_, 'c>) -> Builder<'b, 'c> {
    let around = builder.current_block().and_then(|block| block.parent(builder));
    let inside = around.into_iter().flat_map(|op| op.ancestors(builder));
    let top = inside.take_while(|op| !op.has_trait::<HasSymbolTable>(builder)).last();
    let point =
        top.filter(|op| op.block(builder).is_some()).map_or(builder.point(), InsertPoint::Before);
    builder.at(point)
}

fn byte_array<'c>(text: StringAttr<'c>) -> Type<'c> {
    ArrayType::get(text.bytes().len() as u64, I8::build(text.as_attr().context())).into()
}

/// Checks that a string, if the value is one, fills the type.
pub(super) fn verify_string<'c>(value: Attribute<'c>, ty: Type<'c>) -> Result {
    let Some(text) = value.dyn_cast::<StringAttr>() else { return Ok(()) };
    let length = text.bytes().len() as u64;
    ensure!(
        ty.dyn_cast().is_some_and(
            |it: ArrayType| it.num_elements() == length && it.element_type().is_integer(8)
        ),
        "holds a string, so its type must be `{}`, not `{ty}`",
        byte_array(text)
    );
    Ok(())
}

impl<'c> GlobalOp<'c> {
    /// Makes a private constant that holds `text` and a zero byte after it, as C wants a string.
    /// From inside a function, it is put in front of that.
    pub fn c_string(builder: &mut Builder<'_, 'c>, name: &str, text: impl AsRef<[u8]>) -> Self {
        let ctx = builder.context();
        let text = StringAttr::from_bytes(ctx, &[text.as_ref(), &[0]].concat());
        Self::builder(StringAttr::get(ctx, name), Linkage::Private, byte_array(text))
            .value(text.as_attr())
            .constant(true)
            .unnamed_addr(UnnamedAddr::Global)
            .build(&mut among_symbols(builder))
    }
}

/// Reads `linkage visibility thread_local unnamed_addr`, each of which may be left out.
fn parse_keywords<'c>(parser: &mut OpParser<'_, 'c>, op: &mut OpState<'c>) -> Result {
    op.set("linkage", parse_linkage(parser)?);
    op.set("visibility_", parse_unless_zero::<Visibility>(parser)?);
    if parser.eat("thread_local") {
        op.set("thread_local_", UnitAttr::get(parser.context()));
    }
    op.set("unnamed_addr", parse_unless_zero::<UnnamedAddr>(parser)?);
    Ok(())
}

fn print_keywords(
    printer: &mut OpPrinter<'_, '_>,
    linkage: Linkage,
    visibility: Visibility,
    thread_local: bool,
    unnamed_addr: Option<UnnamedAddr>,
) {
    print_unless_zero(printer.text(" ").print(linkage), visibility);
    printer.text(if thread_local { " thread_local" } else { "" });
    print_unless_zero(printer, unnamed_addr.unwrap_or(UnnamedAddr::None));
}

/// The attributes that globals and aliases show outside their dictionaries.
const SHOWN: [&str; 5] = ["linkage", "visibility_", "thread_local_", "unnamed_addr", "sym_name"];

fn parse_linkage(parser: &mut Parser<'_, '_>) -> Result<Linkage> {
    Ok(parse_keyword(parser)?.unwrap_or(Linkage::External))
}

use print_keyword as print_linkage;

pub(super) fn parse_comdat<'c>(parser: &mut OpParser<'_, 'c>, op: &mut OpState<'c>) -> Result {
    if parser.eat("comdat") {
        parser.expect("(")?;
        op.set("comdat", parser.parse::<SymbolRefAttr>()?);
        parser.expect(")")?;
    }
    Ok(())
}

pub(super) fn print_comdat<'c>(printer: &mut OpPrinter<'_, 'c>, comdat: Option<SymbolRefAttr<'c>>) {
    if let Some(comdat) = comdat {
        printer.text(" comdat(").attr(comdat).text(")");
    }
}

pub(super) fn verify_comdat<'c>(
    ir: &Ir<'c>,
    symbols: &mut SymbolTables<'c>,
    user: Op,
    comdat: Option<SymbolRefAttr<'c>>,
) -> Result {
    let Some(name) = comdat else { return Ok(()) };
    let is_selector =
        symbols.lookup(ir, user, name).is_some_and(|op| op.isa::<ComdatSelectorOp>(ir));
    ensure!(is_selector, "refers to {name}, which is not an 'llvm.comdat_selector'");
    Ok(())
}

impl<'c> OpSyntax<'c> for GlobalOp<'c> {
    fn parse(parser: &mut OpParser<'_, 'c>, op: &mut OpState<'c>) -> Result {
        let ctx = parser.context();
        parse_keywords(parser, op)?;
        if parser.eat("constant") {
            op.set("constant", UnitAttr::get(ctx));
        }
        op.set("sym_name", StringAttr::from_bytes(ctx, &parser.symbol_name()?));
        parser.expect("(")?;
        if !parser.at(")") {
            op.set("value", parser.attr()?);
        }
        parser.expect(")")?;
        parse_comdat(parser, op)?;
        parser.attributes(op)?;
        match op.get("value").filter(|_| !parser.at(":")) {
            Some(text) => op.set("global_type", byte_array(text)),
            None => op.set("global_type", parser.colon_type()?),
        };
        parser.optional_region(&[]).map(|initializer| op.regions.push(initializer))
    }

    fn print(self, printer: &mut OpPrinter<'_, 'c>) {
        let ir = printer.ir();
        print_keywords(
            printer,
            self.linkage(ir),
            self.visibility(ir),
            self.thread_local(ir),
            self.unnamed_addr(ir),
        );
        printer.text(if self.constant(ir) { " constant " } else { " " });
        printer.symbol_name(self.sym_name(ir).bytes()).text("(").print(self.value(ir)).text(")");
        print_comdat(printer, self.comdat(ir));
        // Unlike `attr-dict`, this shows the address space even if that is 0.
        let is_left = |name: &str| {
            !SHOWN.contains(&name)
                && !["constant", "value", "comdat", "global_type"].contains(&name)
        };
        let inherent = self.inherent_attrs(ir).filter(|it| it.name.as_str().is_none_or(is_left));
        let mut rest: Vec<_> = inherent.chain(self.discardable_attrs(ir).iter().copied()).collect();
        rest.sort_by_key(|entry| entry.name.bytes());
        printer.attr_dict(&rest);
        if !self.value(ir).is_some_and(|value| value.isa::<StringAttr>()) {
            printer.text(" : ").ty(self.global_type(ir));
        }
        if !self.initializer(ir).is_empty(ir) {
            printer.text(" ").region(self.initializer(ir), RegionStyle::FULL);
        }
    }
}

fn is_zero(value: Attribute<'_>) -> bool {
    let is_zero_number = |value: Attribute| {
        value.dyn_cast().is_some_and(IntegerAttr::is_zero)
            || value.dyn_cast().is_some_and(|it: FloatAttr| it.value().bits() == 0)
    };
    let (mut pending, mut seen) = (vec![value], HashSet::new());
    while let Some(value) = pending.pop() {
        if let Some(array) = value.dyn_cast::<ArrayAttr>() {
            pending.extend(array.values().iter().filter(|&&part| seen.insert(part)));
        } else if !(is_zero_number(value)
            || value.isa::<ZeroAttr>()
            || value
                .dyn_cast()
                .is_some_and(|it: DenseElementsAttr| it.data().iter().all(|&byte| byte == 0)))
        {
            return false;
        }
    }
    true
}

/// The value that an initializer gives, if it has a block.
fn initial_value<'c>(ir: &Ir<'c>, initializer: Region) -> Result<Option<Value>> {
    let Some(block) = initializer.entry(ir) else { return Ok(None) };
    if let Some(op) = block.ops(ir).find(|op| !op.is_effect_free(ir)) {
        return Err(op.error(ir, "may have effects, so it cannot be in an initializer"));
    }
    let value = block.last_op(ir).and_then(|op| op.operands(ir).next());
    ensure!(value.is_some(), "must return a value from its initializer");
    Ok(value)
}

impl<'c> VerifyOp<'c> for GlobalOp<'c> {
    fn verify(self, ir: &Ir<'c>) -> Result {
        let (ty, value, linkage) = (self.global_type(ir), self.value(ir), self.linkage(ir));
        super::module::verify_in_module(ir, *self)?;
        value.map_or(Ok(()), |value| verify_string(value, ty))?;
        if let Some(special) = ty.dyn_cast::<TargetExtType>() {
            ensure!(special.can_be_global(), "cannot have the type `{ty}`");
            ensure!(value.is_none(), "has the type `{ty}`, so only a region can give its value");
        }
        ensure!(
            linkage != Linkage::Common || value.is_none_or(is_zero),
            "must be zero to have `common` linkage"
        );
        ensure!(
            linkage != Linkage::Appending || ty.isa::<ArrayType>(),
            "must be an array to have `appending` linkage"
        );
        ensure!(
            self.alignment(ir).is_none_or(u64::is_power_of_two),
            "needs a power of two as its alignment"
        );
        ensure!(
            value.is_none() || self.initializer(ir).is_empty(ir),
            "cannot have both a value and an initializer"
        );
        Ok(())
    }

    fn verify_regions(self, ir: &Ir<'c>) -> Result {
        let ty = self.global_type(ir);
        let found = initial_value(ir, self.initializer(ir))?.map_or(ty, |value| value.ty(ir));
        ensure!(found == ty, "has the type `{ty}`, but its initializer returns `{found}`");
        Ok(())
    }
}

impl<'c> SymbolUser<'c> for GlobalOp<'c> {
    fn verify_symbol_uses(self, ir: &Ir<'c>, symbols: &mut SymbolTables<'c>) -> Result {
        verify_comdat(ir, symbols, *self, self.comdat(ir))
    }
}

/// Another name for a global or a function, or for an address inside one.
#[op(shape = Linked, mnemonic = "mlir.alias", syntax, traits(ImplicitTerminator<ReturnOp<'c>>), verify)]
pub struct AliasOp<'c> {
    /// The type of what is at the address.
    #[field(constraint = TypeAttrOf<GlobalValue>)]
    alias_type: Type<'c>,
    /// Whether the address differs between threads.
    #[field(flag, name = "thread_local_")]
    thread_local: bool,
    /// Where the address has no meaning.
    unnamed_addr: Option<UnnamedAddr>,
    /// Computes the address with ops that have no effects.
    #[field(blocks = 1)]
    initializer: Region,
}

impl<'c> AliasOp<'c> {
    /// The address that its initializer returns.
    pub fn address(self, ir: &Ir<'c>) -> Value {
        let last = self.initializer(ir).entry(ir).and_then(|block| block.last_op(ir));
        last.expect("an alias has an initializer").operand(ir, 0)
    }
}

impl<'c> OpSyntax<'c> for AliasOp<'c> {
    fn parse(parser: &mut OpParser<'_, 'c>, op: &mut OpState<'c>) -> Result {
        parse_keywords(parser, op)?;
        op.set("sym_name", StringAttr::from_bytes(parser.context(), &parser.symbol_name()?));
        parser.attributes(op)?;
        op.set("alias_type", parser.colon_type()?);
        parser.region(&[]).map(|initializer| op.regions.push(initializer))
    }

    fn print(self, printer: &mut OpPrinter<'_, 'c>) {
        let ir = printer.ir();
        print_keywords(
            printer,
            self.linkage(ir),
            self.visibility(ir),
            self.thread_local(ir),
            self.unnamed_addr(ir),
        );
        printer.text(" ").symbol_name(self.sym_name(ir).bytes());
        printer.attributes(self, &[&SHOWN[..], &["alias_type"]].concat());
        printer.text(" : ").ty(self.alias_type(ir)).text(" ");
        printer.region(self.initializer(ir), RegionStyle::FULL);
    }
}

/// These are always definitions, and have no contents to merge.
fn verify_defining_linkage(linkage: Linkage) -> Result {
    let fits = !matches!(linkage, Linkage::Appending | Linkage::ExternWeak | Linkage::Common);
    ensure!(fits, "cannot have `{linkage}` linkage");
    Ok(())
}

impl<'c> VerifyOp<'c> for AliasOp<'c> {
    fn verify(self, ir: &Ir<'c>) -> Result {
        verify_defining_linkage(self.linkage(ir))
    }

    fn verify_regions(self, ir: &Ir<'c>) -> Result {
        let address = initial_value(ir, self.initializer(ir))?;
        ensure!(
            address.is_some_and(|it| Pointer::matches(it.ty(ir))),
            "must return a pointer from its initializer"
        );
        Ok(())
    }
}

/// A function that another one, the resolver, chooses when the program is loaded.
#[op(
    shape = Linked,
    mnemonic = "mlir.ifunc",
    format = "custom<Linkage>($linkage) `` custom<UnlessZero>($visibility) `` custom<UnlessZero>($unnamed_addr)
        $sym_name `:` $i_func_type `,` $resolver_type $resolver attr-dict",
    interfaces(SymbolUser),
    verify
)]
pub struct IFuncOp<'c> {
    /// Its signature.
    i_func_type: Type<'c>,
    /// The function that returns its address.
    resolver: FlatSymbolRefAttr<'c>,
    /// The type of the resolver's own address.
    resolver_type: Type<'c>,
    /// The address space that it is in.
    #[field(default, constraint = NonNegative)]
    address_space: u32,
    /// Where its address has no meaning.
    #[field(default = UnnamedAddr::None)]
    unnamed_addr: UnnamedAddr,
}

impl<'c> VerifyOp<'c> for IFuncOp<'c> {
    fn verify(self, ir: &Ir<'c>) -> Result {
        let (linkage, found) = (self.linkage(ir), self.resolver_type(ir));
        ensure!(linkage != Linkage::AvailableExternally, "cannot have `{linkage}` linkage");
        let expected = PointerType::get_with(ir.context(), self.address_space(ir));
        ensure!(found == expected, "needs `{expected}` as the type of its resolver, not `{found}`");
        verify_defining_linkage(linkage)
    }
}

impl<'c> SymbolUser<'c> for IFuncOp<'c> {
    fn verify_symbol_uses(self, ir: &Ir<'c>, symbols: &mut SymbolTables<'c>) -> Result {
        let (mut name, mut seen) = (self.resolver(ir), HashSet::new());
        let resolver = loop {
            let found = symbols.lookup(ir, self, name).filter(|_| seen.insert(name));
            let Some(alias) = found.and_then(|op| op.dyn_cast::<AliasOp>(ir)) else { break found };
            // What a computed address leads to is not known here.
            let Some(address) = alias.address(ir).defined_by::<AddressOfOp>(ir) else {
                return Ok(());
            };
            name = address.global_name(ir);
        };
        let Some(resolver) = resolver.and_then(|op| op.dyn_cast::<FuncOp>(ir)) else {
            bail!("has the resolver {name}, which is not a function");
        };
        ensure!(
            !resolver.is_external(ir) && resolver.linkage(ir) != Linkage::AvailableExternally,
            "has the resolver {name}, which this module does not define"
        );
        ensure!(
            Pointer::matches(resolver.function_type(ir).result()),
            "has the resolver {name}, which does not return a pointer"
        );
        Ok(())
    }
}
