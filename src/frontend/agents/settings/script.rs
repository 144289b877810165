//! A file that is wholly ours: the plugin by which an agent without hooks calls us.

use proagent_base::error::Result;

use super::{File, added_or_removed};

/// Makes `script` the file's text, or removes the file. Its first line marks the file as ours.
pub fn set_script(file: &mut File, script: &str, is_wanted: bool, what: &str) -> Result<()> {
    let is_ours = file.text.lines().next() == script.lines().next();
    if is_wanted && !is_ours && !file.text.trim().is_empty() {
        return Err(file.misshapen("its content", "what proagent wrote"));
    }
    if is_wanted && file.text != script {
        file.replace(script.into(), &added_or_removed(is_wanted, what));
    } else if !is_wanted && is_ours {
        file.replace(String::new(), &added_or_removed(is_wanted, what));
    }
    Ok(())
}
