-- life.gai in Lua, over a graph's neighbour lists.

---@param columns Column[]
---@return Step
return function(columns)
  local count = #columns[1]
  local side = math.sqrt(count)
  local first = { 1 } ---@type integer[]
  local neighbours = {} ---@type number[]
  local spare = {} ---@type Column
  for n = 0, count - 1 do
    for dy = -1, 1 do
      for dx = -1, 1 do
        if dx ~= 0 or dy ~= 0 then
          neighbours[#neighbours + 1] = (math.floor(n / side) + dy) % side * side + (n + dx) % side + 1
        end
      end
    end
    first[n + 2], spare[n + 1] = #neighbours + 1, 0
  end

  return function()
    local alive, fresh = columns[1], spare
    for i = 1, count do
      local crowd = 0
      for k = first[i], first[i + 1] - 1 do crowd = crowd + alive[neighbours[k]] end
      fresh[i] = bit.bor(crowd, alive[i]) == 3 and 1 or 0
    end
    columns[1], spare = fresh, alive
  end
end
