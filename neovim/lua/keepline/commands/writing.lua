-- Subcommands that make a note: save, remember, and the answer to a suggestion.
local actions = require('keepline.actions')
local say = require('keepline.words')
local server = require('keepline.server')
local ui = require('keepline.ui')

local FLAGS = { '--global', '--scratch', '--pin', '--verbatim' }

---@return table? fields Nil when the range cannot be anchored yet.
local function common_fields(invocation)
  local files = invocation:anchor()
  if files and not actions.is_anchorable(invocation.buf) then
    return nil
  end
  local flags = invocation.flags
  return { files = files, scope = invocation:scope(), pinned = flags['--pin'], verbatim = flags['--verbatim'] }
end

local function given_or_asked(given, prompt)
  local text = vim.trim(given)
  return text ~= '' and text or ui.input(prompt)
end

local function save(invocation)
  local fields = common_fields(invocation)
  if not fields then
    return
  end
  local title, summary = invocation.text:match('^([^|]*)|?(.*)')
  fields.body = invocation:quotation()
  fields.title = given_or_asked(title, say('Title: ', '标题：'))
  fields.summary = fields.title and given_or_asked(summary, say('Summary: ', '摘要：'))
  if fields.summary then
    invocation:perform('memory_write', fields)
  end
end

local function remember(invocation)
  local fields = common_fields(invocation)
  if not fields then
    return
  end
  local text = vim.trim(invocation.text .. '\n\n' .. (invocation:quotation() or ''))
  if text == '' and not fields.files then
    text = ui.input(say('Remember: ', '记住：'))
  end
  if text then
    fields.text = text ~= '' and text or nil
    invocation:perform('memory_remember', fields)
  end
end

local function waiting_suggestion(invocation)
  local pending = invocation:fetch('memory_pending')
  if not pending then
    return nil
  elseif #pending.suggestions == 0 then
    return ui.report(pending)
  end
  local chosen = #pending.suggestions == 1 and pending.suggestions[1]
    or ui.select(pending.row, pending.suggestions, function(suggestion)
      return ('%s | %s'):format(suggestion.title, suggestion.summary)
    end)
  return chosen and chosen.suggestionId
end

local function answer(invocation, operation, id)
  local arguments = { suggestionId = id }
  local result = server.await(invocation.folder, operation, arguments)
  actions.finished({ command = operation, arguments = { arguments } }, result)
end

local function answering_with(operation)
  return function(invocation)
    local id = invocation.text ~= '' and invocation.text or waiting_suggestion(invocation)
    if id then
      answer(invocation, operation, id)
    end
  end
end

---Read the drafts in full before keeping one.
local function pending(invocation)
  local result = invocation:fetch('memory_pending')
  if result and #result.suggestions == 0 then
    ui.report(result)
  elseif result then
    local drafts = vim.tbl_map(function(draft)
      return vim.trim(table.concat({ draft.row, draft.summary, draft.body or '' }, '\n'))
    end, result.suggestions)
    ui.page(table.concat(drafts, '\n\n') .. '\n\n:Keepline keep · :Keepline dismiss')
  end
end

return {
  save = { run = save, flags = FLAGS },
  remember = { run = remember, flags = FLAGS },
  keep = { run = answering_with('memory_keep') },
  dismiss = { run = answering_with('memory_dismiss') },
  pending = { run = pending },
}
