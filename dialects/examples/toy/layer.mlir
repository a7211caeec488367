!any = tensor<*xf64>
!layer = !toy.struct<!any, !any>

toy.func private @flip(%x: !any) -> !any {
  %0 = toy.transpose %x : !any to !any
  toy.return %0 : !any
}

// weights * flip(x) + bias
toy.func private @apply(%layer: !layer, %x: !any) -> !any {
  %weights = toy.field %layer[0] : !layer
  %bias = toy.field %layer[1] : !layer
  %flipped = toy.call @flip(%x) : (!any) -> !any
  %product = toy.mul %weights, %flipped : (!any, !any) -> !any
  %sum = toy.add %product, %bias : (!any, !any) -> !any
  toy.return %sum : !any
}

toy.func @main() {
  %layer = toy.struct_constant [
    dense<[[1.0, 2.0, 3.0], [4.0, 5.0, 6.0]]> : tensor<2x3xf64>,
    dense<0.5> : tensor<2x3xf64>
  ] -> !layer
  %list = toy.constant dense<[6.0, 5.0, 4.0, 3.0, 2.0, 1.0]> : tensor<6xf64> -> tensor<6xf64>
  %x = toy.reshape %list : tensor<6xf64> to tensor<3x2xf64>
  %y = toy.call @apply(%layer, %x) : (!layer, tensor<3x2xf64>) -> !any

  // Two flips cancel, and two reshapes are one.
  %once = toy.call @flip(%y) : (!any) -> !any
  %twice = toy.call @flip(%once) : (!any) -> !any
  %row = toy.reshape %twice : !any to tensor<1x6xf64>
  %flat = toy.reshape %row : tensor<1x6xf64> to tensor<6xf64>
  toy.print %flat : tensor<6xf64>
  toy.return
}
