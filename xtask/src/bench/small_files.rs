//! How a later query grows with the number of files, where each file is small.

use std::fs;
use std::path::PathBuf;

use anyhow::Result;

use super::{Bench, answered, git, in_turns, row};

const FILES_PER_FOLDER: usize = 100;

pub fn measure(bench: &Bench) -> Result<()> {
    let many = generate(bench, 300_000)?;
    let few = generate(bench, 30_000)?;
    let query =
        |project| answered(&mut bench.query(&[], project, "filesystem".as_ref(), "handler77"));
    let later = in_turns(9, || query(&many), || query(&few))?;
    row("300,000 small files, later query", later, "30,000", "12");
    Ok(())
}

fn generate(bench: &Bench, files: usize) -> Result<PathBuf> {
    let project = bench.path(&format!("files-{files}"));
    for number in 0..files {
        let folder = project.join(format!("part{}", number / FILES_PER_FOLDER));
        if number.is_multiple_of(FILES_PER_FOLDER) {
            fs::create_dir_all(&folder)?;
        }
        let text = format!("def handler{number}(request):\n    return reply{}\n", number % 997);
        fs::write(folder.join(format!("module{number}.py")), text)?;
    }
    git(&project, "init")?;
    Ok(project)
}
