; A game that shows two tiles in colours of its own, and has a line of text and a far routine.
VDP_DATA    equ $C00000
VDP_CONTROL equ $C00004
        dc.l    $FFFE00,Start
        org     $100
        dc.b    "SEGA MEGA DRIVE "
        org     $200
Start:  move.w  #$8144,VDP_CONTROL      ; display on
        move.w  #$8F02,VDP_CONTROL      ; two bytes a step
        move.w  #$8230,VDP_CONTROL      ; plane A at $C000
        move.l  #$84078578,VDP_CONTROL  ; plane B and the sprites above it
        move.l  #$83348D3F,VDP_CONTROL  ; the window and the scroll table too
        move.l  #$C0000000,VDP_CONTROL
        lea     Colours,a0
        moveq   #15,d0
        jsr     Copy
        move.l  #$40200000,VDP_CONTROL
        lea     Tiles,a0
        moveq   #31,d0
        jsr     Copy
        move.l  #$40000003,VDP_CONTROL
        move.l  #$00010002,VDP_DATA
        lea     Words,a1
.wait:  addq.w  #1,$FF0010
        bra.s   .wait

        org     $400
Colours: dc.w   $000,$00E,$0E0,$E00,$0EE,$E0E,$EE0,$EEE,$222,$444,$666,$888,$AAA,$CCC,$24E,$E42
        org     $500
Tiles:  dc.l    $11111111,$12222221,$12333321,$12344321,$12344321,$12333321,$12222221,$11111111
        dc.l    $56756756,$67567567,$75675675,$56756756,$67567567,$75675675,$56756756,$67567567
        org     $600
Words:  dc.b    "<b>HELLO</b> THERE",0
        even
        rept    $1000
        dc.l    *^$5A5A1234
        endr

        org     $8000
Copy:   move.w  (a0)+,VDP_DATA
        dbra    d0,Copy
        rts
        dcb.b   $1000,$FF
