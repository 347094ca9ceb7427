//! A neck that takes time to turn, and an aim that wanders.

use glam::{Vec2, Vec3, Vec3Swizzles};
use onigokko_sim::math::{turn_between, yaw_of};
use onigokko_sim::player::Player;
use onigokko_sim::{DT, Input, Pose, Random};

const FASTEST_TURN: f32 = 200_f32.to_radians();
/// The share of the remaining turn that it makes in a second, as it eases onto a target.
const EASING: f32 = 8.0;
/// The error drifts back to nothing over this many seconds, and is kicked by this much each tick.
/// Together they give a standard deviation of 3.5° on each axis.
const ERROR_MEMORY: f32 = 0.6;
const ERROR_KICK: f32 = 1.16_f32.to_radians();

#[derive(Default)]
pub struct Head {
    /// Yaw and pitch in the play space.
    angles: Vec2,
    error: Vec2,
}

impl Head {
    pub fn turn(&mut self, player: &Player, toward: Option<Vec3>, random: &mut Random) -> Pose {
        self.error = self.error * (1.0 - DT / ERROR_MEMORY)
            + Vec2::new(random.within(ERROR_KICK), random.within(ERROR_KICK));
        if let Some(target) = toward {
            let way = player.world_from_play.inverse().transform(target) - Input::STANDING_HEAD.pos;
            let wanted =
                Vec2::new(yaw_of(way.xz()), libm::atan2f(way.y, way.xz().length())) + self.error;
            let left = Vec2::new(turn_between(self.angles.x, wanted.x), wanted.y - self.angles.y);
            self.angles += (left * EASING).clamp_length_max(FASTEST_TURN) * DT;
        }
        Pose::new(Input::STANDING_HEAD.pos, self.angles.x, self.angles.y)
    }
}
