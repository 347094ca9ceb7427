//! Submits command buffers, and tracks which submissions have finished.

use ash::vk;

use crate::memory::lock;
use crate::queue::Queue;
use crate::{Commands, Gpu, Result};

/// The most dropped objects that one submit, wait or poll destroys. This spreads the cost of
/// dropping a scene over several frames.
const DESTROYED_PER_CALL: usize = 8;

/// Identifies work that was submitted to the GPU. The default stands for no work, and always counts
/// as finished.
#[derive(Debug, Clone, Copy, Default)]
pub struct Submission(u64);

impl Submission {
    /// Comes before every real submission, so waiting for it never blocks.
    const NONE: Self = Self(0);
    /// Comes after every real submission, so waiting for it waits for them all.
    const ALL: Self = Self(u64::MAX);
}

/// The semaphores that order a submission against the presentation of a window's image.
pub(crate) struct Semaphores {
    /// Is waited for before any colour is written.
    pub wait: vk::Semaphore,
    /// Is signalled when the submission has finished.
    pub signal: vk::Semaphore,
}

impl Gpu {
    /// Records commands and submits them. `record` must not itself submit or wait.
    pub fn submit(&self, record: impl FnOnce(&mut Commands<'_>)) -> Result<Submission> {
        self.submit_with_semaphores(None, record)
    }

    /// Records commands into a spare command buffer, and submits them with the given semaphores, if
    /// any.
    pub(crate) fn submit_with_semaphores(
        &self,
        semaphores: Option<Semaphores>,
        record: impl FnOnce(&mut Commands<'_>),
    ) -> Result<Submission> {
        let device = self.device();
        let mut queue = lock(&self.0.queue);
        // Without blocking, reclaim the slots (a command buffer and a fence each) of finished
        // submissions, so that this one can reuse a slot.
        self.retire_finished(&mut queue, Submission::NONE)?;
        let slot = queue.spare_slot(device)?;
        // Take the number before recording, so that an object dropped during `record` is kept until
        // this submission has finished.
        let number = {
            let mut deletion_queue = lock(&self.0.deletion_queue);
            deletion_queue.newest_submission += 1;
            deletion_queue.newest_submission
        };

        let begin = vk::CommandBufferBeginInfo::default()
            .flags(vk::CommandBufferUsageFlags::ONE_TIME_SUBMIT);
        // SAFETY: a spare slot's work has finished, and the lock gives us the slot and the queue.
        unsafe {
            device.reset_fences(&[slot.fence])?;
            device.reset_command_pool(slot.pool, vk::CommandPoolResetFlags::empty())?;
            device.begin_command_buffer(slot.commands, &begin)?;
        }
        record(&mut Commands::new(device, slot.commands));

        let commands = [slot.commands];
        let stages = [vk::PipelineStageFlags::COLOR_ATTACHMENT_OUTPUT];
        let mut info = vk::SubmitInfo::default().command_buffers(&commands);
        if let Some(Semaphores { wait, signal }) = &semaphores {
            info = info
                .wait_semaphores(std::slice::from_ref(wait))
                .wait_dst_stage_mask(&stages)
                .signal_semaphores(std::slice::from_ref(signal));
        }
        // SAFETY: as above; and all that the commands refer to is kept until the fence signals.
        unsafe {
            device.end_command_buffer(slot.commands)?;
            device.queue_submit(queue.raw, &[info], slot.fence)?;
        }
        // The slot is in use only now that the submission has succeeded.
        queue.spare.pop();
        queue.running.push_back((number, slot));
        Ok(Submission(number))
    }

    /// Blocks until the GPU has finished `submission`.
    pub fn wait_for(&self, submission: Submission) -> Result<()> {
        self.retire_finished(&mut lock(&self.0.queue), submission)
    }

    /// Waits for all submitted work, and destroys all dropped objects.
    pub fn finish(&self) -> Result<()> {
        let mut queue = lock(&self.0.queue);
        // SAFETY: the lock gives us the queue.
        unsafe { self.device().queue_wait_idle(queue.raw) }?;
        self.retire_finished(&mut queue, Submission::ALL)
    }

    /// Runs `call` with exclusive access to the queue, for OpenXR calls that use the queue
    /// internally.
    pub fn with_queue<T>(&self, call: impl FnOnce() -> T) -> T {
        let _queue = lock(&self.0.queue);
        call()
    }

    /// Returns whether the GPU has finished `submission`, without waiting.
    pub fn has_finished(&self, submission: Submission) -> Result<bool> {
        let mut queue = lock(&self.0.queue);
        self.retire_finished(&mut queue, Submission::NONE)?;
        // Submissions finish in order, so this one has finished if only newer ones are running.
        let oldest_running = queue.running.front().map(|&(number, _)| number);
        Ok(oldest_running.is_none_or(|oldest| oldest > submission.0))
    }

    /// Blocks until every submission up to and including `needed` has finished. Pass
    /// [`Submission::NONE`] to never block.
    ///
    /// Each finished submission's slot (its command buffer and fence) becomes spare. Dropped
    /// objects that no running submission can use are then destroyed: all of them for
    /// [`Submission::ALL`], and otherwise only a few.
    fn retire_finished(&self, queue: &mut Queue, Submission(needed): Submission) -> Result<()> {
        while let Some(&(number, slot)) = queue.running.front() {
            // Block on a needed submission, and only poll a later one.
            let timeout_ns = if number <= needed { u64::MAX } else { 0 };
            // SAFETY: the fence was submitted, and is ours under the lock.
            match unsafe { self.device().wait_for_fences(&[slot.fence], true, timeout_ns) } {
                Err(vk::Result::TIMEOUT) => break,
                waited => waited?,
            }
            queue.running.pop_front();
            queue.spare.push(slot);
        }
        // The number of the last finished submission. With none running, all have finished.
        let finished = match queue.running.front() {
            Some(&(oldest_running, _)) => oldest_running - 1,
            None => Submission::ALL.0,
        };
        let limit = if needed == Submission::ALL.0 { usize::MAX } else { DESTROYED_PER_CALL };
        // SAFETY: submissions finish in order, and none is being recorded while we hold the queue.
        unsafe {
            lock(&self.0.deletion_queue).free(finished, limit, self.device(), &self.0.memory)
        };
        Ok(())
    }
}
