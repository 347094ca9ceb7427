//! Finds a recording's chunks and checks their checksums, without holding them in memory.

use std::io::{self, Read, Seek, SeekFrom};

use xxhash_rust::xxh3::Xxh3;

use super::wire::{CHUNK_HEADER_BYTES, Chunk, ChunkHeader, ChunkSummary};

/// When a chunk reaches past the end of the file, at most this much of it is read to decide whether
/// the file is truncated or the chunk's length is corrupt.
const MAX_TRUNCATED_CHUNK_BYTES: u64 = 64 << 20;

/// The byte range that a complete chunk's body occupies in the file.
#[derive(Clone, Copy)]
pub struct ChunkLocation {
    offset: u64,
    length: u32,
}

/// Why a scan stopped.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Ending {
    /// The scan reached the end of the file, or passed the last tick that the caller wanted.
    #[default]
    Complete,
    /// The file ends inside a chunk, as happens when the recording process is killed.
    Truncated,
    /// A chunk is corrupt.
    Damaged,
}

/// The locations of the chunks that follow a recording's header.
#[derive(Default)]
pub struct Index {
    /// Each chunk of ticks, with the number of its first tick.
    pub ticks: Vec<(u64, ChunkLocation)>,
    /// Each sample, with its tick, in ascending order.
    pub samples: Vec<(u64, ChunkLocation)>,
    /// The tick that the run has reached after the last indexed chunk.
    pub last_tick: u64,
    pub ending: Ending,
}

/// Reads a file's chunks in order and verifies their checksums.
pub struct Scanner<'a, R> {
    source: &'a mut R,
    /// The offset of the next chunk, which is also the current position of `source`.
    offset: u64,
    file_length: u64,
}

impl<'a, R: Read + Seek> Scanner<'a, R> {
    /// Starts scanning at the current position of `source`.
    pub fn new(source: &'a mut R, file_length: u64) -> io::Result<Self> {
        Ok(Self { offset: source.stream_position()?, source, file_length })
    }

    /// Reads the next chunk, and verifies its checksum.
    ///
    /// The outer `Result` reports I/O errors. The inner one holds the chunk's location and summary,
    /// or else the reason to stop scanning: the file has ended, is truncated or is damaged.
    pub fn next_chunk(&mut self) -> io::Result<Result<(ChunkLocation, ChunkSummary), Ending>> {
        let remaining = self.file_length - self.offset;
        let Some(bytes_after_header) = remaining.checked_sub(CHUNK_HEADER_BYTES as u64) else {
            return Ok(Err(if remaining == 0 { Ending::Complete } else { Ending::Truncated }));
        };

        let mut header = [0; CHUNK_HEADER_BYTES];
        self.source.read_exact(&mut header)?;
        let ChunkHeader { length, checksum } = ChunkHeader::decode(header);
        // The chunk reaches past the end of the file. Either the file was cut short or the length
        // is corrupt.
        if u64::from(length) > bytes_after_header {
            let mut body = Vec::new();
            self.source.by_ref().take(MAX_TRUNCATED_CHUNK_BYTES).read_to_end(&mut body)?;
            let is_truncated = Chunk::is_unfinished(&body);
            return Ok(Err(if is_truncated { Ending::Truncated } else { Ending::Damaged }));
        }

        // Keep only the start of the body, and stream the rest through the hasher.
        let mut body = self.source.by_ref().take(length.into());
        let mut start = Vec::new();
        body.by_ref().take(ChunkSummary::MAX_BYTES).read_to_end(&mut start)?;
        let mut hasher = Xxh3::new();
        hasher.update(&start);
        io::copy(&mut body, &mut hasher)?;

        let location = ChunkLocation { offset: self.offset + CHUNK_HEADER_BYTES as u64, length };
        self.offset = location.offset + u64::from(length);
        match ChunkSummary::decode(&start) {
            Some(summary) if hasher.digest() == checksum => Ok(Ok((location, summary))),
            _ => Ok(Err(Ending::Damaged)),
        }
    }

    /// Scans the remaining chunks of a recording, and notes where each one is in the file. A chunk
    /// is either a batch of ticks, or a sample, which is a partial copy of the state.
    ///
    /// `first_tick` is the tick at which the run starts. Scanning stops once the batches reach past
    /// `wanted_tick`, at the end of the file, or at the first bad chunk.
    pub fn index(mut self, first_tick: u64, wanted_tick: u64) -> io::Result<Index> {
        let mut index = Index { last_tick: first_tick, ..Index::default() };
        while index.last_tick <= wanted_tick {
            match self.next_chunk()? {
                // An empty batch has nothing to index.
                Ok((_, ChunkSummary::Ticks(0) | ChunkSummary::TicksWithoutGrips(0))) => {}
                // Each tick takes several bytes, so a genuine count is less than the chunk's length
                // in bytes.
                Ok((
                    location,
                    ChunkSummary::Ticks(count) | ChunkSummary::TicksWithoutGrips(count),
                )) if count < location.length.into() => {
                    index.ticks.push((index.last_tick, location));
                    index.last_tick += count;
                }
                Ok((location, ChunkSummary::Sample(tick))) => {
                    // Samples are found by binary search, so one that is out of order is skipped.
                    if index.samples.last().is_none_or(|&(last, _)| last < tick) {
                        index.samples.push((tick, location));
                    }
                }
                // A second header, or a batch with an impossible count.
                Ok(_) => return Ok(Index { ending: Ending::Damaged, ..index }),
                Err(ending) => return Ok(Index { ending, ..index }),
            }
        }
        Ok(index)
    }
}

impl ChunkLocation {
    /// Reads the chunk, or returns `None` if it cannot be decoded.
    pub fn read(self, source: &mut (impl Read + Seek)) -> io::Result<Option<Chunk>> {
        let mut body = vec![0; self.length as usize];
        source.seek(SeekFrom::Start(self.offset))?;
        source.read_exact(&mut body)?;
        Ok(postcard::from_bytes(&body).ok())
    }

    /// Appends the chunk's stored bytes, including its header, to `out`.
    pub fn copy(self, source: &mut (impl Read + Seek), out: &mut Vec<u8>) -> io::Result<()> {
        source.seek(SeekFrom::Start(self.offset - CHUNK_HEADER_BYTES as u64))?;
        source.take(CHUNK_HEADER_BYTES as u64 + u64::from(self.length)).read_to_end(out)?;
        Ok(())
    }
}
