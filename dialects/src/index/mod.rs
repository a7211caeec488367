//! The `index` dialect.

use dialekt::prelude::*;

dialect! {
    /// The `index` dialect.
    pub Index("index") { unknown_ops: unregistered }
}
