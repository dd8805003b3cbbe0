//! The natives of `ParquetFile` and `ParquetReader`.

use std::path::Path;
use std::sync::Arc;

use jni::objects::{JByteArray, JLongArray, JObjectArray};

use super::arrays::{new_bytes, room_for};
use super::call::Call;
use super::convert::Adapter;
use super::native::natives;
use super::source::JavaSource;
use super::{batch, filter, options, schema};
use crate::error::{Error, Result};
use crate::memory::Charge;
use crate::{
    ArrowArrayStream, Batch, Cache, Counter, MemoryBudget, ParquetFile, ParquetReader, Precision,
    RowGroup, Selection,
};

/// What a Java `ParquetReader` points to.
pub(super) struct JavaReader {
    /// `None` once it has become `stream`.
    reader: Option<ParquetReader>,
    source: Option<Arc<JavaSource>>,
    /// Waits here while Java makes room for it.
    decoded: Option<Batch>,
    shape: Vec<u64>,
    sent: batch::Sent,
    /// The importer moves it out through its address, and leaves a released one.
    stream: Option<ArrowArrayStream>,
}

impl JavaReader {
    fn get(&mut self) -> Result<&mut ParquetReader> {
        self.reader.as_mut().ok_or_else(exported)
    }

    /// Going on past a batch that never reached Java would lose its rows without a word.
    fn check_delivered(&self) -> Result<()> {
        match self.decoded {
            Some(_) => Err(Error::limit_exceeded(
                "an earlier batch did not fit the Java heap, so the reader cannot go on",
            )),
            None => Ok(()),
        }
    }
}

/// A copy of a Java array that holds a whole file.
struct FileBytes {
    bytes: Vec<u8>,
    _charge: Charge,
}

impl AsRef<[u8]> for FileBytes {
    fn as_ref(&self) -> &[u8] {
        &self.bytes
    }
}

