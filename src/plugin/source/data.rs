//! Finds the data of a component on this machine: the folder `NAME.data` beside `NAME.wasm`.

use std::path::PathBuf;
use std::sync::Arc;

use proagent_base::storage;
use proagent_view::{IgnoreOverride, Mount, Policy, View};

use super::{Local, entry};
use crate::plugin::Data;

/// Where a guest finds it.
pub const DATA: &str = "/data";

/// The component's folder of data, if it has one. A link does not count, since it could lead anywhere.
pub fn folder_of(local: &Local) -> Option<PathBuf> {
    let name = entry::data_folder(local.entry.file_name()?.to_str()?);
    Some(local.entry.with_file_name(name)).filter(|folder| storage::is_real_folder(folder))
}

pub fn of(view: &View, local: &Local) -> Option<Data> {
    let folder = folder_of(local)?;
    let policy = Policy { is_plugins_own: true, ..view.outside_policy() };
    let (mount, path, ignore_override) = match view.mounts()[0].relative(&folder) {
        // A project's files cannot lift its ignore rules, so the folder is reached from the root.
        Some(inside) => {
            let mut policy = Policy { shared: Some(vec![folder.clone()]), ..policy };
            policy.allow_read.extend(local.is_typed.then(|| folder.clone()));
            (Mount::new(DATA.into(), view.root(), policy), inside, IgnoreOverride::NodeModules)
        }
        None if view.root().starts_with(&folder) => return None,
        None => {
            let mount = Mount::new(DATA.into(), &folder, policy);
            (mount, String::new(), IgnoreOverride::All)
        }
    };
    // Without a fingerprint nothing shows that the data is unchanged, so nothing is reused.
    let version = storage::fingerprint(&folder)
        .map_or_else(|| uuid::Uuid::new_v4().to_string(), |it| it.to_string());
    Some(Data { version, mount: Arc::new(mount), path, ignore_override, _temporary: None })
}
