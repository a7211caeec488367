// FLAGS: --split-input-file --verify-diagnostics
// expected-error @+1 {{at least one}}
pdl.pattern : benefit(1) {
  %t = type : i1
  rewrite with "native"
}

// -----

// expected-error @+1 {{all connected}}
pdl.pattern : benefit(1) {
  %root = operation
  // expected-note @+1 {{apart from the first}}
  %other = operation
  rewrite %root with "native"(%other : !pdl.operation)
}

// -----

pdl.pattern : benefit(1) {
  // expected-error @+1 {{needs a user}}
  %v = operand
  %root = operation
  rewrite %root with "native"
}

// -----

pdl.pattern : benefit(1) {
  // expected-error @+1 {{needs a user}}
  %op = operation
  %r = result 0 of %op
  %root = operation
  rewrite %root with "native"
}

// -----

pdl.pattern : benefit(1) {
  %t = type
  // expected-error @+1 {{not both}}
  %a = attribute : %t = 1
  %root = operation
  rewrite %root with "native"
}

// -----

pdl.pattern : benefit(1) {
  %root = operation
  // expected-error @+1 {{cannot return an op}}
  %o = apply_native_constraint "c"(%root : !pdl.operation) : !pdl.operation
  rewrite %root with "native"
}

// -----

pdl.pattern : benefit(1) {
  %root = operation
  // expected-error @+1 {{needs a region}}
  rewrite %root
}

// -----

pdl.pattern : benefit(1) {
  %root = operation
  rewrite %root {
    // expected-error @+1 {{needs a value}}
    %a = attribute
  }
}

// -----

pdl.pattern : benefit(1) {
  %root = operation
  rewrite %root {
    // expected-error @+1 {{needs a name}}
    %o = operation
  }
}

// -----

pdl.pattern : benefit(1) {
  %root = operation
  rewrite %root {
    // expected-error @+1 {{at least one argument or result}}
    apply_native_rewrite "r"
  }
}

// -----

pdl.pattern : benefit(1) {
  %root = operation
  rewrite %root {
    // expected-error @+1 {{must list them}}
    %o = operation "func.constant"
  }
}

// -----

pdl.pattern : benefit(1) {
  %root = operation
  rewrite %root {
    %t = type
    // expected-error @+1 {{neither given nor matched}}
    %o = operation "func.constant" -> (%t : !pdl.type)
  }
}

// -----

pdl.pattern : benefit(1) {
  %root = operation
  rewrite %root {
    %t = type : i1
    %v = result 0 of %root
    // expected-error @+1 {{makes a range of}}
    %r = range %t, %v : !pdl.type, !pdl.value
  }
}

// -----

pdl.pattern : benefit(1) {
  %root = operation
  rewrite %root {
    %v = result 0 of %root
    // expected-error @+1 {{not both}}
    replace %root with (%v : !pdl.value) %root
  }
}

// -----

// expected-error @+1 {{expected `attribute`}}
func.func private @f(!pdl.range<range<value>>)

// -----

pdl.pattern : benefit(1) {
  %root = operation
  // expected-error @+1 {{needs a region}}
  rewrite %root {}
}
// -----
pdl.pattern : benefit(1) {
  %root = operation
  rewrite %root {
    %any = types
    // expected-error @+1 {{neither given nor matched}}
    %loop = operation "scf.for" -> (%any : !pdl.range<type>)
  }
}
