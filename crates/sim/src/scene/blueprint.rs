//! One `[[entity]]`, resolved: its kind's preset with the scene's changes, checked and scaled.

use glam::{Vec2, Vec3};
use serde::{Deserialize, Serialize};

use super::Look;
use crate::Pose;
use crate::behaviour::blows::Blows;
use crate::behaviour::car::Car;
use crate::behaviour::cargo::{Cargo, Lends, Offering};
use crate::behaviour::flame::Flame;
use crate::behaviour::follow::Follow;
use crate::behaviour::health::Health;
use crate::behaviour::shield::Shield;
use crate::behaviour::spirit::Spirit;
use crate::behaviour::stomp::Stomp;
use crate::behaviour::wander::Wander;
use crate::extension::Packed;
use crate::player::bell::Bell;
use crate::player::on_foot::OnFoot;
use crate::player::panel::Panel;
use crate::player::quiver::Quiver;
use crate::player::thrower::Thrower;
use crate::space::{Category, Mask, Motion, Shape};

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Blueprint {
    pub kind: String,
    pub name: String,
    pub pose: Pose,
    /// How many there are. More than one, or any `spread`, puts them at seeded random places.
    pub count: u32,
    pub spread: Option<Vec2>,
    /// The panel's switch leaves it where it is.
    pub stays: bool,
    /// Seconds after it bursts until it comes back.
    pub returns_after: Option<f32>,

    pub shape: Shape,
    pub size: Vec3,
    /// `None` for something that nothing can touch.
    pub motion: Option<Motion>,
    pub category: Category,
    pub blocked_by: Mask,
    pub told_of: Mask,

    pub mover: Option<Mover>,
    pub health: Option<Health>,
    pub thrower: Option<Thrower>,
    pub bell: Option<Bell>,
    pub panel: Option<Panel>,
    pub quiver: Option<Quiver>,
    pub blows: Option<Blows>,
    pub stomp: Option<Stomp>,
    pub shield: Option<Shield>,
    pub flame: Option<Flame>,
    pub cargo: Option<Cargo>,
    pub lends: Option<Lends>,
    pub offering: Option<Offering>,
    /// For each of the scene's [`Behaviours`](crate::Behaviours).
    pub(crate) extensions: Vec<Option<Packed>>,
    pub look: Look,
}

/// The behaviours that move an entity, of which it can have only one.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub enum Mover {
    OnFoot(OnFoot),
    Drive(Car),
    Follow(Follow),
    Spirit(Spirit),
    Wander(Wander),
}

impl Mover {
    pub(super) fn motion(self) -> Motion {
        if matches!(self, Self::Drive(_)) { Motion::Dynamic } else { Motion::Kinematic }
    }

    /// What stops it, where neither its kind nor the scene says.
    pub(super) fn blocked_by(self, own: Category) -> Mask {
        use Category::{Car, Oni, Player, Wanderer, Water};
        match self {
            Self::OnFoot(_) => Mask::SCENERY.with(&[Oni]),
            Self::Drive(_) => Mask::SCENERY.with(&[Car, Oni, Wanderer]),
            Self::Follow(_) => Mask::SCENERY.with(&[Water, own]),
            Self::Spirit(_) => Mask::NONE,
            Self::Wander(_) => Mask::SCENERY.with(&[Water, Player, Car, Oni, Wanderer, own]),
        }
    }

    pub(super) fn set_speed(&mut self, speed: f32) {
        match self {
            Self::OnFoot(OnFoot { speed: own, .. })
            | Self::Drive(Car { speed: own, .. })
            | Self::Follow(Follow { speed: own, .. })
            | Self::Wander(Wander { speed: own, .. }) => *own = speed,
            Self::Spirit(spirit) => {
                spirit.react_speed *= speed / spirit.speed.max(1e-3);
                spirit.speed = speed;
            }
        }
    }
}
