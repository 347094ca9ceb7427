//! Meshopt's vertex streams, of versions 0 and 1. The pure Rust crate reads only the first.
//!
//! Vertices come in blocks. A block holds each byte of the vertex as a plane of differences from the
//! vertex before, in groups of sixteen that take as few bits as they need.

const GROUP: usize = 16;
const LONGEST_BLOCK: usize = 256;

/// `None` if the stream is damaged. `stride` is a multiple of 4, from 4 to 256.
pub(super) fn decode(stream: &[u8], count: usize, stride: usize) -> Option<Vec<u8>> {
    let (is_new, stream) = match stream.split_first()? {
        (&header @ (0xa0 | 0xa1), rest) => (header == 0xa1, rest),
        _ => return None,
    };
    let words = stride / 4;
    // The tail holds the vertex that the first differs from, and how each word's differences are taken.
    let (tail, padded) = if is_new { (stride + words, 24) } else { (stride, 32) };
    let mut data = &stream[..stream.len().checked_sub(tail.max(padded))?];
    let (first, methods) = stream[stream.len() - tail..].split_at(stride);
    let mut latest: Vec<_> = first.as_chunks().0.iter().map(|&it| u32::from_le_bytes(it)).collect();

    let mut vertices = vec![0; count * stride];
    let block_length = (8192 / stride / GROUP * GROUP).min(LONGEST_BLOCK);
    for block in vertices.chunks_mut(block_length * stride) {
        let (controls, count) = (data.split_off(..methods.len())?, block.len() / stride);
        for (word, latest) in latest.iter_mut().enumerate() {
            let mut planes = [[0; LONGEST_BLOCK]; 4];
            for (byte, plane) in planes.iter_mut().enumerate() {
                match controls.get(word).map(|control| control >> (2 * byte) & 3) {
                    None => read_plane(&mut data, plane, count, [0, 2, 4, 8])?,
                    Some(0) => read_plane(&mut data, plane, count, [0, 1, 2, 4])?,
                    Some(1) => read_plane(&mut data, plane, count, [1, 2, 4, 8])?,
                    Some(2) => {}
                    Some(_) => plane[..count].copy_from_slice(data.split_off(..count)?),
                }
            }
            for (at, vertex) in block.chunks_mut(stride).enumerate() {
                let change = u32::from_le_bytes([0, 1, 2, 3].map(|byte| planes[byte][at]));
                *latest = changed(*latest, change, methods.get(word).copied().unwrap_or(0))?;
                vertex[4 * word..][..4].copy_from_slice(&latest.to_le_bytes());
            }
        }
    }
    data.is_empty().then_some(vertices)
}

/// Each group has one of four `widths`, in bits. A value of all ones means that a whole byte follows.
fn read_plane(data: &mut &[u8], plane: &mut [u8], count: usize, widths: [usize; 4]) -> Option<()> {
    let groups = count.div_ceil(GROUP);
    let header = data.split_off(..groups.div_ceil(4))?;
    for (number, group) in plane.chunks_mut(GROUP).take(groups).enumerate() {
        let bits = widths[usize::from(header[number / 4] >> (number % 4 * 2) & 3)];
        let packed = data.split_off(..GROUP * bits / 8)?;
        match bits {
            0 => {}
            8 => group.copy_from_slice(packed),
            _ => {
                let ones = (1 << bits) - 1;
                for (at, value) in group.iter_mut().enumerate() {
                    let shift = if bits == 1 { at % 8 } else { 8 - bits - at * bits % 8 };
                    let short = packed[at * bits / 8] >> shift & ones;
                    *value = if short == ones { *data.split_off_first()? } else { short };
                }
            }
        }
    }
    Some(())
}

/// Adds a zigzag difference to each byte or each half of a word, or else flips some of its bits.
fn changed(word: u32, change: u32, method: u8) -> Option<u32> {
    let bits = match method & 3 {
        0 => 8,
        1 => 16,
        2 => return Some(word ^ change.rotate_right((method >> 4).into())),
        _ => return None,
    };
    let mask = (1 << bits) - 1;
    let lane = |shift: usize| {
        let zigzag = change >> shift & mask;
        ((word >> shift).wrapping_add(zigzag >> 1 ^ (zigzag & 1).wrapping_neg()) & mask) << shift
    };
    Some((0..32).step_by(bits).map(lane).sum())
}

#[cfg(test)]
mod tests {
    use base64::prelude::{BASE64_STANDARD, Engine};

    #[test]
    fn a_version_1_stream_from_the_reference_encoder_is_read_and_no_part_of_it_is() {
        const STREAM: &str = "obVXrqkAYIwKCRQTHgEAHQUqqqqqqgAAAADCRjWx0lYloeJmFZHydgWB/YYKANDQ0NDQ0NDQ0NDQ0NDQ0NDQ\
            0NACB3d3d3d3d3cPAAcHBwcCAzMzMzMzMzMPAAMDAwMFFVVVVVUAAAAAJbHZHc2pIVX1wQmtvTnRhcUR+QAA\
            AQIBAAIAAAAAAAAAAAAAYOp4VjQSBwAAAAABUgA=";
        let stream = BASE64_STANDARD.decode(STREAM).unwrap();
        let vertex = |i: u32| {
            let noise = |factor: u32| i * i * factor % 256;
            let bytes = (if i.is_multiple_of(5) { i } else { 0 }) | i << 8 | noise(97) << 16;
            [bytes, (i * 1000) | (60_000 - i * 130) << 16, noise(37) << 3 ^ 0x1234_5678, 7 + i / 8]
        };
        let expected = (0..20).flat_map(vertex).flat_map(u32::to_le_bytes).collect();
        assert_eq!(super::decode(&stream, 20, 16), Some(expected));
        assert!((0..stream.len()).all(|end| super::decode(&stream[..end], 20, 16).is_none()));
    }
}
