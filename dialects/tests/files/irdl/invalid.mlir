// FLAGS: --split-input-file --verify-diagnostics
// expected-error @+1 {{lowercase letters}}
irdl.dialect @Loud

// -----

// expected-error @+1 {{single underscores}}
irdl.dialect @a__b

// -----

// expected-error @+1 {{starts with a digit}}
irdl.dialect @"2d"

// -----

irdl.dialect @d {
  irdl.operation @o {
    %0 = irdl.any
    // expected-error @+1 {{two fields named}}
    irdl.operands(a: %0, a: %0)
  }
}

// -----

irdl.dialect @d {
  // expected-error @+1 {{two fields named}}
  irdl.operation @o {
    %0 = irdl.any
    irdl.operands(a: %0)
    irdl.results(a: %0)
  }
}

// -----

irdl.dialect @d {
  // expected-error @+1 {{at most one}}
  irdl.operation @o {
    irdl.results()
    // expected-note @+1 {{the second}}
    irdl.results()
  }
}

// -----

irdl.dialect @d {
  irdl.operation @o {
    // expected-note @+2 {{defined here}}
    // expected-error @+1 {{does not dominate}}
    %0 = irdl.any_of(%0)
  }
}

// -----

irdl.dialect @d {
  irdl.operation @o {
    // expected-error @+1 {{at least one constraint}}
    %0 = irdl.all_of()
  }
}

// -----

irdl.dialect @d {
  irdl.operation @o {
    // expected-error @+1 {{either a name or a symbol}}
    %0 = irdl.base
  }
}

// -----

irdl.dialect @d {
  irdl.operation @o {
    // expected-error @+1 {{starts with `!`}}
    %0 = irdl.base "builtin.index"
  }
}

// -----

irdl.dialect @d {
  irdl.operation @o {
    // expected-error @+1 {{is not defined}}
    %0 = irdl.base @d::@gone
  }
}

// -----

irdl.dialect @d {
  irdl.operation @o {
    // expected-error @+1 {{neither a type nor an attribute}}
    %0 = irdl.parametric @d::@o<>
  }
}

// -----

irdl.dialect @d {
  irdl.operation @o {
    // expected-error @+1 {{at least 1}}
    %0 = irdl.region with size 0
  }
}
// -----
irdl.dialect @shop {
  irdl.type @box {
    %any = irdl.any
    // expected-error @+1 {{expected}}
    irdl.parameters("2d": %any)
  }
}
// -----
irdl.dialect @shop {
  irdl.type @box {
    %any = irdl.any
    // expected-error @+1 {{starts with a digit}}
    "irdl.parameters"(%any) <{names = ["2d"]}> : (!irdl.attribute) -> ()
  }
}
