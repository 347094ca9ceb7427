//! The driver's cache of compiled pipelines, as bytes that can be kept from run to run.
//!
//! Some drivers crash on cache data that is damaged or that another driver wrote. So the saved form
//! starts with a checksum, which covers the data and the identity of the device and its driver.

use ash::vk;
use xxhash_rust::xxh3::Xxh3;

use crate::{Gpu, Result};

impl Gpu {
    /// Makes later pipelines use a cache, which starts from the result of an earlier
    /// [`Self::save_pipeline_cache`]. Only the first call has an effect.
    ///
    /// Returns whether `saved` was used. It is ignored if it is damaged, or comes from another
    /// device or driver.
    pub fn start_pipeline_cache(&self, saved: &[u8]) -> Result<bool> {
        let data = saved
            .split_first_chunk()
            .filter(|&(checksum, data)| *checksum == self.cache_checksum(data))
            .map(|(_, data)| data);
        let info = vk::PipelineCacheCreateInfo::default().initial_data(data.unwrap_or_default());
        // SAFETY: the data is empty, or its checksum shows that this driver wrote it.
        let cache = unsafe { self.device().create_pipeline_cache(&info, None) }?;

        if let Err(unused) = self.0.pipeline_cache.set(cache) {
            // SAFETY: the cache was just created, and nothing else has its handle.
            unsafe { self.device().destroy_pipeline_cache(unused, None) };
            return Ok(false);
        }
        Ok(data.is_some())
    }

    /// The contents of the pipeline cache, or `None` if no cache has been started.
    pub fn save_pipeline_cache(&self) -> Result<Option<Vec<u8>>> {
        let Some(&cache) = self.0.pipeline_cache.get() else { return Ok(None) };
        // SAFETY: the cache lives as long as the device, and the driver synchronises access to it.
        let data = unsafe { self.device().get_pipeline_cache_data(cache) }?;
        Ok(Some([&self.cache_checksum(&data)[..], &data].concat()))
    }

    /// The cache to create pipelines with. It is a null handle if no cache has been started.
    pub(crate) fn pipeline_cache(&self) -> vk::PipelineCache {
        self.0.pipeline_cache.get().copied().unwrap_or_default()
    }

    fn cache_checksum(&self, data: &[u8]) -> [u8; 8] {
        let properties = &self.0.device.0.properties;
        let mut hasher = Xxh3::new();
        for number in [properties.vendor_id, properties.device_id, properties.driver_version] {
            hasher.update(&number.to_le_bytes());
        }
        hasher.update(&properties.pipeline_cache_uuid);
        hasher.update(data);
        hasher.digest().to_le_bytes()
    }
}

#[cfg(all(test, target_os = "linux"))]
mod tests {
    use xxhash_rust::xxh3::xxh3_64;

    use super::*;

    #[test]
    fn only_a_whole_cache_from_this_driver_is_used() {
        let is_used = |saved: &[u8]| Gpu::headless().unwrap().start_pipeline_cache(saved).unwrap();
        let gpu = Gpu::headless().unwrap();
        assert!(!gpu.start_pipeline_cache(&[]).unwrap());
        let saved = gpu.save_pipeline_cache().unwrap().unwrap();
        assert!(is_used(&saved));

        let mut damaged = saved.clone();
        *damaged.last_mut().unwrap() ^= 1;
        // This data is whole, but its checksum does not include this device's identity.
        let foreign = [&xxh3_64(&saved[8..]).to_le_bytes(), &saved[8..]].concat();
        for bad in [&damaged[..], &foreign, &saved[..saved.len() - 1]] {
            assert!(!is_used(bad));
        }
    }
}
