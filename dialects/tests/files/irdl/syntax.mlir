// FLAGS:
irdl.dialect @shop {
  irdl.type @crate {
    %item = irdl.any
    %count = irdl.base "#builtin.integer"
    irdl.parameters(item: %item, count: %count)
  }
  irdl.type @till
  irdl.attribute @price {
    %half = irdl.base "!builtin.f16"
    %whole = irdl.base "!builtin.integer"
    %unit = irdl.any_of(%half, %whole)
    irdl.parameters(unit: %unit)
  }
  irdl.operation @unpack {
    %item = irdl.any
    %count = irdl.any
    %crate = irdl.parametric @shop::@crate<%item, %count>
    irdl.operands(from: %crate)
    irdl.results(items: variadic %item)
  }
  irdl.operation @sell {
    %item = irdl.any
    %till = irdl.base @shop::@till
    %price = irdl.base @shop::@price
    irdl.operands(items: variadic %item, till: optional %till)
    irdl.attributes {"price" = %price}
  }
  irdl.operation @audit {
    %item = irdl.any
    %index = irdl.is index
    %key = irdl.all_of(%item, %index)
    %body = irdl.region(%key) with size 1
    %rest = irdl.region
    irdl.results(last: %item)
    irdl.regions(body: %body, rest: %rest)
  }
}
irdl.dialect @rare attributes {note} {
  %native = irdl.c_pred "isSmall($_self)"
  irdl.attribute @"#mark" {}
  irdl.operation @idle {
    %bare = irdl.region()
    irdl.attributes
    irdl.operands() {note}
  }
}
