//! Brings the tracked head and hands into the world.

use super::on_foot::OnFoot;
use crate::math::{approach, lift};
use crate::play_space::Intent;
use crate::space::SOLE;
use crate::{DT, Hand, Id, Input, Pose, World};

/// Seconds for the view to clear after a fade.
const FADE_IN: f32 = 0.3;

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
    if world.get::<OnFoot>(Id::PLAYER).is_none() {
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
