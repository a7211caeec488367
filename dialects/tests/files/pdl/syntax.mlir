// FLAGS:
pdl.pattern @fuse : benefit(3) attributes {note} {
  %t = type
  %ts = types
  %known = types : [i1, f32]
  %a = attribute : %t
  %x = operand : %t
  %xs = operands : %ts
  %inner = operation "calc.neg"(%x : !pdl.value) {"mode" = %a} -> (%t : !pdl.type)
  %first = result 0 of %inner
  %root = operation(%first, %xs : !pdl.value, !pdl.range<value>) -> (%known : !pdl.range<type>)
  %width = apply_native_constraint "fits"(%x : !pdl.value) : !pdl.attribute {isNegated = true}
  rewrite %root {
    %one = attribute = 1 : i8
    %i8 = type : i8
    %made = apply_native_rewrite "fresh" : !pdl.type
    %all = range %x, %xs : !pdl.value, !pdl.range<value>
    %none = range : !pdl.range<type>
    %new = operation "func.constant"(%all : !pdl.range<value>) {"step" = %one} -> (%i8, %made : !pdl.type, !pdl.type)
    %sum = operation "arith.addi"
    %group = results 1 of %new -> !pdl.value
    %whole = results of %new
    replace %root with (%whole : !pdl.range<value>)
    replace %inner with %sum
    erase %inner
  }
}

pdl.pattern : benefit(0) {
  %x = operand
  %root = operation(%x : !pdl.value)
  rewrite %root with "native"(%x : !pdl.value)
}
