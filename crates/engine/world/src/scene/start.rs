//! Finds somewhere to stand, in a level whose scene does not say.

use glam::{Vec2, Vec3, Vec3Swizzles};

use crate::math::lift;
use crate::prefab::Prefab;
use crate::space::character_controller::Walker;
use crate::space::{Motion, Physics, Solid};
use crate::{Id, Registry, World};

/// So many floors are tried, the largest and nearest to the origin first.
const MOST_TRIED: usize = 5000;
/// Any floor over the origin comes before all the others.
const ELSEWHERE: f32 = 1e6;
const STEP: f32 = 0.3;
const EVERY_HEIGHT: [f32; 2] = [-1e5, 1e5];

/// Over the origin if there is room, on the floor that is nearest to it. `prefabs[0]` is the player.
pub(super) fn find(prefabs: &[Prefab], registry: &Registry) -> Option<Vec3> {
    let mut world = registry.new_world(Physics::new());
    let is_scenery =
        |it: &&Prefab| it.motion == Some(Motion::Fixed) && it.count == 1 && it.spread.is_none();
    for (id, prefab) in (2..).map(Id).zip(prefabs.iter().filter(is_scenery)) {
        let mut components = hecs::EntityBuilder::new();
        prefab.components.iter().for_each(|it| it.add_to(&mut components));
        world.spawn(id, components.add(prefab.pose));
        prefab.add_body(&mut world, id, Motion::Fixed);
    }
    let walker = Walker::new(prefabs[0].size, STEP, prefabs[0].blocked_by);
    let column = |spot| world.solids_near(spot, 0.0, EVERY_HEIGHT, walker.blocked_by);
    let origin = column(Vec2::ZERO).into_iter().filter(|it| it.distance_to(Vec2::ZERO) <= 0.0);
    let mut floors = Vec::from_iter(
        origin.map(|it| Vec3::Y * it.top_near(Vec2::ZERO)).map(|it| (it.y.abs(), it)),
    );

    for (mesh, pose) in
        prefabs.iter().filter(is_scenery).filter_map(|it| Some((it.mesh.as_ref()?, it.pose)))
    {
        floors.extend(mesh.within(pose, EVERY_HEIGHT.map(Vec3::splat)).filter_map(
            |([a, b, c], _)| {
                let (middle, normal) = ((a + b + c) / 3.0, (b - a).cross(c - a));
                (normal.y.abs() > normal.length() * 0.8).then(|| {
                    (ELSEWHERE * (1.0 + middle.length()) / normal.y.abs().min(4.0), middle)
                })
            },
        ));
    }
    floors.sort_by(|a, b| a.0.total_cmp(&b.0));
    floors.truncate(MOST_TRIED);
    let mut open = floors.iter().map(|it| it.1).filter(|&feet| can_stand(&world, walker, feet));
    // A file may have its triangles the wrong way round.
    open.clone().find(|&feet| is_outside(&column(feet.xz()), feet)).or_else(|| open.next())
}

fn can_stand(world: &World, walker: Walker, feet: Vec3) -> bool {
    let solids = walker.surroundings(world, feet, walker.radius);
    let has_floor = |offset: Vec2| {
        let floor = walker.ground(&solids, feet + lift(offset * walker.radius, 0.0), 0.0);
        floor.is_some_and(|(it, top)| {
            it.triangle.is_none_or(|it| it.is_walkable()) && (top - feet.y).abs() < walker.step
        })
    };
    walker.has_room(&solids, feet)
        && walker.ground(&solids, feet, 0.0).is_some_and(|it| it.1 < feet.y + 0.01)
        && [Vec2::X, Vec2::Y, Vec2::NEG_X, Vec2::NEG_Y].into_iter().all(has_floor)
}

/// Whether the floor faces up, and the next thing overhead does not: that would be the top of
/// something that is around the feet.
fn is_outside(column: &[Solid], feet: Vec3) -> bool {
    let faces_up = |it: &Solid| {
        it.triangle.is_none_or(|it| {
            (it.corners[1] - it.corners[0]).cross(it.corners[2] - it.corners[0]).y > 0.0
        })
    };
    let above = |it: &Solid| it.top_near(feet.xz()) - feet.y;
    let overhead = column
        .iter()
        .filter(|it| above(it) > STEP && it.triangle.is_some_and(|it| it.rise.is_finite()));
    column.iter().any(|it| above(it).abs() < 0.01 && faces_up(it))
        && !overhead.min_by(|a, b| above(a).total_cmp(&above(b))).is_some_and(faces_up)
}
