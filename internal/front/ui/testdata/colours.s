; A game in which each press of B changes the colour of the screen, and saves the number of presses. Up narrows the picture.
VDP_DATA    equ $C00000
VDP_CONTROL equ $C00004
PAD         equ $A10003
SAVED       equ $200001
        dc.l    $FFFE00,Start
        org     $100
        dc.b    "SEGA MEGA DRIVE "
        org     $150
        dc.b    "COLOURS"
        org     $1B0
        dc.b    "RA",$F8,$20
        dc.l    $200001,$203FFF
        org     $200
Start:  move.w  #$8144,VDP_CONTROL      ; display on
        move.w  #$8C81,VDP_CONTROL      ; 320 pixels wide
        move.b  #$40,PAD+6
        move.b  #$40,PAD
Loop:   bsr.s   Paint
.press: btst    #0,PAD
        bne.s   .wide
        move.w  #$8C00,VDP_CONTROL
.wide:  btst    #4,PAD
        bne.s   .press
        addq.b  #1,SAVED
.free:  btst    #4,PAD
        beq.s   .free
        bra.s   Loop

Paint:  move.b  SAVED,d0
        mulu    #$246,d0
        move.l  #$C0000000,VDP_CONTROL
        move.w  d0,VDP_DATA
        rts
        dcb.b   $1000,$FF
