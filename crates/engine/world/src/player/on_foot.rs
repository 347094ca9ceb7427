//! The character controller: walking, jumping, turning, and following real steps.

use glam::{Vec2, Vec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};

use super::push::{others, push};
use crate::activity::{Activity, State};
use crate::control::PUSHED;
use crate::math::{Rounding, approach, heading, lift, smoothstep};
use crate::play_space::Player;
use crate::scene::{Knob, Mover, Prefab, Tune, Unit};
use crate::space::character_controller::{Walker, push_out, slide, slide_separating};
use crate::space::{Body, Category, DefaultMasks, Mask, Motion, Outline, Solid};
use crate::{
    DT, GRAVITY, Id, Input, Movement, Pose, Random, Scene, Scratch, Tick, Turning, World, fall,
    ticks,
};

/// Metres a second at which the feet rise onto a step, so that the view never jumps.
const CLIMB_SPEED: f32 = 4.0;
/// Metres kept from a ceiling, which must outlast rounding at any allowed height.
const CLEARANCE: f32 = 0.002;
const TERMINAL_SPEED: f32 = 50.0;
/// The body lets go of what it is caught on once the head is this far off, in plain sight.
const LONGEST_LEAN: f32 = 1.0;
/// The view is clear with the head this far from a wall, and black at half of it.
const HEAD_ROOM: f32 = 0.12;
/// The view fades over the last metres of a fall out of the world.
const FADING_FALL: f32 = 5.0;
const VIGNETTE_SECONDS: f32 = 0.2;
/// Metres from the eyes to the top of the head, and the lowest that the eyes count as.
const CROWN: f32 = 0.1;
const LOWEST_EYES: f32 = 0.3;
/// Metres a second down a slope that is too steep to stand on.
const SLIDING_SPEED: f32 = 4.0;

/// The event of a jump.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Jumped {
    /// Who jumped.
    pub id: Id,
}

/// The mover that the walk stick and the jump button drive.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub struct OnFoot {
    /// Its top speed, in metres a second.
    pub speed: f32,
    damping: f32,
    jump_speed: f32,
    grace: f32,
    step: f32,
    snap_turn: f32,
    turn_rate: f32,
    pub(super) teleport_speed: f32,
    /// In metres a second.
    pub velocity: Vec3,
    /// Ticks left in which a jump is still allowed.
    footing: u32,
    turning: bool,
    /// The body's height with the head at [`Input::STANDING_HEAD`].
    standing_height: f32,
    /// What it stands on.
    pub(super) ground: Option<Id>,
    /// The velocity that it has from what it stands on, or has jumped off.
    pub(super) carried: Vec2,
    rounding: Rounding,
}

impl Default for OnFoot {
    fn default() -> Self {
        Self {
            speed: 2.0,
            damping: 10.0,
            jump_speed: 3.5,
            grace: 0.1,
            step: 0.3,
            snap_turn: 30_f32.to_radians(),
            turn_rate: 120_f32.to_radians(),
            teleport_speed: 7.0,
            velocity: Vec3::ZERO,
            footing: 1,
            turning: false,
            standing_height: 0.0,
            ground: None,
            carried: Vec2::ZERO,
            rounding: Rounding::default(),
        }
    }
}

impl Tune for OnFoot {
    fn knobs(&mut self) -> Vec<Knob<'_>> {
        vec![
            ("speed", Unit::Speed, &mut self.speed),
            ("damping", Unit::Plain, &mut self.damping),
            ("jump_speed", Unit::Speed, &mut self.jump_speed),
            ("grace", Unit::Seconds, &mut self.grace),
            ("step", Unit::Range, &mut self.step),
            ("snap_turn", Unit::Degrees, &mut self.snap_turn),
            ("turn_rate", Unit::Degrees, &mut self.turn_rate),
            ("teleport_speed", Unit::Speed, &mut self.teleport_speed),
        ]
    }
}

