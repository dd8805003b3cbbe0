//! Stored bytes straight to ranges, in one pass and with no copy.

use super::format::Format;
use super::keyed::Keyed;
use super::visit::visit;
use crate::error::Result;
use crate::kernel::{self, Output, Range, RangeWriter};

/// Writes a stored bitmap's exact, maximal ranges in ascending order, and returns how many it has.
///
/// If that is more than `out.len()`, `out` holds the first of them: so an empty `out` just checks
/// and counts. Anything in `out` past the count, or after a failure, is unspecified.
///
/// ```
/// use rowsift::{Format, Range, Selection, bitmap_to_ranges};
///
/// let bytes = Selection::from_positions(&[3, 4, 5, 9])?.serialize(Format::Roaring32)?;
/// let count = bitmap_to_ranges(&bytes, Format::Roaring32, &mut [])?;
/// let mut ranges = vec![Range::default(); count];
/// bitmap_to_ranges(&bytes, Format::Roaring32, &mut ranges)?;
/// assert_eq!(ranges, [Range { first: 3, last: 5 }, Range { first: 9, last: 9 }]);
/// # Ok::<(), rowsift::Error>(())
/// ```
///
/// # Errors
/// [`Corrupt`](crate::ErrorKind::Corrupt) if any part of the bitmap is damaged, whatever the room.
pub fn bitmap_to_ranges(bytes: &[u8], format: Format, out: &mut [Range]) -> Result<usize> {
    write_ranges(bytes, format, out.into())
}

/// [`bitmap_to_ranges`] into room that need not be initialized.
pub(crate) fn write_ranges(bytes: &[u8], format: Format, out: Output<'_, Range>) -> Result<usize> {
    let mut writer = RangeWriter::new(out);
    let mut tally = None;
    visit(
        bytes,
        format,
        #[inline(always)]
        |keyed| {
            let before = writer.push(keyed.key << 16, keyed.container, 0);
            if writer.is_full() {
                tally
                    .get_or_insert(Tally {
                        count: before,
                        continuing: None,
                    })
                    .add(keyed);
            }
            Ok(())
        },
    )?;
    Ok(tally.map_or(writer.len(), |tally| tally.count))
}

/// Counts ranges from the container that fills the output on. Until then, writing counts them.
struct Tally {
    count: usize,
    /// The key of a container that could continue the latest range.
    continuing: Option<u64>,
}

impl Tally {
    #[inline(never)]
    fn add(&mut self, Keyed { key, container, .. }: Keyed<'_>) {
        let joined = self.continuing == Some(key) && container.touches_start();
        let added = kernel::count_ranges(container) as usize - usize::from(joined);
        self.count = self.count.saturating_add(added);
        self.continuing = container.touches_end().then_some(key + 1);
    }
}
