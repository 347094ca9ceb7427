//! The CPU time and the memory that the process has used.

use std::{collections::BTreeMap, fs, time::Duration};

use crate::Fallible;

pub struct ThreadSample {
    pub name: String,
    pub is_driver: bool,
    pub cpu: Duration,
}

pub struct CpuSample {
    pub process: Duration,
    pub threads: BTreeMap<u32, ThreadSample>,
}

impl CpuSample {
    pub fn take() -> Fallible<Self> {
        let main_name = fs::read_to_string("/proc/self/comm")?;
        let mut threads = BTreeMap::new();
        for entry in fs::read_dir("/proc/self/task")? {
            let entry = entry?;
            let id: u32 = entry.file_name().to_string_lossy().parse()?;
            // Linux's CPU clock for a thread id, the one pthread_getcpuclockid returns.
            let clock = (!(id as libc::clockid_t) << 3) | 6;
            let (Ok(name), Ok(cpu)) =
                (fs::read_to_string(entry.path().join("comm")), read_clock(clock))
            else {
                continue; // It has just exited.
            };
            // lavapipe's queue and compute threads are unnamed: they inherit the main thread's name.
            let is_driver = name.starts_with("llvmpipe-")
                || name.contains(":disk$")
                || (name == main_name && id != std::process::id());
            threads.insert(id, ThreadSample { name: name.trim_end().into(), is_driver, cpu });
        }
        Ok(Self { process: read_clock(libc::CLOCK_PROCESS_CPUTIME_ID)?, threads })
    }
}

fn read_clock(clock: libc::clockid_t) -> std::io::Result<Duration> {
    let mut time = libc::timespec { tv_sec: 0, tv_nsec: 0 };
    // SAFETY: `time` is a valid timespec to write to; an unknown clock only returns an error.
    if unsafe { libc::clock_gettime(clock, &mut time) } != 0 {
        return Err(std::io::Error::last_os_error());
    }
    Ok(Duration::new(time.tv_sec as u64, time.tv_nsec as u32))
}

pub fn peak_rss_mb() -> Fallible<f64> {
    let status = fs::read_to_string("/proc/self/status")?;
    let line = status.lines().find_map(|line| line.strip_prefix("VmHWM:")).ok_or("no VmHWM")?;
    Ok(line.trim().trim_end_matches(" kB").parse::<f64>()? / 1024.0)
}
