//! A table as a Parquet file, a column at a time.

use std::fs::{self, File};
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use bytes::Bytes;
use parquet::basic::{Compression, Encoding, LogicalType, Repetition, Type as Physical, ZstdLevel};
use parquet::data_type::{ByteArray, ByteArrayType, DataType, DoubleType, Int64Type};
use parquet::errors::ParquetError;
use parquet::file::properties::{EnabledStatistics, WriterProperties};
use parquet::file::reader::{FileReader, RowGroupReader, SerializedFileReader};
use parquet::file::writer::{SerializedColumnWriter, SerializedFileWriter};
use parquet::schema::types::Type;
use whyslow_model::{Error, ErrorKind, Result};
use whyslow_stored::VERSION;

use super::ZSTD_LEVEL;
use super::tables::{Batch, Heading, Kind, Source, Table, Values};
use crate::input::Meter;

/// Rows in a row group, which is held in memory while it is written.
const GROUP_ROWS: usize = 1 << 16;

/// Writes the rows of `sources` to `file`. A table without rows is written only if `always`.
pub(super) fn write(
    file: &Path,
    table: &dyn Table,
    sources: &[Source<'_>],
    always: bool,
    meter: &Meter,
) -> Result<()> {
    let (positions, headings): (Vec<usize>, Vec<Heading>) =
        table.headings().into_iter().enumerate().filter(|(_, heading)| heading.is_stored).unzip();
    let open = || {
        fs::create_dir_all(file.parent().unwrap_or(file))?;
        let (schema, properties) = (schema(table.name(), &headings)?, properties(&headings)?);
        SerializedFileWriter::new(File::create(file)?, Arc::new(schema), Arc::new(properties))
    };
    let mut writer = always.then(open).transpose().map_err(failure)?;
    for source in sources {
        table.scan(source, &positions, GROUP_ROWS, &mut |batch| {
            let writer = match &mut writer {
                Some(writer) => writer,
                unopened => unopened.insert(open().map_err(failure)?),
            };
            meter.rows_written.fetch_add(batch.rows as u64, Relaxed);
            write_group(writer, batch).map_err(failure)?;
            meter.check()
        })?;
    }
    writer.map(SerializedFileWriter::close).transpose().map_err(failure)?;
    Ok(())
}

fn schema(name: &str, headings: &[Heading]) -> parquet::errors::Result<Type> {
    let field = |heading: &Heading| {
        let (physical, logical) = match heading.kind {
            Kind::Integer | Kind::Sequence => (Physical::INT64, None),
            Kind::Number => (Physical::DOUBLE, None),
            Kind::Text => (Physical::BYTE_ARRAY, Some(LogicalType::String)),
        };
        let field = Type::primitive_type_builder(heading.name, physical).with_logical_type(logical);
        field.with_repetition(Repetition::OPTIONAL).build().map(Arc::new)
    };
    Type::group_type_builder(name).with_fields(headings.iter().map(field).collect::<Result<_, _>>()?).build()
}

fn properties(headings: &[Heading]) -> parquet::errors::Result<WriterProperties> {
    let mut properties = WriterProperties::builder()
        .set_created_by(format!("whyslow dataset version {VERSION}"))
        .set_compression(Compression::ZSTD(ZstdLevel::try_new(ZSTD_LEVEL)?));
    for heading in headings.iter().filter(|heading| heading.kind == Kind::Sequence) {
        properties = properties
            .set_column_dictionary_enabled(heading.name.into(), false)
            .set_column_encoding(heading.name.into(), Encoding::DELTA_BINARY_PACKED);
    }
    // The least and greatest text of a row group are slow to find, and would hardly ever let a query skip it.
    for heading in headings.iter().filter(|heading| heading.kind == Kind::Text) {
        properties = properties.set_column_statistics_enabled(heading.name.into(), EnabledStatistics::None);
    }
    Ok(properties.build())
}

fn write_group(writer: &mut SerializedFileWriter<File>, batch: Batch) -> parquet::errors::Result<()> {
    fn write_present<T: DataType>(
        column: &mut SerializedColumnWriter<'_>,
        values: impl Iterator<Item = T::T>,
        present: &[bool],
    ) -> parquet::errors::Result<usize> {
        let levels: Vec<i16> = present.iter().map(|&present| present.into()).collect();
        let values: Vec<_> =
            values.zip(present).filter_map(|(value, present)| present.then_some(value)).collect();
        column.typed::<T>().write_batch(&values, Some(&levels), None)
    }

    let mut group = writer.next_row_group()?;
    for (values, present) in batch.columns {
        let mut column = group.next_column()?.expect("the schema has the batch's columns");
        match values {
            Values::Integers(values) => write_present::<Int64Type>(&mut column, values.into_iter(), &present),
            Values::Numbers(values) => write_present::<DoubleType>(&mut column, values.into_iter(), &present),
            Values::Texts { text, bounds } => {
                let text = Bytes::from(text);
                let values = bounds.windows(2).map(|ends| text.slice(ends[0] as usize..ends[1] as usize));
                write_present::<ByteArrayType>(&mut column, values.map(ByteArray::from), &present)
            }
        }?;
        column.close()?;
    }
    group.close().map(drop)
}

/// One row group of a file that [`write`] wrote.
pub(super) struct Group<'a>(Box<dyn RowGroupReader + 'a>);

impl Group<'_> {
    /// The column called `name`, with the default value for a null.
    pub fn column<T: DataType>(&self, name: &str) -> Result<Vec<T::T>> {
        let metadata = self.0.metadata();
        let position = metadata.columns().iter().position(|column| column.column_descr().name() == name);
        let reader =
            position.map(|position| self.0.get_column_reader(position)).transpose().map_err(failure)?;
        let mut reader = (reader.and_then(T::get_column_reader))
            .ok_or_else(|| Error::malformed(format!("the table of spans has no column '{name}'")))?;
        let (mut levels, mut values) = (Vec::new(), Vec::new());
        reader
            .read_records(metadata.num_rows() as usize, Some(&mut levels), None, &mut values)
            .map_err(failure)?;
        let mut values = values.into_iter();
        Ok(levels
            .iter()
            .map(|&level| (level > 0).then(|| values.next()).flatten().unwrap_or_default())
            .collect())
    }
}

/// Calls `take` with each row group of the Parquet file `bytes`.
pub(super) fn read(bytes: Vec<u8>, mut take: impl FnMut(Group<'_>) -> Result<()>) -> Result<()> {
    let file = SerializedFileReader::new(Bytes::from(bytes)).map_err(failure)?;
    (0..file.num_row_groups()).try_for_each(|group| take(Group(file.get_row_group(group).map_err(failure)?)))
}

fn failure(error: ParquetError) -> Error {
    match error {
        ParquetError::External(cause) => Error::new(ErrorKind::Io, cause),
        other => Error::malformed(other),
    }
}
