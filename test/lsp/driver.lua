-- Runs in Neovim. Each line of standard input is a call of one of the actions, and is answered with a line of JSON.
vim.cmd('filetype on')
vim.o.swapfile = false
vim.o.report = 10000
dofile(arg[1])

local PATIENCE_MS = 60000
local notices = {}

vim.notify = function(message) table.insert(notices, message) end
vim.lsp.handlers['window/showMessage'] = function(_, params) vim.notify(params.message) end
vim.lsp.handlers['window/logMessage'] = function(_, params) vim.notify(params.message) end

local function client() return vim.lsp.get_clients({ bufnr = 0 })[1] end

local function await(condition) assert(vim.wait(PATIENCE_MS, condition, 2), 'The server did not answer.') end

-- Waits until the server has dealt with all that was sent, and the editor with the answers.
local function settle()
  client():request_sync('textDocument/documentSymbol', { textDocument = { uri = 'file:///none' } }, PATIENCE_MS, vim.fn.bufnr())
  await(function() return next(client().requests) == nil end)
end

local function place(item)
  return string.format('%s:%d:%d', vim.fn.fnamemodify(item.filename, ':t'), item.lnum, item.col)
end

local actions = {}

function actions.reset()
  vim.cmd('silent! %bwipeout!')
  notices = {}
end

-- Opens a file and, if a text is given, types it in place of the file's. The cursor goes to its "¦".
function actions.open(path, text)
  vim.api.nvim_set_current_buf(vim.fn.bufadd(path))
  await(function() return client() and client().initialized end)
  if text then
    vim.api.nvim_buf_set_lines(0, 0, -1, true, vim.split((text:gsub('¦', '')), '\n'))
    local before = vim.split(vim.split(text, '¦')[1], '\n')
    vim.o.virtualedit = 'onemore'
    vim.api.nvim_win_set_cursor(0, { #before, #before[#before] })
  end
  settle()
end

function actions.text(path)
  return table.concat(vim.api.nvim_buf_get_lines(vim.fn.bufnr(path), 0, -1, true), '\n')
end

function actions.save()
  vim.cmd('silent wall')
  settle()
end

function actions.findings(path)
  settle()
  return vim.tbl_map(function(each)
    return string.format('%d:%d %s', each.lnum + 1, each.col + 1, each.code)
  end, vim.diagnostic.get(vim.fn.bufadd(path)))
end

-- Gives the labels, and inserts the one that is chosen.
function actions.complete(chosen)
  local params = vim.lsp.util.make_position_params(0, client().offset_encoding)
  local answer = client():request_sync('textDocument/completion', params, PATIENCE_MS, vim.fn.bufnr())
  assert(not answer.err, vim.inspect(answer.err))
  return vim.tbl_map(function(item)
    if item.label == chosen then
      vim.lsp.util.apply_text_edits({ item.textEdit }, vim.api.nvim_get_current_buf(), client().offset_encoding)
    end
    return item.label
  end, answer.result)
end

function actions.hover()
  vim.b.lsp_floating_preview = nil
  vim.lsp.buf.hover()
  settle()
  local window = vim.b.lsp_floating_preview
  if not window then return '' end
  local lines = vim.api.nvim_buf_get_lines(vim.api.nvim_win_get_buf(window), 0, -1, true)
  vim.api.nvim_win_close(window, true)
  return table.concat(lines, '\n')
end

function actions.definition()
  vim.lsp.buf.definition()
  settle()
  return place({ filename = vim.api.nvim_buf_get_name(0), lnum = vim.fn.line('.'), col = vim.fn.col('.') })
end

local function listed(ask, describe)
  local items = {}
  ask({ on_list = function(list) items = list.items end })
  settle()
  return vim.tbl_map(describe, items)
end

function actions.references()
  return listed(function(options) vim.lsp.buf.references(nil, options) end, place)
end

function actions.outline()
  return listed(vim.lsp.buf.document_symbol, function(item) return item.text end)
end

function actions.fix()
  vim.lsp.buf.code_action({ apply = true })
  settle()
end

-- Gives what the user is told.
function actions.rename(name)
  notices = {}
  vim.lsp.buf.rename(name)
  settle()
  return notices
end

function actions.notices() return notices end

for line in io.lines() do
  local call = vim.json.decode(line, { luanil = { array = true } })
  local isDone, result = pcall(actions[call[1]], call[2], call[3])
  io.stdout:write(vim.json.encode({ [isDone and 'result' or 'error'] = result }), '\n')
  io.stdout:flush()
end
