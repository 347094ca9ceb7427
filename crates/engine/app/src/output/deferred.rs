//! An output that is not opened until there is something to write.

use std::io::{self, Write};

type BoxedWriter = Box<dyn Write + Send>;

/// A writer that calls `open` on the first write, so that a run that fails to start leaves the file
/// untouched.
pub struct Deferred<F> {
    open: F,
    out: Option<BoxedWriter>,
}

impl<F: FnMut() -> io::Result<BoxedWriter>> Deferred<F> {
    pub fn new(open: F) -> Self {
        Self { open, out: None }
    }
}

impl<F: FnMut() -> io::Result<BoxedWriter>> Write for Deferred<F> {
    /// Writes to the output, which is opened first if this is the first write.
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        match &mut self.out {
            Some(out) => out.write(bytes),
            None => self.out.insert((self.open)()?).write(bytes),
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        self.out.as_mut().map_or(Ok(()), Write::flush)
    }
}
