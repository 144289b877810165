//! Stores the adapter as `discover` left it, and decides when that state may be used again.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::image::{self, Seal, Staged};
use super::journal::{self, Journal, Verdict};
use super::question::digest;
use super::store;
use crate::exports::proagent::context::framework::Info;
use crate::native::network;
use crate::{launch, random, server};

const DESCRIPTION: &str = "description";
const STATE: &str = "state";
const IMAGE: &str = "image";

/// Restoring takes about a nanosecond a byte. Twice that leaves room for checking the journal.
const NANOSECONDS_PER_BYTE: u64 = 2;

/// The host checks a `/cache` that is in use against the project, which has its own cost. This
/// also keeps one slow run on a busy machine from burdening a light adapter with a snapshot.
const OVERHEAD: Duration = Duration::from_millis(15);

/// Lets `describe` answer without loading any JavaScript.
#[derive(Deserialize, Serialize)]
struct Description {
    name: String,
    version: String,
    description: String,
    capabilities: Vec<String>,
    journal: Journal,
}

#[derive(Deserialize, Serialize)]
struct State {
    program: u64,
    roots: Vec<String>,
    image: Seal,
    journal: Journal,
}

/// A digest of what is being run. A change to a package's main module can make an adapter of a server.
fn program() -> u64 {
    digest(&(launch::get(), server::is_chosen()))
}

/// Whether restoring memory as it is now would be quicker than `work`.
pub fn is_cheaper_than(work: Duration) -> bool {
    OVERHEAD + Duration::from_nanos(image::size() as u64 * NANOSECONDS_PER_BYTE) < work
}

/// Whether a later run may start from the present state. It may not if that rests on a response, which
/// could go out of date unnoticed, or on random values, which would then repeat.
pub fn is_allowed() -> bool {
    !network::was_used() && !random::was_drawn()
}

/// Stores the live state. Nothing may be borrowed from a static during this call.
pub fn save(roots: &[String]) -> Option<()> {
    let image = store::replace(IMAGE, image::write)?;
    let (program, journal) = (program(), journal::everything());
    store::save(STATE, &State { program, roots: roots.to_vec(), image, journal });
    Some(())
}

/// Stores the description of an adapter whose state has been saved.
pub fn save_description(info: Info) {
    let Info { name, version, description, capabilities } = info;
    let journal = journal::loading();
    store::save(DESCRIPTION, &Description { name, version, description, capabilities, journal });
}

/// Removes the snapshot.
pub fn discard() {
    for name in [DESCRIPTION, STATE, IMAGE] {
        store::remove(name);
    }
}

/// Returns the stored description, if loading the adapter would give the same.
pub fn description() -> Option<Info> {
    let Description { name, version, description, capabilities, mut journal } =
        store::load(DESCRIPTION)?;
    (journal.check() != Verdict::Outdated).then_some(Info {
        name,
        version,
        description,
        capabilities,
    })
}

/// Reads the snapshot, if it is sound and `discover` would see the same as it saw then.
pub fn stage(roots: &[String]) -> Option<Staged> {
    let mut state = store::load::<State>(STATE)?;
    if state.roots != roots || state.program != program() {
        return None;
    }
    match state.journal.check() {
        Verdict::Outdated => return None,
        Verdict::Restamped => restamp(&state),
        Verdict::Current => {}
    }
    image::stage(&store::open(IMAGE)?, &state.image)
}

fn restamp(state: &State) {
    store::save(STATE, state);
    if let Some(mut description) = store::load::<Description>(DESCRIPTION)
        && description.journal.check() == Verdict::Restamped
    {
        store::save(DESCRIPTION, &description);
    }
}
