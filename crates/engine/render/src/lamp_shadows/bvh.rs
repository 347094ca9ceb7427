//! A bounding volume hierarchy (BVH) over a level's triangles.

use std::ops::Range;

use glam::Vec3;
use onigokko_model::bounds;

const MAX_LEAF_TRIANGLES: usize = 4;

pub(super) type Triangle = [Vec3; 3];

/// A balanced binary tree of boxes. Each node covers a range of `triangles`, and its children cover
/// the two halves of that range.
pub(super) struct Bvh {
    triangles: Vec<Triangle>,
    /// The minimum and maximum corner of each node's box. The root is node 0, and the children of
    /// node `n` are nodes `2n + 1` and `2n + 2`.
    boxes: Vec<[Vec3; 2]>,
}

impl Bvh {
    pub fn new(triangles: Vec<Triangle>) -> Self {
        let leaf_count = triangles.len().div_ceil(MAX_LEAF_TRIANGLES).next_power_of_two();
        let mut bvh = Self { boxes: vec![[Vec3::ZERO; 2]; 2 * leaf_count - 1], triangles };
        bvh.build(0, 0..bvh.triangles.len());
        bvh
    }

    /// Sorts the triangles in `range` into the subtree under `node`, and computes that subtree's
    /// boxes.
    fn build(&mut self, node: usize, range: Range<usize>) {
        let triangles = &mut self.triangles[range.clone()];
        let Some([left, right]) = halves(range) else {
            self.boxes[node] = bounds(triangles.as_flattened().iter().copied());
            return;
        };

        // Split at the median of the axis along which the triangles are most spread out. The sum of
        // a triangle's corners sorts in the same order as its centroid.
        let corner_sum = |&[a, b, c]: &Triangle| a + b + c;
        let [min, max] = bounds(triangles.iter().map(corner_sum));
        let axis = (max - min).max_position();
        let along_axis = |[a, b, c]: &Triangle| a[axis] + b[axis] + c[axis];
        triangles
            .select_nth_unstable_by(left.len(), |a, b| along_axis(a).total_cmp(&along_axis(b)));

        self.build(2 * node + 1, left);
        self.build(2 * node + 2, right);
        let [left_min, left_max] = self.boxes[2 * node + 1];
        let [right_min, right_max] = self.boxes[2 * node + 2];
        self.boxes[node] = [left_min.min(right_min), left_max.max(right_max)];
    }

    /// Calls `visit` with the index and the corners of each triangle, in order of index. A subtree
    /// is skipped if `wants_box` returns false for its box.
    pub fn search(
        &self,
        mut wants_box: impl FnMut([Vec3; 2]) -> bool,
        mut visit: impl FnMut(usize, Triangle),
    ) {
        self.search_under(0, 0..self.triangles.len(), &mut wants_box, &mut visit);
    }

    /// Does [`Self::search`] for the subtree under `node`, which covers the triangles in `range`.
    fn search_under(
        &self,
        node: usize,
        range: Range<usize>,
        wants_box: &mut impl FnMut([Vec3; 2]) -> bool,
        visit: &mut impl FnMut(usize, Triangle),
    ) {
        if !wants_box(self.boxes[node]) {
            return;
        }
        if let Some([left, right]) = halves(range.clone()) {
            self.search_under(2 * node + 1, left, wants_box, visit);
            self.search_under(2 * node + 2, right, wants_box, visit);
        } else {
            for index in range {
                visit(index, self.triangles[index]);
            }
        }
    }
}

/// Splits a node's triangles between its children. Returns `None` for a leaf.
#[inline]
fn halves(range: Range<usize>) -> Option<[Range<usize>; 2]> {
    let middle = range.start.midpoint(range.end);
    (range.len() > MAX_LEAF_TRIANGLES).then_some([range.start..middle, middle..range.end])
}

/// Whether any part of a box is within `radius` of the point `centre`.
#[inline]
pub(super) fn is_box_within([min, max]: [Vec3; 2], centre: Vec3, radius: f32) -> bool {
    let gap = (min - centre).max(centre - max).max(Vec3::ZERO);
    gap.length_squared() <= radius * radius
}
