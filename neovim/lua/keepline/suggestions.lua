-- Tells the user of each waiting suggestion once, whichever client made it.
local say = require('keepline.words')
local server = require('keepline.server')
local status = require('keepline.status')
local ui = require('keepline.ui')
local workspace = require('keepline.workspace')

local M = {}

local announced = {} ---@type table<string, true>
local settled = {} ---@type table<string, true>
local asking, stale = false, false

---@param suggestion { suggestionId: string, row: string }
function M.announce(suggestion)
  local id = suggestion.suggestionId
  if not announced[id] then
    announced[id] = true
    ui.whisper(suggestion.row, say(' · :Keepline keep', ' · 保留：:Keepline keep'), function()
      return not settled[id]
    end)
  end
end

---Ask what waits in the current workspace. A burst of events, as when a session loads, costs two calls.
function M.refresh()
  if asking then
    stale = true
    return
  end
  asking, stale = true, false
  server.call(workspace.folder(), 'memory_pending', nil, function(result)
    asking = false
    if stale and result.code ~= 'failed' then
      return M.refresh()
    end
    local waiting = result.suggestions or {}
    status.set_waiting(#waiting)
    vim.iter(waiting):each(M.announce)
  end)
end

---@param id string
---@param result keepline.Result Of keeping or dismissing it.
function M.settle(id, result)
  settled[id] = result.ok or nil
  M.refresh()
end

return M
