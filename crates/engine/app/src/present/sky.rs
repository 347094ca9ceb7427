//! The lighting and fog of each sky that a scene can choose.

use glam::vec3;
use onigokko_render::Atmosphere;
use onigokko_world::scene::Sky;

/// The sun, the sky's colours, the ambient light and the fog for `sky`.
pub fn atmosphere(sky: Sky) -> Atmosphere {
    match sky {
        Sky::Day => Atmosphere {
            to_sun: vec3(-0.4, 0.8, 0.45).normalize(),
            sunlight: vec3(0.68, 0.63, 0.54),
            sun_disc: 6.0,
            stars: 0.0,
            zenith: vec3(0.1, 0.28, 0.68),
            horizon: vec3(0.58, 0.7, 0.8),
            sky_ambient: vec3(0.36, 0.41, 0.5),
            ground_ambient: vec3(0.24, 0.23, 0.19),
            fog_density: 1.0 / 32.0,
            mist: 0.0,
        },
        Sky::Dusk => Atmosphere {
            to_sun: vec3(-0.72, 0.3, 0.62).normalize(),
            sunlight: vec3(1.0, 0.66, 0.4),
            sun_disc: 5.0,
            stars: 0.25,
            zenith: vec3(0.04, 0.06, 0.2),
            horizon: vec3(0.62, 0.3, 0.24),
            sky_ambient: vec3(0.27, 0.28, 0.42),
            ground_ambient: vec3(0.16, 0.12, 0.11),
            fog_density: 1.0 / 30.0,
            mist: 0.0,
        },
        Sky::Night => Atmosphere {
            to_sun: vec3(-0.5, 0.45, -0.74).normalize(),
            sunlight: vec3(0.2, 0.25, 0.4),
            sun_disc: 1.6,
            stars: 1.6,
            zenith: vec3(0.004, 0.007, 0.028),
            horizon: vec3(0.035, 0.05, 0.115),
            sky_ambient: vec3(0.17, 0.2, 0.34),
            ground_ambient: vec3(0.1, 0.085, 0.1),
            fog_density: 1.0 / 26.0,
            mist: 0.6,
        },
    }
}
