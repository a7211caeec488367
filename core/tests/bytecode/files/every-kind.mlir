module @stored attributes {t.scalars = [i1, si7, ui130, index, bf16, f16, f32, f64, f80, f128, f8E5M2, tf32, none]} {
  "t.types"() {
    a = complex<f32>, b = tuple<i1, tuple<>>, c = (i1, i2) -> i3, d = !t.opaque<"x", 1>,
    e = vector<2x3xi8>, f = vector<2x[4]xf32>, g = tensor<?x2xi8>, h = tensor<1xi8, "sparse">,
    i = tensor<*xi8>, j = memref<2x?xi8>, k = memref<2xi8, strided<[3], offset: ?>, 4>,
    l = memref<*xi8>, m = memref<*xi8, 1>
  } : () -> ()
  "t.numbers"() {
    a = true, b = -3 : i8, c = -3 : i16, d = -9223372036854775808, e = 18446744073709551615 : ui64,
    f = -3 : i128, g = 18446744073709551615 : i200, h = 0 : i0, i = 0 : i65, j = -1 : index,
    k = -1.5 : f16, l = 0x7FC00001 : f32, m = -2.5 : f64, n = 3.0 : f80, o = -4.0 : f128, p = 2.0 : f8E5M2
  } : () -> ()
  "t.others"() {
    a = "text\00\FF", b = "typed" : i8, c = @a, d = @a::@b::@c, e, f = {g = []}, h = distinct[0]<1>,
    i = distinct[1]<1>, j = affine_map<(d0)[s0] -> (d0 + s0)>, k = #t.opaque<1> : i8, l = loc("f":1:2)
  } : () -> ()
  "t.elements"() {
    a = array<i1: true, false>, b = array<f64>, c = dense<[1, 2]> : tensor<2xi32>, d = dense<7> : vector<9xi4>,
    e = dense<true> : tensor<9xi1>, f = dense<[true, false, true, true, false, false, false, false, true]> : tensor<9xi1>,
    g = dense<> : tensor<0xi1>, h = dense<(1.0, 2.0)> : tensor<2xcomplex<f32>>, i = dense<["a", ""]> : tensor<2x!t.s>,
    j = dense<"a"> : tensor<3x!t.s>, k = sparse<[[0, 1]], [5]> : tensor<2x2xi32>,
    l = dense_resource<weights> : tensor<4xi8>, m = dense_resource<absent> : tensor<4xi8>
  } : () -> ()
  %outer:2 = "t.pair"() <{kind = "stored"}> : () -> (i32, f32) loc("f":1:2 to 3:4)
  "t.graph"(%outer#0) ({
    %0 = "t.early"(%1, %outer#0) : (i32, i32) -> i32 loc("f":1:2 to :9)
    %1 = "t.cycle"(%0, %1) : (i32, i32) -> i32 loc(fused<"why">["name"("f":5:6), "other"])
  }, {
  }, {
  ^entry(%a: i1 loc(unknown), %b: i8 loc("b")):
    "t.branch"(%a)[^next, ^last] : (i1) -> () loc(callsite("callee" at "f":7:8))
  ^next:
    "t.branch"(%a, %outer#1)[^next] : (i1, f32) -> () loc(fused["a", "b"])
  ^last:
    "t.end"() : () -> () loc(unknown)
  }) : (i32) -> ()
  module @inner {
    %0 = builtin.unrealized_conversion_cast to i8
  }
}
{-#
  dialect_resources: {builtin: {weights: "0x4000000011223344"}},
  external_resources: {tool: {flag: true, text: "hello", blob: "0x0200000005"}}
#-}
