-- cells.gai in Lua: one loop over columns.

local move_towards = require("workloads.geometry").move_towards
local abs, max, min, sqrt = math.abs, math.max, math.min, math.sqrt

---@param columns Column[]
---@param dt number
---@return Step
return function(columns, dt)
  local xs, ys, home_xs, home_ys = columns[1], columns[2], columns[3], columns[4]
  local healths, hungers, energies = columns[5], columns[6], columns[7]

  ---@param iteration integer
  return function(iteration)
    local wolf_x, wolf_y = abs(iteration % 200 - 100), 40
    for i = 1, #xs do
      local x, y, health, hunger, energy = xs[i], ys[i], healths[i], hungers[i], energies[i]
      local dx, dy = x - wolf_x, y - wolf_y
      local wolf_distance = sqrt(dx * dx + dy * dy)
      local is_afraid = wolf_distance < (health < 40 and 30 or 18)
      local is_tired = energy < 25
      local is_hungry = hunger > 60 and not is_tired

      if is_hungry and not is_afraid and (x - 50) ^ 2 + (y - 50) ^ 2 < 25 * 25 then
        hungers[i] = max(hunger - 37.3 * dt, 0)
      else
        local to_x, to_y = home_xs[i], home_ys[i]
        if is_afraid then
          to_x, to_y = x + dx, y + dy
        elseif is_hungry then
          to_x, to_y = 50, 50
        end
        local speed = is_tired and 1 or is_afraid and 6 or 2.5
        xs[i], ys[i] = move_towards(x, y, to_x, to_y, speed * dt)
        hungers[i] = min(hunger + 1.7 * dt, 100)
      end
      energies[i] = is_afraid and max(energy - 9.1 * dt, 0) or min(energy + 2.3 * dt, 100)
      if wolf_distance < 4 then
        healths[i] = max(health - 31.7 * dt, 0)
      elseif not is_hungry then
        healths[i] = min(health + 0.7 * dt, 100)
      end
    end
  end
end
