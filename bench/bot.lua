-- Gets into a level of each game, and then runs and jumps. FRAMES is set by the benchmark.
for frame = 1, FRAMES do
  if frame <= 700 then
    joypad.set({ Start = frame % 100 >= 90 }, 1)
  else
    joypad.set({ Right = frame % 400 < 250, Left = frame % 400 >= 300, B = frame % 60 < 20 }, 1)
  end
  emu.frameadvance()
end
