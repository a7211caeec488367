//! The values of the constants that are not numbers.

use dialekt::prelude::*;

/// A value whose bits are all zero.
#[attr_def]
pub struct ZeroAttr<'c>;

/// A value that may differ each time that it is used.
#[attr_def]
pub struct UndefAttr<'c>;

/// A value that makes what depends on it poison too, or undefined behaviour.
#[attr_def]
pub struct PoisonAttr<'c>;

/// The address of a function, or of a stub for it in the same shared object.
#[attr_def(format = "$sym", context = sym)]
pub struct DsoLocalEquivalentAttr<'c> {
    /// The function.
    sym: FlatSymbolRefAttr<'c>,
}

/// Names a block within its function.
#[attr_def(mnemonic = "blocktag", format = "`<` struct(params) `>`")]
pub struct BlockTagAttr<'c> {
    /// The number of the tag.
    id: u32,
}

/// The address of a block.
#[attr_def(mnemonic = "blockaddress", format = "`<` struct(params) `>`", context = function)]
pub struct BlockAddressAttr<'c> {
    /// The function that it is in.
    function: FlatSymbolRefAttr<'c>,
    /// Its tag.
    tag: BlockTagAttr<'c>,
}
