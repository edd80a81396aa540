; Team Statistics: a page of skaters and a page of goalies. Here d6.w is the team.

SKATER_ROWS     equ 18          ; a longer roster scrolls
SKATER_WIDTH    equ 18
GOALS_COLUMN    equ RIGHT_EDGE-15
TOTAL_ROW       equ HEADING_ROW+SKATER_ROWS+2

GOALIE_WIDTH    equ 15
GAMES_COLUMN    equ 18
WINS_COLUMN     equ 21
ALLOWED_COLUMN  equ 26
FACED_COLUMN    equ 32

ShowTeams:
        bsr     OwnTeam
        move.w  d0,d6
        moveq   #0,d4                   ; not 0 on the goalies' page
        moveq   #0,d3                   ; not 0 when the skaters are scrolled to their end
.page:  bsr     NewPage
        move.w  d6,d0
        bsr     PrintCity
        say     " "
        bsr     PrintNickname
        row     HEADING_ROW
        ink     BLUE
        clr.w   RankCount
        tst.w   d4
        bne.s   .goalies
        bsr     DrawSkaters
        bra.s   .wait
.goalies:
        bsr     DrawGoalies
.wait:  bsr     ShowAndWait
        moveq   #1<<DOWN_BIT,d3
        and.b   d1,d3
        move.w  d6,d0
        moveq   #TEAMS,d2
        bsr     StepSideways
        move.w  d0,d6
        moveq   #A_OR_C,d0
        and.b   d1,d0
        beq.s   .same
        not.w   d4
.same:  and.b   #B_OR_START,d1
        beq.s   .page
        rts

; In: d3.w not 0 to show the end of the list. Clobbers d0-d3, d5, a0-a4.
DrawSkaters:
        heading GOALS_COLUMN,"G"
        heading GOALS_COLUMN+5,"A"
        heading GOALS_COLUMN+10,"PTS"
        heading RIGHT_EDGE,"SOG"
        move.w  d6,d0
        moveq   #BY_POINTS,d2
        bsr     OfferSkaters
        lea     Ranked,a4
        move.w  RankCount,d5
        cmp.w   #SKATER_ROWS,d5
        bls.s   .list
        column  LEFT_EDGE
        tst.w   d3
        bne.s   .end
        say     "| more"
        bra.s   .part
.end:   say     "^ more"
        sub.w   #SKATER_ROWS,d5
        mulu    #RANK_SIZE,d5
        adda.w  d5,a4
.part:  moveq   #SKATER_ROWS,d5
.list:  ink     WHITE
        moveq   #1,d3
.skater:
        down    1
        move.w  d3,d0
        bsr     DrawStripe
        bsr     RankedPlayer
        column  LEFT_EDGE
        moveq   #SKATER_WIDTH,d2
        bsr     PrintPlayer
        column  GOALS_COLUMN
        bsr     PrintScoring
        figure  SHOTS,(a2),d0
        number  RIGHT_EDGE
        addq.l  #RANK_SIZE,a4
        addq.w  #1,d3
        cmp.w   d5,d3
        bls.s   .skater
        bsr.s   DrawTeamGoals
        hint    "<> Team   A: goalies   B: back"
        rts

; Prints the team's goals, and above them what its skaters' fall short of that. Figures
; follow a player to new rosters, so a migration can leave a difference of either sign.
; In: Ranked, its skaters. Clobbers d0-d3, d5, a1-a4.
DrawTeamGoals:
        row     TOTAL_ROW
        ink     GOLD
        column  LEFT_EDGE
        say     "Team"
        move.w  d6,d0
        bsr     TeamRecord
        move.w  rGoalsFor(a1),d0
        number  GOALS_COLUMN
        move.w  d0,d3
        lea     Ranked,a4
        move.w  RankCount,d5
.skater:
        bsr     RankedPlayer
        figure  GOALS,(a2),d0
        sub.w   d0,d3
        addq.l  #RANK_SIZE,a4
        subq.w  #1,d5
        bne.s   .skater
        move.w  d3,d0
        beq.s   .done
        down    -1
        ink     BLUE
        column  LEFT_EDGE
        say     "Roster moves"
        moveq   #'+',d1
        tst.w   d0
        bpl.s   .print
        moveq   #'-',d1
        neg.w   d0
.print: number  GOALS_COLUMN
        move.b  d1,d0
        bra     PrintBefore
.done:  rts

; Lists the goalies, by games played. Clobbers d0-d2, d5, a0, a2-a4.
DrawGoalies:
        heading GAMES_COLUMN,"GP"
        heading WINS_COLUMN,"W"
        heading ALLOWED_COLUMN,"GA"
        heading FACED_COLUMN,"SA"
        heading RIGHT_EDGE,"SV%"
        move.w  d6,d0
        bsr     TeamRow
        bsr     TeamFigures
        move.w  d6,d1
        lsl.w   #8,d1
.offer: moveq   #0,d0
        move.b  (a3)+,d0
        bsr     Offer
        addq.b  #1,d1
        cmp.b   tGoalies+1(a0),d1
        bne.s   .offer
        ink     WHITE
        lea     Ranked,a4
        moveq   #0,d5
.goalie:
        down    2
        btst    #0,d5
        bne.s   .row
        move.w  #PLAIN_BAR,d0
        bsr     DrawBar
.row:   bsr     DrawGoalie
        addq.l  #RANK_SIZE,a4
        addq.w  #1,d5
        cmp.w   RankCount,d5
        bne.s   .goalie
        hint    "<> Team   A: skaters   B: back"
        rts

; Fills the pen's row. In: a4 a goalie's entry of Ranked. Clobbers d0-d2, a2, a3.
DrawGoalie:
        bsr     RankedPlayer
        column  LEFT_EDGE
        moveq   #GOALIE_WIDTH,d2
        bsr     PrintPlayer
        move.l  kKey(a4),d0
        number  GAMES_COLUMN
        figure  WINS,(a2),d0
        number  WINS_COLUMN
        figure  ALLOWED,(a2),d0
        number  ALLOWED_COLUMN
        move.w  d0,d1
        figure  FACED,(a2),d0
        number  FACED_COLUMN
        move.w  d0,d2
        bne.s   .share
        heading RIGHT_EDGE,"-"
        rts
; Saves in a thousand, rounded. One thousand more keeps the leading zeros, and its digit becomes the point.
.share: sub.w   d1,d0
        mulu    #2*1000,d0
        divu    d2,d0
        addq.w  #1,d0
        lsr.w   #1,d0
        move.w  d0,d1
        add.w   #1000,d0
        number  RIGHT_EDGE
        move.b  #'.',1(a6)
        cmp.w   #1000,d1
        bne.s   .done
        moveq   #'1',d0
        bra     PrintBefore
.done:  rts
