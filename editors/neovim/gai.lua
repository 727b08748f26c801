-- Gives .gai files a file type, and one `gai lsp` for all of them. Works from Neovim 0.7 on.

---@type integer?
local client

vim.api.nvim_create_autocmd({ "BufRead", "BufNewFile" }, { pattern = "*.gai", command = "setlocal filetype=gai" })
vim.api.nvim_create_autocmd("FileType", {
  pattern = "gai",
  callback = function()
    vim.cmd([[setlocal expandtab shiftwidth=2 commentstring=//\ %s omnifunc=v:lua.vim.lsp.omnifunc]])
    local config = { name = "gai", cmd = { "gai", "lsp" }, root_dir = vim.fn.getcwd() }
    if vim.lsp.start then
      vim.lsp.start(config)
    else
      client = client or vim.lsp.start_client(config)
      vim.lsp.buf_attach_client(0, client)
    end
  end,
})
