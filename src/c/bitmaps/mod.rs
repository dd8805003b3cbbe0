//! Exports for stored bitmaps, selections and their readers.
