//! Reads refs from a `reftable` folder: a list of tables, in which the later overrule the earlier.

use std::collections::BTreeMap;
use std::fs::File;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use gix::bstr::{BString, ByteSlice};
use gix::hash::Kind;
use proagent_base::storage::{self, MIB};

use super::MAX_OBJECT_BYTES;
use super::table::{Table, Value};

/// Each further attempt needs git to have merged tables during the one before.
const MAX_ATTEMPTS: usize = 100;

type Refs = BTreeMap<BString, Value>;

pub struct Stack {
    folder: PathBuf,
    hash: Kind,
}

impl Stack {
    pub fn of(git_folder: &Path, hash: Kind) -> Self {
        Self { folder: git_folder.join("reftable"), hash }
    }

    /// What the newest table that has the ref says of it.
    pub fn find(&self, name: &[u8]) -> Result<Option<Value>> {
        Ok(self.read(|| self.list(), name, &|it| it == name)?.into_values().next())
    }

    pub fn starting_with(&self, prefix: &[u8]) -> Result<Refs> {
        self.read(|| self.list(), prefix, &|name| name.starts_with(prefix))
    }

    fn list(&self) -> Result<Vec<u8>> {
        let file = self.folder.join("tables.list");
        storage::read_regular(&file, MIB).with_context(|| unreadable(&file))
    }

    /// Git merges tables and removes the old ones at any time, so a failure counts only if the list
    /// still stands. A table never changes, so all that were read belong to one moment.
    fn read(
        &self,
        mut read_list: impl FnMut() -> Result<Vec<u8>>,
        first: &[u8],
        is_wanted: &dyn Fn(&[u8]) -> bool,
    ) -> Result<Refs> {
        let mut list = read_list()?;
        for _ in 0..MAX_ATTEMPTS {
            let error = match self.read_tables(&list, first, is_wanted) {
                Ok(refs) => return Ok(refs),
                Err(error) => error,
            };
            let newer = read_list()?;
            if newer == list {
                return Err(error);
            }
            list = newer;
        }
        bail!("git keeps rewriting `{}`; try again", self.folder.display())
    }

    fn read_tables(
        &self,
        list: &[u8],
        first: &[u8],
        is_wanted: &dyn Fn(&[u8]) -> bool,
    ) -> Result<Refs> {
        let mut refs = Refs::new();
        let mut allowance = MAX_OBJECT_BYTES;
        for name in list.lines().filter(|name| !name.is_empty()) {
            let name = name.to_str().ok().filter(|name| !name.contains(['/', '\\', ':']));
            let file = self.folder.join(name.with_context(|| {
                format!("the list in `{}` names something that is no table", self.folder.display())
            })?);
            let mut read = || {
                // Opening a pipe would hang the query.
                ensure!(file.metadata()?.is_file(), "it is not a regular file");
                Table::open(File::open(&file)?, self.hash, &mut allowance)?
                    .refs_from(first, is_wanted)
            };
            refs.extend(read().with_context(|| unreadable(&file))?);
        }
        Ok(refs)
    }
}

fn unreadable(file: &Path) -> String {
    format!("cannot read git's branches from `{}`", file.display())
}

#[cfg(test)]
mod tests {
    use std::io::{Seek, Write};
    use std::process::Command;

    use super::*;

    /// A real reftable repository, with one commit.
    struct Fixture {
        folder: tempfile::TempDir,
        stack: Stack,
    }

    impl Fixture {
        fn new(hash: Kind, settings: &str) -> Self {
            let folder = tempfile::tempdir().unwrap();
            let fixture = Self { stack: Stack::of(&folder.path().join(".git"), hash), folder };
            fixture.git(&format!("init -b main --ref-format=reftable --object-format={hash}"), "");
            let user = "[user]\nname = T\nemail = t@example.com\n";
            std::fs::write(fixture.folder.path().join("settings"), [user, settings].concat())
                .unwrap();
            fixture.git("commit --allow-empty -m first", "");
            fixture
        }

