//! The statistics that a driver's compiler reports for its pipelines.

use ash::khr::pipeline_executable_properties::{Device, NAME};
use ash::vk::{self, PipelineExecutableStatisticFormatKHR as Format};

use crate::setup::DirectProvider;
use crate::{Error, Gpu, GpuChoice, Pipeline, Result};

/// One compiled program of a pipeline, usually a shader stage.
pub struct Executable {
    /// The driver's name for the program.
    pub stage: String,
    /// The name and value of each statistic. The names differ between drivers.
    pub statistics: Vec<(String, f64)>,
}

impl Gpu {
    /// Creates a device whose pipelines support [`Pipeline::statistics`].
    pub fn with_statistics() -> Result<Self> {
        Self::open_first(&DirectProvider, &GpuChoice::Best, &[], &[NAME], Ok)
    }

    /// The flags for creating a pipeline. They ask for statistics if the device has that feature
    /// enabled.
    pub(crate) fn pipeline_flags(&self) -> vk::PipelineCreateFlags {
        if self.0.device.0.has_statistics {
            vk::PipelineCreateFlags::CAPTURE_STATISTICS_KHR
        } else {
            vk::PipelineCreateFlags::empty()
        }
    }
}

/// Returns the name and the value of a statistic that the driver has filled in.
fn name_and_value(statistic: &vk::PipelineExecutableStatisticKHR<'_>) -> (String, f64) {
    let name = statistic.name_as_c_str().unwrap_or_default().to_string_lossy().into_owned();
    // SAFETY: `format` says which field the driver wrote.
    let value = unsafe {
        match statistic.format {
            Format::BOOL32 => statistic.value.b32.into(),
            Format::INT64 => statistic.value.i64 as f64,
            Format::UINT64 => statistic.value.u64 as f64,
            _ => statistic.value.f64,
        }
    };
    (name, value)
}

impl Pipeline {
    /// Returns the driver's statistics for each compiled stage.
    pub fn statistics(&self) -> Result<Vec<Executable>> {
        let gpu = &self.raw.gpu;
        if !gpu.0.device.0.has_statistics {
            return Err(Error::Unsupported("statistics of pipelines"));
        }

        let extension = Device::new(&gpu.0.instance.raw, gpu.device());
        let info = vk::PipelineInfoKHR::default().pipeline(*self.raw);
        // SAFETY: the feature is on, and the pipeline is alive.
        let stages = unsafe { extension.get_pipeline_executable_properties(&info) }?;

        let mut executables = Vec::with_capacity(stages.len());
        for (index, stage) in (0..).zip(stages) {
            let info = vk::PipelineExecutableInfoKHR::default()
                .pipeline(*self.raw)
                .executable_index(index);
            // SAFETY: the feature is on, the pipeline captured its statistics, and the index is one
            // of its own.
            let statistics = unsafe { extension.get_pipeline_executable_statistics(&info) }?;
            executables.push(Executable {
                stage: stage.name_as_c_str().unwrap_or_default().to_string_lossy().into_owned(),
                statistics: statistics.iter().map(name_and_value).collect(),
            });
        }
        Ok(executables)
    }
}
