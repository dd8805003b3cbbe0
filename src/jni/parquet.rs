//! The natives of `ParquetFile` and `ParquetReader`.

use std::sync::Arc;

use super::convert::{Adapter, Objects};
use super::env::{Array, Env};
use super::native::natives;
use super::source::JavaSource;
use super::{batch, options, schema};
use crate::error::{Error, Result};
use crate::memory::Charge;
use crate::{ArrowArrayStream, Batch, Counter, ParquetFile, ParquetReader, RowGroup, Selection};

/// What a Java `ParquetReader` points to.
pub(super) struct Reader {
    /// `None` once it has become `stream`.
    reader: Option<ParquetReader>,
    source: Option<Arc<JavaSource>>,
    /// Waits here while Java makes room for it.
    decoded: Option<Batch>,
    shape: Vec<u64>,
    /// The importer moves it out through its address, and leaves a released one.
    stream: Option<ArrowArrayStream>,
}

impl Reader {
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
    fn file_open_path(_: Env<'_>, path: Vec<u8>) -> Result<Box<ParquetFile>> {
        ParquetFile::open_path(utf8(&path)?).map(Box::new)
    }

    fn file_open_bytes(_: Env<'_>, bytes: Vec<u8>) -> Result<Box<ParquetFile>> {
        let _charge = Charge::new(bytes.len());
        ParquetFile::open_memory(FileBytes { bytes, _charge }).map(Box::new)
    }

    fn file_open_source(
        env: Env<'_>,
        adapter: Adapter<'_>,
        size: u64,
        footer: Option<Vec<u8>>,
    ) -> Result<Box<ParquetFile>> {
        let source = JavaSource::new(env, adapter, size)?;
        let file = match footer {
            Some(footer) => ParquetFile::open_with_footer(source, &footer),
            None => ParquetFile::open_source(source),
        };
        file.map(Box::new)
    }

    fn file_with_source(
        env: Env<'_>,
        file: &ParquetFile,
        adapter: Adapter<'_>,
        size: u64,
    ) -> Result<Box<ParquetFile>> {
        let source = JavaSource::new(env, adapter, size)?;
        file.with_source(source).map(Box::new)
    }

    fn file_rows(_: Env<'_>, file: &ParquetFile) -> Result<u64> {
        Ok(file.rows())
    }

    fn file_row_groups(_: Env<'_>, file: &ParquetFile) -> Result<Vec<u64>> {
        let numbers = |group: &RowGroup| [group.first_row, group.rows, group.offset, group.bytes];
        Ok(file.row_groups().iter().flat_map(numbers).collect())
    }

    fn file_schema(_: Env<'_>, file: &ParquetFile) -> Result<Vec<u8>> {
        Ok(schema::encode(file.fields()))
    }

    fn file_metadata(_: Env<'_>, file: &ParquetFile, key: Vec<u8>) -> Result<Option<Vec<u8>>> {
        Ok(file.metadata(utf8(&key)?).map(<[u8]>::to_vec))
    }

    /// A file that has a Java source is read through an adapter of this reader's own.
    fn reader_open(
        env: Env<'_>,
        file: &ParquetFile,
        adapter: Adapter<'_>,
        size: u64,
        include: Option<&Selection>,
        exclude: Option<&Selection>,
        calls: Vec<u8>,
    ) -> Result<Box<Reader>> {
        let options = options::replay(&calls)?;
        let source = adapter.0.map(|_| JavaSource::new(env, adapter, size));
        let source = source.transpose()?;
        let file = match &source {
            Some(source) => &file.with_source(source.clone())?,
            None => file,
        };
        Ok(Box::new(Reader {
            reader: Some(ParquetReader::open(file, include, exclude, &options)?),
            source,
            decoded: None,
            shape: Vec::new(),
            stream: None,
        }))
    }

    fn reader_schema(_: Env<'_>, reader: &mut Reader) -> Result<Vec<u8>> {
        Ok(schema::encode(reader.get()?.fields()))
    }

    fn reader_decode(
        _: Env<'_>,
        reader: &mut Reader,
        _adapter: Adapter<'_>,
        shape: Array<'_, u64>,
    ) -> Result<u32> {
        reader.check_delivered()?;
        let Some(decoded) = reader.get()?.next_batch()? else {
            return Ok(0);
        };
        let decoded = reader.decoded.insert(decoded);
        batch::shape(decoded, &mut reader.shape)?;
        shape.pinned(|shape| shape.copy_from_slice(&reader.shape))?;
        // Java asks for no more rows than an `int` holds.
        Ok(decoded.rows() as u32)
    }

    fn reader_copy(env: Env<'_>, reader: &mut Reader, arrays: Objects<'_>) -> Result<()> {
        if let Some(decoded) = &reader.decoded {
            // SAFETY: `BatchStorage` has sized the arrays by this batch's shape.
            unsafe { batch::copy(env, decoded, &arrays) }?;
        }
        reader.decoded = None;
        Ok(())
    }

    fn reader_skip(
        _: Env<'_>,
        reader: &mut Reader,
        _adapter: Adapter<'_>,
        rows: u64,
    ) -> Result<u64> {
        reader.check_delivered()?;
        reader.get()?.skip(rows)
    }

    fn reader_set_batch_size(_: Env<'_>, reader: &mut Reader, rows: u32) -> Result<()> {
        reader.get()?.set_batch_size(rows as usize)
    }

    fn reader_counter(_: Env<'_>, reader: &mut Reader, counter: u32) -> Result<u64> {
        Ok(reader.get()?.counter(Counter::from_code(counter)?))
    }

    fn reader_estimate(
        _: Env<'_>,
        reader: &mut Reader,
        _adapter: Adapter<'_>,
        counter: u32,
    ) -> Result<u64> {
        reader.get()?.estimate(Counter::from_code(counter)?)
    }

    fn reader_export(env: Env<'_>, reader: &mut Reader, adapter: Adapter<'_>) -> Result<u64> {
        reader.check_delivered()?;
        if let Some(source) = reader.source.take() {
            source.keep(env, adapter)?;
        }
        let stream = reader.reader.take().ok_or_else(exported)?.into_stream();
        Ok(std::ptr::from_mut(reader.stream.insert(stream)) as u64)
    }
);

fn utf8(bytes: &[u8]) -> Result<&str> {
    str::from_utf8(bytes).map_err(Error::invalid_argument)
}

fn exported() -> Error {
    Error::invalid_argument("the reader has become an Arrow stream")
}
