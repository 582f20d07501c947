-- The editor's one server: starting it, and calling operations from any buffer. Every call gets exactly one result.
local say = require('keepline.words')
local workspace = require('keepline.workspace')

local M = {}

---@class keepline.Result
---@field ok boolean
---@field row string One line, for the user.
---@field text string For the model.
---@field code? string Why it was refused; `failed` when the server gave no answer.
---@field [string] any

local PATIENCE_MS = 30 * 1000
local LONG_PATIENCE_MS = 30 * 60 * 1000
local LONG_OPERATIONS = { memory_import = true, memory_export = true, memory_tidy = true, memory_erase = true }

---@type table<fun(result: keepline.Result), integer> The client that each unanswered call waits on.
local unanswered = {}

local function failure(reason)
  local row = say('memory · failed: %s', '记忆 · 失败：%s', reason)
  return { ok = false, code = 'failed', row = row, text = row }
end

local function stopped()
  return failure(
    say('the server stopped; see :checkhealth keepline', '服务器已停止，请看 :checkhealth keepline')
  )
end

-- JSON's null is vim.NIL, which is truthy, on 0.12, and absent on 0.11.
local function without_nulls(value)
  if type(value) == 'table' then
    for key, item in pairs(value) do
      value[key] = without_nulls(item)
    end
  elseif value == vim.NIL then
    return nil
  end
  return value
end

---@return vim.lsp.Client? client
---@return string? problem
local function start(folder)
  local config = vim.deepcopy(vim.lsp.config.keepline)
  for _, client in ipairs(vim.lsp.get_clients({ name = 'keepline' })) do
    if not client:is_stopped() then
      return client
    end
  end
  if type(config.cmd) == 'table' and vim.fn.executable(config.cmd[1]) == 0 then
    return nil,
      say(
        '%s is not on PATH; see :help keepline-install',
        '找不到 %s，请看 :help keepline-install',
        config.cmd[1]
      )
  end
  config.root_dir = folder
  local id = vim.lsp.start(config, { attach = false, reuse_client = config.reuse_client, silent = true })
  return id and vim.lsp.get_client_by_id(id), say('the server did not start', '服务器未能启动')
end

local function when_ready(client, proceed)
  if client.initialized or client:is_stopped() or client.rpc.is_closing() then
    return proceed()
  end
  vim.defer_fn(function()
    when_ready(client, proceed)
  end, 20)
end

---What to send as the workspace outside any project. Left out, it would mean the first open folder.
local function nowhere(client, scope)
  if next(client.workspace_folders or {}) and scope ~= 'global' and scope ~= 'scratch' then
    return vim.fn.getcwd()
  end
end

---@param folder string?
---@param operation string
---@param arguments table?
---@param on_result fun(result: keepline.Result)
function M.call(folder, operation, arguments, on_result)
  local client, problem = start(folder)
  if not client then
    return on_result(failure(problem))
  end

  local deadline
  local function finish(result)
    if unanswered[finish] then
      unanswered[finish] = nil
      vim.fn.timer_stop(deadline)
      on_result(result)
    end
  end
  unanswered[finish] = client.id
  deadline = vim.fn.timer_start(LONG_OPERATIONS[operation] and LONG_PATIENCE_MS or PATIENCE_MS, function()
    finish(failure(say('the server did not answer', '服务器没有回应')))
  end)

  when_ready(client, function()
    M.open_folder(client, folder)
    local argument = vim.tbl_extend('force', vim.empty_dict(), arguments or {})
    argument.workspace = argument.workspace or folder or nowhere(client, argument.scope)
    local params = { command = 'keepline.' .. operation, arguments = { argument } }
    local sent = client:request('workspace/executeCommand', params, function(err, result)
      finish(M.result(err, result))
    end)
    if not sent then
      finish(stopped())
    end
  end)
end

---@async
---@return keepline.Result
function M.await(folder, operation, arguments)
  return require('keepline.task').await(function(done)
    M.call(folder, operation, arguments, done)
  end)
end

---For callers that cannot go on without the answer, such as `:wq`. CTRL-C gives up.
---@return keepline.Result
function M.call_blocking(folder, operation, arguments)
  local answer
  M.call(folder, operation, arguments, function(result)
    answer = result
  end)
  vim.wait(LONG_PATIENCE_MS, function()
    return answer ~= nil
  end, 5)
  return answer or failure(say('interrupted', '已中止'))
end

---@param err lsp.ResponseError?
---@return keepline.Result
function M.result(err, reply)
  return err and failure(err.message) or without_nulls(reply)
end

function M.abandon_calls(client_id)
  for _, finish in ipairs(vim.tbl_keys(unanswered)) do
    if unanswered[finish] == client_id then
      finish(stopped())
    end
  end
end

---@param client vim.lsp.Client
---@param folder string?
function M.open_folder(client, folder)
  local added = folder and { uri = vim.uri_from_fname(folder), name = folder }
  local folders = client.workspace_folders or {}
  if not added or vim.iter(folders):any(function(open)
    return open.uri == added.uri
  end) then
    return
  end
  table.insert(folders, added)
  client.workspace_folders = folders
  client:notify('workspace/didChangeWorkspaceFolders', { event = { added = { added }, removed = {} } })
end

---Send a notification, starting the server if need be.
function M.notify(folder, method, params)
  local client = start(folder)
  if client then
    when_ready(client, function()
      M.open_folder(client, folder)
      client:notify(method, params)
    end)
  end
end

---`vim.lsp.enable` waits for a filetype, which a file such as `Procfile.dev` never gets.
function M.attach_untyped(buf)
  local wanted = workspace.file(buf) and vim.bo[buf].filetype == '' and not vim.lsp.config.keepline.filetypes
  local client = wanted and start(workspace.folder(buf))
  if client then
    vim.lsp.buf_attach_client(buf, client.id)
  end
end

function M.is_enabled()
  if vim.lsp.is_enabled then
    return vim.lsp.is_enabled('keepline')
  end
  return #vim.lsp.get_clients({ name = 'keepline' }) > 0 -- Before 0.11.2.
end

return M
