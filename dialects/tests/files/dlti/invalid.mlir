// FLAGS: --split-input-file --verify-diagnostics
// expected-error @+1 {{is given twice}}
module attributes {dlti.dl_spec = #dlti.dl_spec<"a" = 1, "a" = 2>} {}

// -----
// expected-error @+1 {{the empty string}}
module attributes {dlti.dl_spec = #dlti.dl_spec<"" = 1>} {}

// -----
// expected-error @+1 {{a key is a type or a string}}
module attributes {dlti.dl_spec = #dlti.dl_spec<1 = 1>} {}

// -----
// expected-error @+1 {{"big" or "little"}}
module attributes {dlti.dl_spec = #dlti.dl_spec<"dlti.endianness" = "middle">} {}

// -----
// expected-error @+1 {{no such entry}}
module attributes {dlti.dl_spec = #dlti.dl_spec<"dlti.colour" = 1>} {}

// -----
// expected-error @+1 {{1 to 2 `i64` elements}}
module attributes {dlti.dl_spec = #dlti.dl_spec<i32 = dense<32> : vector<3xi64>>} {}

// -----
// expected-error @+1 {{below the required}}
module attributes {dlti.dl_spec = #dlti.dl_spec<f32 = dense<[64, 32]> : vector<2xi64>>} {}

// -----
// expected-error @+1 {{the bits of `index`}}
module attributes {dlti.dl_spec = #dlti.dl_spec<index = "wide">} {}

// -----
// expected-error @+1 {{takes no entry}}
module attributes {dlti.dl_spec = #dlti.dl_spec<tuple<> = 1>} {}

// -----
// expected-error @+1 {{3 to 4 `i64` elements}}
module attributes {dlti.dl_spec = #dlti.dl_spec<!llvm.ptr = dense<64> : vector<2xi64>>} {}

// -----
// expected-error @+1 {{the entry for all structs}}
module attributes {dlti.dl_spec = #dlti.dl_spec<!llvm.struct<(i8)> = dense<64> : vector<2xi64>>} {}

// -----
module attributes {dlti.dl_spec = #dlti.dl_spec<"dlti.endianness" = "big">} {
  // expected-error @+1 {{an enclosing op says}}
  module attributes {dlti.dl_spec = #dlti.dl_spec<"dlti.endianness" = "little">} {}
}

// -----
module attributes {dlti.dl_spec = #dlti.dl_spec<!llvm.ptr = dense<64> : vector<3xi64>>} {
  // expected-error @+1 {{another size}}
  module attributes {dlti.dl_spec = #dlti.dl_spec<!llvm.ptr = dense<32> : vector<3xi64>>} {}
}

// -----
// expected-error @+1 {{does not define}}
module attributes {dlti.other} {}

// -----
// expected-error @+1 {{of the kind "dlti.map"}}
module attributes {dlti.map = 1} {}

// -----
// expected-error @+1 {{needs a `#dlti.target_device_spec`}}
module attributes {dlti.target_system_spec = #dlti.target_system_spec<"cpu" = 1>} {}

// -----
// expected-error @+1 {{has a name, not the key}}
module attributes {demo.a = #dlti.target_device_spec<i8 = 1>} {}
