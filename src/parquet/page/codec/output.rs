//! What every codec is held to: its output fills the declared size, and no more.

use std::fmt::Display;
use std::io::Read;

use crate::error::{Error, Result};
use crate::parquet::format::Codec;

pub(super) const TOO_LONG: &str = "it is longer than its header says";

pub(super) fn check_size(written: usize, declared: usize) -> Result<()> {
    if written != declared {
        return Err(Error::corrupt(format_args!(
            "the page decompresses to {written} bytes, and its header says {declared}"
        )));
    }
    Ok(())
}

pub(super) fn failure(codec: Codec, why: impl Display) -> Error {
    Error::corrupt(format_args!("cannot decompress as {codec:?}: {why}"))
}

pub(super) fn read_to_end(codec: Codec, mut stream: impl Read, out: &mut [u8]) -> Result<usize> {
    let mut read = |out: &mut [u8]| stream.read(out).map_err(|why| failure(codec, why));
    let mut written = 0;
    while written < out.len() {
        match read(&mut out[written..])? {
            0 => return Ok(written),
            more => written += more,
        }
    }
    match read(&mut [0])? {
        0 => Ok(written),
        _ => Err(failure(codec, TOO_LONG)),
    }
}
