//! A whole stream at once, by the `snap` crate, which allocates nothing and cannot stop early.

use snap::Error;

use super::progress::{CUT_SHORT, OUTSIDE, Progress, TOO_LONG};

pub(super) fn decompress(input: &[u8], out: &mut [u8]) -> Result<Progress, &'static str> {
    let written = match snap::raw::Decoder::new().decompress(input, out) {
        Ok(written) => written,
        // The caller sees that a stream is short, whichever kernel ran.
        Err(Error::HeaderMismatch { got_len, .. }) => got_len as usize,
        Err(Error::Literal { len, dst_len, .. }) if len > dst_len => return Err(TOO_LONG),
        Err(Error::CopyWrite { .. }) => return Err(TOO_LONG),
        Err(Error::Literal { .. } | Error::CopyRead { .. }) => return Err(CUT_SHORT),
        Err(Error::Offset { .. }) => return Err(OUTSIDE),
        Err(_) => return Err("its leading length is not valid"),
    };
    let read = input.len();
    Ok(Progress { read, written })
}
