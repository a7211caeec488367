//! Integers of any width and floats of every MLIR format.
