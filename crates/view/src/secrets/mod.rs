//! Recognises secrets: most by their names, and a few kinds by what they hold.

mod contents;
mod key_stores;
mod mask;
mod names;

pub use contents::{HEAD_BYTES, SecretKind, bytes_to_check, find_in};
pub use mask::{Origin, mask, mask_private_keys};
pub use names::{
    Certainty, file_secrecy, folder_secrecy, is_credentials_folder, is_in_secret_folder,
    is_project_file, is_suspect, is_tool_cache, secrecy_in_credentials_folder,
};

/// Whether a file at `path` would be hidden for holding `bytes`.
pub fn is_secret(path: &str, bytes: &[u8]) -> bool {
    let length = bytes_to_check(path, &bytes[..bytes.len().min(HEAD_BYTES)], bytes.len() as u64);
    length.is_some_and(|length| find_in(path, &bytes[..length as usize]).is_some())
}

/// A commit message or a task, without the credentials that were pasted into it.
pub fn mask_prose(text: &str) -> String {
    match mask(text.as_bytes(), Origin::Prose) {
        Some(masked) => String::from_utf8_lossy(&masked).into(),
        None => text.into(),
    }
}
