// FLAGS: --cse --allow-unregistered-dialect

func.func @operands_and_flags(%a: i32, %b: i32) -> (i32, i32, i32, i32, i32) {
  %0 = arith.muli %a, %b : i32
  %1 = arith.muli %b, %a : i32
  %2 = arith.muli %a, %b overflow<nsw> : i32
  %3 = arith.subi %a, %b : i32
  %4 = arith.subi %b, %a : i32
  %unused = arith.xori %a, %b : i32
  return %0, %1, %2, %3, %4 : i32, i32, i32, i32, i32
}

func.func @zeros() -> (f32, f32, f32) {
  %0 = arith.constant 0.0 : f32
  %1 = arith.constant -0.0 : f32
  %2 = arith.constant 0.0 : f32
  return %0, %1, %2 : f32, f32, f32
}

func.func @regions(%c: i1, %a: i32, %b: i32) -> (i32, i32, i32) {
  %outer = arith.andi %a, %b : i32
  %0 = scf.if %c -> i32 {
    %inner = arith.andi %a, %b : i32
    scf.yield %inner : i32
  } else {
    %sum = arith.addi %a, %b : i32
    scf.yield %sum : i32
  }
  %1 = scf.if %c -> i32 {
    scf.yield %outer : i32
  } else {
    %sum = arith.addi %a, %b : i32
    scf.yield %sum : i32
  }
  %2 = scf.if %c -> i32 {
    cf.assert %c, "has an effect"
    scf.yield %outer : i32
  } else {
    %sum = arith.addi %a, %b : i32
    scf.yield %sum : i32
  }
  return %0, %1, %2 : i32, i32, i32
}

func.func @graph(%a: i32) {
  %outside = arith.ori %a, %a : i32
  "demo.graph"(%outside) ({
    "demo.use"(%1, %2) : (i32, i32) -> ()
    %0 = arith.ori %a, %a : i32
    %1 = arith.ori %a, %a : i32
    %2 = arith.addi %2, %0 : i32
    "demo.end"() : () -> ()
  }) : (i32) -> ()
  return
}
