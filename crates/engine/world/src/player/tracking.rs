//! Converts the tracked head and hand poses to world space.

use super::on_foot::OnFoot;
use crate::control::Buttons;
use crate::input::{Intent, Player, Side};
use crate::math::{approach, lift};
use crate::space::SOLE_FRACTION;
use crate::{DT, Hand, Id, Input, Pose, World};

/// The time that the view takes to clear from black.
const FADE_IN_SECONDS: f32 = 0.3;

/// Updates the player from this tick's input, and returns that input in world space.
pub(crate) fn track(world: &mut World, input: &Input) -> Intent {
    let mut player = world.player();
    let pressed = input.controls.buttons.pressed_since(player.buttons_down);
    begin_tick(&mut player, input);
    world.set(Id::PLAYER, player);

    // With no character controller to move it, the body stays directly under the head.
    if world.get::<OnFoot>(Id::PLAYER).is_none() {
        world.set(Id::PLAYER, player.under_head());
    }

    world_space_intent(world, &player, input, pressed)
}

/// Stores the head pose and the buttons, and advances the player's timers.
fn begin_tick(player: &mut Player, input: &Input) {
    player.reset_interpolation();
    player.buttons_down = input.controls.buttons;

    player.tracked = input.tracked;
    player.head_speed = 0.0;
    if input.tracked {
        player.head_speed = player.play_from_head.spot().distance(input.head.spot()) / DT;
        player.play_from_head = input.head;
    }

    player.fade = approach(player.fade, 0.0, DT / FADE_IN_SECONDS);
    player.ticks_since_hurt = player.ticks_since_hurt.saturating_add(1);
}

/// Transforms the head and hands to world space, stopping each short of any scenery that separates
/// it from the body.
fn world_space_intent(world: &World, player: &Player, input: &Input, pressed: Buttons) -> Intent {
    let body = world.player_body();
    // The point on the body's vertical axis that is nearest to the height `y`.
    let spine_at = |y: f32| {
        let inset = body.body.size.y * SOLE_FRACTION;
        lift(body.outline.centre, y.min(body.top - inset).max(body.bottom + inset))
    };

    let mut head = player.world_from_head();
    head.pos = world.stop_short(spine_at(head.pos.y), head.pos);

    let in_world = |hand: Hand| {
        let pose = player.world_from_play * hand.pose;
        // Test from the spine before the head, so that an arm can reach under a table as well as
        // over.
        if world.space.is_in_sight(spine_at(pose.pos.y), pose.pos, &[]) {
            pose
        } else {
            Pose { pos: world.stop_short(head.pos, pose.pos), ..pose }
        }
    };

    let devices = input.devices();
    let at_grips = [Side::Left, Side::Right].map(|side| devices.hand_at_grip(side));
    let aims_with_hand = |_: &Hand| !input.aim_with_head;
    Intent {
        controls: input.controls,
        pressed,
        select_pressed: pressed.select,
        aim: input.right.filter(aims_with_hand).map_or(head, in_world),
        aiming_hand: at_grips[Side::Right as usize].filter(aims_with_hand),
        head,
        left: input.left.map(in_world),
        right: input.right.map(in_world),
        hold_points: at_grips.map(|hand| Some(in_world(hand?).pos)),
        pointing: input.pointing,
        interrupted: input.interrupted,
    }
}