natives!(
    fn file_open_path(_: &mut Call<'_>, path: Vec<u8>) -> Result<Box<ParquetFile>> {
        ParquetFile::open_path(system_path(&path)?).map(Box::new)
    }

    fn file_open_bytes(_: &mut Call<'_>, bytes: Vec<u8>) -> Result<Box<ParquetFile>> {
        let _charge = Charge::new(bytes.len());
        ParquetFile::open_memory(FileBytes { bytes, _charge }).map(Box::new)
    }

    fn file_open_source(
        call: &mut Call<'_>,
        adapter: Adapter<'_>,
        size: u64,
        is_local: bool,
        footer: Option<Vec<u8>>,
    ) -> Result<Box<ParquetFile>> {
        let source = JavaSource::new(call, adapter, size, is_local)?;
        let file = match footer {
            Some(footer) => ParquetFile::open_with_footer(source, &footer),
            None => ParquetFile::open_source(source),
        };
        file.map(Box::new)
    }

    fn file_with_source(
        call: &mut Call<'_>,
        file: &ParquetFile,
        adapter: Adapter<'_>,
        size: u64,
        is_local: bool,
    ) -> Result<Box<ParquetFile>> {
        let source = JavaSource::new(call, adapter, size, is_local)?;
        file.with_source(source).map(Box::new)
    }

    fn file_with_identity(
        _: &mut Call<'_>,
        file: &ParquetFile,
        identity: Vec<u8>,
    ) -> Result<Box<ParquetFile>> {
        file.with_identity(&identity).map(Box::new)
    }

    #[allow(clippy::too_many_arguments)]
    fn file_select(
        call: &mut Call<'_>,
        file: &ParquetFile,
        adapter: Adapter<'_>,
        size: u64,
        is_local: bool,
        include: Option<&Selection>,
        exclude: Option<&Selection>,
        encoded_filter: Vec<u8>,
        settings: Vec<u8>,
        budget: Option<&MemoryBudget>,
        cache: Option<&Cache>,
        precision: u32,
    ) -> Result<Box<Selection>> {
        let (filter, precision) = (
            filter::decode(&encoded_filter)?,
            Precision::from_code(precision)?,
        );
        let options = options::decode(&settings, budget, cache)?;
        let (file, _) = through(call, file, adapter, size, is_local)?;
        file.select(&filter, include, exclude, &options, precision)
            .map(Box::new)
    }

    fn file_rows(_: &mut Call<'_>, file: &ParquetFile) -> Result<u64> {
        Ok(file.rows())
    }

    fn file_row_groups(_: &mut Call<'_>, file: &ParquetFile) -> Result<Vec<u64>> {
        let numbers = |group: &RowGroup| [group.first_row, group.rows, group.offset, group.bytes];
        let mut all = room_for(4 * file.row_groups().len())?;
        all.extend(file.row_groups().iter().flat_map(numbers));
        Ok(all)
    }

    fn file_schema(_: &mut Call<'_>, file: &ParquetFile) -> Result<Vec<u8>> {
        schema::encode(file.fields())
    }

    fn file_metadata<'a>(
        call: &mut Call<'a>,
        file: &ParquetFile,
        key: Vec<u8>,
    ) -> Result<Option<JByteArray<'a>>> {
        let copy = |value| call.with_env(|env, class| new_bytes(env, class, value));
        file.metadata(utf8(&key)?).map(copy).transpose()
    }

    /// With `positions`, it takes those rows.
    #[allow(clippy::too_many_arguments)]
    fn reader_open(
        call: &mut Call<'_>,
        file: &ParquetFile,
        adapter: Adapter<'_>,
        size: u64,
        is_local: bool,
        include: Option<&Selection>,
        exclude: Option<&Selection>,
        positions: Option<Vec<u64>>,
        settings: Vec<u8>,
        budget: Option<&MemoryBudget>,
        cache: Option<&Cache>,
    ) -> Result<Box<JavaReader>> {
        let options = options::decode(&settings, budget, cache)?;
        let (file, source) = through(call, file, adapter, size, is_local)?;
        Ok(Box::new(JavaReader {
            reader: Some(match positions {
                Some(positions) => ParquetReader::open_take(&file, &positions, &options)?,
                None => ParquetReader::open(&file, include, exclude, &options)?,
            }),
            source,
            decoded: None,
            shape: Vec::new(),
            sent: batch::Sent::default(),
            stream: None,
        }))
    }

    fn reader_schema(_: &mut Call<'_>, reader: &mut JavaReader) -> Result<Vec<u8>> {
        schema::encode(reader.get()?.fields())
    }

    fn reader_decode(
        call: &mut Call<'_>,
        reader: &mut JavaReader,
        _adapter: Adapter<'_>,
        shape: JLongArray<'_>,
    ) -> Result<u32> {
        reader.check_delivered()?;
        let Some(decoded) = reader.get()?.next_batch()? else {
            return Ok(0);
        };
        let decoded = reader.decoded.insert(decoded);
        batch::shape(decoded, &reader.sent, &mut reader.shape)?;
        call.with_env(|env, _| {
            Ok(shape.set_region(env, 0, bytemuck::cast_slice(&reader.shape))?)
        })?;
        // Java asks for no more rows than an `int` holds.
        Ok(decoded.rows() as u32)
    }

    fn reader_copy(
        call: &mut Call<'_>,
        reader: &mut JavaReader,
        arrays: JObjectArray<'_>,
    ) -> Result<()> {
        if let (Some(decoded), Some(open)) = (&reader.decoded, &reader.reader) {
            let sent = &mut reader.sent;
            // SAFETY: `BatchStorage` has prepared the arrays for this reader's fields.
            call.with_env(|env, _| unsafe {
                batch::copy(env, decoded, open.fields(), sent, &arrays)
            })?;
        }
        reader.decoded = None;
        Ok(())
    }

    fn reader_skip(
        _: &mut Call<'_>,
        reader: &mut JavaReader,
        _adapter: Adapter<'_>,
        rows: u64,
    ) -> Result<u64> {
        reader.check_delivered()?;
        reader.get()?.skip(rows)
    }

    fn reader_set_batch_size(_: &mut Call<'_>, reader: &mut JavaReader, rows: u32) -> Result<()> {
        reader.get()?.set_batch_size(rows as usize)
    }

    fn reader_counter(_: &mut Call<'_>, reader: &mut JavaReader, counter: u32) -> Result<u64> {
        Ok(reader.get()?.counter(Counter::from_code(counter)?))
    }

    fn reader_estimate(
        _: &mut Call<'_>,
        reader: &mut JavaReader,
        _adapter: Adapter<'_>,
        counter: u32,
    ) -> Result<u64> {
        reader.get()?.estimate(Counter::from_code(counter)?)
    }

    fn reader_export(
        call: &mut Call<'_>,
        reader: &mut JavaReader,
        adapter: Adapter<'_>,
    ) -> Result<u64> {
        reader.check_delivered()?;
        if let Some(source) = reader.source.take() {
            source.keep(call, adapter)?;
        }
        let stream = reader.reader.take().ok_or_else(exported)?.into_stream();
        Ok(std::ptr::from_mut(reader.stream.insert(stream)) as u64)
    }
);

/// A file that has a Java source is read through an adapter that belongs to one reader or call.
fn through(
    call: &mut Call<'_>,
    file: &ParquetFile,
    adapter: Adapter<'_>,
    size: u64,
    is_local: bool,
) -> Result<(ParquetFile, Option<Arc<JavaSource>>)> {
    if adapter.0.is_null() {
        return Ok((file.clone(), None));
    }
    let source = JavaSource::new(call, adapter, size, is_local)?;
    Ok((file.with_source(source.clone())?, Some(source)))
}

/// A name on Unix is any bytes.
#[cfg(unix)]
fn system_path(bytes: &[u8]) -> Result<&Path> {
    use std::os::unix::ffi::OsStrExt;

    Ok(Path::new(std::ffi::OsStr::from_bytes(bytes)))
}

#[cfg(not(unix))]
fn system_path(bytes: &[u8]) -> Result<&Path> {
    utf8(bytes).map(Path::new)
}

fn utf8(bytes: &[u8]) -> Result<&str> {
    str::from_utf8(bytes).map_err(Error::invalid_argument)
}

fn exported() -> Error {
    Error::invalid_argument("the reader has become an Arrow stream")
}
