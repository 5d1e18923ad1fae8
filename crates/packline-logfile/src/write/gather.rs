//! Gathering typed records straight into the columns of the next block.

use super::blocks::BlockWriter;
use packline_codec::Result;
use packline_columns::Builder;
use packline_frame::FrameWriter;
use packline_wire::varint;

impl BlockWriter {
    /// Has `push` add one record to the columns, and gives its number. One that no batch takes, or that is
    /// longer than a block, is left to `write`, which also has the error of one that cannot be encoded.
    #[inline]
    pub(super) fn gather(
        &mut self,
        push: impl Fn(&mut Builder<()>) -> Result<()>,
        write: impl FnOnce(&mut FrameWriter<Vec<u8>>) -> Result<()>,
    ) -> Result<u64> {
        let number = self.next_number()?;
        while push(&mut self.builder).is_ok() {
            let longest = self.block_len.min(self.config.max_frame_len());
            let len = self.builder.last_row_len().filter(|&len| len <= longest);
            let len = len.map(|len| len + varint::Encoded::new(len as u128).len());
            let total = len.map(|len| self.gathered_len + len).filter(|&it| it <= self.block_len);
            if let Some(total) = total.filter(|_| self.rows.get_ref().is_empty()) {
                (self.gathered_len, self.count) = (total, self.count + 1);
                return Ok(number);
            }
            self.builder.pop(len.is_none());
            if len.is_none() || self.count == 0 {
                break;
            }
            self.flush()?;
        }
        self.append_row(write)
    }
}
