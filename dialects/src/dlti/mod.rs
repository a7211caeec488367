//! The `dlti` dialect.

use dialekt::prelude::*;

dialect! {
    /// The `dlti` dialect.
    pub Dlti("dlti") { unknown_ops: unregistered }
}
