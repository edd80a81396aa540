return {
  mods    = { "more-lives" },
  setup_each = true,                            -- per build, since this mod acts before keep()
  setup   = function()                          -- from power-on; each keep() is a start state
    for _ = 1, 600 do emu.frameadvance() end
    keep("level-1")
  end,
  factors = { hold = { 4, 20 }, way = { "Left", "Right" } },
  repeats = 10,
  trial   = function(t)                         -- t.state, t.hold, t.way, t.seed
    for _ = 1, math.random(60) do emu.frameadvance() end
    for _ = 1, t.hold do joypad.set({ [t.way] = true, B = true }, 1); emu.frameadvance() end
    return { alive = memory.read_u8(sym.Lives) > 0, lives = memory.read_u8(sym.Lives) }
  end,
}
