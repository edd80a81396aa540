; Goals: seeing one, counting it and logging it.

; In: a3 puck. Clobbers d0-d2, a0, a1.
        org     $14780
CheckGoal:
        move.w  oOldY(a3),d0
        move.w  oY(a3),d1
        bpl.s   .up
        neg.w   d0
        neg.w   d1
.up:    cmp.w   #GOAL_LINE,d0
        bge.s   .done
        cmp.w   #GOAL_LINE,d1
        blt.s   .done
        bclr    #SHOT_IN_FLIGHT,PuckFlags       ; it has crossed a goal line
        cmp.w   #CROSSBAR,oZ(a3)
        bgt.s   .done
        move.w  oX(a3),d0
        add.w   #POST+PUCK_RADIUS,d0
        cmp.w   #2*(POST+PUCK_RADIUS),d0
        bls.w   Goal
.done:  rts

; Out: a0 the team of the player a3.
TeamOf: lea     HomeTeam,a0
        btst    #AWAY,oFlags(a3)
        beq.s   .done
        lea     AwayTeam,a0
.done:  rts

        org     $14828
Goal:   bset    #0,($FFC2F4).w
        lea     HomeTeam,a0
        moveq   #0,d1
        tst.w   oY(a3)
        bpl.s   .count
        lea     AwayTeam,a0
        moveq   #-$80,d1                        ; bit 7: the away team scored
.count: addq.w  #1,tGoals(a0)
        move.w  GoalLogSize,d0
        cmp.w   #GOAL_LOG_BYTES,d0
        bhs.s   .full
        addq.w  #6,GoalLogSize
        lea     GoalLog,a1
        adda.w  d0,a1
        move.w  Period,d0
        ror.w   #2,d0
        add.w   PeriodLength,d0
        sub.w   SecondsLeft,d0
        move.w  d0,(a1)+
        move.b  d1,(a1)+
        clr.b   (a1)+                           ; the scorer, and no assists
        move.w  #$FFFF,(a1)
.full:  jmp     Whistle
