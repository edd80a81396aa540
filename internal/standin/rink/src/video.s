; A plain picture: lines on the ice, and a block for each object.

PLANE           equ $C000       ; 32 by 128 cells, for both planes
SPRITE_TABLE    equ $F800
PLANE_TOP       equ 304         ; the rink's y at the plane's first line
CAMERA_RANGE    equ PLANE_TOP-112
SPRITE_ORIGIN   equ 128

; Four solid tiles for each colour, then the drawn ones.
COLORS          equ 6
HOME_TILE       equ 4*1
AWAY_TILE       equ 4*2
NET_TILE        equ 4*4
BOARDS_TILE     equ 4*5
BLUE_LINE_TILE  equ 4*COLORS
RED_LINE_TILE   equ BLUE_LINE_TILE+1
PUCK_TILE       equ BLUE_LINE_TILE+2
SHADOW_TILE     equ BLUE_LINE_TILE+3

vram    macro   address
        move.l  #$40000000+((address)&$3FFF)<<16+(address)>>14,(VDP_CONTROL).l
        endm

; Fills the row of cells that starts at the rink's y. In: a1 the data port.
line    macro   y,tile
        vram    PLANE+(PLANE_TOP-(y))/8*64
        moveq   #tile,d0
        bsr     FillRow
        endm

        org     VIDEO_AREA
; Clobbers d0-d2, a0, a1.
InitVideo:
        lea     (VDP_DATA).l,a1
        lea     Registers(pc),a0
        moveq   #(Colors-Registers)/2-1,d0
.register:
        move.w  (a0)+,4(a1)
        dbf     d0,.register
        move.l  #$C0000000,4(a1)
        moveq   #COLORS-1,d0
.color: move.w  (a0)+,(a1)
        dbf     d0,.color

        vram    0
        move.w  #$10000/4-1,d0
        moveq   #0,d1
.clear: move.l  d1,(a1)
        dbf     d0,.clear
        moveq   #COLORS-1,d2            ; the address has wrapped around to the first tile
.solid: moveq   #4*8-1,d0
.row:   move.l  d1,(a1)
        dbf     d0,.row
        add.l   #$11111111,d1
        dbf     d2,.solid
        moveq   #4*8-1,d0
.drawn: move.l  (a0)+,(a1)
        dbf     d0,.drawn

        line    PLANE_TOP,BOARDS_TILE
        line    GOAL_LINE,RED_LINE_TILE
        line    BLUE_LINE,BLUE_LINE_TILE
        line    0,RED_LINE_TILE
        line    -BLUE_LINE,BLUE_LINE_TILE
        line    -GOAL_LINE,RED_LINE_TILE
        line    8-PLANE_TOP,BOARDS_TILE
        move.w  #$8164,4(a1)            ; the picture and its interrupt on
        rts

FillRow:
        moveq   #32-1,d1
.cell:  move.w  d0,(a1)
        dbf     d1,.cell
        rts

Registers:
        dc.w    $8004,$8104,$8200+PLANE>>10,$8400+PLANE>>13,$8500+SPRITE_TABLE>>9
        dc.w    $8700,$8A00,$8B00,$8C00,$8D3F,$8F02,$9030,$9100,$9200
; Ice, home (and blue lines), away (and red lines), puck, nets, boards (and the shadow).
Colors: dc.w    $EEE,$C40,$22C,$000,$4AE,$AAA
        dc.l    $11111111,$11111111,$11111111,0,0,0,0,0
        dc.l    $22222222,0,0,0,0,0,0,0
        dc.l    0,0,$00333300,$03333330,$03333330,$00333300,0,0
        dc.l    0,0,$00555500,$05555550,$05555550,$00555500,0,0

; Points the camera at the puck, and lists the objects, the puck in front. Clobbers d0-d2, a0-a2.
BuildSprites:
        move.w  Puck+oY,d0
        move.w  #CAMERA_RANGE,d1
        jsr     Clamp
        move.w  d0,CameraY
        lea     SpriteBuffer,a1
        lea     Looks(pc),a0
        moveq   #1,d2                   ; the link to the next sprite
.object:
        move.w  (a0)+,d0
        jsr     ObjectAt
        move.w  #SPRITE_ORIGIN+112,d0
        add.w   CameraY,d0
        sub.w   oY(a2),d0
        sub.w   oZ(a2),d0
        sub.w   (a0)+,d0
        tst.w   oRole(a2)
        bmi.s   .hide
        cmp.w   #SPRITE_ORIGIN+256,d0
        blo.s   .show
.hide:  moveq   #0,d0
.show:  move.w  d0,(a1)+
        moveq   #OBJECTS-1,d0
        and.w   d2,d0
        or.w    (a0)+,d0
        move.w  d0,(a1)+
        move.w  (a0)+,(a1)+
        move.w  #SPRITE_ORIGIN+128,d0
        add.w   oX(a2),d0
        sub.w   (a0)+,d0
        move.w  d0,(a1)+
        addq.w  #1,d2
        cmp.w   #OBJECTS,d2
        bls.s   .object
        rts

; For each sprite: its object, half its height, its size, its tile, half its width.
Looks:  dc.w    14,4,$0000,PUCK_TILE,4
        dc.w    15,4,$0000,SHADOW_TILE,4
player  set     0
        rept    PLAYERS
        dc.w    player,8,$0500,HOME_TILE+player/6*(AWAY_TILE-HOME_TILE),8
player  set     player+1
        endr
        dc.w    12,4,$0C00,NET_TILE,POST
        dc.w    13,4,$0C00,NET_TILE,POST

; Sends the camera and the sprites. Clobbers d0, a0.
ShowFrame:
        move.w  #CAMERA_RANGE,d0
        sub.w   CameraY,d0
        move.l  #$40000010,(VDP_CONTROL).l      ; the vertical scroll of both planes
        move.w  d0,(VDP_DATA).l
        move.w  d0,(VDP_DATA).l
        vram    SPRITE_TABLE
        lea     SpriteBuffer,a0
        moveq   #2*OBJECTS-1,d0
.copy:  move.l  (a0)+,(VDP_DATA).l
        dbf     d0,.copy
        rts
