// FLAGS: --allow-unregistered-dialect
func.func @constants() {
  %0 = arith.constant 255 : i8
  %1 = arith.constant -3 : index
  %2 = arith.constant 1 : i1
  %3 = arith.constant false
  %4 = arith.constant 0x10000000000000000 : i100
  %5 = arith.constant {unit = "m"} 0.25 : bf16
  %6 = arith.constant dense<[1, 2]> : tensor<2xui8>
  %7 = arith.constant dense<7> : vector<[4]xi16>
  %8 = arith.constant 255 : i8
  return
}

func.func @integers(%a: i13, %n: index, %v: vector<2x[2]xi8>, %t: tensor<*xi64>) {
  %0 = arith.addi %a, %a overflow<nuw, nsw> : i13
  %1 = arith.subi %n, %n overflow<none> : index
  %2 = arith.muli %v, %v overflow<nuw> {cost = 3} : vector<2x[2]xi8>
  %3 = arith.shli %t, %t overflow<nsw> : tensor<*xi64>
  %4 = arith.divui %a, %a exact : i13
  %5 = arith.divsi %a, %a : i13
  %6 = arith.shrui %a, %a : i13
  %7 = arith.shrsi %a, %a exact : i13
  %8 = arith.ceildivui %n, %n : index
  %9 = arith.ceildivsi %n, %n : index
  %10 = arith.floordivsi %n, %n : index
  %11 = arith.remui %n, %n : index
  %12 = arith.remsi %n, %n : index
  %13 = arith.andi %a, %a : i13
  %14 = arith.ori %a, %a : i13
  %15 = arith.xori %a, %a : i13
  %16 = arith.maxsi %a, %a : i13
  %17 = arith.maxui %a, %a : i13
  %18 = arith.minsi %a, %a : i13
  %19 = arith.minui %a, %a : i13
  %20:2 = arith.addui_extended %v, %v : vector<2x[2]xi8>, vector<2x[2]xi1>
  %21:2 = arith.mulsi_extended %a, %a : i13
  %22:2 = arith.mului_extended %n, %n : index
  return
}

func.func @floats(%x: f32, %t: tensor<?xf8E5M2>) {
  %0 = arith.negf %x fastmath<nsz, nnan> : f32
  %1 = arith.addf %x, %x fastmath<reassoc,nnan,ninf,nsz,arcp,contract,afn> : f32
  %2 = arith.subf %x, %x fastmath<none> : f32
  %3 = arith.mulf %t, %t fastmath<contract> : tensor<?xf8E5M2>
  %4 = arith.divf %x, %x fastmath<arcp> : f32
  %5 = arith.remf %x, %x : f32
  %6 = arith.maximumf %x, %x : f32
  %7 = arith.maxnumf %x, %x : f32
  %8 = arith.minimumf %x, %x : f32
  %9 = arith.minnumf %x, %x : f32
  return
}

func.func @casts(%a: i16, %x: f16, %v: vector<4xf16>, %scale: f8E8M0FNU, %m: memref<3xi16>) {
  %0 = arith.extui %a : i16 to i17
  %1 = arith.extsi %a : i16 to i128
  %2 = arith.trunci %a overflow<nsw> : i16 to i1
  %3 = arith.extf %x fastmath<none> : f16 to f80
  %4 = arith.truncf %x toward_zero fastmath<ninf> : f16 to f8E4M3FN
  %5 = arith.truncf %v : vector<4xf16> to vector<4xf4E2M1FN>
  %6 = arith.scaling_extf %v, %scale fastmath<fast> : vector<4xf16>, f8E8M0FNU to vector<4xf32>
  %7 = arith.scaling_truncf %x, %scale to_nearest_away : f16, f8E8M0FNU to f6E2M3FN
  %8 = arith.uitofp %a : i16 to f64
  %9 = arith.sitofp %a : i16 to bf16
  %10 = arith.fptoui %x : f16 to i3
  %11 = arith.fptosi %v : vector<4xf16> to vector<4xi64>
  %12 = arith.index_cast %m : memref<3xi16> to memref<?xindex>
  %13 = arith.index_castui %a : i16 to index
  %14 = arith.bitcast %a : i16 to bf16
  return
}

func.func @choices(%a: index, %v: vector<3xf64>, %m: memref<f32>) {
  %0 = arith.cmpi uge, %a, %a : index
  %1 = arith.cmpi "slt", %a, %a : index
  %2 = arith.cmpf true, %v, %v : vector<3xf64>
  %3 = arith.cmpf une, %v, %v fastmath<ninf> : vector<3xf64>
  %4 = arith.select %0, %m, %m : i1, memref<f32>
  %5 = arith.select %1, %v, %v {likely} : vector<3xf64>
  %6 = arith.select %2, %v, %v : vector<3xi1>, vector<3xf64>
  return
}

func.func @lanes(%n: index) {
  %scale = "vector.vscale"() : () -> index
  %eight = arith.constant 8 : index
  %0 = arith.muli %eight, %scale : index
  %1 = arith.muli %n, %scale : index
  return
}
