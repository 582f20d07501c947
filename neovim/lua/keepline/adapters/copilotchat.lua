-- CopilotChat.nvim: call `setup()` after its own.
local bridge = require('keepline.adapters.bridge')

local M = {}

local GROUP = 'keepline'

-- CopilotChat sends the model whatever its buffer holds, and parses that buffer for headers and code blocks.
-- So only rows go into it, and each is swapped for its text on the way out.
local unsent = {} ---@type keepline.Result[]
local texts = {} ---@type table<string, string> By tool call id.
local recalled = {} ---@type table<string, string|false> By the id of the user's message.
local recalls, original_ask = false, nil

local function register_tools()
  local functions = require('CopilotChat.config').functions
  for _, tool in ipairs(bridge.tools()) do
    functions[tool.name] = {
      group = GROUP,
      trusted = true,
      description = tool.description,
      schema = tool.inputSchema,
      resolve = function(input)
        require('CopilotChat.utils').schedule_main()
        local result = require('plenary.async').wrap(tool.call, 2)(input)
        table.insert(unsent, result)
        return { { data = result.row } }
      end,
    }
  end
end

---A function is not told its call's id, so results are matched to the newest messages that show their rows.
local function claim_results(history)
  for message in vim.iter(history):rev() do
    local id, result = message.tool_call_id, unsent[#unsent]
    if id and result and vim.trim(message.content) == result.row then
      texts[id] = table.remove(unsent).text
    end
  end
  unsent = {}
end

local function recall_newest(history)
  local newest = history[#history]
  if recalls and newest and newest.role == 'user' and newest.id and recalled[newest.id] == nil then
    require('CopilotChat.utils').schedule_main()
    recalled[newest.id] = bridge.recall(newest.content, #history == 1) or false
  end
end

local function for_the_model(history)
  claim_results(history)
  recall_newest(history)
  local messages, told = {}, {}
  for _, message in ipairs(history) do
    local context = recalled[message.id]
    if context and not told[context] then
      told[context] = true
      table.insert(messages, { role = 'user', content = context })
    end
    table.insert(messages, vim.tbl_extend('force', message, { content = texts[message.tool_call_id] }))
  end
  return messages
end

---@param options? keepline.AdapterOptions
function M.setup(options)
  recalls = options and options.recall or false

  local config = require('CopilotChat.config')
  local offered = type(config.tools) == 'table' and config.tools or { config.tools }
  if not vim.list_contains(offered, GROUP) then
    config.tools = vim.list_extend({ GROUP }, offered)
  end

  -- Not now, so that starting Neovim waits for no server.
  vim.api.nvim_create_autocmd('FileType', {
    group = vim.api.nvim_create_augroup('keepline.copilotchat', {}),
    pattern = 'copilot-chat',
    callback = register_tools,
  })

  local client = require('CopilotChat.client')
  original_ask = original_ask or client.ask
  function client.ask(self, request)
    return original_ask(self, vim.tbl_extend('force', request, { history = for_the_model(request.history) }))
  end
end

return M
