//! Draws the models that are not entities of a scene: the bell, shields, the player's avatar, and the
//! mask on the title screen.

use std::f32::consts::PI;

use glam::{Quat, Vec3};
use onigokko_engine::present::{Frame, Moment, Presenter, Styles, Viewpoint};
use onigokko_engine::render::{Instance, Light, Shadow};
use onigokko_sim::behaviour::bell::Bell;
use onigokko_sim::behaviour::shield::{self, Shield};
use onigokko_sim::math::smoothstep;
use onigokko_sim::{Id, Pose};

/// The models that the game's presenters draw.
pub const NAMES: [&str; 8] =
    ["bell", "shield", "mask", "tanuki", "orb", "fireball", "spike", "ghost_car"];
/// The height in metres of the tanuki that represents the player to a spectator.
const AVATAR_HEIGHT: f32 = 1.15;
/// The height in metres of the oni that the shield model was sized for.
const BEARER_HEIGHT: f32 = 1.5;
/// The time that an oni takes to raise or lower its shield.
const SHIELD_MOVE_SECONDS: f32 = 0.2;

pub struct Props;

impl Presenter for Props {
    /// Closes the hand that holds the bell.
    fn style(&self, moment: Moment<'_>, styles: &mut Styles) {
        let world = moment.sim.world();
        // Index 0 is the off hand. If the player has a bell, that hand is always fully closed
        // (1.0).
        styles.hands_closed[0] = world.get::<Bell>(Id::PLAYER).map(|_| 1.0);
    }

    fn draw(&self, frame: &mut Frame<'_>) {
        draw_bell(frame);
        draw_shields(frame);
        // The engine draws the player for a guest or a spectator.
        if !frame.viewer.is_the_player && frame.viewer.viewpoint == Viewpoint::Player {
            draw_avatar(frame);
        }
    }

    /// Draws a swaying mask above the title menu, with a light of its own.
    fn draw_title(&self, frame: &mut Frame<'_>, world_from_menu: Pose) {
        let yaw = 0.2 * (frame.moment.clock() * 0.7).sin();
        let world_from_mask = world_from_menu * Pose::new(Vec3::new(0.0, 0.6, -0.05), yaw, 0.25);
        let mask = frame.prop("mask").at(world_from_mask, 1.1);
        frame.list.instances.push(mask);
        let light_position = world_from_menu.transform(Vec3::new(0.2, 0.4, 0.6));
        frame.list.lights.push(Light::point(light_position, Vec3::new(1.5, 1.2, 0.9), 1.5));
    }
}

/// Draws the bell in the off hand. It glows while it rings, and faintly when it is ready to ring.
fn draw_bell(frame: &mut Frame<'_>) {
    let moment = frame.moment;
    let [off_hand, _] = frame.viewer.drawn_hands();
    let Some(hand) = off_hand.filter(|hand| !hand.is_bare()) else { return };
    let Some(bell) = moment.sim.world().get::<Bell>(Id::PLAYER) else { return };

    // The bell is ringing, is ready, or is in its cooldown.
    let glow = if bell.ring_ticks_left > 0 {
        0.15
    } else if bell.cooldown_ticks_left == 0 {
        0.03
    } else {
        0.0
    };
    let instance = frame.prop("bell").at(moment.world_from_play * hand.grip, 1.0);
    frame.list.instances.push(Instance { glow, ..instance });
}

/// Draws each oni's shield, which moves between a raised pose in front and a lowered pose at its
/// side.
fn draw_shields(frame: &mut Frame<'_>) {
    let moment = frame.moment;
    let world = moment.sim.world();
    let model = frame.prop("shield");
    for (id, _) in moment.all_shown::<Shield>() {
        // A defeated oni has lost its body, and its shield is no longer drawn.
        let is_standing = world.solid(id).is_some();
        if !is_standing {
            continue;
        }

        // Blend from the shield's position in the bearer's previous state to that in its current state.
        let activity = world.activity(id);
        let raised_in = |state| if shield::is_raised(state) { 1.0_f32 } else { 0.0 };
        let (previous_state, _) = activity.before;
        let from = raised_in(previous_state);
        let to = raised_in(activity.state);
        let progress = smoothstep(0.0, SHIELD_MOVE_SECONDS, moment.seconds(activity.age));

        let scale = moment.sim.prefab(id).map_or(1.0, |prefab| prefab.size.y / BEARER_HEIGHT);
        // Both poses are relative to the oni. Each has a position in metres, a yaw and a pitch.
        let lowered = Pose::new(Vec3::new(-0.62, 0.55, -0.1) * scale, PI + 1.3, 0.0);
        let raised = Pose::new(Vec3::new(-0.08, 0.62, -0.56) * scale, PI, 0.0);
        let raised_fraction = from + (to - from) * progress;
        let bearer_from_shield = lowered.lerp(raised, raised_fraction);

        let instance = model.at(moment.pose(id) * bearer_from_shield, scale);
        frame.list.instances.push(Instance { shadow: Shadow::Moving, ..instance });
    }
}

/// Draws the player, for a spectator, as a tanuki (raccoon dog) that waddles as it walks.
fn draw_avatar(frame: &mut Frame<'_>) {
    let moment = frame.moment;
    let feet = moment.pose(Id::PLAYER);
    // The model rolls from side to side with the distance walked, so it is still when the player
    // is.
    let waddle = (moment.sim.world().activity(Id::PLAYER).travelled * 6.0).sin() as f32;
    let rot = feet.rot * Quat::from_rotation_y(PI) * Quat::from_rotation_z(waddle * 0.1);

    let model = frame.prop("tanuki");
    let instance = model.at(Pose { rot, ..feet }, AVATAR_HEIGHT / model.height);
    frame.list.instances.push(Instance { shadow: Shadow::Moving, ..instance });
}
