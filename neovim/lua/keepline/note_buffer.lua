-- A note as a Markdown buffer named keepline://ID, which `:w` saves.
local say = require('keepline.words')
local server = require('keepline.server')
local ui = require('keepline.ui')
local workspace = require('keepline.workspace')

local M = {}

local SCHEME = 'keepline://'
local namespace = vim.api.nvim_create_namespace('keepline.note')

---What the Markdown does not say: whether the note is archived or outdated, and its links.
local function annotate(buf, note)
  local lines = {}
  local function add(text, highlight)
    table.insert(lines, { { ui.one_line(text), highlight } })
  end
  if note.status ~= 'active' then
    add(say('%s · :Keepline restore', '%s · 恢复：:Keepline restore', note.status), 'DiagnosticWarn')
  end
  if note.outdatedReason then
    add(note.outdatedReason .. ' · :Keepline confirm', 'DiagnosticWarn')
  end
  for _, link in ipairs(note.links or {}) do
    add(('→ %s: %s'):format(link.relation, link.title), 'Comment')
  end
  vim.api.nvim_buf_clear_namespace(buf, namespace, 0, -1)
  vim.api.nvim_buf_set_extmark(buf, namespace, vim.api.nvim_buf_line_count(buf) - 1, 0, { virt_lines = lines })
end

local function fill(buf, folder, result)
  local lines = vim.split(result.markdown:gsub('\n$', ''), '\n')
  if not vim.deep_equal(lines, vim.api.nvim_buf_get_lines(buf, 0, -1, false)) then
    vim.api.nvim_buf_set_lines(buf, 0, -1, false, lines)
  end
  vim.bo[buf].modified = false
  local note = result.note
  vim.b[buf].keepline_note = { id = note.id, version = note.version, base = result.markdown, folder = folder }
  annotate(buf, note)
end

local function find(id)
  return vim.iter(vim.api.nvim_list_bufs()):find(function(buf)
    return vim.api.nvim_buf_get_name(buf) == SCHEME .. id
  end)
end

local function follow_link()
  local column = vim.fn.col('.')
  for first, title, after in vim.api.nvim_get_current_line():gmatch('()%[%[(.-)%]%]()') do
    if first <= column and column < after then
      return vim.cmd.Keepline('links', title)
    end
  end
  vim.cmd.Keepline('links')
end

---@param folder string?
---@param id string
function M.open(folder, id)
  local buf = vim.fn.bufadd(SCHEME .. id)
  if vim.api.nvim_buf_is_loaded(buf) then
    M.reload(id)
  else
    vim.b[buf].keepline_note = { id = id, folder = folder }
    vim.bo[buf].swapfile = false
  end
  local window = vim.fn.bufwinid(buf)
  if window ~= -1 then
    vim.api.nvim_set_current_win(window)
  elseif vim.b.keepline_note and not vim.bo.modified then
    vim.cmd.buffer(buf)
  else
    vim.cmd.sbuffer(buf)
  end
end

function M.read(buf)
  -- A note stays out of swap and undo files, where erasing could not reach it, and its text sets no options.
  for option, value in pairs({ buftype = 'acwrite', swapfile = false, undofile = false, modeline = false }) do
    vim.bo[buf][option] = value
  end
  local folder = workspace.folder(buf)
  local result = server.call_blocking(folder, 'memory_get', { id = vim.api.nvim_buf_get_name(buf):sub(#SCHEME + 1) })
  if not result.ok then
    return ui.report(result)
  end
  local undolevels = vim.bo[buf].undolevels
  vim.bo[buf].undolevels = -1 -- So that `u` cannot empty the note.
  fill(buf, folder, result)
  vim.bo[buf].undolevels = undolevels
  vim.bo[buf].filetype = 'markdown'
  vim.keymap.set('n', 'gf', follow_link, { buffer = buf, desc = "Follow one of the note's links" })
end

---A refusal leaves the buffer modified, so `:wq` loses nothing. `:w!` overrides someone else's newer version.
function M.write(buf)
  local note = vim.b[buf].keepline_note
  if not (note and note.version) then
    return ui.warn(say('memory · not a note; use :Keepline save', '记忆 · 这不是笔记，请用 :Keepline save'))
  end
  local careful = vim.v.cmdbang == 0
  local result = server.call_blocking(note.folder, 'memory_edit', {
    id = note.id,
    markdown = table.concat(vim.api.nvim_buf_get_lines(buf, 0, -1, false), '\n') .. '\n',
    ifVersion = careful and note.version or nil,
    base = careful and note.base or nil, -- So that labels which a language model has added since are kept.
  })
  if result.ok then
    fill(buf, note.folder, result)
  end
  ui.report(result)
end

---Bring a note's buffer up to date, unless it holds unsaved edits.
function M.reload(id)
  local buf = find(id)
  if buf and vim.api.nvim_buf_is_loaded(buf) and not vim.bo[buf].modified then
    local folder = workspace.folder(buf)
    local result = server.call_blocking(folder, 'memory_get', { id = id })
    if result.ok then
      fill(buf, folder, result)
    end
  end
end

---Wipe the buffers of notes that no longer exist.
function M.wipe_erased()
  for _, buf in ipairs(vim.api.nvim_list_bufs()) do
    local note = vim.api.nvim_buf_is_valid(buf) and vim.b[buf].keepline_note
    if note and server.call_blocking(note.folder, 'memory_get', { id = note.id }).code == 'not_found' then
      vim.api.nvim_buf_delete(buf, { force = true })
    end
  end
end

return M
