local t = ...

local function read(path)
  return table.concat(vim.fn.readfile(vim.fs.joinpath(vim.env.REPOSITORY, path)), '\n')
end

local help, manual = read('neovim/doc/keepline.txt'), read('docs/neovim.md')
local subcommands = vim.fn.getcompletion('Keepline ', 'cmdline')
assert(vim.list_contains(subcommands, 'save'))
for _, name in ipairs(subcommands) do
  t.contains(help, ('*:Keepline-%s*'):format(name))
  t.contains(manual, '`' .. name)
end

-- This fails on a duplicate tag.
vim.fn.mkdir('doc')
vim.fn.writefile(vim.split(help, '\n'), 'doc/keepline.txt')
vim.cmd.helptags('doc')
