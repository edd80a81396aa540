-- Checks the guards of two places that y-goalie.s relies on: the start of the pad reader, whose remainder it hooks,
-- and the game's routine that gives a pad the goalie.
image.site("PadReadStart")
image.site("TakeGoalie")

-- The site holds the start of the game's three-button reader, or else goes to the 2026 edition's, which is kept.
local MOVE_BYTE = 0x10BC
image.define("KEEPS_READER", memory.read_u16_be((image.site("PadRead"))) == MOVE_BYTE and 0 or 1)
