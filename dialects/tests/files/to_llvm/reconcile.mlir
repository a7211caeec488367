// FLAGS: --reconcile-unrealized-casts
func.func @casts(%i: i64) -> (i64, f32) {
  %0 = builtin.unrealized_conversion_cast %i : i64 to index
  %1 = builtin.unrealized_conversion_cast %0 : index to i64
  %unused = builtin.unrealized_conversion_cast %0 : index to i1
  %needed = builtin.unrealized_conversion_cast %1 : i64 to f32
  return %1, %needed : i64, f32
}
