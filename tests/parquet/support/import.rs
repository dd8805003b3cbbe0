//! Imports what rowsift exports into `arrow`, and checks all that a consumer may rely on.

use std::mem::transmute;

use arrow::array::{ArrayData, StructArray};
use arrow::datatypes::{DataType, Fields};
use arrow::ffi::{FFI_ArrowArray, FFI_ArrowSchema, from_ffi_and_data_type};
use rowsift::{ArrowArray, ArrowSchema, Batch};

/// The top-level fields of an exported schema.
pub fn fields(schema: ArrowSchema) -> Fields {
    // SAFETY: both types have the layout of the C Data Interface's `ArrowSchema`.
    let schema = unsafe { transmute::<ArrowSchema, FFI_ArrowSchema>(schema) };
    match DataType::try_from(&schema).expect("the schema is valid Arrow") {
        DataType::Struct(fields) => fields,
        other => panic!("the schema is a {other}, not a struct"),
    }
}

/// A batch as a fully validated array.
pub fn batch(batch: Batch, fields: &Fields) -> StructArray {
    let rows = batch.rows();
    assert_ne!(rows, 0, "a batch is never empty");
    let array = batch.into_arrow().expect("a batch can be exported");
    // SAFETY: both types have the layout of the C Data Interface's `ArrowArray`.
    let array = unsafe { transmute::<ArrowArray, FFI_ArrowArray>(array) };
    assert_eq!(array.len(), rows);
    assert_unsliced(&array);
    // SAFETY: `fields` is the schema of the reader that made the batch.
    let data = unsafe { from_ffi_and_data_type(array, DataType::Struct(fields.clone())) };
    let data = data.expect("the batch is valid Arrow");
    data.validate_full().expect("the batch is valid Arrow");
    assert_offsets_start_at_zero(&data);
    StructArray::from(data)
}

/// Arrow Java ignores an array's offset.
fn assert_unsliced(array: &FFI_ArrowArray) {
    assert_eq!(array.offset(), 0);
    assert!(array.null_count_opt().is_some(), "nulls are counted");
    (0..array.num_children()).for_each(|child| assert_unsliced(array.child(child)));
}

fn assert_offsets_start_at_zero(data: &ArrayData) {
    use DataType::{Binary, List, Map, Struct, Utf8};
    if matches!(data.data_type(), Utf8 | Binary | List(_) | Map(..)) {
        assert_eq!(data.buffer::<i32>(0)[0], 0);
    }
    for child in data.child_data() {
        let length = match data.data_type() {
            Struct(_) => data.len(),
            DataType::Dictionary(..) => child.len(),
            DataType::LargeList(_) => data.buffer::<i64>(0)[data.len()] as usize,
            DataType::FixedSizeList(_, size) => data.len() * *size as usize,
            _ => data.buffer::<i32>(0)[data.len()] as usize,
        };
        assert_eq!(child.len(), length, "a child holds no unused values");
        assert_offsets_start_at_zero(child);
    }
}
