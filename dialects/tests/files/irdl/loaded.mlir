// FLAGS: --split-input-file --verify-diagnostics --allow-unregistered-dialect --irdl-file=%S/shop.irdl
func.func @f(%c: !shop.crate<f32, 2>, %t: !shop.till) {
  %0:2 = "shop.unpack"(%c) : (!shop.crate<f32, 2>) -> (f32, f32)
  "shop.sell"(%0#0, %0#1, %t) {price = #shop.price<f16>, operandSegmentSizes = array<i32: 2, 1>} : (f32, f32, !shop.till) -> ()
  return
}

// -----

func.func @f() {
  %0 = "shop.audit"() ({
  ^bb0(%i: index):
    "x.end"() : () -> ()
  }, {}) : () -> index
  return
}

// -----

func.func @f() {
  // expected-error @+1 {{argument #0 of region `body`}}
  %0 = "shop.audit"() ({
  ^bb0(%i: index):
    "x.end"() : () -> ()
  }, {}) : () -> i8
  return
}

// -----

func.func @f() {
  // expected-error @+1 {{must have 1 arguments}}
  %0 = "shop.audit"() ({
  ^bb0(%i: index, %j: index):
    "x.end"() : () -> ()
  }, {}) : () -> index
  return
}

// -----

// expected-error @+1 {{takes 2 parameters}}
func.func private @f(!shop.crate<f32>)

// -----

// expected-error @+1 {{expected a `#builtin.integer`}}
func.func private @f(!shop.crate<f32, "two">)

// -----

// expected-error @+1 {{one of the alternatives}}
"x.y"() {a = #shop.price<f32>} : () -> ()

// -----

func.func @f(%c: !shop.crate<f32, 2>) {
  // expected-error @+1 {{result `items`: expected `f32`}}
  %0 = "shop.unpack"(%c) : (!shop.crate<f32, 2>) -> i8
  return
}

// -----

func.func @f(%c: f32) {
  // expected-error @+1 {{expected a `!shop.crate`}}
  "shop.unpack"(%c) : (f32) -> ()
  return
}

// -----

// expected-error @+1 {{requires 1 operands}}
"shop.unpack"() : () -> ()

// -----

// expected-error @+1 {{requires attribute 'price'}}
"shop.sell"() {operandSegmentSizes = array<i32: 0, 0>} : () -> ()

// -----

// expected-error @+1 {{requires attribute 'operandSegmentSizes'}}
"shop.sell"() {price = #shop.price<f16>} : () -> ()

// -----

// expected-error @+1 {{cannot have negative elements}}
"shop.sell"() {price = #shop.price<f16>, operandSegmentSizes = array<i32: 1, -1>} : () -> ()

// -----

// expected-error @+1 {{is not an op of the dialect}}
"shop.steal"() : () -> ()
