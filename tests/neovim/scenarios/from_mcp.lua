local t = ...

vim.cmd.edit('app.py')
t.attached()
t.equal(t.call('memory_search', { query = 'mail relay' }).hits, {})

-- The test now uses MCP, while this editor's server runs.
io.write('ready\n')
io.flush()
t.eventually('the assistant finished', function()
  return vim.uv.fs_stat('finished')
end)

t.equal(t.call('memory_search', { query = 'mail relay' }).hits[1].title, 'Mail relay')
vim.cmd.doautocmd('FocusGained')
t.told('worth keeping: "Staging port"')
vim.cmd('Keepline keep')
t.told('saved "Staging port"')
