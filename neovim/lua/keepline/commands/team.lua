-- Sharing a note with the team, taking it back, and trusting a repository's notes.
local say = require('keepline.words')
local server = require('keepline.server')
local ui = require('keepline.ui')

---@return keepline.Result? planned
---@return true? objection It can be shared only if the user insists.
local function plan(invocation, id)
  local planned = server.await(invocation.folder, 'memory_share', { id = id, dryRun = true })
  if planned.code == 'personal' then
    return invocation:fetch('memory_share', { id = id, dryRun = true, insist = true }), true
  end
  return planned.ok and planned or ui.report(planned)
end

local function share(invocation)
  local note = invocation:note(invocation:meant())
  if not note then
    return
  elseif note.scope == 'team' then
    return invocation:perform('memory_share', { id = note.id })
  end
  local planned, objection = plan(invocation, note.id)
  if not planned then
    return
  end
  local question = say('y shares it, q cancels · %s', 'y 共享，q 取消 · %s', planned.file)
  if objection then
    question = say(
      'It holds personal data · ! shares it anyway, q cancels',
      '其中含有个人信息 · ! 仍然共享，q 取消'
    )
  end
  if ui.approve(question, planned.content, objection and '!' or 'y') then
    local undo = { 'memory_share', { id = note.id, scope = note.scope == 'global' and 'global' or 'workspace' } }
    local result = invocation:fetch('memory_share', { id = note.id, insist = objection })
    if result and result.ignored then
      ui.warn(result.row .. invocation:offer_undo(unpack(undo)))
    elseif result then
      -- The row ends with the file's name, which was just on screen and is not worth a prompt for Enter.
      ui.whisper(result.row, invocation:offer_undo(unpack(undo)))
    end
  end
end

local function unshare(invocation)
  invocation.flags['--team'] = true
  local note = invocation:note(invocation:meant())
  if note and invocation:perform('memory_share', { id = note.id, scope = 'workspace' }) then
    require('keepline.undo').rule_out() -- Sharing it again goes through its preview.
  end
end

local function team(invocation)
  if invocation.text == '' then
    invocation:show('team')
  elseif invocation.text == 'trust' or invocation.text == 'untrust' then
    invocation:perform('memory_team', { trust = invocation.text == 'trust' })
  else
    ui.warn(':Keepline team [trust | untrust]')
  end
end

return {
  share = { run = share, flags = { '--global' } },
  unshare = { run = unshare },
  team = { run = team, complete = { 'trust', 'untrust' } },
}
