//! However a game changes an entity's pose, body or hold, the physics follows.

use onigokko_world::glam::{Vec2, Vec3, vec3};
use onigokko_world::player::hands::Grab;
use onigokko_world::space::{Body, Category, Mask, Motion};
use onigokko_world::*;

use crate::run::*;

/// The table is the entity after the player and the floor, and the cube is the next one.
const TABLE_ID: Id = Id(3);
const CUBE_ID: Id = Id(4);

/// Starts a run with the table and the cube, in a game that does `$change` at the end of its
/// first second.
macro_rules! run_with_change {
    (|$world:ident| $change:expr) => {{
        struct Changing;
        impl Game for Changing {
            const ID: &str = "changing";
            const RULES: u32 = 1;
            fn register(_: &mut Registry) {}
            fn step(tick: &mut Tick<'_>) {
                player::step(tick);
                physics::step(tick);
                if tick.number == u64::from(TICKS_PER_SECOND) {
                    let $world = &mut *tick.world;
                    $change;
                }
            }
        }
        let mut run = Run::new(&[TABLE, CUBE]);
        let scene = run.sim.scene().origin.build(&Registry::of::<Changing>()).unwrap();
        run.sim = Sim::new(scene.into(), 0);
        assert_eq!([run.id("table"), run.id("cube")], [TABLE_ID, CUBE_ID]);
        run
    }};
}

/// The height of the highest surface in `mask` above a spot.
fn top_at(run: &Run, x: f32, z: f32, mask: Mask) -> f32 {
    3.0 - run.sim.world().cast_ray(vec3(x, 3.0, z), vec3(x, -1.0, z), mask).unwrap().distance
}

#[test]
fn crouching_lowers_the_players_collider() {
    let mut run = Run::new(&[]);
    let player = Mask::NONE.with(&[Category::PLAYER]);
    assert!((top_at(run.tick(), 0.0, 0.0, player) - 1.7).abs() < 1e-3);

    run.input.head.pos.y = 0.9;
    assert!((top_at(run.tick(), 0.0, 0.0, player) - 1.0).abs() < 1e-3);
}

#[test]
fn a_fixed_body_collides_at_its_new_pose() {
    const BEHIND: Pose = Pose { pos: vec3(0.0, 0.0, 3.0), ..Pose::IDENTITY };
    let runs = [
        run_with_change!(|world| world.set(TABLE_ID, BEHIND)),
        run_with_change!(|world| world.update(TABLE_ID, |pose: &mut Pose| *pose = BEHIND)),
        run_with_change!(|world| world.move_each::<&Id>(|pose, &id| if id == TABLE_ID {
            *pose = BEHIND;
        })),
    ];
    for mut run in runs {
        run.wait(1.0);
        assert_eq!(top_at(&run, 0.0, 3.0, Mask::SCENERY), 1.0);
        assert_eq!(top_at(&run, -0.5, -0.8, Mask::SCENERY), 0.0);

        run.input.controls.walk = Vec2::NEG_Y;
        run.wait(3.0);
        assert_near(run.pose("player").pos, vec3(0.0, 0.0, 2.3), 0.01);
        assert!(run.pose("cube").pos.y < 0.01, "the cube falls once the table has gone");
    }
}

#[test]
fn a_dynamic_body_stays_where_it_is_put() {
    const ASIDE: Pose = Pose { pos: vec3(3.0, 0.0, 0.0), ..Pose::IDENTITY };
    let mut run = run_with_change!(|world| world.set(CUBE_ID, ASIDE));
    assert_near(run.wait(2.0).pose("cube").pos, ASIDE.pos, 0.005);
}

#[test]
fn a_resized_body_collides_at_its_new_size() {
    let mut run =
        run_with_change!(|world| world.update(TABLE_ID, |body: &mut Body| body.size.y = 0.5));
    assert_eq!(top_at(run.wait(1.0), -0.5, -0.8, Mask::SCENERY), 0.5);
    assert!((run.wait(1.0).pose("cube").pos.y - 0.5).abs() < 0.005);
}

#[test]
fn a_body_that_is_made_fixed_stops_falling() {
    let mut run = run_with_change!(|world| {
        world.update(CUBE_ID, |body: &mut Body| body.motion = Motion::Fixed);
        world.remove::<Body>(TABLE_ID)
    });
    run.wait(2.0);
    assert_eq!(top_at(&run, -0.5, -0.8, Mask::SCENERY), 0.0);
    assert!((top_at(&run, 0.2, -0.4, Mask::SCENERY) - 1.1).abs() < 0.005);
}

#[test]
fn a_held_thing_falls_when_it_loses_its_grab() {
    let mut run = run_with_change!(|world| world.remove::<Grab>(CUBE_ID));
    run.take(RIGHT, IN_THE_CUBE).slide(RIGHT, Vec3::Y * 0.3, 0.3);
    assert!(run.is_held("cube"));

    run.wait(2.0);
    assert!(!run.is_held("cube"));
    assert_eq!(run.count("released"), 1);
    assert!((top_at(&run, 0.2, -0.4, Mask::SCENERY) - 1.1).abs() < 0.005);
}

#[test]
fn a_despawned_entity_keeps_its_pose_until_the_next_tick() {
    let mut run = run_with_change!(|world| world.despawn(CUBE_ID));
    assert_near(run.wait(1.0).sim.world().pose(CUBE_ID).pos, vec3(0.2, 1.0, -0.4), 0.005);
    assert_eq!(run.tick().sim.world().get::<Pose>(CUBE_ID), None);
}

#[test]
#[should_panic = "entity 99 does not exist"]
fn a_missing_entity_has_no_pose() {
    Run::new(&[]).sim.world().pose(Id(99));
}

#[test]
#[should_panic = "World::move_each"]
fn a_query_cannot_move_a_body_behind_the_worlds_back() {
    run_with_change!(|world| world.query_mut::<&mut Pose>()).wait(1.0);
}
