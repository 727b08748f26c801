-- life.gai in Lua. Each row is summed with those above and below it, and then three of those sums make a square's.

---@param columns Column[]
---@return Step
return function(columns)
  local side = math.sqrt(#columns[1])
  local sums = {} ---@type table<number, number>
  local spare = {} ---@type Column
  for i = 1, #columns[1] do spare[i] = 0 end

  return function()
    local alive, fresh = columns[1], spare
    for y = 0, side - 1 do
      local above, row, below = (y - 1) % side * side, y * side, (y + 1) % side * side
      for x = 1, side do sums[x] = alive[above + x] + alive[row + x] + alive[below + x] end
      sums[0] = sums[side]
      sums[side + 1] = sums[1]
      for x = 1, side do
        local crowd = sums[x - 1] + sums[x] + sums[x + 1] - alive[row + x]
        -- The lowest bit of 8 shifted so far is 1 just for 3, which saves a branch.
        fresh[row + x] = bit.band(bit.rshift(8, bit.bor(crowd, alive[row + x])), 1)
      end
    end
    columns[1], spare = fresh, alive
  end
end
