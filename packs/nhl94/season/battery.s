; The save in battery RAM. All access goes through the game's routines, which also do the banking of a large ROM.

; What battery RAM can hold.
SAVE_GOOD       equ 0
SAVE_EMPTY      equ 1
SAVE_FOREIGN    equ 2
SAVE_NEWER      equ 3
SAVE_OTHER_ROSTERS equ 4
SAVE_DAMAGED    equ 5

; Calls the game's routine a1 on the start of the save: d1.l bytes, at a0.
; Interrupts are masked, since battery RAM may hide ROM that a handler runs in.
CallBattery:
        movem.l d0-d1/a0,-(sp)
        move.w  sr,-(sp)
        ori.w   #$0700,sr
        move.l  #SAVE_OFFSET,d0
        jsr     (a1)
        move.w  (sp)+,sr
        movem.l (sp)+,d0-d1/a0
        rts

; Out: Z if MenuHeader holds the header of a season that can go on.
ReadMenuHeader:
        movem.l d0-d1/a0-a1,-(sp)
        tst.w   gBatteryFault
        bmi.s   .done
        lea     MenuHeader,a0
        moveq   #HEADER_SIZE,d1
        lea     BatteryRead,a1
        bsr     CallBattery
        bsr     CheckHeader
.done:  movem.l (sp)+,d0-d1/a0-a1
        rts

; In: a0 a header. Out: d0.l what it is the header of, short of SAVE_EMPTY; Z if SAVE_GOOD.
CheckHeader:
        moveq   #SAVE_FOREIGN,d0
        cmp.l   #SIGNATURE,sSignature(a0)
        bne.s   .done
        moveq   #SAVE_NEWER,d0
        cmp.b   #SAVE_VERSION,sVersion(a0)
        bne.s   .done
        moveq   #SAVE_OTHER_ROSTERS,d0
        cmp.b   #TEAMS,sTeams(a0)
        bne.s   .done
        cmp.l   #ROSTER_HASH,sRosterHash(a0)
        bne.s   .done
        moveq   #SAVE_DAMAGED,d0
        cmp.b   #TEAMS,sOwnTeam(a0)
        bhs.s   .done
        cmp.b   #GAMES,sPlayed(a0)
        bhi.s   .done
        tst.l   sRandom(a0)
        beq.s   .done
        moveq   #SAVE_GOOD,d0
.done:  tst.w   d0
        rts

; Reads battery RAM into Save. Out: d0.l what it holds; Z if SAVE_GOOD.
LoadSave:
        movem.l d1-d2/a0-a1,-(sp)
        lea     Save,a0
        move.l  #SAVE_ROOM,d1
        lea     BatteryRead,a1
        bsr     CallBattery
        bsr     CheckHeader
        bne.s   .other
        move.l  sCheck(a0),d2
        bsr     SealSave
        cmp.l   sCheck(a0),d2
        beq.s   .done
        moveq   #SAVE_DAMAGED,d0
        bra.s   .done
; The game wipes battery RAM to zeros, and an emulator may start it with ones.
.other: move.w  (a0),d2
        move.w  #SAVE_ROOM/2-1,d1
.same:  cmp.w   (a0)+,d2
        dbne    d1,.same
        bne.s   .done
        addq.w  #1,d2
        cmp.w   #1,d2
        bhi.s   .done
        moveq   #SAVE_EMPTY,d0
.done:  tst.w   d0
        movem.l (sp)+,d1-d2/a0-a1
        rts

; Gives Save its check, Fletcher's over its words, and a balance of 0.
SealSave:
        movem.l d0-d2/a0,-(sp)
        lea     Save,a0
        clr.l   sCheck(a0)
        clr.b   sBalance(a0)
        moveq   #0,d0
        moveq   #0,d1
        move.w  #SAVE_SIZE/2-1,d2
.word:  add.w   (a0)+,d0
        add.w   d0,d1
        dbra    d2,.word
        movem.w d0-d1,Save+sCheck
        movem.l (sp)+,d0-d2/a0
        rts

; Writes Save to battery RAM.
;
; The game wipes all of battery RAM if its sum is wrong at power-on. The balance gives the new
; save the sum of the old one, so the game's sum is right again as soon as the last byte is
; written, and not only after the frames that BatterySum takes. That routine then finds nothing
; to change, unless the sum was wrong before.
WriteSave:
        movem.l d0-d2/a0-a1,-(sp)
        bsr     SealSave
        lea     OldSave,a0
        move.l  #SAVE_SIZE,d1
        lea     BatteryRead,a1
        bsr     CallBattery
        lea     Save,a1
        moveq   #0,d0
        move.w  #SAVE_SIZE-1,d2
.byte:  add.b   (a0)+,d0
        sub.b   (a1)+,d0
        dbra    d2,.byte
        lea     Save,a0
        move.b  d0,sBalance(a0)
        lea     BatteryWrite,a1
        bsr     CallBattery
        lea     BatterySum,a1
        bsr     CallBattery
        movem.l (sp)+,d0-d2/a0-a1
        rts
