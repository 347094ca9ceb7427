//! Off-screen rendering, for screenshots and tests.

use onigokko_gpu::vk::{Format, ImageLayout, ImageUsageFlags as Usage};
use onigokko_gpu::{Error, Gpu, Image, ImageSpec, Result, SampleCounter};

use crate::{DrawList, Output, Renderer, Target, View};

/// A renderer that draws to its own off-screen image.
pub struct Picture {
    /// The renderer, to which models are added.
    pub renderer: Renderer,
    image: Image,
    target: onigokko_gpu::View,
    size: [u32; 2],
}

impl Picture {
    /// Creates an image with `views` layers, each of `size` pixels.
    pub fn new(gpu: &Gpu, size: [u32; 2], views: u32) -> Result<Self> {
        if size.iter().any(|side| !(1..=gpu.largest_image()).contains(side)) {
            return Err(Error::Unsupported("a picture of that size"));
        }
        let format = Format::R8G8B8A8_SRGB;
        let spec = ImageSpec::new(size, format, Usage::COLOR_ATTACHMENT | Usage::TRANSFER_SRC);
        let image = Image::new(gpu, ImageSpec { layers: views, ..spec })?;
        Ok(Self {
            renderer: Renderer::new(
                gpu,
                Output {
                    format,
                    views,
                    keeps_depth: false,
                    final_layout: ImageLayout::TRANSFER_SRC_OPTIMAL,
                },
            )?,
            target: image.view()?,
            image,
            size,
        })
    }

    /// Submits a frame without waiting for it.
    pub fn draw(&mut self, list: &DrawList, views: &[View]) -> Result<()> {
        self.renderer.draw(list, views, Target::Image(&self.target)).map(drop)
    }

    /// Draws a frame, waits for it, and returns the average number of times that a pixel was
    /// shaded. Fragments that fail the depth test are not counted.
    pub fn overdraw(&mut self, list: &DrawList, views: &[View]) -> Result<f64> {
        self.renderer.sample_counter = Some(SampleCounter::new(&self.renderer.gpu)?);
        let drawn = self.draw(list, views);
        // Remove the counter even if the draw failed.
        let counter = self.renderer.sample_counter.take();
        drawn?;

        let shaded_samples = counter.map_or(Ok(0), |counter| counter.read())?;
        let pixels_per_view = self.size[0] * self.size[1];
        // The pass is multisampled, and the counter counts samples. The raw value of Vulkan's
        // sample count flag is the number of samples in a pixel.
        let samples_per_pixel = self.renderer.pass.spec.samples().as_raw();
        let samples_in_all_views = samples_per_pixel * views.len() as u32;
        Ok(shaded_samples as f64 / f64::from(pixels_per_view) / f64::from(samples_in_all_views))
    }

    /// Draws a frame, waits for it, and returns rows of sRGB bytes with straight alpha. The views
    /// are side by side.
    pub fn take(&mut self, list: &DrawList, views: &[View]) -> Result<Vec<u8>> {
        self.draw(list, views)?;
        let layers = self.image.read()?;
        let [width, height] = self.size.map(|side| side as usize);
        let (pixels, _) = layers.as_chunks::<4>();
        // The views are stored one after another. Each output row joins the same row of each view.
        let row_of = |view: usize, y: usize| &pixels[(view * height + y) * width..][..width];
        let rows = (0..height).flat_map(|y| (0..views.len()).map(move |view| row_of(view, y)));
        Ok(rows.flatten().flat_map(|&pixel| unpremultiply(pixel)).collect())
    }
}

/// Converts an sRGB pixel from premultiplied to straight alpha. The premultiplication was done in
/// linear space.
fn unpremultiply(pixel @ [r, g, b, alpha]: [u8; 4]) -> [u8; 4] {
    const GAMMA: f32 = 2.2;
    if alpha == u8::MAX {
        return pixel;
    }
    // An additive glow has colour but no alpha, which straight alpha cannot express. So the alpha
    // is raised to at least the brightest channel, and no channel exceeds 1 after the division.
    let brightest = f32::from(r.max(g).max(b)) / 255.0;
    let brightest_linear = brightest.powf(GAMMA);
    // The epsilon avoids dividing by zero below.
    let alpha = (f32::from(alpha) / 255.0).max(brightest_linear).max(f32::EPSILON);
    // The channels are gamma-encoded, so they are divided by the gamma-encoded alpha.
    let encoded_alpha = alpha.powf(GAMMA.recip());
    let [r, g, b] = [r, g, b].map(|channel| (f32::from(channel) / encoded_alpha).round() as u8);
    [r, g, b, (alpha * 255.0).round() as u8]
}

#[cfg(test)]
mod tests {
    use glam::{Affine3A, Quat, Vec3, vec3};
    use onigokko_model::{Material, Mesh, Model, Part, Vertex};

