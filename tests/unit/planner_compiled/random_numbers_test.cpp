// Random problems about counts. Each is written as a script in several ways, and each plan is checked against
// a plain search of all states, or against the arithmetic of a tree of recipes.
#include <map>
#include <queue>
#include <random>

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <gtest/gtest.h>

#include "tests/unit/api/scripts.h"

namespace gai::test {
namespace {

using Stock = std::vector<int>;

// A step needs at least `least` and at most `most` of each item, adds `change`, and then empties `spills`.
struct Recipe {
  std::map<size_t, int> least{};
  std::map<size_t, int> most{};
  std::map<size_t, int> change{};
  std::optional<size_t> spills{};
  int cost = 1;
};

struct Economy {
  size_t items = 0;
  std::vector<Recipe> recipes{};
  std::map<size_t, int> wanted{};
  std::vector<Stock> starts{};
};

// A sparse map has no key for an item that has run out, and so needs branches and tests for keys.
enum class Form : uint8_t { Vars, Floats, Struct, Map, Table, SparseTable };
constexpr unsigned kForms = 6;

class Dice {
 public:
  explicit Dice(unsigned seed) : engine_(seed) {}
  int between(int low, int high) {
    return low + static_cast<int>(engine_() % static_cast<unsigned>(high - low + 1));
  }
  size_t below(size_t bound) { return engine_() % bound; }
  bool one_in(size_t chances) { return below(chances) == 0; }

 private:
  std::mt19937 engine_;
};

std::string place_of(Form form, size_t item) {
  if (form == Form::Vars || form == Form::Floats) return fmt::format("v{}", item);
  return form == Form::Struct ? fmt::format("bag.v{}", item) : fmt::format("bag[{}]", item);
}

std::string value_of(Form form, size_t item) {
  return form >= Form::Map ? fmt::format("have({})", item) : place_of(form, item);
}

std::string map_text(const std::map<size_t, int>& amounts) {
  std::vector<std::string> entries;
  for (const auto& [item, amount] : amounts) entries.push_back(fmt::format("{}: {}", item, amount));
  return entries.empty() ? "[:]" : fmt::format("[{}]", fmt::join(entries, ", "));
}

std::string conditions_text(Form form, const std::map<size_t, int>& least,
                            const std::map<size_t, int>& most) {
  std::vector<std::string> parts{"true"};
  for (const auto& [item, amount] : least) {
    if (form == Form::SparseTable) parts.push_back(fmt::format("bag[{}] != none", item));
    parts.push_back(fmt::format("{} >= {}", value_of(form, item), amount));
  }
  for (const auto& [item, amount] : most)
    parts.push_back(fmt::format("{} < {}", value_of(form, item), amount + 1));
  return fmt::format("{}", fmt::join(parts.begin() + (parts.size() > 1 ? 1 : 0), parts.end(), " && "));
}

std::string actions_text(const Economy& economy, Form form) {
  if (form == Form::SparseTable) {
    return R"(
  fn can_make(r: Recipe) -> bool = bag.values().all(n => n >= 0) &&
    r.least.keys().all(item => bag.contains(item) && have(item) >= r.least[item]!) &&
    r.most.keys().all(item => !bag.contains(item) || have(item) <= r.most[item]!)
  fn after(r: Recipe) -> [int: int] {
    var changed = bag
    for item in r.change.keys() {
      changed[item] += r.change[item]!
      if changed[item] == 0 { changed -= [item] }
    }
    if let item = r.spills { changed.without(item) } else { changed }
  }
  action make { for r in RECIPES; requires can_make(r); effects bag = after(r); cost r.price }
)";
  }
  if (form == Form::Table) {
    return R"(
  fn can_make(r: Recipe) -> bool {
    for item in r.least.keys() { if have(item) < r.least[item]! { return false } }
    return r.most.keys().all(item => have(item) <= r.most[item]!)
  }
  fn after(r: Recipe) -> [int: int] {
    var changed = bag
    for item in r.change.keys() { changed[item] += r.change[item]! }
    if let item = r.spills { changed[item] = 0 }
    return changed
  }
  action make { for r in RECIPES; requires can_make(r); effects bag = after(r); cost r.price }
)";
  }
  std::string text;
  for (const Recipe& recipe : economy.recipes) {
    std::vector<std::string> effects;
    for (const auto& [item, amount] : recipe.change)
      effects.push_back(
          fmt::format("{} {}= {}", place_of(form, item), amount < 0 ? '-' : '+', std::abs(amount)));
    if (recipe.spills) effects.push_back(place_of(form, *recipe.spills) + " = 0");
    text +=
        fmt::format("  action a{} {{ requires {}; effects {}; cost {} }}\n", &recipe - economy.recipes.data(),
                    conditions_text(form, recipe.least, recipe.most), fmt::join(effects, ", "), recipe.cost);
  }
  return text;
}

