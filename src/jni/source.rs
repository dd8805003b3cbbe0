//! A Java `ByteSource` as a source, through its `SourceAdapter`.
//!
//! The adapter is lent the addresses of our buffers for one call. It lets the host write to them
//! only through the natives here, and not once the call has returned.

use std::io;
use std::mem::{ManuallyDrop, take};
use std::sync::{Arc, OnceLock};

use jni::objects::{JByteArray, JByteBuffer, JObject};
use jni::refs::{Global, Weak};
use jni::{Env, jni_sig, jni_str};

use super::arrays::{copy_of, new_longs, room_for};
use super::call::Call;
use super::convert::Adapter;
use super::failure::Fallible;
use super::native::natives;
use super::raw;
use crate::error::Result;
use crate::{ReadRequest, Source};

/// A Java request counts its bytes in an `int`.
const LARGEST_REQUEST: usize = 1 << 30;

pub(super) struct JavaSource {
    /// Weak, so that a source which refers to its reader cannot keep it from being collected. The
    /// natives that read are passed the adapter, which keeps it alive meanwhile.
    adapter: Weak<JObject<'static>>,
    /// Holds the adapter for an Arrow stream, which reads outside our natives.
    kept: OnceLock<Global<JObject<'static>>>,
    size: u64,
    is_local: bool,
}

impl JavaSource {
    pub(super) fn new(
        call: &mut Call<'_>,
        adapter: Adapter<'_>,
        size: u64,
        is_local: bool,
    ) -> Result<Arc<Self>> {
        Ok(Arc::new(Self {
            adapter: call.with_env(|env, _| Ok(env.new_weak_ref(adapter.0)?))?,
            kept: OnceLock::new(),
            size,
            is_local,
        }))
    }

    /// Keeps `adapter`, which is this source's, alive for as long as the source.
    pub(super) fn keep(&self, call: &mut Call<'_>, adapter: Adapter<'_>) -> Result<()> {
        let strong = call.with_env(|env, _| Ok(env.new_global_ref(adapter.0)?))?;
        self.kept.get_or_init(|| strong);
        Ok(())
    }

    /// Has the adapter fill `ranges`, and returns its failure in words, if it has one.
    fn ask(&self, env: &mut Env<'_>, ranges: &[u64]) -> Fallible<Option<Vec<u8>>> {
        let adapter = env.new_local_ref(&self.adapter)?;
        let class = env.get_object_class(&adapter)?;
        let ranges = new_longs(env, &class, ranges)?;
        let (name, signature) = (jni_str!("readForRowsift"), jni_sig!("([J)[B"));
        let text = env.call_method(&adapter, name, signature, &[(&ranges).into()])?;
        // SAFETY: the method returns a `byte[]` or null.
        let text = unsafe { JByteArray::from_raw(env, text.l()?.into_raw()) };
        (!text.is_null()).then(|| copy_of(env, &text)).transpose()
    }
}

/// An Arrow stream may be released on any thread, which the references would attach in their own way.
impl Drop for JavaSource {
    fn drop(&mut self) {
        let mut references = ManuallyDrop::new(Some((take(&mut self.adapter), self.kept.take())));
        // A JVM that is shutting down attaches no thread, and then they no longer matter.
        let _ = raw::attached(|_| Ok(references.take().map(drop)));
    }
}

impl Source for JavaSource {
    fn size(&self) -> u64 {
        self.size
    }

    fn is_local(&self) -> bool {
        self.is_local
    }

    fn read(&self, requests: &mut [ReadRequest<'_>]) -> io::Result<()> {
        let parts = |request: &ReadRequest<'_>| request.buffer.len().div_ceil(LARGEST_REQUEST);
        let parts: usize = requests.iter().map(parts).sum();
        let mut ranges = room_for(3 * parts).map_err(io::Error::other)?;
        for request in requests {
            let offsets = (request.offset..).step_by(LARGEST_REQUEST);
            for (part, offset) in request.buffer.chunks_mut(LARGEST_REQUEST).zip(offsets) {
                ranges.extend([offset, part.len() as u64, part.as_mut_ptr() as u64]);
            }
        }
        let failure = raw::attached(|env| {
            // Outside our natives, nobody expects an exception that was not already pending.
            let unexpected = self.kept.get().is_some() && !env.exception_check();
            let failure = self.ask(env, &ranges);
            if failure.is_err() && unexpected {
                env.exception_clear();
            }
            failure
        });
        #[cfg(rowsift_inject_panics)]
        crate::panic::guard(|| Ok(())).expect("a source that arms a panic gets it in the read");
        match failure.map_err(|failure| io::Error::other(failure.0))? {
            Some(text) => Err(io::Error::other(String::from_utf8_lossy(&text))),
            None => Ok(()),
        }
    }
}

natives!(
    fn request_put(
        call: &mut Call<'_>,
        address: u64,
        bytes: JByteArray<'_>,
        offset: u32,
        length: u32,
    ) -> Result<()> {
        // SAFETY: `ReadRequest` stays inside a buffer that is on loan, and holds the loan's lock,
        // which Java needs to write there.
        let to = unsafe { std::slice::from_raw_parts_mut(address as *mut i8, length as usize) };
        call.with_env(|env, _| Ok(bytes.get_region(env, offset as i32, to)?))
    }

    fn request_view<'a>(call: &mut Call<'a>, address: u64, length: u32) -> Result<JByteBuffer<'a>> {
        // SAFETY: as above, and `ReadRequest` drops the view before it lets go of the lock.
        call.with_env(|env, _| unsafe { raw::direct_buffer(env, address as *mut u8, length) })
    }
);
