//! Pulses on a gamepad's motors.

use gilrs::ff::{BaseEffect, BaseEffectType, Effect, EffectBuilder, Error, Repeat, Replay, Ticks};
use gilrs::{GamepadId, Gilrs};

use crate::input::Pulse;

/// A stronger pulse goes to the heavy motor.
const LIGHT_MOTOR: f32 = 0.5;

/// Making an effect allocates, and the game has few kinds of pulse, so each is made once and kept.
#[derive(Default)]
pub struct Rumbles {
    made: Vec<((GamepadId, Pulse), Effect)>,
    /// Into `made`.
    latest: Option<usize>,
}

impl Rumbles {
    /// Cuts the last pulse short.
    pub fn play(&mut self, gilrs: &mut Gilrs, pad: GamepadId, pulse: Pulse) -> Result<(), Error> {
        if let Some(latest) = self.latest.take() {
            self.made[latest].1.stop()?;
        }
        let known = self.made.iter().position(|(key, _)| *key == (pad, pulse));
        let index = known.unwrap_or(self.made.len());
        if known.is_none() {
            self.made.push(((pad, pulse), effect(gilrs, pad, pulse)?));
        }
        self.latest = Some(index);
        self.made[index].1.play()
    }
}

fn effect(gilrs: &mut Gilrs, pad: GamepadId, pulse: Pulse) -> Result<Effect, Error> {
    let magnitude = (pulse.strength * f32::from(u16::MAX)) as u16;
    let play_for = Ticks::from_ms(pulse.length.as_millis() as u32);
    let kind = match pulse.strength > LIGHT_MOTOR {
        true => BaseEffectType::Strong { magnitude },
        false => BaseEffectType::Weak { magnitude },
    };
    let scheduling = Replay { play_for, ..Replay::default() };
    EffectBuilder::new()
        .add_effect(BaseEffect { kind, scheduling, ..BaseEffect::default() })
        .repeat(Repeat::For(play_for))
        .gamepads(&[pad])
        .finish(gilrs)
}
