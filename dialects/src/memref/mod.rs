//! The `memref` dialect.

use dialekt::prelude::*;

dialect! {
    /// The `memref` dialect.
    pub MemRef("memref") { unknown_ops: unregistered }
}
