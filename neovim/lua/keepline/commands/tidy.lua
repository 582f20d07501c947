-- `:Keepline tidy`: go through the server's proposals, and take one back.
local note_buffer = require('keepline.note_buffer')
local say = require('keepline.words')
local ui = require('keepline.ui')

---@type { folder: string?, proposal: table }[] What this editor applied, oldest first.
local applied = {}

local function label(proposal)
  return ('%s: %s'):format(table.concat(proposal.titles, ' + '), proposal.reason)
end

---@return boolean? carry_on Whether to offer the remaining proposals.
local function decide(invocation, proposal)
  local function apply()
    local result = invocation:perform('memory_tidy', { apply = { proposal.proposalId } })
    if result then
      table.insert(applied, { folder = invocation.folder, proposal = proposal })
      vim.iter(proposal.ids):each(note_buffer.reload)
    end
    return result ~= nil
  end
  local function ignore()
    return invocation:perform('memory_tidy', { ignore = { proposal.proposalId } }) ~= nil
  end
  local function compare()
    for index, id in ipairs(proposal.ids) do
      if index > 1 then
        vim.cmd.vsplit()
      end
      invocation:open(id)
    end
  end
  return ui.menu(label(proposal), {
    { say('Open the notes', '打开笔记'), compare },
    { say('Apply: %s', '采纳：%s', proposal.action), apply },
    { say('Ignore, and do not ask again', '忽略，不再提示'), ignore },
  })
end

local function review(invocation)
  local report = invocation:fetch('memory_tidy')
  if report and #report.proposals == 0 then
    return ui.report(report)
  end
  while report and #report.proposals > 0 do
    local proposal = ui.select(report.row, report.proposals, label)
    report = proposal and decide(invocation, proposal) and invocation:fetch('memory_tidy')
  end
end

local function undo(invocation, proposal_id)
  if proposal_id ~= '' then
    return invocation:perform('memory_tidy', { undo = { proposal_id } })
  end
  local last = applied[#applied]
  if not last then
    return ui.warn(
      say('memory · nothing was tidied in this editor', '记忆 · 此编辑器中没有可撤销的整理')
    )
  end
  invocation.folder = last.folder
  if invocation:perform('memory_tidy', { undo = { last.proposal.proposalId } }) then
    table.remove(applied)
    vim.iter(last.proposal.ids):each(note_buffer.reload)
  end
end

local function tidy(invocation)
  local verb, rest = invocation:split()
  if verb == '' then
    review(invocation)
  elseif verb == 'undo' then
    undo(invocation, rest)
  elseif verb == 'report' then
    local report = invocation:fetch('memory_tidy')
    return report and ui.page(report.text)
  else
    ui.warn(':Keepline tidy [report | undo]')
  end
end

return { tidy = { run = tidy, complete = { 'report', 'undo' } } }
