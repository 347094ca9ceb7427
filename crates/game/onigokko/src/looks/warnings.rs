//! Warns of attacks with marks on the ground, shockwaves, and arrows toward threats that are out of view.

use std::f32::consts::TAU;

use glam::{Vec2, Vec3, Vec4};
use onigokko_engine::epaint::pos2;
use onigokko_engine::present::palette::{GOLD, LACQUER, linear, to_color32};
use onigokko_engine::present::{FlatShape, Frame, LineBatch, Moment, Presenter, Sheet, Ui};
use onigokko_sim::activity::Activity;
use onigokko_sim::behaviour::blows::Blows;
use onigokko_sim::behaviour::hurl::Fireball;
use onigokko_sim::behaviour::spirit::Spirit;
use onigokko_sim::behaviour::stance::{DUCK_DEPTH, Stance};
use onigokko_sim::behaviour::stomp::Stomp;
use onigokko_sim::math::{heading, lift};
use onigokko_sim::space::Mask;
use onigokko_sim::{Id, Pose, Scratch, night, state};

use super::palette::DANGER;

/// Ground marks are raised by this many metres, so that paving stones do not hide them.
pub(super) const ABOVE_GROUND: f32 = 0.06;
/// A threat gets an arrow if it is more than this far to the side of the view direction.
const OUT_OF_VIEW_RADIANS: f32 = 0.8;
/// How far to the side of the view direction the arrows are drawn.
const ARROW_YAW_RADIANS: f32 = 0.55;
const DUCK_LINE_COLOR: Vec4 = Vec4::new(1.0, 0.7, 0.15, 0.5);
const SHOCKWAVE_COLOR: Vec4 = Vec4::new(1.0, 0.55, 0.15, 0.7);

pub struct Warnings;

impl Presenter for Warnings {
    fn draw(&self, frame: &mut Frame<'_>) {
        let moment = frame.moment;
        let world = moment.sim.world();
        for (&id, blows, activity) in world.query::<(&Id, &Blows, &Activity)>().iter() {
            if moment.shows(id) {
                draw_strike_zone(moment, blows, activity, &mut frame.lines);
            }
        }
        for (_, stomp) in moment.all_shown::<Stomp>() {
            draw_shockwave(moment, &stomp, &mut frame.lines);
        }
    }

    /// Draws a red arrow on each side that has a threat out of view, or a gold one with a round
    /// tail for a lesson's subject.
    fn draw_hud(&self, frame: &mut Frame<'_>) {
        let moment = frame.moment;
        let world = moment.sim.world();
        let Some((night, _)) = night::progress_and_rules(moment.sim) else { return };

        let mut arrows = SideArrows::new(moment.head);
        for (&id, pose, activity, _) in world.query::<(&Id, &Pose, &Activity, &Blows)>().iter() {
            if activity.state != state::DEFEATED && moment.shows(id) {
                arrows.add_target(pose, Meaning::Threat);
            }
        }
        for (pose, _) in world.query::<(&Pose, &Fireball)>().iter() {
            arrows.add_target(pose, Meaning::Threat);
        }
        for (&id, pose, spirit) in world.query::<(&Id, &Pose, &Spirit)>().iter() {
            if !spirit.shy && spirit.is_alive() && moment.shows(id) {
                arrows.add_target(pose, Meaning::Threat);
            }
        }
        if let Some(showing) = night.lesson()
            && showing.subject != Id::PLAYER
            && moment.shows(showing.subject)
            && let Some(pose) = world.get(showing.subject)
        {
            arrows.add_target(&pose, Meaning::Lesson);
        }
        arrows.draw(moment, frame.ui);
    }
}

/// The warning colour at this `strength`, as premultiplied RGBA.
pub(super) fn danger_color(strength: f32) -> Vec4 {
    (linear(DANGER) * strength).extend(strength * 0.6)
}

