-- Neovim sends no workspace/didRenameFiles, so renames are inferred from buffers that change their name.
local server = require('keepline.server')
local workspace = require('keepline.workspace')

local M = {}

local former_names = {} ---@type table<integer, string?>
-- `:saveas` only copies. It becomes a rename if the old file then goes.
local moves = {} ---@type table<string, string>

---A file whose folder went with it stands for the whole folder, most of which has no buffer.
local function widened(old_path, new_path)
  local old_folder = vim.fs.dirname(old_path)
  if vim.fs.basename(old_path) == vim.fs.basename(new_path) and not vim.uv.fs_stat(old_folder) then
    return widened(old_folder, vim.fs.dirname(new_path))
  end
  return old_path, new_path
end

local function report_finished_moves()
  for old_path, new_path in pairs(moves) do
    if not vim.uv.fs_stat(old_path) and vim.uv.fs_stat(new_path) then
      moves[old_path] = nil
      M.report(widened(old_path, new_path))
    end
  end
end

---@param event vim.api.keyset.create_autocmd.callback_args
function M.observe(event)
  local buf = event.buf
  if event.event == 'BufFilePre' then
    former_names[buf] = vim.api.nvim_buf_is_loaded(buf) and workspace.file(buf) or nil
  elseif event.event == 'BufFilePost' and former_names[buf] then
    moves[former_names[buf]] = workspace.file(buf)
    former_names[buf] = nil
  end
  if next(moves) then
    vim.schedule(report_finished_moves)
  end
end

function M.report(old_path, new_path)
  local file = {
    oldUri = vim.uri_from_fname(vim.fs.abspath(old_path)),
    newUri = vim.uri_from_fname(vim.fs.abspath(new_path)),
  }
  server.notify(workspace.folder(), 'workspace/didRenameFiles', { files = { file } })
end

return M
