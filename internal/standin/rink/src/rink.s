; The stand-in rink: a test rig with the hook sites, RAM layout and formulas of
; NHL '94, and none of its code, art or data.
;
; Each file has one job, and puts the routines that mods rely on at their
; addresses with `org`. All other code goes to its own area below. The gaps are
; filled with $FF, so a hook that goes on at a wrong address crashes.

GAME_AREA       equ $1000
MOTION_AREA     equ $2000
PLAYER_AREA     equ $3000
VIDEO_AREA      equ $4000

; Goes on at a fixed address, from code that may end anywhere before it.
resume  macro   address
        bra.w   address
        org     address
        endm

        include "layout.s"
        include "boot.s"
        include "game.s"
        include "motion.s"
        include "player.s"
        include "input.s"
        include "shot.s"
        include "touch.s"
        include "goal.s"
        include "math.s"
        include "video.s"
