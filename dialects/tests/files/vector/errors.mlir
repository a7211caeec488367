// FLAGS: --allow-unregistered-dialect --split-input-file --verify-diagnostics
func.func @f(%v: vector<2x2xi8>) {
  // expected-error @+1 {{at most one dimension, not 2}}
  %0 = vector.reduction <add>, %v : vector<2x2xi8> into i8
  return
}

// -----
func.func @f(%v: vector<2xf32>) {
  // expected-error @+1 {{cannot combine elements of type `f32` with `xor`}}
  %0 = vector.reduction <xor>, %v : vector<2xf32> into f32
  return
}

// -----
func.func @f(%v: vector<2xi8>) {
  // expected-error @+1 {{cannot combine elements of type `i8` with `minimumf`}}
  %0 = vector.reduction <minimumf>, %v : vector<2xi8> into i8
  return
}

// -----
func.func @f(%v: vector<2xi8>) {
  // expected-error @+1 {{the element type of}}
  %0 = vector.reduction <add>, %v : vector<2xi8> into i16
  return
}

// -----
func.func @f(%v: vector<2xi8>) {
  // expected-error @+1 {{expected a `CombiningKind`}}
  %0 = vector.reduction <mean>, %v : vector<2xi8> into i8
  return
}

// -----
func.func @f(%v: tensor<2xi8>) {
  // expected-error @+1 {{a `VectorType`}}
  %0 = vector.reduction <add>, %v : tensor<2xi8> into i8
  return
}

// -----
func.func @f(%v: vector<2xi8>, %a: i16) {
  // expected-error @+1 {{acc}}
  %0 = "vector.reduction"(%v, %a) <{kind = #vector.kind<add>}> : (vector<2xi8>, i16) -> i8
  return
}

// -----
func.func @f(%v: vector<2xi8>) {
  // expected-error @+1 {{kind}}
  %0 = "vector.reduction"(%v) : (vector<2xi8>) -> i8
  return
}
