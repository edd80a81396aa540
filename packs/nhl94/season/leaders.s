; Scoring Leaders: the league's best by points, goals or assists.

LEADERS         equ 20
NAME_COLUMN     equ 4
TEAM_COLUMN     equ 22

ShowLeaders:
        moveq   #BY_POINTS,d0
.page:  move.w  d0,d6
        bsr     NewPage
        lea     .titles(pc),a0
        bsr     SkipTexts
        bsr     PrintText
        bsr     EndTitle
        heading RIGHT_EDGE-10,"G"
        heading RIGHT_EDGE-5,"A"
        heading RIGHT_EDGE,"PTS"
        move.w  d6,d2
        bsr     RankSkaters
        lea     Ranked,a4
        moveq   #1,d5
.leader:
        tst.w   kKey(a4)                ; what they are ranked by
        beq.s   .listed
        down    1
        bsr     DrawLeader
        addq.l  #RANK_SIZE,a4
        addq.w  #1,d5
        cmp.w   #LEADERS,d5
        bls.s   .leader
.listed:
        subq.w  #1,d5
        bne.s   .wait
        row     SCREEN_HEIGHT/2
        centred "Nobody has scored yet."
.wait:  hint    "<> Points, goals, assists   B: back"
        bsr     ShowAndWait
        move.w  d6,d0
        moveq   #RANKINGS,d2
        bsr     StepSideways
        and.b   #B_OR_START,d1
        beq     .page
        rts
.titles:
        dc.b    "Scoring Leaders",0,"Goal Leaders",0,"Assist Leaders",0
        even

; Fills the pen's row. In: a4 a skater's entry of Ranked; d5.w his place. Clobbers d0-d2, a2, a3.
DrawLeader:
        move.w  d5,d0
        bsr     DrawStripe
        ink     BLUE
        number  NAME_COLUMN-2
        bsr     RankedPlayer
        bsr     InkForTeam
        column  NAME_COLUMN
        moveq   #TEAM_COLUMN-NAME_COLUMN-1,d2
        bsr     PrintPlayer
        column  TEAM_COLUMN
        bsr     PrintAbbreviation
        column  RIGHT_EDGE-10
; Prints a skater's goals, assists and points, five columns apart.
; In: a2 his figures; the pen in the goals' last column. Clobbers d0-d2.
PrintScoring:
        move.l  a6,d2
        figure  GOALS,(a2),d0
        move.w  d0,d1
        bsr.s   .print
        figure  ASSISTS,(a2),d0
        bsr.s   .print
        add.w   d1,d0
.print: movea.l d2,a6
        addq.l  #2,a6
        add.l   #2*5,d2
        bra     PrintBackwards

; In: a4 a player's entry of Ranked. Out: d0.l his team; d1.l his slot; a2 his figures; a3 his team's goalies' games.
RankedPlayer:
        moveq   #0,d0
        moveq   #0,d1
        move.b  kWho(a4),d0
        move.b  kWho+1(a4),d1
        bsr     TeamFigures
        rept    4
        adda.w  d1,a2
        endr
        rts
