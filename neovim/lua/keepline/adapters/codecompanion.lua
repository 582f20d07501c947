-- CodeCompanion: `extensions = { keepline = {} }`.
local bridge = require('keepline.adapters.bridge')
local say = require('keepline.words')

local M = {}

local GROUP = 'keepline'

---@param tool keepline.Tool
local function as_chat_tool(tool)
  return {
    name = tool.name,
    description = tool.description,
    schema = {
      type = 'function',
      ['function'] = { name = tool.name, description = tool.description, parameters = tool.inputSchema },
    },
    cmds = {
      function(_, input, handlers)
        tool.call(input, function(result)
          -- A refusal is an answer too: its text tells the model what to do next.
          handlers.output_cb({ status = 'success', data = result })
        end)
      end,
    },
    output = {
      success = function(self, results, meta)
        local result = results[#results]
        meta.tools.chat:add_tool_output(self, result.text, result.row)
      end,
      cancelled = function(self, meta)
        meta.tools.chat:add_tool_output(self, say('memory · cancelled', '记忆 · 已中止'))
      end,
    },
  }
end

local function offer_tools(chat)
  local registered = require('codecompanion.config').interactions.chat.tools
  local names = {}
  for _, tool in ipairs(bridge.tools()) do
    registered[tool.name] = as_chat_tool(tool)
    table.insert(names, tool.name)
  end
  if #names > 0 then
    registered.groups[GROUP] = { description = "The project's memory", tools = names }
    chat.tool_registry:add(GROUP)
  end
end

local function recall(chat, submission)
  local roles = require('codecompanion.config').constants
  local newest = chat.messages[#chat.messages]
  if newest.role ~= roles.USER_ROLE then
    return
  end
  local function holds(field, value)
    return vim.iter(chat.messages):any(function(message)
      return message[field] == value
    end)
  end
  local context = bridge.recall(newest.content, not holds('role', roles.LLM_ROLE))
  if context and not holds('content', context) then
    -- The payload was copied from the history already, so both need it.
    local sent = submission.payload.messages
    table.insert(sent, #sent, { role = sent[#sent].role, content = context })
    local placement = { visible = false, _meta = { index = #chat.messages } }
    chat:add_message({ role = roles.USER_ROLE, content = context }, placement)
  end
end

---@param options? keepline.AdapterOptions
function M.setup(options)
  vim.api.nvim_create_autocmd('User', {
    group = vim.api.nvim_create_augroup('keepline.codecompanion', {}),
    pattern = { 'CodeCompanionChatCreated', 'CodeCompanionChatCleared' },
    callback = function(event)
      local chat = require('codecompanion').buf_get_chat(event.data.bufnr)
      -- An agent reached over ACP brings its own tools, and takes Keepline over MCP.
      if not chat or chat.adapter.type ~= 'http' or chat.opts.tools == 'none' then
        return
      end
      offer_tools(chat)
      if options and options.recall and event.match == 'CodeCompanionChatCreated' then
        chat:add_callback('on_submitted', recall)
      end
    end,
  })
end

return M
