## The title, and the scenes

onigokko = Onigokko
tagline = Keep five lanterns lit until sunrise
keep-shrine = Keep the shrine
keep-terraces = Keep the mountain temple
keep-bridge = Keep the bridge
endless-night = Endless night
difficulty = Difficulty
shrine = The shrine
terraces = The mountain temple
bridge = The bridge
one-oni = One oni
toy-car = The toy car
circuit = The circuit
spirits = Spirits
course = The course
garden = The garden
workshop = The workshop
storehouse = The storehouse
throw = Throw
recall = Recall
drive = Drive
steer-left = Steer left
steer-right = Steer right
reverse = Reverse
accelerate = Accelerate
bring-back = Bring it back
put-away = Put it away
bell = Bell
swap = Swap

## Boards and banners

gather = Gather
gather-on-the-table = Spirits wait on the table
gather-anywhere = Catch spirits while you can
coming = They are coming
keep-lanterns = Keep the lanterns lit
keep-lights = Keep the lights burning
sunrise = Sunrise
practice = Practice
watch = { $count ->
        [1] First watch
        [2] Second watch
        [3] Third watch
       *[other] Watch { $count }
    }
last-watch = The last watch
endless-watch = Endless watch { $count }
oni-left = { $count } oni
foes-left = { $count } left
streak = Streak { $count }
chief = The chief of the oni
chief-comes = Who dares keep a light against me?
last-word = Keep your dawn. Spring is not for ever!
mountain-chief = The king of the snows
mountain-chief-comes = Stand still, and be buried.
mountain-last-word = Melt, then. The snow always returns!
festival-chief = The thunder drummer
festival-chief-comes = You call those fireworks? Watch mine!
festival-last-word = What a finale! Same time next year.
race-start = Cross the line to start
race-last = Last lap
race-best = Best lap

## The fortune slip

reading-great_blessing = Dai-kichi
reading-blessing = Kichi
reading-small_blessing = Sho-kichi
reading-late_blessing = Sue-kichi
reading-curse = Kyo
rank-great_blessing = Great blessing
rank-blessing = Blessing
rank-small_blessing = Small blessing
rank-late_blessing = Late blessing
rank-curse = Curse
saying-great_blessing = Not one flame wavered.
saying-blessing = Oni out, good fortune in.
saying-small_blessing = A small light still stands.
saying-late_blessing = Who rises again sees the sun.
saying-curse = The last lantern is out.
saying-lost = The night is lost.
rank-endless = Watch { $count }
your-best = Your best yet
hold-for-endless = Hold { $control } for the endless night
from-foes = Foes felled
from-streak = Streaks
from-head_shot = Head shots
from-swing = Real throws
from-combo = Several at once
from-timing = Good timing
from-return = Thrown back
from-spirits = Spirits offered
from-lanterns = Lanterns kept
from-stunts = Jumps and drifts

## Words that rise

bonus-head = Head +{ $count }
bonus-combo = Two for one +{ $count }
bonus-timing = Well timed +{ $count }
bonus-return = Thrown back +{ $count }
bonus-altar = Dedicated +{ $count }
bonus-stunt = Stunt +{ $count }
stolen = { $count } stolen
out = Out
escaped = They escaped
too-soon = Too soon
caught-it = Let go to throw it back
lent-plain = No nature
lent-tanuki = Tanuki: bowls through a line
lent-crow = Crow: flies straight
lent-ghost = Ghost: passes shields
delivered-plain = +{ $count } charged balls
delivered-tanuki = +{ $count } tanuki balls
delivered-crow = +{ $count } crow balls
delivered-ghost = +{ $count } ghost balls
balls-plain = { $count } charged
balls-tanuki = { $count } tanuki
balls-crow = { $count } crow
balls-ghost = { $count } ghost

## Charms

charm-swift = Swift
charm-heavy = Heavy
charm-keen = Keen
charm-bounty = Bounty
charm-chime = Chime
charm-ember = Ember
charm-mist = Mist
charm-thrift = Thrift
charm-daring = Daring
does-swift =
    The weak ball
    returns sooner
does-heavy =
    Charged balls
    hit harder
does-keen =
    Heads are
    easier to hit
does-bounty =
    Spirits give
    more balls
lesson-dedicate = Or take a full load to the little shrine
hint-dedicate = it pays points instead of balls
does-chime =
    A longer ring,
    a harder parry
does-ember =
    One more
    lantern relit
does-mist =
    Oni walk
    slower
does-thrift =
    Head shots give
    the ball back
does-daring =
    Faster oni,
    more points

## Lessons, and the hints under them

