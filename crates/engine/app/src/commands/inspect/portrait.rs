//! A model alone, framed, in white light.

use glam::{Affine3A, EulerRot, Quat, Vec3, vec3};
use image::{Rgba, RgbaImage, imageops};
use onigokko_gpu::Gpu;
use onigokko_model::Model;
use onigokko_render::{
    Assets, Atmosphere, ClipTime, DrawList, Fov, Instance, Picture, Posture, View,
};

use crate::failure::Result;

const BACKDROP: Rgba<u8> = Rgba([84, 92, 108, 255]);
const FIELD_OF_VIEW: f32 = 0.5;
const LOOKING_DOWN: f32 = 0.26;
/// The share of the picture's width or height that the model fills.
const FILLS: f32 = 0.88;

/// The model is at `seconds` into its first clip, if it has one, and seen from `yaw` to its left.
pub fn take(model: &Model, seconds: f32, yaw: f32, size: [u32; 2]) -> Result<RgbaImage> {
    let mut picture = Picture::new(&Gpu::headless()?, size, 1)?;
    let clips = Vec::from_iter(0..model.clips.len().min(1));
    let id = picture.renderer.add_model(model, &clips)?;
    let time = model.clips.first().map(|clip| (seconds.clamp(0.0, clip.seconds), clip.seconds));

    // It is shrunk or grown to about 2 m, since the near plane and the light are in metres.
    let rotation = Quat::from_euler(EulerRot::YXZ, yaw, -LOOKING_DOWN, 0.0);
    let points = model.points(time.map(|(seconds, _)| (0, seconds)));
    let [min, max] = onigokko_model::bounds(points.iter().map(|&point| rotation.inverse() * point));
    let world_from_model = Affine3A::from_scale(Vec3::splat(2.0 / min.distance(max).max(1e-12)))
        * Affine3A::from_translation(-(rotation * min.midpoint(max)));
    let fov = Fov::symmetric(FIELD_OF_VIEW, size);
    let distance_to_show = |&point: &Vec3| {
        let seen = rotation.inverse() * world_from_model.transform_point3(point);
        seen.z + (seen.x.abs() / fov.right.tan()).max(seen.y.abs() / fov.up.tan()) / FILLS
    };
    let distance = points.iter().map(distance_to_show).fold(1.1, f32::max);
    let view = View { position: rotation * Vec3::Z * distance, rotation, fov };

    let to = time.map(|(seconds, length)| ClipTime { clip: 0, phase: seconds / length.max(1e-6) });
    let posture = Posture::Clips { from: None, to, amount: 1.0 };
    let list = DrawList {
        atmosphere: Atmosphere {
            to_sun: Quat::from_rotation_y(yaw) * vec3(-0.45, 0.6, 0.66).normalize(),
            sunlight: Vec3::splat(0.7),
            zenith: vec3(0.3, 0.36, 0.48),
            horizon: Vec3::splat(0.8),
            sky_ambient: Vec3::splat(0.42),
            ground_ambient: Vec3::splat(0.2),
            ..Atmosphere::default()
        },
        instances: vec![Instance { posture, ..Instance::new(id, world_from_model) }],
        passthrough: true,
        ..DrawList::default()
    };
    let figure = RgbaImage::from_raw(size[0], size[1], picture.take(&list, &[view])?)
        .expect("a picture has four bytes a pixel");
    let mut whole = RgbaImage::from_pixel(size[0], size[1], BACKDROP);
    imageops::overlay(&mut whole, &figure, 0, 0);
    // Blending rounds some alphas down.
    whole.pixels_mut().for_each(|pixel| pixel[3] = u8::MAX);
    Ok(whole)
}
