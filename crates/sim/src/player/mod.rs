//! The player: where the play space lies in the world, and what their hands and buttons do.

mod aim;
pub mod bell;
pub mod on_foot;
pub mod panel;
pub mod quiver;
pub(crate) mod ride;
mod swing;
pub mod teleport;
pub mod thrower;

use glam::Quat;
use serde::{Deserialize, Serialize};

use crate::control::{Buttons, Controls};
use crate::math::{approach, lift};
use crate::space::Solid;
use crate::space::contact::SOLE;
use crate::{Comfort, DT, Event, Hand, Id, Input, Pose, TICKS_PER_SECOND, World};

/// Seconds for the view to clear after a fade.
const FADE_IN: f32 = 0.3;

#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub struct Player {
    pub world_from_play: Pose,
    /// One tick ago; equal to the present across a snap turn, a teleport or a respawn.
    pub previous_world_from_play: Pose,
    /// The last tracked pose.
    pub play_from_head: Pose,
    pub tracked: bool,
    pub comfort: Comfort,
    pub aim_help: bool,
    /// How black the view is, from 0 to 1.
    pub fade: f32,
    /// How far the view is narrowed, from 0 to 1.
    pub vignette: f32,
    pub ticks_since_hurt: u32,
    /// How fast real steps moved the head along the floor in this tick.
    pub(crate) head_speed: f32,
    held: Buttons,
}

/// One tick's input as the systems read it: in the world, with the panels' keys merged in. A real
/// head or hand can pass through scenery, so here each stops on the body's side of it.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Intent {
    pub controls: Controls,
    pub pressed: Buttons,
    /// As `pressed.throw`, but true even if a teleport has used the press.
    pub throw_pressed: bool,
    /// The throwing hand, or else the head.
    pub aim: Pose,
    /// The throwing hand, in the play space; `None` when the head aims.
    pub aiming_hand: Option<Hand>,
    pub head: Pose,
    pub left: Option<Pose>,
    pub right: Option<Pose>,
    pub pointing: bool,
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

    pub fn world_from_head(&self) -> Pose {
        self.world_from_play * self.play_from_head
    }

    /// Where the body would be if nothing held it back: on the floor under the head.
    fn under_head(&self) -> Pose {
        let head = self.world_from_head();
        Pose::new(lift(head.spot(), self.world_from_play.pos.y), head.yaw(), 0.0)
    }

    fn turn_about_head(&mut self, yaw: f32) {
        let (pivot, turn) = (self.under_head().pos, Quat::from_rotation_y(yaw));
        let Pose { pos, rot } = self.world_from_play;
        self.world_from_play =
            Pose { pos: pivot + turn * (pos - pivot), rot: (turn * rot).normalize() };
    }

    fn cut(&mut self) {
        self.previous_world_from_play = self.world_from_play;
    }
}

impl World {
    pub fn player(&self) -> Player {
        self.get(Id::PLAYER).expect("every scene has a player")
    }

    pub(crate) fn player_body(&self) -> Solid {
        self.solid(Id::PLAYER).expect("the player has a body")
    }
}

/// Takes in the head pose, and puts the rest of `input` into the world's terms.
pub(crate) fn track(world: &mut World, input: &Input) -> Intent {
    let mut player = world.player();
    player.cut();
    player.tracked = input.tracked;
    player.head_speed = 0.0;
    if input.tracked {
        player.head_speed = player.play_from_head.spot().distance(input.head.spot()) / DT;
        player.play_from_head = input.head;
    }
    player.fade = approach(player.fade, 0.0, DT / FADE_IN);
    player.ticks_since_hurt = player.ticks_since_hurt.saturating_add(1);
    let pressed = input.controls.buttons.pressed_since(player.held);
    player.held = input.controls.buttons;
    world.set(Id::PLAYER, player);
    if world.get::<on_foot::OnFoot>(Id::PLAYER).is_none() {
        world.set(Id::PLAYER, player.under_head());
    }

    let body = world.player_body();
    let on_the_spine = |y: f32| {
        let inset = body.body.size.y * SOLE;
        lift(body.outline.centre, y.min(body.top - inset).max(body.bottom + inset))
    };
    let mut head = player.world_from_head();
    head.pos = world.stop_short(on_the_spine(head.pos.y), head.pos);
    // An arm goes under a table as well as over it.
    let in_world = |hand: Hand| match player.world_from_play * hand.pose {
        hand if world.space.is_in_sight(on_the_spine(hand.pos.y), hand.pos, &[]) => hand,
        hand => Pose { pos: world.stop_short(head.pos, hand.pos), ..hand },
    };
    let aiming_hand = input.right.filter(|_| !input.aim_with_head);
    Intent {
        controls: input.controls,
        pressed,
        throw_pressed: pressed.throw,
        aim: aiming_hand.map_or(head, in_world),
        aiming_hand,
        head,
        left: input.left.map(in_world),
        right: input.right.map(in_world),
        pointing: input.pointing,
        interrupted: input.interrupted,
    }
}

impl Intent {
    /// Keeps a button from the systems that come later, because a panel or a teleport has used it.
    fn swallow(&mut self, button: fn(&mut Buttons) -> &mut bool) {
        *button(&mut self.controls.buttons) = false;
        *button(&mut self.pressed) = false;
    }
}

/// Carries the play space, unseen, so that the head is over `pose` and faces as it does.
pub(crate) fn carry_to(world: &mut World, pose: Pose) {
    let mut player = world.player();
    player.turn_about_head(pose.yaw() - player.world_from_head().yaw());
    player.world_from_play.pos += pose.pos - player.under_head().pos;
    player.cut();
    world.set(Id::PLAYER, player);
    world.place(Id::PLAYER, pose);
}

/// Hurts the player, unless something has in the last second.
pub(crate) fn hurt(world: &mut World, by: Id, events: &mut Vec<Event>) {
    world.update(Id::PLAYER, |player: &mut Player| {
        if player.ticks_since_hurt >= TICKS_PER_SECOND {
            player.ticks_since_hurt = 0;
            events.push(Event::Hurt { id: Id::PLAYER, by });
        }
    });
}
