-- Types, pastes, completes and corrects in a real editor, and prints the lines that result.
local id = vim.lsp.start_client({ name = "nextword", cmd = vim.fn.json_decode(vim.env.SERVER) })
vim.bo.filetype = "python"
vim.lsp.buf_attach_client(0, id)
local client = vim.lsp.get_client_by_id(id)
assert(vim.wait(300000, function() return client.initialized end))

local function press(keys)
  vim.api.nvim_feedkeys(keys, "nx", false)
end

local function ask(method, params)
  return vim.lsp.buf_request_sync(0, method, params, 300000)[id].result
end

local function complete()
  return ask("textDocument/completion", vim.lsp.util.make_position_params(0, client.offset_encoding)).items
end

vim.o.virtualedit = "onemore"
for key in ("see you tomo"):gmatch(".") do
  press("A" .. key)
end
press("$l")
vim.lsp.util.apply_text_edits({ complete()[1].textEdit }, vim.api.nvim_get_current_buf(), client.offset_encoding)
vim.fn.setreg("a", " dinner 😀 I went to teh")
press('$"ap')
local params = vim.lsp.util.make_range_params(0, client.offset_encoding)
params.context = { diagnostics = {} }
vim.lsp.util.apply_workspace_edit(ask("textDocument/codeAction", params)[1].edit, client.offset_encoding)
press("gg0ll")
local in_code = #complete()

io.stdout:write(vim.fn.json_encode({ vim.api.nvim_get_current_line(), in_code }))
vim.lsp.stop_client(id)
assert(vim.wait(60000, function() return vim.lsp.get_client_by_id(id) == nil end))
