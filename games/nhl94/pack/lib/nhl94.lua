-- What the bots share: reading the game's state, and steering it by that state, from power-on.
-- Nothing here depends on how long a screen takes, or on the ROM being a stand-in.
local game = {}

local OBJECT_SIZE = 0x80
local X, Y, SPEED_X, SPEED_Y, ROLE, FLAGS, STATE, JERSEY = 0x00, 0x14, 0x28, 0x2A, 0x34, 0x62, 0x63, 0x6F
local ATTACKS_UP, FIGHTING = 7, 0                                     -- bits of an object
local CLOCK_STOPPED, HIGHLIGHT, PAUSED, SHOT_IN_FLIGHT = 0, 4, 0, 4   -- bits of the game's flags
local ATTEMPT, DRAWING = 2, 2                                         -- of AttemptFlags, and of VideoFlags
local GAME_OVER = 4                                                   -- a period
local PIXELS = 17 / 65536                                             -- a frame, for each unit of speed

game.PUCK, game.TEAM_OBJECTS = 14, 6
game.BLUE_LINE, game.GOAL_LINE = 88, 264
game.DEMO, game.HOME, game.VISITOR, game.TEAMMATES = 0, 1, 2, 3       -- values of the menu's Players
game.SHOOTOUT = 4                                                     -- of its Play Mode

-- The pad's keys for each direction, from +y clockwise.
game.KEYS = {
  [0] = { Up = true }, { Up = true, Right = true }, { Right = true }, { Down = true, Right = true },
  { Down = true }, { Down = true, Left = true }, { Left = true }, { Up = true, Left = true }, {},
}

-- Reading.

local function flag(address, number) return bit.check(memory.read_u8(address), number) end
function game.address(object) return sym.Objects + object * OBJECT_SIZE end
local function field(object, offset) return memory.read_s16_be(game.address(object) + offset) end

function game.position(object) return field(object, X), field(object, Y) end
function game.velocity(object) return field(object, SPEED_X) * PIXELS, field(object, SPEED_Y) * PIXELS end
function game.is_goalie(object) return field(object, ROLE) == 0 end
function game.is_fighting(object) return flag(game.address(object) + STATE, FIGHTING) end
function game.jersey(object) return tonumber(string.format("%x", memory.read_u8(game.address(object) + JERSEY))) end
function game.side(object) return object < game.TEAM_OBJECTS and game.HOME or game.VISITOR end
-- 1 if a player attacks +y, and -1 if not.
function game.forward(object) return flag(game.address(object) + FLAGS, ATTACKS_UP) and 1 or -1 end

function game.distance(a, b)
  return math.sqrt((field(a, X) - field(b, X)) ^ 2 + (field(a, Y) - field(b, Y)) ^ 2)
end

-- An object's number, or nil: the game's "none" is any negative word.
function game.object(address)
  local number = memory.read_s16_be(address)
  return number >= 0 and number or nil
end

local function object_in(register) return bit.band(emu.getregister(register) - sym.Objects, 0xFFFF) / OBJECT_SIZE end

function game.player(pad) return game.object(sym.PadObjects + 2 * (pad - 1)) end
function game.carrier() return game.object(sym.Carrier) end
function game.has_puck(pad) return game.carrier() ~= nil and game.carrier() == game.player(pad) end
function game.in_flight() return flag(sym.PuckFlags, SHOT_IN_FLIGHT) end
function game.in_attempt() return flag(sym.AttemptFlags, ATTEMPT) end
function game.drawing() return flag(sym.VideoFlags, DRAWING) end
function game.in_menu() return memory.read_u32_be(sym.VBlankHandler) == sym.MenuVBlank end
-- Intermissions play other games with the same variables.
function game.in_highlight() return flag(sym.GameFlags, HIGHLIGHT) end
function game.over() return memory.read_u16_be(sym.Period) == GAME_OVER and not game.in_highlight() end
function game.goals(side) return memory.read_u16_be((side == game.HOME and sym.HomeTeam or sym.AwayTeam) + 0xC) end

function game.on_ice()
  return memory.read_u32_be(sym.VBlankHandler) == sym.GameVBlank and not flag(sym.PlayFlags, PAUSED) and not game.in_highlight()
end

-- A penalty shot is played with the clock stopped.
function game.live() return game.on_ice() and (game.in_attempt() or not flag(sym.GameFlags, CLOCK_STOPPED)) end

