//! Reads a recording of any version one chunk at a time, so that long recordings need little memory.

use std::io::{self, Read, Seek, SeekFrom};
use std::sync::Arc;

use onigokko_world::{Command, Input, Registry, Scene, Sim};

use super::geometry::KnownGeometry;
use super::index::{ChunkLocation, Ending, Index, Scanner};
use super::start::Start;
use super::tick_codec::PreviousInput;
use super::wire::{Chunk, MAGIC, MAX_BYTES, VERSION};

/// The length of the magic word and the version at the start of a file.
const PREFIX_BYTES: usize = MAGIC.len() + size_of::<u16>();

/// One step of a recorded run.
#[derive(Clone)]
pub struct RecordedTick {
    /// The step's input.
    pub input: Input,
    /// The hashes of the state after the step, or `None` if the step crashed.
    pub hashes: Option<Hashes>,
}

/// The recorded hashes of the state after one step.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Hashes {
    quick: u32,
    /// Recorded only once a second.
    physics: Option<u64>,
}

impl Hashes {
    /// Whether the current state of `sim` has these hashes.
    pub fn agree_with(self, sim: &Sim) -> bool {
        self.quick == sim.quick_hash() && self.physics.is_none_or(|hash| hash == sim.physics_hash())
    }
}

/// An open recording. Each error message is worded to follow the file's name, which the caller adds.
pub struct RecordingReader<R> {
    /// The state in which the recorded run starts.
    pub start: Start,
    source: R,
    prefix: [u8; PREFIX_BYTES],
    header: ChunkLocation,
    index: Index,
    /// The level geometry of all the chunks that have been read.
    geometry: KnownGeometry,
    /// For each chunk of ticks, up to and including the first unread one, how many entries of
    /// `geometry` were stored before it.
    geometry_counts: Vec<usize>,
    /// The chunk that was read most recently.
    current_chunk: DecodedChunk,
}

struct DecodedChunk {
    first_tick: u64,
    ticks: Vec<RecordedTick>,
}

impl DecodedChunk {
    /// The step that starts at `tick`, if this chunk holds it.
    fn get(&self, tick: u64) -> Option<&RecordedTick> {
        let index = tick.checked_sub(self.first_tick)?;
        self.ticks.get(index as usize)
    }
}

impl<R: Read + Seek> RecordingReader<R> {
    /// Opens a recording, and verifies its size and its checksums up to `wanted_tick`.
    ///
    /// Damage after the header is not an error here. It shortens the run, and [`Self::check_up_to`]
    /// reports it.
    pub fn open(mut source: R, registry: &Registry, wanted_tick: u64) -> Result<Self, String> {
        const DAMAGED: &str = "its beginning is damaged";
        let length = source.seek(SeekFrom::End(0)).map_err(unreadable)?;
        if length > MAX_BYTES {
            return Err(format!("it is larger than the limit of {} GiB", MAX_BYTES >> 30));
        }
        source.rewind().map_err(unreadable)?;
        let prefix = read_prefix(&mut source)?;

        let mut scanner = Scanner::new(&mut source, length).map_err(unreadable)?;
        // The first chunk is the header. Scanning verifies its checksum, and it is then decoded.
        let (header, _) = scanner.next_chunk().map_err(unreadable)?.map_err(|_| DAMAGED)?;
        let chunk = header.read(&mut source).map_err(unreadable)?.ok_or(DAMAGED)?;
        let mut geometry = KnownGeometry::default();
        let start = Start::read(chunk, &mut geometry, registry)?;

        let scanner = Scanner::new(&mut source, length).map_err(unreadable)?;
        let index = scanner.index(start.tick, wanted_tick).map_err(unreadable)?;
        let geometry_counts = vec![geometry.count()];
        let current_chunk = DecodedChunk { first_tick: start.tick, ticks: Vec::new() };
        Ok(Self { start, source, prefix, header, index, geometry, geometry_counts, current_chunk })
    }

    /// The tick at which the run ends.
    ///
    /// [`Self::open`] stops scanning once it has passed its `wanted_tick`. For a longer run, this
    /// is only the tick that the scan reached.
    pub fn last_tick(&self) -> u64 {
        self.index.last_tick
    }

    /// Warnings to show to the user: that the hashes cannot be compared, or that the file is truncated.
    pub fn notes(&self) -> Vec<String> {
        let mut notes = Vec::new();
        if let Some(why) = &self.start.why_inexact {
            notes.push(format!("{why}, so its inputs are played but its hashes are not compared"));
        }
        if self.index.ending == Ending::Truncated {
            notes.push(format!("it is cut short, and ends at tick {}", self.last_tick()));
        }
        notes
    }

    /// Returns an error if part of the run before `tick` was lost to damage.
    pub fn check_up_to(&self, tick: u64) -> Result<(), String> {
        if self.index.ending == Ending::Damaged && tick > self.last_tick() {
            return Err(format!("it is damaged after tick {}", self.last_tick()));
        }
        Ok(())
    }

