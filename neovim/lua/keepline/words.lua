-- The plugin's own few words. Rows come from the server, already in the user's language.

local function language()
  local config = vim.lsp.config.keepline or {}
  return vim.tbl_get(config, 'settings', 'keepline', 'language')
    or vim.tbl_get(config, 'init_options', 'language')
    or vim.env.LC_ALL
    or vim.env.LC_MESSAGES
    or vim.env.LANG
end

---@param en string
---@param zh string
---@param ... any Values for the format's placeholders.
---@return string
return function(en, zh, ...)
  return (vim.startswith(tostring(language()):lower(), 'zh') and zh or en):format(...)
end
