// FLAGS:
func.func @all_forms(%n: index, %byte: ui8) -> i1 {
  %low = index.constant -9223372036854775808
  %tagged = index.constant {note} 0x10
  %no = index.bool.constant false
  %bits = index.sizeof {note}
  %wide = index.castu %byte : ui8 to index
  %cut = index.casts %n {note} : index to si3
  %0 = index.ceildivs %wide, %bits {note}
  %1 = index.cmp uge(%0, %low) {note}
  %2 = "index.cmp"(%n, %tagged) <{pred = #index<cmp_predicate slt>}> : (index, index) -> i1
  return %1 : i1
}
