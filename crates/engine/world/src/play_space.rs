//! Where the play space lies in the world, and the input in the world's terms.

use glam::Quat;
use serde::{Deserialize, Serialize};

use crate::control::{Buttons, Controls};
use crate::math::lift;
use crate::space::Solid;
use crate::{Comfort, Hand, Id, Input, Pose, World};

/// The component of the player: their play space, head and view.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub struct Player {
    /// Where the play space lies.
    pub world_from_play: Pose,
    /// One tick ago; equal to the present across a snap turn, a teleport or a respawn.
    pub previous_world_from_play: Pose,
    /// The last tracked pose.
    pub play_from_head: Pose,
    /// False while `play_from_head` is stale.
    pub tracked: bool,
    /// Their settings.
    pub comfort: Comfort,
    /// They want their aim helped, where a game offers that.
    pub aim_help: bool,
    /// How black the view is, from 0 to 1.
    pub fade: f32,
    /// How far the view is narrowed, from 0 to 1.
    pub vignette: f32,
    /// The view is tinted while this is small.
    pub ticks_since_hurt: u32,
    /// How fast real steps moved the head along the floor in this tick.
    pub head_speed: f32,
    pub(crate) held: Buttons,
}

/// One tick's input as the systems read it: in the world, with the panels' keys merged in. A real
/// head or hand can pass through scenery, so here each stops on the body's side of it.
#[derive(Debug, Clone, Copy, Default)]
pub struct Intent {
    /// The sticks, and the buttons that are down.
    pub controls: Controls,
    /// The buttons that went down in this tick.
    pub pressed: Buttons,
    /// As `pressed.throw`, but true even if a teleport has used the press.
    pub throw_pressed: bool,
    /// The main hand, or else the head.
    pub aim: Pose,
    /// The main hand, in the play space; `None` when the head aims.
    pub aiming_hand: Option<Hand>,
    /// Midway between the eyes.
    pub head: Pose,
    /// The other hand.
    pub left: Option<Pose>,
    /// The main hand.
    pub right: Option<Pose>,
    /// [`Input::pointing`].
    pub pointing: bool,
    /// [`Input::interrupted`].
    pub interrupted: bool,
}

impl Player {
    pub(crate) fn new(start: Pose) -> Self {
        Self {
            world_from_play: start,
            previous_world_from_play: start,
            play_from_head: Input::STANDING_HEAD,
            tracked: true,
            comfort: Comfort::default(),
            aim_help: true,
            fade: 0.0,
            vignette: 0.0,
            ticks_since_hurt: u32::MAX,
            head_speed: 0.0,
            held: Buttons::default(),
        }
    }

    /// The head, in the world.
    pub fn world_from_head(&self) -> Pose {
        self.world_from_play * self.play_from_head
    }

    /// Where the body would be if nothing held it back: on the floor under the head.
    pub(crate) fn under_head(&self) -> Pose {
        let head = self.world_from_head();
        Pose::new(lift(head.spot(), self.world_from_play.pos.y), head.yaw(), 0.0)
    }

    pub(crate) fn turn_about_head(&mut self, yaw: f32) {
        let (pivot, turn) = (self.under_head().pos, Quat::from_rotation_y(yaw));
        let Pose { pos, rot } = self.world_from_play;
        self.world_from_play =
            Pose { pos: pivot + turn * (pos - pivot), rot: (turn * rot).normalize() };
    }

    /// Has the view jump to the present play space, and not glide there.
    pub(crate) fn cut(&mut self) {
        self.previous_world_from_play = self.world_from_play;
    }
}

impl World {
    /// A copy of the player's component.
    pub fn player(&self) -> Player {
        self.get(Id::PLAYER).expect("every scene has a player")
    }

    /// The player's body in its place.
    pub fn player_body(&self) -> Solid {
        self.solid(Id::PLAYER).expect("the player has a body")
    }
}

impl Intent {
    /// Keeps a button from the systems that come later, because a panel or a teleport has used it.
    pub(crate) fn swallow(&mut self, button: fn(&mut Buttons) -> &mut bool) {
        *button(&mut self.controls.buttons) = false;
        *button(&mut self.pressed) = false;
    }
}

/// Carries the play space, unseen, so that the head is over `pose` and faces as it does.
pub fn carry_to(world: &mut World, pose: Pose) {
    let mut player = world.player();
    player.turn_about_head(pose.yaw() - player.world_from_head().yaw());
    player.world_from_play.pos += pose.pos - player.under_head().pos;
    player.cut();
    world.set(Id::PLAYER, player);
    world.place(Id::PLAYER, pose);
}
