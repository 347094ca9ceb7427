//! One instance's levels of detail, and the forms in which the shaders read it.

use glam::{Vec3, Vec3Swizzles};

use crate::cull::{Frustums, Sphere};
use crate::layout::{self, rows};
use crate::model_data::ModelData;
use crate::shadow::Covered;
use crate::{Instance, Posture, Shadow};

/// What stands still is looked at for long, and has thin bars and slats that would be missed.
const STILL_LENIENCY: f32 = 0.35;

/// The level at which it is seen, and that at which its shadow is, which is added to `covered`.
#[inline]
pub(crate) fn levels(
    instance: &Instance,
    model_data: &ModelData,
    frustums: &Frustums,
    covered: &mut Covered,
) -> [Option<u8>; 2] {
    let axes = instance.world_from_model.matrix3;
    let squares = Vec3::new(
        axes.x_axis.length_squared(),
        axes.y_axis.length_squared(),
        axes.z_axis.length_squared(),
    );
    let sphere = Sphere {
        centre: instance.world_from_model.transform_point3(model_data.centre),
        radius: squares.dot(model_data.half * model_data.half).sqrt(),
    };
    let casts = matches!(instance.shadow, Shadow::Fixed | Shadow::Moving);
    let leniency = if instance.shadow == Shadow::Moving { 1.0 } else { STILL_LENIENCY };
    let units_a_metre = squares.max_element().sqrt().recip();
    let level = |metres: f32| model_data.level_within(metres * units_a_metre);
    let cast = casts.then(|| frustums.sees_shadow_of(sphere)).flatten().map(|cascade| {
        covered.add(cascade, sphere.centre.xz(), sphere.radius);
        level(frustums.shadow_error(cascade))
    });
    [frustums.sees(sphere).map(|metres| level(metres * leniency)), cast]
}

#[inline]
pub(crate) fn posing(
    instance: &Instance,
    model_data: &ModelData,
    first_joint: u32,
) -> layout::Posing {
    let (poses, blends) = match instance.posture {
        Posture::Rest => ([0; 4], [0.0; 3]),
        Posture::Live(first) => ([first; 4], [0.0; 3]),
        Posture::Clips { from, to, amount } => {
            // The shader skips the second clip when it has no weight, so the usual one goes first.
            let (([a, b], along_to), ([c, d], along_from)) =
                (model_data.frames(to), model_data.frames(from));
            ([a, b, c, d], [along_to, along_from, 1.0 - amount])
        }
    };
    layout::Posing { world_from_model: rows(instance.world_from_model), poses, blends, first_joint }
}

#[inline]
pub(crate) fn packed(instance: &Instance, first_joint: u32, passthrough: bool) -> layout::Instance {
    let flag = |flag, is_on: bool| if is_on { flag } else { 0 };
    layout::Instance {
        tint: instance.tint.map_or([0.0; 4], |tint| tint.extend(1.0).into()),
        glow: instance.glow,
        emission: instance.emission,
        first_joint,
        flags: flag(layout::Instance::MOVING_CASTER, instance.shadow == Shadow::Moving)
            | flag(layout::Instance::SHADOW_CATCHER, passthrough && instance.catches_shadows),
    }
}