-- The abbreviation of the team with a number, as the ROM spells it.
function game.team_name(number)
  local block = memory.read_u32_be(sym.TeamTable + 4 * number)
  local city = block + memory.read_u16_be(block + 4)
  local at, name = city + memory.read_u16_be(city), ""
  for i = 2, memory.read_u16_be(at) - 1 do name = name .. string.char(memory.read_u8(at + i)) end
  return (name:gsub("[%z ]", ""))
end

function game.team_count()
  local CHOICES = 0xF79AC -- points to the number of choices in each row
  return memory.read_u16_be(memory.read_u32_be(CHOICES) + 4)
end

-- The numbers of the teams on the menu, by abbreviation.
function game.teams()
  local numbers = {}
  for number = 0, game.team_count() - 1 do numbers[game.team_name(number)] = number end
  return numbers
end

-- Waiting.

-- Holds buttons on pad 1, and others on pad 2, for some frames.
function game.hold(frames, buttons, second)
  for _ = 1, frames do
    if buttons then joypad.set(buttons, 1) end
    if second then joypad.set(second, 2) end
    emu.frameadvance()
  end
end

-- Runs frames until done(frame) holds, with the buttons for both pads that steer(frame) returns.
-- Past the limit it fails, with a screenshot and the address that it waited on.
function game.wait(what, address, limit, done, steer)
  for frame = 1, limit do
    if done(frame) then return end
    if steer then game.hold(1, steer(frame)) else emu.frameadvance() end
  end
  local picture = string.format("timed-out-%06X.png", address)
  client.screenshot(picture)
  error(string.format("waited %d frames for %s, watching $%06X; see %s", limit, what, address, picture), 2)
end

-- A key goes down for 4 frames, and then up for long enough that the menu does not repeat it.
local TAP = 24
local function tapping(key, frame) return { [key] = frame % TAP >= TAP - 4 } end

function game.tap(key)
  game.hold(4, { [key] = true })
  game.hold(TAP - 4)
end

-- Like wait, but steers only while play is live, and taps Start through pauses and intermissions.
function game.play(what, address, limit, done, steer)
  game.wait(what, address, limit, function(frame) return game.live() and done(frame) end, function(frame)
    if not game.on_ice() then return tapping("Start", frame) end
    if steer then return steer(frame) end
  end)
end

-- The setup menu.

local ROWS = { "mode", "players", "home", "away", "length", "goalies", "records", "penalties", "lines", "fighting" }

local function option(row)
  return ROWS[row] == "fighting" and (sym.FightSetting or sym.FightOption) or sym.Options + 2 * (row - 1)
end

-- Taps Start through whatever comes before the setup menu: the opening screens, or the end of a game.
function game.to_menu()
  game.wait("the setup menu", sym.VBlankHandler, 6000, game.in_menu, function(frame) return tapping("Start", frame) end)
  game.wait("it to be drawn", sym.VideoFlags, 600, function(frame) return frame > 2 and not game.drawing() end)
  game.hold(30) -- it fades in
end

-- Sets rows of the menu by its keys, such as { players = game.DEMO, home = 3 }. The cursor has to be on the first row.
function game.choose(wanted)
  -- The cursor skips rows that do not apply, and no variable holds its row. But after each key the menu prints its values, and D6 then has the row.
  local cursor = 1
  local watch = event.on_bus_exec(function() cursor = bit.band(emu.getregister("D6"), 0xFFFF) / 2 + 1 end, sym.ValuePrinter)
  local function press(key, what, address, done)
    game.wait(what, address, 40 * TAP, done, function(frame) return tapping(key, frame) end)
    game.hold(TAP)
  end
  for row, name in ipairs(ROWS) do
    local value, address = wanted[name], option(row)
    if value and memory.read_u16_be(address) ~= value then
      if cursor < row then press("Down", "the menu's row " .. name, sym.ValuePrinter, function() return cursor == row end) end
      -- Left reaches Shootout without passing the playoffs, which change Players.
      local key = (value < memory.read_u16_be(address) or name == "mode" and value == game.SHOOTOUT) and "Left" or "Right"
      press(key, "the menu's " .. name .. " to be " .. value, address, function() return memory.read_u16_be(address) == value end)
    end
  end
  event.unregisterbyid(watch)
end

-- From power-on, or the end of a game, to live play.
function game.start(wanted)
  game.to_menu()
  game.choose(wanted or {})
  game.play("play to start", sym.GameFlags, 6000, function() return true end)
end

-- Play.

-- Start states hold nearly the same random number, so each trial needs its own.
function game.reseed(seed) memory.write_u32_be(sym.RandomState, seed) end

