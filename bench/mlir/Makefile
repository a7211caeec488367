# Builds every .cpp file here into $(OUT)/mlir-side, against Debian's MLIR 22.
LLVM ?= /usr/lib/llvm-22
OUT ?= ../target/mlir
CXXFLAGS = -std=c++20 -O3 -DNDEBUG -fno-rtti -fno-exceptions -pthread -isystem $(LLVM)/include

$(OUT)/mlir-side: $(patsubst %.cpp,$(OUT)/%.o,$(wildcard *.cpp))
	$(CXX) $^ -o $@ -pthread -L$(LLVM)/lib -Wl,-rpath,$(LLVM)/lib -lMLIR -lLLVM

$(OUT)/%.o: %.cpp $(wildcard *.h)
	@mkdir -p $(OUT)
	$(CXX) $(CXXFLAGS) -c $< -o $@
