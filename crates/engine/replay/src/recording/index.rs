//! Finds a recording's chunks and checks their checksums, without holding them in memory.

use std::io::{self, Read, Seek, SeekFrom};

use xxhash_rust::xxh3::Xxh3;

use super::wire::{CHUNK_HEADER, Chunk, ChunkHeader, Outline};

/// This much of a chunk that reaches past the end of the file tells a cut from a damaged length.
const MOST_BYTES_OF_A_LAST_CHUNK: u64 = 64 << 20;

/// Where the body of a whole chunk is in its file.
#[derive(Clone, Copy)]
pub struct Place {
    offset: u64,
    length: u32,
}

/// Why a scan stopped.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Ending {
    /// At the end of the file, or past the last tick that was wanted.
    #[default]
    Whole,
    /// The file ends within a chunk, as a kill leaves it.
    CutShort,
    Damaged,
}

/// The chunks that follow a recording's beginning.
#[derive(Default)]
pub struct Index {
    /// Each chunk of ticks, with the number of its first.
    pub ticks: Vec<(u64, Place)>,
    /// Each sample, with its tick, in ascending order.
    pub samples: Vec<(u64, Place)>,
    pub last_tick: u64,
    pub ending: Ending,
}

/// Reads chunk after chunk.
pub struct Scanner<'a, R> {
    source: &'a mut R,
    /// Where the next chunk starts, which is where `source` is.
    offset: u64,
    file_length: u64,
}

impl<'a, R: Read + Seek> Scanner<'a, R> {
    /// Starts where `source` is.
    pub fn new(source: &'a mut R, file_length: u64) -> io::Result<Self> {
        Ok(Self { offset: source.stream_position()?, source, file_length })
    }

    /// The next chunk, if it is whole.
    pub fn next_chunk(&mut self) -> io::Result<Result<(Place, Outline), Ending>> {
        let remaining = self.file_length - self.offset;
        let Some(room) = remaining.checked_sub(CHUNK_HEADER as u64) else {
            return Ok(Err(if remaining == 0 { Ending::Whole } else { Ending::CutShort }));
        };
        let mut header = [0; CHUNK_HEADER];
        self.source.read_exact(&mut header)?;
        let ChunkHeader { length, checksum } = ChunkHeader::decode(header);
        if u64::from(length) > room {
            let mut body = Vec::new();
            self.source.by_ref().take(MOST_BYTES_OF_A_LAST_CHUNK).read_to_end(&mut body)?;
            let is_cut = Chunk::is_unfinished(&body);
            return Ok(Err(if is_cut { Ending::CutShort } else { Ending::Damaged }));
        }

        let mut body = self.source.by_ref().take(length.into());
        let mut start = Vec::new();
        body.by_ref().take(Outline::MOST_BYTES).read_to_end(&mut start)?;
        let mut hasher = Xxh3::new();
        hasher.update(&start);
        io::copy(&mut body, &mut hasher)?;

        let place = Place { offset: self.offset + CHUNK_HEADER as u64, length };
        self.offset = place.offset + u64::from(length);
        let outline = Outline::decode(&start).filter(|_| hasher.digest() == checksum);
        Ok(outline.map(|outline| (place, outline)).ok_or(Ending::Damaged))
    }

    /// Indexes the rest of a run that starts at `first_tick`, until it is past `wanted_tick`.
    pub fn index(mut self, first_tick: u64, wanted_tick: u64) -> io::Result<Index> {
        let mut index = Index { last_tick: first_tick, ..Index::default() };
        while index.last_tick <= wanted_tick {
            match self.next_chunk()? {
                Ok((_, Outline::Ticks(0))) => {}
                // Each tick takes several bytes, so a greater count is forged.
                Ok((place, Outline::Ticks(count))) if count < place.length.into() => {
                    index.ticks.push((index.last_tick, place));
                    index.last_tick += count;
                }
                Ok((place, Outline::Sample(tick))) => {
                    if index.samples.last().is_none_or(|&(last, _)| last < tick) {
                        index.samples.push((tick, place));
                    }
                }
                Ok(_) => return Ok(Index { ending: Ending::Damaged, ..index }),
                Err(ending) => return Ok(Index { ending, ..index }),
            }
        }
        Ok(index)
    }
}

impl Place {
    /// The chunk, or `None` if it cannot be decoded.
    pub fn read(self, source: &mut (impl Read + Seek)) -> io::Result<Option<Chunk>> {
        let mut body = vec![0; self.length as usize];
        source.seek(SeekFrom::Start(self.offset))?;
        source.read_exact(&mut body)?;
        Ok(postcard::from_bytes(&body).ok())
    }

    /// Appends the chunk as it is stored, with its header.
    pub fn copy(self, source: &mut (impl Read + Seek), out: &mut Vec<u8>) -> io::Result<()> {
        source.seek(SeekFrom::Start(self.offset - CHUNK_HEADER as u64))?;
        source.take(CHUNK_HEADER as u64 + u64::from(self.length)).read_to_end(out)?;
        Ok(())
    }
}
