-- Distances and first steps between all nodes of a small graph. Nodes count from 0.

---@param count integer
---@param edge_cost fun(a: integer, b: integer): number? nil where there is no edge
---@return number[][] distance
---@return integer[][] next_step
return function(count, edge_cost)
  local distance = {} ---@type number[][]
  local next_step = {} ---@type integer[][]
  local last = count - 1
  for a = 0, last do
    distance[a], next_step[a] = {}, {}
    for b = 0, last do distance[a][b] = a == b and 0 or edge_cost(a, b) or math.huge end
  end
  for via = 0, last do
    for a = 0, last do
      for b = 0, last do distance[a][b] = math.min(distance[a][b], distance[a][via] + distance[via][b]) end
    end
  end
  for a = 0, last do
    for b = 0, last do next_step[a][b] = a end
    for via = last, 0, -1 do
      local cost = edge_cost(a, via)
      for b = 0, last do
        if cost and cost + distance[via][b] == distance[a][b] then next_step[a][b] = via end
      end
    end
  end
  return distance, next_step
end
