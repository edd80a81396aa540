; What a player does in an update: follow the pad, or keep goal.

SKATE_PUSH      equ 12          ; times a heading: the speed gained in an update
GOALIE_RANGE    equ 12

        org     PLAYER_AREA
; In: a3, d6 its number. Keeps a3, d6, d7.
UpdatePlayer:
        cmp.w   PadObjects,d6
        bne.s   .computer
        jsr     HandlePad
        bra.s   .move
.computer:
        tst.w   oRole(a3)
        bne.s   .move
        bsr     KeepGoal
.move:  jmp     MoveObject

; Pushes a skater in a direction, and turns him to it. In: a3, d0.w direction. Clobbers d0, d1, a2.
Skate:  cmp.w   #NO_DIRECTION,d0
        beq.s   .done
        move.w  d0,oFacing(a3)
        movea.l a3,a2
        jsr     StickOffset
        muls.w  #SKATE_PUSH,d0
        muls.w  #SKATE_PUSH,d1
        add.w   d0,oSpeedX(a3)
        add.w   d1,oSpeedY(a3)
.done:  rts

; The goalie faces the puck, and makes for the line between it and the middle of his net.
; In: a3. Clobbers d0-d2.
KeepGoal:
        move.w  Puck+oX,d0
        move.w  Puck+oY,d1
        sub.w   oX(a3),d0
        sub.w   oY(a3),d1
        jsr     DirectionOf
        and.w   #7,d0
        move.w  d0,oFacing(a3)

        move.w  Puck+oY,d1
        tst.w   oY(a3)
        bmi.s   .depth
        neg.w   d1
.depth: add.w   #NET_Y,d1               ; how far out the puck is
        moveq   #NET_Y-GOALIE_Y,d2
        cmp.w   d2,d1
        bge.s   .line
        move.w  d2,d1
.line:  move.w  Puck+oX,d0
        muls.w  d2,d0
        divs.w  d1,d0
        moveq   #GOALIE_RANGE,d1
        jsr     Clamp
        sub.w   oX(a3),d0
        asl.w   #8,d0
        move.w  d0,oSpeedX(a3)
        rts
