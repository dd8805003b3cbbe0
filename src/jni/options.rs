//! Replays the calls that Java's `ParquetOptions` recorded.

use crate::error::{Error, Result};
use crate::{Int96, ParquetOptions};

pub(super) fn replay(calls: &[u8]) -> Result<ParquetOptions> {
    let mut options = ParquetOptions::new();
    let mut calls = Calls(calls);
    while let Some(&setting) = calls.0.split_off_first() {
        let number = calls.number()?;
        let size = usize::try_from(number).unwrap_or(usize::MAX);
        // The ordinals of `ParquetOptions.Setting`.
        match setting {
            0 => {
                let path: Result<Vec<_>> = (0..number).map(|_| calls.name()).collect();
                options.column(&path?)
            }
            1 => options.field_id(number as i32),
            2 => options.no_columns(),
            3 => options.batch_size(size),
            4 => options.position_column(calls.name()?),
            5 => options.limit(number),
            6 => options.split(number, calls.number()?),
            7 => options.int96(Int96::from_code(number as u32)?),
            8 => options.strings_as_binary(number != 0),
            9 => options.verify_checksums(number != 0),
            10 => options.read_ahead(size),
            11 => options.merge_gap(size),
            12 => options.memory_limit(size),
            13 => options.threads(size),
            _ => return Err(garbled()),
        };
    }
    Ok(options)
}

struct Calls<'a>(&'a [u8]);

impl<'a> Calls<'a> {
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
    Error::invalid_argument("the options were changed by two threads at once")
}
