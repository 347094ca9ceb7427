//! Finds where a level's contents are, as opposed to the sky dome or sky box around them.

use std::collections::HashMap;

use glam::Vec3;

/// A sky is at least this large along each axis, in metres.
const MIN_SKY_SIZE: Vec3 = Vec3::new(40.0, 20.0, 40.0);
/// A piece is hollow if no corner is nearer to the centre of its bounding box than this fraction of
/// the way to the box's sides. The nearest corners of a hemisphere are at 0.82.
const HOLLOW_FRACTION: f32 = 0.75;

/// The place of everything in a level but its sky.
pub(super) struct Contents {
    /// The lowest and the highest point, in metres.
    pub heights: [f32; 2],
    /// A point in the middle of the densest part.
    pub middle: Vec3,
}

/// A set of triangles that are joined by their corners.
#[derive(Clone, Copy)]
struct Piece {
    min: Vec3,
    max: Vec3,
    is_hollow: bool,
}

impl Contents {
    /// Measures a level from its `triangles`, leaving out any sky dome or sky box. Returns `None`
    /// if there are no triangles.
    ///
    /// The triangles are grouped into connected pieces, and a large, hollow piece is taken to be
    /// sky. A large box or ball that is part of the level is left out too. That does no harm, since
    /// the result is only used to say roughly where the level is.
    pub fn find(triangles: impl Iterator<Item = [Vec3; 3]>) -> Option<Self> {
        let (corners, piece_indices) = connect(triangles);
        let pieces = measure_pieces(&corners, &piece_indices);

        let mut contents = Vec::new();
        for (&corner, &index) in corners.iter().zip(&piece_indices) {
            let Piece { min, max, is_hollow } = pieces[index];
            let is_sky = is_hollow && (max - min).cmpge(MIN_SKY_SIZE).all();
            if !is_sky {
                contents.push(corner);
            }
        }
        if contents.is_empty() {
            contents = corners;
        }

        let heights = || contents.iter().map(|corner| corner.y);
        let heights = [heights().reduce(f32::min)?, heights().reduce(f32::max)?];
        // The median may fall in a gap between two parts of the level, so take a corner near it.
        let median = Vec3::from([0, 1, 2].map(|axis| median_along(&contents, axis)));
        let distance = |corner: &Vec3| corner.distance_squared(median);
        let middle = contents.into_iter().min_by(|a, b| distance(a).total_cmp(&distance(b)))?;
        Some(Self { heights, middle })
    }
}

/// Groups `triangles` into pieces that are connected by shared corners.
///
/// Returns two lists of equal length: the distinct corners, and the id of each corner's piece. A
/// piece's id is the index of one of its corners.
fn connect(triangles: impl Iterator<Item = [Vec3; 3]>) -> (Vec<Vec3>, Vec<usize>) {
    let mut corners = Vec::new();
    let mut indices = HashMap::new();
    // A union-find forest, with one entry for each corner.
    let mut parents = Vec::new();
    for triangle in triangles {
        // Look up each corner's index. A corner that is new starts as a piece of its own.
        let [first, others @ ..] = triangle.map(|corner| {
            *indices.entry(corner.to_array().map(f32::to_bits)).or_insert_with(|| {
                parents.push(corners.len());
                corners.push(corner);
                corners.len() - 1
            })
        });
        let root = find_root(&mut parents, first);
        for other in others {
            let other_root = find_root(&mut parents, other);
            parents[other_root] = root;
        }
    }
    let roots = (0..corners.len()).map(|index| find_root(&mut parents, index)).collect();
    (corners, roots)
}

/// Finds the root of an entry in a union-find forest, and shortens the path to it.
fn find_root(parents: &mut [usize], mut index: usize) -> usize {
    while parents[index] != index {
        parents[index] = parents[parents[index]];
        index = parents[index];
    }
    index
}

/// Finds each piece's bounding box, and whether the piece is hollow. The arguments come from
/// [`connect`].
///
/// The result is indexed by piece id. Ids are corner indices, so it has one entry for each corner,
/// and most entries are unused.
fn measure_pieces(corners: &[Vec3], piece_indices: &[usize]) -> Vec<Piece> {
    let empty = Piece { min: Vec3::INFINITY, max: Vec3::NEG_INFINITY, is_hollow: true };
    let mut pieces = vec![empty; corners.len()];
    for (&corner, &index) in corners.iter().zip(piece_indices) {
        let piece = &mut pieces[index];
        piece.min = piece.min.min(corner);
        piece.max = piece.max.max(corner);
    }
    for (&corner, &index) in corners.iter().zip(piece_indices) {
        let Piece { min, max, is_hollow } = &mut pieces[index];
        // The corner's offset from the box's centre, scaled so that the box's sides are at ±1.
        let from_centre = (corner - min.midpoint(*max)) / ((*max - *min) / 2.0);
        *is_hollow &= from_centre.length() >= HOLLOW_FRACTION;
    }
    pieces
}

/// The median of one coordinate of `points`, which must not be empty.
fn median_along(points: &[Vec3], axis: usize) -> f32 {
    let mut coordinates = Vec::from_iter(points.iter().map(|point| point[axis]));
    let (_, median, _) = coordinates.select_nth_unstable_by(points.len() / 2, f32::total_cmp);
    *median
}
