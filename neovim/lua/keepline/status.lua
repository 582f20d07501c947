-- What the statusline shows.
local say = require('keepline.words')

local M = {}

local running, waiting = nil, 0

local function changed()
  vim.cmd.redrawstatus({ bang = true })
  vim.api.nvim_exec_autocmds('User', { pattern = 'KeeplineStatus', modeline = false })
end

---@return string
function M.text()
  return running or waiting > 0 and say('memory · %d to keep', '记忆 · %d 条待保留', waiting) or ''
end

---@param row string?
function M.set_running(row)
  running = row
  changed()
end

---@param count integer
function M.set_waiting(count)
  if count ~= waiting then
    waiting = count
    changed()
  end
end

return M
