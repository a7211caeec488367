// The MLIR side of the benchmark. Prints the figure of the row that the argument names, or else
// the names of all rows.
#include "harness.h"

#include <cstdio>

int main(int argc, char **argv) {
  const harness::Rows &rows = harness::allRows();
  if (argc < 2) {
    for (const auto &[name, measure] : rows)
      std::puts(name.c_str());
    return 0;
  }
  auto row = rows.find(argv[1]);
  if (row == rows.end()) {
    std::fprintf(stderr, "no row is named `%s`\n", argv[1]);
    return 1;
  }
  std::printf("%f\n", row->second());
}
