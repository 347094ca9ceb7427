//! Each night's sky and weather: petals, snow or fireworks. The particles keep no state, because their
//! positions are functions of the clock.

use glam::{Vec3, vec3};
use onigokko_engine::present::{Frame, Presenter};
use onigokko_engine::render::Light;
use onigokko_sim::math::smoothstep;
use onigokko_sim::night::{self, Theme};

/// Falling particles stay in a box of this size in metres around the head, wrapping at its sides.
const PARTICLE_BOX: Vec3 = vec3(18.0, 9.0, 18.0);
const PETALS: Particles =
    Particles { count: 70, velocity: vec3(0.5, -0.45, 0.15), color: vec3(0.55, 0.28, 0.36) };
const SNOW: Particles =
    Particles { count: 320, velocity: vec3(0.35, -0.8, 0.1), color: vec3(0.6, 0.68, 0.8) };

const SECONDS_BETWEEN_ROCKETS: f32 = 1.7;
const ROCKETS_ALOFT: u32 = 3;
const STARS_PER_ROCKET: u32 = 90;
const ROCKET_COLORS: [Vec3; 4] =
    [vec3(1.0, 0.55, 0.15), vec3(1.0, 0.2, 0.3), vec3(0.3, 0.8, 1.0), vec3(0.5, 1.0, 0.4)];
const GOLDEN_ANGLE: f32 = 2.399_963;

struct Particles {
    count: u32,
    /// The average velocity, in metres per second.
    velocity: Vec3,
    color: Vec3,
}

pub struct Weather;

impl Presenter for Weather {
    /// Sets the sky's colours and draws the weather for the level's theme, except in passthrough.
    fn draw(&self, frame: &mut Frame<'_>) {
        let Some((_, rules)) = night::progress_and_rules(frame.moment.sim) else { return };
        let Some(theme) = rules.theme else { return };
        if frame.viewer.passthrough {
            return;
        }

        let atmosphere = &mut frame.list.atmosphere;
        match theme {
            Theme::Shrine => draw_particles(frame, PETALS),
            Theme::Terraces => {
                atmosphere.horizon = vec3(0.07, 0.13, 0.2);
                atmosphere.zenith = vec3(0.005, 0.018, 0.045);
                atmosphere.sunlight = vec3(0.3, 0.38, 0.5);
                atmosphere.to_sun = vec3(-0.62, 0.42, -0.66).normalize();
                atmosphere.fog_density = 1.0 / 70.0;
                draw_particles(frame, SNOW);
            }
            Theme::Bridge => {
                atmosphere.horizon = vec3(0.12, 0.05, 0.12);
                atmosphere.zenith = vec3(0.012, 0.007, 0.035);
                atmosphere.sky_ambient = vec3(0.24, 0.19, 0.3);
                atmosphere.to_sun = vec3(0.85, 0.4, -0.34).normalize();
                atmosphere.fog_density = 1.0 / 50.0;
                draw_fireworks(frame);
            }
        }
    }
}

/// A repeatable, random-looking point in the unit cube. It is point `index` of the R3
/// low-discrepancy sequence, whose points fill the cube evenly.
fn quasi_random(index: u32) -> Vec3 {
    let step = glam::dvec3(0.819_172_513, 0.671_043_606, 0.549_700_477);
    (step * f64::from(index + 1)).fract().as_vec3()
}

/// Draws falling petals or snow. Each particle drifts through a box that is centred on the head,
/// and wraps around at its sides.
fn draw_particles(frame: &mut Frame<'_>, Particles { count, velocity, color }: Particles) {
    let head = frame.moment.head.pos;
    let seconds = frame.moment.clock();
    for index in 0..count {
        // Particles have no stored state. Each one's start, speed and sway are derived from its
        // index.
        let random = quasi_random(index);
        let speed_factor = 0.7 + 0.6 * quasi_random(index * 7).y;
        let sway = Vec3::X * 0.25 * (seconds * speed_factor * 1.3 + random.x * 40.0).sin();
        let unwrapped = random * PARTICLE_BOX + velocity * speed_factor * seconds + sway;
        // Wrap the position into the box around the head, so that the player never walks out of the
        // weather.
        let offset = (unwrapped - head).rem_euclid(PARTICLE_BOX) - PARTICLE_BOX / 2.0;

        // Particles fade before they are too close to focus on, and before they wrap around the box.
        let near_fade = smoothstep(1.0, 2.0, offset.length());
        let edge_fade = 1.0 - smoothstep(0.4, 0.5, (offset / PARTICLE_BOX).abs().max_element());
        let opacity = near_fade * edge_fade;
        frame.lines.glow(head + offset, 0.035, (color * opacity).extend(0.7 * opacity));
    }
}

/// Draws the latest few rockets, which are launched at regular intervals.
fn draw_fireworks(frame: &mut Frame<'_>) {
    // `launches` is the clock in units of the launch interval, so its whole part numbers the newest
    // rocket. It starts at `ROCKETS_ALOFT`, so that the older rockets' numbers are never negative.
    let launches = frame.moment.clock() / SECONDS_BETWEEN_ROCKETS + ROCKETS_ALOFT as f32;
    for launches_ago in 0..ROCKETS_ALOFT {
        let rocket = launches as u32 - launches_ago;
        let age = (launches - rocket as f32) / ROCKETS_ALOFT as f32;
        draw_rocket(frame, rocket, age);
    }
}

/// Draws one firework, whose `age` runs from 0 to 1. It brightens and fades slowly to avoid a flash.
fn draw_rocket(frame: &mut Frame<'_>, rocket: u32, age: f32) {
    let random = quasi_random(rocket);
    // The rocket bursts at a random point in the sky, 48 m along -Z and 20 to 32 m up.
    let centre = vec3(random.x * 80.0 - 40.0, 20.0 + random.y * 12.0, -48.0);
    let radius = 7.0 + 4.0 * random.z;
    let brightness = smoothstep(0.0, 0.08, age) * (1.0 - age).powf(1.3);
    let color = ROCKET_COLORS[rocket as usize % ROCKET_COLORS.len()] * brightness;
    let star_color = color.extend(0.0);

    for star in 0..STARS_PER_ROCKET {
        let direction = star_direction(star);
        // A star (one spark) flies outward, slows quickly, and then sinks under gravity.
        let position_at = |age: f32| {
            let expansion = 1.0 - (1.0 - age).powi(5);
            let fall = Vec3::Y * 5.0 * age * age;
            centre + direction * radius * expansion - fall
        };
        let trail = [position_at(age * 0.55), position_at(age)];
        frame.lines.line(trail, 0.002, [star_color * 0.0, star_color]);
        frame.lines.glow(position_at(age), 0.4, star_color * 2.0);
    }

    // The rocket is too far away to light the scene, so its light is placed nearer, on the same
    // side.
    let position = vec3(centre.x * 0.3, 12.0, -16.0);
    frame.list.lights.push(Light::point(position, color * 6.0, 30.0));
}

/// Spreads a rocket's stars evenly over the unit sphere, along a Fibonacci spiral.
fn star_direction(star: u32) -> Vec3 {
    let y = 1.0 - 2.0 * (star as f32 + 0.5) / STARS_PER_ROCKET as f32;
    let (sin, cos) = (star as f32 * GOLDEN_ANGLE).sin_cos();
    vec3(cos, 0.0, sin) * (1.0 - y * y).sqrt() + Vec3::Y * y
}
