//! The processor time and the memory that this process has used, as Linux counts them.

use std::collections::BTreeMap;
use std::time::Duration;
use std::{fs, io};

use onigokko_engine::{Failure, Result};

/// Linux's number for the clock of the whole process.
const PROCESS_CLOCK: i32 = 2;

pub struct Usage {
    pub process: Duration,
    pub threads: BTreeMap<u32, Thread>,
}

pub struct Thread {
    pub name: String,
    pub is_the_drivers: bool,
    pub cpu: Duration,
}

impl Usage {
    pub fn now() -> Result<Self> {
        let main_name = fs::read_to_string("/proc/self/comm").map_err(unmeasurable)?;
        let thread = |entry: fs::DirEntry| {
            let id: u32 = entry.file_name().to_str()?.parse().ok()?;
            let name = fs::read_to_string(entry.path().join("comm")).ok()?;
            // The threads of lavapipe that have no name of their own inherit the main thread's.
            let is_the_drivers = name.starts_with("llvmpipe-")
                || name.contains(":disk$")
                || name == main_name && id != std::process::id();
            let cpu = read_clock(!(id as i32) << 3 | 6).ok()?;
            Some((id, Thread { name: name.trim_end().to_owned(), is_the_drivers, cpu }))
        };
        let entries = fs::read_dir("/proc/self/task").map_err(unmeasurable)?;
        Ok(Self {
            threads: entries.flatten().filter_map(thread).collect(),
            process: read_clock(PROCESS_CLOCK).map_err(unmeasurable)?,
        })
    }

    pub fn since(mut self, before: &Self) -> Self {
        for (id, thread) in &mut self.threads {
            let earlier = before.threads.get(id).map_or(Duration::ZERO, |it| it.cpu);
            thread.cpu = thread.cpu.saturating_sub(earlier);
        }
        Self { process: self.process.saturating_sub(before.process), ..self }
    }

    /// All but the threads of a software Vulkan driver, which do what a GPU would.
    pub fn less_the_driver(&self) -> Duration {
        let drivers = self.threads.values().filter(|thread| thread.is_the_drivers);
        self.process.saturating_sub(drivers.map(|thread| thread.cpu).sum())
    }
}

pub fn peak_mebibytes() -> Result<f64> {
    let status = fs::read_to_string("/proc/self/status").map_err(unmeasurable)?;
    let peak =
        status.lines().find_map(|line| line.strip_prefix("VmHWM:")?.trim().strip_suffix(" kB"));
    let kibibytes = peak.and_then(|number| number.parse::<f64>().ok());
    kibibytes
        .map(|it| it / 1024.0)
        .ok_or_else(|| unmeasurable(io::Error::other("there is no VmHWM")))
}

#[cfg(target_os = "linux")]
fn read_clock(clock: i32) -> io::Result<Duration> {
    Ok(nix::time::ClockId::from_raw(clock).now()?.into())
}

#[cfg(not(target_os = "linux"))]
fn read_clock(_: i32) -> io::Result<Duration> {
    Err(io::ErrorKind::Unsupported.into())
}

fn unmeasurable(error: io::Error) -> Failure {
    Failure::Device(format!("the horde is measured through Linux's /proc and clocks: {error}"))
}
