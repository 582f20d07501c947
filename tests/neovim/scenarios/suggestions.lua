local t = ...
local statusline = require('keepline').statusline

local function suggest(title)
  t.equal(t.call('memory_suggest', { title = title, summary = 'Something about ' .. title }).asked, true)
end

local function status_becomes(text)
  t.eventually('the status ' .. text, function()
    return statusline() == text
  end)
end

vim.cmd.edit('app.py')
t.attached()

-- While the user types, only the statusline tells. The line comes afterwards, once, and fits the screen.
t.type('A', 'i')
suggest(('A long title 很长的标题 '):rep(5))
status_becomes('memory · 1 to keep')
t.equal(t.messages, {})
t.type('<Esc>', 'n')
local line = t.told('worth keeping: "A long title')
t.contains(line, ':Keepline keep')
assert(vim.fn.strdisplaywidth(line) <= vim.v.echospace, 'the line would need Enter')
vim.cmd.doautocmd('FocusGained')
t.equal(t.titles(), {})
t.equal(t.messages, { line })

vim.keymap.set('n', 'gK', '<Plug>(keepline-keep)')
t.type('gK', 'n')
t.told('saved "A long title')
status_becomes('')

suggest('Staging port')
t.answer('Keep "Staging port"')
vim.lsp.buf.code_action()
t.told('saved "Staging port"')

suggest('Lint order')
vim.cmd('Keepline pending')
t.showing('Something about Lint order')
vim.cmd('Keepline dismiss')
t.told('dismissed')
status_becomes('')
t.equal(#t.titles({ status = 'all' }), 2)
