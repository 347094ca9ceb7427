//! Adds the navigation mesh, steering goals and spirits' boundaries to the debug overlay.

use glam::{Vec2, Vec3, Vec4};
use onigokko_engine::present::{LineBatch, Moment, Presenter};
use onigokko_sim::behaviour::follow::Follow;
use onigokko_sim::behaviour::spirit::Spirit;
use onigokko_sim::behaviour::wander::Wander;
use onigokko_sim::math::{heading, lift};
use onigokko_sim::space::Outline;
use onigokko_sim::{Id, routes};

/// The apparent width of a line, in radians.
const WIDTH: f32 = 0.003;
const WANDERING: Vec4 = Vec4::new(1.0, 1.0, 1.0, 1.0);
const PURSUING: Vec4 = Vec4::new(1.0, 0.3, 0.0, 1.0);
const PATH: Vec4 = Vec4::new(0.0, 0.7, 1.0, 1.0);

const MESH: Vec4 = Vec4::new(0.0, 0.5, 0.4, 0.5);
/// The navigation mesh is drawn within this many metres of the head.
const MESH_REACH: f32 = 8.0;

pub struct Goals;

impl Presenter for Goals {
    fn draw_debug(&self, moment: Moment<'_>, lines: &mut LineBatch<'_>) {
        draw_navigation_mesh(moment, lines);
        let spirits = moment.sim.world().all::<Spirit>();
        draw_steering_goals(moment, &spirits, lines);
        draw_spirit_boundaries(moment, &spirits, lines);
    }
}

/// Outlines the navmesh's rectangles near the viewer, on the viewer's own floor only.
fn draw_navigation_mesh(moment: Moment<'_>, lines: &mut LineBatch<'_>) {
    const EYE_HEIGHT_METRES: f32 = 1.6;
    let Some(routes) = routes(moment.sim.world()) else { return };
    for corners in routes.rectangles(moment.head.spot(), MESH_REACH) {
        // The outline is raised a little, so that the floor does not hide it.
        let [a, b, c, d] = corners.map(|corner| corner + Vec3::Y * 0.02);
        let height_above_feet = a.y - moment.head.pos.y + EYE_HEIGHT_METRES;
        let is_on_viewers_floor = height_above_feet.abs() < 2.0;
        if is_on_viewers_floor {
            lines.path(&[a, b, c, d, a], WIDTH / 2.0, MESH);
        }
    }
}

/// Draws lines that show where each creature is steering: a follower's next waypoint, a wanderer's
/// course, and the three weighted directions that a spirit blends.
fn draw_steering_goals(moment: Moment<'_>, spirits: &[(Id, Spirit)], lines: &mut LineBatch<'_>) {
    let world = moment.sim.world();
    let mut draw_goal = |id, offset: Vec2, color| {
        let from = moment.pose(id).pos;
        lines.path(&[from, from + lift(offset, 0.0)], WIDTH * 1.5, color);
    };

    for (id, follow) in world.all::<Follow>() {
        if let Some(waypoint) = follow.waypoint {
            draw_goal(id, waypoint - moment.pose(id).spot(), PURSUING);
        }
    }
    for (id, wander) in world.all::<Wander>() {
        draw_goal(id, heading(wander.course) * 0.5, WANDERING);
    }
    for &(id, Spirit { goals, .. }) in spirits {
        draw_goal(id, goals.wander, WANDERING);
        draw_goal(id, goals.react, PURSUING);
        draw_goal(id, goals.keep_to_path, PATH);
    }
}

/// Draws the rectangle that each spirit stays inside, and the rectangle that it tends to follow.
fn draw_spirit_boundaries(moment: Moment<'_>, spirits: &[(Id, Spirit)], lines: &mut LineBatch<'_>) {
    for (id, spirit) in spirits {
        let y = moment.sim.prefab(*id).map_or(0.0, |prefab| prefab.pose.pos.y);
        let mut draw_outline = |outline: Outline, color| {
            let [a, b, c, d] = outline.corners(0.0).map(|corner| lift(corner, y));
            lines.path(&[a, b, c, d, a], WIDTH, color);
        };
        draw_outline(spirit.pen(), WANDERING);
        draw_outline(spirit.path(), PATH);
    }
}
