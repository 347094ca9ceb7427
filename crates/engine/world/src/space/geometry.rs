//! A model's collision triangles, in the form that the simulation uses and recordings store.

use std::collections::{HashMap, HashSet};
use std::fmt;
use std::sync::OnceLock;

use glam::Vec3;
use miniz_oxide::deflate::compress_to_vec;
use miniz_oxide::inflate::decompress_to_vec_with_limit;
use xxhash_rust::xxh3::xxh3_64;

/// The most collision triangles that one model may have.
pub(crate) const MAX_TRIANGLES: usize = 4_000_000;
/// Bounds the memory that damaged data can claim. A triangle has at most nine coordinates and three
/// indices, each of which packs into at most five bytes.
const MAX_PACKED_BYTES: usize = MAX_TRIANGLES * 60;
const DEFLATE_LEVEL: u8 = 3;

/// An indexed triangle list with no degenerate or duplicate triangles.
pub struct Geometry {
    pub(crate) corners: Vec<Vec3>,
    /// Indices into `corners`.
    pub(crate) triangles: Vec<[u32; 3]>,
    /// A hash of `corners` and `triangles`.
    pub(crate) digest: u64,
    compressed: OnceLock<Vec<u8>>,
}

/// The bits of the coordinates (every X, then every Y, then every Z), and the indices. Both lists
/// are delta-encoded, because the differences are small and compress well.
type Packed = [Vec<i32>; 2];

impl Geometry {
    /// Welds identical corners, and drops triangles that are degenerate, not finite or repeated.
    pub fn new(triangles: impl IntoIterator<Item = [Vec3; 3]>) -> Self {
        let mut corners = Vec::new();
        let mut corner_indices = HashMap::new();
        let mut index_of = |corner: Vec3| {
            // Adding zero turns -0.0 into 0.0, so that the two have the same bits.
            let bits = (corner + 0.0).to_array().map(f32::to_bits);
            *corner_indices.entry(bits).or_insert_with(|| {
                corners.push(corner);
                corners.len() as u32 - 1
            })
        };

        let mut seen = HashSet::new();
        let is_new = |indices: &[u32; 3]| {
            let mut sorted = *indices;
            sorted.sort_unstable();
            seen.insert(sorted)
        };

        let triangles = triangles
            .into_iter()
            .filter(is_valid_triangle)
            .map(|triangle| triangle.map(&mut index_of))
            .filter(is_new)
            .collect();
        Self::from_indexed(corners, triangles)
    }

    /// Wraps triangles that are already indexed, without welding or filtering them.
    pub(crate) fn from_indexed(corners: Vec<Vec3>, triangles: Vec<[u32; 3]>) -> Self {
        let mut geometry = Self { corners, triangles, digest: 0, compressed: OnceLock::new() };
        geometry.digest = xxh3_64(&geometry.packed());
        geometry
    }

    /// The corners of each triangle.
    pub fn triangles(&self) -> impl ExactSizeIterator<Item = [Vec3; 3]> {
        self.triangles.iter().map(|indices| indices.map(|index| self.corners[index as usize]))
    }

    /// Serialises the corners and triangles in the [`Packed`] layout, without compressing them.
    fn packed(&self) -> Vec<u8> {
        let coordinates =
            (0..3).flat_map(|axis| self.corners.iter().map(move |corner| corner[axis].to_bits()));
        let indices = self.triangles.iter().flatten().copied();
        let packed: Packed = [delta_encode(coordinates), delta_encode(indices)];
        crate::base::hash::encode(&packed)
    }

    /// The geometry as bytes for [`Self::decompress`]. The first call is slow, and its result is
    /// kept.
    #[doc(hidden)]
    pub fn compressed(&self) -> &[u8] {
        self.compressed.get_or_init(|| compress_to_vec(&self.packed(), DEFLATE_LEVEL))
    }

    /// Reads the output of [`Self::compressed`]. Returns `None` if `bytes` are damaged.
    #[doc(hidden)]
    pub fn decompress(bytes: &[u8]) -> Option<Self> {
        let packed = decompress_to_vec_with_limit(bytes, MAX_PACKED_BYTES).ok()?;
        let [coordinates, indices] =
            postcard::from_bytes::<Packed>(&packed).ok()?.map(delta_decode);

        let corner_count = coordinates.len() / 3;
        let corner_at = |index| {
            let bits = [0, 1, 2].map(|axis| coordinates[axis * corner_count + index]);
            Vec3::from(bits.map(f32::from_bits))
        };
        let corners = Vec::from_iter((0..corner_count).map(corner_at));

        let is_valid = corners.iter().all(|corner| corner.is_finite())
            && indices.iter().all(|&index| (index as usize) < corner_count);
        if !is_valid {
            return None;
        }

        let geometry = Self::from_indexed(corners, indices.as_chunks().0.to_vec());
        geometry.compressed.get_or_init(|| bytes.to_vec());
        Some(geometry)
    }
}

/// Whether a triangle has an area and finite corners.
fn is_valid_triangle(corners: &[Vec3; 3]) -> bool {
    let [a, b, c] = *corners;
    let has_area = (b - a).as_dvec3().cross((c - a).as_dvec3()).length_squared() > 1e-20;
    has_area && corners.iter().all(|corner| corner.is_finite())
}

/// Replaces each number with its wrapping difference from the one before.
fn delta_encode(numbers: impl Iterator<Item = u32>) -> Vec<i32> {
    let mut deltas = Vec::new();
    let mut previous = 0;
    for number in numbers {
        deltas.push(number.wrapping_sub(previous) as i32);
        previous = number;
    }
    deltas
}

/// Undoes [`delta_encode`], by taking the running sum of the differences.
fn delta_decode(deltas: Vec<i32>) -> Vec<u32> {
    let mut number = 0_u32;
    let add = |delta| {
        number = number.wrapping_add_signed(delta);
        number
    };
    deltas.into_iter().map(add).collect()
}

impl PartialEq for Geometry {
    fn eq(&self, other: &Self) -> bool {
        self.digest == other.digest
    }
}

impl fmt::Debug for Geometry {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "Geometry({} triangles)", self.triangles.len())
    }
}
