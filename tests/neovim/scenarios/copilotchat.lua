local t = ...

local chat = require('CopilotChat')
local providers = require('CopilotChat.config').providers
for _, provider in pairs(providers) do
  provider.disabled = true
end

chat.setup({
  model = 'scripted',
  providers = {
    scripted = {
      get_url = function()
        return vim.env.SCRIPTED_MODEL .. '/v1/chat/completions'
      end,
      get_models = function()
        return { { id = 'scripted', name = 'scripted', streaming = true, tools = true } }
      end,
      prepare_input = providers.copilot.prepare_input,
      prepare_output = providers.copilot.prepare_output,
    },
  },
})
require('keepline.adapters.copilotchat').setup({ recall = true })

local shown = require('conversation')(t, function(message)
  chat.ask(message)
  return chat.chat.bufnr
end)
t.lacks(shown, '2525')
