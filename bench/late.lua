-- Miniplanets starts its demo in frame 872, and only there uses the byte that the mod more-lives changes.
-- That is after about 95 % of a trial's time, since the frames that load the level take longer.
return {
  mods    = { "more-lives" },
  params  = { frames = 798, reads = 0 }, -- reads is how many bytes of RAM the script adds up in each frame
  repeats = 40,
  setup   = function() for _ = 1, 100 do emu.frameadvance() end end, -- past the boot, which sums the whole ROM
  trial   = function()
    local sum = 0
    for _ = 1, param.frames do
      for offset = 1, param.reads do sum = sum + memory.read_u8(0xFF0000 + offset) end
      emu.frameadvance()
    end
    return { lives = memory.read_u8(sym.Lives), sum = sum }
  end,
}
