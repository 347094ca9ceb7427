//! Lists the GPUs, and decides in which order to try them.

use std::fmt;
use std::str::FromStr;

use ash::vk::{self, PhysicalDeviceType as Type};

use crate::{Error, Result};

/// A number with more digits than this is part of a model's name, such as 4070, and not an index.
const MAX_INDEX_DIGITS: usize = 2;

/// Which GPU to draw with, when no OpenXR runtime decides that.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub enum GpuChoice {
    /// The most capable GPU that works.
    #[default]
    Best,
    /// The GPU at this position in Vulkan's list, counted from 0.
    Index(usize),
    /// A GPU whose name contains this text, ignoring letter case.
    Name(String),
}

/// A GPU that Vulkan lists.
pub(crate) struct Candidate {
    pub physical: vk::PhysicalDevice,
    name: String,
    kind: Type,
}

impl Candidate {
    /// Reads the name and the kind of a GPU.
    ///
    /// # Safety
    /// `physical` must belong to `instance`.
    pub unsafe fn new(instance: &ash::Instance, physical: vk::PhysicalDevice) -> Self {
        // SAFETY: as the caller promises.
        let properties = unsafe { instance.get_physical_device_properties(physical) };
        let name = properties.device_name_as_c_str().unwrap_or_default();
        Self { physical, name: name.to_string_lossy().into_owned(), kind: properties.device_type }
    }

    /// Orders the kinds of GPU from the most capable, which has the lowest rank.
    fn rank(&self) -> u8 {
        match self.kind {
            Type::DISCRETE_GPU => 0,
            Type::INTEGRATED_GPU => 1,
            Type::VIRTUAL_GPU => 2,
            _ => 3,
        }
    }
}

impl GpuChoice {
    /// Keeps the GPUs that this choice allows, with the most capable first. `all` is in Vulkan's
    /// order. If the choice allows none, the error lists them all.
    pub(crate) fn select(&self, all: Vec<Candidate>) -> Result<Vec<Candidate>> {
        let mut listing = String::new();
        let mut allowed = Vec::new();
        for (index, candidate) in all.into_iter().enumerate() {
            listing += &format!("\n  {index}: {}", candidate.name);
            if self.allows(index, &candidate.name) {
                allowed.push(candidate);
            }
        }
        if allowed.is_empty() && !listing.is_empty() {
            return Err(Error::NoSuchGpu { wanted: self.to_string(), listing });
        }
        // The sort is stable, so the system's own preference decides among GPUs of one kind.
        allowed.sort_by_key(Candidate::rank);
        Ok(allowed)
    }

    /// Whether this choice allows the GPU called `name`, which is at `index` in Vulkan's list.
    fn allows(&self, index: usize, name: &str) -> bool {
        match self {
            Self::Best => true,
            Self::Index(wanted) => index == *wanted,
            Self::Name(part) => name.to_lowercase().contains(&part.to_lowercase()),
        }
    }
}

impl FromStr for GpuChoice {
    type Err = &'static str;

    /// Reads an index, or part of a name.
    fn from_str(text: &str) -> std::result::Result<Self, Self::Err> {
        let text = text.trim();
        if text.is_empty() {
            return Err("give a GPU's index, or part of its name");
        }
        match text.parse() {
            Ok(index) if text.len() <= MAX_INDEX_DIGITS => Ok(Self::Index(index)),
            _ => Ok(Self::Name(text.to_owned())),
        }
    }
}

impl fmt::Display for GpuChoice {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Best => write!(out, "any name"),
            Self::Index(index) => write!(out, "the index {index}"),
            Self::Name(part) => write!(out, "`{part}` in its name"),
        }
    }
}

/// Calls `open` with each GPU in turn, and returns the first success. It warns of the GPUs that
/// failed before that one. If they all fail, the error gives the cause for each.
pub(crate) fn first_that_opens<T>(
    candidates: &[Candidate],
    mut open: impl FnMut(&Candidate) -> Result<T>,
) -> Result<T> {
    if candidates.is_empty() {
        return Err(Error::Unsupported("a device"));
    }

    let mut failures = String::new();
    for candidate in candidates {
        let cause = match open(candidate) {
            Ok(opened) => {
                if !failures.is_empty() {
                    tracing::warn!(
                        "using {}, because a better GPU failed:{failures}",
                        candidate.name
                    );
                }
                return Ok(opened);
            }
            // `Unsupported` prints "no Vulkan driver here offers", which is wrong for a single GPU.
            Err(Error::Unsupported(feature)) => format!("it does not offer {feature}"),
            Err(error) => error.to_string(),
        };
        failures += &format!("\n  {}: {cause}", candidate.name);
    }
    Err(Error::NoGpuWorks(failures))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The GPUs of a laptop with hybrid graphics, in an order that is not the best.
    fn laptop() -> Vec<Candidate> {
        let gpus = [
            ("llvmpipe (LLVM 19.1.7, 256 bits)", Type::CPU),
            ("Intel Iris Xe", Type::INTEGRATED_GPU),
            ("NVIDIA GeForce RTX 4070", Type::DISCRETE_GPU),
        ];
        let physical = vk::PhysicalDevice::null();
        gpus.map(|(name, kind)| Candidate { physical, name: name.into(), kind }).into()
    }

    /// Opens the laptop's GPUs that `choice` allows, of which only those with `working` in their
    /// name succeed. Returns the name of the GPU that opened, or the error's message.
    fn open(choice: &GpuChoice, working: &str) -> String {
        let open_if_working = |candidate: &Candidate| {
            if candidate.name.contains(working) {
                Ok(candidate.name.clone())
            } else {
                Err(Error::Unsupported("drawing to this window"))
            }
        };
        let candidates = choice.select(laptop());
        let opened = candidates.and_then(|allowed| first_that_opens(&allowed, open_if_working));
        opened.unwrap_or_else(|error| error.to_string())
    }

    #[test]
    fn the_most_capable_gpu_that_works_is_used() {
        assert!(open(&GpuChoice::Best, "").starts_with("NVIDIA"));
        assert!(open(&GpuChoice::Best, "l").starts_with("Intel"));
        assert!(open(&GpuChoice::Best, "pipe").starts_with("llvmpipe"));

        let error = open(&GpuChoice::Best, "none of them");
        assert_eq!(error.matches("does not offer drawing to this window").count(), 3, "{error}");
    }

    #[test]
    fn a_gpu_is_chosen_by_its_index_or_by_part_of_its_name() {
        for (text, name) in
            [("0", "llvmpipe"), ("1", "Intel"), ("IRIS", "Intel"), ("4070", "NVIDIA")]
        {
            assert!(open(&text.parse().unwrap(), "").starts_with(name), "{text}");
        }
        assert!(" ".parse::<GpuChoice>().is_err());
    }

    #[test]
    fn a_chosen_gpu_that_is_missing_or_fails_is_not_replaced_by_another() {
        let missing = open(&GpuChoice::Index(7), "");
        assert!(missing.contains("the index 7") && missing.contains("\n  1: Intel"), "{missing}");

        let failed = open(&GpuChoice::Index(2), "Intel");
        assert!(
            failed.contains("4070: it does not offer") && !failed.contains("Intel"),
            "{failed}"
        );
    }
}
