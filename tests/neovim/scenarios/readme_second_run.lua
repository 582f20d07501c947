local t = ...

vim.cmd.edit('app.py')
local client = t.attached()

for query, title in pairs({ ['which package manager?'] = 'Package manager', ['staging port'] = 'Staging port' }) do
  local search = { command = 'keepline.memory_search', arguments = { { query = query } } }
  t.equal(client:request_sync('workspace/executeCommand', search, 60000).result.hits[1].title, title)
end
