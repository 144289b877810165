//! The scripts in Vue, Svelte, Astro and HTML files, and the expressions in their templates.
//!
//! [`markup`] finds the code, and writes a program in which each piece has the place that it has in
//! the file. The grammar parses that, so every span that it gives is one of the file.

mod locals;
mod markup;
mod obstacles;
mod vue;

use std::borrow::Cow;

use proagent_language::{
    Definition, Kind, Names, Parsed, Place, Reach, Result, Rules, Span, walk_with_names,
};

use self::markup::Markup;
use super::{names, newer_syntax, part_of, visit};
use crate::common::{size_of_errors, starts_within, with_only};

#[derive(Clone, Copy, PartialEq)]
pub enum Dialect {
    Astro,
    Html,
    Svelte,
    Vue,
}

impl Dialect {
    pub fn of_extension(extension: &str) -> Option<Self> {
        match extension {
            "astro" => Some(Self::Astro),
            "html" | "htm" => Some(Self::Html),
            "svelte" => Some(Self::Svelte),
            "vue" => Some(Self::Vue),
            _ => None,
        }
    }
}

const VUE_RULES: Rules = Rules { visit: state_vue_names, ..names::TYPESCRIPT };

pub fn parse(text: &str, dialect: Dialect) -> Result<Parsed> {
    let markup = markup::scan(text, dialect)?;
    let mut parsed = parse_code(&markup, dialect)?;
    locals::bind(&markup, &mut parsed, text);
    if let Some(template) = markup.template {
        vue::show_members(template, &mut parsed);
    }
    parsed.calls.extend(markup.calls);
    parsed.comments.extend(markup.comments);
    parsed.strings.extend(markup.strings);
    parsed.errors.extend(markup.errors);
    fit_to_characters(&mut parsed, text);
    if dialect != Dialect::Html {
        // The host names the component for its file, and makes it the default export.
        let (nothing, file) = (Span::new(0, 0), Span::new(0, text.len()));
        parsed.definitions.push(Definition::new(Kind::Class, nothing, file, nothing));
        if let Some(statements) = &mut parsed.statements {
            statements.default_export = None;
        }
    }
    Ok(parsed)
}

/// Parses the program, and if that leaves errors, tries again without their likeliest cause.
fn parse_code(markup: &Markup, dialect: Dialect) -> Result<Parsed> {
    let parse = |program: &str| parse_program(program, &markup.scripts, dialect);
    let mut program = Cow::from(&markup.program);
    let mut best = parse(&program)?;
    if !best.errors.is_empty() {
        let plain = match dialect {
            Dialect::Html => obstacles::without_server_tags(&program)?,
            _ => obstacles::without_casts(&program)?,
        };
        if plain != program {
            let second = parse(&plain)?;
            if size_of_errors(&second) < size_of_errors(&best) {
                (best, program) = (second, Cow::Owned(plain));
            }
        }
    }
    if best.errors.is_empty() || markup.expressions.is_empty() {
        return Ok(best);
    }
    // An error in the template must not cost the scripts their definitions.
    let mut scripts = parse(&with_only(markup.scripts.iter().copied(), &program)?)?;
    if scripts.definitions.len() <= best.definitions.len() {
        return Ok(best);
    }
    scripts.errors.extend(&markup.expressions);
    Ok(scripts)
}

fn parse_program(program: &str, scripts: &[Span], dialect: Dialect) -> Result<Parsed> {
    let visit_code = |place: Place, parsed: &mut Parsed| {
        let count = parsed.definitions.len();
        if dialect != Dialect::Vue || vue::define(place, parsed).is_none() {
            visit(place, parsed);
        }
        // A function that is written in a template defines nothing.
        if !starts_within(place.node.into(), scripts) {
            parsed.definitions.truncate(count);
        }
        Some(())
    };
    let rules = if dialect == Dialect::Vue { &VUE_RULES } else { &names::JAVASCRIPT };
    newer_syntax::parse(program, |program| {
        walk_with_names(tree_sitter_typescript::LANGUAGE_TSX, program, part_of, visit_code, rules)
    })
}

fn state_vue_names(place: Place, names: &Names) -> Option<()> {
    vue::state(place, names);
    (names::TYPESCRIPT.visit)(place, names)
}

/// An error, or a scope that is never closed, may end in the spaces that stand for one character.
fn fit_to_characters(parsed: &mut Parsed, text: &str) {
    let floor = |at| text.floor_char_boundary(at);
    for error in &mut parsed.errors {
        *error = Span::new(floor(error.start), text.ceil_char_boundary(error.end));
    }
    for binding in parsed.statements.iter_mut().flat_map(|it| &mut it.bindings) {
        if let Reach::Within(scope) = &mut binding.reach {
            *scope = Span::new(floor(scope.start), floor(scope.end));
        }
    }
}
