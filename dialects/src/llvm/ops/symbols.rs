//! The addresses of globals, functions and blocks.

use crate::llvm::*;
use dialekt::prelude::*;
use std::collections::HashMap;
use std::sync::{Mutex, PoisonError};

dialect! {
    pub(in crate::llvm) group Symbols { ops: [AddressOfOp, DsoLocalEquivalentOp, BlockAddressOp, BlockTagOp] }
}

/// The address of a global, a function or an alias.
#[op(
    mnemonic = "mlir.addressof",
    format = "$global_name attr-dict `:` type($result)",
    traits(Pure, ConstantLike),
    interfaces(SymbolUser)
)]
pub struct AddressOfOp<'c> {
    /// Its name.
    global_name: FlatSymbolRefAttr<'c>,
    /// The address.
    result: Output<Pointer>,
}

/// The type of the address of a global or an alias.
fn address_type<'c>(ir: &Ir<'c>, symbol: Op) -> Option<Type<'c>> {
    let space = symbol.dyn_cast(ir).map(|global: GlobalOp| global.addr_space(ir));
    let of_global = space.map(|space| PointerType::get_with(ir.context(), space).into());
    of_global.or_else(|| Some(symbol.dyn_cast::<AliasOp>(ir)?.address(ir).ty(ir)))
}

impl<'c> AddressOfOp<'c> {
    /// Makes the address of a [`GlobalOp`], [`FuncOp`], [`AliasOp`] or [`IFuncOp`].
    ///
    /// # Panics
    /// If the op has no name.
    #[track_caller]
    pub fn of(builder: &mut Builder<'_, 'c>, symbol: impl Into<Op>) -> Self {
        let symbol = symbol.into();
        let name = symbol.symbol_name(builder).expect("only a symbol has an address");
        let ty = address_type(builder, symbol).unwrap_or(DefaultPointer::build(builder.context()));
        Self::build(builder, FlatSymbolRefAttr::from_name(name), ty)
    }
}

impl<'c> SymbolUser<'c> for AddressOfOp<'c> {
    fn verify_symbol_uses(self, ir: &Ir<'c>, symbols: &mut SymbolTables<'c>) -> Result {
        let (name, ty) = (self.global_name(ir), self.result(ir).ty(ir));
        let symbol = symbols.lookup(ir, self, name);
        match symbol.and_then(|symbol| address_type(ir, symbol)) {
            Some(expected) => ensure!(
                ty == expected,
                "has the type `{ty}`, but the address of {name} is `{expected}`"
            ),
            None => ensure!(
                symbol.is_some_and(|op| op.isa::<FuncOp>(ir) || op.isa::<IFuncOp>(ir)),
                "refers to {name}, which is not a global, a function or an alias"
            ),
        }
        Ok(())
    }
}

/// The address of a function, or of a stub for it, that is in this shared object.
#[op(format = "$function_name attr-dict `:` type($result)", traits(Pure), interfaces(SymbolUser))]
pub struct DsoLocalEquivalentOp<'c> {
    /// The function, or an alias of one.
    function_name: FlatSymbolRefAttr<'c>,
    /// The address.
    result: Output<Pointer>,
}

impl<'c> SymbolUser<'c> for DsoLocalEquivalentOp<'c> {
    fn verify_symbol_uses(self, ir: &Ir<'c>, symbols: &mut SymbolTables<'c>) -> Result {
        let name = self.function_name(ir);
        let symbol = symbols.lookup(ir, self, name);
        if let Some(function) = symbol.and_then(|op| op.dyn_cast::<FuncOp>(ir)) {
            ensure!(
                function.linkage(ir) != Linkage::ExternWeak,
                "refers to {name}, which is `extern_weak`"
            );
            return Ok(());
        }
        let Some(alias) = symbol.filter(|op| op.isa::<AliasOp>(ir)) else {
            bail!("refers to {name}, which is not a function or an alias");
        };
        let addresses = alias.children(ir).filter_map(|op| op.dyn_cast::<AddressOfOp>(ir));
        let mut targets = addresses.filter_map(|it| symbols.lookup(ir, it, it.global_name(ir)));
        ensure!(
            !targets.any(|op| op.isa::<GlobalOp>(ir)),
            "refers to {name}, which is an alias of a global"
        );
        Ok(())
    }
}

/// The address of a block, for an [`IndirectBrOp`] to go to.
#[op(
    mnemonic = "blockaddress",
    format = "$block_addr attr-dict `:` type($result)",
    traits(Pure, ConstantLike),
    interfaces(SymbolUser)
)]
pub struct BlockAddressOp<'c> {
    /// The function and the tag of the block.
    block_addr: BlockAddressAttr<'c>,
    /// The address.
    result: Output<Pointer>,
}

/// Where the tags of each function were when it was last searched, so that a table of addresses
/// needs one search. An entry is checked before it is used.
#[derive(Default)]
struct LastSeenTags(Mutex<HashMap<Op, HashMap<u32, Op>>>);

impl<'c> BlockAddressOp<'c> {
    /// The op that tags the block.
    pub fn target(self, ir: &Ir<'c>, symbols: &mut SymbolTables<'c>) -> Option<BlockTagOp<'c>> {
        let address = self.block_addr(ir);
        let function = symbols.lookup(ir, self, address.function())?.dyn_cast::<FuncOp>(ir)?;
        let known = &ir.context().state::<LastSeenTags>().0;
        let mut known = known.lock().unwrap_or_else(PoisonError::into_inner);
        let tags = known.entry(*function).or_default();
        let find = |tags: &HashMap<u32, Op>| {
            let op =
                tags.get(&address.tag().id()).filter(|op| op.is_live(ir))?.cast::<BlockTagOp>(ir);
            (op.tag(ir) == address.tag() && function.contains(ir, op)).then_some(op)
        };
        find(tags).or_else(|| {
            let ops = function.descendants(ir).filter_map(|op| op.dyn_cast::<BlockTagOp>(ir));
            *tags = ops.map(|op| (op.tag(ir).id(), *op)).collect();
            find(tags)
        })
    }
}

impl<'c> SymbolUser<'c> for BlockAddressOp<'c> {
    fn verify_symbol_uses(self, ir: &Ir<'c>, symbols: &mut SymbolTables<'c>) -> Result {
        let address = self.block_addr(ir);
        let (function, id) = (address.function(), address.tag().id());
        ensure!(
            self.target(ir, symbols).is_some(),
            "refers to {function}, which is not a function with the tag {id}"
        );
        Ok(())
    }
}

/// Names the block that it is in, so that its address can be taken.
#[op(mnemonic = "blocktag", format = "$tag attr-dict")]
pub struct BlockTagOp<'c> {
    /// The name, which no other block of the function has.
    tag: BlockTagAttr<'c>,
}
