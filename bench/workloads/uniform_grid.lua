-- A uniform grid, rebuilt each step by a counting sort. It keeps positions in bin order.

local floor, max, min = math.floor, math.max, math.min

---@class UniformGrid
---@field cell integer[] the cell of each entry
---@field x Column
---@field y Column
---@field found integer[] the entries that `near` found
---@field private radius number
---@field private side integer
---@field private first integer[]
---@field private bin integer[]
local Grid = {}
Grid.__index = Grid

---@param count integer
---@param width number
---@param radius number
---@return UniformGrid
function Grid.new(count, width, radius)
  local side = floor(width / radius) + 1
  local grid = setmetatable(
    { radius = radius, side = side, first = {}, bin = {}, cell = {}, x = {}, y = {}, found = {} }, Grid)
  for i = 1, count do grid.cell[i], grid.x[i], grid.y[i] = 0, 0, 0 end
  return grid
end

---@private
---@param coordinate number
---@return integer
function Grid:line_of(coordinate) return min(max(floor(coordinate / self.radius), 0), self.side - 1) end

---@param xs Column
---@param ys Column
function Grid:rebuild(xs, ys)
  local first, bins, side = self.first, self.bin, self.side
  for bin = 0, side * side + 1 do first[bin] = 0 end
  for i = 1, #xs do
    local bin = self:line_of(ys[i]) * side + self:line_of(xs[i])
    bins[i], first[bin + 2] = bin, first[bin + 2] + 1
  end
  for bin = 1, side * side + 1 do first[bin] = first[bin] + first[bin - 1] end
  for i = 1, #xs do
    local entry = first[bins[i] + 1] + 1
    first[bins[i] + 1] = entry
    self.cell[entry], self.x[entry], self.y[entry] = i, xs[i], ys[i]
  end
end

--- Fills `found` with the other entries within the radius.
---@param entry integer
---@return integer count
function Grid:near(entry)
  local xs, ys, first, found, side = self.x, self.y, self.first, self.found, self.side
  local x, y, reach = xs[entry], ys[entry], self.radius * self.radius
  local column, row = self:line_of(x), self:line_of(y)
  local left, right = max(column - 1, 0), min(column + 1, side - 1)
  local count = 0
  for line = max(row - 1, 0), min(row + 1, side - 1) do
    for other = first[line * side + left] + 1, first[line * side + right + 1] do
      local dx, dy = xs[other] - x, ys[other] - y
      if dx * dx + dy * dy <= reach and other ~= entry then
        count = count + 1
        found[count] = other
      end
    end
  end
  return count
end

return Grid
