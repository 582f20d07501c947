-- What a user's configuration may call. See :help keepline-lua.
local M = {}

---The running tool call, or how many suggestions wait; empty otherwise. Holds no stored text and calls no server.
---@return string
function M.statusline()
  return require('keepline.status').text()
end

---Run any operation of the protocol in the current workspace.
---@param operation string
---@param arguments? table
---@param on_result? fun(result: keepline.Result) By default, the row is shown.
function M.call(operation, arguments, on_result)
  local folder = require('keepline.workspace').folder()
  require('keepline.server').call(folder, operation, arguments, on_result or require('keepline.ui').report)
end

---Make anchors follow a file or folder that was renamed outside any buffer.
---@param old_path string
---@param new_path string
function M.renamed(old_path, new_path)
  require('keepline.renames').report(old_path, new_path)
end

return M
