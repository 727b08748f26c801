-- routes.gai in Lua, over tables of distances, first steps and sight.

local route_table = require("workloads.route_table")
local abs, floor = math.abs, math.floor

---@type integer[]
local COVER = {
  [0] = 0, 2, 0, 1, 3, 0, 0, 2, 1, 0, 0, 0, 0, 2, 0, 0, 0, 3, 0, 2, 0, 0, 1, 3, 2, 0, 0, 0, 1, 0, 0, 0,
  0, 0, 1, 0, 0, 3, 0, 2, 3, 0, 0, 2, 0, 0, 1, 0, 0, 1, 0, 0, 0, 2, 0, 0, 2, 0, 3, 0, 1, 0, 0, 3,
}
---@type table<integer, integer>
local WALLS = {
  [2] = 3, [10] = 11, [18] = 19, [21] = 29, [22] = 30, [33] = 41, [34] = 42, [44] = 45, [52] = 53, [60] = 61,
}

---@param a integer
---@param b integer
---@return integer columns
---@return integer rows
local function apart(a, b) return abs(a % 8 - b % 8), abs(floor(a / 8) - floor(b / 8)) end

local distance, next_step = route_table(64, function(a, b)
  local columns, rows = apart(a, b)
  return columns + rows == 1 and WALLS[a] ~= b and WALLS[b] ~= a and 1 or nil
end)

local exposed = {} ---@type boolean[][]
for a = 0, 63 do
  exposed[a] = {}
  for b = 0, 63 do exposed[a][b] = math.max(apart(a, b)) <= 1 end
end

---@param columns Column[]
---@return Step
return function(columns)
  local ats, last_stops, wanted_covers, safe_distances = columns[1], columns[2], columns[3], columns[4]

  ---@param iteration integer
  return function(iteration)
    local sniper = floor(iteration / 3) * 11 % 64
    local seen, from_sniper = exposed[sniper], distance[sniper]
    local stops = {} ---@type integer[]
    for n = 0, 63 do
      if COVER[n] > 0 and not seen[n] then stops[#stops + 1] = n end
    end
    for i = 1, #ats do
      local at, last_stop = ats[i], last_stops[i]
      local wanted_cover, safe_distance = wanted_covers[i], safe_distances[i]
      local from_here = distance[at]
      local destination, best = at, math.huge
      for _, n in ipairs(stops) do
        if n ~= last_stop and COVER[n] >= wanted_cover
            and from_sniper[n] >= safe_distance and from_here[n] < best then
          destination, best = n, from_here[n]
        end
      end
      ats[i] = next_step[at][destination]
      if at == destination then last_stops[i] = at end
    end
  end
end
