-- Drives the server from headless Neovim, set up as docs/editors.md says: nvim --clean --headless -n -l neovim.lua FILE
vim.lsp.config('solward', {
  cmd = { 'solward', 'lsp' },
  filetypes = { 'solidity' },
  root_markers = { 'solward.toml', 'foundry.toml', 'package.json', '.git' },
})
vim.lsp.enable('solward')

local function await(what, condition)
  assert(vim.wait(120000, condition, 20), 'timed out waiting for ' .. what)
end

vim.cmd('filetype on')
vim.cmd.edit(arg[1])
local buffer = vim.api.nvim_get_current_buf()
await('a diagnostic', function() return #vim.diagnostic.get(buffer) == 1 end)
local client = vim.lsp.get_clients({ bufnr = buffer })[1]
assert(client.offset_encoding == 'utf-8', 'Neovim offers UTF-8 first')

-- Text that is not ASCII, typed before the statement, must move the diagnostic by its bytes.
local first = vim.diagnostic.get(buffer)[1]
assert(first.code == 'reentrancy' and first.source == 'solward', vim.inspect(first))
local comment = '/* é😀 */ '
vim.api.nvim_buf_set_text(buffer, first.lnum, 0, first.lnum, 0, { comment })
await('the moved diagnostic', function() return vim.diagnostic.get(buffer)[1].user_data.lsp.range.start.character == first.col + #comment end)
vim.api.nvim_win_set_cursor(0, { first.lnum + 1, first.col + #comment })

local at = vim.lsp.util.make_position_params(0, client.offset_encoding)
local hover = client:request_sync('textDocument/hover', at, 10000, buffer).result.contents.value
assert(hover:find('confidence', 1, true), hover)

client:exec_cmd({ command = 'solward.opcodes', arguments = { at } })
await('the opcode listing', function() return vim.api.nvim_buf_get_name(0):find('Vault.withdraw.opcodes', 1, true) ~= nil end)
assert(vim.fn.search('SSTORE') > 0, 'the listing has no SSTORE')
vim.api.nvim_set_current_buf(buffer)
vim.api.nvim_win_set_cursor(0, { first.lnum + 1, first.col + #comment })

vim.lsp.buf.code_action({ apply = true, filter = function(action) return action.isPreferred end })
await('a clean file', function() return #vim.diagnostic.get(buffer) == 0 end)

client:stop()
await('the server to exit', function() return vim.lsp.get_client_by_id(client.id) == nil end)
print('Neovim: ok\n')
