//! A Java `ByteSource` as a source, through its `SourceAdapter`.
//!
//! The adapter is lent the addresses of our buffers for one call. It lets the host write to them
//! only through the natives here, and not once the call has returned.

use std::io;
use std::sync::{Arc, OnceLock};

use jni_sys::jvalue;

use super::convert::{Adapter, ByteBuffer, null};
use super::env::{Array, Env, Global};
use super::native::natives;
use crate::error::Result;
use crate::{ReadRequest, Source};

/// A Java request counts its bytes in an `int`.
const LARGEST_REQUEST: usize = 1 << 30;

pub(super) struct JavaSource {
    /// Weak, so that a source which refers to its reader cannot keep it from being collected. The
    /// natives that read are passed the adapter, which keeps it alive meanwhile.
    adapter: Global,
    /// Holds the adapter for an Arrow stream, which reads outside our natives.
    kept: OnceLock<Global>,
    size: u64,
}

impl JavaSource {
    pub(super) fn new(env: Env<'_>, adapter: Adapter<'_>, size: u64) -> Result<Arc<Self>> {
        Ok(Arc::new(Self {
            adapter: Global::weak(env, adapter.0.ok_or_else(null)?)?,
            kept: OnceLock::new(),
            size,
        }))
    }

    /// Keeps `adapter`, which is this source's, alive for as long as the source.
    pub(super) fn keep(&self, env: Env<'_>, adapter: Adapter<'_>) -> Result<()> {
        let strong = Global::strong(env, adapter.0.ok_or_else(null)?)?;
        self.kept.get_or_init(|| strong);
        Ok(())
    }
}

impl Source for JavaSource {
    fn size(&self) -> u64 {
        self.size
    }

    fn read(&self, requests: &mut [ReadRequest<'_>]) -> io::Result<()> {
        let mut ranges = Vec::with_capacity(3 * requests.len());
        for request in requests {
            let offsets = (request.offset..).step_by(LARGEST_REQUEST);
            for (part, offset) in request.buffer.chunks_mut(LARGEST_REQUEST).zip(offsets) {
                ranges.extend([offset, part.len() as u64, part.as_mut_ptr() as u64]);
            }
        }
        let failure = self.adapter.with(|env, adapter| {
            let l = env.new_longs(&ranges)?.raw();
            // SAFETY: the method takes a `long[]`, and returns a `byte[]` or null.
            let text = unsafe {
                let text = env.call(adapter, (c"readForRowsift", c"([J)[B"), &[jvalue { l }])?;
                text.map(|text| Array::<u8>::new(env, text))
            };
            text.map(|text| text.copy(0, text.len() as u32)).transpose()
        });
        match failure.map_err(io::Error::other)? {
            Some(text) => Err(io::Error::other(String::from_utf8_lossy(&text))),
            None => Ok(()),
        }
    }
}

natives!(
    fn request_put(
        _: Env<'_>,
        address: u64,
        bytes: Array<'_, u8>,
        offset: u32,
        length: u32,
    ) -> Result<()> {
        // SAFETY: `ReadRequest` stays inside a buffer that is on loan, and holds the loan's lock.
        unsafe { bytes.copy_to(offset, length, address as *mut u8) }
    }

    fn request_view(env: Env<'_>, address: u64, length: u32) -> Result<ByteBuffer> {
        // SAFETY: as above, and `ReadRequest` drops the view before it lets go of the lock.
        let view = unsafe { env.new_direct_buffer(address as *mut u8, length) }?;
        Ok(ByteBuffer(view.raw()))
    }
);
