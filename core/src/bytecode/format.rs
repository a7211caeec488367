//! The numbers that the format fixes.

use crate::context::Entity;
use crate::text::{MAX_ALIAS_EXPANSION, MAX_NESTING, is_always_aliased};
use crate::{Result, ensure};

/// The newest version of the format, and the one that is written by default.
pub const VERSION: u64 = 6;

pub(super) const MAGIC: &[u8] = b"ML\xEFR";

/// Whether a file starts as bytecode does.
pub fn is_bytecode(bytes: &[u8]) -> bool {
    bytes.starts_with(MAGIC)
}

/// The producer of our own files. In these, attribute 0 is a dictionary that names the properties
/// of unregistered ops, and `distinct[N]` in a text entry is attribute `N` from the end. MLIR needs
/// neither.
pub(super) const PRODUCER: &[u8] = b"dialekt";

/// The first version with each feature.
pub(super) mod since {
    pub const DIALECT_VERSIONS: u64 = 1;
    pub const NESTED_SECTIONS: u64 = 2;
    pub const USE_ORDER: u64 = 3;
    pub const OPTIONAL_ARGUMENT_LOCATIONS: u64 = 4;
    pub const OP_NAME_COUNT: u64 = 4;
    pub const PROPERTIES: u64 = 5;
    pub const INLINE_SEGMENTS: u64 = 6;
}

pub(super) mod section {
    pub const STRINGS: u8 = 0;
    pub const DIALECTS: u8 = 1;
    pub const ENTITIES: u8 = 2;
    pub const ENTITY_SIZES: u8 = 3;
    pub const IR: u8 = 4;
    pub const RESOURCES: u8 = 5;
    pub const RESOURCE_SIZES: u8 = 6;
    pub const DIALECT_VERSION: u8 = 7;
    pub const PROPERTIES: u8 = 8;
    pub const COUNT: usize = 9;
    /// Set in the id of a section that has an alignment.
    pub const IS_ALIGNED: u8 = 0x80;
}

/// The parts that an op has.
pub(super) mod has {
    pub const ATTRIBUTES: u8 = 1;
    pub const RESULTS: u8 = 2;
    pub const OPERANDS: u8 = 4;
    pub const SUCCESSORS: u8 = 8;
    pub const REGIONS: u8 = 16;
    pub const USE_ORDERS: u8 = 32;
    pub const PROPERTIES: u8 = 64;
    pub const UNKNOWN_PARTS: u8 = 128;
}

pub(super) const PADDING: u8 = 0xCB;

/// A longer string is written once for each use, so a file that we write never stands for more
/// than this many times its size. The reader relies on that for its limit.
pub(super) const MAX_SHARED_STRING: usize = 256;

/// How many bytes a file of this size may stand for, where it shares strings or other parts.
pub(super) fn max_expansion(file_size: usize) -> u64 {
    MAX_ALIAS_EXPANSION + file_size as u64 * MAX_SHARED_STRING as u64
}

/// How large a type or an attribute is with all that it shares written out.
#[derive(Clone, Copy, Default)]
pub(super) struct Extent {
    pub(super) bytes: u64,
    pub(super) levels: u16,
}

impl Extent {
    #[inline]
    pub(super) fn add(&mut self, part: Self) {
        self.bytes = self.bytes.saturating_add(part.bytes);
        self.levels = self.levels.max(part.levels);
    }

    /// That of `entity`, whose parts have been added up, if it is within the limits of text.
    #[inline]
    pub(super) fn around(self, entity: Entity<'_>, file_size: usize) -> Result<Self> {
        check_depth(usize::from(self.levels) + 1)?;
        ensure!(
            self.bytes <= max_expansion(file_size),
            "a type or an attribute repeats its parts more often than the size of the file allows"
        );
        // Only what has grown is worth asking about.
        let is_aliased = self.bytes > 1024 && is_always_aliased(entity);
        Ok(Self { bytes: if is_aliased { 1 } else { self.bytes }, levels: self.levels + 1 })
    }
}

/// Checks the depth of regions, or of types and attributes, against the limit of text.
#[inline]
pub(super) fn check_depth(depth: usize) -> Result {
    /// Text implies the module, the type of a number, the name of a file and the like.
    const IMPLIED_LEVELS: usize = 4;
    ensure!(
        depth <= MAX_NESTING + IMPLIED_LEVELS,
        "the IR is nested deeper than the limit of {MAX_NESTING} levels"
    );
    Ok(())
}

/// Whether MLIR 22 comes with a dialect of this name.
pub(super) fn is_mlir_dialect(name: &str) -> bool {
    const DIALECTS: &str = "\
        acc affine amdgpu amx arith arm_neon arm_sme arm_sve async bufferization cf complex dlti \
        emitc func gpu index irdl linalg llvm math memref ml_program mpi nvgpu nvvm omp pdl \
        pdl_interp ptr quant rocdl scf shape shard smt sparse_tensor spirv tensor tosa transform \
        ub vector wasmssa x86vector xegpu xevm";
    DIALECTS.split(' ').any(|dialect| dialect == name)
}
