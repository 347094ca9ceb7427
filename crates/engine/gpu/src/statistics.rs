//! What a driver's compiler says of the pipelines that it has built.

use ash::khr::pipeline_executable_properties::{Device, NAME};
use ash::vk::{self, PipelineExecutableStatisticFormatKHR as Format};

use crate::setup::Direct;
use crate::{Error, Gpu, Pipeline, Result};

/// One program of a pipeline. Each driver has its own names for the statistics.
pub struct Executable {
    /// The driver's name for it.
    pub stage: String,
    /// Each figure, by the driver's name for it.
    pub statistics: Vec<(String, f64)>,
}

impl Gpu {
    /// A device whose pipelines have [`Pipeline::statistics`].
    pub fn with_statistics() -> Result<Self> {
        Self::with_extensions(&Direct, &[], &[NAME])
    }

    pub(crate) fn pipeline_flags(&self) -> vk::PipelineCreateFlags {
        match self.0.device.0.has_statistics {
            true => vk::PipelineCreateFlags::CAPTURE_STATISTICS_KHR,
            false => vk::PipelineCreateFlags::empty(),
        }
    }
}

impl Pipeline {
    /// What the driver says of each compiled stage.
    pub fn statistics(&self) -> Result<Vec<Executable>> {
        let gpu = &self.raw.gpu;
        if !gpu.0.device.0.has_statistics {
            return Err(Error::Unsupported("statistics of pipelines"));
        }
        let calls = Device::new(&gpu.0.instance.raw, gpu.device());
        let text = |name: std::result::Result<&std::ffi::CStr, _>| {
            name.unwrap_or_default().to_string_lossy().into_owned()
        };
        let statistic = |it: &vk::PipelineExecutableStatisticKHR<'_>| {
            // SAFETY: `format` says which field the driver wrote.
            let value = unsafe {
                match it.format {
                    Format::BOOL32 => it.value.b32.into(),
                    Format::INT64 => it.value.i64 as f64,
                    Format::UINT64 => it.value.u64 as f64,
                    _ => it.value.f64,
                }
            };
            (text(it.name_as_c_str()), value)
        };
        let executable = |(index, it): (u32, vk::PipelineExecutablePropertiesKHR<'_>)| {
            let info = vk::PipelineExecutableInfoKHR::default()
                .pipeline(*self.raw)
                .executable_index(index);
            // SAFETY: the feature is on, the pipeline captured its statistics, and the index is one of its own.
            let statistics = unsafe { calls.get_pipeline_executable_statistics(&info) }?;
            Ok(Executable {
                stage: text(it.name_as_c_str()),
                statistics: statistics.iter().map(statistic).collect(),
            })
        };
        let info = vk::PipelineInfoKHR::default().pipeline(*self.raw);
        // SAFETY: the feature is on, and the pipeline is alive.
        (0..)
            .zip(unsafe { calls.get_pipeline_executable_properties(&info) }?)
            .map(executable)
            .collect()
    }
}
