// Ops through the generated builders and accessors of arith and func.
#include "harness.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/IR/BuiltinOps.h"
#include "mlir/IR/ExtensibleDialect.h"
#include "mlir/IR/Verifier.h"

using namespace harness;
using namespace mlir;

namespace {

void require(bool condition) {
  if (!condition)
    std::abort();
}

struct Context : MLIRContext {
  Context() { loadDialect<arith::ArithDialect, func::FuncDialect>(); }
};

// A module with one function of two `i32` arguments.
struct Function {
  Context ctx;
  OpBuilder builder{&ctx};
  Location location = builder.getUnknownLoc();
  OwningOpRef<ModuleOp> module = ModuleOp::create(location);
  func::FuncOp function;
  Value first, second;

  Function() {
    Type type = builder.getI32Type();
    builder.setInsertionPointToEnd(module->getBody());
    function = func::FuncOp::create(builder, location, "chain",
                                    builder.getFunctionType({type, type}, {type}));
    builder.setInsertionPointToEnd(function.addEntryBlock());
    first = function.getArgument(0);
    second = function.getArgument(1);
  }

  explicit Function(size_t length) : Function() { buildAdds(length); }

  // Each link takes the one before it and the second argument.
  template <class Link> double build(size_t length, Link link) {
    return harness::time(length, [&] {
      Value last = first;
      for (size_t index = 0; index < length; ++index)
        last = link(last, second);
      func::ReturnOp::create(builder, location, last);
    });
  }

  double buildAdds(size_t length) {
    return build(length, [&](Value lhs, Value rhs) -> Value {
      return arith::AddIOp::create(builder, location, lhs, rhs);
    });
  }

  double buildRuntimeOps() {
    ctx.getOrLoadDynamicDialect("late", [](DynamicDialect *dialect) {
      auto check = [](Operation *op) {
        return success(op->getNumOperands() == 2 && op->getNumResults() == 1);
      };
      dialect->registerDynamicOp(
          DynamicOpDefinition::get("add", dialect, check, [](Operation *) { return success(); }));
    });
    OperationName name("late.add", &ctx);
    require(name.isRegistered());
    return build(chainLength, [&](Value lhs, Value rhs) -> Value {
      OperationState state(location, name);
      state.addOperands({lhs, rhs});
      state.addTypes(lhs.getType());
      return builder.create(state)->getResult(0);
    });
  }

  template <WalkOrder order, class Read = std::identity> double walk(Read read = {}) {
    size_t count = 0;
    double figure = harness::time(chainLength, [&] {
      module->walk<order>([&](arith::AddIOp op) {
        blackBox(read(op));
        ++count;
      });
    });
    require(count == chainLength);
    return figure;
  }

  double verify() {
    return harness::time(chainLength, [&] { require(succeeded(mlir::verify(*module))); });
  }

  double drop() {
    return harness::time(chainLength, [&] { module = OwningOpRef<ModuleOp>(); });
  }

  double erase() {
    return harness::time(chainLength, [&] { function.erase(); });
  }

  double replaceUses() {
    return repeated(10, 2 * useCount, [&] {
      second.replaceAllUsesWith(first);
      first.replaceAllUsesWith(second);
    });
  }

  // Asks about ops of four kinds in turn.
  template <class Ask> double lookups(Ask ask) {
    std::vector<Operation *> ops;
    while (ops.size() < keys::hot) {
      ops.push_back(arith::AddIOp::create(builder, location, first, first));
      ops.push_back(arith::SubIOp::create(builder, location, first, first));
      ops.push_back(arith::ConstantIndexOp::create(builder, location, 1));
      ops.push_back(func::CallOp::create(builder, location, function, ValueRange{first, first}));
    }
    require(llvm::count_if(ops, ask) == keys::hot / 4);
    return hits(ops, ask);
  }
};

Topic ir({
    {"context", [] { return repeated(200, 1, [] { Context ctx; }); }},
    {"chain-build", [] { return Function().buildAdds(chainLength); }},
    {"chain-walk", [] { return Function(chainLength).walk<WalkOrder::PreOrder>(); }},
    {"chain-walk-post", [] { return Function(chainLength).walk<WalkOrder::PostOrder>(); }},
    {"chain-read",
     [] {
       auto read = [](arith::AddIOp op) { return op.getLhs(); };
       return Function(chainLength).walk<WalkOrder::PreOrder>(read);
     }},
    {"chain-verify", [] { return Function(chainLength).verify(); }},
    {"chain-drop", [] { return Function(chainLength).drop(); }},
    {"chain-erase", [] { return Function(chainLength).erase(); }},
    {"replace-uses", [] { return Function(useCount).replaceUses(); }},
    {"lookup-interface",
     [] {
       return Function().lookups([](Operation *op) { return bool(dyn_cast<CallOpInterface>(op)); });
     }},
    {"lookup-trait",
     [] {
       return Function().lookups([](Operation *op) { return op->hasTrait<OpTrait::IsCommutative>(); });
     }},
    {"runtime-build", [] { return Function().buildRuntimeOps(); }},
    {"runtime-verify",
     [] {
       Function function;
       function.buildRuntimeOps();
       return function.verify();
     }},
});

} // namespace
