//! All that a frame shows. Colours are linear.

use glam::{Affine3A, Vec3, Vec4};

use crate::OverlayVertex;

/// All that one frame shows.
#[derive(Debug, Default)]
pub struct DrawList {
    /// The sky, and the light from it.
    pub atmosphere: Atmosphere,
    /// The models, in any order.
    pub instances: Vec<Instance>,
    /// The joints that [`Posture::Live`] points into.
    pub live_joints: Vec<Affine3A>,
    /// Of those whose light is in view, the 1,024 nearest the head are used.
    pub lights: Vec<Light>,
    /// Triangles in the world, drawn in order.
    pub overlay: Vec<OverlayVertex>,
    /// Triangles that show through everything, the screen fade included.
    pub on_top: Vec<OverlayVertex>,
    /// What covers the view.
    pub screen_fade: ScreenFade,
    /// The room shows behind it: there is no sky, fog or mist, and the picture's alpha, by which its
    /// colour is premultiplied, is 0 where nothing is drawn.
    pub passthrough: bool,
    /// The time that mist drifts by.
    pub seconds: f32,
    /// The model of each instance that was not made, since it is out of [`Sight`](crate::Sight). Room is
    /// kept for them, so that a turn of the head allocates nothing.
    pub left_out: Vec<ModelId>,
}

impl DrawList {
    /// Empties it and keeps its memory.
    pub fn clear(&mut self) {
        let all = self.instances.len() + self.left_out.len();
        self.instances.clear();
        self.instances.reserve(all);
        self.left_out.clear();
        self.left_out.reserve(all);
        self.live_joints.clear();
        self.lights.clear();
        self.overlay.clear();
        self.on_top.clear();
        self.screen_fade = ScreenFade::default();
        self.passthrough = false;
    }
}

/// One model in one place.
#[derive(Debug, Clone, Copy)]
pub struct Instance {
    /// Which model.
    pub model: ModelId,
    /// Where it is.
    pub world_from_model: Affine3A,
    /// How its joints are.
    pub posture: Posture,
    /// Replaces the colour of the materials that take a tint.
    pub tint: Option<Vec3>,
    /// White light that it gives off, as when struck.
    pub glow: f32,
    /// Multiplies what its materials emit, so that a lamp can go out.
    pub emission: f32,
    /// What it casts.
    pub shadow: Shadow,
    /// In passthrough it stands for the real floor: only the shadows on it are drawn.
    pub catches_shadows: bool,
}

impl Instance {
    /// At rest, in its own colours.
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

/// How an instance's joints are posed.
#[derive(Debug, Clone, Copy)]
pub enum Posture {
    /// As the model stands with no clip.
    Rest,
    /// `amount` of the way from one clip to another; `None` is the rest pose.
    Clips {
        /// `None` is the rest pose.
        from: Option<ClipTime>,
        /// `None` is the rest pose.
        to: Option<ClipTime>,
        /// From 0, which is all `from`, to 1.
        amount: f32,
    },
    /// The model's joints start at this index of [`DrawList::live_joints`].
    Live(u32),
}

/// A moment of a clip.
#[derive(Debug, Clone, Copy)]
pub struct ClipTime {
    /// One of the clips that were baked with the model.
    pub clip: usize,
    /// From 0 at its start to 1 at its end.
    pub phase: f32,
}

/// What kind of shadow an instance casts.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Shadow {
    /// No shadow.
    None,
    /// Scenery: it shades what is under it, and catches the shadows of what moves above it.
    Fixed,
    /// A level: it casts only the sun's shadow, as its [`Occlusion`](crate::Occlusion) does the rest.
    Level,
    /// Casts a shadow that is tight at contact and widens with height.
    Moving,
}

/// A point light, or a spot light.
#[derive(Debug, Clone, Copy)]
pub struct Light {
    /// In the world.
    pub position: Vec3,
    /// About what it casts on a white surface 0.7 m away.
    pub color: Vec3,
    /// How far it reaches, in metres.
    pub range: f32,
    /// With none, it shines every way.
    pub cone: Option<Cone>,
}

/// The beam of a spot light.
#[derive(Debug, Clone, Copy)]
pub struct Cone {
    /// The unit direction that it shines in.
    pub axis: Vec3,
    /// The radians from the axis at which it starts to fade, and at which it ends.
    pub angles: [f32; 2],
}

/// The sky, the sun and the air. Colours are linear.
#[derive(Debug, Clone, Copy, Default)]
pub struct Atmosphere {
    /// A unit direction; at night, to the moon.
    pub to_sun: Vec3,
    /// Its colour times its strength.
    pub sunlight: Vec3,
    /// The brightness of the sun's disc and of the stars.
    pub sun_disc: f32,
    /// How brightly they show, from 0 to 1.
    pub stars: f32,
    /// The sky overhead.
    pub zenith: Vec3,
    /// The sky at eye level.
    pub horizon: Vec3,
    /// The light on what faces up.
    pub sky_ambient: Vec3,
    /// The light on what faces down.
    pub ground_ambient: Vec3,
    /// One over the distance at which half is lost in haze.
    pub fog_density: f32,
    /// How much mist drifts over the ground, which is taken to be at a height of 0; from 0 to 1.
    pub mist: f32,
}

/// What lies over the whole view.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct ScreenFade {
    /// From 0 to 1, as are the next.
    pub fade: f32,
    /// How far the edge of the view has closed in, from 0 to 1.
    pub vignette: f32,
    /// Premultiplied, and strongest at the edges.
    pub tint: Vec4,
}

/// A model that [`Assets`](crate::Assets) keeps.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct ModelId(pub(crate) usize);
