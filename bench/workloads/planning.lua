-- planning.gai in Lua. Plans are read off a table of the exact cost from each state, as in planning.cpp.

local band, bnot, bor = bit.band, bit.bnot, bit.bor

local AXE, PICK, WOOD, ORE, COAL, IRON, PLANKS, NAILS = 1, 2, 4, 8, 16, 32, 64, 128
local GRAIN, FLOUR, WATER, COIN, FIRE, RESTED, SHELTERED, FED = 256, 512, 1024, 2048, 4096, 8192, 16384, 32768
local WANTED = SHELTERED + FED
local DEALS, STRIDE = 16384, 10007

---@type { needs: integer, sets: integer, clears: integer, cost: integer }[]
local ACTIONS = {
  { needs = RESTED, sets = COIN, clears = RESTED, cost = 3 },
  { needs = 0, sets = RESTED, clears = 0, cost = 4 },
  { needs = COIN, sets = AXE, clears = COIN, cost = 1 },
  { needs = COIN, sets = PICK, clears = COIN, cost = 1 },
  { needs = AXE, sets = WOOD, clears = 0, cost = 2 },
  { needs = 0, sets = WOOD, clears = 0, cost = 7 },
  { needs = PICK, sets = ORE, clears = 0, cost = 3 },
  { needs = PICK, sets = COAL, clears = 0, cost = 2 },
  { needs = WOOD, sets = FIRE, clears = WOOD, cost = 1 },
  { needs = COAL, sets = FIRE, clears = COAL, cost = 1 },
  { needs = ORE + FIRE, sets = IRON, clears = ORE, cost = 2 },
  { needs = IRON, sets = NAILS, clears = IRON, cost = 2 },
  { needs = COIN, sets = NAILS, clears = COIN, cost = 3 },
  { needs = WOOD + AXE, sets = PLANKS, clears = WOOD, cost = 2 },
  { needs = IRON, sets = COIN, clears = IRON, cost = 1 },
  { needs = WOOD, sets = COIN, clears = WOOD, cost = 2 },
  { needs = RESTED, sets = GRAIN, clears = RESTED, cost = 3 },
  { needs = GRAIN, sets = FLOUR, clears = GRAIN, cost = 2 },
  { needs = 0, sets = WATER, clears = 0, cost = 1 },
  { needs = FLOUR + WATER + FIRE, sets = FED, clears = FLOUR + WATER, cost = 2 },
  { needs = GRAIN + WATER, sets = FED, clears = GRAIN + WATER, cost = 3 },
  { needs = COIN, sets = FED, clears = COIN, cost = 5 },
  { needs = PLANKS + NAILS, sets = SHELTERED, clears = PLANKS + NAILS, cost = 3 },
  { needs = WOOD + RESTED, sets = SHELTERED, clears = WOOD + RESTED, cost = 6 },
}

local cost_from = {} ---@type table<integer, number>
local first_step = {} ---@type table<integer, integer>

---@param facts integer
---@param a integer
---@return integer
local function after(facts, a) return bor(band(facts, bnot(ACTIONS[a].clears)), ACTIONS[a].sets) end

for facts = 0, 65535 do cost_from[facts], first_step[facts] = band(facts, WANTED) == WANTED and 0 or math.huge, 0 end
repeat
  local has_changed = false
  for facts = 65535, 0, -1 do
    for a, action in ipairs(ACTIONS) do
      local total = action.cost + cost_from[after(facts, a)]
      if band(facts, action.needs) == action.needs and total < cost_from[facts] then
        cost_from[facts], first_step[facts], has_changed = total, a, true
      end
    end
  end
until not has_changed

---@param facts integer
---@param plan integer[] takes the steps, and then a 0
---@return integer length
local function find_plan(facts, plan)
  local length = 0
  while first_step[facts] ~= 0 do
    length = length + 1
    plan[length], facts = first_step[facts], after(facts, first_step[facts])
  end
  plan[length + 1] = 0
  return length
end

---@param columns Column[]
---@return Step
---@return fun() before_reading
return function(columns)
  local deals, plan_counts, plan_costs = columns[1], columns[2], columns[3]
  local facts = {} ---@type integer[]
  local plans = {} ---@type integer[][]
  for i = 1, #deals do facts[i], plans[i] = 0, {} end

  local function step()
    for i = 1, #deals do
      if find_plan(facts[i], plans[i]) > 0 then plan_counts[i] = plan_counts[i] + 1 end
      facts[i] = math.floor(deals[i])
      deals[i] = (deals[i] + #deals * STRIDE) % DEALS
    end
  end

  local function before_reading()
    for i = 1, #deals do plan_costs[i] = cost_from[facts[i]] end
  end

  return step, before_reading
end
