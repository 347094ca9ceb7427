//! A simple binaural model: the gain, delay and muffling with which each ear hears a sound.
//!
//! kira's spatial tracks only pan, so sounds ahead and behind are nearly alike. Here the far ear
//! also hears a sound later and duller, and both ears hear a sound from behind as muffled. Distance
//! only changes loudness, so that a muffled sound always means "turn round".

use glam::{Quat, Vec3};

/// The interaural time difference, in seconds, of a sound that is directly to one side.
const INTERAURAL_DELAY: f32 = 0.000_65;
/// The fraction of the far ear's power that moves to the near ear.
const PAN: f32 = 0.8;
/// The fraction of the treble that the far ear loses.
const HEAD_SHADOW: f32 = 0.35;
/// The fraction of the treble that both ears lose when a sound is behind the head.
const REAR_SHADOW: f32 = 0.85;
/// Within this many metres a sound gradually loses its direction, so that it does not flip sides as
/// it passes through the head.
const NEAR_DISTANCE: f32 = 0.25;

/// The listener's pose in the world.
#[derive(Clone, Copy, Default)]
pub struct Head {
    pub position: Vec3,
    pub rotation: Quat,
}

/// How one ear hears a sound.
#[derive(Clone, Copy)]
pub struct Ear {
    pub gain: f32,
    /// The delay in seconds.
    pub delay: f32,
    /// The gain of the treble: 1 keeps all of it, and 0 removes it.
    pub brightness: f32,
}

/// How the left ear and the right ear hear a sound.
#[derive(Clone, Copy)]
pub struct Hearing(pub [Ear; 2]);

impl Head {
    /// Returns how each ear hears a sound at the world position `at`. `reach` is the distance in
    /// metres at which the sound is 3 dB quieter. A position that is not finite is silent.
    pub fn hears(&self, at: Vec3, reach: f32) -> Hearing {
        let offset = self.rotation.inverse() * (at - self.position);
        let distance = offset.length();
        if !distance.is_finite() {
            return Hearing::CENTRED.scaled(0.0);
        }

        // This is 1 at the head and 1/√2 at `reach`, and then falls roughly as 1/distance.
        let attenuation = reach / reach.hypot(distance);
        // Close to the head this is shorter than a unit vector, which weakens the sense of
        // direction.
        let direction = offset / distance.max(NEAR_DISTANCE);
        Hearing::from_direction(direction).scaled(attenuation)
    }
}

impl Hearing {
    /// A sound with no direction, which both ears hear unchanged.
    pub const CENTRED: Self = Self([Ear { gain: 1.0, delay: 0.0, brightness: 1.0 }; 2]);

    /// Returns each ear's gain, delay and treble for a sound from `direction`, in the head's local
    /// space. The far ear hears the sound quieter, later and duller, and both ears hear a sound
    /// from behind as muffled.
    ///
    /// A vector shorter than 1 weakens all these effects.
    pub fn from_direction(direction: Vec3) -> Self {
        // Height is halved, so that a sound at foot level is muffled much like one at face level.
        let flattened = Vec3 { y: 0.5 * direction.y, ..direction }.normalize_or_zero();
        // About 1/sin(45°), so that the muffling is complete at 45° behind the shoulder.
        const REAR_STEEPNESS: f32 = 1.4;
        // +Z is backwards, so this is 0 for a sound ahead or to the side, and 1 for one behind.
        let behind = (REAR_STEEPNESS * flattened.z * direction.length()).clamp(0.0, 1.0);

        // `towards_ear` is 1 for a sound on this ear's side, and −1 for one on the other side.
        let ear = |towards_ear: f32| {
            let away = (-towards_ear).max(0.0);
            Ear {
                // The square root keeps the total power of both ears constant.
                gain: (1.0 + PAN * towards_ear).sqrt(),
                delay: INTERAURAL_DELAY * away,
                brightness: (1.0 - HEAD_SHADOW * away) * (1.0 - REAR_SHADOW * behind),
            }
        };
        let left = ear(-direction.x);
        let right = ear(direction.x);
        Self([left, right])
    }

    /// Multiplies the gain of both ears by `gain`.
    pub fn scaled(self, gain: f32) -> Self {
        Self(self.0.map(|ear| Ear { gain: ear.gain * gain, ..ear }))
    }

    /// Returns the RMS gain over both ears, which does not depend on the sound's direction.
    pub fn gain(&self) -> f32 {
        let [left, right] = self.0;
        (0.5 * (left.gain * left.gain + right.gain * right.gain)).sqrt()
    }
}

impl Ear {
    /// Interpolates linearly from `self`, at an `amount` of 0, to `target`, at 1.
    #[inline]
    pub fn lerp(self, target: Self, amount: f32) -> Self {
        Self {
            gain: self.gain + (target.gain - self.gain) * amount,
            delay: self.delay + (target.delay - self.delay) * amount,
            brightness: self.brightness + (target.brightness - self.brightness) * amount,
        }
    }
}
