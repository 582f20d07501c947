-- Neovim maps `K` to hover wherever a server is attached, and ours is in every file. Give it back where no note is.
local M = {}

local NEOVIMS_OWN = 'vim.lsp.buf.hover()'
local HOVER = 'textDocument/hover'
local PATIENCE_MS = 1000

local function has_hover()
  local clients = vim.lsp.get_clients({ bufnr = 0, method = HOVER })
  if #clients ~= 1 or clients[1].name ~= 'keepline' then
    return #clients > 0
  end
  local position = vim.lsp.util.make_position_params(0, clients[1].offset_encoding)
  local reply = clients[1]:request_sync(HOVER, position, PATIENCE_MS, 0)
  return reply ~= nil and type(reply.result) == 'table'
end

local function hover_or_look_up()
  local count = vim.v.count > 0 and vim.v.count or ''
  if has_hover() then
    vim.lsp.buf.hover()
  else
    vim.api.nvim_feedkeys(count .. 'K', 'in', false)
  end
end

---Replace Neovim's mapping, and never the user's.
function M.share_key(buf)
  for _, mapping in ipairs(vim.api.nvim_buf_get_keymap(buf, 'n')) do
    if mapping.lhs == 'K' and mapping.desc == NEOVIMS_OWN then
      vim.keymap.set('n', 'K', hover_or_look_up, { buffer = buf, desc = "Hover, or else 'keywordprg'" })
    end
  end
end

return M
