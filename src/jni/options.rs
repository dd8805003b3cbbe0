//! Reads the settings that Java's `ParquetOptions` encoded.

use crate::error::{Error, Result};
use crate::memory::headroom;
use crate::{Int96, ParquetOptions};

pub(super) fn decode(settings: &[u8]) -> Result<ParquetOptions> {
    // A projection is kept as many small strings and lists, in a list that doubles.
    headroom::check_if_large(settings.len().saturating_mul(16))?;
    let mut options = ParquetOptions::new();
    let mut settings = Settings(settings);
    while let Some(&setting) = settings.0.split_off_first() {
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
            _ => return Err(garbled()),
        };
    }
    Ok(options)
}

struct Settings<'a>(&'a [u8]);

impl<'a> Settings<'a> {
    fn number(&mut self) -> Result<u64> {
        let (&number, rest) = self.0.split_first_chunk().ok_or_else(garbled)?;
        self.0 = rest;
        Ok(u64::from_be_bytes(number))
    }

    fn name(&mut self) -> Result<&'a str> {
        let len = self.number()? as usize;
        let name = self.0.split_off(..len).ok_or_else(garbled)?;
        str::from_utf8(name).map_err(|_| garbled())
    }
}

fn garbled() -> Error {
    Error::internal("the encoded options are garbled")
}
