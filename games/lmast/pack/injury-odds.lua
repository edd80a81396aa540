-- Multiplies the chance of each long injury, and tops up rows that stay under a floor.
-- The added points come out of kind 3, and then out of kind 0. The game turns kinds 3 to 8 into kind 0 for a
-- light match injury, so the chances of light injuries do not change.
local ROWS, KINDS, FIRST_LONG = 11, 9, 4

-- Most of the practice table is not published, but these sums are. They show whether the table is still the original.
local PRACTICE_LONG = { [0] = 0, 0, 0, 1, 4, 6, 10, 15, 22, 29, 31 }

-- Returns a table's rows. Each has its address, the chance of each kind, and the sum of the long ones.
local function read_rows(site, expected_long)
  local table_at, rows = image.site(site), {}
  for n = 0, ROWS - 1 do
    local row = { at = table_at + n * KINDS, chance = {}, long = 0 }
    for kind = 0, KINDS - 1 do row.chance[kind] = memory.read_u8(row.at + kind) end
    for kind = FIRST_LONG, KINDS - 1 do row.long = row.long + row.chance[kind] end
    if expected_long and row.long ~= expected_long[n] then
      refuse(string.format("row %d of %s has %d %% long injuries, not %d %%: the table has been changed", n, site, row.long, expected_long[n]),
        "start from a clean dump, or build without injury-odds")
    end
    table.insert(rows, row)
  end
  return rows
end

-- Returns the greatest factor and floor for which kinds 3 and 0 of every row can pay.
local function greatest(rows)
  local factor, floor = math.huge, math.huge
  for _, row in ipairs(rows) do
    local most_long = row.long + row.chance[3] + row.chance[0]
    floor = math.min(floor, most_long)
    if row.long > 0 then factor = math.min(factor, most_long / row.long) end
  end
  return factor, floor
end

local function rework(rows, floor)
  for _, row in ipairs(rows) do
    local chance, top_up = row.chance, math.max(floor - row.long * param.factor, 0)
    local gained = row.long * (param.factor - 1) + top_up
    local from_kind_3 = math.min(gained, chance[3])
    for kind = FIRST_LONG, KINDS - 1 do chance[kind] = chance[kind] * param.factor end
    chance[FIRST_LONG] = chance[FIRST_LONG] + top_up
    chance[3] = chance[3] - from_kind_3
    chance[0] = chance[0] - (gained - from_kind_3)
    for kind = 0, KINDS - 1 do memory.write_u8(row.at + kind, chance[kind]) end
  end
end

local practice, match = read_rows("PracticeKinds", PRACTICE_LONG), read_rows("MatchKinds")
local practice_factor, practice_floor = greatest(practice)
local match_factor, match_floor = greatest(match)
image.limit("factor", 1, math.min(practice_factor, match_factor))
image.limit("practice_floor", 0, practice_floor)
image.limit("match_floor", 0, match_floor)

rework(practice, param.practice_floor)
rework(match, param.match_floor)
