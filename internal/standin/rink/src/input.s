; The pad: reading it, and what its buttons make a player do.

FIRST_WIND_UP   equ 15
FULL_WIND_UP    equ 31
Z80_BUS         equ $A11100

; Acts on pad 1. In: a3 its player, d6 his number. Keeps a3, d6, d7.
        org     $B0E8
HandlePad:
        moveq   #0,d3
        move.b  RawPad1,d3
        not.b   d3                      ; d3: held
        move.w  HeldButtons,d2
        move.w  d3,HeldButtons
        eor.w   d3,d2                   ; d2: changed
        move.w  d2,d1
        and.w   d3,d1                   ; d1: newly pressed
        moveq   #15,d0
        and.w   d3,d0
        move.b  .directions(pc,d0.w),d0
        moveq   #0,d4                   ; pad 1
        bra.w   $B258

; By Right, Left, Down, Up. Opposite keys cancel.
.directions:
        dc.b    8,0,4,8, 6,7,5,6, 2,1,3,2, 8,0,4,8

        org     $B258
        btst    #FIGHTING,oState(a3)
        bne.w   $B8F0
        move.w  (Carrier).w,d5
        cmp.w   oNumber(a3),d5
        bne.s   .skate                  ; Z is live here, at $B26A
        btst    #WINDING_UP,PlayFlags
        bne.s   .windUp
        btst    #BUTTON_C,d1
        beq.s   .skate
        bset    #WINDING_UP,PlayFlags
        move.w  #FIRST_WIND_UP,ShotSpeed
        rts
.skate: jmp     Skate

.windUp:
        move.w  d0,ShotDirection
        btst    #BUTTON_C,d3
        beq     Shoot
        addq.w  #1,ShotSpeed
        cmp.w   #FULL_WIND_UP,ShotSpeed
        bge     Shoot
        rts

        org     $B8F0
        rts                             ; nobody fights

; Reads three buttons and the directions. In: a0 the data port. Out: d0.b, active low. Keeps the rest.
        org     $1A470
ReadPad:
        movem.l d1/a0,-(sp)
        move.w  #$100,(Z80_BUS).l
        resume  $1A498
        moveq   #0,d0
        move.b  #0,(a0)
        nop
        nop
        moveq   #$30,d1                 ; Start and A
        and.b   (a0),d1
        move.b  #$40,(a0)
        lsl.b   #2,d1
        moveq   #$3F,d0
        and.b   (a0),d0
        or.b    d1,d0
        move.w  #0,(Z80_BUS).l
        movem.l (sp)+,d1/a0
        rts
