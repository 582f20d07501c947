-- Import, export and erase.
local say = require('keepline.words')
local ui = require('keepline.ui')

local FORMATS = { 'json', 'markdown', 'csv', 'xml' }

---As typed on the command line: `~` and escaped spaces are understood, and nothing is run or globbed.
local function absolute(path)
  return vim.fs.abspath(vim.fs.normalize((path:gsub('\\ ', ' ')), { expand_env = false }))
end

local function found_source(invocation)
  local result = invocation:fetch('memory_import')
  if result and #result.found == 0 then
    return ui.report(result)
  end
  local source = result
    and ui.select(say('Import from', '导入来源'), result.found, function(found)
      return ('%s (%s)'):format(found.path, found.kind)
    end)
  return source and source.path
end

local function import(invocation)
  local path = invocation.text ~= '' and absolute(invocation.text) or found_source(invocation)
  local arguments = { path = path, dryRun = invocation.flags['--dry-run'], scope = invocation:scope() }
  local result = path and invocation:fetch('memory_import', arguments)
  if result then
    ui.page(result.text)
  end
end

local function export(invocation)
  local format, path = invocation:split()
  if format == '' then
    format = ui.select(say('Export as', '导出格式'), FORMATS, tostring)
  end
  if format and path == '' then
    path = ui.input(say('Export to: ', '导出到：'), 'file')
  end
  if not path or path == '' then
    return
  end
  local output = absolute(path)
  local replaces = vim.fn.filereadable(output) == 1
  if not replaces or ui.confirm(say('%s exists.', '%s 已存在。', output), say('Replace it', '覆盖')) then
    invocation:perform('memory_export', { format = format, output = output, scope = invocation:scope() })
  end
end

---@return table? arguments
---@return string? question
local function erasure(invocation)
  if invocation.flags['--all'] then
    local scope = invocation:scope() or 'workspace'
    local place = scope == 'workspace' and invocation.folder or scope
    return { all = true, scope = scope },
      say('Erase every note of %s for good?', '永久抹除 %s 的全部笔记？', place)
  end
  local id = invocation:note_id('all')
  local result = id and invocation:fetch('memory_get', { id = id })
  if result then
    return { id = id },
      say('Erase "%s" and its history for good?', '永久抹除「%s」及其历史？', result.note.title)
  end
end

local function erase(invocation)
  if invocation.flags['--all'] and invocation.text ~= '' then
    return ui.warn(':Keepline erase [--global | --scratch] [--all | ID]')
  end
  local arguments, question = erasure(invocation)
  if arguments and ui.confirm(question, say('Erase', '抹除')) and invocation:perform('memory_erase', arguments) then
    require('keepline.note_buffer').wipe_erased()
  end
end

return {
  import = { run = import, flags = { '--dry-run', '--global' }, takes_path = true },
  export = { run = export, flags = { '--global' }, complete = FORMATS, takes_path = true },
  erase = { run = erase, flags = { '--all', '--global', '--scratch' } },
}
