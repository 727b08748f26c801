-- scoring.gai in Lua, over a uniform grid.

local Grid = require("workloads.uniform_grid")
local abs, sqrt = math.abs, math.sqrt

local RANGE = 2
local REACH = { 0.2, 0.6, 1.1 }
local DAMAGE = { 3, 5, 2 }

---@param positions Column
---@param drifts Column
---@param width number
---@param dt number
local function drift_along(positions, drifts, width, dt)
  for i = 1, #positions do
    local at, drift = positions[i], drifts[i]
    positions[i] = at + drift * dt
    if (at < 0 and drift < 0) or (at > width and drift > 0) then drifts[i] = -drift end
  end
end

---@param columns Column[]
---@param dt number
---@return Step
return function(columns, dt)
  local xs, ys, drift_xs, drift_ys = columns[1], columns[2], columns[3], columns[4]
  local healths, victims, dealt = columns[5], columns[6], columns[7]
  local width = sqrt(#xs)
  local grid = Grid.new(#xs, width, RANGE)
  local cell, grid_x, grid_y, found = grid.cell, grid.x, grid.y, grid.found

  return function()
    grid:rebuild(xs, ys)
    for entry = 1, #xs do
      local x, y = grid_x[entry], grid_y[entry]
      local best, victim, weapon = 0.0, 0, 0
      for k = 1, grid:near(entry) do
        local target = found[k]
        local distance = sqrt((grid_x[target] - x) ^ 2 + (grid_y[target] - y) ^ 2)
        local closeness = 1 - distance / RANGE
        local appeal = (0.8 * closeness * closeness + 0.2) * (100 - healths[cell[target]]) * 0.01
        if appeal > best then
          for w = 1, 3 do
            local score = appeal * (1 - abs(distance - REACH[w]) / RANGE)
            if score > best then best, victim, weapon = score, target, w end
          end
        end
      end
      if best > 0 then
        local i = cell[entry]
        victims[i], dealt[i] = cell[victim] - 1, dealt[i] + DAMAGE[weapon]
      end
    end
    drift_along(xs, drift_xs, width, dt)
    drift_along(ys, drift_ys, width, dt)
  end
end
