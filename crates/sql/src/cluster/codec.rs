//! Our tables, scans and functions in the plans that a cluster's processes send one another.

use std::sync::{Arc, OnceLock};

use ballista_core::serde::{BallistaLogicalExtensionCodec, BallistaPhysicalExtensionCodec};
use datafusion::arrow::datatypes::SchemaRef;
use datafusion::catalog::TableProvider;
use datafusion::common::{Result, TableReference, not_impl_err};
use datafusion::execution::TaskContext;
use datafusion::logical_expr::{Extension, LogicalPlan, ScalarUDF};
use datafusion::physical_plan::ExecutionPlan;
use datafusion_proto::logical_plan::LogicalExtensionCodec;
use datafusion_proto::physical_plan::{PhysicalExtensionCodec, PhysicalProtoConverterExtension};
use serde::Serialize;
use serde::de::DeserializeOwned;
use whyslow::Error;
use whyslow::engine::{VERSION, decode, encode};

use crate::errors::carry;
use crate::functions;
use crate::scan::{Files, Provider, ReadExec, Site};

/// Starts our nodes. No protobuf message, such as those of Ballista's own nodes, starts with a zero.
const MARK: &[u8] = b"\0whyslow";

/// Ballista's codecs, and our nodes beside theirs.
#[derive(Debug)]
pub struct Codec {
    site: Site,
    logical: BallistaLogicalExtensionCodec,
    physical: BallistaPhysicalExtensionCodec,
}

impl Codec {
    pub fn new(site: Site) -> Self {
        Self { site, logical: Default::default(), physical: Default::default() }
    }
}

impl LogicalExtensionCodec for Codec {
    fn try_decode(&self, bytes: &[u8], inputs: &[LogicalPlan], context: &TaskContext) -> Result<Extension> {
        self.logical.try_decode(bytes, inputs, context)
    }

    fn try_encode(&self, node: &Extension, out: &mut Vec<u8>) -> Result<()> {
        self.logical.try_encode(node, out)
    }

    fn try_decode_table_provider(
        &self,
        bytes: &[u8],
        _: &TableReference,
        _: SchemaRef,
        _: &TaskContext,
    ) -> Result<Arc<dyn TableProvider>> {
        let (subject, files): (_, Files) = take(bytes)?;
        Ok(Arc::new(Provider::new(subject, Arc::new(OnceLock::from(files)))?))
    }

    fn try_encode_table_provider(
        &self,
        name: &TableReference,
        node: Arc<dyn TableProvider>,
        out: &mut Vec<u8>,
    ) -> Result<()> {
        match node.downcast_ref::<Provider>() {
            Some(provider) => put(&(&provider.subject, provider.files()?), out),
            None => not_impl_err!("the table {name} cannot be sent to a cluster"),
        }
    }

    fn try_decode_udf(&self, name: &str, _: &[u8]) -> Result<Arc<ScalarUDF>> {
        function(name)
    }
}

impl PhysicalExtensionCodec for Codec {
    fn try_decode(
        &self,
        bytes: &[u8],
        inputs: &[Arc<dyn ExecutionPlan>],
        context: &TaskContext,
        converter: &dyn PhysicalProtoConverterExtension,
    ) -> Result<Arc<dyn ExecutionPlan>> {
        match inputs {
            [input] if bytes.starts_with(MARK) => {
                Ok(Arc::new(ReadExec::new(input.clone(), take(bytes)?, self.site.clone())?))
            }
            _ => self.physical.try_decode(bytes, inputs, context, converter),
        }
    }

    fn try_encode(
        &self,
        node: Arc<dyn ExecutionPlan>,
        out: &mut Vec<u8>,
        converter: &dyn PhysicalProtoConverterExtension,
    ) -> Result<()> {
        match node.downcast_ref::<ReadExec>() {
            Some(read) => put(&read.work, out),
            None => self.physical.try_encode(node, out, converter),
        }
    }

    fn try_decode_udf(&self, name: &str, _: &[u8]) -> Result<Arc<ScalarUDF>> {
        function(name)
    }
}

fn function(name: &str) -> Result<Arc<ScalarUDF>> {
    let arg = functions::arg();
    if arg.name() == name { Ok(Arc::new(arg)) } else { not_impl_err!("the cluster has no function {name}") }
}

fn put(value: &impl Serialize, out: &mut Vec<u8>) -> Result<()> {
    out.extend(MARK);
    out.extend(encode(&(VERSION, value)).map_err(carry)?);
    Ok(())
}

fn take<T: DeserializeOwned>(bytes: &[u8]) -> Result<T> {
    let bytes = bytes.strip_prefix(MARK).unwrap_or_default();
    let version: String = decode(bytes).map_err(carry)?;
    if version != VERSION {
        let message =
            format!("a process of the cluster has version {VERSION}, and was sent work by version {version}");
        return Err(carry(Error::usage(message)));
    }
    decode(bytes).map(|(_, value): (String, T)| value).map_err(carry)
}
