//! Splits a Markdown file into sections, and notes where each may be cut.

use std::ops::Range;

use proagent_sdk::Lines;
use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};

/// What a section is for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    Constraints,
    Purpose,
    Responsibilities,
    Ownership,
    Dependencies,
    /// Inputs and outputs.
    Interface,
    Other,
}

const ACC_HEADINGS: [(&str, Kind); 9] = [
    ("purpose", Kind::Purpose),
    ("responsibilities", Kind::Responsibilities),
    ("ownership", Kind::Ownership),
    ("inputs", Kind::Interface),
    ("outputs", Kind::Interface),
    ("dependencies", Kind::Dependencies),
    ("constraints", Kind::Constraints),
    ("architecture", Kind::Other),
    ("workflows", Kind::Other),
];

/// In an ordinary file, a heading with one of these words introduces constraints.
const RULE_WORDS: &str = "constraint constraints rule rules invariants guardrails restrictions \
    boundaries safety security never must forbidden prohibited don't don'ts";

const PURPOSE_WORDS: &str = "purpose overview about summary introduction";

pub struct Document {
    pub path: String,
    pub lines: Lines,
    pub sections: Vec<Section>,
}

pub struct Section {
    pub kind: Kind,
    /// The heading without its markup. Empty for the text before the first heading.
    pub title: String,
    /// Its place in the text, from the heading to the end of the last block.
    pub bytes: Range<usize>,
    /// Where each paragraph, bullet, table row or code block ends. Never empty.
    pub block_ends: Vec<usize>,
    /// The first paragraph or bullet.
    opening: Option<Range<usize>>,
    level: usize,
    holds_subheadings: bool,
}

impl Document {
    pub fn parse(path: &str, text: String) -> Self {
        let mut outline = Outline::new();
        let mut depth = 0;
        let options = Options::ENABLE_TABLES | Options::ENABLE_YAML_STYLE_METADATA_BLOCKS;
        for (event, bytes) in Parser::new_ext(&text, options).into_offset_iter() {
            // Only the two outer levels matter. Trimming at each would rescan the same space.
            let source = if depth <= 1 { text[bytes.clone()].trim_end() } else { "" };
            let block = bytes.start..bytes.start + source.len();
            match event {
                Event::Start(tag) => {
                    match (depth, tag) {
                        (0, Tag::Heading { level, .. }) => match title(source) {
                            Some(title) => outline.heading(title, level as usize, block.start),
                            None => outline.prose(block),
                        },
                        (0, Tag::HtmlBlock) if source.starts_with("<!--") => {}
                        (0, Tag::List(_) | Tag::Table(_)) => {}
                        (0, Tag::Paragraph) | (1, Tag::Item) => outline.prose(block),
                        (0, _) | (1, Tag::TableRow) => outline.block(block.end),
                        _ => {}
                    }
                    depth += 1;
                }
                Event::End(TagEnd::Paragraph) if depth == 1 => {
                    depth = 0;
                    // To Markdown, a list with this bullet is one paragraph.
                    for (at, _) in source.match_indices("\n•") {
                        outline.block(block.start + at);
                    }
                }
                Event::End(_) => depth -= 1,
                _ => {}
            }
        }

        Self { path: path.into(), sections: outline.finish(), lines: Lines::new(text) }
    }

    pub fn text_of(&self, section: &Section) -> &str {
        &self.lines.text()[section.bytes.clone()]
    }

    pub fn of_kind(&self, kind: Kind) -> impl Iterator<Item = &Section> {
        self.sections.iter().filter(move |section| section.kind == kind)
    }

    /// The first sentence of the purpose, on one line.
    pub fn summary(&self) -> String {
        const MAX_BYTES: usize = 160;
        let opening = self.of_kind(Kind::Purpose).find_map(|section| section.opening.clone());
        let words = self.lines.text()[opening.unwrap_or_default()].split_whitespace();
        let line = words.skip_while(|word| "-*+•".contains(word)).collect::<Vec<_>>().join(" ");
        let sentence = line.find(". ").map_or(line.as_str(), |end| &line[..=end]);
        let kept = &sentence[..sentence.floor_char_boundary(MAX_BYTES)];
        if kept.len() < sentence.len() { format!("{kept}…") } else { kept.into() }
    }
}

