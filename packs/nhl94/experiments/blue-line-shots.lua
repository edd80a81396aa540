local game = require("nhl94")

local AIMS = {
  ["none"] = {},
  ["high"] = { Up = true },
  ["high-left"] = { Up = true, Left = true },
  ["high-right"] = { Up = true, Right = true },
  ["left"] = { Left = true },
  ["right"] = { Right = true },
}

return {
  about = "shots from the attacking blue line",
  mods  = { "blue-line" },

  -- Twelve places across the line, each reached by skating up to it with the puck.
  setup = function()
    game.start()
    local faceoff = memorysavestate.savecorestate()
    for x = -88, 88, 16 do
      memorysavestate.loadcorestate(faceoff)
      game.carry_to(x, game.forward() * (game.BLUE_LINE - 50), 12)
      game.carry_to(x, game.forward() * game.BLUE_LINE, 6)
      keep("x" .. x)
    end
  end,

  factors = {
    aim    = { "none", "high", "high-left", "high-right", "left", "right" },
    windup = { 4, 16 }, -- frames: a wrist shot, a slap shot
    delay  = { 1, 6 },  -- frames before it
  },

  trial = function(t)
    local shooter, goals = game.pad_object(), memory.read_u16_be(sym.GoalLogSize)
    game.reseed(t.seed)
    game.hold({}, t.delay)
    game.hold({ C = true }, 1)
    for _ = 1, t.windup do
      joypad.set({ C = true }, 1)
      game.hold(AIMS[t.aim], 1)
    end
    game.wait("the shot", sym.PuckFlags, 60, game.in_flight, function() return AIMS[t.aim] end)
    local flagged = sym.MissesLeft ~= nil and memory.read_u16_be(sym.MissesLeft) > 0
    game.wait("the shot to end", sym.PuckFlags, 600, function() return not (game.in_flight() and game.live()) end)
    game.hold({}, 2)

    local toucher, shot = memory.read_s16_be(sym.LastToucher), "wide or high"
    if memory.read_u16_be(sym.GoalLogSize) > goals then
      shot = "goal"
    elseif toucher ~= shooter then
      shot = game.is_goalie(toucher) and "saved" or "blocked"
    end
    return { shot = shot, flagged = flagged }
  end,
}
