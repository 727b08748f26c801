#include "compiler/codegen/versions.h"

#include "compiler/codegen/emit.h"

namespace gai::codegen {

Function Generator::in_versions(const Signature& signature, const ir::Function& served,
                                const std::function<void(Body&)>& write) {
  if (!options.has_versions || version_ != nullptr) return helper(signature, served, write);
  const auto root = [&](const Version* version) {
    version_ = version;
    const Function function = helper(signature, served, write);
    version_ = nullptr;
    llvm.forbid_inlining(function);
    return function;
  };
  const Function baseline = root(nullptr);
  std::vector<Function> wider;
  for (const Version& version : kVersions) wider.push_back(root(&version));

  const size_t parameter_count = signature.parameters.size();
  const auto pick = [baseline, wider, parameter_count](Body& body) {
    std::vector<Val> arguments{body.context};
    for (unsigned i = 0; i < parameter_count; ++i) arguments.push_back(body.parameter(i));
    const Val services = load_field(body.context, &abi::Context::services, body.fixed());
    const Val vectors = load_field(services, &abi::Services::vectors, body.fixed());
    for (size_t i = 0; i < wider.size(); ++i) {
      body.llvm.when(vectors == body.llvm.i32(static_cast<int64_t>(kVersions[i].vectors)),
                     [&] { body.llvm.tail_call(wider[i], arguments); });
    }
    body.llvm.tail_call(baseline, arguments);
  };
  return helper({signature.name + ".pick", signature.parameters}, served, pick);
}

}  // namespace gai::codegen