-- The keys that take a pad's player to a point, allowing for his glide. Players are never
-- put anywhere: the game keeps a sorted list of them, which would go stale.
function game.toward(pad, x, y)
  local GLIDE, SLACK = 20, 2 -- frames; pixels
  local me = game.player(pad)
  if not me then return {} end
  local my_x, my_y = game.position(me)
  local speed_x, speed_y = game.velocity(me)
  local dx, dy = x - my_x - speed_x * GLIDE, y - my_y - speed_y * GLIDE
  return { Right = dx > SLACK, Left = dx < -SLACK, Up = dy > SLACK, Down = dy < -SLACK }
end

-- The keys that go after the puck. While it is far away, B now and then switches to a nearer player.
function game.chase(pad, frame)
  local keys, me = game.toward(pad, game.position(game.PUCK)), game.player(pad)
  keys.B = frame % 60 < 2 and me ~= nil and game.distance(me, game.PUCK) > 80
  return keys
end

-- Returns a copy of a set of keys, with one more key pressed.
function game.with(keys, button)
  local all = { [button] = true }
  for key, down in pairs(keys) do all[key] = down or all[key] end
  return all
end

-- The keys for a pad that has the puck and wants to be rid of it: a pass up the ice.
function game.clear(pad, frame)
  return frame % 8 < 4 and game.with(game.KEYS[game.forward(game.player(pad)) == 1 and 0 or 4], "B") or {}
end

-- Plays until ready(frame) holds with the puck on the stick of pad 1's skater, who carries it toward (x, y).
-- y counts toward the goal that he attacks. second(frame) steers pad 2.
function game.carry(x, y, ready, second)
  local function carrying() return game.has_puck(1) and not game.is_goalie(game.player(1)) end
  game.play("pad 1 to carry the puck", sym.Carrier, 20000, function(frame) return carrying() and ready(frame) end, function(frame)
    local keys = carrying() and game.toward(1, x, y * game.forward(game.player(1))) or game.has_puck(1) and game.clear(1, frame) or game.chase(1, frame)
    return keys, second and second(frame)
  end)
end

-- Passes with a button. It returns whether he did, and the receiver unless the pass was blind.
-- The game needs two updates to see the direction.
function game.pass(pad, keys, button)
  local passer, pads, passed, receiver = game.player(pad), {}, false, nil
  local aimed = event.on_bus_exec(function() passed, receiver = true, object_in("A0") end, sym.AimedPass)
  local blind = event.on_bus_exec(function() passed = true end, sym.BlindPass)
  for frame = 1, 30 do
    pads[pad] = frame <= 4 and game.with(keys, button or "B") or keys
    game.hold(1, pads[1], pads[2])
    if passed or game.carrier() ~= passer then break end
  end
  event.unregisterbyid(aimed)
  event.unregisterbyid(blind)
  return passed, receiver
end

-- Waits to see who takes a loose puck. It returns nil if nobody does in time.
function game.taker(steer)
  local PATIENCE = 240
  game.wait("the puck to be taken", sym.Carrier, PATIENCE + 1, function(frame) return game.carrier() or not game.live() or frame > PATIENCE end, steer)
  return game.carrier()
end

-- Returns a label for the player who took a pass.
function game.who(taker, passer, human)
  if not taker then return "nobody" end
  if game.side(taker) ~= game.side(passer) then return "an opponent" end
  return taker == human and "the other human" or taker == passer and "the passer" or "a teammate"
end

-- Calls each(shot) for every shot that is struck, but for those in highlights. y counts toward the goal that is attacked.
function game.on_shot(each)
  event.on_bus_exec(function()
    if game.in_highlight() then return end
    local shooter = object_in("A3")
    local x, y = game.position(game.PUCK)
    each { shooter = shooter, distance = bit.band(emu.getregister("D3"), 0xFFFF), x = x * game.forward(shooter), y = y * game.forward(shooter) }
  end, sym.ShotStruck)
end

function game.on_goal(each)
  event.on_bus_exec(function() if not game.in_highlight() then each() end end, sym.Goal)
end

-- Lets a game run until done() holds or it is over. No period lasts more than `seconds`.
function game.play_out(seconds, done)
  local LONGEST = 200000 -- frames
  game.wait("the game to end", sym.Period, LONGEST, function() return game.over() or done and done() end, function(frame)
    if not game.on_ice() then return tapping("Start", frame) end
    if memory.read_u16_be(sym.SecondsLeft) > seconds then memory.write_u16_be(sym.SecondsLeft, seconds) end
  end)
end

return game
