-- Vectors as pairs of numbers, so that nothing is allocated.

local sqrt = math.sqrt
local geometry = {}

---@param x number
---@param y number
---@param to_x number
---@param to_y number
---@param step number
---@return number x
---@return number y
function geometry.move_towards(x, y, to_x, to_y, step)
  local dx, dy = to_x - x, to_y - y
  local size = sqrt(dx * dx + dy * dy)
  if size <= step then return to_x, to_y end
  local share = step / size
  return x + dx * share, y + dy * share
end

return geometry
