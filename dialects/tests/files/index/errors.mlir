// FLAGS: --split-input-file --verify-diagnostics
func.func @f(%n: index) {
  // expected-error @+1 {{exactly one of them must be `index`}}
  %0 = index.casts %n : index to index
  return
}

// -----

func.func @f(%x: vector<2xi8>) {
  // expected-error @+1 {{must be}}
  %0 = index.castu %x : vector<2xi8> to index
  return
}

// -----

// expected-error @+1 {{an `index`}}
%0 = "index.constant"() <{value = 1 : i64}> : () -> index

// -----

// expected-error @+1 {{expected integer value}}
%0 = index.constant "one"

// -----

func.func @f(%n: index) {
  // expected-error @+1 {{slt}}
  %0 = index.cmp lt(%n, %n)
  return
}
