//! Debug info: the properties of declarations, under the names that LLVM gives them.

use dialekt::prelude::*;

/// The properties of a type, a member or a variable.
#[attr_def(flags, verbatim, quoted, separator = "|", integer = u32)]
pub enum DiFlags {
    Zero = 0,
    Private = 1,
    Protected = 2,
    Public = 3,
    Bit0 = 1,
    Bit1 = 2,
    FwdDecl = 1 << 2,
    AppleBlock = 1 << 3,
    ReservedBit4 = 1 << 4,
    Virtual = 1 << 5,
    Artificial = 1 << 6,
    Explicit = 1 << 7,
    Prototyped = 1 << 8,
    ObjcClassComplete = 1 << 9,
    ObjectPointer = 1 << 10,
    Vector = 1 << 11,
    StaticMember = 1 << 12,
    LValueReference = 1 << 13,
    RValueReference = 1 << 14,
    ExportSymbols = 1 << 15,
    SingleInheritance = 1 << 16,
    MultipleInheritance = 1 << 16,
    VirtualInheritance = 1 << 16,
    IntroducedVirtual = 1 << 18,
    BitField = 1 << 19,
    NoReturn = 1 << 20,
    TypePassByValue = 1 << 22,
    TypePassByReference = 1 << 23,
    EnumClass = 1 << 24,
    Thunk = 1 << 25,
    NonTrivial = 1 << 26,
    BigEndian = 1 << 27,
    LittleEndian = 1 << 28,
    AllCallsDescribed = 1 << 29,
}

/// The properties of a function.
#[attr_def(flags, verbatim, quoted, separator = "|", integer = u32)]
pub enum DiSubprogramFlags {
    Virtual = 1,
    PureVirtual = 2,
    LocalToUnit = 1 << 2,
    Definition = 1 << 3,
    Optimized = 1 << 4,
    Pure = 1 << 5,
    Elemental = 1 << 6,
    Recursive = 1 << 7,
    MainSubprogram = 1 << 8,
    Deleted = 1 << 9,
    ObjCDirect = 1 << 11,
}
