//! What proagent needs of a repository's refs, however git stores them. gix reads only those that
//! are files, and takes a reftable repository to have no branch and no replaced commits.

use anyhow::{Result, bail};
use gix::bstr::{BString, ByteSlice};
use gix::config::file::{includes, init};
use gix::refs::FullName;
use gix::{ObjectId, Repository};

use super::MAX_OBJECT_BYTES;
use super::stack::Stack;
use super::table::Value;

/// Git follows no longer a chain.
const MAX_SYMBOLIC_REFS: usize = 5;

/// Each work tree has its own refs below these, and its own outside `refs/`.
const OWN_PREFIXES: [&str; 3] = ["refs/bisect/", "refs/rewritten/", "refs/worktree/"];

/// The checked-out commit, or none before the branch's first.
pub fn head(repository: &Repository) -> Result<Option<ObjectId>> {
    if !has_reftables(repository)? {
        return Ok(repository.head()?.try_peel_to_id()?.map(|id| id.detach()));
    }
    let (_, id) = follow_head(repository)?;
    id.map(|id| Ok(repository.find_object(id)?.peel_tags_to_end()?.id)).transpose()
}

/// Gives a repository that was just opened what gix would have taken from its refs.
pub(super) fn apply(mut repository: Repository) -> Result<Repository> {
    if !has_reftables(&repository)? {
        return Ok(repository);
    }
    if let Ok(branch) = FullName::try_from(follow_head(&repository)?.0) {
        include_settings_for(&mut repository, &branch)?;
    }
    with_replacements(repository)
}

fn has_reftables(repository: &Repository) -> Result<bool> {
    // Git heeds an extension only in the repository's own file.
    let is_own = |it: &gix::config::file::Metadata| it.source == gix::config::Source::Local;
    match repository.config_snapshot().string_filter("extensions.refStorage", is_own) {
        None => Ok(false),
        Some(format) if format == "files" => Ok(false),
        Some(format) if format == "reftable" => Ok(true),
        Some(format) => bail!("its branches are stored in the unknown format `{format}`"),
    }
}

/// The name of the ref that `HEAD` leads to, and its object if it has one.
fn follow_head(repository: &Repository) -> Result<(BString, Option<ObjectId>)> {
    let mut name = BString::from("HEAD");
    for _ in 0..=MAX_SYMBOLIC_REFS {
        let is_shared =
            name.starts_with(b"refs/") && !OWN_PREFIXES.iter().any(|it| name.starts_with_str(it));
        let folder = if is_shared { repository.common_dir() } else { repository.git_dir() };
        match Stack::of(folder, repository.object_hash()).find(&name)? {
            Some(Value::Symbolic(target)) => name = target,
            Some(Value::Object(id)) => return Ok((name, Some(id))),
            _ if name.starts_with(b"refs/") && FullName::try_from(name.clone()).is_ok() => {
                return Ok((name, None));
            }
            _ => bail!("the reftables in `{}` have no valid `HEAD`", folder.display()),
        }
    }
    bail!("`HEAD` leads through more than {MAX_SYMBOLIC_REFS} symbolic refs")
}

/// Follows the settings' includes again, now that `includeIf "onbranch:…"` can be judged.
fn include_settings_for(repository: &mut Repository, branch: &FullName) -> Result<()> {
    let folder = repository.common_dir().to_owned();
    let home = std::env::home_dir();
    let mut settings = repository.config_snapshot_mut();
    let included = settings.sections_and_ids().filter(|(section, _)| section.meta().level > 0);
    for id in Vec::from_iter(included.map(|(_, id)| id)) {
        settings.remove_section_by_id(id);
    }
    let includes = includes::Options::follow(
        gix::config::path::interpolate::Context { home_dir: home.as_deref(), ..Default::default() },
        includes::conditional::Context {
            git_dir: Some(&folder),
            branch_name: Some(branch.as_ref()),
        },
    );
    settings.resolve_includes(init::Options { includes, ..Default::default() })?;
    settings.commit()?;
    Ok(())
}

/// Makes the repository read each object that `git replace` has replaced as its replacement.
fn with_replacements(repository: Repository) -> Result<Repository> {
    let settings = repository.config_snapshot();
    let hash = repository.object_hash();
    if settings.boolean("core.useReplaceRefs") == Some(false) {
        return Ok(repository);
    }
    let prefix = settings.string("gitoxide.objects.replaceRefBase");
    let prefix = prefix.unwrap_or_else(|| "refs/replace/".into());
    let refs = Stack::of(repository.common_dir(), hash).starting_with(&prefix)?;
    if refs.is_empty() {
        return Ok(repository);
    }
    let mut replacements = refs.into_iter().filter_map(|(name, value)| match value {
        Value::Object(id) => Some((ObjectId::from_hex(&name[prefix.len()..]).ok()?, id)),
        Value::Deleted | Value::Symbolic(_) => None,
    });
    let options = gix::odb::store::init::Options {
        alloc_limit_bytes: Some(MAX_OBJECT_BYTES as usize),
        ..Default::default()
    };
    let mut shared = repository.into_sync();
    let folder = shared.objects.path().to_owned();
    shared.objects = gix::odb::Store::at_opts(folder, hash, &mut replacements, options)?.into();
    Ok(shared.to_thread_local())
}