    use super::*;
    use crate::{Assets, Atmosphere, Fov, Instance, Shadow};

    /// A black square of side 2 that faces up and glows red.
    fn square() -> Model {
        let corners = [[-1.0, -1.0], [-1.0, 1.0], [1.0, -1.0], [1.0, 1.0]];
        let material =
            Material { color: glam::Vec4::W, emissive: Vec3::X * 0.5, ..Material::default() };
        let mesh = Mesh {
            vertices: corners.map(|[x, z]| Vertex::new(vec3(x, 0.0, z), Vec3::Y)).into(),
            indices: vec![0, 1, 2, 2, 1, 3],
            parts: vec![Part { indices: 0..6, material }],
            ..Mesh::default()
        };
        Model::rigid(mesh, Vec::new())
    }

    #[test]
    #[cfg_attr(windows, ignore = "draws")]
    fn overdraw_counts_each_layer_that_passes_the_depth_test() {
        let mut picture = Picture::new(&Gpu::headless().unwrap(), [32, 32], 2).unwrap();
        let [first, second] = [(); 2].map(|()| picture.renderer.add_model(&square(), &[]).unwrap());
        let down = View {
            position: Vec3::Y * 0.5,
            rotation: Quat::from_rotation_x(-std::f32::consts::FRAC_PI_2),
            fov: Fov::symmetric(1.0, [1, 1]),
        };
        let overdraw = [0.1, -0.1].map(|height| {
            let later = Instance::new(second, Affine3A::from_translation(Vec3::Y * height));
            let instances = vec![Instance::new(first, Affine3A::IDENTITY), later];
            picture.overdraw(&DrawList { instances, ..DrawList::default() }, &[down; 2]).unwrap()
        });
        assert_eq!(overdraw, [2.0, 1.0]);
    }

    #[test]
    #[cfg_attr(windows, ignore = "draws")]
    fn emission_dims_mist_drifts_and_passthrough_leaves_only_shadows_of_the_ground() {
        const SIZE: [u32; 2] = [32, 32];
        let mut picture = Picture::new(&Gpu::headless().unwrap(), SIZE, 1).unwrap();
        let square = picture.renderer.add_model(&square(), &[]).unwrap();
        let ground = Instance::new(square, Affine3A::from_scale(Vec3::splat(30.0)));
        let above = Affine3A::from_translation(vec3(0.0, 0.3, -2.0))
            * Affine3A::from_scale(Vec3::splat(0.6));
        let mut list = DrawList {
            atmosphere: Atmosphere {
                to_sun: Vec3::Y,
                sunlight: Vec3::splat(0.1),
                sky_ambient: Vec3::ONE,
                ..Atmosphere::default()
            },
            instances: vec![
                Instance { catches_shadows: true, ..ground },
                Instance { shadow: Shadow::Moving, ..Instance::new(square, above) },
            ],
            ..DrawList::default()
        };
        let view =
            View { position: Vec3::Y, rotation: Quat::IDENTITY, fov: Fov::symmetric(1.57, SIZE) };
        // Samples four pixels: the sky, the far ground, the raised square, and the ground under
        // that square's near edge.
        let mut sample_pixels = |list: &DrawList| {
            let pixels = picture.take(list, &[view]).unwrap();
            [[16, 4], [3, 18], [16, 21], [16, 25]]
                .map(|[x, y]| pixels.as_chunks::<4>().0[y * 32 + x])
        };

        let plain = sample_pixels(&list);
        assert!(plain.iter().all(|pixel| pixel[3] == 255), "{plain:?}");
        list.instances[1].emission = 0.0;
        let dimmed = sample_pixels(&list);
        assert!(dimmed[1] == plain[1] && dimmed[2][0] + 60 < plain[2][0], "{dimmed:?} {plain:?}");
        list.atmosphere.mist = 1.0;
        let misty = sample_pixels(&list);
        list.seconds = 10.0;
        assert!(
            misty[1][1] > plain[1][1] + 20 && sample_pixels(&list) != misty,
            "{misty:?} {plain:?}"
        );
        list.passthrough = true;
        let [sky, ground, square, shadow] = sample_pixels(&list);
        assert_eq!([sky, ground, square], [[0; 4], [0; 4], dimmed[2]]);
        assert!(shadow[..3] == [0; 3] && (40..220).contains(&shadow[3]), "{shadow:?}");
    }

    #[test]
    fn straight_alpha_keeps_colours_shadows_and_glows() {
        assert_eq!(unpremultiply([10, 20, 30, 255]), [10, 20, 30, 255]);
        assert_eq!(unpremultiply([0, 0, 0, 90]), [0, 0, 0, 90]);
        assert_eq!(unpremultiply([186, 0, 0, 128]), [254, 0, 0, 128]);
        assert_eq!(unpremultiply([186, 92, 0, 0]), [255, 126, 0, 127]);
    }
}
