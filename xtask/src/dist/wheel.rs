//! The Python wheel. It holds no Python: an installer copies the binary to where scripts go.

use std::fmt::Write;
use std::path::{Path, PathBuf};

use anyhow::Result;
use base64::Engine;
use base64::prelude::BASE64_URL_SAFE_NO_PAD;
use sha2::{Digest, Sha256};

use super::pack::{self, Entry};
use super::{DESCRIPTION, LICENCE, Release, VERSION};

pub fn write(release: &Release, folder: &Path) -> Result<PathBuf> {
    let name = format!("proagent-{VERSION}");
    let tag = format!("py3-none-{}", release.platform.wheel_tag);
    let about = format!("{name}.dist-info");
    let format =
        format!("Wheel-Version: 1.0\nGenerator: xtask\nRoot-Is-Purelib: false\nTag: {tag}\n");
    let mut entries = vec![
        Entry::program(release.platform.binary_name(), &*release.binary)
            .within(&format!("{name}.data/scripts")),
        Entry::file("METADATA", metadata(release)?).within(&about),
        Entry::file("WHEEL", format).within(&about),
    ];
    entries.extend(release.licences.iter().map(|it| it.within(&format!("{about}/licenses"))));

    let mut record = String::new();
    for Entry { path, bytes, .. } in &entries {
        let hash = BASE64_URL_SAFE_NO_PAD.encode(Sha256::digest(bytes));
        writeln!(record, "{path},sha256={hash},{}", bytes.len())?;
    }
    writeln!(record, "{about}/RECORD,,")?;
    entries.push(Entry::file("RECORD", record).within(&about));

    let file = folder.join(format!("{name}-{tag}.whl"));
    pack::zip(&file, &entries).map(|()| file)
}

fn metadata(release: &Release) -> Result<String> {
    let mut text = format!(
        "Metadata-Version: 2.4\nName: proagent\nVersion: {VERSION}\nSummary: {DESCRIPTION}\n\
         License-Expression: {LICENCE}\nDescription-Content-Type: text/markdown\n"
    );
    for licence in &release.licences {
        writeln!(text, "License-File: {}", licence.path)?;
    }
    Ok(format!("{text}\n{}", release.readme))
}
