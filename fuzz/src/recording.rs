//! Takes a recording apart and puts it together with true lengths and checksums. Without that, every
//! mutation would stop at a checksum. docs/testing.md describes the layout.

use fastrand::Rng;
use xxhash_rust::xxh3::xxh3_64;

use crate::scramble;

const FILE_HEADER: usize = 8;
const EDGES: [f32; 6] = [0.0, 1e-30, 2.0, 10_000.0, -10_000.0, f32::NAN];

pub fn mutate(file: &mut Vec<u8>, rng: &mut Rng) {
    let mut bodies = split(file);
    let Some(body) = rng.choice(&mut bodies).filter(|it| it.len() > 4 && rng.u8(..20) > 0) else {
        return scramble(file);
    };
    // Only a mutation that keeps the length keeps the lengths within the body true.
    let place = rng.usize(..body.len() - 4);
    match rng.u8(..4) {
        0 => scramble(body),
        1 => body[place] = rng.u8(..),
        2 => body[place] ^= 1 << rng.u8(..8),
        _ => body[place..place + 4].copy_from_slice(&EDGES[rng.usize(..EDGES.len())].to_le_bytes()),
    }
    repair_snapshot(&mut bodies[0]);
    file.truncate(FILE_HEADER);
    for body in bodies {
        file.extend((body.len() as u32).to_le_bytes());
        file.extend(xxh3_64(&body).to_le_bytes());
        file.extend(body);
    }
}

fn split(file: &[u8]) -> Vec<Vec<u8>> {
    let mut rest = file.get(FILE_HEADER..).unwrap_or_default();
    let next = || {
        let (&length, after) = rest.split_first_chunk()?;
        let (body, after) = after.get(8..)?.split_at_checked(u32::from_le_bytes(length) as usize)?;
        rest = after;
        Some(body.to_vec())
    };
    std::iter::from_fn(next).collect()
}

/// A snapshot ends the first chunk, after a 1 and its length, and ends with a checksum of its own.
fn repair_snapshot(body: &mut [u8]) -> Option<()> {
    let start = (0..body.len()).filter(|&place| body[place] == 1).find_map(|place| {
        let (length, snapshot) = postcard::take_from_bytes::<usize>(&body[place + 1..]).ok()?;
        (length == snapshot.len()).then(|| body.len() - length)
    })?;
    let (state, checksum) = body[start..].split_last_chunk_mut()?;
    *checksum = xxh3_64(state).to_le_bytes();
    Some(())
}
