-- `:Keepline tidy`: go through the server's proposals, and take a decision back.
local note_buffer = require('keepline.note_buffer')
local say = require('keepline.words')
local ui = require('keepline.ui')

---@type { folder: string?, proposal: table }[] What was applied or ignored in this editor, oldest first.
local decided = {}

local function label(proposal)
  return ('%s: %s'):format(table.concat(proposal.titles, ' + '), proposal.reason)
end

---@return keepline.Result? report The remaining proposals, unless the user stops here.
local function decide(invocation, proposal)
  local ids = { proposal.proposalId }
  local function deciding(arguments)
    return function()
      local report = invocation:perform('memory_tidy', arguments)
      if report and #report.skipped == 0 then
        table.insert(decided, { folder = invocation.folder, proposal = proposal })
        vim.iter(proposal.ids):each(note_buffer.reload)
      end
      return report
    end
  end
  local function compare()
    for index, id in ipairs(proposal.ids) do
      if index > 1 then
        vim.cmd.vsplit()
      end
      invocation:open(id)
    end
  end
  local function confirm()
    return invocation:perform('memory_confirm', { id = proposal.ids[1] }) and invocation:fetch('memory_tidy')
  end

  local choices = {
    { say('Open', '打开'), compare },
    { say('Apply: %s', '采纳：%s', proposal.action), deciding({ apply = ids }) },
  }
  for index = 2, #proposal.ids do
    local other = say('Apply, but keep "%s" instead', '采纳，但改为保留「%s」', proposal.titles[index])
    table.insert(choices, { other, deciding({ apply = ids, keep = { proposal.ids[index] } }) })
  end
  if #proposal.ids == 1 then
    table.insert(choices, { say('Confirm that it still holds', '确认仍然有效'), confirm })
  end
  table.insert(choices, { say('Ignore, and do not ask again', '忽略，不再提示'), deciding({ ignore = ids }) })
  return ui.menu(label(proposal), choices)
end

local function review(invocation)
  local report = invocation:fetch('memory_tidy')
  if report and #report.proposals == 0 then
    return ui.report(report)
  end
  while report and #report.proposals > 0 do
    local proposal = ui.select(report.row, report.proposals, label)
    report = proposal and decide(invocation, proposal)
  end
end

local function undo(invocation, proposal_id)
  if proposal_id ~= '' then
    return invocation:perform('memory_tidy', { undo = { proposal_id } })
  end
  local last = decided[#decided]
  if not last then
    return ui.warn(
      say('memory · nothing was tidied in this editor', '记忆 · 此编辑器中没有可撤销的整理')
    )
  end
  invocation.folder = last.folder
  if invocation:perform('memory_tidy', { undo = { last.proposal.proposalId } }) then
    table.remove(decided)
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
