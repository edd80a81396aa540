; A patch in place: the same instruction, with another number.

        .patch  StartLives
        move.b  #(lives/10)*16+lives%10,Lives   ; the game counts in decimal digits
        .endpatch
