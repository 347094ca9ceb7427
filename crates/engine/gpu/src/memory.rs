//! The device's memory allocator, and the thread that frees memory.
//!
//! Returning a large block to the driver can take milliseconds, which a frame cannot spare when a
//! whole scene is dropped.

use std::sync::mpsc::{self, Sender};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread::{self, JoinHandle};

use gpu_allocator::vulkan::{Allocation, AllocationCreateDesc, Allocator};

use crate::Result;

/// Locks a mutex, ignoring poisoning. A panic leaves nothing half-changed under this crate's locks,
/// and teardown must still run.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Allocates GPU memory on the calling thread, and frees it on a thread of its own.
pub(crate) struct Memory {
    allocator: Arc<Mutex<Allocator>>,
    /// The thread that frees memory, and the channel to it. `None` if the thread could not start.
    freeing: Option<(Sender<Allocation>, JoinHandle<()>)>,
}

impl Memory {
    pub fn new(allocator: Allocator) -> Self {
        let allocator = Arc::new(Mutex::new(allocator));
        let (sender, unused) = mpsc::channel();
        let shared_allocator = Arc::clone(&allocator);
        let thread = thread::Builder::new().name("gpu memory".into()).spawn(move || {
            for allocation in unused {
                free(&shared_allocator, allocation);
            }
        });
        Self { allocator, freeing: thread.ok().map(|thread| (sender, thread)) }
    }

    pub fn allocate(&self, description: &AllocationCreateDesc<'_>) -> Result<Allocation> {
        Ok(lock(&self.allocator).allocate(description)?)
    }

    /// Frees `allocation`, which the GPU must have finished with, without waiting for the driver.
    pub fn free_soon(&self, allocation: Allocation) {
        match &self.freeing {
            Some((sender, _)) => _ = sender.send(allocation),
            None => free(&self.allocator, allocation),
        }
    }
}

impl Drop for Memory {
    /// Waits for the thread, because all memory must be freed before the device is destroyed.
    fn drop(&mut self) {
        if let Some((sender, thread)) = self.freeing.take() {
            drop(sender);
            thread.join().ok();
        }
    }
}

fn free(allocator: &Mutex<Allocator>, allocation: Allocation) {
    if let Err(error) = lock(allocator).free(allocation) {
        tracing::warn!("GPU memory was not freed: {error}");
    }
}
