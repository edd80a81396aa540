-- An uninjured player takes the branch just before the site, whose delay slot is the site's first word.
local BNE, BNEL = 5, 21
local REGISTERS = {
  [0] = "zero", "at", "v0", "v1", "a0", "a1", "a2", "a3", "t0", "t1", "t2", "t3", "t4", "t5", "t6", "t7",
  "s0", "s1", "s2", "s3", "s4", "s5", "s6", "s7", "t8", "t9", "k0", "k1", "gp", "sp", "fp", "ra",
}

return {
  about   = "an uninjured player still gets line 0",
  mods    = { "injury-lines" },
  entry   = "InjuryLines-4",
  exits   = { "InjuryLines+0x40" },
  inputs  = { s1 = range(0, 65535, 257) },
  scratch = { "v1", "a0" },
  -- Which register that branch tests is not published, so it is read from the game's own code.
  setup   = function(cpu)
    local branch = cpu.read_u32(sym.InjuryLines - 4)
    local operation = bit.rshift(branch, 26)
    cpu[REGISTERS[bit.band(bit.rshift(branch, 16), 31)]] = 0
    cpu[REGISTERS[bit.band(bit.rshift(branch, 21), 31)]] = (operation == BNE or operation == BNEL) and 1 or 0
  end,
  check   = function(case, new) return new.v0 == 0 end,
}
