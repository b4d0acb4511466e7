-- Run by Lua 5.4 as it starts under gamehost, through LUA_INIT_5_4. It would mix an address into its
-- seed. Earlier versions use the C library's numbers.
local digits = os.getenv("GAMEHOST_PIN_SEED")
if not digits then
    return
end

local seed = 0
for digit in digits:gmatch("%d") do
    seed = seed * 10 + tonumber(digit) -- Wraps around, where tonumber() would round.
end

local randomseed = math.randomseed
randomseed(seed)

-- Seeding again with no number changes nothing, as in C.
function math.randomseed(...)
    if select("#", ...) == 0 then
        return seed, 0
    end
    return randomseed(...)
end
