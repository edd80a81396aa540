local WATER = 3

return {
  about  = "only water is treated differently, and only while his breath lasts",
  mods   = { "swim" },
  entry  = "HazardTest",
  inputs = { d7 = range(0, 31), d6 = range(0, 2), frames = { 0, 59, 60, 1000 } },
  setup  = function(cpu, case) cpu.write_u16(sym.FramesInWater, case.frames) end,
  scratch = { "ccr" },
  allow  = function(case, old, new)
    return case.d7 == WATER and case.frames < param.breath and new.d6 == 0 and new.pc == 0x45DE
  end,
}
