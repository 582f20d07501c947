-- avante.nvim: call `setup()` after its own.
local bridge = require('keepline.adapters.bridge')

local M = {}

local recalls, original_stream = false, nil
local tools = {} -- Kept, because avante asks for them whenever it counts tokens.
local offer_tools

---avante describes parameters in a list of its own, not in JSON Schema.
local function as_field(name, schema, optional)
  return {
    name = name,
    type = schema.type,
    description = schema.description,
    choices = schema.enum,
    items = schema.items and as_field('item', schema.items),
    optional = optional,
  }
end

---@param tool keepline.Tool
local function as_custom_tool(tool)
  local fields = {}
  for name, schema in vim.spairs(tool.inputSchema.properties or {}) do
    table.insert(fields, as_field(name, schema, not vim.list_contains(tool.inputSchema.required or {}, name)))
  end
  return {
    name = tool.name,
    description = tool.description,
    param = { type = 'table', fields = fields },
    returns = { { name = 'text', description = 'The outcome', type = 'string' } },
    func = function(input, handlers)
      tool.call(input, function(result)
        handlers.on_complete(result.text, nil)
      end)
    end,
  }
end

local function with_recall(request)
  local history = request.history_messages or {}
  local newest = history[#history]
  if not (newest and newest.is_user_submission and type(newest.message.content) == 'string') then
    return request
  end
  -- These messages last for one turn, so the pinned notes go with every turn.
  local context = bridge.recall(newest.message.content, true)
  local messages = vim.list_extend({}, vim.tbl_get(request, 'prompt_opts', 'messages') or {})
  table.insert(messages, context and { role = 'user', content = context, visible = false, is_context = true })
  return vim.tbl_extend('force', request, {
    prompt_opts = vim.tbl_extend('force', request.prompt_opts or {}, { messages = messages }),
  })
end

---@param options? keepline.AdapterOptions
function M.setup(options)
  recalls = options and options.recall or false

  local config = require('avante.config')
  local users_own = config.custom_tools
  if users_own ~= offer_tools then
    offer_tools = function()
      tools = #tools > 0 and tools or vim.tbl_map(as_custom_tool, bridge.tools())
      local others = type(users_own) == 'function' and users_own() or users_own
      return vim.list_extend(vim.list_slice(others), tools)
    end
    config.override({ custom_tools = offer_tools })
  end

  local llm = require('avante.llm')
  original_stream = original_stream or llm.stream
  function llm.stream(request)
    return original_stream(recalls and with_recall(request) or request)
  end
end

return M
