-- Points the menu's Fighting row at the moved setting, and leaves it the choices Off and On.
local SETTING = 0xFFFA04 -- as pinned in fighting.s
local ROW = 18           -- the tenth row's offset in a table of words
local OFF, ON = 0, 1

local function pointer(site, offset) return memory.read_u32_be(image.site(site) + offset) end

local function need(holds, what, address)
  if not holds then
    refuse(string.format("%s at $%06X is not as expected", what, address), "build the rest without fighting, and send us the report of the owner's check")
  end
end

-- Each of the three routines adds an offset to reach the row's value.
for _, site in ipairs { "ReadOption", "WriteOption", "ReadValue" } do
  local add = pointer(site, 2) + 10
  image.expect(add, "0647 0EA6")
  memory.write_u32_be(add, 0x06470000 + SETTING - sym.Options - ROW)
end

for _, counts in ipairs { pointer("Choices", 2), pointer("ChoicesForFour", 0) } do
  local count = memory.read_u16_be(counts + ROW)
  need(count == 2 or count == 3, "the number of Fighting's choices", counts + ROW)
  image.expect(counts + ROW, "00??")
  memory.write_u16_be(counts + ROW, 2)
end

local load = pointer("ReadValue", 2) + 28 -- movea.l #values,a0
image.expect(load, "207C")
local values = memory.read_u32_be(load + 2)
local labels = values + memory.read_s16_be(values + ROW)
for value, text in pairs { [OFF] = "Off", [ON] = "On" } do
  local label = labels + 22 * value
  image.expect(label, "0016" .. string.rep("??", 20))
  image.write(label + 2, string.format("%-20s", text))
end

-- The public fight patch loads the power-on value 14 bytes before it stores it: move.w #value,d0, then cmpi.w #2,d0.
local default = image.site("FightDefault") - 14
if memory.read_u16_be(default) ~= 0x303C or memory.read_u32_be(default + 4) ~= 0x0C400002 then
  notice("the setting's value at power-on could not be found; if it was Arcade, the menu's range check turns it Off")
elseif memory.read_u16_be(default + 2) > ON then
  image.expect(default, "303C ????")
  memory.write_u16_be(default + 2, ON)
end
