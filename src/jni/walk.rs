//! The natives of `SelectionReader`.
//!
//! They write to the caller's arrays, which another Java thread can change meanwhile. So the reader
//! fills memory of ours, and that is copied to the array through a pointer and never read back.
//!
//! They trust the bounds that `SelectionReader` has checked, which saves a call into the JVM.

use std::mem::MaybeUninit;
use std::ptr;

use jni::objects::{JIntArray, JLongArray};

use super::arrays::room_for;
use super::call::Call;
use super::native::natives;
use super::raw::pinned;
use crate::error::Result;
use crate::{Selection, SelectionReader};

natives!(
    fn walk_open(_: &mut Call<'_>, selection: &Selection) -> Result<Box<SelectionReader>> {
        Ok(Box::new(selection.reader()))
    }

    fn walk_positions(
        call: &mut Call<'_>,
        reader: &mut SelectionReader,
        out: JLongArray<'_>,
        offset: u32,
        length: u32,
        private: bool,
    ) -> Result<u32> {
        fill(call, &out, offset, length, private, |room| {
            reader.write_positions(room.into())
        })
    }

    /// `offset` and `length` count longs, and the result ranges.
    fn walk_ranges(
        call: &mut Call<'_>,
        reader: &mut SelectionReader,
        out: JLongArray<'_>,
        offset: u32,
        length: u32,
        private: bool,
    ) -> Result<u32> {
        fill(call, &out, offset, length, private, |room| {
            reader.write_ranges(room.into())
        })
    }

    fn walk_skip(_: &mut Call<'_>, reader: &mut SelectionReader, count: u64) -> Result<u64> {
        Ok(reader.skip(count))
    }

    fn walk_seek(_: &mut Call<'_>, reader: &mut SelectionReader, position: u64) -> Result<()> {
        reader.seek(position);
        Ok(())
    }

    /// `out` has `room` ints.
    fn walk_window_offsets(
        call: &mut Call<'_>,
        reader: &mut SelectionReader,
        start: u64,
        length: u32,
        out: JIntArray<'_>,
        room: u32,
    ) -> Result<u32> {
        with_scratch::<u32>(room.min(length) as usize, |offsets| {
            pinned(call, &out, |out| {
                let count = reader.write_offsets(start, length, (&mut *offsets).into());
                let written = offsets.get(..count).unwrap_or_default();
                // SAFETY: the array is pinned, and they are no more than `room`.
                unsafe { copy(written, out.cast()) };
                Ok(count as u32)
            })
        })
    }

    /// `out` has `length` bits.
    fn walk_window_mask(
        call: &mut Call<'_>,
        reader: &mut SelectionReader,
        start: u64,
        length: u32,
        out: JLongArray<'_>,
    ) -> Result<u32> {
        with_scratch::<u64>(length.div_ceil(64) as usize, |words| {
            // The mask ends with its last byte, which need not end a word.
            words.fill(MaybeUninit::new(0));
            // SAFETY: they have just been initialized.
            let words = unsafe { &mut *(ptr::from_mut::<[MaybeUninit<u64>]>(words) as *mut [u64]) };
            pinned(call, &out, |out| {
                let count = reader.window_mask(start, length, bytemuck::cast_slice_mut(words))?;
                words
                    .iter_mut()
                    .for_each(|word| *word = u64::from_le(*word));
                // SAFETY: the array is pinned, and has room for the words.
                unsafe { copy(words, out.cast()) };
                Ok(count as u32)
            })
        })
    }
);

/// So many values are still in the first-level cache when they are copied, and fit the stack.
const CHUNK: usize = 1024;
/// The bytes of a cache line.
const LINE: usize = 64;

/// Runs `body` with room for `len` values.
fn with_scratch<T>(
    len: usize,
    body: impl FnOnce(&mut [MaybeUninit<T>]) -> Result<u32>,
) -> Result<u32> {
    if len > CHUNK {
        return body(&mut room_for(len)?.spare_capacity_mut()[..len]);
    }
    body(&mut [const { MaybeUninit::uninit() }; CHUNK][..len])
}

/// Fills `length` longs from `offset` with values that are each some longs, and returns how many.
///
/// `write` returns how many it wrote, which is fewer than fit only at the end. A `private`
/// array is one that no other Java thread can write to, so it needs no copy.
fn fill<T>(
    call: &Call<'_>,
    out: &JLongArray<'_>,
    offset: u32,
    length: u32,
    private: bool,
    mut write: impl FnMut(&mut [MaybeUninit<T>]) -> usize,
) -> Result<u32> {
    let wanted = length as usize / (size_of::<T>() / size_of::<u64>());
    let mut longs = [MaybeUninit::<u64>::uninit(); CHUNK + LINE / 8];
    pinned(call, out, |out| {
        let out = out.wrapping_add(offset as usize).cast::<MaybeUninit<T>>();
        if private {
            // SAFETY: the array is pinned, has that room, and Java cannot change it meanwhile.
            return Ok(write(unsafe { std::slice::from_raw_parts_mut(out, wanted) }) as u32);
        }
        // `memcpy` is much faster between equal places in two cache lines.
        let skew = out.addr().wrapping_sub(longs.as_ptr().addr()) % LINE / 8;
        // SAFETY: any bytes are a `MaybeUninit`.
        let (_, chunk, _) = unsafe { longs[skew..][..CHUNK].align_to_mut::<MaybeUninit<T>>() };
        let (step, mut done) = (chunk.len(), 0);
        loop {
            let count = write(&mut chunk[..step.min(wanted - done)]);
            // SAFETY: the array is pinned, and has room for `wanted` values from `out`.
            unsafe { copy(&chunk[..count], out.add(done)) };
            done += count;
            if done == wanted || count < step {
                return Ok(done as u32);
            }
        }
    })
}

/// # Safety
/// `to` is aligned, and has room for `values`.
unsafe fn copy<T>(values: &[T], to: *mut T) {
    // SAFETY: the caller vouches for `to`, and ours is other memory than Java's.
    unsafe { to.copy_from_nonoverlapping(values.as_ptr(), values.len()) };
}
