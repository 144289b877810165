//! Tells the user, once, of a plugin that has changed and so has fallen silent in prompts.

use proagent_base::remedy::Remedy;
use proagent_base::storage;

use crate::frontend::wording::Reader;
use crate::host::{Changed, Host};

/// For an agent that shows the user nothing from a hook. It names no plugin, since a spec is the
/// repository's text.
pub const FOR_MODEL: &str = "[proagent] Tell the user that a plugin of this project has changed, and \
adds nothing to prompts until they accept it again with `proagent init`. Do not run that yourself.";

/// None if the user has been told of each before, with the code that it has now.
pub fn notice(host: &Host, changed: &[Changed]) -> Option<String> {
    let tell = |Changed { spec, .. }: &Changed| {
        let remedy = Reader::Person.word(&Remedy::ApproveFramework(spec.clone()));
        let spec = proagent_base::text::one_line(spec, 300);
        format!("[proagent] `{spec}` has changed, and adds nothing to prompts now; {remedy}")
    };
    let notices = Vec::from_iter(changed.iter().filter(|it| mark_as_told(host, it)).map(tell));
    (!notices.is_empty()).then(|| notices.join("\n"))
}

/// False if it was marked already, or cannot be.
fn mark_as_told(host: &Host, Changed { spec, sha256 }: &Changed) -> bool {
    let Some(entry) = host.cache().project_entry(host.root(), "changed-plugins") else {
        return false;
    };
    let mark = entry.path.join(storage::key(&[spec.as_bytes(), sha256.as_bytes()]));
    storage::create_private_folder(&entry.path)
        .and_then(|()| std::fs::File::create_new(mark))
        .is_ok()
}
