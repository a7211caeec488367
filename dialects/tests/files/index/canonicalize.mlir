// FLAGS: --canonicalize
// The last two results depend on the width.
func.func @constants() -> (index, index, index, i1) {
  %large = index.constant 4294967296
  %three = index.constant 3
  %0 = index.mul %large, %three
  %1 = index.shl %three, %three
  %2 = index.remu %large, %three
  %3 = index.cmp ult(%three, %large)
  return %0, %1, %2, %3 : index, index, index, i1
}

func.func @merged(%n: index) -> (index, index, index) {
  %two = index.constant 2
  %five = index.constant 5
  %large = index.constant 4294967296
  %sum = index.add %two, %n
  %0 = index.add %five, %sum
  %least = index.mins %n, %five
  %1 = index.mins %least, %two
  %2 = index.mins %least, %large
  return %0, %1, %2 : index, index, index
}

// With the smallest value for `%m` and 1 for `%n`, the difference is positive.
func.func @compared(%m: index, %n: index) -> (i1, i1, i1, i1) {
  %zero = index.constant 0
  %five = index.constant 5
  %difference = index.sub %m, %n
  %0 = index.cmp ne(%difference, %zero)
  %1 = index.cmp slt(%difference, %zero)
  %most = index.maxs %n, %five
  %2 = index.cmp ugt(%most, %zero)
  %3 = index.cmp slt(%n, %n)
  return %0, %1, %2, %3 : i1, i1, i1, i1
}

// The dialect has no constant for poison, but its identities still hold.
func.func @poison() -> (index, index, index) {
  %poison = ub.poison : index
  %zero = index.constant 0
  %0 = index.add %poison, %zero
  %1 = index.mul %poison, %zero
  %2 = index.xor %poison, %zero
  return %0, %1, %2 : index, index, index
}
