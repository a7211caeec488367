// FLAGS: --canonicalize
func.func @elements() -> (vector<3xi8>, vector<3xi8>, vector<3xi8>, vector<3xi1>, vector<3xi8>, vector<3xi200>, vector<3xf16>, vector<3xi8>, vector<3xi1>, vector<3xi8>, vector<3xi8>) {
  %row = arith.constant dense<[100, -7, 0]> : vector<3xi8>
  %all = arith.constant dense<100> : vector<3xi8>
  %same = arith.constant dense<[1, 1, 1]> : vector<3xi8>
  %0 = arith.addi %row, %all : vector<3xi8>
  %1 = arith.muli %all, %all : vector<3xi8>
  %2 = arith.floordivsi %row, %all : vector<3xi8>
  %3 = arith.cmpi ult, %row, %all : vector<3xi8>
  %4 = arith.select %3, %same, %row : vector<3xi1>, vector<3xi8>
  %5 = arith.extui %row : vector<3xi8> to vector<3xi200>
  %6 = arith.sitofp %row : vector<3xi8> to vector<3xf16>
  %7, %8 = arith.addui_extended %row, %all : vector<3xi8>, vector<3xi1>
  %9, %10 = arith.mulsi_extended %row, %all : vector<3xi8>
  return %0, %1, %2, %3, %4, %5, %6, %7, %8, %9, %10 : vector<3xi8>, vector<3xi8>, vector<3xi8>, vector<3xi1>, vector<3xi8>, vector<3xi200>, vector<3xf16>, vector<3xi8>, vector<3xi1>, vector<3xi8>, vector<3xi8>
}

// No element folds unless all do.
func.func @one_bad_element() -> (vector<3xi8>, vector<3xi8>) {
  %row = arith.constant dense<[3, 0, 2]> : vector<3xi8>
  %far = arith.constant dense<[3, 1, 8]> : vector<3xi8>
  %0 = arith.divui %far, %row : vector<3xi8>
  %1 = arith.shli %row, %far : vector<3xi8>
  return %0, %1 : vector<3xi8>, vector<3xi8>
}

// A splat stays one value, and a dynamic shape has no constants.
func.func @shapes(%t: tensor<?xi8>, %s: vector<[4]xi8>) -> (tensor<1000000x1000000xi8>, tensor<0xi8>, tensor<?xi8>, vector<[4]xi8>) {
  %huge = arith.constant dense<3> : tensor<1000000x1000000xi8>
  %none = arith.constant dense<> : tensor<0xi8>
  %0 = arith.muli %huge, %huge : tensor<1000000x1000000xi8>
  %1 = arith.addi %none, %none : tensor<0xi8>
  %2 = arith.subi %t, %t : tensor<?xi8>
  %3 = arith.xori %s, %s : vector<[4]xi8>
  return %0, %1, %2, %3 : tensor<1000000x1000000xi8>, tensor<0xi8>, tensor<?xi8>, vector<[4]xi8>
}

func.func @undefined() -> (i16, i16, i16, i16) {
  %min = arith.constant -32768 : i16
  %minus_one = arith.constant -1 : i16
  %zero = arith.constant 0 : i16
  %width = arith.constant 16 : i16
  %0 = arith.divsi %min, %minus_one : i16
  %1 = arith.floordivsi %min, %minus_one : i16
  %2 = arith.remui %min, %zero : i16
  %3 = arith.shrsi %min, %width : i16
  return %0, %1, %2, %3 : i16, i16, i16, i16
}

func.func @wide() -> (i300, i130, index) {
  %big = arith.constant 0x100000000000000000000000000000001 : i300
  %square = arith.muli %big, %big : i300
  %0 = arith.divui %square, %big : i300
  %1 = arith.trunci %square : i300 to i130
  %2 = arith.index_cast %square : i300 to index
  return %0, %1, %2 : i300, i130, index
}

func.func @zeros(%x: f64) -> (f64, f64, f64, f64, f64, f64, f64, f64, f64) {
  %plus = arith.constant 0.0 : f64
  %minus = arith.constant -0.0 : f64
  %0 = arith.addf %x, %minus : f64
  %1 = arith.addf %x, %plus : f64
  %2 = arith.subf %x, %plus : f64
  %3 = arith.subf %x, %minus : f64
  %4 = arith.mulf %x, %plus fastmath<nnan> : f64
  %5 = arith.mulf %x, %minus fastmath<nnan,nsz> : f64
  %6 = arith.minimumf %plus, %minus : f64
  %7 = arith.maximumf %minus, %plus : f64
  %8 = arith.negf %plus : f64
  return %0, %1, %2, %3, %4, %5, %6, %7, %8 : f64, f64, f64, f64, f64, f64, f64, f64, f64
}

func.func @nans(%x: f16) -> (f16, f16, f16, f16, f16, i1, i1, i32) {
  %nan = arith.constant 0x7E05 : f16
  %inf = arith.constant 0x7C00 : f16
  %two = arith.constant 2.0 : f16
  %0 = arith.maxnumf %nan, %x : f16
  %1 = arith.minimumf %two, %nan : f16
  %2 = arith.minimumf %x, %inf : f16
  %3 = arith.minnumf %x, %inf : f16
  %4 = arith.subf %inf, %inf : f16
  %5 = arith.cmpf uge, %x, %nan : f16
  %6 = arith.cmpf oeq, %x, %x : f16
  %7 = arith.fptosi %nan : f16 to i32
  return %0, %1, %2, %3, %4, %5, %6, %7 : f16, f16, f16, f16, f16, i1, i1, i32
}

func.func @formats() -> (f128, vector<2xf8E4M3FN>, vector<2xf80>, vector<2xi8>, bf16, i4, i4, f8E4M3, f8E5M2) {
  %a = arith.constant 1.0 : f128
  %b = arith.constant 3.0 : f128
  %0 = arith.divf %a, %b : f128
  %c = arith.constant dense<[1.5, -448.0]> : vector<2xf8E4M3FN>
  %1 = arith.mulf %c, %c : vector<2xf8E4M3FN>
  %2 = arith.extf %c : vector<2xf8E4M3FN> to vector<2xf80>
  %3 = arith.bitcast %c : vector<2xf8E4M3FN> to vector<2xi8>
  %d = arith.constant -7.5 : bf16
  %e = arith.constant 2.0 : bf16
  %4 = arith.remf %d, %e : bf16
  %5 = arith.fptosi %d : bf16 to i4
  %6 = arith.fptoui %d : bf16 to i4
  %7 = arith.truncf %d : bf16 to f8E4M3
  %8 = arith.truncf %d : bf16 to f8E5M2
  return %0, %1, %2, %3, %4, %5, %6, %7, %8 : f128, vector<2xf8E4M3FN>, vector<2xf80>, vector<2xi8>, bf16, i4, i4, f8E4M3, f8E5M2
}

func.func @poison(%c: i1, %x: i8) -> (i8, f32, i8, i8, i8) {
  %p = ub.poison : i8
  %0 = arith.maxsi %x, %p : i8
  %1 = arith.sitofp %p : i8 to f32
  %2 = arith.select %c, %p, %x : i8
  %3, %4 = arith.mului_extended %p, %x : i8
  return %0, %1, %2, %3, %4 : i8, f32, i8, i8, i8
}
