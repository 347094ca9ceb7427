//! Checks that any level should pass. `examples/try_level.rs` runs them on a level file.

use std::sync::Arc;

use glam::{Vec2, Vec3, Vec3Swizzles, vec3};
use onigokko_sim::math::yaw_of;
use onigokko_sim::physics::Respawned;
use onigokko_sim::scene::{Measurements, ModelRequest};
use onigokko_sim::space::{Body, Geometry, Mask, Motion};
use onigokko_sim::{DT, Id, Input, Onigokko, Pose, Registry, Scene, Sim, World, ticks};
use rand_core::{RngCore, SeedableRng};

/// A scene with the level and the entities in `more`.
pub fn scene(level: &Arc<Geometry>, more: &str) -> Result<Arc<Scene>, String> {
    let mut measure = |request: ModelRequest<'_>| {
        let geometry = request.wants_geometry.then(|| Arc::clone(level));
        Ok(request.model.map(|name| Measurements {
            name: name.into(),
            bounds: [Vec3::ZERO, Vec3::ONE],
            geometry,
        }))
    };
    let text = format!("entity = [{{ kind = 'level', model = 'it.glb' }}, {more}]");
    let scene =
        Scene::parse_with("it.toml", text.as_bytes(), &mut measure, &Registry::of::<Onigokko>());
    scene.map(Arc::new).map_err(|error| error.to_string())
}

/// Has an oni 0.5 m wide walk from `from` to a player at `to`, and then has a player walk the same
/// path. Returns the seconds that the oni and the player took.
pub fn route(level: &Arc<Geometry>, from: Vec3, to: Vec3) -> Result<[f32; 2], String> {
    let oni = format!(
        "{{ kind = 'oni', pos = {from}, size = [0.5, 1.5, 0.5], speed = 2, follow = {{ step = 0.3 }} }}"
    );
    let mut sim = Sim::new(scene(level, &format!("{{ kind = 'player', pos = {to} }}, {oni}"))?, 0);
    let (oni, _) = sim.entities().find(|(_, prefab)| prefab.kind == "oni").ok_or("no oni")?;
    let mut way = vec![from];
    while way[way.len() - 1].distance(to) > 1.0 {
        sim.step(&Input::default());
        way.push(sim.world().pose(oni).pos);
        if way.len() as u32 > ticks(120.0) {
            return Err(format!("the oni got to {}, and not to {to}", way[way.len() - 1]));
        }
    }
    let mut sim = Sim::new(scene(level, &format!("{{ kind = 'player', pos = {from} }}"))?, 0);
    let mut input = Input::default();
    input.controls.walk = Vec2::Y * 0.7;
    for &next in way.iter().chain([&to]) {
        loop {
            let feet = sim.world().pose(Id::PLAYER).pos;
            if feet.xz().distance(next.xz()) < 0.25 && (feet.y - next.y).abs() < 0.7 {
                break;
            }
            input.head = Pose::new(input.head.pos, yaw_of((next - feet).xz()), 0.0);
            sim.step(&input);
            if sim.tick() > ticks(200.0).into() {
                return Err(format!("the player got to {feet}, and not to {next}"));
            }
        }
    }
    Ok([way.len() as f32 * DT, sim.tick() as f32 * DT])
}

/// Walks, jumps and throws at random among oni and loose objects, and fails if the centre of any
/// body crosses a triangle. Returns the metres that the player walked.
pub fn soak(
    level: &Arc<Geometry>,
    start: Option<Vec3>,
    seed: u64,
    seconds: f32,
) -> Result<f32, String> {
    let start =
        start.map_or_else(|| scene(level, "").map(|scene| scene.prefabs[0].pose.pos), Ok)?;
    let others = format!(
        "{{ kind = 'player', pos = {start} }}, {{ kind = 'oni', pos = {start}, size = [0.5, 1.5, 0.5], speed = 1.5, health = false }},
        {{ kind = 'walker', pos = {start} }}, {{ kind = 'car', pos = {}, speed = 2 }},
        {{ kind = 'block', pos = {}, size = [0.3, 0.3, 0.3], grab = true }}",
        start + Vec3::Y * 0.3,
        start + Vec3::Y * 0.8,
    );
    let mut sim = Sim::new(scene(level, &others)?, seed);
    let mut input = Input::default();
    let mut random = rand_pcg::Pcg32::seed_from_u64(seed);
    let mut within = |reach: f32| (random.next_u32() as f32 / u32::MAX as f32 * 2.0 - 1.0) * reach;
    let mut before = moving_centres(sim.world());
    let mut walked = 0.0;
    for tick in 0..ticks(seconds) {
        if tick % 120 == 0 {
            input.head = Pose::new(
                vec3(within(0.2), 1.5 + within(0.2), within(0.2)),
                input.head.yaw() + within(1.5),
                within(0.8),
            );
            input.controls.walk = Vec2::new(within(0.5), 1.0);
            input.controls.game_stick = Vec2::new(within(1.0), within(1.0));
        }
        let buttons = &mut input.controls.buttons;
        buttons.jump = within(1.0) > 0.98;
        buttons.select = within(1.0) > 0.9;
        sim.step(&input);
        let now = moving_centres(sim.world());
        for &(id, to) in now.iter().filter(|&&(id, _)| !sim.events().contains(&Respawned { id })) {
            let Some(&(_, from)) = before.iter().find(|(other, _)| *other == id) else { continue };
            if crosses_a_triangle(sim.world(), from, to) {
                let kind = sim
                    .entities()
                    .find(|(other, _)| *other == id)
                    .map(|(_, prefab)| prefab.kind.to_string());
                return Err(format!(
                    "seed {seed}, tick {tick}: {kind:?} went through, from {from} to {to}"
                ));
            }
            walked += if id == Id::PLAYER { from.xz().distance(to.xz()) } else { 0.0 };
        }
        before = now;
    }
    Ok(walked)
}

fn moving_centres(world: &World) -> Vec<(Id, Vec3)> {
    let moving = world.all::<Body>().into_iter().filter(|(_, body)| body.motion != Motion::Fixed);
    let height = |id, body: Body| if id == Id::PLAYER { 0.8 } else { body.size.y / 2.0 };
    moving.map(|(id, body)| (id, world.pose(id).transform(Vec3::Y * height(id, body)))).collect()
}

/// Whether the segment passes through a triangle of the level. It uses signed volumes, so that it
/// shares no code with the engine's own collision detection.
fn crosses_a_triangle(world: &World, from: Vec3, to: Vec3) -> bool {
    let near = world.solids_near(
        from.xz(),
        from.distance(to),
        [from.y.min(to.y), from.y.max(to.y)],
        Mask::ALL,
    );
    let side = |[a, b, c, d]: [Vec3; 4]| {
        (b - a).as_dvec3().cross((c - a).as_dvec3()).dot((d - a).as_dvec3()) > 0.0
    };
    near.iter().filter_map(|solid| Some(solid.triangle?.corners)).any(|[a, b, c]| {
        side([a, b, c, from]) != side([a, b, c, to])
            && [[b, c], [c, a]]
                .iter()
                .all(|&[p, q]| side([from, to, p, q]) == side([from, to, a, b]))
    })
}