impl OnFoot {
    pub(super) fn walker(&self, body: Body) -> Walker {
        Walker::new(body.size, self.step, body.blocked_by)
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
        (self.velocity, self.carried, self.ground) = (Vec3::ZERO, Vec2::ZERO, None);
    }
}

impl Scene {
    /// Whether the walk stick has anyone to move. If not, it drives.
    pub fn has_walking(&self) -> bool {
        self.prefabs.iter().any(Prefab::has::<OnFoot>)
    }
}

pub(super) fn step(Tick { world, scene, intent, events, .. }: &mut Tick<'_>) {
    for (id, mut on_foot) in world.all::<OnFoot>() {
        let Some(mut body) = world.get::<Body>(id) else { continue };
        let mut player = world.player();
        let mut feet = world.pose(id).pos;
        let is_player = id == Id::PLAYER;
        if is_player {
            body.size.y = height(world, &on_foot, body, feet);
            world.set(id, body);
        }
        let walker = on_foot.walker(body);
        let turns_smoothly = is_player && turn(&mut on_foot, &mut player, intent.controls.turn);
        if is_player {
            feet = follow_real_steps(world, walker, feet, player.world_from_head().pos);
        }

        let yaw = player.world_from_head().yaw();
        let stick = if player.comfort.movement == Movement::Walk {
            intent.controls.walk
        } else {
            Vec2::ZERO
        };
        accelerate(&mut on_foot, stick, yaw);
        if intent.pressed.jump && on_foot.footing > 0 {
            on_foot.velocity.y = on_foot.jump_speed;
            on_foot.footing = 0;
            events.push(Jumped { id });
        }
        let was_grounded = world.activity(id).state == State::GROUNDED;
        let (moved_to, grounded) = advance(world, id, &mut on_foot, walker, feet, was_grounded);
        let stride = feet.xz().distance(moved_to.xz());
        let lean = if is_player { player.world_from_head().spot() - feet.xz() } else { Vec2::ZERO };
        push(world, id, walker, moved_to, on_foot.velocity.xz(), lean);

        if is_player {
            player.world_from_play.pos += moved_to - feet;
            let motion = if turns_smoothly { 1.0 } else { (stride / DT).min(1.0) };
            let narrowing = if player.comfort.vignette { motion } else { 0.0 };
            player.vignette = approach(player.vignette, narrowing, DT / VIGNETTE_SECONDS);
            let falling_out =
                smoothstep(FADING_FALL, 0.0, moved_to.y - fall::bottom(world, scene, id));
            let in_wall = wall_fade(world, walker, moved_to, player.world_from_head().pos);
            player.fade = player.fade.max(falling_out).max(in_wall);
            world.set(id, player);
        }
        world.set(id, Pose::new(moved_to, yaw, 0.0));
        world.set(id, on_foot);
        world.update(id, |activity: &mut Activity| {
            activity.enter(if grounded { State::GROUNDED } else { State::AIRBORNE });
            activity.travel(stride);
        });
    }
}

/// As tall as the real head is high. Under a beam it grows only as far as the beam.
fn height(world: &World, on_foot: &OnFoot, body: Body, feet: Vec3) -> f32 {
    let eyes = world.player().play_from_head.pos.y.max(LOWEST_EYES);
    let wanted = on_foot.standing_height * ((eyes + CROWN) / (Input::STANDING_HEAD.pos.y + CROWN));
    if wanted <= body.size.y {
        return wanted;
    }
    let walker = on_foot.walker(body);
    let solids = others(world, Id::PLAYER, Walker { height: wanted, ..walker }, feet, 0.0);
    let room = walker.ceiling(&solids, feet).map_or(wanted, |ceiling| ceiling - feet.y - CLEARANCE);
    wanted.min(room).max(body.size.y)
}

/// Turns the play space about the head, and says whether it is turning smoothly.
fn turn(on_foot: &mut OnFoot, player: &mut Player, axis: f32) -> bool {
    let was_turning = on_foot.turning;
    on_foot.turning = axis.abs() >= if was_turning { PUSHED / 2.0 } else { PUSHED };
    match player.comfort.turning {
        Turning::Smooth if axis != 0.0 => {
            player.turn_about_head(-axis * on_foot.turn_rate * DT);
            return true;
        }
        Turning::Snap if on_foot.turning && !was_turning => {
            player.turn_about_head(-axis.signum() * on_foot.snap_turn);
            player.cut();
        }
        _ => {}
    }
    false
}

