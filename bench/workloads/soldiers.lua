-- soldiers.gai in Lua. Routes and sight come from tables.

local move_towards = require("workloads.geometry").move_towards
local route_table = require("workloads.route_table")
local abs, floor, sqrt = math.abs, math.floor, math.sqrt

local NODE_X = { 3, 1, 0, 0, 3, 6, 3, 6, 5 }
local NODE_Y = { 0, 2, 4, 7, 4, 7, 7, 4, 2 }
local EDGES = { 2, 3, 4, 7, 7, 8, 6, 9, 1 } -- from each node to one other
local PATROL = { 2, 3, 4, 7, 6, 8, 9, 1 }
local SPEED = 2
local CONE_SLOPE = math.tan(math.rad(5))

---@param a integer
---@param b integer
---@return integer?
local function edge_cost(a, b)
  if EDGES[a] ~= b and EDGES[b] ~= a then return nil end
  return floor(sqrt((NODE_X[a] - NODE_X[b]) ^ 2 + (NODE_Y[a] - NODE_Y[b]) ^ 2) * 1e6)
end

local distance, next_step = route_table(10, edge_cost)
local sight = {} ---@type boolean[][]
for a = 1, 9 do
  sight[a] = {}
  for b = 1, 9 do sight[a][b] = a == b or edge_cost(a, b) ~= nil end
end
sight[4][6], sight[6][4] = true, true

---@param x number
---@param y number
---@return integer
local function nearest_node(x, y)
  local nearest, best = 0, math.huge
  for n = 1, 9 do
    local square = (NODE_X[n] - x) ^ 2 + (NODE_Y[n] - y) ^ 2
    if square < best then nearest, best = n, square end
  end
  return nearest
end

---@param columns Column[]
---@param dt number
---@return Step
return function(columns, dt)
  local xs, ys, rot_xs, rot_ys = columns[1], columns[2], columns[3], columns[4]
  local healths, ammos, posts, shoots = columns[5], columns[6], columns[7], columns[8]
  local player_x, player_y = NODE_X[1], NODE_Y[1] ---@type number, number
  local holder = { -1, 0, 0, 0, 0, 0, 0, 0, 0 } -- 0 where a node is free; the door cannot be held
  local tags = {} ---@type table<integer, number>
  local destinations = {} ---@type number[]

  ---@param i integer
  ---@param here integer
  ---@param player_node integer
  ---@return number
  local function destination_of(i, here, player_node)
    local seen, from_here, has_ammo = sight[player_node], distance[here], ammos[i] > 0
    local attacks = has_ammo and healths[i] >= 50
    local shares = has_ammo and not attacks
    local found, best = attacks and here or posts[i], math.huge
    for n = 2, 9 do
      if seen[n] == attacks and n ~= player_node and (shares or holder[n] == 0 or holder[n] == i)
          and from_here[n] < best then
        found, best = n, from_here[n]
      end
    end
    return found
  end

  ---@param iteration integer
  return function(iteration)
    local player_node = nearest_node(player_x, player_y)
    for i = 1, #xs do
      local x, y = xs[i], ys[i]
      local here = nearest_node(x, y)
      destinations[i] = destination_of(i, here, player_node)
      local waypoint = next_step[here][destinations[i]]
      local dx, dy = NODE_X[waypoint] - x, NODE_Y[waypoint] - y
      shoots[i] = 0
      if sight[player_node][here] and ammos[i] > 0 then
        dx, dy = player_x - x, player_y - y
        if abs(rot_xs[i] * dy - rot_ys[i] * dx) <= CONE_SLOPE * (rot_xs[i] * dx + rot_ys[i] * dy) then
          shoots[i], ammos[i] = 1, ammos[i] - 1
        end
      end
      local size = sqrt(dx * dx + dy * dy)
      if size > 0 then rot_xs[i], rot_ys[i] = dx / size, dy / size end
      xs[i], ys[i] = move_towards(x, y, NODE_X[waypoint], NODE_Y[waypoint], SPEED * dt)
    end
    for i = 1, #xs do
      local wanted = destinations[i]
      if holder[wanted] == 0 then
        if tags[i] then holder[tags[i]] = 0 end
        holder[wanted], tags[i] = i, wanted
      end
    end
    local stop = PATROL[floor(iteration / 12) % 8 + 1]
    player_x, player_y = move_towards(player_x, player_y, NODE_X[stop], NODE_Y[stop], 2.9 * dt)
  end
end
