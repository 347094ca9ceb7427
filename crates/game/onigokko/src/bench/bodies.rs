//! Loose bodies that two held paddles keep stirring, so that none sleeps.

use std::time::Instant;

use glam::Vec3;
use onigokko_engine::player::hands::Side;
use onigokko_engine::space::Body;
use onigokko_engine::{App, DT, Failure, Hand, Input, Pose, Result, Scene, Sim};

use super::time::percentile;

/// Where each paddle's handle starts.
const HANDLES: [Vec3; 2] = [Vec3::new(-0.4, 1.3, -1.0), Vec3::new(0.4, 1.3, -1.0)];
/// Metres, and radians a second, of the circle that each hand makes.
const STIR: (f32, f32) = (0.22, 2.0);

fn scene(count: u32) -> String {
    let mut text = String::from(
        "entity = [{ kind = 'block', pos = [0, -1, 0], size = [20, 1, 20] },
        { kind = 'block', name = 'tray', pos = [0, 0.9, -1], parts = [{ size = [1.7, 0.1, 1.1] },
            { pos = [-0.85, 0, 0], size = [0.1, 0.5, 1.1] }, { pos = [0.85, 0, 0], size = [0.1, 0.5, 1.1] },
            { pos = [0, 0, -0.55], size = [1.7, 0.5, 0.1] }, { pos = [0, 0, 0.55], size = [1.7, 0.3, 0.1] }] },",
    );
    let thing = |[x, y, z]: [f32; 3], keys: &str| {
        format!("{{ kind = 'block', pos = [{x}, {y}, {z}], grab = true, {keys} }},")
    };
    text.extend(
        HANDLES.map(|it| thing(it.with_y(1.01).into(), "size = [0.25, 0.3, 0.02], mass = 1")),
    );
    for index in 0..count {
        let place = [index % 10, index / 60, index / 10 % 6].map(|it| it as f32);
        let pos = [place[0] * 0.15 - 0.675, 1.0 + place[1] * 0.08, place[2] * 0.16 - 1.4];
        let shape = ["box", "ball", "box", "cylinder"][index as usize % 4];
        text += &thing(pos, &format!("size = [0.07, 0.07, 0.07], shape = '{shape}'"));
    }
    text + "]"
}

/// Times the ticks after `warmup`, and gives the line of figures.
pub fn time(app: &App, count: u32, warmup: u32, ticks: u64) -> Result<String> {
    let scene =
        Scene::parse_with("bodies", scene(count).as_bytes(), &mut |_| Ok(None), app.registry());
    let mut sim = Sim::new(scene.map_err(|it| Failure::Input(it.to_string()))?.into(), 0);
    let (mut input, mut times, mut moving) = (Input::default(), Vec::new(), 0);
    input.controls.buttons.grab = [true; 2];
    for tick in 0..ticks + u64::from(warmup) {
        let angle = tick as f32 * DT * STIR.1;
        let offset = Vec3::new(angle.sin(), 0.0, (2.0 * angle).sin()) * STIR.0;
        [input.left, input.right] = HANDLES
            .map(|it| Some(Hand { pose: Pose::new(it + offset, angle, 0.0), ..Hand::default() }));
        let started = Instant::now();
        sim.step(&input);
        if tick >= warmup.into() {
            times.push(started.elapsed());
            moving += sim
                .world()
                .all::<Body>()
                .iter()
                .filter(|it| sim.world().velocity(it.0) != Vec3::ZERO)
                .count();
        }
    }
    times.sort_unstable();
    let held = [Side::Left, Side::Right].into_iter().filter_map(|it| sim.world().hold(it)).count();
    Ok(format!(
        "{{\"bodies\":{count},\"held\":{held},\"awake\":{},\"tick_ms_p50\":{:.3},\"tick_ms_p99\":{:.3}}}",
        moving / times.len(),
        percentile(&times, 50),
        percentile(&times, 99),
    ))
}