/// The body goes after the head as far as it can. The play space stays, so a lean pushes nobody.
fn follow_real_steps(world: &World, walker: Walker, feet: Vec3, head: Vec3) -> Vec3 {
    let lean = head.xz() - feet.xz();
    let solids = others(world, Id::PLAYER, walker, feet, lean.length());
    // Triangles are met as from where the feet are, so a long step could pass under a slope.
    if solids.iter().any(|it| it.triangle.is_some()) && lean.length() > walker.step / 2.0 {
        let step = lean.clamp_length_max(walker.step / 2.0);
        let spot =
            slide_separating(feet.xz(), step, walker.radius, &walker.obstacles(&solids, feet), 0.0);
        return lift(spot, feet.y);
    }
    let obstacles = walker.obstacles(&solids, feet);
    // Being pushed out of something is left to `advance`, which takes the head along.
    let spot = slide_separating(feet.xz(), lean, walker.radius, &obstacles, 0.0);
    let has_walked_through_furniture = spot.distance(head.xz()) > LONGEST_LEAN
        && obstacles.iter().all(|obstacle| obstacle.distance_to(head.xz()) >= walker.radius)
        && wall_fade(world, walker, lift(spot, feet.y), head) == 0.0;
    lift(if has_walked_through_furniture { head.xz() } else { spot }, feet.y)
}

fn accelerate(on_foot: &mut OnFoot, stick: Vec2, yaw: f32) {
    let forward = heading(yaw);
    let stick = stick.clamp_length_max(1.0);
    let wanted = (forward.perp() * stick.x + forward * stick.y) * on_foot.speed;
    let mut velocity = wanted.lerp(on_foot.velocity.xz(), libm::expf(-on_foot.damping * DT));
    if wanted == Vec2::ZERO && velocity.length() < 1e-3 {
        velocity = Vec2::ZERO;
    }
    on_foot.velocity = lift(velocity, on_foot.velocity.y);
}

