// FLAGS: --allow-unregistered-dialect
func.func @products(%bytes: vector<[16]xi8>, %words: vector<[4]xi32>, %halves: vector<[8]xi16>, %longs: vector<[2]xi64>) {
  %0 = arm_sve.sdot %words, %bytes, %bytes : vector<[16]xi8> to vector<[4]xi32>
  %1 = arm_sve.udot %words, %bytes, %bytes : vector<[16]xi8> to vector<[4]xi32>
  %2 = arm_sve.smmla %words, %bytes, %bytes : vector<[16]xi8> to vector<[4]xi32>
  %3 = arm_sve.ummla %words, %bytes, %bytes : vector<[16]xi8> to vector<[4]xi32>
  %4 = arm_sve.usmmla %words, %bytes, %bytes : vector<[16]xi8> to vector<[4]xi32>
  %5 = arm_sve.udot %longs, %halves, %halves {note} : vector<[8]xi16> to vector<[2]xi64>
  return
}

func.func @brain_floats(%x: vector<[8]xbf16>, %sum: vector<[4]xf32>) {
  %0 = arm_sve.intr.bfmmla %sum, %x, %x : vector<[8]xbf16> to vector<[4]xf32>
  return
}

func.func @masked_integers(%on: vector<[8]xi1>, %x: vector<[8]xi16>, %y: vector<[8]xi16>) {
  %0 = arm_sve.masked.addi %on, %x, %y : vector<[8]xi1>, vector<[8]xi16>
  %1 = arm_sve.masked.subi %on, %x, %y : vector<[8]xi1>, vector<[8]xi16>
  %2 = arm_sve.masked.muli %on, %x, %y : vector<[8]xi1>, vector<[8]xi16>
  %3 = arm_sve.masked.divi_signed %on, %x, %y : vector<[8]xi1>, vector<[8]xi16>
  %4 = arm_sve.masked.divi_unsigned %on, %x, %y : vector<[8]xi1>, vector<[8]xi16>
  return
}

func.func @masked_floats(%on: vector<3x[2]xi1>, %x: vector<3x[2]xf64>, %y: vector<3x[2]xf64>) {
  %0 = arm_sve.masked.addf %on, %x, %y : vector<3x[2]xi1>, vector<3x[2]xf64>
  %1 = arm_sve.masked.subf %on, %x, %y : vector<3x[2]xi1>, vector<3x[2]xf64>
  %2 = arm_sve.masked.mulf %on, %x, %y : vector<3x[2]xi1>, vector<3x[2]xf64>
  %3 = arm_sve.masked.divf %on, %x, %y : vector<3x[2]xi1>, vector<3x[2]xf64>
  return
}
