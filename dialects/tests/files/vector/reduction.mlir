// FLAGS: --allow-unregistered-dialect
func.func @integers(%v: vector<[4]xi16>, %start: i16) {
  %0 = vector.reduction <add>, %v : vector<[4]xi16> into i16
  %1 = vector.reduction <mul>, %v, %start : vector<[4]xi16> into i16
  %2 = vector.reduction <minui>, %v : vector<[4]xi16> into i16
  %3 = vector.reduction <minsi>, %v, %start : vector<[4]xi16> into i16
  %4 = vector.reduction <maxui>, %v : vector<[4]xi16> into i16
  %5 = vector.reduction <maxsi>, %v, %start : vector<[4]xi16> into i16
  %6 = vector.reduction <and>, %v : vector<[4]xi16> into i16
  %7 = vector.reduction <or>, %v, %start : vector<[4]xi16> into i16
  %8 = vector.reduction <xor>, %v : vector<[4]xi16> into i16
  return
}

func.func @floats(%v: vector<3xf64>, %start: f64) {
  %0 = vector.reduction <add>, %v : vector<3xf64> into f64
  %1 = vector.reduction <mul>, %v, %start : vector<3xf64> into f64
  %2 = vector.reduction <minnumf>, %v fastmath<none> : vector<3xf64> into f64
  %3 = vector.reduction <maxnumf>, %v, %start fastmath<nsz,nnan> : vector<3xf64> into f64
  %4 = vector.reduction <minimumf>, %v fastmath<fast> {note} : vector<3xf64> into f64
  %5 = vector.reduction <maximumf>, %v, %start : vector<3xf64> into f64
  return
}

func.func @others(%one: vector<index>) -> index {
  %0 = vector.reduction #vector.kind<maxui>, %one : vector<index> into index
  %1 = "vector.reduction"(%one, %0) <{kind = #vector.kind<or>}> : (vector<index>, index) -> index
  return %1 : index
}