        fn git(&self, line: &str, input: &str) -> String {
            let mut stdin = tempfile::tempfile().unwrap();
            stdin.write_all(input.as_bytes()).and_then(|()| stdin.rewind()).unwrap();
            let mut command = Command::new("git");
            command.args(line.split(' ')).current_dir(&self.folder).stdin(stdin);
            command.env("GIT_CONFIG_GLOBAL", self.folder.path().join("settings"));
            // Git leaves the tables unmerged.
            let output = command.env("GIT_TEST_REFTABLE_AUTOCOMPACTION", "0").output().unwrap();
            let said = output.stderr.as_bstr();
            assert!(output.status.success(), "this test needs git 2.46 or later: {said}");
            String::from_utf8(output.stdout).unwrap()
        }

        fn assert_agrees_with_git(&self, prefix: &str) {
            let line = |(name, value): (BString, Value)| match value {
                Value::Deleted => None,
                Value::Object(id) => Some(format!("{name}={id}\n")),
                Value::Symbolic(target) => Some(format!("{name}={target}\n")),
            };
            let found = self.stack.starting_with(prefix.as_bytes()).unwrap();
            let format = "%(refname)=%(if)%(symref)%(then)%(symref)%(else)%(objectname)%(end)";
            let listed = self.git(&format!("for-each-ref --format={format} {prefix}"), "");
            assert_eq!(String::from_iter(found.into_iter().filter_map(line)), listed, "{prefix}");
        }
    }

    #[test]
    fn thousands_of_refs_in_a_stack_of_tables_are_read_as_git_reads_them() {
        // Small blocks make an index of several levels.
        for (hash, block_size) in [(Kind::Sha1, 4096), (Kind::Sha1, 256), (Kind::Sha256, 300)] {
            let git = Fixture::new(hash, &format!("[reftable]\nblockSize = {block_size}\n"));
            let first = git.git("rev-parse HEAD", "");
            let name = |number: usize| format!("refs/heads/g{}/b{number}", number % 7);
            let change = |step: usize, line: &dyn Fn(String) -> String| {
                let lines = String::from_iter((0..3000).step_by(step).map(name).map(line));
                git.git("update-ref --stdin", &lines);
            };
            change(1, &|name| format!("create {name} {first}"));
            git.git("commit --allow-empty -m second", "");
            let second = git.git("rev-parse HEAD", "");
            change(3, &|name| format!("update {name} {second}"));
            change(5, &|name| format!("delete {name}\n"));
            git.git("tag -a v1 -m tag", "");
            git.git("symbolic-ref refs/heads/alias refs/heads/main", "");
            // This writes a table that has only logs.
            git.git("reflog expire --expire=all refs/heads/main", "");
            assert!(git.stack.list().unwrap().lines().count() > 6);

            for _ in ["as a stack", "merged"] {
                for prefix in ["refs/", "refs/heads/g3/", "refs/tags/", "refs/a/", "refs/z/"] {
                    git.assert_agrees_with_git(prefix);
                }
                for number in (0..3000).step_by(11) {
                    let found = match git.stack.find(name(number).as_bytes()).unwrap() {
                        Some(Value::Object(id)) => Some(format!("{id}\n")),
                        _ => None,
                    };
                    let id = if number % 3 == 0 { &second } else { &first };
                    assert_eq!(found.as_ref(), (number % 5 != 0).then_some(id), "{number}");
                }
                git.git("pack-refs", "");
            }
        }
    }

    #[test]
    fn tables_that_git_merges_during_a_read_are_read_again() {
        let git = Fixture::new(Kind::Sha1, "");
        git.git("switch -c side", "");
        let mut reads = 0;
        let list_and_merge = || {
            let list = git.stack.list();
            reads += 1;
            if reads == 1 {
                git.git("pack-refs", "");
            }
            list
        };
        let refs = git.stack.read(list_and_merge, b"HEAD", &|name| name == b"HEAD").unwrap();
        assert_eq!(Vec::from_iter(refs.into_values()), [Value::Symbolic("refs/heads/side".into())]);
        assert_eq!(reads, 2);
    }
}
