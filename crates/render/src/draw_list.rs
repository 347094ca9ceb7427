//! All that a frame shows. Colours are linear.

use glam::{Affine3A, Vec3, Vec4};

use crate::{ModelId, OverlayVertex};

#[derive(Debug, Default)]
pub struct DrawList {
    pub atmosphere: Atmosphere,
    pub instances: Vec<Instance>,
    /// The joints that [`Posture::Live`] points into.
    pub live_joints: Vec<Affine3A>,
    /// The twelve nearest the head are used.
    pub lights: Vec<Light>,
    /// Triangles in the world, drawn in order.
    pub overlay: Vec<OverlayVertex>,
    /// Triangles that show through everything, the veil included.
    pub on_top: Vec<OverlayVertex>,
    pub veil: Veil,
    /// The room shows behind it: there is no sky, fog or mist, and the picture's alpha, by which its
    /// colour is premultiplied, is 0 where nothing is drawn.
    pub passthrough: bool,
    /// The time that mist drifts by.
    pub seconds: f32,
}

impl DrawList {
    /// Empties it and keeps its memory.
    pub fn clear(&mut self) {
        self.instances.clear();
        self.live_joints.clear();
        self.lights.clear();
        self.overlay.clear();
        self.on_top.clear();
        self.veil = Veil::default();
        self.passthrough = false;
    }
}

#[derive(Debug, Clone, Copy)]
pub struct Instance {
    pub model: ModelId,
    pub world_from_model: Affine3A,
    pub posture: Posture,
    /// Replaces the colour of the materials that take a tint.
    pub tint: Option<Vec3>,
    /// White light that it gives off, as when struck.
    pub glow: f32,
    /// Multiplies what its materials emit, so that a lantern can go out.
    pub emission: f32,
    pub shadow: Shadow,
    /// In passthrough it stands for the real floor: only the shadows on it are drawn.
    pub catches_shadows: bool,
}

impl Instance {
    pub fn new(model: ModelId, world_from_model: Affine3A) -> Self {
        Self {
            model,
            world_from_model,
            posture: Posture::Rest,
            tint: None,
            glow: 0.0,
            emission: 1.0,
            shadow: Shadow::None,
            catches_shadows: false,
        }
    }
}

#[derive(Debug, Clone, Copy)]
pub enum Posture {
    Rest,
    /// `amount` of the way from one clip to another; `None` is the rest pose.
    Clips {
        from: Option<ClipTime>,
        to: Option<ClipTime>,
        amount: f32,
    },
    /// The model's joints start at this index of [`DrawList::live_joints`].
    Live(u32),
}

#[derive(Debug, Clone, Copy)]
pub struct ClipTime {
    /// One of the clips that were baked with the model.
    pub clip: usize,
    /// From 0 at its start to 1 at its end.
    pub phase: f32,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Shadow {
    None,
    /// Scenery: it shades what is under it, and catches the shadows of what moves above it.
    Fixed,
    /// Casts a shadow that is tight at contact and widens with height.
    Moving,
}

#[derive(Debug, Clone, Copy)]
pub struct Light {
    pub position: Vec3,
    /// About what it casts on a white surface 0.7 m away.
    pub color: Vec3,
    pub range: f32,
}

#[derive(Debug, Clone, Copy, Default)]
pub struct Atmosphere {
    /// A unit direction; at night, to the moon.
    pub to_sun: Vec3,
    pub sunlight: Vec3,
    /// The brightness of the sun's disc and of the stars.
    pub sun_disc: f32,
    pub stars: f32,
    pub zenith: Vec3,
    pub horizon: Vec3,
    pub sky_ambient: Vec3,
    pub ground_ambient: Vec3,
    /// One over the distance at which half is lost in haze.
    pub fog_density: f32,
    /// How much mist drifts over the ground, which is taken to be at a height of 0; from 0 to 1.
    pub mist: f32,
}

/// What lies over the whole view.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Veil {
    /// From 0 to 1, as are the next.
    pub fade: f32,
    pub vignette: f32,
    /// Premultiplied, and strongest at the edges.
    pub tint: Vec4,
}
