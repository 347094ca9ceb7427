//! The play space's place in the world, and the player's input in world space.
//!
//! The *play space* is the tracking system's frame of reference: the player's real room. Stick
//! movement and teleporting move the play space through the world, whereas real steps move the head
//! within the play space.

use glam::{Quat, Vec3};
use serde::{Deserialize, Serialize};

use crate::control::{Buttons, Controls};
use crate::input::STANDING_HEAD;
use crate::math::lift;
use crate::space::Solid;
use crate::{Action, Comfort, Hand, Id, Pose, World};

/// The player's component: their play space, head pose, settings and view effects.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub struct Player {
    /// The play space's pose in the world.
    pub world_from_play: Pose,
    /// The play space's pose one tick ago, for interpolation. After a snap turn, a teleport or a
    /// respawn it equals `world_from_play`, so that the view cuts instead of gliding.
    #[doc(hidden)]
    pub previous_world_from_play: Pose,
    /// The last tracked pose of the head.
    pub play_from_head: Pose,
    /// Whether the head is tracked. If not, `play_from_head` is stale.
    pub tracked: bool,
    /// The player's comfort settings.
    pub comfort: Comfort,
    /// Whether aim assist is on, in games that offer it.
    pub aim_help: bool,
    /// The angle of a snap turn in radians, if the player has chosen one. It overrides the scene's.
    pub snap_turn: Option<f32>,
    /// Whether the player wants to be shown [lessons](crate::Registry::has_lessons).
    pub wants_lessons: bool,
    /// One bit for each lesson that the player has learnt, in the order of their registration. A
    /// game sets these bits, and `play` remembers them from one run to the next.
    pub known_lessons: u64,
    /// How far the view is faded to black, from 0 to 1.
    pub fade: f32,
    /// How far the vignette narrows the view, from 0 to 1.
    pub vignette: f32,
    /// Ticks since the player was last hurt. The view is tinted while this is small.
    pub ticks_since_hurt: u32,
    /// The head's horizontal speed within the play space during this tick, in metres per second.
    pub head_speed: f32,
    /// The buttons that were down in the latest tick, for detecting new presses.
    #[serde(rename = "held")]
    pub(crate) buttons_down: Buttons,
}

/// One tick's input as systems read it: in world space, and with panel keys merged into the
/// controls.
///
/// A real head or hand can pass through virtual scenery. These poses stop short of the scenery, on
/// the same side as the player's body.
#[derive(Debug, Clone, Copy, Default)]
pub struct Intent {
    /// The sticks, and the buttons that are held down.
    pub controls: Controls,
    /// The buttons that were pressed in this tick.
    pub pressed: Buttons,
    /// Like `pressed.select`, but it stays true when a teleport has consumed the press.
    pub select_pressed: bool,
    /// The aiming ray's pose: the main hand if it aims, and otherwise the head.
    pub aim: Pose,
    /// The main hand [at its grip](crate::DeviceInput::hand_at_grip), in the play space. It is
    /// `None` when the head aims.
    pub aiming_hand: Option<Hand>,
    /// The head's pose, midway between the eyes.
    pub head: Pose,
    /// The off hand's pose.
    pub left: Option<Pose>,
    /// The main hand's pose.
    pub right: Option<Pose>,
    /// The point from which each hand reaches and holds: its grip, or its fingertip if the input
    /// has no grip. The off hand is first.
    pub hold_points: [Option<Vec3>; 2],
    /// A copy of [`Input::pointing`](crate::Input::pointing).
    pub pointing: bool,
    /// A copy of [`Input::interrupted`](crate::Input::interrupted).
    pub interrupted: bool,
}

impl Player {
    /// A standing player with default settings, whose play space has its origin at `start`.
    pub(crate) fn new(start: Pose) -> Self {
        Self {
            world_from_play: start,
            previous_world_from_play: start,
            play_from_head: STANDING_HEAD,
            tracked: true,
            comfort: Comfort::default(),
            aim_help: true,
            snap_turn: None,
            wants_lessons: true,
            known_lessons: 0,
            fade: 0.0,
            vignette: 0.0,
            // The player has never been hurt.
            ticks_since_hurt: u32::MAX,
            head_speed: 0.0,
            buttons_down: Buttons::default(),
        }
    }

    /// Returns the head's pose in the world.
    pub fn world_from_head(&self) -> Pose {
        self.world_from_play * self.play_from_head
    }

    /// Returns the upright pose on the floor directly under the head. The body stands there unless
    /// something blocks it.
    pub(crate) fn under_head(&self) -> Pose {
        let head = self.world_from_head();
        Pose::new(lift(head.spot(), self.world_from_play.pos.y), head.yaw(), 0.0)
    }

    /// Rotates the play space by `yaw` radians about the vertical axis through the head.
    pub(crate) fn turn_about_head(&mut self, yaw: f32) {
        let pivot = self.under_head().pos;
        let turn = Quat::from_rotation_y(yaw);
        let Pose { pos, rot } = self.world_from_play;
        self.world_from_play =
            Pose { pos: pivot + turn * (pos - pivot), rot: (turn * rot).normalize() };
    }

    /// Makes the view cut to the play space's current pose instead of gliding there.
    pub(crate) fn reset_interpolation(&mut self) {
        self.previous_world_from_play = self.world_from_play;
    }
}

impl World {
    /// Returns a copy of the player's component.
    pub fn player(&self) -> Player {
        self.get(Id::PLAYER).expect("every scene has a player")
    }

    /// Returns the player's collision shape at its current pose.
    pub fn player_body(&self) -> Solid {
        self.solid(Id::PLAYER).expect("the player has a body")
    }
}

impl Intent {
    /// Hides the select button from later systems, because a panel or a teleport has used it.
    pub(crate) fn consume_select(&mut self) {
        self.controls.buttons.select = false;
        self.pressed.select = false;
    }

    /// Hides an action from later systems, because a panel has used it.
    pub(crate) fn consume_action(&mut self, action: Action) {
        self.controls.buttons.actions.set(action, false);
        self.pressed.actions.set(action, false);
    }
}

/// Teleports the player: moves the play space so that the head is over `pose` and faces the same
/// way. The move is not interpolated.
pub fn teleport_player(world: &mut World, pose: Pose) {
    let mut player = world.player();
    player.turn_about_head(pose.yaw() - player.world_from_head().yaw());
    player.world_from_play.pos += pose.pos - player.under_head().pos;
    player.reset_interpolation();

    world.set(Id::PLAYER, player);
    world.place(Id::PLAYER, pose);
}
