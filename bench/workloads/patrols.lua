-- patrols.gai in Lua: a coroutine for each guard. It yields the iteration in which it wants to go on.

local move_towards = require("workloads.geometry").move_towards
local yield = coroutine.yield
local ITERATIONS_IN_A_SECOND = 10

---@param columns Column[]
---@param dt number
---@return Step
return function(columns, dt)
  local xs, ys, pauses, laps = columns[1], columns[2], columns[7], columns[8]
  local now = 0

  ---@param i integer
  ---@param x number
  ---@param y number
  ---@param speed number
  ---@param deadline number
  local function walk(i, x, y, speed, deadline)
    while xs[i] ~= x or ys[i] ~= y do
      xs[i], ys[i] = move_towards(xs[i], ys[i], x, y, speed * dt)
      if now >= deadline then break end
      yield(0)
    end
    yield(0)
  end

  ---@param i integer
  local function patrol(i)
    while true do
      walk(i, columns[5][i], columns[6][i], 2, now + 4 * ITERATIONS_IN_A_SECOND)
      yield(now + pauses[i] * ITERATIONS_IN_A_SECOND)
      walk(i, columns[3][i], columns[4][i], 1.5, math.huge)
      laps[i] = laps[i] + 1
      yield(now + 2 * ITERATIONS_IN_A_SECOND)
    end
  end

  local guards = {} ---@type (fun(i: integer): integer)[]
  local wakes = {} ---@type integer[]
  for i = 1, #xs do guards[i], wakes[i] = coroutine.wrap(patrol), 0 end

  ---@param iteration integer
  return function(iteration)
    now = iteration
    for i = 1, #guards do
      if now >= wakes[i] then wakes[i] = guards[i](i) end
    end
  end
end
