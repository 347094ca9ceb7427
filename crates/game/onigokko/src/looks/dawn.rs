//! The sunrise that ends a night.

use glam::vec3;
use onigokko_engine::present::{Frame, Presenter};
use onigokko_engine::render::Atmosphere;
use onigokko_sim::math::smoothstep;
use onigokko_sim::night::{self, Stage};

const SUNRISE_SECONDS: f32 = 9.0;
/// The fraction of the dawn that arrives during the last watch, before the night is won.
const FIRST_LIGHT: f32 = 0.08;
/// The time that the sky takes to brighten by that fraction.
const FIRST_LIGHT_SECONDS: f32 = 120.0;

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

pub struct Dawn;

impl Presenter for Dawn {
    /// Brightens the sky a little during the last fight, and plays the sunrise once the level is
    /// won.
    fn draw(&self, Frame { moment, list, .. }: &mut Frame<'_>) {
        let Some((night, rules)) = night::progress_and_rules(moment.sim) else { return };
        let stage_seconds = moment.seconds(night.ticks_in_stage);
        // This is the progress from night (0) to full dawn (1).
        let amount = match night.stage {
            Stage::Won => {
                FIRST_LIGHT + (1.0 - FIRST_LIGHT) * smoothstep(0.0, SUNRISE_SECONDS, stage_seconds)
            }
            Stage::Watch if night.watch + 1 == rules.watches.len() => {
                FIRST_LIGHT * smoothstep(0.0, FIRST_LIGHT_SECONDS, stage_seconds)
            }
            _ => return,
        };
        list.atmosphere = toward_dawn(list.atmosphere, amount);
    }
}

/// Blends a night's atmosphere toward [`DAWN`], as `amount` goes from 0 to 1.
fn toward_dawn(night: Atmosphere, amount: f32) -> Atmosphere {
    // There is one directional light. It is the moon for the first 30% of the blend, and fades out.
    // It is then the sun, which brightens as it rises from the horizon. Swapping the two while the
    // light is off keeps it from sweeping across the sky.
    let is_moon = amount < 0.3;
    let light = if is_moon { night } else { DAWN };
    let strength = if is_moon { 1.0 - amount / 0.3 } else { (amount - 0.3) / 0.7 };
    let elevation = if is_moon { 1.0 } else { strength };

    Atmosphere {
        to_sun: (light.to_sun * vec3(1.0, elevation, 1.0)).normalize(),
        sunlight: light.sunlight * strength,
        sun_disc: light.sun_disc * strength,
        stars: night.stars * (1.0 - amount).powi(3),
        zenith: night.zenith.lerp(DAWN.zenith, amount * amount),
        horizon: night.horizon.lerp(DAWN.horizon, amount),
        sky_ambient: night.sky_ambient.lerp(DAWN.sky_ambient, amount),
        ground_ambient: night.ground_ambient.lerp(DAWN.ground_ambient, amount),
        fog_density: night.fog_density + (DAWN.fog_density - night.fog_density) * amount,
        mist: night.mist + (DAWN.mist - night.mist) * amount,
    }
}
