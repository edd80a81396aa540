; A hook: the game asks whether the ground is deadly, and we change the answer for water.

WATER           equ 3           ; a tile
HARMLESS        equ 0           ; a kind of ground

; Frames since he last stood on anything else. It is junk at power-on, but every level starts on land.
        .ram    FramesInWater, 2

; Each frame that he is not in the air. In: d7.b the tile under him, d6.b its kind.
; Out: d6.b, and the flags of the displaced test.
        .hook   HazardTest
        cmp.b   #WATER,d7
        bne.s   .land
        cmp.w   #breath,FramesInWater
        bhs.s   .test
        addq.w  #1,FramesInWater
        move.b  #HARMLESS,d6
        bra.s   .test
.land:  clr.w   FramesInWater
.test:  .displaced                      ; cmpi.b #2,d6 and a short branch, which is moved for us
        .endhook
