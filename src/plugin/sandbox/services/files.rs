//! The `files` service: the visible files, listed and decoded by the host.

use std::collections::{BTreeSet, HashSet};
use std::io;

use proagent_base::text::one_line;
use proagent_view::{Found, ListedFile, MAX_PATH_BYTES, Node, Scopes};
use wasmtime::component::Linker;

use super::path_reads::PathReads;
use super::{Call, ChangeLog, Guest, HasCall, MAX_PAGE, Served, Service, bounded, size_of_strings};
use crate::plugin::sandbox::RunContext;
use crate::plugin::sandbox::bindings::files;

/// A guest that lists under more sets of scopes than this counts as having listed everything.
const MAX_RECORDED_SCOPES: usize = 16;

#[derive(Default)]
pub struct FilesService {
    /// The scopes that the guest has listed. A listing has each file's stamp, so it shows edits too.
    listed: HashSet<Scopes>,
    texts: PathReads,
    /// The files whose text it got while it could still save that in `/cache`.
    pub decoded: BTreeSet<String>,
}

pub fn add_to_linker(linker: &mut Linker<Guest>) -> wasmtime::Result<()> {
    files::add_to_linker::<_, HasCall<FilesService>>(linker, |guest| {
        Call::of(guest, |it| &mut it.files)
    })
}

impl Service for FilesService {
    fn try_reuse(&mut self, _: &RunContext, _: &RunContext, changes: &ChangeLog) -> bool {
        !self.listed.iter().any(|scopes| changes.touches_files_in(scopes))
            && !self.texts.are_touched_by(changes)
    }
}

impl files::Host for Call<'_, FilesService> {
    fn page(
        &mut self,
        scopes: Vec<String>,
        after: Option<String>,
        limit: u32,
    ) -> Served<Vec<files::File>> {
        self.serve(|call| {
            call.list_files();
            let scopes = Scopes::new(&scopes)?;
            let listing = call.context.snapshot.view.listing();
            call.report.skipped.add(&listing.skipped, &scopes);
            call.report.has_browsed = true;
            let listed = &mut call.service.listed;
            listed.insert(if listed.len() < MAX_RECORDED_SCOPES {
                scopes.clone()
            } else {
                Scopes::default()
            });

            let start =
                after.map_or(0, |after| listing.files.partition_point(|it| *it.path <= *after));
            let files = listing.files[start..].iter().filter(|file| scopes.contains(&file.path));
            let page = files.take(limit.min(MAX_PAGE) as usize).map(|file| Ok(to_wire(file)));
            bounded(page, |file| size_of_strings([&file.path]))
        })
    }

    fn text(&mut self, path: String) -> Served<String> {
        self.serve(|call| {
            let shown = one_line(&path, 300);
            if path.len() > MAX_PATH_BYTES {
                return Err(format!("cannot read `{shown}`: not found"));
            }
            let view = &call.context.snapshot.view;
            let found = view.find_noting(&path, call.context.ignore_override, |mount, visited| {
                if call.context.may_be_kept {
                    call.service.texts.note_lookup(mount, visited);
                }
            });
            if found.as_ref().is_err_and(|absent| absent.forbids_naming()) {
                call.report.refuse_read(&shown);
            }
            let is_file = matches!(found, Ok(Found { node: Node::File(_), .. }));
            if let Ok(found) = &found
                && !call.phase.is_answering()
            {
                call.service.decoded.insert(found.path.clone());
            }
            let text = view.text(found);
            if is_file && text.as_ref().is_err_and(|it| it.kind() == io::ErrorKind::NotFound) {
                call.service.texts.note_surprise();
            }
            text.map_err(|error| match error.kind() {
                io::ErrorKind::NotFound => format!("cannot read `{shown}`: not found"),
                _ => format!("cannot read `{shown}`: {error}"),
            })
        })
    }
}

fn to_wire(file: &ListedFile) -> files::File {
    files::File { path: file.path.to_string(), size: file.meta.size, stamp: file.meta.stamp() }
}