/// Marks the ground that an oni is about to strike, with a circle that fills during the wind-up.
///
/// A cylindrical wall also stands on the circle. For a sweep (a swing at head height), the wall
/// starts at the height that the player must duck below. For any other blow, it rises from the
/// ground.
fn draw_strike_zone(
    moment: Moment<'_>,
    blows: &Blows,
    activity: &Activity,
    lines: &mut LineBatch<'_>,
) {
    let Some(mark) = blows.mark else { return };
    // The wind-up's progress runs from 0 to 1, and stays at 1 during the strike.
    let progress = if activity.state == state::WIND_UP {
        (moment.seconds(activity.age) / blows.wind_up).min(1.0)
    } else {
        1.0
    };
    let centre = mark + Vec3::Y * ABOVE_GROUND;
    let radius = blows.radius;

    // Each edge of a band is (radius, height, colour).
    let fill = [(0.0, 0.0, danger_color(0.15)), (radius * progress, 0.0, danger_color(0.5))];
    let outline = [(radius - 0.04, 0.0, danger_color(1.0)), (radius, 0.0, danger_color(1.0))];
    lines.band(centre, fill);
    lines.band(centre, outline);

    // Draws a cylinder on the circle between two heights, with a colour at each.
    let mut wall = |[bottom, top]: [f32; 2], [bottom_color, top_color]: [Vec4; 2]| {
        lines.band(centre, [(radius, bottom, bottom_color), (radius, top, top_color)]);
    };
    // A blow at a lantern is never drawn as a sweep, because there is nothing to duck.
    if blows.sweep && blows.target_lantern.is_none() {
        // A sweep misses a head that ducks below `safe_height`, which is measured up from `centre`.
        let usual_head_height = Stance::of(moment.sim.world()).height;
        let safe_height = moment.world_from_play.pos.y + usual_head_height - DUCK_DEPTH - centre.y;
        wall([safe_height, safe_height + 0.02], [DUCK_LINE_COLOR; 2]);
        wall([safe_height, safe_height + 0.3], [danger_color(0.4 * progress), Vec4::ZERO]);
        draw_down_arrows(centre + Vec3::Y * safe_height, radius, lines);
    } else {
        // The player cannot see the ground underfoot, so a wall rises from the circle into view.
        let height = 0.6 + 0.65 * progress;
        wall([0.0, height], [danger_color(0.05), danger_color(0.25)]);
        wall([height, height + 0.015], [danger_color(0.9); 2]);
    }
}

/// Hangs arrows that point down from a horizontal circle, to say that the player should duck.
fn draw_down_arrows(centre: Vec3, radius: f32, lines: &mut LineBatch<'_>) {
    const ARROWS: u8 = 12;
    const SIZE: f32 = 0.05;
    for arrow in 0..ARROWS {
        let outward = Vec2::from_angle(TAU * f32::from(arrow) / f32::from(ARROWS));
        let top = centre + lift(outward * radius, 0.0);
        let side = lift(outward.perp() * SIZE, 0.0);
        lines.triangle([top - side, top + side, top - Vec3::Y * SIZE * 1.6], DUCK_LINE_COLOR);
    }
}

/// Draws a stomp's shockwave as a low, glowing wall, with a fading wake on the ground inside it.
fn draw_shockwave(moment: Moment<'_>, stomp: &Stomp, lines: &mut LineBatch<'_>) {
    let Some(wave) = stomp.wave else { return };
    let world = moment.sim.world();

    // A wave travels up and down steps, so in a mesh level it is drawn at the player's ground height.
    let feet = world.pose(Id::PLAYER).pos + Vec3::Y * ABOVE_GROUND;
    // A wave travels up and down steps, but is drawn as one flat ring. In a mesh level, the ring is
    // therefore put at the height of the ground under the player, which a short ray finds.
    // Elsewhere it stays at the height where it began.
    let ground_y = match world.cast_ray(feet, feet - Vec3::Y, Mask::SCENERY.past_held()) {
        Some(hit) if world.space.has_meshes() => feet.y - hit.distance,
        _ => wave.centre.y,
    };
    let centre = wave.centre.with_y(ground_y + ABOVE_GROUND);

    // Interpolate the radius between ticks, and fade the wave over the last metre of its range.
    let ticks_behind = 1.0 - moment.blend;
    let radius = wave.radius - ticks_behind * stomp.speed * onigokko_sim::DT;
    let color = SHOCKWAVE_COLOR * (stomp.range - radius).clamp(0.0, 1.0);
    // Each edge of a band is (radius, height, colour).
    let wake = [((radius - 0.7).max(0.0), 0.0, Vec4::ZERO), (radius, 0.0, color * 0.6)];
    let crest = [(radius, 0.0, color), (radius, 0.35, Vec4::ZERO)];
    lines.band(centre, wake);
    lines.band(centre, crest);
}

