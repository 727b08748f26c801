#include "compiler/syntax/keywords.h"

#include <algorithm>
#include <array>

namespace gai::syntax {
namespace {

constexpr auto kFileKeywords = std::to_array<Keyword>({
    {"module", Tok::Module},   {"import", Tok::Import},       {"private", Tok::Private},
    {"extend", Tok::Extend},   {"const", Tok::Const},         {"global", Tok::Global},
    {"lazy", Tok::Lazy},       {"signal", Tok::Signal},       {"fn", Tok::Fn},
    {"extern", Tok::Extern},   {"enum", Tok::Enum},           {"struct", Tok::Struct},
    {"cell", Tok::Cell},       {"behaviour", Tok::Behaviour}, {"behavior", Tok::Behaviour},
    {"graph", Tok::Graph},     {"spawn", Tok::Spawn},         {"setup", Tok::Setup},
    {"test", Tok::Test},       {"always", Tok::Always},       {"explore", Tok::Explore},
    {"removed", Tok::Removed},
});

constexpr auto kMemberKeywords = std::to_array<Keyword>({
    {"override", Tok::Override}, {"abstract", Tok::Abstract},
    {"without", Tok::Without},   {"const", Tok::Const},
    {"var", Tok::Var},           {"lazy", Tok::Lazy},
    {"result", Tok::Result},     {"fn", Tok::Fn},
    {"extern", Tok::Extern},     {"seed", Tok::Seed},
    {"update", Tok::Update},     {"on", Tok::On},
    {"action", Tok::Action},     {"offer", Tok::Offer},
    {"goal", Tok::Goal},         {"choice", Tok::Choice},
    {"work", Tok::Work},         {"fact", Tok::Fact},
    {"pick", Tok::Pick},         {"think", Tok::Think},
    {"removed", Tok::Removed},
});

constexpr auto kClauseKeywords = std::to_array<Keyword>({
    {"for", Tok::For},           {"claims", Tok::Claims},     {"when", Tok::When},
    {"group", Tok::Group},       {"consider", Tok::Consider}, {"combine", Tok::Combine},
    {"inertia", Tok::Inertia},   {"hold", Tok::Hold},         {"penalty", Tok::Penalty},
    {"rest", Tok::Rest},         {"weight", Tok::Weight},     {"priority", Tok::Priority},
    {"wants", Tok::Wants},       {"limit", Tok::Limit},       {"layer", Tok::Layer},
    {"requires", Tok::Requires}, {"effects", Tok::Effects},   {"predicts", Tok::Predicts},
    {"cost", Tok::Cost},         {"duration", Tok::Duration}, {"interruptible", Tok::Interruptible},
    {"until", Tok::Until},       {"retry", Tok::Retry},       {"do", Tok::Do},
    {"channel", Tok::Channel},   {"preempts", Tok::Preempts}, {"tag", Tok::Tags},
    {"slots", Tok::Slots},       {"accepts", Tok::Accepts},   {"range", Tok::Range},
    {"start", Tok::Start},       {"tick", Tok::Tick},         {"reached", Tok::Reached},
    {"finish", Tok::Finish},     {"cancel", Tok::Cancel},
});

constexpr auto kGraphKeywords = std::to_array<Keyword>({
    {"node", Tok::Node},
    {"edge", Tok::Edge},
});

constexpr auto kStatementKeywords = std::to_array<Keyword>({
    {"let", Tok::Let},
    {"var", Tok::Var},
    {"next", Tok::Next},
    {"if", Tok::If},
    {"match", Tok::Match},
    {"for", Tok::For},
    {"while", Tok::While},
    {"return", Tok::Return},
    {"break", Tok::Break},
    {"continue", Tok::Continue},
    {"done", Tok::Done},
    {"fail", Tok::Fail},
    {"spawn", Tok::Spawn},
    {"despawn", Tok::Despawn},
    {"send", Tok::Send},
    {"emit", Tok::Emit},
    {"expect", Tok::Expect},
});

constexpr auto kStepKeywords = std::to_array<Keyword>({
    {"wait", Tok::Wait},
    {"achieve", Tok::Achieve},
    {"together", Tok::Together},
    {"race", Tok::Race},
    {"try", Tok::Try},
    {"defer", Tok::Defer},
});

constexpr auto kLinkingKeywords = std::to_array<Keyword>({
    {"amount", Tok::Amount},
    {"at", Tok::At},
    {"cost", Tok::Cost},
    {"curve", Tok::Curve},
    {"from", Tok::From},
    {"of", Tok::Of},
    {"slots", Tok::Slots},
    {"to", Tok::To},
    {"tracks", Tok::Tracks},
    {"was", Tok::Was},
});

}  // namespace

std::span<const Keyword> leading_keywords(Scope scope) {
  switch (scope) {
    case Scope::File: return kFileKeywords;
    case Scope::Members: return kMemberKeywords;
    case Scope::Clauses: return kClauseKeywords;
    case Scope::Graph: return kGraphKeywords;
    case Scope::Code: return kStatementKeywords;
    default: return {};
  }
}

std::span<const Keyword> step_keywords() { return kStepKeywords; }

std::span<const Keyword> linking_keywords() { return kLinkingKeywords; }

TokenType find_keyword(std::span<const Keyword> keywords, std::string_view word) {
  const auto found = std::ranges::find(keywords, word, &Keyword::spelling);
  return found == keywords.end() ? TokenType{Tok::Name} : found->type;
}

}  // namespace gai::syntax
