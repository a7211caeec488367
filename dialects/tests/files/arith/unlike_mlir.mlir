// FLAGS: --canonicalize
// MLIR 22 changes the meaning of each function here.

// 256 comes back as 0, and so does 2^64.
func.func @index_round_trips(%n: index, %w: i65) -> (index, i65) {
  %byte = arith.index_castui %n : index to i8
  %0 = arith.index_castui %byte : i8 to index
  %cut = arith.index_cast %w : i65 to index
  %1 = arith.index_cast %cut : index to i65
  return %0, %1 : index, i65
}

// With the flags kept, x = -100, x = 20, y = 65536 and y = -1 would give poison.
func.func @merged_flags(%x: i8, %y: i32) -> (i8, i8, i8, i8) {
  %c = arith.constant 100 : i8
  %d = arith.constant 120 : i8
  %first = arith.addi %x, %c overflow<nsw, nuw> : i8
  %0 = arith.addi %first, %c overflow<nsw> : i8
  %1 = arith.subi %first, %d overflow<nuw> : i8
  %short = arith.trunci %y : i32 to i16
  %2 = arith.trunci %short overflow<nsw, nuw> : i16 to i8
  %shift = arith.constant 24 : i32
  %top = arith.shrsi %y, %shift : i32
  %3 = arith.trunci %top overflow<nsw> : i32 to i8
  return %0, %1, %2, %3 : i8, i8, i8, i8
}

// 2^60 + 2^36 + 1 rounds down in two steps, and up in one.
func.func @two_roundings(%x: i64) -> (f32) {
  %wide = arith.uitofp %x : i64 to f64
  %0 = arith.truncf %wide : f64 to f32
  return %0 : f32
}

// Infinity is not zero, -0 comes back as 0, and 1000 becomes NaN.
func.func @lost_values(%x: f4E2M1FN, %n: i32) -> (f6E2M3FN, f4E2M1FN, i1) {
  %inf = arith.constant 0x7F800000 : f32
  %0 = arith.truncf %inf : f32 to f6E2M3FN
  %wide = arith.extf %x : f4E2M1FN to f8E5M2FNUZ
  %1 = arith.truncf %wide : f8E5M2FNUZ to f4E2M1FN
  %small = arith.uitofp %n : i32 to f8E4M3FN
  %one = arith.constant 1.0 : f8E4M3FN
  %2 = arith.cmpf ord, %small, %one : f8E4M3FN
  return %0, %1, %2 : f6E2M3FN, f4E2M1FN, i1
}
