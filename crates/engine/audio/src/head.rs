//! What a head does to a sound on its way to each ear.
//!
//! kira's spatial tracks only pan, so ahead and behind sound nearly alike. Here the far ear also
//! hears later and duller, and both hear what is behind muffled. Distance changes loudness alone,
//! so that a muffled sound always means "turn round".

use glam::{Quat, Vec3};

/// Seconds from one ear to the other.
const EAR_TO_EAR: f32 = 0.000_65;
/// How much of its power the far ear loses to the near one.
const PAN: f32 = 0.8;
/// The brightness lost at the far ear, and straight behind.
const HEAD_SHADOW: f32 = 0.35;
const REAR_SHADOW: f32 = 0.85;
/// Within this many metres a sound loses its direction, so that none flips as it passes through.
const NEAR: f32 = 0.25;

#[derive(Clone, Copy, Default)]
pub struct Head {
    pub position: Vec3,
    pub rotation: Quat,
}

#[derive(Clone, Copy)]
pub struct Ear {
    pub gain: f32,
    /// In seconds.
    pub delay: f32,
    /// 1 keeps all the treble, and 0 none.
    pub brightness: f32,
}

/// The left ear and the right.
#[derive(Clone, Copy)]
pub struct Hearing(pub [Ear; 2]);

impl Head {
    /// A sound at `at` that has lost 3 dB by `reach` metres. One that is nowhere is silent.
    pub fn hears(&self, at: Vec3, reach: f32) -> Hearing {
        let offset = self.rotation.inverse() * (at - self.position);
        let distance = offset.length();
        if !distance.is_finite() {
            return Hearing::CENTRED.scaled(0.0);
        }
        Hearing::along(offset / distance.max(NEAR)).scaled(reach / reach.hypot(distance))
    }
}

impl Hearing {
    pub const CENTRED: Self = Self([Ear { gain: 1.0, delay: 0.0, brightness: 1.0 }; 2]);

    /// From a direction in the head's frame. One shorter than 1 is less marked.
    pub fn along(direction: Vec3) -> Self {
        // All the muffling is there by 45° behind the shoulder, and feet count as much as faces.
        let level = Vec3 { y: 0.5 * direction.y, ..direction }.normalize_or_zero();
        let behind = (1.4 * level.z * direction.length()).clamp(0.0, 1.0);
        Self([-direction.x, direction.x].map(|towards| {
            let away = (-towards).max(0.0);
            Ear {
                gain: (1.0 + PAN * towards).sqrt(),
                delay: EAR_TO_EAR * away,
                brightness: (1.0 - HEAD_SHADOW * away) * (1.0 - REAR_SHADOW * behind),
            }
        }))
    }

    pub fn scaled(self, gain: f32) -> Self {
        Self(self.0.map(|ear| Ear { gain: ear.gain * gain, ..ear }))
    }

    /// Over both ears, and so the same in every direction.
    pub fn gain(&self) -> f32 {
        let [left, right] = self.0;
        (0.5 * (left.gain * left.gain + right.gain * right.gain)).sqrt()
    }
}

impl Ear {
    #[inline]
    pub fn towards(self, aim: Self, share: f32) -> Self {
        Self {
            gain: self.gain + (aim.gain - self.gain) * share,
            delay: self.delay + (aim.delay - self.delay) * share,
            brightness: self.brightness + (aim.brightness - self.brightness) * share,
        }
    }
}
