-- The site of the pack's own proof, with its inputs straight in registers.
return {
  mods    = { "injury-row" },
  entry   = "InjuryRow",
  inputs  = { a1 = range(0, 1100), v0 = { 100 }, a2 = range(-1, 9998) },
  scratch = { "v0", "v1", "at", "hi", "lo" },
  allow   = function(case, old, new) return old.a1 == 11 and new.a1 == 10 end,
}
