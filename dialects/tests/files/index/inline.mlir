// FLAGS: --inline
func.func private @bits_of(%n: index) -> index {
  %bits = index.sizeof
  %0 = index.mul %n, %bits
  %1 = math.ctpop %0 : index
  return %1 : index
}

func.func @caller(%n: index) -> index {
  %0 = call @bits_of(%n) : (index) -> index
  return %0 : index
}
