//! Finding the schemas of a log's blocks.

use super::block::Block;
use super::blocks::BlockReader;
use super::search::Located;
use crate::format::{for_schemas, kind};
use crate::schema::StoredSchema;
use packline_codec::Result;
use packline_reflect::Schema;
use std::collections::BTreeSet;
use std::sync::Arc;

impl BlockReader {
    /// Each schema that the log was made with or has records of, in the order of their first
    /// use. It needs no scan, and leaves out those that are lost or cannot be read.
    pub fn schemas(&mut self) -> Result<Vec<Arc<Schema>>> {
        let schemas = self.schemas_up_to(self.last.clone())?;
        Ok(schemas.iter().filter_map(|it| it.get().ok().cloned()).collect())
    }

    /// The distinct schemas in the chain that ends at `block`.
    pub(crate) fn schemas_up_to(&mut self, block: Option<Located>) -> Result<Vec<StoredSchema>> {
        let (mut chain, mut block, mut later) = (Vec::new(), block, u64::MAX);
        while let Some(user) = block {
            // Where bytes were taken out of the file, a schema's blocks lie before its offset.
            if user.head.schema < later {
                later = user.head.schema;
                chain.push(self.look_up_schema(&user)?);
            }
            block = self.search.last_intact(later.min(user.range.start))?;
        }
        let mut seen = BTreeSet::new();
        chain.reverse();
        chain.retain(|schema| !schema.is_unknown() && seen.insert(schema.text.clone()));
        Ok(chain)
    }

    pub(crate) fn look_up_schema(&mut self, user: &Located) -> Result<StoredSchema> {
        let offset = user.head.schema;
        let end = user.range.start + 1;
        let mut found = self.search.first_intact(offset.min(user.range.start)..end)?;
        // Bytes that were put into the file have moved it on, and bytes that were taken out, back.
        while let Some(earlier) = found.take_if(|it| it.head.schema < offset) {
            found = self.search.first_intact(earlier.range.end..end)?;
        }
        let first_user = found.clone();
        while let Some(block) = found.filter(|it| it.head.schema == offset) {
            if block.head.kind == kind::SCHEMA {
                return self.read_schema(block);
            }
            found = self.search.last_intact(block.range.start)?;
        }
        self.later_copy(first_user, offset)
    }

    /// The first copy of the schema at `offset` among the blocks that have it, from `block` on.
    pub(super) fn later_copy(
        &mut self,
        mut block: Option<Located>,
        offset: u64,
    ) -> Result<StoredSchema> {
        while let Some(user) = block.filter(|it| it.head.schema == offset && offset > 0) {
            if user.head.kind == kind::SCHEMA {
                return self.read_schema(user);
            }
            block = self.search.first_intact(user.range.end..u64::MAX)?;
        }
        Ok(StoredSchema::default())
    }

    pub(super) fn read_schema(&mut self, block: Located) -> Result<StoredSchema> {
        let (known, body) = (&self.schema.1, self.search.body(&block)?);
        let config = for_schemas(&self.config);
        Ok(match Block::new((block, body), known, config, &mut self.scratch).decompress() {
            Ok(text) if !text.is_empty() && *text == *known.text => known.clone(),
            Ok(text) => StoredSchema::parse(text),
            Err(cause) => StoredSchema::refused(&cause),
        })
    }
}
