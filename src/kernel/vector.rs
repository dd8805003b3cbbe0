//! A checked load of a vector. It needs no instruction that a processor may lack.

use bytemuck::Pod;

/// The vector at the start of `values`.
#[inline(always)]
pub(super) fn vector_of<V: Pod>(values: &[impl Pod]) -> V {
    bytemuck::pod_read_unaligned(&bytemuck::cast_slice(values)[..size_of::<V>()])
}
