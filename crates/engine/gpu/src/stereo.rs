//! An image of both eyes, and the copies that split it into one image for each eye.

use ash::vk::{self, ImageLayout as Layout, ImageUsageFlags as Usage};

use crate::{Commands, Image, View};

const SOURCE_LAYOUT: Layout = Layout::TRANSFER_SRC_OPTIMAL;
const TARGET_LAYOUT: Layout = Layout::TRANSFER_DST_OPTIMAL;

/// The colour or the depth that a frame draws for both eyes.
#[derive(Clone, Copy)]
pub struct StereoImage<'a> {
    /// The image to draw to, which has a layer for each eye.
    pub layers: &'a View,
    /// The left and the right eye's own images, if the layers must be copied into separate images.
    /// A multiview pass can draw only to the layers of one image.
    pub eyes: Option<[&'a View; 2]>,
}

impl StereoImage<'_> {
    /// Records a copy of each layer to its eye's own image, if there are such images.
    ///
    /// Only the top left `area` pixels are copied, and the rest of each eye's image is left
    /// undefined. The layers must be in their attachment layout, and all the images are left in
    /// theirs.
    ///
    /// # Panics
    /// If the images differ in size or format, lack the transfer usages, or a layer is missing.
    pub fn copy_to_eyes(&self, commands: &mut Commands<'_>, area: [u32; 2]) {
        let Some(eyes) = self.eyes else { return };
        let from = &self.layers.image;
        from.transition(commands, 0..1, from.attachment_layout(), SOURCE_LAYOUT);
        for (layer, eye) in (0..).zip(eyes) {
            copy_layer(commands, from, layer, &eye.image, area);
        }
        from.transition(commands, 0..1, SOURCE_LAYOUT, from.attachment_layout());
    }
}

/// Records a copy of the top left `area` pixels of one layer of `from`, which must be in
/// [`SOURCE_LAYOUT`]. The single-layer image `to` is left in its attachment layout.
fn copy_layer(commands: &mut Commands<'_>, from: &Image, layer: u32, to: &Image, area: [u32; 2]) {
    assert!(from.spec.size == to.spec.size && from.spec.format == to.spec.format);
    assert!(layer < from.spec.layers && to.spec.layers == 1);
    assert!(from.spec.usage.contains(Usage::TRANSFER_SRC));
    assert!(to.spec.usage.contains(Usage::TRANSFER_DST));

    let [width, height] = [0, 1].map(|axis| area[axis].clamp(1, to.spec.size[axis]));
    let first_layer = to.spec.mip_subresource(0);
    let region = vk::ImageCopy::default()
        .src_subresource(first_layer.base_array_layer(layer))
        .dst_subresource(first_layer)
        .extent(vk::Extent3D { width, height, depth: 1 });

    to.transition(commands, 0..1, Layout::UNDEFINED, TARGET_LAYOUT);
    // SAFETY: the region is within both images, which are alike and in these layouts.
    unsafe {
        commands.device.cmd_copy_image(
            commands.raw,
            from.raw,
            SOURCE_LAYOUT,
            to.raw,
            TARGET_LAYOUT,
            &[region],
        )
    };
    to.transition(commands, 0..1, TARGET_LAYOUT, to.attachment_layout());
}
