//! Draws a model on its own, framed to fill the picture, in neutral light.

use glam::{Affine3A, EulerRot, Quat, Vec3, vec3};
use image::{Rgba, RgbaImage, imageops};
use onigokko_gpu::Gpu;
use onigokko_model::Model;
use onigokko_render::{
    Assets, Atmosphere, ClipTime, DrawList, Fov, Instance, Picture, Posture, View,
};

use crate::failure::Result;

const BACKDROP: Rgba<u8> = Rgba([84, 92, 108, 255]);
const FIELD_OF_VIEW_RADIANS: f32 = 0.5;
const DOWNWARD_PITCH_RADIANS: f32 = 0.26;
/// The share of the picture's width or height that the model fills.
const FILL: f32 = 0.88;
/// The model is scaled to this diagonal, in metres, because the near plane and the lighting assume
/// objects of about that size.
const DIAGONAL: f32 = 2.0;
/// The camera stays at least this far from the model's centre, in metres.
const MIN_DISTANCE: f32 = 1.1;

/// Draws `model` alone on a plain backdrop, framed to fill a picture of `size` pixels.
///
/// The model is posed `seconds` into its first animation clip, if it has one. The camera looks from
/// +Z when `yaw` is 0, and a positive `yaw`, in radians, moves it round to the model's left.
pub fn take(gpu: &Gpu, model: &Model, seconds: f32, yaw: f32, size: [u32; 2]) -> Result<RgbaImage> {
    let mut picture = Picture::new(gpu, size, 1)?;
    // Pose the model in its first clip, or at rest if it has none.
    let clips = if model.clips.is_empty() { Vec::new() } else { vec![0] };
    let id = picture.renderer.add_model(model, &clips)?;

    let clip = model.clips.first();
    let seconds = clip.map_or(0.0, |clip| seconds.clamp(0.0, clip.seconds));
    let clip_and_time = clip.is_some().then_some((0, seconds));
    let posed_points = model.points(clip_and_time);
    let (world_from_model, view) = frame_points(&posed_points, yaw, size);
    // A phase runs from 0 to 1 over the clip. The posture is wholly `to`, with no cross-fade.
    let to = clip.map(|clip| ClipTime { clip: 0, phase: seconds / clip.seconds.max(1e-6) });
    let posture = Posture::Clips { from: None, to, amount: 1.0 };

    let list = DrawList {
        atmosphere: studio_light(yaw),
        instances: vec![Instance { posture, ..Instance::new(id, world_from_model) }],
        // This leaves the background transparent.
        passthrough: true,
        ..DrawList::default()
    };
    let foreground = RgbaImage::from_raw(size[0], size[1], picture.take(&list, &[view])?)
        .expect("a picture has four bytes a pixel");
    Ok(over_backdrop(&foreground))
}

/// Frames a model's `points` for a picture of `size` pixels. Returns a transform that centres them
/// on the origin and scales them to [`DIAGONAL`], and the view of a camera that is just far enough
/// away to show them all. The camera is `yaw` radians round from +Z, and looks slightly down.
fn frame_points(points: &[Vec3], yaw: f32, size: [u32; 2]) -> (Affine3A, View) {
    let rotation = Quat::from_euler(EulerRot::YXZ, yaw, -DOWNWARD_PITCH_RADIANS, 0.0);
    // Measure the bounds along the camera's axes, so that the model is centred in the picture.
    let [min, max] = onigokko_model::bounds(points.iter().map(|&point| rotation.inverse() * point));
    let scale = DIAGONAL / min.distance(max).max(1e-12);
    let centre = rotation * min.midpoint(max);
    let world_from_model =
        Affine3A::from_scale(Vec3::splat(scale)) * Affine3A::from_translation(-centre);

    let fov = Fov::symmetric(FIELD_OF_VIEW_RADIANS, size);
    // How far from the centre the camera must be for this point to be inside the filled part of the
    // picture.
    let distance_to_show = |&point: &Vec3| {
        let in_view = rotation.inverse() * world_from_model.transform_point3(point);
        let for_width = in_view.x.abs() / fov.right.tan();
        let for_height = in_view.y.abs() / fov.up.tan();
        in_view.z + for_width.max(for_height) / FILL
    };
    let distance = points.iter().map(distance_to_show).fold(MIN_DISTANCE, f32::max);
    (world_from_model, View { position: rotation * Vec3::Z * distance, rotation, fov })
}

/// White light from above and to the left of a camera at `yaw`.
fn studio_light(yaw: f32) -> Atmosphere {
    Atmosphere {
        to_sun: Quat::from_rotation_y(yaw) * vec3(-0.45, 0.6, 0.66).normalize(),
        sunlight: Vec3::splat(0.7),
        zenith: vec3(0.3, 0.36, 0.48),
        horizon: Vec3::splat(0.8),
        sky_ambient: Vec3::splat(0.42),
        ground_ambient: Vec3::splat(0.2),
        ..Atmosphere::default()
    }
}

/// Blends `foreground` over the plain backdrop, giving an opaque picture.
fn over_backdrop(foreground: &RgbaImage) -> RgbaImage {
    let mut image = RgbaImage::from_pixel(foreground.width(), foreground.height(), BACKDROP);
    imageops::overlay(&mut image, foreground, 0, 0);
    // Blending rounds some alpha values down, so make every pixel opaque again.
    for pixel in image.pixels_mut() {
        pixel[3] = u8::MAX;
    }
    image
}
