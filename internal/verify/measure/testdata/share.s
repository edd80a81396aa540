; A game for the tests of sharing. In each frame it stirs the pad into a random number, and by that number, or by the frame's,
; it now and then uses its ROM in one of many ways. The test defines the constants A to G, STEP, LOOPS and FATAL.

Frame   equ $FF0000                     ; a word
Random  equ $FF0002                     ; a long
Score   equ $FF0006                     ; a word
Z80Flag equ $A01000                     ; The Z80 reads its byte of ROM while this is set,
Z80Byte equ $A01001                     ; and puts it here.

        org     0
        dc.l    $FFFE00,Start
        dcb.l   28,Crashed
        dc.l    VBlank
        org     $1B0
        dc.b    "RA",$F8,$20
        dc.l    $200001,$2000FF
        org     $200
Crashed:
        bra.s   Crashed
VBlank: rte

Start:  lea     $C00004,a1
        move.l  #$81748F02,(a1)
        move.w  #$100,$A11100
        move.w  #$100,$A11200
        lea     Driver(pc),a2
        lea     $A00000,a3
        moveq   #15,d0
.copy:  move.b  (a2)+,(a3)+
        dbra    d0,.copy
        move.w  #0,$A11100

Loop:   stop    #$2000
        addq.w  #1,Frame
        move.l  Random,d0
        add.b   $A10003,d0
        mulu    #25173,d0
        add.l   #13849,d0
        move.l  d0,Random
        lsr.w   #8,d0
        cmp.w   #6,d0
        bhs.s   .table
        lsl.w   #2,d0
        move.l  Events(pc,d0.w),a2
        jsr     (a2)
.table: move.w  Frame,d0
        and.w   #$7F,d0
        lea     Table,a2
        move.b  (a2,d0.w),d0
        add.w   d0,Score
        moveq   #0,d0
.often: addq.w  #1,d0
        cmp.w   #LOOPS,d0
        blo.s   .often
        bra.s   Loop
Events: dc.l    Operand,Opcode,Transfer,Sound,Battery,Far

Operand:
        add.w   #A,Score
        rts
Opcode: moveq   #B,d1
        add.w   d1,Score
        if FATAL
        illegal
        else
        rts
        endif
Transfer:                               ; two words to the start of video memory
        move.l  #$93029400,(a1)
        move.l  #$95009608,(a1)
        move.w  #$9700,(a1)
        move.l  #$40000080,(a1)
        rts
Sound:  move.w  #$100,$A11100
        move.b  #1,Z80Flag
        move.b  Z80Byte,d1
        move.w  #0,$A11100
        add.b   d1,Score
        rts
Battery:
        addq.b  #E,$200001
        rts
Far:    move.w  $11000,d1               ; a mirror in a small ROM
        add.w   d1,Score
        rts

; loop: ld a,($1000); or a; jr z,loop; ld a,($9004); ld ($1001),a; jr loop
Driver: dc.b    $3A,$00,$10,$B7,$28,$FA,$3A,$04,$90,$32,$01,$10,$18,$F2,0,0

        org     $1000
        dc.w    1,C                     ; for the transfer
        dc.b    D,F                     ; for the Z80, and for scripts
Table:  dcb.b   STEP,1
        dcb.b   128-STEP,2
        if G
        org     $11000
        dc.w    G
        endif
