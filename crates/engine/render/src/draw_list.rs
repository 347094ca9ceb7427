//! The description of one frame that the renderer draws. All colours are linear.

use glam::{Affine3A, Vec3, Vec4};

use crate::OverlayVertex;

/// Everything that one frame shows.
#[derive(Debug, Default)]
pub struct DrawList {
    /// The sky, and the light that comes from it.
    pub atmosphere: Atmosphere,
    /// The model instances, in any order.
    pub instances: Vec<Instance>,
    /// The joints that [`Posture::Live`] points into.
    pub live_joints: Vec<Affine3A>,
    /// Point and spot lights. Of those whose range reaches into view, the 1,024 nearest to the head
    /// are used.
    pub lights: Vec<Light>,
    /// Triangles in the world, drawn in order.
    pub overlay: Vec<OverlayVertex>,
    /// Triangles that are drawn over everything else, including the screen fade.
    pub on_top: Vec<OverlayVertex>,
    /// The fade, vignette and tint over the whole view.
    pub screen_fade: ScreenFade,
    /// Whether the real room shows behind the image. If so, there is no sky, fog or mist, and the
    /// image has premultiplied alpha that is 0 wherever nothing is drawn.
    pub passthrough: bool,
    /// The time that animates the mist.
    pub seconds: f32,
    /// The model of each instance that the caller skipped because it is outside the
    /// [`Frustums`](crate::Frustums). Capacity is reserved for these instances, so that turning
    /// the head does not allocate.
    pub culled: Vec<ModelId>,
}

impl DrawList {
    /// Empties the list and keeps its capacity.
    pub fn clear(&mut self) {
        // Any instance may be in view or culled in the next frame, so both lists get room for all.
        let capacity = self.instances.len() + self.culled.len();
        self.instances.clear();
        self.instances.reserve(capacity);
        self.culled.clear();
        self.culled.reserve(capacity);
        self.live_joints.clear();
        self.lights.clear();
        self.overlay.clear();
        self.on_top.clear();
        self.screen_fade = ScreenFade::default();
        self.passthrough = false;
    }
}

/// One placed copy of a model.
#[derive(Debug, Clone, Copy)]
pub struct Instance {
    /// The model to draw.
    pub model: ModelId,
    /// The instance's transform.
    pub world_from_model: Affine3A,
    /// How the model's joints are posed.
    pub posture: Posture,
    /// Replaces the colour of the model's tintable materials.
    pub tint: Option<Vec3>,
    /// White light that is added to the surface, for example as a flash when it is hit.
    pub glow: f32,
    /// Multiplies the materials' emissive colour, so that a lamp can be turned off.
    pub emission: f32,
    /// The kind of shadow that the instance casts.
    pub shadow: Shadow,
    /// Whether the instance stands in for the real floor in passthrough, where only the shadows
    /// that fall on it are drawn.
    pub catches_shadows: bool,
}

impl Instance {
    /// Creates an instance in its rest pose, with no tint and no shadow.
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
    /// The model's rest pose.
    Rest,
    /// A blend from one animation clip to another.
    Clips {
        /// The clip to blend from. `None` is the rest pose.
        from: Option<ClipTime>,
        /// The clip to blend to. `None` is the rest pose.
        to: Option<ClipTime>,
        /// The blend factor: 0 gives `from`, and 1 gives `to`.
        amount: f32,
    },
    /// The model's joints start at this index of [`DrawList::live_joints`]. Any morph weights
    /// follow them, as [`BakedPoses::append`](crate::BakedPoses::append) writes them.
    Live(u32),
}

/// A point in time within an animation clip.
#[derive(Debug, Clone, Copy)]
pub struct ClipTime {
    /// The index of a clip that was baked with the model.
    pub clip: usize,
    /// Runs from 0 at the clip's start to 1 at its end.
    pub phase: f32,
}

/// What kind of shadow an instance casts.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Shadow {
    /// No shadow.
    None,
    /// For scenery. It shades the surfaces under it, and intercepts the shadows of moving objects
    /// above it. In a level, it also casts the sun's shadow.
    Fixed,
    /// For a level. It casts only the sun's shadow, because its [`Occlusion`](crate::Occlusion)
    /// provides the rest of its shading.
    Level,
    /// For moving objects. The shadow is tight at contact, and widens with height.
    Moving,
}

/// A point light, or a spot light.
#[derive(Debug, Clone, Copy)]
pub struct Light {
    /// The position in world space.
    pub position: Vec3,
    /// The light's colour multiplied by its strength. The `falloff` dims it with distance.
    pub color: Vec3,
    /// How far the light reaches, in metres.
    pub range: f32,
    /// The beam of a spot light, or `None` for a point light.
    pub cone: Option<Cone>,
    /// How the light dims with distance.
    pub falloff: Falloff,
}

impl Light {
    /// Creates a point light with the [soft](Falloff::Soft) falloff.
    pub fn point(position: Vec3, color: Vec3, range: f32) -> Self {
        Self { position, color, range, cone: None, falloff: Falloff::Soft }
    }
}

/// The curve by which a light with the range r dims at the distance d, in metres.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Falloff {
    /// (1 − d²/r²)² / (d² + 0.5). This does not glare on surfaces that are close to the light.
    Soft,
    /// (1 − d⁴/r⁴) / d², which glTF's `KHR_lights_punctual` recommends.
    Gltf,
}

/// The beam of a spot light.
#[derive(Debug, Clone, Copy)]
pub struct Cone {
    /// The beam's direction, as a unit vector.
    pub axis: Vec3,
    /// The angles from the axis, in radians, at which the beam starts to fade and at which it ends.
    pub angles: [f32; 2],
}

/// The sky, sunlight, fog and mist. Colours are linear.
#[derive(Debug, Clone, Copy, Default)]
pub struct Atmosphere {
    /// The unit direction toward the sun, or toward the moon at night.
    pub to_sun: Vec3,
    /// The sun's colour multiplied by its intensity.
    pub sunlight: Vec3,
    /// The brightness of the sun's disc.
    pub sun_disc: f32,
    /// The brightness of the stars, from 0 to 1.
    pub stars: f32,
    /// The colour of the sky overhead.
    pub zenith: Vec3,
    /// The colour of the sky at the horizon.
    pub horizon: Vec3,
    /// The ambient light on surfaces that face up.
    pub sky_ambient: Vec3,
    /// The ambient light on surfaces that face down.
    pub ground_ambient: Vec3,
    /// The reciprocal of the distance, in metres, at which fog hides half of a surface's light.
    pub fog_density: f32,
    /// The amount of mist over the ground, from 0 to 1. The ground is assumed to be at height 0.
    pub mist: f32,
}

/// Effects that cover the whole view.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct ScreenFade {
    /// The fade to black, from 0 (clear) to 1 (black).
    pub fade: f32,
    /// How far the edge of the view has closed in, from 0 to 1.
    pub vignette: f32,
    /// A colour with premultiplied alpha. It is strongest at the edges of the view.
    pub tint: Vec4,
}

/// Identifies a model that was added to [`Assets`](crate::Assets).
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct ModelId(pub(crate) usize);
