; The game's RAM, and the figures of the rink.

; Sixteen objects: 0-5 home, 6-11 away, two nets, the puck and its shadow.
Objects         equ $FFB04A
OBJECT_SIZE     equ $80
OBJECTS         equ 16
PLAYERS         equ 12
Puck            equ Objects+14*OBJECT_SIZE
Shadow          equ Objects+15*OBJECT_SIZE

oX              equ $00         ; 16.16 pixels, as are oY and oZ
oY              equ $14
oZ              equ $18
oOldX           equ $1C         ; at the start of this update
oOldY           equ $20
oOldZ           equ $24
oSpeedX         equ $28
oSpeedY         equ $2A
oSpeedZ         equ $2C
oRole           equ $34         ; 0 goalie, 1-6 skater, negative off the ice
oNumber         equ $52
oFacing         equ $54
oNoTouch        equ $5E         ; byte: frames until he may touch the puck
oFlags          equ $62
oState          equ $63
oAgility        equ $68
oShotPower      equ $6C
oAccuracy       equ $6D
oJersey         equ $6F
oStick          equ $71

LOW_FRICTION    equ 0           ; bits of oFlags
NO_COLLISIONS   equ 2
HUMAN           equ 3
AWAY            equ 6
ATTACKS_UP      equ 7
FIGHTING        equ 0           ; bits of oState
UNAVAILABLE     equ 2

VBlankHandler   equ $FFB03A
FrameCount      equ $FFB03E
Carrier         equ $FFB7AA     ; "none" is any negative word: only the high byte is set
CameraY         equ $FFBD18
Shooter         equ $FFBED8
Releaser        equ $FFBEDA
ShotDirection   equ $FFBEDC
ShotSpeed       equ $FFBEDE     ; during the wind-up, its length
PassTarget      equ $FFBEE0
RawPad1         equ $FFBEF6     ; active low
Reach           equ $FFBF64
ReachSquared    equ $FFBF66
MinusReach      equ $FFBF6A
LastToucher     equ $FFBF7A
GameFlags       equ $FFC2EA
PlayFlags       equ $FFC2EC
PuckFlags       equ $FFC2EE
ShotFlags       equ $FFC2F6
ModeFlags       equ $FFC2FA
PadObjects      equ $FFC320     ; four words
PadTeams        equ $FFC328
Period          equ $FFC466
SecondsLeft     equ $FFC468
PeriodLength    equ $FFC46C
GoalLogSize     equ $FFC472
GoalLog         equ $FFC474
HomeTeam        equ $FFC6CE
AwayTeam        equ $FFCA32
RandomState     equ $FFD066

tShots          equ $00
tGoals          equ $0C
GOAL_LOG_BYTES  equ 60*6

CLOCK_STOPPED   equ 0           ; bits of GameFlags
HIGHLIGHT       equ 4
WINDING_UP      equ 3           ; of PlayFlags
SHOT_IN_FLIGHT  equ 4           ; of PuckFlags
KEEP_LOW        equ 4           ; of ShotFlags; the stand-in never sets it, so a hook that loses Z shows
SHOOTOUT        equ 0           ; of ModeFlags

BUTTON_C        equ 5
NO_DIRECTION    equ 8

; The stand-in's own variables, where the game has its replay buffer.
                rsset $FF9000
HeldButtons     rs.w 1
Stoppage        rs.w 1          ; updates until play starts again
ClockFrames     rs.w 1
SpriteBuffer    rs.w 4*OBJECTS

SIDE_BOARDS     equ 136
END_BOARDS      equ 298
BLUE_LINE       equ 88
GOAL_LINE       equ 264
NET_Y           equ 268
GOALIE_Y        equ 247
POST            equ 16
PUCK_RADIUS     equ 5
CROSSBAR        equ 13
