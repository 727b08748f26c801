-- Runs one Lua peer for gai_bench, which talks to it in numbers on stdin and stdout.
--
-- usage: luajit driver.lua BENCH_FOLDER WORKLOAD
--
-- In come dt, the numbers of columns and of cells, and the columns. After that a count above 0 asks for so many
-- steps, and is answered with their CPU time in seconds; 0 asks for the columns.

---@alias Column number[]
---@alias Step fun(iteration: integer)

package.path = arg[1] .. "/?.lua"
-- Branchy loops need more traces than LuaJIT allows by default.
require("jit.opt").start("maxtrace=8000", "maxside=1000", "maxmcode=16384")

---@return number
local function read_number() return (assert(io.read("*n"))) end

local dt, column_count, cell_count = read_number(), read_number(), read_number()
local columns = {} ---@type Column[]
for c = 1, column_count do
  columns[c] = {}
  for i = 1, cell_count do columns[c][i] = read_number() end
end

-- A peer takes the columns. It gives the function that advances them, and perhaps one to call before they are
-- read.
---@type fun(columns: Column[], dt: number): Step, function?
local peer = require("workloads." .. arg[2])
local step, before_reading = peer(columns, dt)
local iteration = 0

for steps in io.stdin:lines("*n") do
  if steps == 0 then
    if before_reading then before_reading() end
    for _, column in ipairs(columns) do io.write(table.concat(column, " "), "\n") end
  else
    local start = os.clock()
    for _ = 1, steps do
      step(iteration)
      iteration = iteration + 1
    end
    io.write(os.clock() - start, "\n")
  end
  io.flush()
end
