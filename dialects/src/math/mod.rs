//! The `math` dialect.

use dialekt::prelude::*;

dialect! {
    /// The `math` dialect.
    pub Math("math") { unknown_ops: unregistered }
}