lesson-throw-oni = Throw at the oni
lesson-throw-named = Throw at the { $name }
lesson-throw = Throw at it
lesson-dodge-oni = Step aside when it raises its club
lesson-dodge = Step off the mark before it strikes
lesson-jump = Jump its shockwave
hint-jump-for-real = Really jump, or { $how }
lesson-bell = Ring the bell when it is close
lesson-guard-lantern = It is after a lantern
lesson-guard = It is after a light
hint-guard = stop it before it strikes
lesson-shield = Break the shield
hint-shield-ghost = or use ghost balls, which pass it
hint-shield = or hit it from behind
lesson-drive-car = Drive the toy car
lesson-drive-named = Drive the { $name }
lesson-drive = Drive it
hint-drive =
    { $how }
    To bring it back: { $recall }
lesson-catch = Drive into the spirits to catch them
hint-catch = they shy from your hands and gaze
lesson-deliver = Bring them to the offering box
hint-deliver = each becomes charged balls
lesson-lend = Bump a creature
hint-lend = it lends its nature to the load
lesson-duck = It sweeps: duck!
hint-duck = get below the ring, or step out of it
lesson-return = Catch its fireball, and throw it back
hint-return-hand = hold { $control }, with your hand in its way
hint-return-gaze = look at it and hold { $control }
lesson-parry = Parry: ring as the club comes down
lesson-head = Aim for the head
hint-head = it counts for more, and so does a streak
lesson-belt = Pick your ball
hint-belt-hand = take one from your belt, below you
hint-belt = { $control } takes the next kind
lesson-charm = Choose a charm
hint-charm = point at it, then { $control }
lesson-ready = Ready? Strike the gong
hint-ready = the next watch starts at once
lesson-arrange = Move the ramp and the fences
lesson-barrage = Get off the jagged marks
lesson-refill = Out of balls: drive into a spirit
lesson-stunt = Jump the ramp with a load
hint-stunt = a jump makes more balls

## The words of built-in scenes

scene-car =
    Drive the car:
    press the arrows,
    or push the stick
scene-course =
    Jump the gap.
    Hit the targets.
scene-workshop =
    Reach or point,
    and hold a grip
    (E, or RB)
scene-spirits =
    Red ones chase,
    blue ones flee.
    Ring the bell!
scene-drawer =
    The key is
    in the drawer
scene-garden =
    Who crosses water?
    Who passes walls?
scene-locked-in =
    You are locked in, and have three minutes.
    The key must be in this room.
scene-lock-turns = The lock turns. Open the door.
scene-counterweight =
    The hoist needs a counterweight:
    three bales on the scale.
scene-hoist = The hoist is running. Ride it to the loft.
scene-mallet = The lucky mallet! Strike the drum with it.
scene-great-door = The great door is opening.
scene-minute = One minute left.
scene-fifteen = Fifteen seconds.
scene-daylight = Out in the daylight.
scene-another-night = The storehouse keeps you another night.

## How to use the game's controls. Each completes a line such as "Throw: …"

control-alone = { $control }
how-throw-hands = hold the { $control }, swing or point, let go
how-attack-hands = swing your { $side } hand, or { $control }
how-drive-hands = hold the { $control }, steer with the { $side } stick
how-throw-pointer = { $control }, swing or point, let go
how-attack-pointer = shake your hand, or { $control } on your panel
how-drive-pointer = the arrows on the panel below you
how-recall-pointer = Recall on your panel
how-throw-gamepad = look at it and press { $control }
how-drive-gamepad = d-pad, or left stick with { $control } held

## Captions of warning sounds, by the name of the cue

sound-growl = An oni growls
sound-jeer = An oni laughs
sound-roar = A giant roars
sound-stomp = A stomp
sound-fireball = A rush of air
sound-lantern-out = A lantern goes out
sound-steal = A spirit steals balls
sound-gong = The gong

tag = Tag
tag-round = Round { $count }
tag-balls = Balls { $count }
tag-find = One of these oni is a person
tag-find-how = They freeze when you look. Hit the one that moves wrongly
tag-hide = Blend in, and put out the lanterns
tag-hide-how = Freeze in the light, as the crowd does. Or sneak up and strike
tag-controls = Swing: { $swing }    Run: hold { $run }
tag-won = You win
tag-lost = You lose
tag-caught = The hidden oni was found
tag-dawn = The lanterns lasted until dawn
tag-tagged = The seeker was tagged
tag-darkness = The lanterns are out
tag-tally = You { $own }, your friend { $other }
tag-swap = Swap places, and then hold { $control }
tag-again = Hold { $control } for another round
players-balls = Player's balls: { $count }
together-catch = Catch the blue spirits
together-deliver = Jump the ramp, then deliver to the box
together-stick = Drive: left stick    Recall: { $recall }
together-keys = Drive: the walking keys    Recall: { $recall }
