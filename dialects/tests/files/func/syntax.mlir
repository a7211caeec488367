// FLAGS: --allow-unregistered-dialect
func.func private @declared(i32 {demo.unit = "m"}, f32) -> (i1 {demo.sure})
func.func nested @"needs quotes"() -> ((i32) -> i32)

func.func @pair(%x: i32 {demo.first}, %y: f32) -> (i32, i1) attributes {no_inline, note = "kept"} {
  %flag = call @declared(%x, %y) {no_inline} : (i32, f32) -> i1
  return %x, %flag : i32, i1
}

func.func @indirect(%x: i32, %y: f32) -> i1 {
  %pair = constant @pair : (i32, f32) -> (i32, i1)
  %again = constant @pair : (i32, f32) -> (i32, i1)
  %both:2 = call_indirect %pair(%x, %y) : (i32, f32) -> (i32, i1)
  %first, %second = call_indirect %again(%both#0, %y) : (i32, f32) -> (i32, i1)
  "demo.jump"(%second)[^exit] : (i1) -> ()
^never:
  "demo.jump"(%late)[^exit] : (i1) -> ()
^exit(%result: i1):
  %late = builtin.unrealized_conversion_cast %first : i32 to i1
  return %result : i1
}

module @inner attributes {demo.tag} {
  "demo.graph"(%later) : (i8) -> ()
  %later = "demo.value"() <{kept = [1, 2]}> : () -> i8
}
