local game = require("nhl94")

-- The home teams, as far as the ROM has them. The last ones stand in for those that retail lacks.
local HOSTS = { "WSH", "ANA", "ANH", "BOS", "CGY", "CAR", "CHI", "COL", "CBJ", "DAL", "WPG", "DET", "BUF", "TOR", "MTL", "EDM" }

local function long() return param.bld or 160 end

return {
  about      = "whole games of the computer against itself: one team's shots and goals, by player and distance",
  mods       = { "blue-line" },
  params     = { team = "EDM", games = 10, seconds = 600 }, -- the visitors; how many hosts; the length of a period
  max_frames = 200000,
  by         = { "player", "range" },

  setup = function()
    game.to_menu()
    local menu, numbers, games = memorysavestate.savecorestate(), game.teams(), 0
    if not numbers[param.team] then error("the ROM has no team " .. param.team .. "; give a team's code as its roster has it") end
    for _, host in ipairs(HOSTS) do
      if numbers[host] and host ~= param.team and games < param.games then
        memorysavestate.loadcorestate(menu)
        game.start { players = game.DEMO, home = numbers[host], away = numbers[param.team] }
        keep("at " .. host)
        games = games + 1
      end
    end
  end,

  trial = function(t)
    game.reseed(t.seed)
    local shots, last, result = {}, nil, { goals = 0, long_goals = 0, goals_without_a_shot = 0 }
    game.on_shot(function(shot)
      last = { player = "no. " .. game.jersey(shot.shooter), range = shot.distance >= long() and "long" or "near", distance = shot.distance, goal = false, x = shot.x, y = shot.y }
      if game.side(shot.shooter) == game.VISITOR then table.insert(shots, last) end
    end)
    game.on_goal(function()
      result.goals = result.goals + 1
      if not last or game.carrier() then
        result.goals_without_a_shot = result.goals_without_a_shot + 1
      else
        last.goal, result.long_goals = true, result.long_goals + (last.range == "long" and 1 or 0)
      end
    end)
    game.play_out(param.seconds, function()
      if game.carrier() or not game.live() then last = nil end -- a goal counts for a shot only if nobody has taken the puck since
    end)
    for _, shot in ipairs(shots) do record(shot) end
    return result
  end,

  map = function() return require("rink")("goal", long()) end,
}
