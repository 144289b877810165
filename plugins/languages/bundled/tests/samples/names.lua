local store = require("shop.store")
local find = require("shop.store").find

local Door = setmetatable({}, { __index = Base })

function Door.new(size, ...)
  local door, spare = setmetatable({}, Door), store.spare()
  for _, part in ipairs(door.parts) do part:check() end
  for i = 1, size do print(i) end
  return door
end

function Door:close()
  self.row = find(self.id)
  self:lock()
end

return Door
