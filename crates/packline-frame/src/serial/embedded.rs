//! Sending and receiving through the traits of `embedded-io` and `embedded-io-async`.

use super::link_error::LinkError;
use super::receiver::Receiver;
use super::sender::Sender;
use packline_codec::{Deserialize, Serialize};

impl Sender {
    /// Writes the frame of `value` to `link`, as [`encode_to`](super::encode_to) does. It does not flush.
    #[cfg(feature = "embedded-io")]
    pub fn write<T: Serialize + ?Sized, W: embedded_io::Write>(
        &self,
        value: &T,
        link: &mut W,
    ) -> Result<(), LinkError<W::Error>> {
        self.encode_to(value, |bytes| link.write_all(bytes))
    }

    /// Makes the frame of `value` in `buffer`, since encoding cannot wait, and writes it to `link`.
    /// It does not flush. If it is cancelled, a receiver loses this frame and the next.
    #[cfg(feature = "embedded-io-async")]
    pub async fn write_async<T: Serialize + ?Sized, W: embedded_io_async::Write>(
        &self,
        value: &T,
        buffer: &mut [u8],
        link: &mut W,
    ) -> Result<(), LinkError<W::Error>> {
        let len = self.encode(value, buffer)?;
        link.write_all(&buffer[..len]).await.map_err(LinkError::Link)
    }
}

impl<const N: usize> Receiver<N> {
    /// Waits for the next value, or gives `None` if `link` ends between frames.
    ///
    /// It reads a byte at a time, so it takes nothing of the next frame. After an error of the link,
    /// the next call goes on with the same frame.
    #[cfg(feature = "embedded-io")]
    pub fn read<'a, T: Deserialize<'a>, R: embedded_io::Read>(
        &'a mut self,
        link: &mut R,
    ) -> Result<Option<T>, LinkError<R::Error>> {
        let mut byte = [0];
        while link.read(&mut byte).map_err(LinkError::Link)? > 0 {
            if let Some(len) = self.advance(&mut &byte[..]) {
                return Ok(Some(self.decode(len)?));
            }
        }
        Ok(self.end()?)
    }

    /// Waits for the next value, or gives `None` if `link` ends between frames.
    ///
    /// It reads a byte at a time. Cancelling it loses nothing if cancelling the link's `read` does not.
    #[cfg(feature = "embedded-io-async")]
    pub async fn read_async<'a, T: Deserialize<'a>, R: embedded_io_async::Read>(
        &'a mut self,
        link: &mut R,
    ) -> Result<Option<T>, LinkError<R::Error>> {
        let mut byte = [0];
        while link.read(&mut byte).await.map_err(LinkError::Link)? > 0 {
            if let Some(len) = self.advance(&mut &byte[..]) {
                return Ok(Some(self.decode(len)?));
            }
        }
        Ok(self.end()?)
    }
}