/// A heading without its markup. None for a sentence above `---`, which Markdown takes for a
/// heading and its author did not.
fn title(heading: &str) -> Option<String> {
    let line = heading.lines().next()?.trim();
    let is_meant = line.starts_with('#') || heading.lines().count() == 2 && !line.ends_with('.');
    is_meant.then(|| line.replace(['*', '`'], "").trim_matches(['#', '_', ':', ' ', '\t']).into())
}

/// The sections of a document that is being parsed.
struct Outline {
    sections: Vec<Section>,
    /// The levels of the open headings whose sub-headings are constraints too.
    constraints_above: Vec<usize>,
}

impl Outline {
    fn new() -> Self {
        Self { sections: vec![Section::new(String::new(), 0, 0)], constraints_above: Vec::new() }
    }

    fn current(&mut self) -> &mut Section {
        self.sections.last_mut().expect("an outline starts with a section")
    }

    fn heading(&mut self, title: String, level: usize, start: usize) {
        self.constraints_above.retain(|&above| above < level);
        let lower = title.to_lowercase().replace('’', "'");
        let known = ACC_HEADINGS.iter().find(|(name, _)| *name == lower).map(|(_, kind)| *kind);
        let has_any = |words: &str| {
            let mut in_title = lower.split(|c: char| !c.is_alphanumeric() && c != '\'');
            in_title.any(|word| words.split(' ').any(|it| it == word))
        };
        let states_rules = has_any(RULE_WORDS) || lower.contains("do not");

        let current = self.current();
        let is_below = current.level < level;
        let changes_subject = states_rules && current.kind != Kind::Constraints;
        if known.is_none() && is_below && current.holds_subheadings && !changes_subject {
            return;
        }
        // A heading with nothing of its own stays with the first one below it.
        let is_group = is_below && current.level > 1 && current.block_ends.is_empty();
        let start = if is_group { current.bytes.start } else { start };

        let mut section = Section::new(title, level, start);
        section.kind = match known {
            Some(kind) => kind,
            None if states_rules || !self.constraints_above.is_empty() => Kind::Constraints,
            // Further down, an overview is of one topic.
            None if level <= 2 && has_any(PURPOSE_WORDS) => Kind::Purpose,
            None => Kind::Other,
        };
        // A title such as "Project rules" does not make the whole file one section.
        let is_constraints = section.kind == Kind::Constraints && (known.is_some() || level > 1);
        section.holds_subheadings = is_constraints || known.is_some_and(|it| it != Kind::Other);
        if is_constraints {
            self.constraints_above.push(level);
        }
        self.sections.push(section);
    }

    fn prose(&mut self, bytes: Range<usize>) {
        self.block(bytes.end);
        self.current().opening.get_or_insert(bytes);
    }

    fn block(&mut self, end: usize) {
        let section = self.current();
        section.block_ends.insert(section.block_ends.partition_point(|&it| it < end), end);
        section.bytes.end = section.bytes.end.max(end);
    }

    fn finish(mut self) -> Vec<Section> {
        self.sections.retain(|section| !section.block_ends.is_empty());
        // An ordinary file says what it is for under its title.
        if self.sections.iter().all(|section| section.kind != Kind::Purpose)
            && let Some(first) = self.sections.iter_mut().find(|it| it.opening.is_some())
            && first.level <= 1
            && first.kind == Kind::Other
        {
            first.kind = Kind::Purpose;
        }
        self.sections
    }
}

impl Section {
    fn new(title: String, level: usize, start: usize) -> Self {
        Self {
            kind: Kind::Other,
            title,
            bytes: start..start,
            block_ends: Vec::new(),
            opening: None,
            level,
            holds_subheadings: false,
        }
    }
}
