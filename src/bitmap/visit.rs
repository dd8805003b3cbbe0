//! A parse whose error also says what else the bytes may be.

use super::format::Format;
use super::hint;
use super::keyed::Keyed;
use super::parse::parse;
use crate::error::{ErrorKind, Result};

/// Checks a whole bitmap. `visitor` takes each container, and may have seen some before damage is
/// found further on.
pub(crate) fn visit(
    bytes: &[u8],
    format: Format,
    mut visitor: impl FnMut(Keyed<'_>) -> Result<()>,
) -> Result<()> {
    parse(bytes, format, &mut visitor).map_err(|error| match error.kind() {
        ErrorKind::Corrupt => hint::explain(&error, bytes, format),
        _ => error,
    })
}
