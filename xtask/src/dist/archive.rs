//! The archive: the binary, its completions, the manual and the licences.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::Result;

use super::links::without_dead_links;
use super::pack::{self, Entry};
use super::{Release, VERSION};
use crate::{output, repository, sorted_children};

const COMPLETIONS: [(&str, &str); 4] = [
    ("bash", "proagent.bash"),
    ("fish", "proagent.fish"),
    ("powershell", "_proagent.ps1"),
    ("zsh", "_proagent"),
];

/// The one folder at the top of the archive.
pub fn top_folder(target: &str) -> String {
    format!("proagent-{VERSION}-{target}")
}

/// `binary` is run, for the completions and the manual page.
pub fn write(release: &Release, binary: &Path, folder: &Path) -> Result<PathBuf> {
    let print = |arguments: &[&str]| output(Command::new(binary).args(arguments));
    let mut entries = vec![
        Entry::program(release.platform.binary_name(), &*release.binary),
        Entry::file("man/proagent.1", print(&["man"])?),
    ];
    for (shell, file) in COMPLETIONS {
        entries.push(Entry::file(format!("completions/{file}"), print(&["completions", shell])?));
    }
    entries.extend(release.licences.clone());
    entries.extend(pages(&release.licences)?);

    let top = top_folder(release.platform.target);
    let entries: Vec<Entry> = entries.iter().map(|entry| entry.within(&top)).collect();
    if release.platform.is_windows() {
        let file = folder.join(format!("{top}.zip"));
        pack::zip(&file, &entries).map(|()| file)
    } else {
        let file = folder.join(format!("{top}.tar.gz"));
        pack::tar_gz(&file, &entries).map(|()| file)
    }
}

fn pages(licences: &[Entry]) -> Result<Vec<Entry>> {
    let mut pages = vec!["README.md".to_owned(), "CONTRIBUTING.md".to_owned()];
    for page in sorted_children(&repository().join("docs"))? {
        pages.push(format!("docs/{}", page.file_name().unwrap_or_default().display()));
    }
    let mut present = pages.clone();
    present.extend(licences.iter().map(|licence| licence.path.clone()));
    let read = |page: &String| {
        let text = fs::read_to_string(repository().join(page))?;
        Ok(Entry::file(page, without_dead_links(&text, page, &present)))
    };
    pages.iter().map(read).collect()
}
