//! Serialises and hashes simulation state, with the same result on every processor.

use serde::Serialize;
use xxhash_rust::xxh3::xxh3_64;

use crate::Scratch;

/// Combines hashes so that their order does not matter, which saves sorting them. Each hash must
/// cover an entity's id as well as its state. Otherwise two entities could swap states without
/// changing the result.
pub fn unordered(hashes: impl Iterator<Item = u64>) -> u64 {
    hashes.fold(0, u64::wrapping_add)
}

/// Hashes the serialised form of `value`.
pub fn hash(value: &impl Serialize) -> u64 {
    hash_with_buffer(&mut Scratch::default(), value)
}

/// Like [`hash`], but reuses `bytes` as the serialisation buffer.
pub fn hash_with_buffer(bytes: &mut Scratch<u8>, value: &impl Serialize) -> u64 {
    bytes.clear();
    postcard::serialize_with_flavor(value, NormaliseZeros(bytes)).expect("the state is plain data");
    xxh3_64(bytes)
}

/// A postcard output that writes −0.0 as 0.0, because `min` and `max` return either zero depending
/// on the processor. No varint or UTF-8 string has the same bytes as −0.0.
struct NormaliseZeros<'a>(&'a mut Vec<u8>);

impl postcard::ser_flavors::Flavor for NormaliseZeros<'_> {
    type Output = ();

    #[inline]
    fn try_push(&mut self, byte: u8) -> postcard::Result<()> {
        self.0.push(byte);
        Ok(())
    }

    /// Appends one serialised value to the buffer. If the value is the float −0.0, this appends 0.0
    /// instead, so that both zeros give the same hash.
    ///
    /// Inlining makes the length of `bytes` a constant, which avoids a call to `memcpy` for each
    /// number.
    #[inline(always)]
    fn try_extend(&mut self, bytes: &[u8]) -> postcard::Result<()> {
        match bytes {
            // −0.0 as a little-endian `f32` or `f64`.
            [0, 0, 0, 0x80] | [0, 0, 0, 0, 0, 0, 0, 0x80] => {
                self.0.resize(self.0.len() + bytes.len(), 0)
            }
            _ => self.0.extend_from_slice(bytes),
        }
        Ok(())
    }

    fn finalize(self) -> postcard::Result<()> {
        Ok(())
    }
}

/// Serialises `value` with postcard.
pub fn encode(value: &impl Serialize) -> Vec<u8> {
    let mut bytes = Vec::new();
    append(value, &mut bytes);
    bytes
}

/// Serialises `value` with postcard, onto the end of `bytes`.
pub fn append(value: &impl Serialize, bytes: &mut Vec<u8>) {
    postcard::to_io(value, bytes).expect("the state is plain data");
}

#[cfg(test)]
mod tests {
    use super::hash;

    #[test]
    fn a_zeros_sign_is_not_hashed_and_any_other_numbers_is() {
        assert_eq!(hash(&(-0.0_f32, -0.0_f64)), hash(&(0.0_f32, 0.0_f64)));
        assert_ne!(hash(&-1e-45_f32), hash(&1e-45_f32));
    }
}
