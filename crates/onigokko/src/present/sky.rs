//! The light and air of each sky.

use glam::vec3;
use onigokko_render::Atmosphere;
use onigokko_sim::math::smoothstep;
use onigokko_sim::night::Stage;
use onigokko_sim::scene::Sky;

use super::Moment;

const SUNRISE_SECONDS: f32 = 9.0;
/// The share of the dawn that has come by the end of the last watch, and the seconds that it takes.
const FIRST_LIGHT: (f32, f32) = (0.08, 120.0);

const DAWN: Atmosphere = Atmosphere {
    to_sun: vec3(0.42, 0.26, -0.869),
    sunlight: vec3(1.3, 0.85, 0.5),
    sun_disc: 6.0,
    stars: 0.0,
    zenith: vec3(0.13, 0.25, 0.58),
    horizon: vec3(0.95, 0.56, 0.36),
    sky_ambient: vec3(0.52, 0.48, 0.56),
    ground_ambient: vec3(0.3, 0.23, 0.19),
    fog_density: 1.0 / 45.0,
    mist: 0.3,
};

/// The scene's own sky, until a night is won.
pub(super) fn atmosphere(moment: Moment<'_>) -> Atmosphere {
    let own = of(moment.sim.scene().sky);
    let Some((night, rules)) = moment.sim.night() else { return own };
    let age = moment.seconds(night.age);
    match night.stage {
        Stage::Won => toward_dawn(
            own,
            FIRST_LIGHT.0 + (1.0 - FIRST_LIGHT.0) * smoothstep(0.0, SUNRISE_SECONDS, age),
        ),
        Stage::Watch if night.watch + 1 == rules.watches.len() => {
            toward_dawn(own, FIRST_LIGHT.0 * smoothstep(0.0, FIRST_LIGHT.1, age))
        }
        _ => own,
    }
}

fn toward_dawn(night: Atmosphere, amount: f32) -> Atmosphere {
    // The moon fades out before the sun comes up, so that neither crosses the sky.
    let (source, presence) =
        if amount < 0.3 { (night, 1.0 - amount / 0.3) } else { (DAWN, (amount - 0.3) / 0.7) };
    let climb = if amount < 0.3 { 1.0 } else { presence };
    Atmosphere {
        to_sun: (source.to_sun * vec3(1.0, climb, 1.0)).normalize(),
        sunlight: source.sunlight * presence,
        sun_disc: source.sun_disc * presence,
        stars: night.stars * (1.0 - amount).powi(3),
        zenith: night.zenith.lerp(DAWN.zenith, amount * amount),
        horizon: night.horizon.lerp(DAWN.horizon, amount),
        sky_ambient: night.sky_ambient.lerp(DAWN.sky_ambient, amount),
        ground_ambient: night.ground_ambient.lerp(DAWN.ground_ambient, amount),
        fog_density: night.fog_density + (DAWN.fog_density - night.fog_density) * amount,
        mist: night.mist + (DAWN.mist - night.mist) * amount,
    }
}

fn of(sky: Sky) -> Atmosphere {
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
