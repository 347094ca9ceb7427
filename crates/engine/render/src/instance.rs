//! Selects an instance's levels of detail, and converts the instance to the shaders' formats.

use glam::{Vec3, Vec3Swizzles};

use crate::cascades::CasterExtents;
use crate::cull::{Culler, Sphere};
use crate::layout::{self, rows};
use crate::model_data::ModelData;
use crate::{Instance, Posture, Shadow};

/// Scales the error that is allowed on static objects. Players look at them for longer, and would
/// notice if their thin bars and slats disappeared.
const STATIC_ERROR_SCALE: f32 = 0.35;

/// The levels of detail at which an instance is drawn.
pub(crate) struct SelectedLods {
    /// `None` if the instance is out of view.
    pub visible: Option<u8>,
    /// `None` if the instance casts no grounding shadow that could be seen.
    pub shadow: Option<u8>,
}

/// Culls an instance, and selects two levels of detail for it: one for the views, and one for its
/// grounding shadow, which falls straight down.
///
/// If that shadow may be visible, the instance's bounds are added to `caster_extents`, which tracks
/// the area of the shadow map that is in use.
#[inline]
pub(crate) fn select_lods(
    instance: &Instance,
    model_data: &ModelData,
    culler: &Culler,
    caster_extents: &mut CasterExtents,
) -> SelectedLods {
    let axes = instance.world_from_model.matrix3;
    let scale_squared = Vec3::new(
        axes.x_axis.length_squared(),
        axes.y_axis.length_squared(),
        axes.z_axis.length_squared(),
    );
    // The sphere passes through the corners of the model's scaled bounding box.
    let sphere = Sphere {
        centre: instance.world_from_model.transform_point3(model_data.centre),
        radius: scale_squared.dot(model_data.half_extent * model_data.half_extent).sqrt(),
    };
    // The culler allows an error in metres, but a level of detail states its error in model units.
    // The most stretched axis magnifies an error the most, so its scale is used to convert between
    // them.
    let units_per_metre = scale_squared.max_element().sqrt().recip();
    let lod_for_error = |metres: f32| model_data.coarsest_lod_within(metres * units_per_metre);

    let mut shadow = None;
    if matches!(instance.shadow, Shadow::Fixed | Shadow::Moving)
        && let Some(cascade) = culler.shadow_cascade(sphere)
    {
        caster_extents.add(cascade, sphere.centre.xz(), sphere.radius);
        shadow = Some(lod_for_error(culler.allowed_shadow_error(cascade)));
    }

    // Only moving objects have `Shadow::Moving`. Everything else counts as static, and is allowed
    // less error, because players look at it for longer.
    let error_scale = if instance.shadow == Shadow::Moving { 1.0 } else { STATIC_ERROR_SCALE };
    let visible =
        culler.allowed_error_if_visible(sphere).map(|metres| lod_for_error(metres * error_scale));
    SelectedLods { visible, shadow }
}

/// Builds an instance's input for the compute pass that poses joints. `first_joint` is where that
/// pass writes the instance's joints.
///
/// The pass blends four stored poses: two neighbouring frames of one clip, and two of another.
/// `poses` holds the index of each pose's first joint. `blends` holds three factors: between the
/// first clip's frames, between the second clip's frames, and from the first clip to the second.
#[inline]
pub(crate) fn pack_pose(
    instance: &Instance,
    model_data: &ModelData,
    first_joint: u32,
) -> layout::InstancePose {
    let (poses, blends) = match instance.posture {
        // The rest pose is stored first, at index 0. Blend factors of zero select only the first of
        // the four poses.
        Posture::Rest => ([0; 4], [0.0; 3]),
        // The CPU supplies these joints, starting at index `first`, so there is nothing to blend.
        Posture::Live(first) => ([first; 4], [0.0; 3]),
        Posture::Clips { from, to, amount } => {
            // The shader skips the second clip when its weight is zero. Outside a transition only
            // `to` has any weight, so `to` goes first.
            let ([to_before, to_after], to_blend) = model_data.frames_around(to);
            let ([from_before, from_after], from_blend) = model_data.frames_around(from);
            let from_weight = 1.0 - amount;
            ([to_before, to_after, from_before, from_after], [to_blend, from_blend, from_weight])
        }
    };
    layout::InstancePose {
        world_from_model: rows(instance.world_from_model),
        poses,
        blends,
        first_joint,
    }
}

/// Builds the per-instance vertex attributes. `first_joint` is the index of the instance's first
/// joint in the buffer of posed joints.
///
/// In `passthrough`, the real room is visible. An instance that stands in for the real floor is
/// then flagged as a shadow catcher, so that only the shadows on it are drawn.
#[inline]
pub(crate) fn pack_attributes(
    instance: &Instance,
    first_joint: u32,
    passthrough: bool,
) -> layout::Instance {
    let flag_if = |flag, is_on: bool| if is_on { flag } else { 0 };
    layout::Instance {
        // The alpha is 1 for a tint, and 0 for none.
        tint: instance.tint.map_or([0.0; 4], |tint| tint.extend(1.0).into()),
        glow: instance.glow,
        emission: instance.emission,
        first_joint,
        flags: flag_if(layout::Instance::MOVING_CASTER, instance.shadow == Shadow::Moving)
            | flag_if(layout::Instance::SHADOW_CATCHER, passthrough && instance.catches_shadows),
    }
}
