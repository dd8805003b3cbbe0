//! Reads the settings that Java's `ParquetOptions` encoded.

use super::encoded::{Encoded, garbled};
use crate::error::Result;
use crate::memory::headroom;
use crate::{Cache, Int96, MemoryBudget, ParquetOptions};

pub(super) fn decode(
    settings: &[u8],
    budget: Option<&MemoryBudget>,
    cache: Option<&Cache>,
) -> Result<ParquetOptions> {
    // A projection is kept as many small strings and lists, in a list that doubles.
    headroom::check_if_large(settings.len().saturating_mul(16))?;
    let mut options = ParquetOptions::new();
    if let Some(budget) = budget {
        options.memory_budget(budget);
    }
    if let Some(cache) = cache {
        options.cache(cache);
    }
    let mut settings = Encoded(settings);
    while let Some(setting) = settings.code() {
        let number = settings.number()?;
        let size = usize::try_from(number).unwrap_or(usize::MAX);
        // The constants of Java's `ParquetOptions`.
        match setting {
            0 => {
                let path: Result<Vec<_>> = (0..number).map(|_| settings.name()).collect();
                options.column(&path?)
            }
            1 => options.field_id(number as i32),
            2 => options.no_columns(),
            3 => options.batch_size(size),
            4 => options.position_column(settings.name()?),
            5 => options.limit(number),
            6 => options.split(number, settings.number()?),
            7 => options.int96(Int96::from_code(number as u32)?),
            8 => options.strings_as_binary(number != 0),
            9 => options.verify_checksums(number != 0),
            10 => options.read_ahead(size),
            11 => options.merge_gap(size),
            12 => options.memory_limit(size),
            13 => options.threads(size),
            14 => options.ignore_offset_index(number != 0),
            15 => options.dictionaries(number != 0),
            16 => options.string_views(number != 0),
            17 => options.restore_types(number != 0),
            _ => return Err(garbled()),
        };
    }
    Ok(options)
}
