-- The digest and todos.
local say = require('keepline.words')
local ui = require('keepline.ui')

local PERIODS = { 'day', 'week', 'month' }

local function digest(invocation)
  local period, date = invocation:split()
  if not vim.list_contains(PERIODS, period) then
    period, date = nil, invocation.text
  end
  local result = invocation:fetch('get_memory_index', { period = period, date = date ~= '' and date or nil })
  if result then
    ui.page(result.text)
  end
end

local function label(todo)
  local overdue = todo.overdue and say(', overdue', '，已逾期') or ''
  return ('[%s] %s (%s %s%s)'):format(
    todo.completedAt and 'x' or ' ',
    todo.content,
    todo.period,
    todo.periodDate,
    overdue
  )
end

local function review(invocation)
  local result = invocation:fetch('list_todos', { includeCompleted = invocation.flags['--all'] })
  if result and #result.todos == 0 then
    return ui.report(result)
  end
  local todo = result and ui.select(result.row, result.todos, label)
  if not todo then
    return
  end
  local function complete()
    invocation:perform('complete_todo', { id = todo.id })
  end
  local function open()
    invocation:open(todo.memoryId)
  end
  ui.menu(todo.content, {
    { say('Mark as done', '标为完成'), complete },
    todo.memoryId and { say('Open its note', '打开笔记'), open },
  })
end

---A todo added from a note's buffer links to that note.
local function add(invocation)
  local date, content = invocation.text:match('^(%d%d%d%d%-%d%d%-%d%d)%s+(.+)')
  invocation:perform('add_todo', {
    content = content or invocation.text,
    period = invocation.flags['--week'] and 'week' or invocation.flags['--month'] and 'month' or nil,
    periodDate = date,
    memoryId = invocation:shown_note(),
  })
end

local function todo(invocation)
  if invocation.text == '' then
    review(invocation)
  else
    add(invocation)
  end
end

return {
  digest = { run = digest, complete = PERIODS },
  todo = { run = todo, flags = { '--week', '--month', '--all' } },
}
