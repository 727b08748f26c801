-- flock.gai in Lua, over a uniform grid.

local Grid = require("workloads.uniform_grid")
local max, min, sqrt = math.max, math.min, math.sqrt

local SIGHT, SPEED = 2, 3

---@param columns Column[]
---@param dt number
---@return Step
return function(columns, dt)
  local xs, ys, heading_xs, heading_ys = columns[1], columns[2], columns[3], columns[4]
  local width = sqrt(#xs)
  local grid = Grid.new(#xs, width, SIGHT)
  local cell, grid_x, grid_y, found = grid.cell, grid.x, grid.y, grid.found
  local old_x = {} ---@type Column
  local old_y = {} ---@type Column

  return function()
    grid:rebuild(xs, ys)
    for entry = 1, #xs do old_x[entry], old_y[entry] = heading_xs[cell[entry]], heading_ys[cell[entry]] end

    for entry = 1, #xs do
      local x, y = grid_x[entry], grid_y[entry]
      local steer_x, steer_y = min(max(x, 0), width) - x, min(max(y, 0), width) - y
      local count = grid:near(entry)
      local share = 1 / count
      for k = 1, count do
        local other = found[k]
        local dx, dy = grid_x[other] - x, grid_y[other] - y
        local push = 1 / (dx * dx + dy * dy + 0.1)
        steer_x = steer_x + (dx * 0.5 + old_x[other]) * share - dx * push
        steer_y = steer_y + (dy * 0.5 + old_y[other]) * share - dy * push
      end
      local turned_x, turned_y = old_x[entry] + steer_x * dt, old_y[entry] + steer_y * dt
      local size = sqrt(turned_x * turned_x + turned_y * turned_y)
      local i = cell[entry]
      heading_xs[i], heading_ys[i] = turned_x / size, turned_y / size
      xs[i], ys[i] = x + old_x[entry] * SPEED * dt, y + old_y[entry] * SPEED * dt
    end
  end
end
