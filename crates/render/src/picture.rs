//! Drawing to memory.

use onigokko_gpu::vk::{Format, ImageLayout, ImageUsageFlags as Usage};
use onigokko_gpu::{Error, Gpu, Image, ImageSpec, Result};

use crate::{DrawList, Output, Renderer, Target, View};

/// A renderer with an image of its own to draw to.
pub struct Picture {
    pub renderer: Renderer,
    image: Image,
    size: [u32; 2],
}

impl Picture {
    /// `size` is that of each view.
    pub fn new(gpu: &Gpu, size: [u32; 2], views: u32) -> Result<Self> {
        if size.iter().any(|side| !(1..=gpu.largest_image()).contains(side)) {
            return Err(Error::Unsupported("a picture of that size"));
        }
        let format = Format::R8G8B8A8_SRGB;
        let spec = ImageSpec::new(size, format, Usage::COLOR_ATTACHMENT | Usage::TRANSFER_SRC);
        Ok(Self {
            renderer: Renderer::new(
                gpu,
                Output { format, views, afterwards: ImageLayout::TRANSFER_SRC_OPTIMAL },
            )?,
            image: Image::new(gpu, ImageSpec { layers: views, ..spec })?,
            size,
        })
    }

    /// Draws, waits, and gives rows of sRGB bytes with straight alpha, the views side by side.
    pub fn take(&mut self, list: &DrawList, views: &[View]) -> Result<Vec<u8>> {
        self.renderer.draw(list, views, Target::Image(&self.image.view()?))?;
        let layers = self.image.read()?;
        let [width, height] = self.size.map(|side| side as usize);
        let pixels = layers.as_chunks::<4>().0;
        let rows = (0..height).flat_map(|y| {
            (0..views.len()).map(move |view| &pixels[(view * height + y) * width..][..width])
        });
        Ok(rows.flatten().flat_map(|&pixel| straighten(pixel)).collect())
    }
}

/// Undoes premultiplying, which was done in linear light.
fn straighten(pixel @ [r, g, b, alpha]: [u8; 4]) -> [u8; 4] {
    const GAMMA: f32 = 2.2;
    if alpha == u8::MAX {
        return pixel;
    }
    // A glow adds light and covers nothing, which straight alpha cannot say, so it gets some cover.
    let brightest = f32::from(r.max(g).max(b)) / 255.0;
    let alpha = (f32::from(alpha) / 255.0).max(brightest.powf(GAMMA)).max(f32::EPSILON);
    let [r, g, b] =
        [r, g, b].map(|part| (f32::from(part) / alpha.powf(GAMMA.recip())).round() as u8);
    [r, g, b, (alpha * 255.0).round() as u8]
}

#[cfg(test)]
mod tests {
    use super::straighten;

    #[test]
    fn straight_alpha_keeps_colours_shadows_and_glows() {
        assert_eq!(straighten([10, 20, 30, 255]), [10, 20, 30, 255]);
        assert_eq!(straighten([0, 0, 0, 90]), [0, 0, 0, 90]);
        assert_eq!(straighten([186, 0, 0, 128]), [254, 0, 0, 128]);
        assert_eq!(straighten([186, 92, 0, 0]), [255, 126, 0, 127]);
    }
}
