-- One use of `:Keepline`. It keeps where it was typed, since a picker may take the focus elsewhere.
local say = require('keepline.words')
local server = require('keepline.server')
local ui = require('keepline.ui')
local workspace = require('keepline.workspace')

---@class keepline.Invocation
---@field text string What follows the subcommand and its flags.
---@field flags table<string, true>
---@field buf integer
---@field line integer
---@field range? { first: integer, last: integer }
---@field folder? string
local Invocation = {}
Invocation.__index = Invocation

local PICKER_SIZE = 1000

---@param command vim.api.keyset.create_user_command.command_args
---@param text string
---@param known_flags string[]
function Invocation.new(command, text, known_flags)
  local flags = {}
  while vim.list_contains(known_flags, text:match('^%S*')) do
    local flag, rest = text:match('^(%S+)%s*(.*)')
    flags[flag], text = true, rest
  end
  return setmetatable({
    text = text,
    flags = flags,
    buf = vim.api.nvim_get_current_buf(),
    line = command.line1,
    range = command.range > 0 and { first = command.line1, last = command.line2 } or nil,
    folder = workspace.folder(),
  }, Invocation)
end

---@return string? scope
function Invocation:scope()
  return self.flags['--global'] and 'global' or self.flags['--scratch'] and 'scratch' or nil
end

---@return string first
---@return string rest
function Invocation:split()
  return self.text:match('^(%S*)%s*(.*)')
end

---Call an operation, and show a refusal.
---@async
---@return keepline.Result? result Nil when refused.
function Invocation:fetch(operation, arguments)
  local result = server.await(self.folder, operation, arguments)
  if result.ok then
    return result
  end
  ui.report(result)
end

---Call an operation, and show its row.
---@async
---@return keepline.Result? result Nil when refused.
function Invocation:perform(operation, arguments)
  local result = self:fetch(operation, arguments)
  if result then
    ui.report(result)
  end
  return result
end

local function label(note)
  local marks = {}
  for _, mark in ipairs({
    note.pinned and say('pinned', '置顶') or false,
    note.outdated and say('outdated', '已过时') or false,
    note.scope ~= 'workspace' and note.scope,
    note.status ~= 'active' and note.status,
  }) do
    table.insert(marks, mark or nil)
  end
  local suffix = #marks > 0 and (' (%s)'):format(table.concat(marks, ', ')) or ''
  return ('%s%s%s | %s'):format(note.weak and '? ' or '', note.title, suffix, note.summary)
end

---@async
---@param result keepline.Result? With `notes`. Its row is the prompt, or all there is to say.
---@return string? id
function Invocation.pick(result)
  if result and #result.notes == 0 then
    ui.report(result)
  elseif result then
    local note = ui.select(result.row, result.notes, label)
    return note and note.id
  end
end

---@async
---@return keepline.Result?
function Invocation:list(status)
  return self:fetch('memory_list', { status = status, scope = self:scope(), limit = PICKER_SIZE })
end

---@return string? id Of the note that the buffer shows.
function Invocation:shown_note()
  return vim.tbl_get(vim.b[self.buf], 'keepline_note', 'id')
end

---@return string? id The one typed, else the one shown.
function Invocation:named_note()
  return self.text ~= '' and self.text or self:shown_note()
end

---The note that a command is about, which the user picks unless it is named.
---@async
---@param status? string Which notes to pick from.
---@return string? id
function Invocation:note_id(status)
  return self:named_note() or Invocation.pick(self:list(status))
end

function Invocation:open(id)
  if id then
    require('keepline.note_buffer').open(self.folder, id)
  end
end

---The range as an anchor, where the buffer is a file.
---@return string[]? files
function Invocation:anchor()
  local path = self.range and workspace.file(self.buf)
  return path and { ('%s:%d-%d'):format(path, self.range.first, self.range.last) }
end

---The range as text, where the buffer is no file: a chat, say.
---@return string?
function Invocation:quotation()
  if self.range and not self:anchor() then
    return table.concat(vim.api.nvim_buf_get_lines(self.buf, self.range.first - 1, self.range.last, false), '\n')
  end
end

return Invocation
