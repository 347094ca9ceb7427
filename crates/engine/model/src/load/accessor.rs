//! Reads accessors, whether interleaved, quantized or sparse, and checks their bounds.

use gltf::json::accessor::ComponentType;
use gltf::json::accessor::sparse::Sparse;
use gltf::json::{Accessor, Index};

use super::error::{ErrorContext, Result, fail, require_valid};
use super::file::File;
use super::limits;

/// The lowest limit on the count of an accessor that has no buffer view.
///
/// Such an accessor is all zeros, so no data bounds its count. In a real file it is as long as some
/// accessor that has data. Its limit is therefore the buffers' size in bytes, but never less than
/// this.
const MIN_VIEWLESS_LIMIT: usize = 1 << 20;

/// The size of the largest element, which is a 4x4 matrix of floats.
const MAX_ELEMENT_BYTES: usize = 64;

/// How one element of an accessor is stored.
#[derive(Clone, Copy)]
struct Layout {
    component: ComponentType,
    components: usize,
    normalized: bool,
}

impl File<'_> {
    /// Reads a glTF accessor as elements of `N` floats, and fails if any is not finite. `fill`
    /// supplies a component that the accessor lacks, such as the alpha of an RGB colour.
    pub(super) fn floats<const N: usize>(
        &self,
        index: Index<Accessor>,
        fill: [f32; N],
    ) -> Result<Vec<[f32; N]>> {
        let elements = self.read(index, fill, |number| number as f32)?;
        match elements.iter().position(|element| element.iter().any(|number| !number.is_finite())) {
            Some(bad) => fail(format!("accessor {index}: element {bad} is not a finite number")),
            None => Ok(elements),
        }
    }

    /// Reads an accessor as vertex indices. A fractional value becomes `u32::MAX`, so that the
    /// caller's range check rejects it.
    pub(super) fn indices(&self, index: Index<Accessor>) -> Result<Vec<u32>> {
        // Casting through `i64` makes a negative value wrap to a huge index, instead of becoming 0.
        let to_index =
            |number: f64| if number.fract() == 0.0 { number as i64 as u32 } else { u32::MAX };
        Ok(self.read(index, [0], to_index)?.into_flattened())
    }

    /// Reads the accessor at `index` with [`Self::read_elements`], and names the accessor in any
    /// error.
    fn read<T: Copy, const N: usize>(
        &self,
        index: Index<Accessor>,
        fill: [T; N],
        convert: fn(f64) -> T,
    ) -> Result<Vec<[T; N]>> {
        let accessor = self.get("accessor", index)?;
        self.read_elements(accessor, fill, convert).within("accessor", index.value())
    }

    /// Decodes an accessor into elements of `N` components, within the file's limits and memory
    /// budget. `convert` turns each stored number into a `T`, and `fill` supplies any component
    /// that the accessor lacks.
    fn read_elements<T: Copy, const N: usize>(
        &self,
        accessor: &Accessor,
        fill: [T; N],
        convert: fn(f64) -> T,
    ) -> Result<Vec<[T; N]>> {
        let layout = Layout {
            component: require_valid("component type", &accessor.component_type)?.0,
            components: require_valid("type", &accessor.type_)?.multiplicity(),
            normalized: accessor.normalized,
        };
        // Three components may stand for four, as in a colour with no alpha.
        let lacks_only_fourth = layout.components == 3 && N == 4;
        if layout.components != N && !lacks_only_fourth {
            return fail(format!("it has {} components where {N} are needed", layout.components));
        }

        let count = accessor.count.0 as usize;
        // An accessor with no buffer view has no data to bound its count, so it gets a tighter
        // limit that follows the size of the file's buffers.
        let limit = match accessor.buffer_view {
            Some(_) => limits::ELEMENTS,
            None => self.stored_bytes.clamp(MIN_VIEWLESS_LIMIT, limits::ELEMENTS),
        };
        if count > limit {
            return fail(format!("its count of {count} is above the limit of {limit}"));
        }
        self.charge_budget(count * size_of::<[T; N]>())?;
        let decode = |bytes: &[u8]| {
            let mut element = fill;
            for (slot, number) in element.iter_mut().zip(layout.numbers(bytes)) {
                *slot = convert(number);
            }
            element
        };

        let mut elements: Vec<_> = match accessor.buffer_view {
            Some(view) => {
                let stride = self.get("buffer view", view)?.byte_stride.map(|stride| stride.0);
                let offset = accessor.byte_offset.map_or(0, |offset| offset.0);
                layout.elements(self.view(view)?, offset, stride, count)?.map(decode).collect()
            }
            // glTF defines an accessor with no buffer view as all zeros.
            None => vec![decode(&[0; MAX_ELEMENT_BYTES][..layout.size()]); count],
        };
        if let Some(sparse) = &accessor.sparse {
            self.apply_sparse(sparse, layout, &mut elements, decode)?;
        }
        Ok(elements)
    }

    /// Overwrites the elements that a sparse accessor lists. `decode` converts the bytes of one
    /// replacement value.
    fn apply_sparse<T>(
        &self,
        sparse: &Sparse,
        layout: Layout,
        elements: &mut [T],
        decode: impl Fn(&[u8]) -> T,
    ) -> Result<()> {
        let Sparse { indices, values, .. } = sparse;
        let count = sparse.count.0 as usize;
        if count > elements.len() {
            return fail(format!("its sparse count of {count} is above its own count"));
        }

        let component = require_valid("sparse index type", &indices.component_type)?.0;
        let index_layout = Layout { component, components: 1, normalized: false };
        // The two lists run in parallel: the index of an element, and the value that replaces it.
        let targets = index_layout.elements(
            self.view(indices.buffer_view)?,
            indices.byte_offset.0,
            None,
            count,
        )?;
        let values =
            layout.elements(self.view(values.buffer_view)?, values.byte_offset.0, None, count)?;

        for (target, value) in targets.flat_map(|bytes| index_layout.numbers(bytes)).zip(values) {
            let Some(element) = elements.get_mut(target as usize) else {
                return fail(format!("sparse index {target} is past its end"));
            };
            *element = decode(value);
        }
        Ok(())
    }
}

