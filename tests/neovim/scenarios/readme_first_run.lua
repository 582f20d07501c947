local t = ...

vim.cmd.edit('app.py')
local client = t.attached()

local function run(operation, arguments)
  client:exec_cmd({ command = 'keepline.' .. operation, arguments = { arguments } }, {}, function(_, result)
    vim.notify(result.row)
  end)
end

run('memory_save', { title = 'Package manager', summary = 'pnpm 9 through corepack' })
t.told('memory · saved "Package manager"')

run('memory_suggest', { title = 'Staging port', summary = 'Staging listens on 8443' })
t.eventually('the server showed the suggestion', function()
  return table.concat(t.messages, '\n'):match('LSP[^\n]*worth keeping: "Staging port"')
    or vim.fn.execute('messages'):match('LSP[^\n]*worth keeping: "Staging port"')
end)

t.answer('Keep "Staging port"')
vim.lsp.buf.code_action()
t.eventually('the suggestion was kept', function()
  local pending = { command = 'keepline.memory_pending', arguments = { vim.empty_dict() } }
  return #client:request_sync('workspace/executeCommand', pending, 60000).result.suggestions == 0
end)
