// FLAGS: --split-input-file --verify-diagnostics
func.func @poison(%stop: i1) -> (i7, tensor<?xf16>, index) {
  %0 = ub.poison : i7
  %1 = ub.poison {note = "kept"} <#ub.poison> : tensor<?xf16>
  %2 = "ub.poison"() : () -> index
  return %0, %1, %2 : i7, tensor<?xf16>, index
^never:
  ub.unreachable {why = "no branch comes here"}
}

// -----

// expected-error @+1 {{implements `Poison`}}
%0 = ub.poison <3> : i8

// -----

func.func @not_last() {
  // expected-error @+1 {{must be the last op}}
  ub.unreachable
  return
}
