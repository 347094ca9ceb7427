//! Reads a recording of any version one chunk at a time, so that a long one takes little memory.

use std::io::{self, Read, Seek, SeekFrom};
use std::sync::Arc;

use onigokko_world::{Command, Input, Registry, Scene, Sim};

use super::index::{Ending, Index, Place, Scanner};
use super::start::Start;
use super::wire::{Chunk, KnownGeometry, MAGIC, MAX_BYTES, PreviousInput, VERSION};

/// The magic word and the version.
const PREFIX_BYTES: usize = MAGIC.len() + size_of::<u16>();

/// One step of a recorded run.
#[derive(Clone)]
pub struct RecordedTick {
    /// What the step was given.
    pub input: Input,
    /// Of the state after it. A step that crashed has none.
    pub hashes: Option<Hashes>,
}

/// What a recording holds of the state after each step.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Hashes {
    quick: u32,
    /// Once a second.
    physics: Option<u64>,
}

impl Hashes {
    /// Whether `sim` has just these.
    pub fn agree_with(self, sim: &Sim) -> bool {
        self.quick == sim.quick_hash() && self.physics.is_none_or(|hash| hash == sim.physics_hash())
    }
}

/// An open recording. Each error is a cause, for the caller to put after the file's name.
pub struct RecordingReader<R> {
    /// Its first moment.
    pub start: Start,
    source: R,
    prefix: [u8; PREFIX_BYTES],
    header: Place,
    index: Index,
    /// All the triangles that have been read.
    geometry: KnownGeometry,
    /// How many of those come before each chunk of ticks, up to the first that has not been read.
    geometry_before: Vec<usize>,
    /// The chunk that was read last, and the number of its first tick.
    current: (u64, Vec<RecordedTick>),
}

impl<R: Read + Seek> RecordingReader<R> {
    /// Checks the size and the checksums as far as `wanted_tick`, and looks no further. Damage past the
    /// beginning only ends the run early, and [`Self::check_up_to`] reports it.
    pub fn open(mut source: R, registry: &Registry, wanted_tick: u64) -> Result<Self, String> {
        const DAMAGED: &str = "its beginning is damaged";
        let length = source.seek(SeekFrom::End(0)).map_err(unreadable)?;
        if length > MAX_BYTES {
            return Err(format!("it is larger than the limit of {} GiB", MAX_BYTES >> 30));
        }
        source.rewind().map_err(unreadable)?;
        let prefix = read_prefix(&mut source)?;

        let mut scanner = Scanner::new(&mut source, length).map_err(unreadable)?;
        let (header, _) = scanner.next_chunk().map_err(unreadable)?.map_err(|_| DAMAGED)?;
        let chunk = header.read(&mut source).map_err(unreadable)?.ok_or(DAMAGED)?;
        let mut geometry = KnownGeometry::default();
        let start = Start::read(chunk, &mut geometry, registry)?;

        let scanner = Scanner::new(&mut source, length).map_err(unreadable)?;
        let index = scanner.index(start.tick, wanted_tick).map_err(unreadable)?;
        let geometry_before = vec![geometry.count()];
        let current = (start.tick, Vec::new());
        Ok(Self { start, source, prefix, header, index, geometry, geometry_before, current })
    }

    /// The tick that the run ends at, or some tick past the one that was wanted.
    pub fn last_tick(&self) -> u64 {
        self.index.last_tick
    }

    /// What the user should be told of it.
    pub fn notes(&self) -> Vec<String> {
        let inexact =
            self.start.why_inexact.iter().map(|why| {
                format!("{why}, so its inputs are played but its hashes are not compared")
            });
        let cut = (self.index.ending == Ending::CutShort)
            .then(|| format!("it is cut short, and ends at tick {}", self.last_tick()));
        inexact.chain(cut).collect()
    }

    /// An error if damage has taken some of the run before `tick`.
    pub fn check_up_to(&self, tick: u64) -> Result<(), String> {
        if self.index.ending == Ending::Damaged && tick > self.last_tick() {
            return Err(format!("it is damaged after tick {}", self.last_tick()));
        }
        Ok(())
    }

    /// The step that starts at tick `number`. Steps may be asked for in any order.
    pub fn tick(&mut self, number: u64) -> Result<&RecordedTick, String> {
        if !(self.start.tick..self.last_tick()).contains(&number) {
            return Err(format!("it has no tick {number}"));
        }
        let (first, ticks) = &self.current;
        if !(*first..first + ticks.len() as u64).contains(&number) {
            let wanted = self.index.ticks.partition_point(|&(first, _)| first <= number) - 1;
            // A chunk may load a scene whose triangles came in any chunk before it.
            let first_unread = self.geometry_before.len() - 1;
            for chunk in first_unread.min(wanted)..=wanted {
                self.read_ticks(chunk)?;
            }
        }
        let (first, ticks) = &self.current;
        ticks.get((number - first) as usize).ok_or_else(|| damaged_at(number))
    }

    /// What [`Sim::write_sample`] gave at `tick`, if that was recorded.
    pub fn sample(&mut self, tick: u64) -> Result<Option<Vec<u8>>, String> {
        let Ok(found) = self.index.samples.binary_search_by_key(&tick, |&(tick, _)| tick) else {
            return Ok(None);
        };
        let (_, place) = self.index.samples[found];
        match place.read(&mut self.source).map_err(unreadable)? {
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

    /// A recording of the same start and of at least the steps before `end`, without its samples.
    pub fn lead_in(&mut self, end: u64) -> Result<Vec<u8>, String> {
        let mut bytes = self.prefix.to_vec();
        let ticks = self.index.ticks.iter().take_while(|&&(first, _)| first < end);
        for place in [self.header].into_iter().chain(ticks.map(|&(_, place)| place)) {
            place.copy(&mut self.source, &mut bytes).map_err(unreadable)?;
        }
        Ok(bytes)
    }

    /// Makes the chunk of ticks with this number the current one.
    fn read_ticks(&mut self, chunk: usize) -> Result<(), String> {
        let (first, place) = self.index.ticks[chunk];
        let Some(Chunk::Ticks(ticks)) = place.read(&mut self.source).map_err(unreadable)? else {
            return Err(damaged_at(first));
        };
        let mut geometry = self.geometry.first(self.geometry_before[chunk]);
        let mut before = PreviousInput::default();
        let mut decoded = Vec::with_capacity(ticks.len());
        for (number, tick) in (first..).zip(ticks) {
            let hashes = tick.quick_hash.map(|quick| Hashes { quick, physics: tick.hash });
            let input = tick
                .input(&mut before, &mut geometry, &self.start.scene.registry)
                .map_err(|cause| format!("at tick {number}: {cause}"))?;
            decoded.push(RecordedTick { input, hashes });
        }
        if chunk == self.geometry_before.len() - 1 {
            self.geometry_before.push(geometry.count());
            self.geometry = geometry;
        }
        self.current = (first, decoded);
        Ok(())
    }
}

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
