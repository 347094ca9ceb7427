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

    /// Draws, waits, and gives rows of sRGB bytes, three a pixel, with the views side by side.
    pub fn take(&mut self, list: &DrawList, views: &[View]) -> Result<Vec<u8>> {
        self.renderer.draw(list, views, Target::Image(&self.image.view()?))?;
        let layers = self.image.read()?;
        let [width, height] = self.size.map(|side| side as usize);
        let pixels = layers.as_chunks::<4>().0;
        let rows = (0..height).flat_map(|y| {
            (0..views.len()).map(move |view| &pixels[(view * height + y) * width..][..width])
        });
        Ok(rows.flatten().flat_map(|&[r, g, b, _]| [r, g, b]).collect())
    }
}
