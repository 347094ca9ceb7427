//! A model's triangles, as the simulation takes them and as recordings keep them.

use std::collections::{HashMap, HashSet};
use std::fmt;
use std::sync::OnceLock;

use glam::Vec3;
use xxhash_rust::xxh3::xxh3_64;

/// The most triangles that can be solid in one model.
pub const MAX_TRIANGLES: usize = 4_000_000;

/// Triangles that share their corners. None is without area, and none is there twice.
pub struct Geometry {
    pub(crate) corners: Vec<Vec3>,
    pub(crate) triangles: Vec<[u32; 3]>,
    /// A hash of both.
    pub(crate) digest: u64,
    compressed: OnceLock<Vec<u8>>,
}

/// Each number is its difference from the one before, which is small and so compresses well.
type Packed = [Vec<i32>; 2];

impl Geometry {
    /// Corners at the same place become one, and triangles that could stop nothing are left out.
    pub fn new(triangles: impl IntoIterator<Item = [Vec3; 3]>) -> Self {
        let (mut corners, mut numbers, mut seen) = (Vec::new(), HashMap::new(), HashSet::new());
        let has_area = |&[a, b, c]: &[Vec3; 3]| {
            (b - a).as_dvec3().cross((c - a).as_dvec3()).length_squared() > 1e-20
        };
        let mut number = |corner: Vec3| {
            *numbers.entry((corner + 0.0).to_array().map(f32::to_bits)).or_insert_with(|| {
                corners.push(corner);
                corners.len() as u32 - 1
            })
        };
        let numbered =
            triangles.into_iter().filter(|it| has_area(it) && it.iter().all(|it| it.is_finite()));
        let is_new = |triangle: &[u32; 3]| {
            let mut sorted = *triangle;
            sorted.sort_unstable();
            seen.insert(sorted)
        };
        let triangles = numbered.map(|it| it.map(&mut number)).filter(is_new).collect();
        Self::of(corners, triangles)
    }

    pub(crate) fn of(corners: Vec<Vec3>, triangles: Vec<[u32; 3]>) -> Self {
        let mut it = Self { corners, triangles, digest: 0, compressed: OnceLock::new() };
        it.digest = xxh3_64(&it.packed());
        it
    }

    /// The corners of each triangle.
    pub fn triangles(&self) -> impl ExactSizeIterator<Item = [Vec3; 3]> {
        self.triangles.iter().map(|it| it.map(|corner| self.corners[corner as usize]))
    }

    fn packed(&self) -> Vec<u8> {
        fn steps(numbers: impl Iterator<Item = u32>) -> Vec<i32> {
            numbers
                .scan(0, |last, it| Some(it.wrapping_sub(std::mem::replace(last, it)) as i32))
                .collect()
        }
        let coordinates =
            (0..3).flat_map(|axis| self.corners.iter().map(move |it| it[axis].to_bits()));
        let packed: Packed = [steps(coordinates), steps(self.triangles.iter().flatten().copied())];
        crate::hash::encode(&packed)
    }

    /// What [`Self::decompress`] takes. The first call is slow.
    pub fn compressed(&self) -> &[u8] {
        self.compressed.get_or_init(|| miniz_oxide::deflate::compress_to_vec(&self.packed(), 3))
    }

    /// `None` if `bytes` are damaged.
    pub fn decompress(bytes: &[u8]) -> Option<Self> {
        let packed =
            miniz_oxide::inflate::decompress_to_vec_with_limit(bytes, MAX_TRIANGLES * 60).ok()?;
        let [coordinates, numbers] = postcard::from_bytes::<Packed>(&packed).ok()?.map(|steps| {
            let sum = |sum: &mut u32, step| {
                *sum = sum.wrapping_add_signed(step);
                Some(*sum)
            };
            Vec::from_iter(steps.into_iter().scan(0, sum))
        });
        let count = coordinates.len() / 3;
        let corner = |index| {
            Vec3::from([0, 1, 2].map(|axis| f32::from_bits(coordinates[axis * count + index])))
        };
        let corners = Vec::from_iter((0..count).map(corner));
        let is_sound = corners.iter().all(|it| it.is_finite())
            && numbers.iter().all(|&it| (it as usize) < count);
        let it = is_sound.then(|| Self::of(corners, numbers.as_chunks().0.to_vec()))?;
        it.compressed.get_or_init(|| bytes.to_vec());
        Some(it)
    }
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
