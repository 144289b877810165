//! A task that is one name: its definition, whole, or else what is nearest to it.

use proagent_sdk::{Hit, Kind, Purpose, Quote, Result};

use crate::draft::{Draft, Pick, rank};
use crate::outcome::Outcome;
use crate::uses::MAX_USES;
use crate::{definition, quoted, ranked};

const MAX_NEAR_NAMES: u32 = 6;

/// How many lines that spell a setting's whole key are listed after its field.
const MAX_PLACES_OF_KEY: usize = 4;

/// A plain word's answer names the files that have it, until it has this many.
const MAX_FILES: usize = 10;

pub fn answer(draft: &mut Draft) -> Result<Outcome> {
    let Some(name) = draft.task.name.clone() else { return Ok(Outcome::NotMine) };
    let name = name.as_str();
    let bare = name.rsplit(['.', ':', '>', '#', '\\']).next().unwrap_or(name);
    let project = draft.project;
    let scopes = &draft.query.scopes;
    if let Some(original) = original_of_generated(draft, name)? {
        definition::show(draft, &original, 0.9)?;
        definition::list(draft, &[&name.to_owned()])?;
        return Ok(Outcome::Answered);
    } else if !is_only_a_key(draft, name)?
        && definition::show(draft, name, 0.97)? == Outcome::Answered
    {
        return Ok(Outcome::Answered);
    }
    // A plain word is a topic as likely as a name.
    let is_plain = !name.contains(['_', '.', ':', '#', '$', '\\'])
        && !name.chars().skip(1).any(char::is_uppercase);
    let mut places = project.quotes(name, scopes, MAX_USES)?;
    places.retain(|quote| quote.share == 1.0);
    if let Some(field) = field_of_key(draft, name)? {
        definition::show(draft, &field, 0.9)?;
        quoted::list(draft, name, &places, MAX_PLACES_OF_KEY);
        return Ok(Outcome::Answered);
    } else if !places.is_empty() && !is_plain {
        let best = draft.best_files(name)?;
        places.sort_by_key(|place| rank(&best, &place.path));
        quoted::show(draft, name, &places)?;
        quoted::add_other_spellings(draft, name)?;
        return Ok(Outcome::Answered);
    } else if name != bare
        && !is_key(name)
        && definition::show(draft, bare, 0.6)? == Outcome::Answered
    {
        draft.warnings.insert(0, format!("no definition of `{name}` was found; this is `{bare}`"));
        return Ok(Outcome::Answered);
    }

    let near = project.similar_names(bare, scopes, MAX_NEAR_NAMES)?;
    let completes = |other: &&String| {
        let other = folded(other);
        let typed = folded(bare);
        other.starts_with(&typed) || is_plain && other.contains(&typed)
    };
    let longer: Vec<&String> = near.iter().filter(completes).collect();
    let respelled = longer.first().filter(|it| folded(it) == folded(name));
    if let Some(other) = respelled.filter(|_| places.is_empty())
        && definition::show(draft, other, 0.9)? == Outcome::Answered
    {
        return Ok(Outcome::Answered);
    }
    if !is_plain {
        quoted::add_other_spellings(draft, name)?;
        if !draft.is_empty() {
            draft
                .warnings
                .push(format!("`{name}` stands nowhere as typed; these spell it otherwise"));
            return Ok(Outcome::Answered);
        }
    }
    let hits = if is_plain || longer.is_empty() { ranked::find(draft)? } else { Vec::new() };
    let fits = |hit: &Hit| {
        is_plain || is_key(name) && hit.coverage >= 0.7 || folded(&hit.path).contains(&folded(name))
    };
    if hits.iter().any(fits) {
        ranked::show(draft, &hits)?;
        list_files(draft, name, &places);
        definition::list(draft, &longer)?;
        return Ok(Outcome::Answered);
    }

    if name == bare
        && let [only] = &longer[..]
    {
        definition::show(draft, only, 0.8)?;
    } else if name == bare {
        definition::list(draft, &longer)?;
    }
    let nearest = if near.is_empty() {
        String::new()
    } else {
        format!("; the nearest names: {}", near.join(", "))
    };
    draft
        .warnings
        .insert(0, format!("`{name}` does not exist in the files that were searched{nearest}"));
    Ok(Outcome::Answered)
}

/// Whether only files of data define `name`, and the source has more to say: where it reads that.
fn is_only_a_key(draft: &Draft, name: &str) -> Result<bool> {
    let likeliest = draft.project.definitions(name, &draft.query.scopes, 1)?;
    let extension = likeliest.first().and_then(|it| it.path.rsplit('.').next());
    if !matches!(extension, Some("json" | "jsonc" | "toml" | "yaml" | "yml")) {
        return Ok(false);
    }
    Ok(!name.contains('.') || field_of_key(draft, name)?.is_some())
}

/// The field behind a setting such as `server.port`: one of that name, in a type that is named for the table.
fn field_of_key(draft: &Draft, key: &str) -> Result<Option<String>> {
    let Some((tables, name)) = key.rsplit_once('.').filter(|_| is_key(key)) else {
        return Ok(None);
    };
    let table = tables.rsplit('.').next().unwrap_or(tables);
    let mut fields = draft.project.definitions(name, &draft.query.scopes, 100)?;
    fields.retain(|it| {
        let owner = it.qualified_name.rsplit_once('.').map_or("", |(owner, _)| owner);
        it.kind == Kind::Field && !it.is_test && folded(owner).contains(&folded(table))
    });
    let likeliest = Vec::from_iter(fields.first().map(|it| it.path.clone()));
    let is_in_source = draft.project.purposes(&likeliest)? == [Purpose::Source];
    Ok(fields.into_iter().next().filter(|_| is_in_source).map(|it| it.qualified_name))
}

/// How the source spells `name`, if only generated code defines it as typed.
fn original_of_generated(draft: &Draft, name: &str) -> Result<Option<String>> {
    let project = draft.project;
    let scopes = &draft.query.scopes;
    let purpose_of = |name: &str| {
        let likeliest = project.definitions(name, scopes, 1)?.into_iter().map(|it| it.path);
        project.purposes(&Vec::from_iter(likeliest))
    };
    if purpose_of(name)? != [Purpose::Generated] {
        return Ok(None);
    }
    for other in project.similar_names(name, scopes, MAX_NEAR_NAMES)? {
        if folded(&other) == folded(name) && purpose_of(&other)? == [Purpose::Source] {
            return Ok(Some(other));
        }
    }
    Ok(None)
}

/// Whether a dotted name may be a setting or a module, whose pieces stand on different lines.
fn is_key(name: &str) -> bool {
    name.contains('.') && name.split('.').all(|piece| piece.starts_with(char::is_lowercase))
}

pub fn folded(name: &str) -> String {
    name.replace(['_', '-'], "").to_lowercase()
}

/// Lists the files that have the very word, however weakly they rank.
fn list_files(draft: &mut Draft, word: &str, places: &[Quote]) {
    for place in places {
        if draft.file_count() >= MAX_FILES {
            break;
        } else if !draft.has_file(&place.path) {
            let pick = Pick::new(&place.path, place.lines.clone(), "has the word", 0.3);
            draft.add_row(Pick { terms: vec![word.into()], ..pick });
        }
    }
}
