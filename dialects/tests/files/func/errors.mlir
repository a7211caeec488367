// FLAGS: --allow-unregistered-dialect --split-input-file --verify-diagnostics
// expected-error @+1 {{has no body, so it cannot be public}}
func.func @declared()

// -----
func.func @wrong_result(%x: i32) -> i64 {
  // expected-error @+1 {{returns (i32), but the signature of "wrong_result" has (i64)}}
  return %x : i32
}

// -----
func.func @caller() {
  // expected-error @+1 {{refers to @missing, which is not a function}}
  call @missing() : () -> ()
  return
}

// -----
// expected-note @+1 {{first defined here}}
func.func private @twice()
// expected-error @+1 {{redefines the symbol "twice"}}
func.func private @twice()

// -----
%outer = "demo.value"() : () -> i32
// expected-note @+1 {{required by region isolation constraints of 'func.func'}}
func.func @leak() -> i32 {
  // expected-error @+1 {{using value defined outside the region}}
  return %outer : i32
}

// -----
func.func @too_early() {
  // expected-error @+1 {{operand #0 does not dominate this use}}
  "demo.use"(%x) : (i32) -> ()
  // expected-note @+1 {{operand defined here}}
  %x = "demo.value"() : () -> i32
  return
}

// -----
func.func @other_branch() {
  "demo.fork"()[^left, ^right] : () -> ()
^left:
  // expected-note @+1 {{operand defined here}}
  %x = "demo.value"() : () -> i32
  "demo.jump"()[^right] : () -> ()
^right:
  // expected-error @+1 {{does not dominate}}
  "demo.end"(%x) : (i32) -> ()
}

// -----
func.func @no_terminator() {
  // expected-error @+1 {{block with no terminator}}
  call @no_terminator() : () -> ()
}

// -----
func.func @unknown_block() {
  // expected-error @+1 {{reference to an undefined block}}
  "demo.jump"()[^nowhere] : () -> ()
}

// -----
// expected-note @+1 {{prior use here}}
func.func @retyped(%x: i32) {
  // expected-error @+1 {{different type than prior uses: 'i64' vs 'i32'}}
  "demo.end"(%x) : (i64) -> ()
}

// -----
// expected-error @+1 {{has no property "sym_visibilty"}}
"func.func"() <{sym_name = "f", function_type = () -> (), sym_visibilty = "private"}> ({}) : () -> ()

// -----
// expected-error @+1 {{names need a dialect prefix}}
func.func private @plain_attribute(i32 {unit = "m"})
