; The game loop, the clock, and the line-up at a faceoff.

FRAMES_A_SECOND equ 24
FACEOFF_WAIT    equ 30

        org     GAME_AREA
Main:   lea     (STACK_TOP).w,sp
        jsr     InitVideo
        move.b  #$40,($A10009).l                ; pad 1's select pin is an output
        move.w  (HV_COUNTER).l,RandomState+2
        move.l  #-1,PadObjects+4
        move.l  #$0000FFFF,PadObjects           ; pad 1 has object 0; pad 2 has none
        move.w  #1,PadTeams
        move.w  #600,PeriodLength
        move.w  PeriodLength,SecondsLeft
        bsr     LineUp
        move.l  #GameVBlank,VBlankHandler
        move.w  #$2300,sr
.frame: move.w  FrameCount,d0
.wait:  cmp.w   FrameCount,d0
        beq.s   .wait
        moveq   #1,d7                           ; frames elapsed
        bsr     Update
        jsr     BuildSprites
        bra.s   .frame

; One update of the whole game. In: d7.
Update: btst    #CLOCK_STOPPED,GameFlags
        bne.s   WaitForFaceoff
        bsr     RunClock
        lea     Objects,a3
        moveq   #0,d6
.player:
        tst.w   oRole(a3)
        bmi.s   .next
        jsr     UpdatePlayer
.next:  lea     OBJECT_SIZE(a3),a3
        addq.w  #1,d6
        cmp.w   #PLAYERS,d6
        blt.s   .player
        lea     Puck,a3
        moveq   #14,d6
        jsr     UpdatePuck
        jsr     TouchPuck
        jmp     CheckGoal

; After a whistle the players stand, then line up, and then play goes on.
WaitForFaceoff:
        subq.w  #1,Stoppage
        beq.s   .play
        cmp.w   #FACEOFF_WAIT,Stoppage
        beq.s   LineUp
        rts
.play:  bclr    #CLOCK_STOPPED,GameFlags
        rts

; Stops play. Keeps all registers.
Whistle:
        bset    #CLOCK_STOPPED,GameFlags
        move.w  #3*FACEOFF_WAIT,Stoppage
        rts

; The clock runs down, and stays at zero.
RunClock:
        subq.w  #1,ClockFrames
        bpl.s   .done
        move.w  #FRAMES_A_SECOND-1,ClockFrames
        tst.w   SecondsLeft
        beq.s   .done
        subq.w  #1,SecondsLeft
.done:  rts

; Puts every object at its place for a faceoff. Clobbers d0, d6, a0, a1, a3.
LineUp: lea     Objects,a3
        lea     Lineup(pc),a0
        moveq   #0,d6
.object:
        movea.l a3,a1
        moveq   #OBJECT_SIZE/4-1,d0
.clear: clr.l   (a1)+
        dbf     d0,.clear
        move.w  d6,oNumber(a3)
        move.w  (a0)+,oRole(a3)
        move.w  (a0)+,oY(a3)
        move.w  (a0)+,d0
        move.b  d0,oFlags(a3)
        moveq   #20,d0                          ; every rating is a 4
        move.b  d0,oAgility(a3)
        move.b  d0,oShotPower(a3)
        move.b  d0,oAccuracy(a3)
        move.b  d0,oStick(a3)
        lea     OBJECT_SIZE(a3),a3
        addq.w  #1,d6
        cmp.w   #OBJECTS,d6
        blt.s   .object
        st      Carrier
        st      PassTarget
        st      Shooter
        clr.b   PlayFlags
        clr.b   PuckFlags
        bsr     Whistle
        move.w  #FACEOFF_WAIT,Stoppage
        rts

; For each object: role, y, flags.
Lineup: dc.w    4,-40,1<<HUMAN|1<<ATTACKS_UP
        rept    10
        dc.w    -1,0,0
        endr
        dc.w    0,GOALIE_Y,1<<AWAY
        dc.w    0,NET_Y,0
        dc.w    0,-NET_Y,0
        dc.w    0,0,1<<LOW_FRICTION
        dc.w    0,0,0

        org     $15D9A
GameVBlank:
        movem.l d0-d1/a0,-(sp)
        jsr     ShowFrame
        lea     ($A10003).l,a0
        jsr     ReadPad
        move.b  d0,RawPad1
        addq.w  #1,FrameCount
        movem.l (sp)+,d0-d1/a0
        rte
