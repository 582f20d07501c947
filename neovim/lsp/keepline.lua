---@type vim.lsp.Config
return {
  cmd = { 'keepline', 'lsp' },
  root_dir = function(buf, on_dir)
    on_dir(require('keepline.workspace').folder(buf))
  end,
  -- One server for the whole editor. Further projects join it as workspace folders.
  reuse_client = function(client, config)
    return client.name == config.name and not client:is_stopped()
  end,
  capabilities = {
    experimental = { keepline = { suggestions = true } },
    workspace = { fileOperations = { didRename = true } },
  },
  handlers = {
    ['keepline/suggestion'] = function(_, suggestion)
      require('keepline.suggestions').announce(suggestion)
    end,
    ['keepline/changed'] = function()
      require('keepline.suggestions').refresh()
      require('keepline.lenses').refresh_visible()
    end,
    ['workspace/executeCommand'] = function(err, result, context)
      require('keepline.actions').finished(context.params, require('keepline.server').result(err, result))
    end,
  },
  commands = {
    ['keepline.memory_remember'] = function(command, context)
      require('keepline.actions').remember(command, context.bufnr)
    end,
  },
  on_exit = vim.schedule_wrap(function(_, _, client_id)
    require('keepline.server').abandon_calls(client_id)
  end),
}
