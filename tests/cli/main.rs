//! Drives the real binary with real components, real git and real servers on loopback.

mod approvals;
mod authors;
mod budget;
mod cache;
mod commands;
mod confinement;
mod failures;
mod git_failures;
mod git_sources;
mod history;
mod ignore_rules;
mod index;
mod javascript;
mod library;
mod loading;
mod real_trees;
mod registry;
mod replies;
mod search;
mod stored_files;
mod support;
mod view;
