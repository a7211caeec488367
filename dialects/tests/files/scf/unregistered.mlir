// FLAGS: --canonicalize --allow-unregistered-dialect
// What is not registered may be a mapping, a mask or an update, and stays as it is.
func.func @mapped() {
  scf.forall (%i, %j) in (1, 4) {
    "t.use"(%j) : (index) -> ()
  } {mapping = [#t.lane<x>, #t.lane<y>, #t.mask<5>]}
  return
}

func.func @updated(%t: tensor<4xf32>, %x: f32) {
  %unused:2 = scf.forall (%i) in (1) shared_outs(%a = %t, %b = %t) -> (tensor<4xf32>, tensor<4xf32>) {
    scf.forall.in_parallel {
      "t.put"(%x, %a) : (f32, tensor<4xf32>) -> ()
    }
  }
  return
}

func.func @partly_poison() -> vector<2xi8> {
  %p = ub.poison <#t.lanes<1>> : vector<2xi8>
  %q = arith.muli %p, %p : vector<2xi8>
  return %q : vector<2xi8>
}
