local t = ...

require('codecompanion').setup({
  adapters = {
    http = {
      scripted = function()
        return require('codecompanion.adapters').extend('openai_compatible', {
          env = { url = vim.env.SCRIPTED_MODEL, api_key = 'HOME' },
          schema = { model = { default = 'scripted', choices = { 'scripted' } } },
        })
      end,
    },
  },
  interactions = {
    background = { adapter = 'scripted' },
    chat = { adapter = 'scripted' },
    cmd = { adapter = 'scripted' },
    inline = { adapter = 'scripted' },
  },
  rules = { opts = { chat = { enabled = false } } },
  extensions = { keepline = { opts = { recall = true } } },
})

local shown = require('conversation')(t, function(message)
  local chat = require('codecompanion').chat()
  vim.api.nvim_buf_set_lines(chat.bufnr, -1, -1, false, { message })
  chat:submit()
  return chat.bufnr
end)
t.lacks(shown, '2525')

local chat = require('codecompanion').last_chat()
chat:clear()
t.equal(chat.tool_registry.in_use.memory_save, true)
