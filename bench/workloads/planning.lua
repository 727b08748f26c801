-- planning.gai in Lua: A* over bit masks, with a binary heap and tables that are never cleared.

local band, bnot, bor, rshift = bit.band, bit.bnot, bit.bor, bit.rshift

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

--- The cheapest last steps towards shelter and food, by which of the two are there.
---@type table<integer, integer>
local ESTIMATE = { [0] = 5, 2, 3, 0 }

local heap = {} ---@type integer[]
local heap_size = 0
local search_count = 0
local seen_in = {} ---@type table<integer, integer>
local cost_to = {} ---@type table<integer, integer>
local parent = {} ---@type table<integer, integer>
local reached_by = {} ---@type table<integer, integer>
for facts = 0, 65535 do seen_in[facts], cost_to[facts], parent[facts], reached_by[facts] = 0, 0, 0, 0 end

--- Ordered by the estimated total, and then by what is left.
---@param facts integer
---@return integer
local function heap_entry(facts)
  local left = ESTIMATE[rshift(facts, 14)]
  return ((cost_to[facts] + left) * 256 + left) * 65536 + facts
end

---@param facts integer
local function push(facts)
  local entry = heap_entry(facts)
  heap_size = heap_size + 1
  local at = heap_size
  while at > 1 and heap[rshift(at, 1)] > entry do heap[at], at = heap[rshift(at, 1)], rshift(at, 1) end
  heap[at] = entry
end

---@return integer
local function pop()
  local top, last, at = heap[1], heap[heap_size], 1
  heap_size = heap_size - 1
  while at * 2 <= heap_size do
    local child = at * 2
    if child < heap_size and heap[child + 1] < heap[child] then child = child + 1 end
    if heap[child] >= last then break end
    heap[at], at = heap[child], child
  end
  heap[at] = last
  return top
end

---@param start integer
---@param plan integer[] takes the steps, last first, and then a 0
---@return integer cost -1 if there is no plan
local function search(start, plan)
  search_count, heap_size = search_count + 1, 0
  seen_in[start], cost_to[start] = search_count, 0
  push(start)
  while heap_size > 0 do
    local entry = pop()
    local facts = band(entry, 65535)
    local cost = cost_to[facts]
    if band(facts, WANTED) == WANTED then
      local length = 1
      while facts ~= start do plan[length], facts, length = reached_by[facts], parent[facts], length + 1 end
      plan[length] = 0
      return cost
    end
    if entry == heap_entry(facts) then
      for a = 1, #ACTIONS do
        local action = ACTIONS[a]
        if band(facts, action.needs + action.sets) == action.needs then
          local after = bor(band(facts, bnot(action.clears)), action.sets)
          if seen_in[after] ~= search_count or cost + action.cost < cost_to[after] then
            seen_in[after], cost_to[after] = search_count, cost + action.cost
            parent[after], reached_by[after] = facts, a
            push(after)
          end
        end
      end
    end
  end
  return -1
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
      if search(facts[i], plans[i]) > 0 then plan_counts[i] = plan_counts[i] + 1 end
      facts[i] = math.floor(deals[i])
      deals[i] = (deals[i] + #deals * STRIDE) % DEALS
    end
  end

  local function before_reading()
    for i = 1, #deals do plan_costs[i] = search(facts[i], {}) end
  end

  return step, before_reading
end
