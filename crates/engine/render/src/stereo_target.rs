//! Off-screen images that stand in for a headset's swapchains, for benchmarks.

use onigokko_gpu::vk::{Format, ImageLayout, ImageUsageFlags as Usage};
use onigokko_gpu::{Error, Gpu, Image, ImageSpec, Result, StereoImage, View};

use crate::{DEPTH_FORMAT, Output, Target};

const COLOR_FORMAT: Format = Format::R8G8B8A8_SRGB;
const BYTES_PER_PIXEL: usize = 4;

/// Colour and depth images for both eyes, laid out like a headset's default swapchains.
pub struct StereoTarget {
    color: EyeImages,
    /// `None` if the GPU cannot resolve depth.
    depth: Option<EyeImages>,
}

/// Either the colour images or the depth images of both eyes.
struct EyeImages {
    /// The image that is drawn to, with a layer for each eye.
    layers: Attachment,
    /// The left and the right eye's own images, which the layers are copied to.
    eyes: Option<[Attachment; 2]>,
}

struct Attachment {
    image: Image,
    view: View,
}

impl StereoTarget {
    /// Creates images of `eye_size` pixels. With `image_per_eye`, each frame ends by copying its
    /// layers to an image for each eye, as it does on SteamVR.
    pub fn new(gpu: &Gpu, eye_size: [u32; 2], image_per_eye: bool) -> Result<Self> {
        if eye_size.iter().any(|&side| side > gpu.largest_image()) {
            return Err(Error::Unsupported("a picture of that size"));
        }
        let create = |format, usage| {
            EyeImages::new(gpu, ImageSpec::new(eye_size, format, usage), image_per_eye)
        };
        let color = create(COLOR_FORMAT, Usage::COLOR_ATTACHMENT)?;
        let depth =
            gpu.resolves_depth().then(|| create(DEPTH_FORMAT, Usage::DEPTH_STENCIL_ATTACHMENT));
        Ok(Self { color, depth: depth.transpose()? })
    }

    /// Describes these images, for [`Renderer::new`](crate::Renderer::new).
    pub fn output(&self) -> Output {
        Output {
            format: COLOR_FORMAT,
            views: 2,
            keeps_depth: self.depth.is_some(),
            final_layout: ImageLayout::COLOR_ATTACHMENT_OPTIMAL,
        }
    }

    /// These images, as the destination of a frame.
    pub fn target(&self) -> Target<'_> {
        Target::Stereo {
            color: self.color.stereo_image(),
            depth: self.depth.as_ref().map(EyeImages::stereo_image),
        }
    }

    /// Waits for the last frame, and returns the colour that a runtime would be given, as rows of
    /// sRGB RGBA bytes. The eyes are side by side. A frame must have been drawn.
    pub fn read(&self) -> Result<Vec<u8>> {
        let EyeImages { layers, eyes } = &self.color;
        let left_then_right = match eyes {
            Some([left, right]) => {
                [left.image.read_attachment()?, right.image.read_attachment()?].concat()
            }
            None => layers.image.read_attachment()?,
        };
        let (left, right) = left_then_right.split_at(left_then_right.len() / 2);

        let [width, _] = layers.view.size();
        let row_bytes = width as usize * BYTES_PER_PIXEL;
        let mut side_by_side = Vec::with_capacity(left_then_right.len());
        for (left_row, right_row) in left.chunks(row_bytes).zip(right.chunks(row_bytes)) {
            side_by_side.extend_from_slice(left_row);
            side_by_side.extend_from_slice(right_row);
        }
        Ok(side_by_side)
    }
}

impl EyeImages {
    /// Creates the images of both eyes. `spec` describes the image of one.
    fn new(gpu: &Gpu, spec: ImageSpec, image_per_eye: bool) -> Result<Self> {
        let create = |layers, usage| -> Result<_> {
            let usage = spec.usage | Usage::TRANSFER_SRC | usage;
            let image = Image::new(gpu, ImageSpec { layers, usage, ..spec })?;
            Ok(Attachment { view: image.view()?, image })
        };
        let eyes = if image_per_eye {
            Some([create(1, Usage::TRANSFER_DST)?, create(1, Usage::TRANSFER_DST)?])
        } else {
            None
        };
        Ok(Self { layers: create(2, Usage::empty())?, eyes })
    }

    fn stereo_image(&self) -> StereoImage<'_> {
        let eyes = self.eyes.as_ref().map(|[left, right]| [&left.view, &right.view]);
        StereoImage { layers: &self.layers.view, eyes }
    }
}

#[cfg(test)]
mod tests {
    use glam::{Quat, Vec3};

    use super::*;
    use crate::{Atmosphere, DrawList, Fov, Renderer};

    const SIDE: u32 = 32;

    /// A draw list with only a sky, which has one colour.
    fn sky(color: Vec3) -> DrawList {
        let atmosphere = Atmosphere {
            zenith: color,
            horizon: color,
            sunlight: Vec3::ONE,
            ..Atmosphere::default()
        };
        DrawList { atmosphere, ..DrawList::default() }
    }

    #[test]
    #[cfg_attr(windows, ignore = "draws")]
    fn only_the_drawn_area_and_its_border_are_copied_to_the_eyes() {
        let gpu = Gpu::headless().unwrap();
        let mut images = StereoTarget::new(&gpu, [SIDE; 2], true).unwrap();
        let mut renderer = Renderer::new(&gpu, images.output()).unwrap();
        let fov = Fov::symmetric(0.5, [SIDE; 2]);
        let views = [crate::View { position: Vec3::Y, rotation: Quat::IDENTITY, fov }; 2];

        // Fill the eyes' images with blue, and then the layers alone with red.
        renderer.draw(&sky(Vec3::Z), &views, images.target()).unwrap();
        let eyes = images.color.eyes.take();
        renderer.draw(&sky(Vec3::X), &views, images.target()).unwrap();
        images.color.eyes = eyes;

        renderer.scale = 0.5;
        renderer.draw(&sky(Vec3::Y), &views, images.target()).unwrap();

        let bytes = images.read().unwrap();
        let pixel = |x: u32, y: u32| bytes.as_chunks::<4>().0[(y * 2 * SIDE + x) as usize];
        // Half of the side is 16 pixels, and the border adds 4. Only the left eye is checked,
        // because lavapipe 22 draws no sky in the right one.
        let [red, green, blue, _] = pixel(19, 19);
        assert!(green > red.max(blue), "the border is not green: {red} {green} {blue}");
        let [red, green, blue, _] = pixel(20, 20);
        assert!(red <= green.max(blue), "the old frame was copied: {red} {green} {blue}");
    }
}
