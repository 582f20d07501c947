-- What every chat adapter needs: the tools, a safe way to call them for a model, and recall.
local server = require('keepline.server')
local status = require('keepline.status')
local ui = require('keepline.ui')
local workspace = require('keepline.workspace')

local M = {}

---@class keepline.AdapterOptions
---@field recall? boolean Put pinned notes and confident hits in front of the model without its asking.

---@class keepline.Tool
---@field name string
---@field description string
---@field inputSchema table
---@field call fun(input: any, on_result: fun(result: keepline.Result))

local function caller(name, running_row)
  return function(input, on_result)
    local arguments = type(input) == 'table' and not vim.islist(input) and vim.deepcopy(input) or {}
    -- The user chooses these, never the model.
    arguments.workspace, arguments.pinned = nil, nil
    status.set_running(running_row)
    server.call(workspace.folder(), name, arguments, function(result)
      status.set_running(nil)
      on_result(result)
    end)
  end
end

---The enabled toolsets' tools. Without a server there are none, and the chat goes on.
---@return keepline.Tool[]
function M.tools()
  local result = server.call_blocking(workspace.folder(), 'list_tools')
  if not result.ok then
    ui.report(result)
  end
  for _, tool in ipairs(result.tools or {}) do
    tool.call = caller(tool.name, result.running[tool.name])
  end
  return result.tools or {}
end

---@param message string What the user just wrote.
---@param start boolean Whether it opens the chat.
---@return string? context Nil with nothing to say.
function M.recall(message, start)
  local result = server.call_blocking(workspace.folder(), 'memory_recall', { message = message, start = start })
  return result.context ~= '' and result.context or nil
end

return M
