-- Edits main.gai in a headless Neovim, through its own client. Prints "ok", or the step that failed.

local function await(what, condition) assert(vim.wait(60000, condition, 10), "never came: " .. what) end
local function line(number) return vim.api.nvim_buf_get_lines(0, number - 1, number, true)[1] end
local function go_to(number, word) vim.api.nvim_win_set_cursor(0, { number, line(number):find(word, 1, true) - 1 }) end
local function expect(found, wanted) assert(found == wanted, vim.inspect(found) .. " is not " .. vim.inspect(wanted)) end

local function ask(method, extra)
  local params = vim.tbl_extend("force", vim.lsp.util.make_position_params(0, "utf-16"), extra or {})
  local _, response = next(assert(vim.lsp.buf_request_sync(0, "textDocument/" .. method, params, 60000)))
  return assert(response.result, method .. ": " .. vim.inspect(response))
end

local function session()
  vim.cmd("edit main.gai")
  await("the error", function() return #vim.diagnostic.get(0) == 1 end)
  expect(vim.diagnostic.get(0)[1].col, line(2):find("twise", 1, true) - 1)

  vim.api.nvim_buf_set_lines(0, 1, 2, true, { (line(2):gsub("twise", "twice")) })
  await("the end of the error", function() return #vim.diagnostic.get(0) == 0 end)

  go_to(2, "twice")
  expect(ask("hover").contents.value, "```gai\nfn twice(x: int) -> int\n```\n\nDoubles.")
  expect(vim.uri_to_fname(ask("definition").uri), vim.fn.getcwd() .. "/my lib.gai")
  expect(#ask("references", { context = { includeDeclaration = true } }), 2)
  expect(ask("documentSymbol")[1].name, "setup")
  assert(vim.tbl_contains(vim.tbl_map(function(item) return item.label end, ask("completion").items), "twice"))

  vim.lsp.util.apply_workspace_edit(ask("rename", { newName = "doubled" }), "utf-16")
  local edits = ask("formatting", { options = { tabSize = 2, insertSpaces = true } })
  vim.lsp.util.apply_text_edits(edits, vim.api.nvim_get_current_buf(), "utf-16")
  vim.cmd("silent wall")
end

local is_fine, failure = pcall(session)
io.stdout:write(is_fine and "ok" or failure)
vim.cmd("qall!")
