//! The certificate authorities that the user has chosen in place of the system's.

use reqwest::Certificate;

use crate::storage::{self, MIB};

/// Those in `SSL_CERT_FILE`. On Linux the system's verifier reads that file itself, and on macOS and
/// Windows it does not. A file that cannot be read is passed over.
pub fn chosen_authorities() -> Option<Vec<Certificate>> {
    let file =
        std::env::var_os("SSL_CERT_FILE").filter(|_| cfg!(any(windows, target_os = "macos")))?;
    let text = storage::read_regular(file.as_ref(), 16 * MIB).ok()?;
    Certificate::from_pem_bundle(&text).ok().filter(|found| !found.is_empty())
}
