//! Whoever a frame is drawn for.

use std::sync::Arc;

use onigokko_render::{Fov, View};
use onigokko_world::player::hands::PALM;
use onigokko_world::{Pose, Scratch, Sim};
use onigokko_xr::Skeleton;

use crate::input::prompts::Prompts;

const FLAT_FIELD_OF_VIEW_DEGREES: f32 = 70.0;

/// The player's head and hands as late as they are known, in the play space. Never interpolated.
pub struct Viewer {
    /// Midway between the eyes.
    pub head: Pose,
    /// The other hand, and the main hand.
    pub hands: [Option<HandPose>; 2],
    /// This frame's [`Input::left`](onigokko_world::Input) and `right`, while the game runs on them.
    pub(crate) live_hands: Option<[Option<Pose>; 2]>,
    /// The main hand is the left one.
    pub is_left_handed: bool,
    /// The player has asked for the other hand to be ignored.
    pub is_one_handed: bool,
    /// The real room shows in place of the sky and the ground.
    pub passthrough: bool,
    /// The picture fills the player's view, so it needs the comfort vignette.
    pub immersed: bool,
    pub(crate) reticle: bool,
    /// How far the frame is from the tick before the last to the last.
    pub blend: f32,
    /// Where their play space lies.
    pub world_from_play: Pose,
    /// False for a free camera, which is not blinded or hurt when the player is.
    pub is_the_player: bool,
    pub(crate) caption: Option<String>,
    /// What their controls are called.
    pub prompts: Arc<Prompts>,
    /// The score to beat, where scores are kept.
    pub best: Option<u32>,
    /// The same for each of [`Scoring::scenes`](crate::Scoring::scenes), by its name.
    pub bests: Scratch<(&'static str, u32)>,
}

impl Viewer {
    /// The player at the last tick, in a flat picture with no hands.
    pub(crate) fn player(sim: &Sim, prompts: Arc<Prompts>) -> Self {
        let player = sim.world().player();
        Self {
            head: player.play_from_head,
            hands: [None; 2],
            live_hands: None,
            immersed: false,
            reticle: false,
            blend: 1.0,
            world_from_play: player.world_from_play,
            is_the_player: true,
            caption: None,
            is_left_handed: false,
            is_one_handed: false,
            passthrough: false,
            prompts,
            best: None,
            bests: Scratch::default(),
        }
    }
}

/// A hand, in the play space.
#[derive(Clone, Copy)]
pub struct HandPose {
    /// At the fingertip, facing along the ray.
    pub aim: Pose,
    /// In the palm, where a held thing goes.
    pub grip: Pose,
    /// From 0, open, to 1, a fist.
    pub closed: f32,
    /// For a bare hand.
    pub(crate) skeleton: Option<Skeleton>,
}

impl HandPose {
    /// Whether it is a tracked hand, and not a controller.
    pub fn is_bare(&self) -> bool {
        self.skeleton.is_some()
    }

    /// With the grip where a controller usually has it, for a script, which gives only the aim.
    pub(crate) fn from_aim(aim: Pose) -> Self {
        Self { aim, grip: aim * Pose::new(PALM, 0.0, 0.9), closed: 0.0, skeleton: None }
    }
}

/// The view from `eye` for a window or a picture.
pub fn flat_view(eye: Pose, size: [u32; 2]) -> View {
    View {
        position: eye.pos,
        rotation: eye.rot,
        fov: Fov::symmetric(FLAT_FIELD_OF_VIEW_DEGREES.to_radians(), size),
    }
}
