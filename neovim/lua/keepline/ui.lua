-- Messages, prompts and reports. Stored text is only ever shown as text.
local say = require('keepline.words')
local task = require('keepline.task')

local M = {}

---@param text string
function M.one_line(text)
  return (text:gsub('%c+', ' '))
end

local function clip(text, width)
  if vim.fn.strdisplaywidth(text) <= width then
    return text
  end
  local characters = math.max(width - 1, 0)
  while characters > 0 and vim.fn.strdisplaywidth(vim.fn.strcharpart(text, 0, characters)) >= width do
    characters = characters - 1
  end
  return vim.fn.strcharpart(text, 0, characters) .. '…'
end

---@param message string
---@param level? integer
function M.notify(message, level)
  vim.cmd.redraw() -- A second message on top of the last would ask for Enter.
  vim.notify(message, level or vim.log.levels.INFO, { title = 'Keepline' })
end

function M.warn(message)
  M.notify(message, vim.log.levels.WARN)
end

---A line that the user did not ask for: it fits the screen, so needs no Enter, and waits for Normal mode.
---@param line string
---@param hint string Stays whole when the line is clipped.
---@param is_current fun(): boolean
function M.whisper(line, hint, is_current)
  if not vim.list_contains({ 'n', 'nt' }, vim.api.nvim_get_mode().mode) then
    vim.api.nvim_create_autocmd('ModeChanged', {
      pattern = { '*:n' },
      once = true,
      callback = vim.schedule_wrap(function()
        M.whisper(line, hint, is_current)
      end),
    })
  elseif is_current() then
    local room = vim.v.echospace - 1
    M.notify(clip(clip(M.one_line(line), math.max(room - vim.fn.strdisplaywidth(hint), 12)) .. hint, room))
  end
end

---@param result keepline.Result
function M.report(result)
  local broken = result.code == 'failed' or result.code == 'storage'
  local levels = vim.log.levels
  local row = result.row
  if #(result.similar or {}) > 0 then
    row = row .. say(' · like another note; see :Keepline tidy', ' · 与另一条笔记相似，见 :Keepline tidy')
  end
  if #(result.displaced or {}) > 0 then
    row = row .. say(' · %d moved to overflow', ' · %d 条移入溢出区', #result.displaced)
  end
  M.notify(row, result.ok and levels.INFO or broken and levels.ERROR or levels.WARN)
end

---@async
---@return string? answer Nil when cancelled.
function M.input(prompt, completion)
  local answer = task.await(function(done)
    vim.ui.input({ prompt = prompt, completion = completion }, done)
  end)
  return answer and vim.trim(answer)
end

---@async
---@generic T
---@param items T[]
---@param label fun(item: T): string
---@return T?
function M.select(prompt, items, label)
  local function format_item(item)
    return M.one_line(label(item))
  end
  return (
    task.await(function(done)
      vim.ui.select(items, { prompt = M.one_line(prompt), kind = 'keepline', format_item = format_item }, done)
    end)
  )
end

---Offer labelled steps, and take the chosen one.
---@async
---@param choices { [1]: string, [2]: async fun(): any }[]
function M.menu(prompt, choices)
  local choice = M.select(prompt, choices, function(item)
    return item[1]
  end)
  return choice and choice[2]()
end

---@async
---@return boolean
function M.confirm(question, action)
  -- Cancel comes first, so that a stray Enter in a picker does no harm.
  return M.select(question, { say('Cancel', '取消'), action }, tostring) == action
end

---Show a report in a split that `q` closes.
---@param text string
function M.page(text)
  local lines = vim.split(text, '\n')
  local buf = vim.api.nvim_create_buf(false, true)
  vim.api.nvim_buf_set_lines(buf, 0, -1, false, lines)
  vim.bo[buf].bufhidden = 'wipe'
  vim.bo[buf].modifiable = false
  vim.bo[buf].filetype = 'keepline'
  local height = math.min(#lines + 2, math.floor(vim.o.lines / 2))
  local window = vim.api.nvim_open_win(buf, true, { split = 'below', win = -1, height = height })
  vim.wo[window][0].linebreak = true
  vim.keymap.set('n', 'q', '<Cmd>close<CR>', { buffer = buf, nowait = true })
  vim.cmd.redraw()
end

return M
