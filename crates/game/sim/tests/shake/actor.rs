//! A player who does what players do: walks into things, steps about the room, jumps, crouches, teleports, and grabs, swings
//! and throws whatever is around.

use glam::{Vec2, Vec3, Vec3Swizzles, vec3};
use onigokko_sim::math::{lift, yaw_of};
use onigokko_sim::space::Body;
use onigokko_sim::{Comfort, Command, DT, Hand, Id, Input, Movement, Pose, Random, Sim, ticks};

/// The farthest that a hand goes from the shoulder, in metres.
const ARM_LENGTH: f32 = 0.7;
/// The farthest that the head goes from the middle of the real room, in metres.
const ROOM_RADIUS: f32 = 1.5;
/// The speed of real steps, in metres per second.
const STEPPING_SPEED: f32 = 1.4;

#[derive(Clone, Copy, Default, PartialEq)]
enum Activity {
    #[default]
    WalkInto,
    /// Walks in the real room, which moves the head whatever is in the way.
    RealSteps,
    Jump,
    Teleport,
    SnapTurn,
    /// Points at the target, or touches it if it is near, and then closes the hand.
    Grab,
    Swing,
    Throw,
    Poke,
}

#[derive(Default)]
pub struct Actor {
    input: Input,
    activity: Activity,
    ticks_left: u32,
    target: Option<Id>,
    /// The hand, in the play space.
    hand: Pose,
    /// The pose that a swinging hand is heading for.
    swing_to: Pose,
    /// The hand's top speed, in metres per second.
    hand_speed: f32,
}

impl Actor {
    /// Returns the input for the next tick.
    pub fn act(&mut self, sim: &Sim, random: &mut Random) -> Input {
        self.input.commands.clear();
        if self.ticks_left == 0 {
            self.choose(sim, random);
        }
        self.ticks_left -= 1;

        let world = sim.world();
        let target = self.target.and_then(|id| world.solid(id));
        let in_world = target.map_or(Vec3::ZERO, |solid| {
            vec3(solid.outline.centre.x, solid.bottom.midpoint(solid.top), solid.outline.centre.y)
        });
        let target = world.player().world_from_play.inverse().transform(in_world);

        self.move_body(target);
        self.move_hand(target, random);
        self.input.clone()
    }

    /// Returns the input of a player who has stopped where they are, and put the controllers down.
    pub fn stand_still(&self) -> Input {
        Input { head: self.input.head, ..Input::default() }
    }

    fn choose(&mut self, sim: &Sim, random: &mut Random) {
        use Activity::*;
        let choices = [
            WalkInto, WalkInto, RealSteps, Jump, Teleport, SnapTurn, Grab, Grab, Swing, Swing,
            Throw, Poke,
        ];
        self.activity = choices[random.range(0.0..choices.len() as f32) as usize];
        self.ticks_left = ticks(random.range(0.6..2.0));
        self.hand_speed = random.range(0.5..12.0);

        let wants_a_thing = matches!(self.activity, Grab | Poke);
        let is_suitable = |id: Id, name: &str| {
            let is_a_thing = name.starts_with("thing") || name.starts_with("joint");
            id != Id::PLAYER
                && sim.world().get::<Body>(id).is_some()
                && (is_a_thing || !wants_a_thing)
        };
        let targets =
            Vec::from_iter(sim.entities().filter(|(id, prefab)| is_suitable(*id, &prefab.name)));
        self.target =
            targets.get(random.range(0.0..targets.len() as f32) as usize).map(|&(id, _)| id);

        let is_crouching = random.range(0.0..1.0) < 0.2;
        self.input.head.pos.y = if is_crouching { random.range(0.6..1.2) } else { 1.6 };
        let movement = if self.activity == Teleport { Movement::Teleport } else { Movement::Walk };
        self.input.commands.push(Command::Comfort(Comfort { movement, ..Comfort::default() }));
    }

    /// Faces `target`, which is in the play space, and works the sticks and buttons.
    fn move_body(&mut self, target: Vec3) {
        let mut head = self.input.head.pos;
        if self.activity == Activity::RealSteps {
            let goal = lift(target.xz().clamp_length_max(ROOM_RADIUS), head.y);
            head = head.move_towards(goal, STEPPING_SPEED * DT);
        }
        self.input.head = Pose::new(head, yaw_of((target - head).xz()), 0.0);

        let is_ending = self.ticks_left < ticks(0.3);
        let controls = &mut self.input.controls;
        controls.walk = match self.activity {
            Activity::WalkInto | Activity::Jump | Activity::Poke => Vec2::Y,
            Activity::Teleport if !is_ending => Vec2::Y,
            _ => Vec2::ZERO,
        };
        controls.turn = if self.activity == Activity::SnapTurn && self.ticks_left % 30 > 15 {
            1.0
        } else {
            0.0
        };
        controls.buttons.jump = self.activity == Activity::Jump && self.ticks_left % 40 > 20;
        match self.activity {
            Activity::Grab => controls.buttons.grab[1] = is_ending,
            Activity::Throw if is_ending => controls.buttons.grab[1] = false,
            _ => {}
        }
    }

    fn move_hand(&mut self, target: Vec3, random: &mut Random) {
        let shoulder = self.input.head.pos - Vec3::Y * 0.25;
        let wanted = if matches!(self.activity, Activity::Swing | Activity::Throw) {
            if self.ticks_left.is_multiple_of(15) {
                let offset = vec3(random.within(1.0), random.within(1.0), random.within(1.0));
                let pos = shoulder + offset.clamp_length_max(ARM_LENGTH);
                self.swing_to = Pose::new(pos, random.within(3.1), random.within(1.5));
            }
            self.swing_to
        } else {
            let toward = (target - shoulder).normalize_or(Vec3::NEG_Z);
            Pose::new(
                shoulder.move_towards(target, ARM_LENGTH),
                yaw_of(toward.xz()),
                toward.y.clamp(-1.0, 1.0).asin(),
            )
        };

        let pos = self.hand.pos.move_towards(wanted.pos, self.hand_speed * DT);
        let rot = self.hand.rot.rotate_towards(wanted.rot, self.hand_speed * 2.0 * DT).normalize();
        let velocity = (pos - self.hand.pos) / DT;
        self.hand = Pose { pos, rot };
        self.input.right = Some(Hand { pose: self.hand, velocity });
    }
}
