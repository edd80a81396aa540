-- What the experiments share: reading the game's state, and steering pad 1 by it.
local game = {}

local OBJECT_SIZE = 0x80
local X, Y, SPEED_X, SPEED_Y, ROLE, FLAGS = 0x00, 0x14, 0x28, 0x2A, 0x34, 0x62
local ATTACKS_UP, CLOCK_STOPPED, SHOT_IN_FLIGHT = 7, 0, 4
local PIXELS = 17 / 65536 -- a frame, for each unit of speed

game.PUCK = 14
game.BLUE_LINE = 88

local function field(object, offset) return memory.read_s16_be(sym.Objects + object * OBJECT_SIZE + offset) end

function game.position(object) return field(object, X), field(object, Y) end
function game.is_goalie(object) return field(object, ROLE) == 0 end
function game.pad_object() return memory.read_s16_be(sym.PadObjects) end
function game.has_puck() return memory.read_s16_be(sym.Carrier) == game.pad_object() end
function game.in_flight() return bit.check(memory.read_u8(sym.PuckFlags), SHOT_IN_FLIGHT) end

function game.live()
  return memory.read_u32_be(sym.VBlankHandler) == sym.GameVBlank
    and not bit.check(memory.read_u8(sym.GameFlags), CLOCK_STOPPED)
end

-- 1 if pad 1's team attacks +y, and -1 if not.
function game.forward()
  return bit.check(memory.read_u8(sym.Objects + game.pad_object() * OBJECT_SIZE + FLAGS), ATTACKS_UP) and 1 or -1
end

-- Holds buttons on pad 1 for some frames.
function game.hold(buttons, frames)
  for _ = 1, frames do
    joypad.set(buttons, 1)
    emu.frameadvance()
  end
end

-- Runs frames until done() holds, with the buttons that steer(frame) returns.
-- Past the limit it fails, with a screenshot and the address that it waited on.
function game.wait(what, address, limit, done, steer)
  for frame = 1, limit do
    if done() then return end
    game.hold(steer and steer(frame) or {}, 1)
  end
  client.screenshot("timed-out.png")
  error(string.format("waited %d frames for %s, watching $%06X; see timed-out.png", limit, what, address), 2)
end

-- Taps Start through whatever screens there are, until play is live.
function game.start()
  game.wait("play to start", sym.GameFlags, 6000, game.live, function(frame)
    return { Start = frame % 150 >= 146 and memory.read_u32_be(sym.VBlankHandler) ~= sym.GameVBlank }
  end)
end

-- The buttons that take pad 1's player to a point, allowing for his glide.
function game.toward(x, y)
  local GLIDE, SLACK = 20, 2 -- frames; pixels
  local me = game.pad_object()
  local dx = x - field(me, X) - field(me, SPEED_X) * PIXELS * GLIDE
  local dy = y - field(me, Y) - field(me, SPEED_Y) * PIXELS * GLIDE
  return { Right = dx > SLACK, Left = dx < -SLACK, Up = dy > SLACK, Down = dy < -SLACK }
end

local function chase() return game.toward(game.position(game.PUCK)) end

-- Gets the puck, and carries it until he is near a point. Players are never
-- put anywhere: the game keeps a sorted list of them, which would go stale.
function game.carry_to(x, y, near)
  game.wait("the puck to be carried there", sym.Carrier, 6000, function()
    local my_x, my_y = game.position(game.pad_object())
    return game.has_puck() and math.abs(my_x - x) <= near and math.abs(my_y - y) <= near
  end, function()
    return game.has_puck() and game.toward(x, y) or chase()
  end)
end

-- Start states hold nearly the same random number, so each trial needs its own.
function game.reseed(seed) memory.write_u32_be(sym.RandomState, seed) end

return game
