//! From a file's bytes to the text that spans index.

use std::borrow::Cow;

use encoding_rs::{Encoding, UTF_8};

use super::{Error, MAX_MODULE_BYTES};

/// Drops a byte order mark, and turns UTF-16 into UTF-8. Other bytes stay as they are: LLVM
/// allows any in comments and strings.
pub(crate) fn decode(bytes: &[u8]) -> Result<Cow<'_, [u8]>, Error> {
    check_size(bytes)?;
    if [&b"!<arch>\n"[..], b"\x7fELF"].iter().any(|magic| bytes.starts_with(magic)) {
        return Err(Error::new(&[], 0, "this is an archive or machine code, not a module of IR"));
    }
    match Encoding::for_bom(bytes) {
        None => Ok(bytes.into()),
        Some((encoding, mark)) if encoding == UTF_8 => Ok(bytes[mark..].into()),
        Some((encoding, mark)) => {
            let (text, malformed) = encoding.decode_without_bom_handling(&bytes[mark..]);
            match text.find(char::REPLACEMENT_CHARACTER).filter(|_| malformed) {
                Some(offset) => Err(Error::new(text.as_bytes(), offset, "malformed UTF-16")),
                None => Ok(text.into_owned().into_bytes().into()),
            }
        }
    }
}

pub(super) fn check_size(text: &[u8]) -> Result<(), Error> {
    if text.len() > MAX_MODULE_BYTES {
        let message = format!("the module is larger than the limit of {MAX_MODULE_BYTES} bytes");
        return Err(Error::new(&[], 0, message));
    }
    Ok(())
}
