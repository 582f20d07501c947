-- The loop that every chat plugin must manage: a message, the model's tool calls, their rows, and Keep.

---@param send fun(message: string): integer Sends a message in a new chat, and gives the chat's buffer.
return function(t, send)
  vim.cmd.edit('app.py')
  t.attached()
  t.call('memory_write', { title = 'Package manager', summary = 'pnpm, never npm', pinned = true })
  t.call('memory_write', { title = 'Mail relay', summary = 'The mail relay listens on port 2525' })

  local chat = send('add lodash')
  t.eventually('the model had the last word', function()
    return t.text(chat):find('All done.', 1, true)
  end)
  t.contains(t.text(chat), 'memory · 1 hit')
  t.contains(t.text(chat), 'worth keeping: "Staging port"')

  t.type('<C-\\><C-n>', 'n')
  t.told('worth keeping: "Staging port"')
  t.equal(t.titles(), { 'Mail relay', 'Package manager' })
  vim.cmd('Keepline keep')
  t.told('saved "Staging port"')
  return t.text(chat)
end
