//! Converts between the services' types and this crate's own.

use super::bindings::proagent::context::{code, facts, files, history, search, syntax};
use crate::{
    Callee, Calls, Change, Citation, Command, Commit, CommitMatch, Definition, Dependency, Fact,
    File, FileDependencies, FollowUp, Hit, Import, Kind, Landmark, Lineage, Link, LinkCount, Links,
    Outline, Purpose, Quote, Reference, Role, Subtypes, Tally, Target, Task, Tie, Usage, User,
    Users, Word,
};

/// Converts each item of a list.
pub fn all<A, B: From<A>>(list: Vec<A>) -> Vec<B> {
    list.into_iter().map(B::from).collect()
}

impl From<files::File> for File {
    fn from(wire: files::File) -> Self {
        Self { path: wire.path, size: wire.size, stamp: wire.stamp }
    }
}

impl From<search::Hit> for Hit {
    fn from(wire: search::Hit) -> Self {
        Self {
            path: wire.path,
            lines: wire.first..=wire.last,
            focus: wire.focus,
            score: wire.score,
            coverage: wire.coverage,
            terms: wire.terms,
            defines: wire.defines,
        }
    }
}

impl From<search::Quote> for Quote {
    fn from(wire: search::Quote) -> Self {
        Self { path: wire.path, lines: wire.first..=wire.last, share: wire.share }
    }
}

impl From<search::Citation> for Citation {
    fn from(wire: search::Citation) -> Self {
        Self {
            path: wire.path,
            lines: wire.first.map(|first| first..=wire.last.unwrap_or(first)),
            function: wire.function,
            certainty: wire.certainty,
        }
    }
}

impl From<search::Purpose> for Purpose {
    fn from(wire: search::Purpose) -> Self {
        match wire {
            search::Purpose::Source => Self::Source,
            search::Purpose::Test => Self::Test,
            search::Purpose::Example => Self::Example,
            search::Purpose::Prose => Self::Prose,
            search::Purpose::Data => Self::Data,
            search::Purpose::Generated => Self::Generated,
            search::Purpose::Other => Self::Other,
        }
    }
}

impl From<search::Word> for Word {
    fn from(wire: search::Word) -> Self {
        Self { text: wire.text, stem: wire.stem, is_filler: wire.is_filler }
    }
}

impl From<search::Task> for Task {
    fn from(wire: search::Task) -> Self {
        Self { name: wire.name, quotation: wire.quotation, is_report: wire.is_report }
    }
}

impl From<history::Commit> for Commit {
    fn from(wire: history::Commit) -> Self {
        Self { id: wire.id, time: wire.time, message: wire.message, paths: wire.paths }
    }
}

impl From<history::Match> for CommitMatch {
    fn from(wire: history::Match) -> Self {
        Self {
            commit: wire.commit.into(),
            score: wire.score,
            coverage: wire.coverage,
            terms: wire.terms,
        }
    }
}

impl From<history::Change> for Change {
    fn from(wire: history::Change) -> Self {
        Self {
            commit: wire.commit.into(),
            added: wire.added,
            removed: wire.removed,
            surviving: wire.surviving,
        }
    }
}

impl From<history::Lineage> for Lineage {
    fn from(wire: history::Lineage) -> Self {
        Self {
            changes: all(wire.changes),
            uncommitted: wire.uncommitted,
            cut_short: wire.cut_short,
        }
    }
}

impl From<code::Kind> for Kind {
    fn from(wire: code::Kind) -> Self {
        match wire {
            code::Kind::Function => Self::Function,
            code::Kind::Method => Self::Method,
            code::Kind::Class => Self::Class,
            code::Kind::Interface => Self::Interface,
            code::Kind::Struct => Self::Struct,
            code::Kind::Enum => Self::Enum,
            code::Kind::Type => Self::Type,
            code::Kind::Module => Self::Module,
            code::Kind::Constant => Self::Constant,
            code::Kind::Variable => Self::Variable,
            code::Kind::Field => Self::Field,
            code::Kind::Macro => Self::Macro,
            code::Kind::Table => Self::Table,
            code::Kind::Extension => Self::Extension,
            code::Kind::Test => Self::Test,
            code::Kind::Section => Self::Section,
            code::Kind::Other => Self::Other,
        }
    }
}