/// What an arrow at the edge of the view points to.
#[derive(Clone, Copy, PartialEq)]
enum Meaning {
    Threat,
    Lesson,
}

#[derive(Clone, Copy)]
struct Arrow {
    /// Grows as the target comes nearer.
    scale: f32,
    meaning: Meaning,
}

/// One arrow for each side of the view, which stands for the nearest unseen target on that side.
struct SideArrows {
    head_spot: Vec2,
    forward: Vec2,
    left: Option<Arrow>,
    right: Option<Arrow>,
}

impl SideArrows {
    fn new(head: Pose) -> Self {
        Self { head_spot: head.spot(), forward: heading(head.yaw()), left: None, right: None }
    }

    /// If `target` is out of view, and is the nearest such target on its side so far, makes it the
    /// subject of that side's arrow.
    fn add_target(&mut self, target: &Pose, meaning: Meaning) {
        let offset = target.spot() - self.head_spot;
        let distance = offset.length();
        // This compares cosines, to test whether the angle to the target exceeds the limit.
        let is_out_of_view = offset.dot(self.forward) < OUT_OF_VIEW_RADIANS.cos() * distance;

        // A nearer target gets a larger arrow.
        let scale = (1.5 - distance / 8.0).max(0.5);
        let is_on_the_right = self.forward.perp_dot(offset) > 0.0;
        let side = if is_on_the_right { &mut self.right } else { &mut self.left };
        if is_out_of_view && side.is_none_or(|arrow| scale >= arrow.scale) {
            *side = Some(Arrow { scale, meaning });
        }
    }

    /// Draws the left and right arrows, if set, as outlined triangles near the edges of the view.
    fn draw(&self, moment: Moment<'_>, ui: &mut Ui) {
        let head = moment.head;
        for (arrow, x_sign) in [(self.left, -1.0), (self.right, 1.0)] {
            let Some(Arrow { scale, meaning }) = arrow else { continue };
            // The corners point right. For the left arrow, `x_sign` turns them round.
            let triangle = |size: f32, color| {
                let corners = [pos2(1.0, 0.0), pos2(-0.5, 1.1), pos2(-0.5, -1.1)];
                FlatShape::Triangle(corners.map(|corner| corner * size * x_sign), color)
            };
            let color = if meaning == Meaning::Threat { to_color32(DANGER) } else { GOLD };
            let mut shapes = Scratch::default();
            for (outline, color) in [(9.0, LACQUER), (0.0, color)] {
                shapes.push(triangle(40.0 * scale + outline, color));
                if meaning == Meaning::Lesson {
                    let tail = pos2(-62.0 * scale * x_sign, 0.0);
                    shapes.push(FlatShape::Disc(tail, 24.0 * scale + outline / 2.0, color));
                }
            }

            // The arrow floats at reading distance, to one side of the gaze and a little below eye
            // level.
            let toward_arrow = Pose::new(head.pos, head.yaw() - x_sign * ARROW_YAW_RADIANS, -0.15);
            let position = toward_arrow.transform(Vec3::NEG_Z * Sheet::READING_DISTANCE);
            ui.add(Sheet::facing(moment, position), &shapes);
        }
    }
}
