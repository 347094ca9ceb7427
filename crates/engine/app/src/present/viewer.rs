//! The player or spectator that a frame is drawn for.

use std::sync::Arc;

use glam::Vec3;
use onigokko_render::{Fov, View};
use onigokko_world::player::hands::typical_grip;
use onigokko_world::{Input, Pose, Scratch, Sim, Track};
use onigokko_xr::Skeleton;

use super::soundscape::Heard;
use crate::input::prompts::Prompts;

const FLAT_FIELD_OF_VIEW_DEGREES: f32 = 70.0;
/// Where the right hand rests in a window, in metres from the head. The left is its mirror image.
const RESTING_HAND: Vec3 = Vec3::new(0.25, -0.2, -0.52);
/// A resting hand points this many radians towards the middle of the view.
const RESTING_HAND_YAW: f32 = 0.3;

/// The player's settings for how strongly things are shown. Each is a multiplier.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Intensities {
    pub vignette: f32,
    pub hurt_tint: f32,
    pub text_size: f32,
}

impl Default for Intensities {
    fn default() -> Self {
        Self { vignette: 1.0, hurt_tint: 1.0, text_size: 1.0 }
    }
}

/// Whom a picture is for.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default, clap::ValueEnum)]
pub enum Viewpoint {
    /// The first player's own eyes
    #[default]
    Player,
    /// Behind the first player, who is drawn as a head and hands
    Spectator,
    /// The second player's camera
    Guest,
}

/// The latest tracked head and hands, in the play space, and the settings that affect drawing.
/// These poses are never interpolated.
pub struct Viewer {
    /// The head, midway between the eyes.
    pub head: Pose,
    /// The other (non-dominant) hand, and then the main hand.
    pub hands: [Option<HandPose>; 2],
    /// The poses of this frame's [`Input::left`](onigokko_world::Input) and `right`. `None` unless
    /// live input drives the game.
    pub(crate) live_hands: Option<[Option<Pose>; 2]>,
    /// Whether the main hand is the left one.
    pub is_left_handed: bool,
    /// Whether the player has chosen to ignore the other hand.
    pub is_one_handed: bool,
    /// Whether the real room is shown in place of the sky and the ground.
    pub passthrough: bool,
    /// Whether the picture fills the player's field of view, and so needs the comfort vignette.
    pub immersed: bool,
    /// Whether to draw an aiming dot in the centre of the view.
    pub(crate) reticle: bool,
    /// The interpolation factor: 0 at the previous tick, and 1 at the latest.
    pub blend: f32,
    /// The pose of the play space in the world.
    pub world_from_play: Pose,
    /// False for a free camera, which gets no HUD, screen fade or damage tint.
    pub is_the_player: bool,
    /// Whom the picture is for. A game can show each seat something different.
    pub viewpoint: Viewpoint,
    /// Whether people, and not bots, have both seats.
    pub has_two_players: bool,
    /// A line of status text to show low in the view.
    pub(crate) caption: Option<String>,
    /// The names of the viewer's controls, for button prompts.
    pub prompts: Arc<Prompts>,
    /// The best score in this scene, if scores are kept.
    pub best: Option<u32>,
    /// The best score in each of [`Scoring::scenes`](crate::Scoring::scenes), by scene name.
    pub bests: Scratch<(&'static str, u32)>,
    /// The shortest [`App::best_track`](crate::App::best_track) of this scene, in any run.
    pub best_track: Option<Arc<Track>>,
    pub(crate) intensities: Intensities,
    /// The recent sounds to show captions for, oldest first.
    pub(crate) heard: Scratch<Heard>,
}

impl Viewer {
    /// A viewer who sees through the simulated player's eyes at the latest tick, on a flat screen
    /// and with no hands. `prompts` names the controls in any on-screen hints.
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
            viewpoint: Viewpoint::Player,
            has_two_players: false,
            caption: None,
            is_left_handed: false,
            is_one_handed: false,
            passthrough: false,
            prompts,
            best: None,
            bests: Scratch::default(),
            best_track: None,
            intensities: Intensities::default(),
            heard: Scratch::default(),
        }
    }

    /// Moves this viewer to `world_from_camera`, from which the player is seen as a head and hands.
    /// `input` is the last tick's.
    pub(crate) fn seen_from(self, world_from_camera: Pose, input: &Input) -> Self {
        // Menus are placed in front of `head`, so that stays as it is and the play space moves.
        let world_from_play = world_from_camera * self.head.inverse();
        Self {
            hands: HandPose::both_in(input, world_from_play.inverse() * self.world_from_play),
            world_from_play,
            live_hands: None,
            reticle: false,
            is_the_player: false,
            ..self
        }
    }

    /// The hands to draw, with the off hand first. They are the tracked [`hands`](Self::hands), except
    /// that a player in a window, who has none, gets a pair that rests at the bottom of the view.
    pub fn drawn_hands(&self) -> [Option<HandPose>; 2] {
        if !self.reticle || !self.is_the_player || self.hands.iter().any(Option::is_some) {
            return self.hands;
        }
        let main_side = if self.is_left_handed { -1.0 } else { 1.0 };
        [-main_side, main_side].map(|side| {
            let position = RESTING_HAND * Vec3::new(side, 1.0, 1.0);
            let head_from_aim = Pose::new(position, RESTING_HAND_YAW * side, 0.0);
            Some(HandPose::new(self.head * head_from_aim, None))
        })
    }
}

/// A hand, in the play space.
#[derive(Clone, Copy)]
pub struct HandPose {
    /// The origin and direction of the pointing ray, at the fingertip.
    pub aim: Pose,
    /// The pose of the fist, at which the hand is drawn.
    pub grip: Pose,
    /// The point from which the hand reaches and holds: its grip, or its fingertip if the input has
    /// no grip.
    pub hold_point: Vec3,
    /// How far the hand is closed, from 0 (open) to 1 (a fist).
    pub closed: f32,
    /// The joints of a tracked hand. `None` for a controller.
    pub(crate) skeleton: Option<Skeleton>,
}

impl HandPose {
    /// Whether this is a tracked hand rather than a controller.
    pub fn is_bare(&self) -> bool {
        self.skeleton.is_some()
    }

    /// Builds an open hand. `aim_from_grip` is its entry in [`Input::grips`]. Without one, the hand
    /// is drawn where it would be on a typical controller.
    pub(crate) fn new(aim: Pose, aim_from_grip: Option<Pose>) -> Self {
        let grip = aim * aim_from_grip.unwrap_or_else(typical_grip);
        let hold_point = if aim_from_grip.is_some() { grip.pos } else { aim.pos };
        Self { aim, grip, hold_point, closed: 0.0, skeleton: None }
    }

    /// Builds the open hands of a scripted or recorded `input`, with the off hand first.
    /// `viewer_from_play` converts from the input's play space to the viewer's.
    pub(crate) fn both_in(input: &Input, viewer_from_play: Pose) -> [Option<Self>; 2] {
        let hands = [input.left, input.right];
        [0, 1].map(|side| Some(Self::new(viewer_from_play * hands[side]?.pose, input.grips[side])))
    }
}

/// The view from `eye` for a window or a screenshot of `size` pixels.
pub fn flat_view(eye: Pose, size: [u32; 2]) -> View {
    View {
        position: eye.pos,
        rotation: eye.rot,
        fov: Fov::symmetric(FLAT_FIELD_OF_VIEW_DEGREES.to_radians(), size),
    }
}
