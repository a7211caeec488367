// FLAGS: --canonicalize --allow-unregistered-dialect
// In a graph region an op may use its own result. Rewriting must still end.
%one = arith.constant 1 : i8
%three = arith.constant 3 : i8
%true = arith.constant true
%false = arith.constant false
%latch = arith.select %latch, %true, %false : i1
%count = arith.addi %count, %one : i8
%ping = arith.subi %pong, %one : i8
%pong = arith.addi %ping, %three : i8
%power = arith.muli %power, %three : i8
%flip = arith.xori %flip, %true : i1
%held = arith.select %flip, %count, %held : i8
%bits = arith.bitcast %float : f16 to i16
%float = arith.bitcast %bits : i16 to f16
%index = arith.index_cast %long : i64 to index
%long = arith.index_cast %index : index to i64
"circuit.probe"(%pong, %power, %held, %bits, %long, %latch) : (i8, i8, i8, i16, i64, i1) -> ()
