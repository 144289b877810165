local store = require("shop.store")
require "shop.setup"

local LIMIT = 10
local Door = {}
total = 0

--- Closes it.
function Door:close(id)
  local text = "closed"
  local function twice(n) return n * 2 end
  return store.find(twice(id)):save()
end

function Door.parts.open() end

Door.lock = function(id)
  print [[locked]]
end

Door.size = 2

local check = function() end

local handlers = {
  ring = function() end,
  volume = 3,
}

describe("a door", function()
  it("closes", function() end)
end)

return Door
