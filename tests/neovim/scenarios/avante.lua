local t = ...

-- avante renders its own prompts with a Rust library, which a bare checkout lacks. They do not matter here.
if not pcall(require, 'avante_templates') then
  package.loaded.avante_templates = {
    initialize = function() end,
    render = function()
      return 'A prompt.'
    end,
  }
end

require('avante').setup({
  mode = 'legacy',
  provider = 'scripted',
  auto_suggestions_provider = 'scripted',
  memory_summary_provider = 'scripted',
  providers = {
    scripted = {
      __inherited_from = 'openai',
      endpoint = vim.env.SCRIPTED_MODEL .. '/v1',
      model = 'scripted',
      api_key_name = '',
    },
  },
  behaviour = { enable_token_counting = false },
})
require('keepline.adapters.avante').setup({ recall = true })

require('conversation')(t, function(message)
  require('avante.api').ask({ question = message })
  return t.eventually('the sidebar opened', function()
    return vim.tbl_get(require('avante').get() or {}, 'containers', 'result', 'bufnr')
  end)
end)