std::string stock_text(Form form, const Stock& stock, const char* format) {
  std::vector<std::string> parts;
  for (size_t item = 0; item < stock.size(); ++item) {
    if (form == Form::SparseTable && stock[item] == 0) continue;
    parts.push_back(fmt::format(fmt::runtime(format), item, stock[item], form == Form::Floats ? ".0" : ""));
  }
  return fmt::format("{}", fmt::join(parts, ""));
}

std::string script_of(const Economy& economy, Form form) {
  std::string text;
  const std::string vars = stock_text(form, Stock(economy.items), "var v{} = {}{}; ");
  if (form == Form::Struct)
    text += fmt::format("struct Bag {{ {} }}\n", stock_text(form, Stock(economy.items), "v{0}: int = {1}; "));
  if (form >= Form::Table) {
    text +=
        "struct Recipe { least: [int: int]; most: [int: int]; change: [int: int]; spills: int?; price: int "
        "}\nconst RECIPES = [\n";
    for (const Recipe& recipe : economy.recipes) {
      text += fmt::format("  Recipe {{ least: {}, most: {}, change: {}, spills: {}, price: {} }},\n",
                          map_text(recipe.least), map_text(recipe.most), map_text(recipe.change),
                          recipe.spills ? std::to_string(*recipe.spills) : "none", recipe.cost);
    }
    text += "]\n";
  }
  text += "cell Crafter {\n  ";
  text += form >= Form::Map      ? "var bag: [int: int]\n  fn have(item: int) -> int = bag[item] ?? 0"
          : form == Form::Struct ? "var bag: Bag"
                                 : vars;
  text += fmt::format("\n  goal done_up {{ wants {} }}\n{}}}\nsetup {{\n",
                      conditions_text(form, economy.wanted, {}), actions_text(economy, form));
  for (const Stock& stock : economy.starts) {
    std::string given = stock_text(form, stock, form >= Form::Map ? "{0}: {1}, " : "v{}: {}{}, ");
    if (given.empty()) given = ":";
    if (form >= Form::Struct)
      given = form == Form::Struct ? "bag: Bag { " + given + " }" : "bag: [" + given + "]";
    text += fmt::format("  print(cost_for(spawn Crafter {{ {} }}, \"done_up\") ?? -1)\n", given);
  }
  return text + "}\n";
}

// -1 where there is no plan.
std::vector<int> planned_costs(const std::string& script) {
  const World world = started(module_of(script.c_str()));
  std::vector<int> costs;
  for (const gai_print& line : world.prints()) costs.push_back(std::stoi(line.text));
  return costs;
}

// Dijkstra's search.
int cheapest_cost(const Economy& economy, const Stock& start) {
  const auto has = [](const Stock& stock, const std::map<size_t, int>& amounts, int sign) {
    return std::ranges::all_of(
        amounts, [&](const auto& entry) { return sign * stock[entry.first] >= sign * entry.second; });
  };
  std::map<Stock, int> costs{{start, 0}};
  std::priority_queue<std::pair<int, Stock>> open;
  for (open.emplace(0, start); !open.empty();) {
    const auto [negated, stock] = open.top();
    open.pop();
    if (-negated > costs.at(stock)) continue;
    if (has(stock, economy.wanted, 1)) return -negated;
    for (const Recipe& recipe : economy.recipes) {
      if (!has(stock, recipe.least, 1) || !has(stock, recipe.most, -1)) continue;
      Stock next = stock;
      for (const auto& [item, amount] : recipe.change) next[item] += amount;
      if (recipe.spills) next[*recipe.spills] = 0;
      const auto [known, is_new] = costs.try_emplace(next, recipe.cost - negated);
      if (!is_new && known->second <= recipe.cost - negated) continue;
      known->second = recipe.cost - negated;
      open.emplace(-known->second, next);
    }
  }
  return -1;
}

