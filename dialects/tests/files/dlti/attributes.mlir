// FLAGS:
module attributes {
  dlti.dl_spec = #dlti.dl_spec<
    #dlti.dl_entry<index, 32>,
    !llvm.ptr = dense<[32, 64, 64]> : vector<3xi64>,
    "dlti.function_pointer_alignment" = #dlti.function_pointer_alignment<8, function_dependent = true>>,
  dlti.map = #dlti.map<i8 = #dlti.map<>, "entry" = #dlti.dl_entry<"a", unit>>,
  dlti.target_system_spec = #dlti.target_system_spec<"cpu" = #dlti.target_device_spec<"cores" = 4 : ui32>>
} {
  // An inner module may relax an alignment.
  module attributes {dlti.dl_spec = #dlti.dl_spec<!llvm.ptr = dense<32> : vector<3xi64>>} {}
  module attributes {dlti.dl_spec = #dlti.dl_spec<>} {}
}
