// FLAGS: --canonicalize
func.func private @known(i32) -> i32

func.func @through_a_constant(%x: i32) -> i32 {
  %f = constant @known : (i32) -> i32
  %there = builtin.unrealized_conversion_cast %x : i32 to f32
  %back = builtin.unrealized_conversion_cast %there : f32 to i32
  %result = call_indirect %f(%back) : (i32) -> i32
  return %result : i32
}
