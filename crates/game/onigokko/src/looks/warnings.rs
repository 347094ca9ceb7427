//! What is about to hurt: marked ground, shockwaves, and arrows to whatever is heard but out of view.

use glam::{Vec3, Vec4};
use onigokko_engine::epaint::pos2;
use onigokko_engine::present::palette::{GOLD, LACQUER, ink_of, linear};
use onigokko_engine::present::{FlatShape, Frame, Presenter, Sheet};
use onigokko_sim::activity::Activity;
use onigokko_sim::behaviour::blows::Blows;
use onigokko_sim::behaviour::hurl::Fireball;
use onigokko_sim::behaviour::spirit::Spirit;
use onigokko_sim::behaviour::stance::{DUCK, Stance};
use onigokko_sim::behaviour::stomp::Stomp;
use onigokko_sim::math::heading;
use onigokko_sim::space::Mask;
use onigokko_sim::{Id, Pose, night, state};

use super::palette::DANGER;

/// Clear of paving stones.
const ABOVE_GROUND: f32 = 0.06;
/// Radians to the side beyond which a thing may be missed, and at which its arrow stands.
const OUT_OF_VIEW: f32 = 0.8;
const ARROW_ASIDE: f32 = 0.55;

pub struct Warnings;

impl Presenter for Warnings {
    fn draw(&self, &mut Frame { moment, ref mut lines, .. }: &mut Frame<'_>) {
        let (world, danger) = (moment.sim.world(), |strength: f32| {
            (linear(DANGER) * strength).extend(strength * 0.6)
        });
        for (blows, activity) in world.query::<(&Blows, &Activity)>().iter() {
            let Some(mark) = blows.mark else { continue };
            let due = if activity.state == state::WIND_UP {
                (moment.seconds(activity.age) / blows.wind_up).min(1.0)
            } else {
                1.0
            };
            let (centre, radius) = (mark + Vec3::Y * ABOVE_GROUND, blows.radius);
            lines.band(centre, [(0.0, 0.0, danger(0.15)), (radius * due, 0.0, danger(0.5))]);
            lines.band(centre, [(radius - 0.04, 0.0, danger(1.0)), (radius, 0.0, danger(1.0))]);
            if blows.sweep && blows.chased.is_none() {
                // What is under this is safe.
                let (low, gold) = (
                    moment.world_from_play.pos.y + Stance::of(world).height - DUCK - centre.y,
                    Vec4::new(1.0, 0.7, 0.15, 0.5),
                );
                lines.band(centre, [(radius, low, gold), (radius, low + 0.02, gold)]);
                lines.band(
                    centre,
                    [(radius, low, danger(0.4 * due)), (radius, low + 0.3, Vec4::ZERO)],
                );
                continue;
            }
            // The ground underfoot is out of view, so the edge rises to where it can be seen.
            let height = 0.6 + 0.65 * due;
            lines.band(centre, [(radius, 0.0, danger(0.05)), (radius, height, danger(0.25))]);
            lines.band(
                centre,
                [(radius, height, danger(0.9)), (radius, height + 0.015, danger(0.9))],
            );
        }
        for (_, stomp) in world.all::<Stomp>() {
            let Some(wave) = stomp.wave else { continue };
            // It runs up and down steps, so it is drawn at the height of the player's own ground.
            let feet = world.pose(Id::PLAYER).pos + Vec3::Y * ABOVE_GROUND;
            let ground =
                world.cast_ray(feet, feet - Vec3::Y, Mask::SCENERY).map(|it| feet.y - it.distance);
            let height = ground.filter(|_| world.space.has_meshes()).unwrap_or(wave.centre.y);
            let (centre, radius) = (
                wave.centre.with_y(height + ABOVE_GROUND),
                wave.radius - (1.0 - moment.blend) * stomp.speed * onigokko_sim::DT,
            );
            let crest = Vec4::new(1.0, 0.55, 0.15, 0.7) * (stomp.range - radius).clamp(0.0, 1.0);
            lines.band(
                centre,
                [((radius - 0.7).max(0.0), 0.0, Vec4::ZERO), (radius, 0.0, crest * 0.6)],
            );
            lines.band(centre, [(radius, 0.0, crest), (radius, 0.35, Vec4::ZERO)]);
        }
    }

    /// An arrow to each side that has a threat beyond the view, larger as it nears. A lesson's is gold.
    fn draw_hud(&self, &mut Frame { moment, ref mut ui, .. }: &mut Frame<'_>) {
        let (Some((night, _)), world, head) =
            (night::of(moment.sim), moment.sim.world(), moment.head)
        else {
            return;
        };
        let (ahead, edge, mut sides) =
            (heading(head.yaw()), OUT_OF_VIEW.cos(), [None::<(f32, _)>; 2]);
        let mut note = |pose: &Pose, color| {
            let way = pose.spot() - head.spot();
            let (distance, side) =
                (way.length(), &mut sides[usize::from(ahead.perp_dot(way) > 0.0)]);
            let size = (1.5 - distance / 8.0).max(0.5);
            if way.dot(ahead) < edge * distance && side.is_none_or(|(largest, _)| size >= largest) {
                *side = Some((size, color));
            }
        };
        for (pose, activity, _) in world.query::<(&Pose, &Activity, &Blows)>().iter() {
            if activity.state != state::DEFEATED {
                note(pose, ink_of(DANGER));
            }
        }
        world.query::<(&Pose, &Fireball)>().iter().for_each(|(pose, _)| note(pose, ink_of(DANGER)));
        for (pose, spirit) in world.query::<(&Pose, &Spirit)>().iter() {
            if !spirit.shy && spirit.is_alive() {
                note(pose, ink_of(DANGER));
            }
        }
        night
            .lesson()
            .into_iter()
            .filter(|it| it.subject != Id::PLAYER)
            .for_each(|showing| note(&world.pose(showing.subject), GOLD));
        for (side, rightward) in sides.into_iter().zip([-1.0, 1.0]) {
            let Some((size, color)) = side else { continue };
            let arrow = |size: f32, color| {
                let corners = [(1.0, 0.0), (-0.5, 1.1), (-0.5, -1.1)]
                    .map(|(x, y)| pos2(x, y) * size * rightward);
                FlatShape::Triangle(corners, color)
            };
            let at = Pose::new(head.pos, head.yaw() - rightward * ARROW_ASIDE, -0.15)
                .transform(Vec3::NEG_Z * Sheet::READING_DISTANCE);
            ui.add(
                Sheet::facing(moment, at),
                &[arrow(40.0 * size + 9.0, LACQUER), arrow(40.0 * size, color)],
            );
        }
    }
}
