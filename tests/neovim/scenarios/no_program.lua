local t = ...

vim.lsp.config('keepline', { cmd = { 'no-such-keepline', 'lsp' }, settings = { keepline = { language = 'en' } } })

vim.cmd.edit('file-with-no-type')
vim.cmd.doautocmd('FocusGained')
t.equal(t.messages, {})

vim.cmd('Keepline list')
t.told('memory · failed: no-such-keepline is not on PATH')
t.equal(require('keepline.adapters.bridge').tools(), {})
vim.cmd('checkhealth keepline')
t.showing('no-such-keepline is not on PATH')

vim.lsp.config('keepline', { cmd = { 'false' }, settings = { keepline = { language = 'zh' } } })
vim.cmd('Keepline list')
t.told('记忆 · 失败：服务器已停止')
