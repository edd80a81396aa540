local onward, pad = require("onward"), require("pad")

return {
  about   = "with the extra buttons up, the hooked reader returns what the game's whole reader does",
  mods    = { "y-goalie" },
  entry   = "PadReadStart",
  exits   = { onward.RETURNED },
  inputs  = { port = every(1), six_buttons = every(1), held = every(8) },
  given   = function(case) return pad.opposed(case.held) == 0 end,
  scratch = { "ccr" },
  ports   = pad.ports,
  setup   = function(cpu, case)
    onward.prepare(cpu)
    cpu.a0 = pad.address(case)
  end,
  allow   = function(case, old, new) return pad.is_read(case, new) end,
}
