-- Subcommands that find a note, or act on one.
local Invocation = require('keepline.commands.invocation')
local note_buffer = require('keepline.note_buffer')
local say = require('keepline.words')
local ui = require('keepline.ui')

local SCOPES = { '--global', '--scratch' }

local function search(invocation)
  local query = invocation.text ~= '' and invocation.text or ui.input(say('Search memory: ', '检索记忆：'))
  if query and query ~= '' then
    invocation:open(Invocation.pick(invocation:fetch('memory_browse', { query = query })))
  end
end

local function list(invocation)
  invocation:open(Invocation.pick(invocation:list(invocation.text ~= '' and invocation.text or nil)))
end

local function open(invocation)
  local id = invocation:note_id()
  if id and invocation:fetch('memory_get', { id = id }) then
    invocation:open(id)
  end
end

local function change(invocation, operation, arguments)
  if arguments.id and invocation:perform(operation, arguments) then
    note_buffer.reload(arguments.id)
  end
end

local function forget(invocation)
  change(invocation, 'memory_forget', { id = invocation:note_id() })
end

---@return keepline.Result? archive
local function archived(invocation)
  local notes = {}
  for _, status in ipairs({ 'forgotten', 'expired', 'superseded' }) do
    local result = invocation:list(status)
    if not result then
      return nil
    end
    vim.list_extend(notes, result.notes)
  end
  return { ok = true, row = say('memory · %d archived', '记忆 · 已归档 %d 条', #notes), notes = notes }
end

local function restore(invocation)
  local id = invocation:named_note() or Invocation.pick(archived(invocation))
  change(invocation, 'memory_restore', { id = id })
end

---With a range, the note moves there.
local function confirm(invocation)
  local files = invocation:anchor()
  if not files or require('keepline.actions').is_anchorable(invocation.buf) then
    change(invocation, 'memory_confirm', { id = invocation:note_id(), files = files })
  end
end

local function history(invocation)
  local id = invocation:note_id('all')
  local result = id and invocation:fetch('memory_history', { id = id })
  local chosen = result
    and ui.select(result.row, vim.fn.reverse(result.versions), function(version)
      return ('v%d  %s  %s | %s'):format(version.version, version.updated:sub(1, 10), version.title, version.summary)
    end)
  if not chosen then
    return
  end
  local function show()
    ui.page(chosen.markdown)
  end
  local function bring_back()
    change(invocation, 'memory_restore', { id = id, version = chosen.version })
  end
  ui.menu(
    chosen.title,
    { { say('Show', '查看'), show }, { say('Restore this version', '恢复此版本'), bring_back } }
  )
end

---Follow one of the open note's links: the one with the given title, else the user's pick.
local function links(invocation)
  local id = invocation:shown_note() or Invocation.pick(invocation:list())
  local result = id and invocation:fetch('memory_get', { id = id })
  if not result then
    return
  elseif #result.note.links == 0 then
    return ui.notify(say('memory · this note has no links', '记忆 · 这条笔记没有链接'))
  end
  local link = vim.iter(result.note.links):find(function(candidate)
    return candidate.title:lower() == invocation.text:lower()
  end) or ui.select(result.note.title, result.note.links, function(candidate)
    return ('%s: %s'):format(candidate.relation, candidate.title)
  end)
  invocation:open(link and link.id)
end

---Open, confirm or forget a note that is anchored in this file.
local function here(invocation)
  local notes = require('keepline.lenses').notes_near(invocation.buf, invocation.line)
  if #notes == 0 then
    return ui.notify(say('memory · no notes in this file', '记忆 · 此文件没有笔记'))
  end
  local note = #notes == 1 and notes[1]
    or ui.select(say('Notes in this file', '此文件的笔记'), notes, function(candidate)
      return ('%d: %s'):format(candidate.line, candidate.title)
    end)
  if not note then
    return
  end
  local function show()
    invocation:open(note.id)
  end
  local function changing(operation)
    return function()
      change(invocation, operation, { id = note.id })
    end
  end
  ui.menu(note.title, {
    { say('Open', '打开'), show },
    { say('Confirm that it still holds', '确认仍然有效'), changing('memory_confirm') },
    { say('Forget', '归档'), changing('memory_forget') },
  })
end

return {
  search = { run = search },
  list = {
    run = list,
    flags = SCOPES,
    complete = { 'active', 'overflow', 'forgotten', 'expired', 'superseded', 'all' },
  },
  open = { run = open, flags = SCOPES },
  forget = { run = forget, flags = SCOPES },
  restore = { run = restore, flags = SCOPES },
  confirm = { run = confirm },
  history = { run = history, flags = SCOPES },
  links = { run = links },
  here = { run = here },
}
