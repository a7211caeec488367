// Types and attributes through the `get` of the builtin dialect.
#include "harness.h"

#include "mlir/IR/BuiltinAttributes.h"
#include "mlir/IR/BuiltinTypes.h"
#include "mlir/IR/MLIRContext.h"

using namespace harness;
using mlir::MLIRContext;

static auto tensor(MLIRContext &&ctx) {
  mlir::Type element = mlir::Float32Type::get(&ctx);
  return [=](const std::vector<int64_t> &shape) {
    return mlir::RankedTensorType::get(shape, element);
  };
}

static auto string(MLIRContext &&ctx) {
  return [&ctx](const std::string &name) { return mlir::StringAttr::get(&ctx, name); };
}

static auto integer(MLIRContext &&ctx) {
  mlir::Type type = mlir::IntegerType::get(&ctx, 64);
  return [=](int64_t value) { return mlir::IntegerAttr::get(type, value); };
}

static Topic uniquing({
    {"hit-type", [] { return hits(keys::shapes(keys::hot), tensor(MLIRContext())); }},
    {"hit-string", [] { return hits(keys::names(keys::hot), string(MLIRContext())); }},
    {"hit-integer", [] { return hits(keys::integers(keys::hot), integer(MLIRContext())); }},
    {"threads-type",
     [] { return hitsFromTwoThreads(keys::shapes(keys::hot), tensor(MLIRContext())); }},
    {"threads-string",
     [] { return hitsFromTwoThreads(keys::names(keys::hot), string(MLIRContext())); }},
    {"threads-integer",
     [] { return hitsFromTwoThreads(keys::integers(keys::hot), integer(MLIRContext())); }},
    {"new-type", [] { return misses(keys::shapes(keys::fresh), tensor(MLIRContext())); }},
    {"new-string", [] { return misses(keys::names(keys::fresh), string(MLIRContext())); }},
});
