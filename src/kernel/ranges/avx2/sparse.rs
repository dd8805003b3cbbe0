//! Packs a pass in which many bytes are empty: the marked bytes are moved together, each with its
//! place, and then taken eight at a time.

use std::arch::x86_64::*;
use std::mem::MaybeUninit;

use crate::kernel::bit_indexes::indexes_of;
use crate::kernel::features::Avx2;
use crate::kernel::ranges::packed::{InPage, Marks, PASS, Packed, Words};
use crate::kernel::ranges::steps::Steps;

/// The marked bytes, and the index of each one's lowest bit. Zeros complete the last eight.
struct Kept {
    bytes: Words,
    places: [MaybeUninit<[u16; 8]>; PASS + 1],
}

/// As [`Steps::pack_marked`].
#[inline(always)]
pub(super) fn pack(
    steps: Avx2,
    packed: &mut Packed<'_>,
    words: &Words,
    marks: &Marks,
    enough: usize,
) {
    let InPage(kept) = &mut InPage(Kept {
        bytes: [[0; 8]; _],
        places: [MaybeUninit::uninit(); _],
    });
    let len = keep_marked(steps, words, marks, kept);
    packed.for_words(
        &kept.bytes,
        len.div_ceil(8),
        enough,
        #[inline(always)]
        |packed, at, bytes| {
            // SAFETY: `steps` proves the instructions. The places are initialized as far as the
            // bytes go. There is room for 64 values, and each byte adds at most eight.
            unsafe {
                let places = bytemuck::cast(kept.places[at].assume_init());
                if !push_two_bits_each(steps, packed, bytes, places) {
                    for (lane, byte) in (0..).zip(bytes.to_le_bytes()) {
                        let place = _mm_shuffle_epi8(places, _mm_set1_epi16(0x100 + 0x202 * lane));
                        steps.pack_byte(packed, byte, place);
                    }
                }
            }
        },
    );
}

/// Returns how many bytes are marked.
#[inline(always)]
fn keep_marked(steps: Avx2, words: &Words, marks: &Marks, kept: &mut Kept) -> usize {
    let to_bytes = kept.bytes.as_mut_ptr().cast::<u8>();
    let to_places = kept.places.as_mut_ptr().cast::<u16>();
    let (mut len, mut ahead) = (0, marks[0]);
    // SAFETY: `steps` proves the instructions. Each of `PASS` words adds at most eight to `len`, a
    // store takes eight from there, and both lists have room for `PASS + 1` eights.
    unsafe {
        let mut offsets = _mm_setzero_si128();
        for (words, &next) in words.as_chunks::<8>().0.iter().zip(&marks[1..]) {
            let marks = std::mem::replace(&mut ahead, next).to_le_bytes();
            for (word, marks) in words.iter().zip(marks) {
                let order = indexes_of(marks);
                let word = _mm_loadl_epi64(word.as_ptr().cast());
                let bytes = _mm_shuffle_epi8(word, _mm_packus_epi16(order, order));
                _mm_storel_epi64(to_bytes.add(len).cast(), bytes);
                let places = _mm_add_epi16(_mm_slli_epi16::<3>(order), offsets);
                _mm_storeu_si128(to_places.add(len).cast(), places);
                offsets = _mm_add_epi16(offsets, _mm_set1_epi16(64));
                len += steps.ones(marks);
            }
        }
        _mm_storel_epi64(to_bytes.add(len).cast(), _mm_setzero_si128());
        _mm_storeu_si128(to_places.add(len).cast(), _mm_setzero_si128());
    }
    len
}

/// Appends the bits of eight bytes in two stores, unless one has more than two bits. Where rows
/// come in clusters, few have.
///
/// # Safety
/// There is room for 16 more values.
#[inline(always)]
unsafe fn push_two_bits_each(
    steps: Avx2,
    packed: &mut Packed<'_>,
    bytes: u64,
    places: __m128i,
) -> bool {
    // SAFETY: `steps` proves the instructions, and the caller the room.
    unsafe {
        let less_one = _mm_set1_epi8(-1);
        let bytes = _mm_cvtsi64_si128(bytes.cast_signed());
        let higher = _mm_and_si128(bytes, _mm_add_epi8(bytes, less_one));
        if _mm_testz_si128(higher, _mm_add_epi8(higher, less_one)) == 0 {
            return false;
        }
        // Each byte becomes two, with a bit or none in each.
        let bits = _mm_unpacklo_epi8(_mm_xor_si128(bytes, higher), higher);
        let present = !_mm_movemask_epi8(_mm_cmpeq_epi8(bits, _mm_setzero_si128()));
        let in_low_half = _mm_setr_epi8(0, 0, 1, 0, 2, 0, 0, 0, 3, 0, 0, 0, 0, 0, 0, 0);
        let in_high_half = _mm_setr_epi8(0, 4, 5, 0, 6, 0, 0, 0, 7, 0, 0, 0, 0, 0, 0, 0);
        let high_halves = _mm_and_si128(_mm_srli_epi16::<4>(bits), _mm_set1_epi8(0x0f));
        let indexes = _mm_or_si128(
            _mm_shuffle_epi8(in_low_half, bits),
            _mm_shuffle_epi8(in_high_half, high_halves),
        );
        let places = _mm256_set_m128i(
            _mm_unpackhi_epi16(places, places),
            _mm_unpacklo_epi16(places, places),
        );
        let values = _mm256_add_epi16(_mm256_cvtepu8_epi16(indexes), places);

        let [low, high] = (present as u16).to_le_bytes();
        let lanes = _mm256_set_m128i(indexes_of(high), indexes_of(low));
        let order = _mm256_mullo_epi16(lanes, _mm256_set1_epi16(0x202));
        let order = _mm256_add_epi16(order, _mm256_set1_epi16(0x100));
        let values = _mm256_shuffle_epi8(values, order);
        packed.push(
            steps.values(_mm256_castsi256_si128(values)),
            steps.ones(low),
        );
        packed.push(
            steps.values(_mm256_extracti128_si256::<1>(values)),
            steps.ones(high),
        );
    }
    true
}
