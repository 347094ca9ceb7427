//! Reads this process's CPU time and peak memory from Linux.

use std::collections::BTreeMap;
use std::time::Duration;
use std::{fs, io};

use onigokko_engine::{Failure, Result};

/// The value of `CLOCK_PROCESS_CPUTIME_ID` on Linux.
const PROCESS_CLOCK: i32 = 2;

/// The CPU time of the whole process, and of each thread by its id.
pub struct Usage {
    pub process: Duration,
    pub threads: BTreeMap<u32, Thread>,
}

pub struct Thread {
    pub name: String,
    /// Whether the thread belongs to lavapipe, the software Vulkan driver.
    pub belongs_to_driver: bool,
    pub cpu: Duration,
}

impl Usage {
    /// Reads the CPU time that the process, and each of its threads, has used so far.
    pub fn now() -> Result<Self> {
        let main_name = fs::read_to_string("/proc/self/comm").map_err(unmeasurable)?;
        let read_thread = |entry: fs::DirEntry| {
            let id: u32 = entry.file_name().to_str()?.parse().ok()?;
            let name = fs::read_to_string(entry.path().join("comm")).ok()?;
            // Lavapipe, the software Vulkan driver, has three types of thread: rasterisers named
            // `llvmpipe-N`, disk cache workers, and unnamed threads, which inherit the main
            // thread's name.
            let belongs_to_driver = name.starts_with("llvmpipe-")
                || name.contains(":disk$")
                || (name == main_name && id != std::process::id());
            let cpu = read_clock(thread_clock(id)).ok()?;
            Some((id, Thread { name: name.trim_end().to_owned(), belongs_to_driver, cpu }))
        };
        let entries = fs::read_dir("/proc/self/task").map_err(unmeasurable)?;
        Ok(Self {
            threads: entries.flatten().filter_map(read_thread).collect(),
            process: read_clock(PROCESS_CLOCK).map_err(unmeasurable)?,
        })
    }

    /// The CPU time that was used between `before` and `self`.
    pub fn since(mut self, before: &Self) -> Self {
        for (id, thread) in &mut self.threads {
            let earlier = before.threads.get(id).map_or(Duration::ZERO, |earlier| earlier.cpu);
            thread.cpu = thread.cpu.saturating_sub(earlier);
        }
        Self { process: self.process.saturating_sub(before.process), ..self }
    }

    /// The process's CPU time without the software Vulkan driver's threads, which do a GPU's work.
    pub fn excluding_driver(&self) -> Duration {
        let drivers = self.threads.values().filter(|thread| thread.belongs_to_driver);
        self.process.saturating_sub(drivers.map(|thread| thread.cpu).sum())
    }
}

/// The id of a thread's CPU-time clock, encoded as the kernel's `MAKE_THREAD_CPUCLOCK` does.
fn thread_clock(thread_id: u32) -> i32 {
    const CPUCLOCK_SCHED: i32 = 2;
    const CPUCLOCK_PERTHREAD_MASK: i32 = 4;
    // The low three bits give the type of clock, and the rest hold the thread's id, inverted.
    (!(thread_id as i32) << 3) | CPUCLOCK_PERTHREAD_MASK | CPUCLOCK_SCHED
}

/// The process's peak resident set size.
pub fn peak_mebibytes() -> Result<f64> {
    let status = fs::read_to_string("/proc/self/status").map_err(unmeasurable)?;
    let peak =
        status.lines().find_map(|line| line.strip_prefix("VmHWM:")?.trim().strip_suffix(" kB"));
    let kibibytes = peak
        .and_then(|number| number.parse::<f64>().ok())
        .ok_or_else(|| unmeasurable(io::Error::other("there is no VmHWM")))?;
    Ok(kibibytes / 1024.0)
}

#[cfg(target_os = "linux")]
fn read_clock(clock: i32) -> io::Result<Duration> {
    Ok(nix::time::ClockId::from_raw(clock).now()?.into())
}

#[cfg(not(target_os = "linux"))]
fn read_clock(_: i32) -> io::Result<Duration> {
    Err(io::ErrorKind::Unsupported.into())
}

/// The failure to report when `/proc` or a CPU clock cannot be read.
fn unmeasurable(error: io::Error) -> Failure {
    Failure::Device(format!("the horde is measured through Linux's /proc and clocks: {error}"))
}
