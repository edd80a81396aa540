local game = require("nhl94")

local function goals() return memory.read_u16_be(sym.ShootoutGoals) + memory.read_u16_be(sym.ShootoutGoals + 2) end

local function long() return param.bld or 160 end

return {
  about      = "whole shootouts of the computer against itself: each attempt, by the distance of its shot",
  mods       = { "blue-line" },
  params     = { shootouts = 20 },
  max_frames = 100000,
  by         = { "range" },

  -- Each shootout has another pair of teams.
  setup = function()
    game.to_menu()
    local menu, teams = memorysavestate.savecorestate(), game.team_count()
    for shootout = 0, param.shootouts - 1 do
      local home = shootout % teams
      local away = (home + 1 + math.floor(shootout / teams) % (teams - 1)) % teams
      memorysavestate.loadcorestate(menu)
      game.start { mode = game.SHOOTOUT, players = game.DEMO, home = home, away = away }
      keep(string.format("%d %s at %s", shootout + 1, game.team_name(away), game.team_name(home)))
    end
  end,

  trial = function(t)
    game.reseed(t.seed)
    local result, shot = { attempts = 0, goals = 0, long_goals = 0 }, nil
    game.on_shot(function(struck) shot = struck end)
    repeat
      local before = goals()
      shot = nil
      game.wait("the attempt to end", sym.AttemptFlags, 3000, function() return not game.in_attempt() end)
      game.hold(2)
      local goal, range = goals() > before, not shot and "no shot" or shot.distance >= long() and "long" or "near"
      record { range = range, goal = goal, distance = shot and shot.distance, x = shot and shot.x, y = shot and shot.y }
      result.attempts = result.attempts + 1
      result.goals = result.goals + (goal and 1 or 0)
      result.long_goals = result.long_goals + (goal and range == "long" and 1 or 0)
      -- Nothing is pressed: with no pad on a team the game goes on by itself, and most buttons would end it.
      game.wait("the next attempt, or the menu", sym.AttemptFlags, 6000, function() return game.in_attempt() or game.in_menu() end)
    until game.in_menu()
    return result
  end,

  map = function() return require("rink")("goal", long()) end,
}
