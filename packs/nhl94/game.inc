; Fields of the game's objects.

oRole           equ $34         ; word: 0 for a goalie
