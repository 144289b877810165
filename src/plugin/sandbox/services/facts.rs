//! The `facts` service: what a guest states of the answer that it is about to return.

use proagent_base::facts::{FollowUp, ReferenceKind, SnippetKind};
use wasmtime::component::Linker;

use super::{Call, Guest, HasCall};
use crate::plugin::sandbox::Phase;
use crate::plugin::sandbox::bindings::facts;
use crate::plugin::{Fact, Retrieval};

#[derive(Default)]
pub struct FactsService {
    snippets: Vec<facts::Fact>,
    follow_ups: Vec<facts::FollowUp>,
    /// Those of the query that is being answered.
    pub wanted_roles: Vec<ReferenceKind>,
}

pub fn add_to_linker(linker: &mut Linker<Guest>) -> wasmtime::Result<()> {
    facts::add_to_linker::<_, HasCall<FactsService>>(linker, |guest| {
        Call::of(guest, |it| &mut it.facts)
    })
}

impl FactsService {
    /// Moves what was stated into the reply, so that none of it is left for the next.
    pub fn add_to(&mut self, retrieval: &mut Retrieval) {
        for (snippet, fact) in retrieval.snippets.iter_mut().zip(std::mem::take(&mut self.snippets))
        {
            snippet.fact = Some(fact_from_wire(fact));
        }
        retrieval.follow_ups.extend(self.follow_ups.drain(..).map(follow_up_from_wire));
    }
}

impl facts::Host for Call<'_, FactsService> {
    fn state(
        &mut self,
        snippets: Vec<facts::Fact>,
        follow_ups: Vec<facts::FollowUp>,
    ) -> wasmtime::Result<()> {
        self.context.deadline.check()?;
        if self.phase == Phase::Retrieve {
            self.service.snippets = snippets;
            self.service.follow_ups = follow_ups;
        }
        Ok(())
    }

    fn wanted_roles(&mut self) -> wasmtime::Result<Vec<facts::Role>> {
        self.context.deadline.check()?;
        Ok(self.service.wanted_roles.iter().copied().map(role_to_wire).collect())
    }
}

fn fact_from_wire(fact: facts::Fact) -> Fact {
    let plain = |kind| Fact { kind, role: None, holder: None };
    match fact {
        facts::Fact::Passage => plain(SnippetKind::Passage),
        facts::Fact::Definition => plain(SnippetKind::Definition),
        facts::Fact::RunnerUp => plain(SnippetKind::RunnerUp),
        facts::Fact::Reference(facts::Reference { role, holder }) => {
            Fact { kind: SnippetKind::Reference, role: Some(role_from_wire(role)), holder }
        }
    }
}

pub fn role_to_wire(role: ReferenceKind) -> facts::Role {
    match role {
        ReferenceKind::Definition => facts::Role::Definition,
        ReferenceKind::Declaration => facts::Role::Declaration,
        ReferenceKind::Call => facts::Role::Call,
        ReferenceKind::Import => facts::Role::Import,
        ReferenceKind::Use => facts::Role::Use,
        ReferenceKind::Mention => facts::Role::Mention,
        ReferenceKind::Implementation => facts::Role::Implementation,
        ReferenceKind::String => facts::Role::String,
    }
}

pub fn role_from_wire(role: facts::Role) -> ReferenceKind {
    match role {
        facts::Role::Definition => ReferenceKind::Definition,
        facts::Role::Declaration => ReferenceKind::Declaration,
        facts::Role::Import => ReferenceKind::Import,
        facts::Role::Call => ReferenceKind::Call,
        facts::Role::Use => ReferenceKind::Use,
        facts::Role::Implementation => ReferenceKind::Implementation,
        facts::Role::String => ReferenceKind::String,
        facts::Role::Mention => ReferenceKind::Mention,
    }
}

fn follow_up_from_wire(facts::FollowUp { missing, command, target }: facts::FollowUp) -> FollowUp {
    let command = match command {
        facts::Command::Context => "context",
        facts::Command::References => "references",
        facts::Command::Outline => "outline",
        facts::Command::Read => "read",
        facts::Command::History => "history",
        facts::Command::Callees => "callees",
    };
    FollowUp::new(missing, command, target)
}
