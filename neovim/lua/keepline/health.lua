local M = {}

local health = vim.health

local function check_program()
  local cmd = vim.lsp.config.keepline.cmd
  if type(cmd) ~= 'table' then
    return true
  end
  local path = vim.fn.exepath(cmd[1])
  if path == '' then
    health.error(cmd[1] .. ' is not on PATH', {
      'Install it as :help keepline-install says.',
      "Or name it: vim.lsp.config('keepline', { cmd = { '/path/to/keepline', 'lsp' } })",
    })
    return false
  end
  health.ok('Program: ' .. path)
  return true
end

local function check_server()
  local folder = require('keepline.workspace').folder()
  local report = require('keepline.server').call_blocking(folder, 'memory_doctor')
  if not report.versions then
    return health.error(report.row, "The server's own errors are in " .. vim.lsp.log.get_filename())
  end
  health.ok(('The server answers: Keepline %s on Python %s'):format(report.versions.keepline, report.versions.python))
  if report.workspace then
    health.ok(('Workspace: %s (%s)'):format(report.workspace.folder, report.workspace.why))
  else
    health.warn('No workspace here, so only global notes', 'Open a file in a repository, or :cd to a project.')
  end
  for _, store in ipairs(report.stores) do
    if store.healthy then
      health.ok(('%s notes: %d, in %s'):format(store.scope, store.notes, store.path))
    end
  end
  for _, problem in ipairs(report.problems) do
    health.warn(problem)
  end
  health.info('Settings: ' .. vim.fs.joinpath(report.folders.config, 'config.toml'))
  health.info(('Logs: %s and %s'):format(report.folders.log, vim.lsp.log.get_filename()))
end

function M.check()
  health.start('Keepline')
  if vim.fn.has('nvim-0.11') == 0 then
    return health.error('Keepline needs Neovim 0.11 or later')
  end
  if require('keepline.server').is_enabled() then
    health.ok('Enabled')
  else
    health.warn('Not enabled, so files get no lenses or code actions', "Add vim.lsp.enable('keepline') to init.lua.")
  end
  if check_program() then
    check_server()
  end
end

return M
