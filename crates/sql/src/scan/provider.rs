//! The tables that a query plans with.

use std::sync::{Arc, OnceLock};

use async_trait::async_trait;
use datafusion::arrow::array::{ArrayRef, LargeBinaryArray, RecordBatch};
use datafusion::arrow::datatypes::{DataType, Field, Schema, SchemaRef};
use datafusion::catalog::{Session, TableProvider};
use datafusion::common::{Result, internal_datafusion_err};
use datafusion::datasource::memory::MemorySourceConfig;
use datafusion::datasource::{DefaultTableSource, TableType};
use datafusion::logical_expr::TableScan;
use datafusion::physical_plan::ExecutionPlan;
use datafusion::prelude::Expr;
use serde::{Deserialize, Serialize};
use whyslow::engine::{Survey, Ticket, encode};
use whyslow_model::Wants;

use super::work::{Piece, positions, table_named};
use super::{ReadExec, Site, Subject, Work};
use crate::errors::carry;

/// The files behind all tables of one query.
#[derive(Debug, Serialize, Deserialize)]
pub struct Files {
    pieces: Vec<Piece>,
    wants: Wants,
    /// The most partitions to spread them over. Each reads one file at a time.
    partitions: usize,
    #[serde(skip)]
    site: Site,
}

impl Files {
    pub fn new(survey: &Survey, wants: Wants, partitions: usize, site: Site) -> Self {
        let pieces = survey.listed.iter().map(|file| Piece {
            position: file.position,
            ticket: Some(file.ticket.clone()),
            entries: file.entries.clone(),
        });
        Self { pieces: pieces.collect(), wants, partitions, site }
    }

    /// Files of which nothing is known yet, a partition each.
    pub fn unsurveyed(tickets: Vec<Ticket>) -> Self {
        let piece = |(position, ticket)| Piece { position, ticket: Some(ticket), entries: Vec::new() };
        let pieces = tickets.into_iter().enumerate().map(piece).collect();
        Self { pieces, wants: Wants::default(), partitions: usize::MAX, site: Site::Elsewhere }
    }

    /// The single piece of a table that only lists what was read.
    fn listing(&self, subject: &Subject) -> Option<Piece> {
        let Subject::Table(name) = subject else { return None };
        let mut entries: Vec<_> = self.pieces.iter().flat_map(|piece| piece.entries.clone()).collect();
        entries.sort_by_key(|entry| entry.number);
        Some(Piece { position: 0, ticket: None, entries: table_named(name).ok()?.listing(&entries)? })
    }
}

/// One subject over files that may be settled after planning.
#[derive(Debug)]
pub struct Provider {
    pub subject: Subject,
    schema: SchemaRef,
    files: Arc<OnceLock<Files>>,
}

impl Provider {
    pub fn new(subject: Subject, files: Arc<OnceLock<Files>>) -> Result<Self> {
        Ok(Self { schema: Arc::new(subject.schema().map_err(carry)?), subject, files })
    }

    /// The provider behind `scan`, if that reads one of our tables.
    pub fn of(scan: &TableScan) -> Option<&Self> {
        scan.source.downcast_ref::<DefaultTableSource>()?.table_provider.downcast_ref()
    }

    pub fn files(&self) -> Result<&Files> {
        self.files.get().ok_or_else(|| internal_datafusion_err!("a table was scanned before its survey"))
    }

    /// What readers must keep for these columns.
    pub fn wants(&self, projection: Option<&Vec<usize>>) -> Result<Wants> {
        let Subject::Table(name) = &self.subject else { return Ok(Wants::default()) };
        let table = table_named(name).map_err(carry)?;
        Ok(table.wants(&positions(table, &self.columns(projection))))
    }

    fn columns(&self, projection: Option<&Vec<usize>>) -> Vec<usize> {
        projection.cloned().unwrap_or_else(|| (0..self.schema.fields().len()).collect())
    }
}

#[async_trait]
impl TableProvider for Provider {
    fn schema(&self) -> SchemaRef {
        self.schema.clone()
    }

    fn table_type(&self) -> TableType {
        TableType::Base
    }

    async fn scan(
        &self,
        _state: &dyn Session,
        projection: Option<&Vec<usize>>,
        _filters: &[Expr],
        _limit: Option<usize>,
    ) -> Result<Arc<dyn ExecutionPlan>> {
        let files = self.files()?;
        let listing = files.listing(&self.subject).map(|piece| vec![piece]);
        let pieces = listing.as_ref().unwrap_or(&files.pieces);

        let schema = Arc::new(Schema::new(vec![Field::new("piece", DataType::LargeBinary, false)]));
        let count = files.partitions.min(pieces.len()).max(1);
        let mut partitions = vec![Vec::new(); count];
        for (position, piece) in pieces.iter().enumerate() {
            let row: ArrayRef = Arc::new(LargeBinaryArray::from_vec(vec![&encode(piece).map_err(carry)?]));
            partitions[position % count].push(RecordBatch::try_new(schema.clone(), vec![row])?);
        }
        let input = MemorySourceConfig::try_new_exec(&partitions, schema, None)?;
        let work = Work {
            subject: self.subject.clone(),
            columns: self.columns(projection),
            wants: files.wants.clone(),
        };
        Ok(Arc::new(ReadExec::new(input, work, files.site.clone())?))
    }
}
