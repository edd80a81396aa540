; Season Standings, and what it shares with the table after a game: a division to a screen.

HEADING_ROW     equ 4
FIRST_TEAM_ROW  equ 6

; The last columns of the figures.
W_COLUMN        equ 18
OTW_COLUMN      equ 22
L_COLUMN        equ 26
OTL_COLUMN      equ 30
T_COLUMN        equ 34

ShowStandings:
        bsr     OwnDivision
.page:  move.w  d0,d6
        bsr     StartDivision
        heading W_COLUMN,"W"
        heading OTW_COLUMN,"OTW"
        heading L_COLUMN,"L"
        heading OTL_COLUMN,"OTL"
        heading T_COLUMN,"T"
        heading RIGHT_EDGE,"PTS"
        lea     .team(pc),a4
        bsr     DrawDivision
        hint    "<> Division   B: back"
        bsr     TurnDivision
        and.b   #B_OR_START,d1
        beq     .page
        rts

.team:  column  LEFT_EDGE+1
        bsr     PrintNickname
        moveq   #0,d0
        move.b  rWins(a1),d0
        number  W_COLUMN
        move.b  rOvertimeWins(a1),d0
        number  OTW_COLUMN
        move.b  rLosses(a1),d0
        number  L_COLUMN
        move.b  rOvertimeLosses(a1),d0
        number  OTL_COLUMN
        move.b  rTies(a1),d0
        number  T_COLUMN
        bsr     Points
        number  RIGHT_EDGE
        rts

; Starts the page of the division d6.w, and ranks its teams. Leaves the pen on the headings' row. Clobbers d0.
StartDivision:
        bsr     NewPage
        move.w  d6,d0
        bsr     PrintDivision
        say     " Division"
        bsr     RankTeams
; Ends a title with the games that have been played. Leaves the pen on the headings' row. Clobbers d0.
EndTitle:
        moveq   #0,d0
        move.b  Save+sPlayed,d0
        number  RIGHT_EDGE-6
        heading RIGHT_EDGE,"of 82"
        row     HEADING_ROW
        ink     BLUE
        rts

; Draws a row for each team in Ranked, with the player's marked.
; In: a4 a routine that fills the row from d0.w, the team, and a1, its record; it may change d0. Clobbers d0, d4, d5, a1, a2.
DrawDivision:
        row     FIRST_TEAM_ROW
        lea     Ranked,a2
        moveq   #0,d5
.team:  moveq   #0,d4
        btst    #0,d5
        bne.s   .own
        move.w  #PLAIN_BAR,d4
.own:   move.w  kWho(a2),d0
        bsr     InkForTeam
        bne.s   .bar
        move.w  #CHOSEN_BAR,d4
        column  LEFT_EDGE
        say     ">"
.bar:   exg     d0,d4
        bsr     DrawBar
        move.w  d4,d0
        bsr     TeamRecord
        jsr     (a4)
        down    2
        addq.l  #RANK_SIZE,a2
        addq.w  #1,d5
        cmp.w   RankCount,d5
        bne.s   .team
        rts

; Shows the page of the division d6.w. Out: d0.w the division to show next; d1.b the buttons. Clobbers d2.
TurnDivision:
        bsr     ShowAndWait
        move.w  d6,d0
        moveq   #DIVISIONS,d2
        bra     StepSideways
