//! The settings and state of an entity that is on foot.

use glam::{Vec2, Vec3};
use serde::{Deserialize, Serialize};

use crate::activity::State;
use crate::math::{Rounding, lift};
use crate::scene::keys::Field;
use crate::scene::{Mover, Prefab, Tune, Unit};
use crate::space::character_controller::Walker;
use crate::space::{Body, Category, DefaultMasks, Mask};
use crate::{Id, Pose, Random, World};

/// The gap in metres that is kept below a ceiling. It must exceed the `f32` rounding error at any
/// height that a scene allows.
pub(crate) const CLEARANCE: f32 = 0.002;

/// The component for an entity that the walk stick and the jump button move.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub struct OnFoot {
    /// The top walking speed, in metres per second.
    pub speed: f32,
    /// How quickly the velocity approaches the stick's target, as an exponential rate in 1/s.
    pub(super) damping: f32,
    /// The upward speed at the start of a jump, in metres per second.
    pub(super) jump_speed: f32,
    /// Coyote time: the seconds after leaving the ground during which a jump is still allowed.
    #[serde(rename = "grace")]
    pub(super) coyote_seconds: f32,
    /// The height of the tallest step that the entity can climb, in metres.
    pub(super) step: f32,
    /// The angle of one snap turn, in radians.
    pub(super) snap_turn: f32,
    /// The top speed of a smooth turn, in radians per second.
    pub(super) turn_rate: f32,
    /// The launch speed of the teleport arc, in metres per second.
    pub(crate) teleport_speed: f32,
    /// The entity's own velocity in metres per second, not counting `ground_velocity`. In the air, its
    /// vertical part includes the speed of the lift that the entity left.
    pub velocity: Vec3,
    /// The ticks of coyote time that remain. A jump is allowed while this is above zero.
    #[serde(rename = "footing")]
    pub(super) coyote_ticks: u32,
    /// Whether the turn stick is pushed. A snap turn happens when this becomes true.
    #[serde(rename = "turning")]
    pub(super) is_turn_stick_pushed: bool,
    /// The body's height in metres when the head is at [`crate::Input::STANDING_HEAD`].
    pub(super) standing_height: f32,
    /// The entity underfoot.
    pub(crate) ground: Option<Id>,
    /// The horizontal velocity inherited from the ground, in metres per second. It lasts through a
    /// jump.
    #[serde(rename = "carried")]
    pub(crate) ground_velocity: Vec2,
    /// How fast the last ground was rising, in metres per second.
    #[serde(default)]
    pub(crate) ground_rise: f32,
    pub(super) rounding: Rounding,
    /// How the player's hands move them, in place of walking and gravity.
    #[serde(default)]
    pub(crate) climbing: Option<Climbing>,
}

/// The motion of a player who climbs.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub(crate) enum Climbing {
    /// A hand pulls the body this many metres in this tick.
    Pulled(Vec3),
    /// The player has let go, and is on the way to this place on a ledge.
    OntoLedge(Vec3),
}

impl Default for OnFoot {
    fn default() -> Self {
        Self {
            speed: 2.0,
            damping: 10.0,
            jump_speed: 3.5,
            coyote_seconds: 0.1,
            step: 0.3,
            snap_turn: 30_f32.to_radians(),
            turn_rate: 120_f32.to_radians(),
            teleport_speed: 7.0,
            velocity: Vec3::ZERO,
            coyote_ticks: 1,
            is_turn_stick_pushed: false,
            standing_height: 0.0,
            ground: None,
            ground_velocity: Vec2::ZERO,
            ground_rise: 0.0,
            rounding: Rounding::default(),
            climbing: None,
        }
    }
}

impl Tune for OnFoot {
    const HELP: &str = "Walks, jumps and climbs steps";

    fn fields(&mut self) -> Vec<Field<'_>> {
        vec![
            Field::new("speed", Unit::Speed, &mut self.speed).help("Top speed"),
            Field::new("damping", Unit::Plain, &mut self.damping)
                .help("How fast the velocity follows the stick, 1/s"),
            Field::new("jump_speed", Unit::Speed, &mut self.jump_speed)
                .help("Upward speed of a jump"),
            Field::new("grace", Unit::Seconds, &mut self.coyote_seconds)
                .help("Time after leaving the ground in which it can still jump"),
            Field::new("step", Unit::Range, &mut self.step).help("The highest step that it climbs"),
            Field::new("snap_turn", Unit::Degrees, &mut self.snap_turn).help("One snap turn"),
            Field::new("turn_rate", Unit::Degrees, &mut self.turn_rate).help("Smooth turning"),
            Field::new("teleport_speed", Unit::Speed, &mut self.teleport_speed)
                .help("Launch speed of the teleport arc"),
        ]
    }
}

impl OnFoot {
    /// Returns the shape that the character controller uses for `body`.
    pub(crate) fn walker(&self, body: Body) -> Walker {
        Walker::new(body.size, self.step, body.blocked_by.past_held())
    }

    /// Like [`Self::walker`], but at full height even if the entity is crouching.
    pub(crate) fn standing_walker(&self, body: Body) -> Walker {
        Walker { height: self.standing_height, ..self.walker(body) }
    }

    /// The entity underfoot, or `None` in the air.
    pub fn ground(&self) -> Option<Id> {
        self.ground
    }

    /// The velocity that the entity has from its ground, in metres per second.
    pub(crate) fn inherited_velocity(&self) -> Vec3 {
        lift(self.ground_velocity, self.ground_rise)
    }

    /// Starts a jump, and ends the coyote time. The jump's speed is on top of the upward speed of
    /// any lift that the entity stood on.
    pub(super) fn jump(&mut self) {
        // If the entity is still on the lift, `movement::advance` adds the lift's speed as it
        // leaves. If it has already left, that speed is about to be overwritten, so it is added
        // here.
        let inherited = if self.ground.is_some() { 0.0 } else { self.ground_rise };
        self.velocity.y = self.jump_speed + inherited;
        self.coyote_ticks = 0;
    }
}

impl Mover for OnFoot {
    const STATE: State = State::GROUNDED;

    fn blocked_by(_: Category, defaults: DefaultMasks) -> Mask {
        defaults.on_foot
    }

    fn set_speed(&mut self, speed: f32) {
        self.speed = speed;
    }

    fn place(&mut self, _: &World, prefab: &Prefab, pose: Pose, _: &mut Random) -> Pose {
        self.standing_height = prefab.size.y;
        pose
    }

    fn stop(&mut self) {
        self.velocity = Vec3::ZERO;
        self.ground_velocity = Vec2::ZERO;
        self.ground_rise = 0.0;
        self.ground = None;
        self.climbing = None;
    }
}
