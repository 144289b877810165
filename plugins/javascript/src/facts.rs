//! Passes on to the host what an adapter states of its answer. `js/facts.js` has checked it.

use rquickjs::{Error, Object, Result};

use crate::proagent::context::facts::{self, Command, Fact, FollowUp, Reference, Role};
use crate::text::Text;

pub fn state(stated: &Object) -> Result<()> {
    let snippets: Vec<Object> = stated.get("snippets")?;
    let follow_ups: Vec<Object> = stated.get("followUps")?;
    facts::state(
        &snippets.iter().map(fact).collect::<Result<Vec<_>>>()?,
        &follow_ups.iter().map(follow_up).collect::<Result<Vec<_>>>()?,
    );
    Ok(())
}

fn fact(fact: &Object) -> Result<Fact> {
    Ok(match fact.get::<_, String>("kind")?.as_str() {
        "passage" => Fact::Passage,
        "definition" => Fact::Definition,
        "runner-up" => Fact::RunnerUp,
        "reference" => Fact::Reference(Reference {
            role: role_named(&fact.get::<_, String>("role")?)
                .ok_or_else(|| Error::new_from_js("string", "role"))?,
            holder: fact.get::<_, Option<Text>>("holder")?.map(|Text(holder)| holder),
        }),
        _ => return Err(Error::new_from_js("string", "kind")),
    })
}

const ROLES: [(&str, Role); 8] = [
    ("definition", Role::Definition),
    ("declaration", Role::Declaration),
    ("import", Role::Import),
    ("call", Role::Call),
    ("use", Role::Use),
    ("implementation", Role::Implementation),
    ("string", Role::String),
    ("mention", Role::Mention),
];

pub fn role_named(name: &str) -> Option<Role> {
    ROLES.iter().find(|it| it.0 == name).map(|it| it.1)
}

pub fn name_of_role(role: Role) -> &'static str {
    ROLES.iter().find(|it| it.1 == role).map_or("use", |it| it.0)
}

fn follow_up(follow_up: &Object) -> Result<FollowUp> {
    let command = match follow_up.get::<_, String>("command")?.as_str() {
        "context" => Command::Context,
        "references" => Command::References,
        "outline" => Command::Outline,
        "read" => Command::Read,
        "history" => Command::History,
        "callees" => Command::Callees,
        _ => return Err(Error::new_from_js("string", "command")),
    };
    let Text(missing) = follow_up.get("missing")?;
    let Text(target) = follow_up.get("target")?;
    Ok(FollowUp { missing, command, target })
}
