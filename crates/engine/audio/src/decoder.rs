//! Decodes WAV and Ogg Vorbis files.

use symphonia::core::codecs::audio::AudioDecoder;
use symphonia::core::errors::Error;
use symphonia::core::formats::{FormatReader, TrackType};
use symphonia::core::io::{MediaSource, MediaSourceStream};
use symphonia::core::packet::Packet;

const LONGEST_MINUTES: u64 = 30;
/// The magnitude of the 16-bit sample that stands for a level of 1.
pub const FULL_SCALE: f32 = 32768.0;

/// The default audio track of a file.
pub struct SoundFile {
    format: Box<dyn FormatReader>,
    decoder: Box<dyn AudioDecoder>,
    track: u32,
}

impl SoundFile {
    /// Detects the file's format, and prepares a decoder for its default audio track.
    pub fn open(source: Box<dyn MediaSource>) -> Result<Self, Error> {
        let stream = MediaSourceStream::new(source, Default::default());
        let format = symphonia::default::get_probe().probe(
            &Default::default(),
            stream,
            Default::default(),
            Default::default(),
        )?;
        // `explain` words the error for the user, so it needs no text here.
        let no_audio = || Error::Unsupported("");
        let track = format.default_track(TrackType::Audio).ok_or_else(no_audio)?;
        let codec = track.codec_params.as_ref().and_then(|codec| codec.audio());
        let codec = codec.ok_or_else(no_audio)?;
        let track = track.id;
        let decoder =
            symphonia::default::get_codecs().make_audio_decoder(codec, &Default::default())?;
        Ok(Self { format, decoder, track })
    }

    /// Decodes the track and mixes it down to mono. Returns little-endian 16-bit samples, and the
    /// sample rate in hertz.
    pub fn decode(mut self) -> Result<(Vec<[u8; 2]>, u32), Error> {
        let mut samples = Vec::new();
        let mut levels = Vec::<f32>::new();
        let mut rate = 0;
        while let Some(packet) = self.next_packet()? {
            let decoded = self.decoder.decode(&packet)?;
            decoded.copy_to_vec_interleaved(&mut levels);
            let channel_count = decoded.num_planes().max(1);
            for frame in levels.chunks(channel_count) {
                let mean = frame.iter().sum::<f32>() / frame.len() as f32;
                samples.push(((mean * FULL_SCALE) as i16).to_le_bytes());
            }
            rate = decoded.spec().rate();
            check_length(samples.len() as u64, rate)?;
        }
        Ok((samples, rate))
    }

    /// Returns the number of samples per channel. It adds up the packets' lengths, because the
    /// length in the header may be missing or wrong.
    pub fn count_samples(mut self) -> Result<u64, Error> {
        let Some(first) = self.next_packet()? else { return Ok(0) };
        // Only the first packet is decoded, to learn the sample rate.
        let rate = self.decoder.decode(&first)?.spec().rate();
        let mut count = first.dur.get();
        while let Some(packet) = self.next_packet()? {
            count = count.saturating_add(packet.dur.get());
            check_length(count, rate)?;
        }
        Ok(count)
    }

    /// Returns the audio track's next packet, or `None` at the end of the file. Packets of other
    /// tracks are skipped.
    fn next_packet(&mut self) -> Result<Option<Packet>, Error> {
        loop {
            match self.format.next_packet() {
                Ok(Some(packet)) if packet.track_id != self.track => {}
                // A WAV that was written to a pipe has no valid length, so it ends with a read
                // error.
                Err(Error::IoError(_)) => return Ok(None),
                outcome => return outcome,
            }
        }
    }
}

/// Fails if `samples` would last longer than [`LONGEST_MINUTES`] at `rate` hertz.
///
/// The rate comes from the file's header, so it is first clamped to between 48 and 192 kHz. An
/// absurd rate could otherwise allow a huge allocation.
fn check_length(samples: u64, rate: u32) -> Result<(), Error> {
    let max_samples = LONGEST_MINUTES * 60 * u64::from(rate.clamp(48_000, 192_000));
    // `explain` words the error for the user, so it needs no text here.
    if samples > max_samples { Err(Error::LimitError("")) } else { Ok(()) }
}

/// Describes a decoding error to the user.
pub fn explain(error: Error) -> String {
    match error {
        Error::Unsupported(_) => "it is neither WAV nor Ogg Vorbis".into(),
        Error::LimitError(_) => format!("it is longer than {LONGEST_MINUTES} minutes"),
        error => format!("it is damaged: {error}"),
    }
}
