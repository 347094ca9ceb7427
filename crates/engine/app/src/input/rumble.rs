//! Plays haptic pulses on a gamepad's rumble motors.

use gilrs::ff::{BaseEffect, BaseEffectType, Effect, EffectBuilder, Error, Repeat, Replay, Ticks};
use gilrs::{GamepadId, Gilrs};

use crate::input::Pulse;

/// A pulse stronger than this uses the heavy motor.
const MAX_LIGHT_MOTOR_STRENGTH: f32 = 0.5;

/// A cache of force-feedback effects. Creating one allocates, and a game has only a few distinct
/// pulses.
#[derive(Default)]
pub struct Rumbles {
    effects: Vec<((GamepadId, Pulse), Effect)>,
    /// The index in `effects` of the effect that was played last.
    latest: Option<usize>,
}

impl Rumbles {
    /// Stops the previous pulse, and plays `pulse` on `pad`. The force-feedback effect for each pad
    /// and pulse is created on first use, and then cached.
    pub fn play(&mut self, gilrs: &mut Gilrs, pad: GamepadId, pulse: Pulse) -> Result<(), Error> {
        if let Some(latest) = self.latest.take() {
            self.effects[latest].1.stop()?;
        }

        let index = match self.effects.iter().position(|(key, _)| *key == (pad, pulse)) {
            Some(index) => index,
            None => {
                self.effects.push(((pad, pulse), create_effect(gilrs, pad, pulse)?));
                self.effects.len() - 1
            }
        };
        self.latest = Some(index);
        self.effects[index].1.play()
    }
}

/// Creates a force-feedback effect that plays `pulse` once on `pad`. A strong pulse uses the heavy
/// motor, and a weak one the light motor.
fn create_effect(gilrs: &mut Gilrs, pad: GamepadId, pulse: Pulse) -> Result<Effect, Error> {
    let magnitude = (pulse.strength * f32::from(u16::MAX)) as u16;
    let play_for = Ticks::from_ms(pulse.length.as_millis() as u32);
    let kind = if pulse.strength > MAX_LIGHT_MOTOR_STRENGTH {
        BaseEffectType::Strong { magnitude }
    } else {
        BaseEffectType::Weak { magnitude }
    };
    let scheduling = Replay { play_for, ..Replay::default() };
    EffectBuilder::new()
        .add_effect(BaseEffect { kind, scheduling, ..BaseEffect::default() })
        .repeat(Repeat::For(play_for))
        .gamepads(&[pad])
        .finish(gilrs)
}
