//! Keeps native code between runs. Loading it is as good as running it, so it is loaded only with a
//! signature that says that this user compiled it, and from which plugin.

use std::fs::File;
use std::hash::{Hash, Hasher};
use std::io::{self, Read};
use std::time::{Duration, SystemTime};

use proagent_base::storage::{self, Cache, CacheEntry, Lock, SigningKey};
use proagent_view::FileMeta;
use serde::{Deserialize, Serialize};
use wasmtime::Engine;
use wasmtime::component::Component;

use super::{Budget, Failure};
use crate::plugin::Plugin;

const CODE_FILE: &str = "native";
const SIGNATURE_FILE: &str = "signature";
const FAILURE_FILE: &str = "failure";

/// The compiler may not use the memory to make more.
const MAX_CODE_BYTES: u64 = 2048 * storage::MIB;

/// How long a plugin that met a limit fails at once. The machine may only have been busy.
const FAILURE_KEPT_FOR: Duration = Duration::from_secs(3600);

/// The place of one plugin's code.
pub struct CodeCache<'a> {
    cache: &'a Cache,
    entry: CacheEntry,
    /// Stands for the plugin's bytes and the compiler's settings.
    key: String,
    signing_key: &'a SigningKey,
}

#[derive(Serialize, Deserialize)]
struct Signature {
    /// Of the code, in hex.
    sha256: String,
    /// The file's stamp when it was last found to have that hash. Nothing can change the file and
    /// keep its stamp, so this saves each query hashing megabytes.
    stamp: Option<u64>,
    signed: String,
}

/// How the code was found to be ours.
enum Verified {
    /// The file has the stamp that was signed.
    Unchanged,
    /// These bytes have the hash that was signed.
    Read(Vec<u8>),
}

impl<'a> CodeCache<'a> {
    pub fn of(cache: &'a Cache, engine: &Engine, plugin: &Plugin) -> Option<Self> {
        let mut settings = xxhash_rust::xxh3::Xxh3::new();
        engine.precompile_compatibility_hash().hash(&mut settings);
        let key = storage::key(&[plugin.sha256.as_bytes(), &settings.finish().to_le_bytes()]);
        Some(Self { cache, entry: cache.code_entry(&key)?, key, signing_key: cache.signing_key()? })
    }

    /// Waits for any other thread or process that is compiling the plugin.
    pub fn lock_unless(&self, patience: Duration, is_cancelled: impl Fn() -> bool) -> Option<Lock> {
        self.entry.lock_unless(patience, is_cancelled)
    }

    /// None if the code is missing, damaged or not ours.
    #[expect(unsafe_code)]
    pub fn load(&self, engine: &Engine) -> Option<Component> {
        let _span = tracing::debug_span!("load_code").entered();
        let path = self.entry.path.join(CODE_FILE);
        let verified = self.verify(&storage::open_unlinked(&path).ok()?)?;
        self.entry.touch();
        match verified {
            // SAFETY: the signature shows that these bytes are what wasmtime compiled for this user.
            // Windows has to read them anyway, and a mapped file could not be replaced or evicted there.
            Verified::Read(code) if cfg!(windows) => unsafe {
                Component::deserialize(engine, code)
            },
            // SAFETY: the signature shows that the file holds what wasmtime compiled for this user.
            // Nobody else can write to the folder, and we replace a file only by a rename, with the
            // code of the same plugin, so the mapping cannot change.
            _ => unsafe { Component::deserialize_file(engine, path) },
        }
        .ok()
    }

    fn verify(&self, mut file: &File) -> Option<Verified> {
        let bytes = storage::read_checksummed(&self.entry.path.join(SIGNATURE_FILE))?;
        let found: Signature = postcard::from_bytes(&bytes).ok()?;
        if found.signed != self.sign(found.sha256.clone(), found.stamp).signed {
            return None;
        }
        let meta = FileMeta::of_open(file, &cap_std::fs::Metadata::from_file(file).ok()?);
        // Only Unix has a file time that programs cannot set.
        let stamp = (cfg!(unix) && meta.was_settled_at(SystemTime::now())).then(|| meta.stamp());
        if stamp.is_some() && stamp == found.stamp {
            return Some(Verified::Unchanged);
        }
        let mut code = Vec::new();
        file.by_ref().take(MAX_CODE_BYTES).read_to_end(&mut code).ok()?;
        if code.len() as u64 != meta.size || storage::sha256(&code) != found.sha256 {
            return None;
        }
        // A power cut could otherwise damage the file and leave its stamp.
        if stamp.is_some() && file.sync_all().is_ok() {
            self.write(SIGNATURE_FILE, &self.sign(found.sha256, stamp)).ok();
        }
        Some(Verified::Read(code))
    }

    fn sign(&self, sha256: String, stamp: Option<u64>) -> Signature {
        let stamp_text = format!("{stamp:?}");
        let signed =
            self.signing_key.sign(&[&self.key, &sha256, &stamp_text].map(|it| it.as_bytes()));
        Signature { sha256, stamp, signed }
    }

    /// The caller holds the lock.
    pub fn store(&self, code: &[u8]) {
        self.entry.remove_except(|_| false);
        let written = storage::write_whole(&self.entry.path.join(CODE_FILE), &[code]);
        let sign = |()| self.write(SIGNATURE_FILE, &self.sign(storage::sha256(code), None));
        self.cache.record_write(written.and_then(sign));
    }

    /// Remembers that compiling met a limit, so that the next queries need not wait for that again.
    pub(super) fn store_failure(&self, failure: &Failure, budget: Budget) {
        self.cache.record_write(self.write(FAILURE_FILE, &(failure, budget, SystemTime::now())));
    }

    pub(super) fn recent_failure(&self, budget: Budget) -> Option<Failure> {
        let bytes = storage::read_checksummed(&self.entry.path.join(FAILURE_FILE))?;
        let (failure, met, time): (Failure, Budget, SystemTime) =
            postcard::from_bytes(&bytes).ok()?;
        (met == budget && time.elapsed().is_ok_and(|age| age < FAILURE_KEPT_FOR)).then_some(failure)
    }

    fn write(&self, name: &str, value: &impl Serialize) -> io::Result<()> {
        let bytes = postcard::to_stdvec(value).map_err(io::Error::other)?;
        storage::write_checksummed(&self.entry.path.join(name), &bytes)
    }
}

/// Loads what the compiler has just made.
#[expect(unsafe_code)]
pub(super) fn load_fresh(engine: &Engine, code: &[u8]) -> wasmtime::Result<Component> {
    // SAFETY: these bytes come straight from wasmtime, in this process or in its own child.
    unsafe { Component::deserialize(engine, code) }
}
