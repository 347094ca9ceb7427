## Menus

title = Title
paused = Paused
scenes = Scenes
settings = Settings
comfort = Comfort
controls = Controls
buttons = Buttons
sound = Sound
headset = Headset
language = Language / 言語
automatic = Automatic
resume = Resume
take-over = Take over
catch-up = Catch up
recentre = Recentre
start-again = Start again
quit = Quit
back = Back
easy = Easy
normal = Normal
hard = Hard
off = Off
on = On
turning = Turning
snap = Snap
smooth = Smooth
moving = Moving
walk = Walk
teleport = Teleport
walking-speed = Walking speed
vignette = Vignette
seated-height = Seated height
main-hand = Main hand
right = Right
left = Left
one-handed = One-handed play
aim-help = Aim help
dead-zone = Dead zone
sticks = Sticks
analogue = Analogue
digital = Digital
mouse-sensitivity = Mouse sensitivity
volume = Volume
effects = Effects
music = Music
output = Output
system-default = System default
render-scale = Render scale
least-scale = Least scale
refresh-rate = Refresh rate
as-set = As set
fastest = Fastest
mirror-window = Mirror window
depth-layer = Depth layer
visibility-mask = Visibility mask
swapchains = Swapchains
per-eye = Per eye
presence-sensor = Presence sensor
snap-angle = Snap angle
vignette-strength = Vignette strength
hurt-tint = Hurt tint
invert-look = Invert look
hold = Hold
toggle = Toggle
accessibility = Accessibility
text-size = Text size
sound-captions = Sound captions
vibration = Vibration
lessons = Lessons
welcome = How do you like to move?
continue = Continue
best = Best { $points }
best-endless = Endless { $points }
best-earlier = By the old scoring { $points }

## Bindings

controllers = Controllers
gamepad = Gamepad
keyboard = Keyboard and mouse
restore = Restore the defaults
listening = Press one…
listening-help = The menu button cancels
select = Select
off-hand-select = Off-hand select
jump = Jump
grab = Grab
walk-left = Walk left
walk-right = Walk right
walk-back = Walk back
walk-forward = Walk forward
main-trigger = Main trigger
main-grip = Main grip
main-a = Main A
main-b = Main B
other-trigger = Other trigger
other-grip = Other grip
other-a = Other A
other-b = Other B
left-click = Left click
right-click = Right click
middle-click = Middle click
space = Space
tab = Tab
shift = Shift
ctrl = Ctrl
alt = Alt
up = Up
down = Down

## Notices

loading = Loading
loading-models = 1 of 2: models and collision
loading-routes = 2 of 2: routes and light
broken-scene = That save did not load
no-second-window = There is no second window
broken-file = A saved file did not load
catch-up-by-key = F5 plays your { $count } s again on the edited scene
catch-up-by-menu = Catch up, in the menu, plays your { $count } s again
desk-hands = Hold 1 or 2: mouse and wheel move, Shift turns, clicks latch. 0 puts away
get-ready = Get ready
safety-title = Before you play
safety =
    Clear enough space to swing both arms.
    Put on your wrist straps.
sound-hurt = You are hit

## The result of a scene's rules

you-won = You won
you-lost = You lost
time = Time
score = Score
hold-to-retry = Hold { $control } to try again

## Keys of panels

turn-left =
    Turn
    left
turn-right =
    Turn
    right
menu = Menu
switch = Switch

## Controls, by name

side-left = left
side-right = right
trigger = trigger
grip = grip
pinch = pinch
main-button = main button
second-button = second button
stick-click = stick click
d-pad-down = d-pad down
d-pad-left = d-pad left
of-a-hand = { $side } { $control }
stick = { $side } stick
arrow-keys = arrow keys
the-menu = the menu

## How to do things. Each completes a line such as "Jump: …"

how-press = press { $control }
how-teleport = push { $control } forward, and let go
how-grab-hands = reach or point, and hold a grip
how-choose-hands = Point, and pull the { $side } trigger
how-jump-pointer = Jump on your panel, or teleport across
how-step-pointer = point at the ground, { $control }, let go
how-grab-pointer = reach or point, and close your hand
how-choose-pointer = Point, then { $control }
how-grab-looking = look at it and hold { $control }
how-choose-gamepad = A chooses, B goes back
how-choose-keyboard = Click, or use the arrow keys and Enter

two-players = Two players
second-player = Second player
guest = Guest
spectators-see = Spectators see
first-person = First person
third-person = Third person
waiting-for-headset = Waiting for the player in the headset
