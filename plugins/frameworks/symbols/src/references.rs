//! `references`: the lines that mean a definition, or every line that has a bare name, and the totals.

use std::collections::{BTreeMap, BTreeSet};

use proagent_sdk::{
    Command, Definition, Fact, Kind, Link, LinkCount, Links, Project, Purpose, Query, Result,
    Retrieval, Role, Snippet, Spelling, Target, Tie,
};

use crate::answer::{ask_instead, budget, cited, nothing};
use crate::target::{self, bare, near_misses};
use crate::words::{by_folder, count, list, places, shortened};

/// Hardly any line of a list has less of path, reason and provenance than this.
const MIN_BYTES_PER_REFERENCE: usize = 20;

/// The host's confidence in an unresolved use and call, in a file of the right language that never names the type.
const PLAIN_USE: f64 = 0.15;
const PLAIN_CALL: f64 = 0.2;

/// The most lines with less to show for them that are listed of a function, unless more are asked for.
const MAX_FAR_FETCHED: usize = 10;

/// The roles that are listed unless others are asked for, in the order of the totals.
const USUAL_ROLES: [Role; 7] = [
    Role::Definition,
    Role::Declaration,
    Role::Implementation,
    Role::Call,
    Role::Import,
    Role::Use,
    Role::String,
];

/// What was asked for.
struct Question {
    /// As it was typed, or that of the definition which a path leads to.
    name: String,
    is_bare: bool,
    roles: Vec<Role>,
}

pub fn answer(project: &Project, query: &Query) -> Result<Retrieval> {
    let target = match target_of(project, query)? {
        Ok(target) => target,
        Err(answer) => return Ok(answer),
    };
    let question = Question::new(project, query, &target);
    let mut budget = budget(query);
    let limit = budget.most_snippets(MIN_BYTES_PER_REFERENCE) as u32;
    let found = project.links(&[target], &query.scopes, &question.roles, limit)?.remove(0);
    if found.counts.is_empty() && found.unanalysed.is_empty() {
        let place = if query.scopes.is_empty() { "file" } else { "file in the scopes" };
        let near = near_misses(project, &question.name, &query.scopes)?;
        let word = shortened(bare(&question.name), 100);
        let answer = nothing(format!("no {place} that was searched has the word `{word}`{near}"));
        return Ok(answer.with_warnings(question.other_spellings(project, query, &found)?));
    }

    let chosen = question.worth_listing(query, &found);
    let mut answer = budget.fill_whole(chosen.iter().copied().map(to_snippet));
    let listed = &chosen[..answer.snippets.len()];
    let is_thinned = chosen.len() < found.links.len();
    let cure = match is_thinned && listed.len() == chosen.len() {
        true => "they only have the name, and depth 1 lists them",
        false => "give a scope or a larger budget",
    };
    answer.warnings.extend(question.totals(&found));
    if let Some(rest) = question.unlisted(&found, listed, cure) {
        answer.truncated = true;
        answer.warnings.push(rest);
    }
    answer.warnings.extend(question.doubt_about_target(&found));
    answer.warnings.extend(question.other_spellings(project, query, &found)?);
    let guessed = found.guessed.iter().filter(|path| listed.iter().any(|it| it.path == **path));
    let guessed = list(guessed.cloned(), 100);
    if !guessed.is_empty() {
        answer.warnings.push(format!("not parsed, so their roles are guessed: {guessed}"));
    }
    Ok(answer)
}

/// The name that was typed, or the definition that a `PATH:NAME` or a `PATH:LINE` means.
fn target_of(project: &Project, query: &Query) -> Result<std::result::Result<Target, Retrieval>> {
    let typed = query.task.trim();
    if !typed.contains('/') && !typed.replace("::", "").contains(':') {
        return Ok(Ok(Target::Name(typed.into())));
    }
    Ok(target::resolve(project, query)?.and_then(|found| {
        let reason = "`references` takes a name, not a path";
        found.place().ok_or_else(|| ask_instead(reason, Command::Outline, &found.path))
    }))
}

fn to_snippet(link: &Link) -> Snippet {
    let Link { path, line, text, role, holder, is_test, tie, confidence, .. } = link;
    // A definition's line is inside that definition, so what holds it is one further out.
    let holder = holder.as_ref().and_then(|it| match role {
        Role::Definition | Role::Declaration => Some(it.qualified_name.rsplit_once('.')?.0),
        Role::Implementation => match it.qualified_name.rsplit_once('.') {
            Some((outer, own)) if text.contains(own) => Some(outer),
            _ => Some(&*it.qualified_name).filter(|_| !text.contains(&it.name)),
        },
        _ => Some(&*it.qualified_name),
    });
    let fact = Fact::Reference { role: *role, holder: holder.map(|name| shortened(name, 60)) };
    let doubt = if *confidence < 0.5 { "? " } else { "" };
    let test = if *is_test { "test " } else { "" };
    let (overridden, way) = match (tie, role) {
        (Tie::Dispatched, Role::Definition | Role::Declaration) => ("overridden ", ""),
        (Tie::Dispatched, _) => ("", " via base"),
        (Tie::Overriding, _) => ("", " of an override"),
        _ => ("", ""),
    };
    cited(path, *line..=*line, text, fact)
        .because(format!("{doubt}{test}{overridden}{}{way}", role.as_str()))
        .with_confidence(*confidence)
}

