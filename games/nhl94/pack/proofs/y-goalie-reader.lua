local objects, pad = require("objects"), require("pad")

local B, UP_AND_DOWN, MEANS_B, MEANS_GOALIE = 4, 3, 1, 0xFF
local OTHER_PADS = 0x1234 -- what the other pad's variables hold

local keeps_reader = sym.HacksReader ~= nil

-- With Up and Down held, a pad of three buttons looks like one of six with Y down. So that never counts.
-- The hack's reader reports Y as B, so there Y shows only while B is up.
local function y_is_down(case)
  if keeps_reader and bit.check(case.held, B) then return false end
  return case.six_buttons == 1 and bit.check(case.extra, pad.Y) and bit.band(case.held, UP_AND_DOWN) ~= UP_AND_DOWN
end

local function takes_goalie(case)
  return y_is_down(case) and case.meaning == 0 and case.adaptor == 0 and case.control == 0
    and case.team ~= 0 and not objects.has_puck(case.carrier, (case.team - 1) * objects.TEAM)
end

local function buttons(case, old)
  local means_goalie = takes_goalie(case) or case.meaning == MEANS_GOALIE and case.adaptor == 0
  if keeps_reader then return y_is_down(case) and means_goalie and bit.set(old.d0, B) or old.d0 end
  local held = bit.bxor(case.held, pad.opposed(case.held))
  return bit.band(bit.bnot(y_is_down(case) and not means_goalie and bit.set(held, B) or held), 0xFF)
end

-- What a pad's two variables hold afterwards.
local function request_and_meaning(case)
  if not y_is_down(case) then return 0, 0 end
  if takes_goalie(case) then return 1, MEANS_GOALIE end
  return case.request, (case.meaning ~= 0 or case.adaptor ~= 0) and case.meaning or MEANS_B
end

local function put(cpu, case, own, other)
  cpu.a0, cpu.sp = pad.address({ port = own / 2 }), cpu.sp - 8 -- d1 and a0 have been saved
  cpu.write_u16(sym.YRequest + own, case.request)
  cpu.write_u16(sym.YMeaning + own, case.meaning)
  cpu.write_u16(sym.YRequest + other, OTHER_PADS)
  cpu.write_u16(sym.YMeaning + other, OTHER_PADS)
  cpu.write_u16(sym.PadTeams + own, case.team)
  cpu.write_u16(sym.GoalieControl + own, case.control)
end

return {
  about   = "Y raises a request and is no B, or else is B; " .. (keeps_reader and "" or "opposite directions cancel; ") .. "every other button is read as it was",
  mods    = { "y-goalie" },
  entry   = "PadReadStart",
  call    = true,
  inputs  = {
    port = every(1), six_buttons = every(1), held = every(8), extra = every(4), request = every(16), meaning = every(16),
    team = every(2), carrier = every(16), control = every(16), adaptor = every(16),
  },
  given   = function(case)
    return case.team <= 2 and objects.is_player_or_none(case.carrier) and not (keeps_reader and pad.opposed(case.held) ~= 0)
  end,
  scratch = { "ccr" },
  ports   = pad.ports,
  setup   = function(cpu, case)
    if case.port == 0 then put(cpu, case, 0, 2) else put(cpu, case, 2, 0) end
    cpu.write_u16(sym.Carrier, case.carrier)
    cpu.write_u16(sym.FourPads, case.adaptor)
  end,
  allow   = function(case, old, new)
    if keeps_reader then return y_is_down(case) and new.d0 end
    local is_plain = (case.six_buttons == 0 or case.extra == 0) and pad.opposed(case.held) == 0
    return pad.is_read(case, new) and (is_plain or new.d0)
  end,
  check   = function(case, new, old)
    local own, other, request, meaning = 2 * case.port, 2 - 2 * case.port, request_and_meaning(case)
    return new.d0 == buttons(case, old) and (keeps_reader or pad.is_read(case, new))
      and new.read_u16(sym.YRequest + own) == request and new.read_u16(sym.YMeaning + own) == meaning
      and new.read_u16(sym.YRequest + other) == OTHER_PADS and new.read_u16(sym.YMeaning + other) == OTHER_PADS
  end,
}
