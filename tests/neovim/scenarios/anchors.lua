local t = ...

local function lens_shows(pattern)
  return t.eventually('a lens like ' .. pattern, function()
    return t.virtual_text('keepline.lenses'):match(pattern)
  end)
end

local function note()
  return t.call('memory_browse', { query = 'retry limit' }).notes[1]
end

vim.cmd.edit('app.py')
local client = t.attached()

vim.fn.append(0, '# unsaved')
vim.cmd('2,3Keepline save Retry limit | Three tries, because the gateway bans a fourth')
t.told('write the file first')
vim.cmd.write()
vim.cmd('2,3Keepline save Retry limit | Three tries, because the gateway bans a fourth')
t.told('saved')
t.equal(note().files, { 'app.py:2-3' })
lens_shows('^2:.*Retry limit')

vim.fn.append(0, { 'import time', '' })
vim.cmd.write()
lens_shows('^4:.*Retry limit')
vim.fn.cursor(4, 1)
local position = vim.lsp.util.make_position_params(0, client.offset_encoding)
t.contains(client:request_sync('textDocument/hover', position, 60000).result.contents.value, 'Retry limit')

-- A copy is no rename until the old file goes.
vim.cmd.saveas('billing.py')
t.equal(#note().files, 1)
vim.cmd('silent !rm app.py')
t.eventually('the anchor followed', function()
  return table.concat(note().files):find('billing.py', 1, true)
end)
vim.lsp.util.rename('billing.py', 'payments.py')
t.eventually('the anchor followed again', function()
  return table.concat(note().files):find('payments.py', 1, true)
end)
t.equal(note().outdated, false)

vim.api.nvim_buf_set_lines(0, 0, -1, false, { 'class Gateway:', '    attempts = 3', '    region = "eu-west"' })
vim.cmd.write()
t.equal(note().outdated, true)
t.answer('Retry limit (outdated)')
vim.cmd('1,2Keepline confirm')
t.told('confirmed')
t.equal(note().outdated, false)
lens_shows('^1:.*Retry limit')

t.answer('Remember this', 'The region is fixed by the hosting contract')
t.type('3G^v$h', 'v')
vim.lsp.buf.code_action()
t.told('saved')
t.equal(vim.fn.mode(), 'n')
lens_shows('3:.*egion')

vim.fn.cursor(1, 1)
t.answer('1: ', 'Forget')
vim.cmd('Keepline here')
t.told('archived "Retry limit"')
lens_shows('^3:')

-- Neovim's own way to run a lens opens the note too.
local lenses = client:request_sync('textDocument/codeLens', { textDocument = { uri = vim.uri_from_bufnr(0) } }, 60000)
client:exec_cmd(lenses.result[1].command)
t.showing('hosting contract')

-- A renamed folder takes along its files that have no buffer.
vim.fn.mkdir('src/deep', 'p')
vim.fn.writefile({ 'a = 1' }, 'src/deep/open.py')
vim.fn.writefile({ 'b = 2' }, 'src/closed.py')
local closed = t.call('memory_save', { title = 'Closed', summary = 'Never opened', files = { 'src/closed.py' } })
vim.cmd.edit('src/deep/open.py')
vim.lsp.util.rename('src', 'lib')
t.eventually('the closed file followed', function()
  return t.call('memory_get', { id = closed.id }).note.files[1] == 'lib/closed.py'
end)