fn lines_of<'a>(counts: impl IntoIterator<Item = &'a LinkCount>) -> usize {
    counts.into_iter().map(|it| it.lines as usize).sum()
}

impl Question {
    fn new(project: &Project, query: &Query, target: &Target) -> Self {
        let mut roles = project.wanted_roles();
        if roles.is_empty() {
            roles.extend(USUAL_ROLES);
            roles.extend(query.depth.filter(|depth| *depth > 0).map(|_| Role::Mention));
        }
        match target {
            Target::Place { name, .. } => Self { name: name.clone(), is_bare: false, roles },
            _ => {
                let typed = query.task.trim().trim_matches('`');
                let is_bare = typed.split('(').next() == Some(bare(typed));
                Self { name: typed.into(), is_bare, roles }
            }
        }
    }

    /// Whether these lines would be listed, given the room.
    fn wants(&self, lines: &LinkCount) -> bool {
        self.roles.contains(&lines.role) && (self.is_bare || lines.tie != Tie::Other)
    }

    /// The lines to list. A method with a common name has hundreds that
    /// nothing else ties to it: in strings, in other languages and in tests that never name its type.
    fn worth_listing<'a>(&self, query: &Query, found: &'a Links) -> Vec<&'a Link> {
        let is_function = |it: &Definition| matches!(it.kind, Kind::Function | Kind::Method);
        let lists_all = self.roles != USUAL_ROLES
            || self.is_bare
            || query.max_bytes > Query::new("").max_bytes
            || !found.definitions.iter().any(is_function);
        let mut far_fetched = 0;
        let is_kept = |it: &&Link| {
            let is_far_fetched =
                it.confidence < PLAIN_USE || it.confidence <= PLAIN_CALL && it.is_test;
            far_fetched += usize::from(is_far_fetched);
            lists_all || !is_far_fetched || far_fetched <= MAX_FAR_FETCHED
        };
        Vec::from_iter(found.links.iter().filter(is_kept))
    }

    /// None where the list itself says it all.
    fn totals(&self, found: &Links) -> Option<String> {
        let sum =
            |test: &dyn Fn(&LinkCount) -> bool| lines_of(found.counts.iter().filter(|it| test(it)));
        let name = shortened(&self.name, 100);
        let is_only = !USUAL_ROLES.iter().all(|role| self.roles.contains(role));
        let mut parts = Vec::new();
        if is_only && sum(&|it| self.wants(it)) == 0 {
            let roles = Vec::from_iter(self.roles.iter().map(|role| role.as_str())).join(" or ");
            parts.push(format!("no {roles} of `{name}` was found"));
        } else if self.is_bare && !is_only {
            parts.push(totals_by_role(&name, &found.counts));
        } else if sum(&|it| self.wants(it)) == 0 {
            parts.push(format!("no references to `{name}`"));
        }
        if !self.is_bare {
            let with_tie = |tie| sum(&|it| self.roles.contains(&it.role) && it.tie == tie);
            if let lines @ 1.. = with_tie(Tie::Dispatched) {
                parts.push(format!("{lines} marked `?` may reach it through a base type"));
            }
            if let lines @ 1.. = with_tie(Tie::Overriding) {
                parts.push(format!("{lines} marked `?` mean an override, and share its name"));
            }
            if let lines @ 1.. = with_tie(Tie::Unresolved) {
                parts.push(format!("{lines} marked `?` could not be resolved"));
            }
            if let lines @ 1.. = with_tie(Tie::Other) {
                parts.push(format!("{} resolved to something else", count(lines, "other line")));
            }
        }
        if let (mentions @ 1.., false) = (sum(&|it| it.role == Role::Mention), is_only) {
            let how =
                if self.roles.contains(&Role::Mention) { "" } else { " (depth 1 lists them)" };
            let place = if self.is_bare { " in comments or prose" } else { "" };
            parts.push(format!("{}{place}{how}", count(mentions, "mention")));
        }
        if !found.unanalysed.is_empty() {
            let lines = found.unanalysed.iter().map(|(_, lines)| *lines as usize).sum();
            let files = count(found.unanalysed.len(), "file");
            parts.push(format!(
                "{} in {files} that were too many to parse",
                count(lines, "more line")
            ));
        }
        (!parts.is_empty()).then(|| parts.join("; "))
    }

    /// Says how many lines are left out, and where they are. None if there are none.
    fn unlisted(&self, found: &Links, listed: &[&Link], cure: &str) -> Option<String> {
        let wanted = found.counts.iter().filter(|it| self.wants(it));
        let all = wanted
            .map(|it| (&it.path, it.lines))
            .chain(found.unanalysed.iter().map(|(path, lines)| (path, *lines)));
        let mut left = BTreeMap::<&str, usize>::new();
        all.for_each(|(path, lines)| *left.entry(path).or_default() += lines as usize);
        for link in listed {
            left.entry(&link.path).and_modify(|lines| *lines = lines.saturating_sub(1));
        }
        let rest = Vec::from_iter(left.into_iter().filter(|(_, lines)| *lines > 0));
        let lines: usize = rest.iter().map(|(_, lines)| lines).sum();
        (lines > 0)
            .then(|| format!("{lines} more are not listed, in {}; {cure}", places(&rest, 330)))
    }

    /// Says where a bare name stands in other styles, if it is of the kind that crosses layers and
    /// languages: a field, a setting, or what the code does not define.
    fn other_spellings(
        &self,
        project: &Project,
        query: &Query,
        found: &Links,
    ) -> Result<Option<String>> {
        const MAX_LINES: u32 = 1000;
        let is_value =
            |it: &Definition| matches!(it.kind, Kind::Field | Kind::Variable | Kind::Constant);
        let is_of_value = found.definitions.is_empty() || found.definitions.iter().any(is_value);
        if !self.is_bare || !is_of_value || !self.roles.contains(&Role::Use) {
            return Ok(None);
        }
        let (mut texts, mut lines) = (Vec::new(), BTreeMap::<String, usize>::new());
        for Spelling { text, places, .. } in
            project.spellings(&self.name, &query.scopes, MAX_LINES)?
        {
            let paths = Vec::from_iter(places.into_iter().map(|it| it.path));
            let purposes = project.purposes(&paths)?;
            let in_source = paths.into_iter().zip(purposes).filter(|it| it.1 == Purpose::Source);
            let in_source = Vec::from_iter(in_source.map(|it| it.0));
            let is_listed = found
                .links
                .iter()
                .any(|it| it.role == Role::Call && it.text.contains(&format!("{text}(")));
            if !in_source.is_empty() && !is_listed {
                texts.push(format!("`{text}`"));
                in_source.into_iter().for_each(|path| *lines.entry(path).or_default() += 1);
            }
        }
        let lines = Vec::from_iter(lines.iter().map(|(path, lines)| (path.as_str(), *lines)));
        // A warning has 500 bytes, in which many files fit only by their folders.
        let files = Some(by_folder(&lines))
            .filter(|it| it.len() <= 420)
            .unwrap_or_else(|| places(&lines, 380));
        Ok((!texts.is_empty())
            .then(|| format!("the source also has {}, in {files}", list(texts, 45))))
    }

    /// Says so if a qualified name is no definition's, or that of several.
    fn doubt_about_target(&self, found: &Links) -> Option<String> {
        let name = shortened(&self.name, 100);
        let whole = found.definitions.iter().filter(|it| !it.is_declaration);
        let paths = BTreeSet::from_iter(whole.map(|it| it.path.clone()));
        if self.is_bare {
            None
        } else if found.definitions.is_empty() {
            Some(format!(
                "no definition of `{name}` was found, so only lines that spell it out or use it on that type are sure"
            ))
        } else {
            (paths.len() > 1).then(|| {
                format!("`{name}` is defined in {}; give PATH:NAME for one", list(paths, 200))
            })
        }
    }
}

fn totals_by_role(name: &str, counts: &[LinkCount]) -> String {
    let in_code = Vec::from_iter(counts.iter().filter(|it| it.role != Role::Mention));
    if in_code.is_empty() {
        return format!("no references to `{name}` by name");
    }
    let with_role = |role: Role| lines_of(in_code.iter().copied().filter(|it| it.role == role));
    let roles = USUAL_ROLES.into_iter().filter(|role| with_role(*role) > 0);
    let roles = Vec::from_iter(roles.map(|role| count(with_role(role), role.as_str()))).join(", ");
    let files = count(BTreeSet::from_iter(in_code.iter().map(|it| &it.path)).len(), "file");
    let all = count(lines_of(in_code.iter().copied()), "reference");
    match lines_of(in_code.into_iter().filter(|it| it.is_test)) {
        0 => format!("{all} by name, in {files}: {roles}"),
        in_tests => format!("{all} by name, in {files}: {roles}; {in_tests} in tests"),
    }
}
