//! Mutates one chunk of a `.glb`, and keeps the lengths in its headers true.

use fastrand::Rng;

use crate::{scramble, text};

const DICTIONARY: &str = include_str!("../dictionaries/models.dict");
const EDGES: [f32; 7] = [0.0, -1.0, 1e-20, 1e-40, 1e18, f32::MAX, f32::NAN];

pub fn mutate(file: &mut Vec<u8>, rng: &mut Rng) {
    let Some([mut json, mut blob]) = split(file).filter(|_| rng.u8(..20) > 0) else {
        return text::mutate(file, DICTIONARY, rng);
    };
    match rng.u8(..6) {
        0 => scramble(&mut blob),
        1 => {
            if let Some(word) = rng.choice(blob.as_chunks_mut().0) {
                *word = EDGES[rng.usize(..EDGES.len())].to_le_bytes();
            }
        }
        _ => text::mutate(&mut json, DICTIONARY, rng),
    }
    let [whole, first, second] = [28 + json.len() + blob.len(), json.len(), blob.len()]
        .map(|length| (length as u32).to_le_bytes());
    *file = [&file[..8], &whole, &first, b"JSON", &json, &second, b"BIN\0", &blob].concat();
}

fn split(file: &[u8]) -> Option<[Vec<u8>; 2]> {
    let (&length, rest) = file.strip_prefix(b"glTF")?.get(8..)?.split_first_chunk()?;
    let (json, rest) = rest.get(4..)?.split_at_checked(u32::from_le_bytes(length) as usize)?;
    Some([json.into(), rest.get(8..)?.into()])
}
