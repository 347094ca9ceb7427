//! What each night's air holds: petals, snow or fireworks. All follow from the clock alone.

use glam::{Vec3, vec3};
use onigokko_engine::present::{Frame, Presenter};
use onigokko_engine::render::Light;
use onigokko_sim::math::smoothstep;
use onigokko_sim::night::{self, Theme};

/// What falls is kept in a box of this size round the head, and wraps at its sides.
const BOX: Vec3 = vec3(18.0, 9.0, 18.0);
const SECONDS_BETWEEN_ROCKETS: f32 = 1.7;
const ROCKETS_ALOFT: u32 = 3;
const STARS: u32 = 90;
const FIRES: [Vec3; 4] =
    [vec3(1.0, 0.55, 0.15), vec3(1.0, 0.2, 0.3), vec3(0.3, 0.8, 1.0), vec3(0.5, 1.0, 0.4)];

pub struct Weather;

impl Presenter for Weather {
    fn draw(&self, frame: &mut Frame<'_>) {
        let Some(theme) = night::of(frame.moment.sim)
            .and_then(|it| it.1.theme)
            .filter(|_| !frame.viewer.passthrough)
        else {
            return;
        };
        let air = &mut frame.list.atmosphere;
        match theme {
            Theme::Shrine => fall(frame, 70, vec3(0.5, -0.45, 0.15), vec3(0.55, 0.28, 0.36)),
            Theme::Terraces => {
                (air.horizon, air.zenith, air.sunlight) =
                    (vec3(0.07, 0.13, 0.2), vec3(0.005, 0.018, 0.045), vec3(0.3, 0.38, 0.5));
                (air.to_sun, air.fog_density) = (vec3(-0.62, 0.42, -0.66).normalize(), 1.0 / 70.0);
                fall(frame, 320, vec3(0.35, -0.8, 0.1), vec3(0.6, 0.68, 0.8));
            }
            Theme::Bridge => {
                (air.horizon, air.zenith, air.sky_ambient) =
                    (vec3(0.12, 0.05, 0.12), vec3(0.012, 0.007, 0.035), vec3(0.24, 0.19, 0.3));
                (air.to_sun, air.fog_density) = (vec3(0.85, 0.4, -0.34).normalize(), 1.0 / 50.0);
                fireworks(frame);
            }
        }
    }
}

/// Three numbers from 0 to 1 that spread evenly as `index` counts.
fn spread(index: u32) -> Vec3 {
    (glam::dvec3(0.819_172_513, 0.671_043_606, 0.549_700_477) * f64::from(index + 1))
        .fract()
        .as_vec3()
}

fn fall(frame: &mut Frame<'_>, count: u32, wind: Vec3, color: Vec3) {
    let (head, seconds) = (frame.moment.head.pos, frame.moment.clock());
    for flake in 0..count {
        let (own, pace) = (spread(flake), 0.7 + 0.6 * spread(flake * 7).y);
        let sway = Vec3::X * 0.25 * (seconds * pace * 1.3 + own.x * 40.0).sin();
        let offset = (own * BOX + wind * pace * seconds + sway - head).rem_euclid(BOX) - BOX / 2.0;
        // None is near enough to cross the eyes, and none comes or goes at once.
        let shown = smoothstep(1.0, 2.0, offset.length())
            * (1.0 - smoothstep(0.4, 0.5, (offset / BOX).abs().max_element()));
        frame.lines.glow(head + offset, 0.035, (color * shown).extend(0.7 * shown));
    }
}

/// They swell and fade slowly, so that none is a flash.
fn fireworks(frame: &mut Frame<'_>) {
    let now = frame.moment.clock() / SECONDS_BETWEEN_ROCKETS + ROCKETS_ALOFT as f32;
    for rocket in (0..ROCKETS_ALOFT).map(|back| now as u32 - back) {
        let (own, age) = (spread(rocket), (now - rocket as f32) / ROCKETS_ALOFT as f32);
        let (centre, color) = (
            vec3(own.x * 80.0 - 40.0, 20.0 + own.y * 12.0, -48.0),
            FIRES[rocket as usize % FIRES.len()],
        );
        let brightness = smoothstep(0.0, 0.08, age) * (1.0 - age).powf(1.3);
        for star in 0..STARS {
            let (y, (sin, cos)) = (
                1.0 - 2.0 * (star as f32 + 0.5) / STARS as f32,
                (star as f32 * 2.399_963).sin_cos(),
            );
            let way = vec3(cos, 0.0, sin) * (1.0 - y * y).sqrt() + Vec3::Y * y;
            let at = |age: f32| {
                centre + way * (7.0 + 4.0 * own.z) * (1.0 - (1.0 - age).powi(5))
                    - Vec3::Y * 5.0 * age * age
            };
            let light = (color * brightness).extend(0.0);
            frame.lines.line([at(age * 0.55), at(age)], 0.002, [light * 0.0, light]);
            frame.lines.glow(at(age), 0.4, light * 2.0);
        }
        let position = vec3(centre.x * 0.3, 12.0, -16.0);
        frame.list.lights.push(Light {
            position,
            color: color * brightness * 6.0,
            range: 30.0,
            cone: None,
        });
    }
}
