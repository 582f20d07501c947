-- Lets a command be written as plain steps, while each call and prompt leaves the editor free.
local M = {}

local function resume(thread, ...)
  local ok, problem = coroutine.resume(thread, ...)
  if not ok then
    error(debug.traceback(thread, problem), 0)
  end
end

---@param steps async fun(...)
function M.run(steps, ...)
  resume(coroutine.create(steps), ...)
end

---@async
---@param start fun(done: fun(...))
---@return any ... Whatever `done` was given.
function M.await(start)
  local thread = coroutine.running()
  -- Scheduled, because the built-in prompts call back before they return.
  start(vim.schedule_wrap(function(...)
    resume(thread, ...)
  end))
  return coroutine.yield()
end

return M
