"""A Parquet file as a collection of documents, one a row."""

from collections.abc import Iterator
from functools import partial

import pyarrow
import pyarrow.parquet

from factloom.errors import InputError
from factloom.sources.document import Document, FieldNames, Skipped
from factloom.sources.failures import bad_record
from factloom.sources.limits import check_expansion
from factloom.sources.pieces import Piece, grouped
from factloom.sources.records import RecordReader, find_field, missing_text_field
from factloom.sources.streams import HEAD_BYTES, OpenFile, seekable

_ROWS_AT_ONCE = 128


def parquet_pieces(file: OpenFile, fields: FieldNames) -> Iterator[Piece]:
    first = 1
    for group, size in grouped(_record_batches(file, fields), lambda batch: batch.nbytes):
        yield partial(_read_rows, group, file.stored.name, first, fields), size
        first += sum(batch.num_rows for batch in group)


def _record_batches(file: OpenFile, fields: FieldNames) -> Iterator[pyarrow.RecordBatch]:
    name = file.stored.name
    try:
        # Buffered reading keeps memory flat even when the file is one huge row group.
        table = pyarrow.parquet.ParquetFile(
            seekable(file), buffer_size=HEAD_BYTES, pre_buffer=False
        )
        columns = table.schema_arrow.names
        if find_field(columns, fields.text) is None:
            raise InputError(f"{name}: {missing_text_field(columns, fields)}")
        groups = map(table.metadata.row_group, range(table.num_row_groups))
        check_expansion(sum(group.total_byte_size for group in groups), file.stored.size, name)
        unpacked = 0  # the stated size counts a repeated value once
        for batch in table.iter_batches(_ROWS_AT_ONCE, use_threads=False):
            unpacked += batch.nbytes
            check_expansion(unpacked, file.stored.size, name)
            yield batch
    except (pyarrow.ArrowException, OSError) as error:
        raise InputError(
            f"{name}: it is cut short, damaged, encrypted or not Parquet "
            f"({str(error).partition('. ')[0].strip()}). Write or copy the file again."
        ) from error


def _read_rows(
    batches: list[pyarrow.RecordBatch], file: str, first: int, fields: FieldNames
) -> Iterator[Document | Skipped]:
    reader = RecordReader(fields, file, "row")
    for batch in batches:
        try:
            records = batch.to_pylist()
        except (ValueError, OverflowError) as error:
            where = f"{reader.where(first)} to {first + batch.num_rows - 1}"
            yield bad_record(where, f"a value cannot be read ({error}). Store it as a string.")
        else:
            for number, record in enumerate(records, first):
                yield reader.read_unchecked(record, number)
        first += batch.num_rows