/// Moves by one tick of velocity and gravity. Gives the new feet, and whether they are on ground.
fn advance(
    world: &World,
    id: Id,
    on_foot: &mut OnFoot,
    walker: Walker,
    feet: Vec3,
    was_grounded: bool,
) -> (Vec3, bool) {
    let solids = others(world, id, walker, feet, on_foot.velocity.length() * DT + 0.01);
    // The exact parabola, so that the jump's height does not depend on the tick length.
    let motion = (on_foot.velocity - Vec3::Y * GRAVITY * DT / 2.0) * DT;
    let motion = on_foot.rounding.step(feet, motion);
    let mut spot = slide(feet.xz(), motion.xz(), walker.radius, &walker.obstacles(&solids, feet));
    // A slope may lead up under a roof that is too low.
    let is_cramped = |spot| {
        let there = lift(spot, feet.y);
        let floor =
            walker.ground(&solids, there, walker.radius * 0.9).filter(|it| it.0.triangle.is_some());
        floor
            .zip(walker.ceiling(&solids, there))
            .is_some_and(|((_, top), roof)| top > feet.y && top + walker.height > roof)
    };
    if is_cramped(spot) {
        spot = feet.xz();
    }
    let feet = lift(spot, feet.y);

    let mut y = feet.y + motion.y;
    let rising = on_foot.velocity.y > 0.0;
    on_foot.velocity.y = (on_foot.velocity.y - GRAVITY * DT).max(-TERMINAL_SPEED);
    if let Some(highest) =
        walker.ceiling(&solids, feet).map(|ceiling| ceiling - walker.height - CLEARANCE)
        && y > highest
    {
        (y, on_foot.velocity.y) = (highest, on_foot.velocity.y.min(0.0));
    }

    // Walking down a slope keeps its footing; walking off a ledge does not.
    let cling =
        if was_grounded { on_foot.velocity.xz().length() * DT + walker.radius / 2.0 } else { 0.0 };
    let ground = walker.ground(&solids, feet, walker.radius * 0.9);
    let mut landing = ground.filter(|&(_, top)| !rising && top >= y - cling);
    if let Some((triangle, top)) = ground.and_then(|(solid, top)| Some((solid.triangle?, top))) {
        y = y.max(top.min(feet.y + CLIMB_SPEED * DT));
        // It slides down what is too steep, unless that is a gully with no way further down.
        if landing.is_some() && !triangle.is_walkable() {
            let down = -triangle.rise
                * (SLIDING_SPEED * DT / triangle.rise.length_squared().max(triangle.rise.length()));
            let lower =
                slide_separating(spot, down, walker.radius, &walker.obstacles(&solids, feet), 0.0);
            if walker.ground(&solids, lift(lower, y), 0.0).is_none_or(|it| it.1 < top - CLEARANCE) {
                (spot, landing, on_foot.footing) = (lower, None, 0);
                on_foot.velocity.y = on_foot.velocity.y.max(-SLIDING_SPEED);
            }
        }
    }
    on_foot.ground = landing.map(|(solid, _)| solid.id);
    if let Some((_, top)) = landing {
        y = top.min(feet.y + CLIMB_SPEED * DT);
        on_foot.velocity.y = 0.0;
        on_foot.footing = ticks(on_foot.grace) + 1;
    } else {
        on_foot.footing = on_foot.footing.saturating_sub(1);
        // A steep slope widens toward its foot, and so pushes aside whoever falls along it.
        let steep: Scratch<_> = solids.iter().copied().filter(Solid::is_steep).collect();
        let aside = push_out(spot, walker.radius, &walker.obstacles(&steep, lift(spot, y))) - spot;
        if !rising && aside != Vec2::ZERO {
            let aside = aside.clamp_length_max(SLIDING_SPEED * DT);
            spot =
                slide_separating(spot, aside, walker.radius, &walker.obstacles(&solids, feet), 0.0);
            on_foot.velocity.y = on_foot.velocity.y.max(-SLIDING_SPEED);
        }
    }
    (lift(spot, y), landing.is_some())
}

/// From 0 to 1 as the head nears a wall; 1 inside it, or beyond it or a ceiling from the body.
fn wall_fade(world: &World, walker: Walker, feet: Vec3, head: Vec3) -> f32 {
    let crown = feet + Vec3::Y * walker.height * 0.95;
    let ceiling = || {
        world.cast_ray(crown, crown.with_y(head.y), walker.blocked_by.intersection(Mask::SCENERY))
    };
    if head.y > feet.y + walker.height && ceiling().is_some() {
        return 1.0;
    }
    let reach = feet.xz().distance(head.xz()) + HEAD_ROOM;
    let walls = world.solids_near(head.xz(), reach, [head.y, head.y], Mask::SCENERY);
    let at_eye_level = |wall: &&Solid| {
        wall.body.motion == Motion::Fixed
            && walker.blocked_by.has(wall.body.category)
            && (wall.triangle.is_some()
                || (wall.bottom..wall.top_near(head.xz())).contains(&head.y))
    };
    let darkness = |wall: &Solid| {
        let eyes = Walker { step: 0.0, radius: 0.0, height: 0.01, ..walker };
        let outlines = match wall.triangle {
            Some(_) => eyes.obstacles(&[*wall], head),
            None => Scratch::from_iter([wall.outline]),
        };
        let darkness = |outline: &Outline| match outline.blocks(feet.xz(), head.xz(), 0.0) {
            true => 1.0,
            false => smoothstep(HEAD_ROOM, HEAD_ROOM / 2.0, outline.distance_to(head.xz())),
        };
        outlines.iter().map(darkness).fold(0.0, f32::max)
    };
    walls.iter().filter(at_eye_level).map(darkness).fold(0.0, f32::max)
}
