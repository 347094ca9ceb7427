//! Benchmarks rigid-body physics with a tray of loose bodies. The hands stir them with two paddles,
//! so that none goes to sleep.

use std::time::Instant;

use glam::Vec3;
use onigokko_engine::player::hands::{Hold, Side};
use onigokko_engine::space::Body;
use onigokko_engine::{App, DT, Failure, Hand, Input, Pose, Result, Scene, Sim};

use super::time::percentile_ms;

/// Where each paddle's handle starts.
const HANDLES: [Vec3; 2] = [Vec3::new(-0.4, 1.3, -1.0), Vec3::new(0.4, 1.3, -1.0)];
/// How far each hand moves from its start, along a figure of eight.
const STIR_METRES: f32 = 0.22;
const STIR_RADIANS_PER_SECOND: f32 = 2.0;
/// The bodies start in a grid that has this many columns and rows in each layer.
const COLUMNS: u32 = 10;
const ROWS: u32 = 6;

/// Writes the scene as TOML: a tray, two paddles, and `count` loose bodies.
fn scene(count: u32) -> String {
    let mut text = String::from(
        "entity = [{ kind = 'block', pos = [0, -1, 0], size = [20, 1, 20] },
        { kind = 'block', name = 'tray', pos = [0, 0.9, -1], parts = [{ size = [1.7, 0.1, 1.1] },
            { pos = [-0.85, 0, 0], size = [0.1, 0.5, 1.1] }, { pos = [0.85, 0, 0], size = [0.1, 0.5, 1.1] },
            { pos = [0, 0, -0.55], size = [1.7, 0.5, 0.1] }, { pos = [0, 0, 0.55], size = [1.7, 0.3, 0.1] }] },",
    );
    let grabbable = |[x, y, z]: [f32; 3], keys: &str| {
        format!("{{ kind = 'block', pos = [{x}, {y}, {z}], grab = true, {keys} }},")
    };

    for handle in HANDLES {
        text += &grabbable(handle.with_y(1.01).into(), "size = [0.25, 0.3, 0.02], mass = 1");
    }
    for index in 0..count {
        let column = (index % COLUMNS) as f32;
        let row = (index / COLUMNS % ROWS) as f32;
        let layer = (index / (COLUMNS * ROWS)) as f32;
        // The grid is centred on the tray, and its layers are stacked up from the tray's floor.
        let pos = [column * 0.15 - 0.675, 1.0 + layer * 0.08, row * 0.16 - 1.4];
        let shape = ["box", "ball", "box", "cylinder"][index as usize % 4];
        text += &grabbable(pos, &format!("size = [0.07, 0.07, 0.07], shape = '{shape}'"));
    }
    text + "]"
}

/// The input that grips both paddles and stirs.
fn stirring_input(tick: u64) -> Input {
    let angle = tick as f32 * DT * STIR_RADIANS_PER_SECOND;
    // Moving along Z at twice the frequency traces a figure of eight.
    let offset = Vec3::new(angle.sin(), 0.0, (2.0 * angle).sin()) * STIR_METRES;
    let [left, right] = HANDLES.map(|handle| {
        Some(Hand { pose: Pose::new(handle + offset, angle, 0.0), ..Hand::default() })
    });

    let mut input = Input { left, right, ..Input::default() };
    input.controls.buttons.grab = [true; 2];
    input
}

fn count_moving_bodies(sim: &Sim) -> usize {
    let world = sim.world();
    world.all::<Body>().iter().filter(|&&(id, _)| world.velocity(id) != Vec3::ZERO).count()
}

/// Times `ticks` ticks after `warmup` ticks, and returns the results as a line of JSON.
///
/// The scene has `count` loose bodies. The results also say how many paddles are still held, and
/// how many bodies moved in an average tick, to show that the stirring worked.
pub fn measure(app: &App, count: u32, warmup: u32, ticks: u64) -> Result<String> {
    let scene =
        Scene::parse_with("bodies", scene(count).as_bytes(), &mut |_| Ok(None), app.registry())
            .map_err(|error| Failure::Input(error.to_string()))?;
    let mut sim = Sim::new(scene.into(), 0);

    let mut times = Vec::new();
    let mut total_moving = 0;
    for tick in 0..ticks + u64::from(warmup) {
        let input = stirring_input(tick);
        let started = Instant::now();
        sim.step(&input);
        if tick >= warmup.into() {
            times.push(started.elapsed());
            total_moving += count_moving_bodies(&sim);
        }
    }

    times.sort_unstable();
    let held = [Side::Left, Side::Right]
        .into_iter()
        .filter_map(|side| Hold::of(sim.world(), side))
        .count();
    Ok(format!(
        "{{\"bodies\":{count},\"held\":{held},\"awake\":{},\"tick_ms_p50\":{:.3},\"tick_ms_p99\":{:.3}}}",
        total_moving / times.len(),
        percentile_ms(&times, 50),
        percentile_ms(&times, 99),
    ))
}
