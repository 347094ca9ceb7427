//! The debug overlay's steering goals.

use glam::Vec3;
use glam::{Vec2, Vec4};
use onigokko_engine::present::{LineBatch, Moment, Presenter};
use onigokko_sim::behaviour::follow::Follow;
use onigokko_sim::behaviour::spirit::Spirit;
use onigokko_sim::behaviour::wander::Wander;
use onigokko_sim::math::{heading, lift};
use onigokko_sim::space::Outline;

const WIDTH: f32 = 0.003;
const WANDERING: Vec4 = Vec4::new(1.0, 1.0, 1.0, 1.0);
const PURSUING: Vec4 = Vec4::new(1.0, 0.3, 0.0, 1.0);
const PATH: Vec4 = Vec4::new(0.0, 0.7, 1.0, 1.0);

const MESH: Vec4 = Vec4::new(0.0, 0.5, 0.4, 0.5);
/// Metres from the head within which the navigation mesh is drawn.
const MESH_REACH: f32 = 8.0;

pub struct Goals;

impl Presenter for Goals {
    fn draw_debug(&self, moment: Moment<'_>, lines: &mut LineBatch<'_>) {
        let world = moment.sim.world();
        for corners in
            world.routes().into_iter().flat_map(|it| it.rectangles(moment.head.spot(), MESH_REACH))
        {
            let [a, b, c, d] = corners.map(|it| it + Vec3::Y * 0.02);
            if (a.y - moment.head.pos.y + 1.6).abs() < 2.0 {
                lines.path(&[a, b, c, d, a], WIDTH / 2.0, MESH);
            }
        }
        let mut goal = |id, toward: Vec2, color| {
            let from = moment.pose(id).pos;
            lines.path(&[from, from + lift(toward, 0.0)], WIDTH * 1.5, color);
        };
        for (id, follow) in world.all::<Follow>() {
            follow
                .waypoint
                .into_iter()
                .for_each(|waypoint| goal(id, waypoint - moment.pose(id).spot(), PURSUING));
        }
        for (id, wander) in world.all::<Wander>() {
            goal(id, heading(wander.course) * 0.5, WANDERING);
        }
        let spirits = world.all::<Spirit>();
        for &(id, Spirit { goals, .. }) in spirits.iter() {
            goal(id, goals.wander, WANDERING);
            goal(id, goals.react, PURSUING);
            goal(id, goals.keep_to_path, PATH);
        }
        for (id, spirit) in spirits {
            let y = moment.sim.prefab(id).map_or(0.0, |prefab| prefab.pose.pos.y);
            let mut square = |outline: Outline, color| {
                let [a, b, c, d] = outline.corners(0.0).map(|corner| lift(corner, y));
                lines.path(&[a, b, c, d, a], WIDTH, color)
            };
            square(spirit.pen(), WANDERING);
            square(spirit.path(), PATH);
        }
    }
}