// With trade in circles, tools, batches and spills. Each yield has a cap, so the states are few.
Economy random_market(Dice& dice) {
  Economy economy{.items = 4};
  for (int count = dice.between(5, 9); count > 0; --count) {
    Recipe recipe{.cost = dice.between(0, 4)};
    const size_t product = dice.below(economy.items);
    for (size_t item = 0; item < economy.items; ++item) {
      if (item == product || !dice.one_in(3)) continue;
      recipe.least[item] = dice.between(1, 4);
      if (!dice.one_in(4)) recipe.change[item] = -dice.between(1, recipe.least[item]);
      if (dice.one_in(8)) recipe.spills = item;
    }
    recipe.change[product] = dice.between(1, 3);
    recipe.most[product] = dice.between(4, 8);
    economy.recipes.push_back(recipe);
  }
  for (int count = dice.between(1, 3); count > 0; --count)
    economy.wanted[dice.below(economy.items)] = dice.between(3, 8);
  for (int count = 0; count < 6; ++count) {
    Stock& stock = economy.starts.emplace_back();
    for (size_t item = 0; item < economy.items; ++item)
      stock.push_back(dice.one_in(2) ? 0 : dice.between(0, 6));
  }
  return economy;
}

// Each item has one recipe, of items before it. Some of those are tools, which are not used up.
Economy random_tree(Dice& dice) {
  Economy economy{.items = 12};
  const size_t tool = 2 + dice.below(6);
  for (size_t product = 0; product < economy.items; ++product) {
    Recipe recipe{.change = {{product, dice.between(1, 4)}}};
    for (int count = product < 3 ? 0 : dice.between(2, 3); count > 0; --count) {
      const size_t item = product - 1 - dice.below(std::min<size_t>(product, 5));
      recipe.least[item] = item == tool ? 1 : dice.between(1, 4);
      if (item != tool) recipe.change[item] = -recipe.least[item];
    }
    economy.recipes.push_back(recipe);
  }
  economy.wanted[economy.items - 1] = dice.between(1, 5);
  economy.starts.emplace_back(economy.items);
  return economy;
}

int steps_of_tree(const Economy& economy) {
  Stock needed(economy.items);
  for (const auto& [item, amount] : economy.wanted) needed[item] = amount;
  int steps = 0;
  for (size_t product = economy.items; product-- > 0;) {
    const Recipe& recipe = economy.recipes[product];
    const int batches = (needed[product] + recipe.change.at(product) - 1) / recipe.change.at(product);
    steps += batches;
    for (const auto& [item, amount] : recipe.least) {
      if (batches > 0)
        needed[item] = recipe.change.contains(item) ? needed[item] + (batches * amount) : amount;
    }
  }
  return steps;
}

unsigned seeds(unsigned usual) {
  const char* wanted = std::getenv("GAI_SEEDS");
  return wanted != nullptr ? static_cast<unsigned>(std::stoi(wanted)) : usual;
}

TEST(RandomNumbers, MarketsGetTheCostThatASearchOfAllStatesFinds) {
  int plans = 0;
  for (unsigned seed = 0; seed < seeds(24); ++seed) {
    Dice dice(seed);
    const Economy economy = random_market(dice);
    std::vector<int> expected;
    for (const Stock& start : economy.starts) expected.push_back(cheapest_cost(economy, start));
    plans += static_cast<int>(std::ranges::count_if(expected, [](int cost) { return cost > 0; }));
    const std::string script = script_of(economy, static_cast<Form>(seed % kForms));
    ASSERT_EQ(planned_costs(script), expected) << "seed " << seed << "\n" << script;
  }
  EXPECT_GT(plans, 0);
}

TEST(RandomNumbers, CraftingTreesGetCheapestPlansOfUpTo120Steps) {
  for (unsigned seed = 0; seed < seeds(12); ++seed) {
    Dice dice(seed);
    Economy economy = random_tree(dice);
    while (steps_of_tree(economy) < 60 || steps_of_tree(economy) > 120) economy = random_tree(dice);
    const std::string script = script_of(economy, static_cast<Form>(seed % kForms));
    ASSERT_EQ(planned_costs(script), std::vector{steps_of_tree(economy)}) << "seed " << seed << "\n"
                                                                          << script;
  }
}

}  // namespace
}  // namespace gai::test