    /// Returns the step that starts at tick `number`. Steps may be read in any order.
    pub fn tick(&mut self, number: u64) -> Result<&RecordedTick, String> {
        if !(self.start.tick..self.last_tick()).contains(&number) {
            return Err(format!("it has no tick {number}"));
        }

        if self.current_chunk.get(number).is_none() {
            // The last chunk that starts at or before the tick holds it.
            let wanted = self.index.ticks.partition_point(|&(first, _)| first <= number) - 1;
            // A chunk may load a scene whose collision triangles are stored in any earlier chunk.
            // So any earlier chunks that have never been read are decoded first, in order.
            // `geometry_counts` has one entry more than the number of chunks read so far.
            let first_unread = self.geometry_counts.len() - 1;
            for chunk in first_unread.min(wanted)..=wanted {
                self.read_ticks(chunk)?;
            }
        }
        self.current_chunk.get(number).ok_or_else(|| damaged_at(number))
    }

    /// Returns the output of [`Sim::write_sample`] at `tick`, if a sample was recorded then.
    pub fn sample(&mut self, tick: u64) -> Result<Option<Vec<u8>>, String> {
        let Ok(found) = self.index.samples.binary_search_by_key(&tick, |&(tick, _)| tick) else {
            return Ok(None);
        };
        let (_, location) = self.index.samples[found];
        match location.read(&mut self.source).map_err(unreadable)? {
            Some(Chunk::Sample(_, bytes)) => Ok(Some(bytes)),
            _ => Err(damaged_at(tick)),
        }
    }

    /// Each scene that the run loads before `end`, with the tick whose step loads it.
    pub fn loads_before(&mut self, end: u64) -> Result<Vec<(u64, Arc<Scene>)>, String> {
        let mut loads = Vec::new();
        for number in self.start.tick..end.min(self.last_tick()) {
            for command in &self.tick(number)?.input.commands {
                if let Command::Load(scene) = command {
                    loads.push((number, Arc::clone(scene)));
                }
            }
        }
        Ok(loads)
    }

    /// Returns the bytes of a shorter recording that plays at least the steps before tick `end`. It
    /// is a copy of this recording's header and first chunks of ticks, without the state samples.
    pub fn lead_in(&mut self, end: u64) -> Result<Vec<u8>, String> {
        let mut bytes = self.prefix.to_vec();
        let ticks = self.index.ticks.iter().take_while(|&&(first, _)| first < end);
        for location in [self.header].into_iter().chain(ticks.map(|&(_, location)| location)) {
            location.copy(&mut self.source, &mut bytes).map_err(unreadable)?;
        }
        Ok(bytes)
    }

    /// Decodes the recording's batch of ticks number `chunk`, and makes it `self.current_chunk`.
    /// Every earlier batch must have been read at least once.
    fn read_ticks(&mut self, chunk: usize) -> Result<(), String> {
        let (first, location) = self.index.ticks[chunk];
        let stored = location.read(&mut self.source).map_err(unreadable)?;
        let ticks = stored.and_then(Chunk::into_ticks).ok_or_else(|| damaged_at(first))?;

        // `self.geometry` lists the collision triangles of every chunk read so far, which may
        // include later chunks. Decode with only the entries that were stored before this chunk.
        let mut geometry = self.geometry.truncated(self.geometry_counts[chunk]);
        let mut previous_input = PreviousInput::default();
        let mut decoded = Vec::with_capacity(ticks.len());
        for (number, tick) in (first..).zip(ticks) {
            let hashes = tick.quick_hash.map(|quick| Hashes { quick, physics: tick.physics_hash });
            let input = tick
                .decode(&mut previous_input, &mut geometry, &self.start.scene.registry)
                .map_err(|cause| format!("at tick {number}: {cause}"))?;
            decoded.push(RecordedTick { input, hashes });
        }

        // If this chunk has never been read before, keep the triangles that it added, and note how
        // many entries the next chunk starts with.
        let is_first_read = chunk == self.geometry_counts.len() - 1;
        if is_first_read {
            self.geometry_counts.push(geometry.count());
            self.geometry = geometry;
        }
        self.current_chunk = DecodedChunk { first_tick: first, ticks: decoded };
        Ok(())
    }
}

/// Reads the magic word and the version at the start of a file. Fails if it is not a recording, or
/// if this build cannot read its version.
fn read_prefix(source: &mut impl Read) -> Result<[u8; PREFIX_BYTES], String> {
    let mut prefix = [0; PREFIX_BYTES];
    if source.read_exact(&mut prefix).is_err() || !prefix.starts_with(MAGIC) {
        return Err("it is not a recording".into());
    }
    let [.., low, high] = prefix;
    let version = u16::from_le_bytes([low, high]);
    if !(1..=VERSION).contains(&version) {
        return Err(format!(
            "it is of version {version}; update the game, which reads up to version {VERSION}"
        ));
    }
    Ok(prefix)
}

fn unreadable(error: io::Error) -> String {
    format!("it cannot be read: {error}")
}

fn damaged_at(tick: u64) -> String {
    format!("it is damaged at tick {tick}")
}
