//! Distinct keys of mixed sizes.

/// The number of keys in the rows that look up existing ones.
pub const HOT: usize = 1024;
/// The number of keys in the rows that make new ones.
pub const NEW: usize = 1_000_000;

/// Shapes of rank 1 to 4.
pub fn shapes(count: usize) -> Vec<Vec<i64>> {
    (0..count).map(|index| [index as i64 + 1, 3, 224, 224][..1 + index % 4].to_vec()).collect()
}

/// Names of 2 to about 30 bytes.
pub fn names(count: usize) -> Vec<String> {
    let stems = ["v", "value_", "block_argument_", "model.encoder.attention."];
    (0..count).map(|index| format!("{}{index}", stems[index % 4])).collect()
}

/// Integers of both signs.
pub fn integers(count: usize) -> Vec<i64> {
    (0..count as i64).map(|index| index * 37 - 1000).collect()
}