impl From<syntax::Definition> for Definition {
    fn from(wire: syntax::Definition) -> Self {
        Self {
            path: wire.path,
            name: wire.name,
            qualified_name: wire.qualified_name,
            kind: wire.kind.into(),
            lines: wire.first..=wire.last,
            comment_first: wire.comment_first,
            signature: wire.signature,
            signature_first: wire.signature_first,
            depth: wire.depth,
            is_declaration: wire.is_declaration,
            is_test: wire.is_test,
            is_guess: wire.is_guess,
        }
    }
}

impl From<syntax::Import> for Import {
    fn from(wire: syntax::Import) -> Self {
        Self { line: wire.line, module: wire.module, names: wire.names, statement: wire.statement }
    }
}

impl From<syntax::Outline> for Outline {
    fn from(wire: syntax::Outline) -> Self {
        Self {
            path: wire.path,
            language: wire.language,
            problem: wire.problem,
            definitions: all(wire.definitions),
            imports: all(wire.imports),
        }
    }
}

impl From<syntax::Role> for Role {
    fn from(wire: syntax::Role) -> Self {
        match wire {
            syntax::Role::Definition => Self::Definition,
            syntax::Role::Declaration => Self::Declaration,
            syntax::Role::Call => Self::Call,
            syntax::Role::Import => Self::Import,
            syntax::Role::Use => Self::Use,
            syntax::Role::Mention => Self::Mention,
        }
    }
}

impl From<syntax::Reference> for Reference {
    fn from(wire: syntax::Reference) -> Self {
        Self {
            path: wire.path,
            line: wire.line,
            text: wire.text,
            role: wire.role.into(),
            holder: wire.holder,
            is_test: wire.is_test,
            is_likely: wire.is_likely,
        }
    }
}

impl From<syntax::Tally> for Tally {
    fn from(wire: syntax::Tally) -> Self {
        Self {
            path: wire.path,
            definitions: wire.definitions,
            declarations: wire.declarations,
            calls: wire.calls,
            imports: wire.imports,
            uses: wire.uses,
            mentions: wire.mentions,
            in_tests: wire.in_tests,
            unsorted: wire.unsorted,
            is_guess: wire.is_guess,
        }
    }
}

impl From<syntax::Usage> for Usage {
    fn from(wire: syntax::Usage) -> Self {
        Self { references: all(wire.references), files: all(wire.files) }
    }
}

impl From<syntax::FileDependencies> for FileDependencies {
    fn from(wire: syntax::FileDependencies) -> Self {
        let dependency = |syntax::Dependency { path, is_folder, line, is_declaration, names }| {
            Dependency { path, is_folder, line, is_declaration, names }
        };
        Self {
            path: wire.path,
            is_parsed: wire.is_parsed,
            problem: wire.problem,
            manifest_problems: wire.manifest_problems,
            dependencies: wire.dependencies.into_iter().map(dependency).collect(),
        }
    }
}

impl From<syntax::UserList> for Users {
    fn from(wire: syntax::UserList) -> Self {
        let user = |syntax::User { path, line, names }| User { path, line, names };
        Self { files: wire.files.into_iter().map(user).collect(), problems: wire.problems }
    }
}

impl From<syntax::Landmark> for Landmark {
    fn from(wire: syntax::Landmark) -> Self {
        Self { definition: wire.definition.into(), users: wire.users }
    }
}

impl From<Target> for syntax::Target {
    fn from(target: Target) -> Self {
        match target {
            Target::Name(name) => Self::Name(name),
            Target::Place { path, name, line } => Self::Place(syntax::Place { path, name, line }),
        }
    }
}

