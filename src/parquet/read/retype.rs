//! Gives a read's fields the types that its options ask for.

use super::options::{Int96, ParquetOptions};
use crate::columnar::{DataType, Field, Layout, Meaning, Physical, TimeUnit};
use crate::error::{Error, Result};

pub(super) fn is_retyped(options: &ParquetOptions) -> bool {
    options.strings_as_binary
        || options.dictionaries
        || options.string_views
        || options.int96 != Int96::Nanos
}

/// Returns whether any type changed. It recurses once for each level.
pub(super) fn retype(fields: &mut [Field], options: &ParquetOptions) -> bool {
    let mut any_changed = false;
    for field in fields {
        if retype(field.children_mut(), options) || retype_leaf(field, options) {
            // JSON is an extension of any layout of strings.
            let is_text = matches!(field.data_type, DataType::Utf8) && !field.is_coded();
            if !(is_text
                && field
                    .stored
                    .is_some_and(|stored| stored.meaning == Meaning::Json))
            {
                field.forget_extension();
            }
            any_changed = true;
        }
    }
    any_changed
}

fn retype_leaf(field: &mut Field, options: &ParquetOptions) -> bool {
    let Some(stored) = &mut field.stored else {
        return false;
    };
    let timestamp = |unit| DataType::Timestamp { unit, utc: false };
    field.data_type = match (&field.data_type, stored.physical, options.int96) {
        (text @ (DataType::Utf8 | DataType::Binary), ..) => {
            let loses_text = options.strings_as_binary && matches!(text, DataType::Utf8);
            if loses_text {
                field.data_type = DataType::Binary;
            }
            let is_laid_out = options.dictionaries || options.string_views;
            if is_laid_out {
                stored.is_coded = options.dictionaries;
            }
            if is_laid_out && !options.dictionaries {
                field.form_mut().layout = Layout::View;
            }
            return loses_text || is_laid_out;
        }
        (DataType::Null, ..) => return false,
        (_, Physical::Int96, Int96::Micros) => timestamp(TimeUnit::Micros),
        (_, Physical::Int96, Int96::Millis) => timestamp(TimeUnit::Millis),
        (_, Physical::Int96, Int96::Raw) => DataType::FixedBinary(12),
        _ => return false,
    };
    true
}

/// Refuses a field whose written type Arrow cannot hold. It recurses once for each level.
pub(super) fn check_restored(field: &Field) -> Result<()> {
    if field
        .stored
        .is_some_and(|stored| stored.meaning == Meaning::WideDecimal)
    {
        return Err(Error::unsupported(format_args!(
            "the decimal `{}` has more than the 76 digits that Arrow holds; it can be read as bytes \
             without restoring types",
            field.name
        )));
    }
    field.children().iter().try_for_each(check_restored)
}
