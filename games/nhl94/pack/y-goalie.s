; Y takes the goalie, if that pad's goalie control is Manual and its team does
; not have the puck. Otherwise Y is B. A held Y keeps the meaning that it had
; when it went down, so a goalie who catches the puck does not pass it at once.

        include "game.inc"

Z80_BUS         equ $A11100
PORT_1          equ $A10003
SELECT          equ $40
SIX_BUTTON_Y    equ $0F02       ; bits of the third Cycle, which are all clear if the pad has six buttons and Y is down
ATTEMPT         equ 2           ; a bit of AttemptFlags
MEANS_B         equ 1
MEANS_GOALIE    equ $FF

; A word for each of two pads. They are junk at power-on, and cleared by every read that finds Y up.
        .ram    YRequest, 4, at=$FFFAE0
        .ram    YMeaning, 4, at=$FFFAE4

; Reads a pad. It runs in the frame interrupt, when battery RAM may be hiding the ROM from $200000 up.
; In: a0 the data port, the Z80's bus held, and on the stack d1, a0 and the return address.
; Out: d0.b the buttons, active low; d1 and a0 restored; the bus released. Keeps the rest.
        .hook   PadRead, below=$200000
        movem.l d2/d5-d6,-(sp)
        if      KEEPS_READER
; The hack's reader still does the reading, so X, Z and Mode do whatever they did. It reports Y as B. But between
; readings the port shows the real B, so a B that only the reader sees is Y. Looking twice allows for a press in between.
        move.b  (a0),d2
        bsr     HacksReader
        and.b   (a0),d2
        not.b   d2
        and.w   #SELECT|1<<BUTTON_B,d2  ; with the select line low, that bit would be A
        moveq   #1<<BUTTON_B,d1
        and.w   d0,d1
        or.w    d1,d2
        bne.s   .known
        bset    #BUTTON_B,d0            ; the bit was clear, so Z stays set
.known:
        else
; The game's own reader knows only three buttons, and is replaced.
        bsr     Cycle
        moveq   #$3F,d0                 ; C, B and the directions
        and.b   d1,d0
        lsr.w   #6,d1
        and.b   #$C0,d1                 ; Start and A
        or.b    d1,d0
        bsr     Cycle
        bsr     Cycle
        move.w  d1,d2
        bsr     Cycle                   ; the fourth cycle completes a six-button pad's sequence
        move.w  #0,(Z80_BUS).l

        move.b  d0,d1                   ; opposite directions cancel
        lsr.b   #1,d1
        or.b    d0,d1
        not.b   d1
        and.w   #%0101,d1
        or.b    d1,d0
        add.b   d1,d1
        or.b    d1,d0
        and.w   #SIX_BUTTON_Y,d2
        and.w   #%0010,d1               ; Up with Down makes a pad of three buttons look like one of six
        or.w    d1,d2
        endif

; Z is set if Y is down, and d0 has the real B.
        suba.w  #PORT_1&$FFFF,a0
        movea.w a0,a0                   ; a0: 0 for pad 1, 2 for pad 2
        bne.s   .up
        tst.w   FourPads                ; an adaptor reads all four pads through one port
        bne.s   .b
        tst.w   YMeaning(a0)
        bne.s   .held
        move.w  #MEANS_B,YMeaning(a0)
        tst.w   GoalieControl(a0)
        bne.s   .held
        move.w  PadTeams(a0),d6
        beq.s   .held
        subq.w  #1,d6
        mulu.w  #TEAM_OBJECTS,d6
        bsr.s   HasPuck
        bpl.s   .held
        move.w  #MEANS_GOALIE,YMeaning(a0)
        move.w  #1,YRequest(a0)
.held:  cmp.w   #MEANS_GOALIE,YMeaning(a0)
        beq.s   .done
.b:     bclr    #BUTTON_B,d0
        bra.s   .done
.up:    clr.w   YRequest(a0)
        clr.w   YMeaning(a0)
.done:  movem.l (sp)+,d2/d5-d6
        movem.l (sp)+,d1/a0
        rts

; In: d6.w one of a team's objects. Out: N clear if that team has the puck. Clobbers d5.
HasPuck:
        move.w  Carrier,d5
        bmi.s   .done
        subq.w  #TEAM_OBJECTS,d5
        cmp.w   #TEAM_OBJECTS,d6
        bge.s   .away
        not.w   d5
.away:  tst.w   d5
.done:  rts

        if      KEEPS_READER
; Runs the hack's reader as a subroutine, by giving it the stack that it expects. Out: d0.b the buttons. Keeps the rest.
HacksReader:
        movem.l d1/a0,-(sp)
        .displaced
        else
; Reads a pad with its select line low, and then high. In: a0 the data port. Out: d1.w the two bytes, in that order.
Cycle:  move.b  #0,(a0)
        nop
        nop
        move.b  (a0),d1
        move.b  #SELECT,(a0)
        lsl.w   #8,d1                   ; this shift also gives the pad the delay of two nop instructions
        move.b  (a0),d1
        rts
        endif
        .endhook

; Runs for each player that a pad controls. In: a3 the player, d6.w his number, d4.w 0 or 2 for the pad; only the return address on the stack.
; Out: d5 and the flags from the displaced code. Keeps the rest.
        .hook   PlayerInput
        tst.w   FirstTwoPads
        bpl.s   .usual
        tst.w   FourPads
        bne.s   .usual
        move.l  a0,-(sp)
        movea.w d4,a0
        move.w  YRequest(a0),d5
        clr.w   YRequest(a0)            ; cleared before use, since the handler can run again for the goalie in this update
        movea.l (sp)+,a0
        tst.w   d5
        beq.s   .usual
        btst    #ATTEMPT,AttemptFlags   ; the game's own B gives no goalie during a penalty shot either
        bne.s   .usual
        jsr     HasPuck                 ; the press may have come a frame before the puck did
        bpl.s   .usual
        jmp     TakeGoalie
.usual: .displaced
        .endhook