impl Layout {
    /// The size of one element in bytes.
    fn size(self) -> usize {
        self.component.size() * self.components
    }

    /// Slices `count` elements out of the buffer view `view`. The first starts at the byte
    /// `offset`, and each later one starts `stride` bytes further on. Fails if any lies outside the
    /// view.
    fn elements(
        self,
        view: &[u8],
        offset: u64,
        stride: Option<usize>,
        count: usize,
    ) -> Result<impl Iterator<Item = &[u8]>> {
        let size = self.size();
        // With no stride, or one that is too small, the elements are tightly packed.
        let stride = stride.unwrap_or(size).max(size);
        let bytes = view.get(offset as usize..).unwrap_or_default();
        // The last element needs only its own size, and not a whole stride.
        let last_start = count.saturating_sub(1).saturating_mul(stride);
        if count > 0 && last_start.saturating_add(size) > bytes.len() {
            return fail("it runs past the end of its buffer view");
        }
        Ok(bytes.chunks(stride).take(count).map(move |element| &element[..size]))
    }

    /// Decodes the components of one element. Normalized integers are mapped to between 0 and 1, or
    /// between −1 and 1 if they are signed.
    fn numbers(self, element: &[u8]) -> impl Iterator<Item = f64> {
        element.chunks_exact(self.component.size()).map(move |bytes| {
            // Pad to four bytes, so that every component type can be read from one `u32`.
            let mut word = [0; 4];
            word[..bytes.len()].copy_from_slice(bytes);
            let raw = u32::from_le_bytes(word);
            let (number, max) = match self.component {
                ComponentType::I8 => (f64::from(raw as i8), f64::from(i8::MAX)),
                ComponentType::U8 => (f64::from(raw), f64::from(u8::MAX)),
                ComponentType::I16 => (f64::from(raw as i16), f64::from(i16::MAX)),
                ComponentType::U16 => (f64::from(raw), f64::from(u16::MAX)),
                ComponentType::U32 => (f64::from(raw), f64::from(u32::MAX)),
                ComponentType::F32 => return f64::from(f32::from_bits(raw)),
            };
            // The lowest signed integer would map to just below −1, so glTF clamps it.
            if self.normalized { (number / max).max(-1.0) } else { number }
        })
    }
}
