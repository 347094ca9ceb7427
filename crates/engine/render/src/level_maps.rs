//! The GPU resources that light a scene with a level.

use onigokko_gpu::vk::BufferUsageFlags as Usage;
use onigokko_gpu::{Buffer, Gpu, Result, Texture, Uploads, View};

use crate::occlusion::Occlusion;
use crate::sun::{Casters, SunMap};

/// The extra data that frames read in a scene with a level.
pub(crate) struct LevelMaps {
    pub sun: SunMap,
    pub moving_sun: SunMap,
    pub occlusion: View,
    /// The baked shadow maps of the lamps that stand still.
    pub lamp_maps: Buffer,
}

impl LevelMaps {
    /// Creates empty shadow maps for the sun, and the baked maps, which `uploads` will fill.
    pub fn new(gpu: &Gpu, occlusion: &Occlusion, uploads: &mut Uploads) -> Result<Self> {
        let texture = Texture::with_generated_mips(occlusion.image_size, false, &occlusion.pixels);
        Ok(Self {
            sun: SunMap::new(gpu, Casters::Static)?,
            moving_sun: SunMap::new(gpu, Casters::Moving)?,
            occlusion: uploads.texture(&texture)?.view()?,
            lamp_maps: uploads.buffer(&occlusion.lamp_maps.samples, Usage::STORAGE_BUFFER)?,
        })
    }
}