impl From<syntax::Tie> for Tie {
    fn from(wire: syntax::Tie) -> Self {
        match wire {
            syntax::Tie::Resolved => Self::Resolved,
            syntax::Tie::Dispatched => Self::Dispatched,
            syntax::Tie::Overriding => Self::Overriding,
            syntax::Tie::Unresolved => Self::Unresolved,
            syntax::Tie::Other => Self::Other,
        }
    }
}

impl From<syntax::Link> for Link {
    fn from(wire: syntax::Link) -> Self {
        Self {
            path: wire.path,
            line: wire.line,
            text: wire.text,
            role: wire.role.into(),
            holder: wire.holder.map(Definition::from),
            is_test: wire.is_test,
            tie: wire.tie.into(),
            confidence: wire.confidence,
        }
    }
}

impl From<syntax::LinkCount> for LinkCount {
    fn from(syntax::LinkCount { path, role, tie, is_test, lines }: syntax::LinkCount) -> Self {
        Self { path, role: role.into(), tie: tie.into(), is_test, lines }
    }
}

impl From<syntax::Linkage> for Links {
    fn from(wire: syntax::Linkage) -> Self {
        Self {
            definitions: all(wire.definitions),
            links: all(wire.links),
            counts: all(wire.counts),
            unanalysed: wire.unanalysed,
            guessed: wire.guessed,
        }
    }
}

impl From<syntax::Callee> for Callee {
    fn from(syntax::Callee { name, path, line, text, tie, definition }: syntax::Callee) -> Self {
        Self {
            name,
            path,
            line,
            text,
            tie: tie.into(),
            definition: definition.map(Definition::from),
        }
    }
}

impl From<syntax::Calls> for Calls {
    fn from(wire: syntax::Calls) -> Self {
        Self { callees: all(wire.callees), problem: wire.problem }
    }
}

impl From<syntax::Subtypes> for Subtypes {
    fn from(wire: syntax::Subtypes) -> Self {
        Self { definitions: all(wire.definitions), is_complete: wire.is_complete }
    }
}

impl From<facts::Role> for Role {
    fn from(wire: facts::Role) -> Self {
        match wire {
            facts::Role::Definition => Self::Definition,
            facts::Role::Declaration => Self::Declaration,
            facts::Role::Call => Self::Call,
            facts::Role::Import => Self::Import,
            facts::Role::Use => Self::Use,
            facts::Role::Mention => Self::Mention,
            facts::Role::Implementation => Self::Implementation,
            facts::Role::String => Self::String,
        }
    }
}

impl From<Fact> for facts::Fact {
    fn from(fact: Fact) -> Self {
        match fact {
            Fact::Passage => Self::Passage,
            Fact::Definition => Self::Definition,
            Fact::Reference { role, holder } => {
                Self::Reference(facts::Reference { role: role.into(), holder })
            }
            Fact::RunnerUp => Self::RunnerUp,
        }
    }
}

impl From<Role> for facts::Role {
    fn from(role: Role) -> Self {
        match role {
            Role::Definition => Self::Definition,
            Role::Declaration => Self::Declaration,
            Role::Call => Self::Call,
            Role::Import => Self::Import,
            Role::Use => Self::Use,
            Role::Mention => Self::Mention,
            Role::Implementation => Self::Implementation,
            Role::String => Self::String,
        }
    }
}

impl From<FollowUp> for facts::FollowUp {
    fn from(FollowUp { missing, command, target }: FollowUp) -> Self {
        let command = match command {
            Command::Context => facts::Command::Context,
            Command::References => facts::Command::References,
            Command::Outline => facts::Command::Outline,
            Command::Read => facts::Command::Read,
            Command::History => facts::Command::History,
            Command::Callees => facts::Command::Callees,
        };
        Self { missing, command, target }
    }
}
