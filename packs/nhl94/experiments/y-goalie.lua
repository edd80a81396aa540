local game = require("nhl94")

local function defending()
  local carrier, me = game.carrier(), game.player(1)
  return carrier ~= nil and me ~= nil and game.side(carrier) ~= game.side(me) and not game.is_goalie(me)
end

return {
  about = "what Y does, for the home team and for the visitors",
  mods  = { "y-goalie" },

  setup = function()
    game.to_menu()
    local menu = memorysavestate.savecorestate()
    for _, side in ipairs { { "home", game.HOME }, { "away", game.VISITOR } } do
      memorysavestate.loadcorestate(menu)
      game.start { players = side[2] }
      for position = 1, 5 do
        game.carry(0, game.GOAL_LINE, function(frame) return frame > 30 end)
        keep("attacking " .. side[1] .. " " .. position)
        game.play("the other team to have the puck", sym.Carrier, 20000, function(frame) return frame > 30 and defending() end, function(frame)
          return game.has_puck(1) and game.clear(1, frame) or nil
        end)
        keep("defending " .. side[1] .. " " .. position)
      end
    end
  end,

  trial = function(t)
    game.reseed(t.seed)
    game.hold(2) -- with Y up, which clears what the mod's RAM held at power-on
    if t.state:match("^attacking") then return { ["with the puck: passes"] = (game.pass(1, {}, "Y")) } end
    game.play("the other team to have the puck", sym.Carrier, 20000, defending)
    game.hold(6, { Y = true })
    return { ["without it: takes the goalie"] = game.is_goalie(game.player(1)) }
  end,
}
