//! Finds the paths in a shell command without running any of it. What a program makes of its
//! arguments cannot be known, so each word is judged by what is on the disk.

use std::path::{Path, PathBuf};

use gix::glob::wildmatch;

use super::shell_words::{Token, tokens};
use super::touched::{Certainty, MAX_PATHS, Touched, patched};
use crate::storage;

const MAX_PATH_BYTES: usize = 1024;

/// Every word costs a look at the disk.
const MAX_WORDS: usize = 5000;

/// Their arguments are files, whether or not those exist.
const CREATORS: [&str; 2] = ["touch", "tee"];

const SHELLS: [&str; 3] = ["sh", "bash", "zsh"];

struct Finder<'a> {
    /// Where the command starts.
    start: &'a Path,
    found: Vec<Touched>,
    words: usize,
}

pub fn paths(command: &str, current: &Path) -> Vec<Touched> {
    let mut finder = Finder { start: current, found: Vec::new(), words: 0 };
    finder.read_script(command, Some(current.into()));
    finder.found.truncate(MAX_PATHS);
    finder.found
}

impl Finder<'_> {
    /// `current` is none after a `cd` to somewhere unknown.
    fn read_script(&mut self, script: &str, mut current: Option<PathBuf>) {
        let (mut outer, mut words) = (Vec::new(), Vec::new());
        for token in tokens(script).into_iter().chain([Token::Separator]) {
            match token {
                Token::Word(word) => words.push(word),
                // A number is a descriptor, or one side of a comparison.
                Token::Output(word) if word.bytes().all(|it| it.is_ascii_digit()) => {}
                Token::Output(word) => self.read_word(&word, current.as_deref(), Certainty::File),
                Token::Text(text) => self.read_text(&text, current.as_deref(), Certainty::Mention),
                Token::Separator | Token::Open | Token::Close => {
                    self.read_command(&std::mem::take(&mut words), &mut current);
                    if token == Token::Open {
                        outer.push(current.clone());
                    } else if token == Token::Close {
                        current = outer.pop().unwrap_or(current);
                    }
                }
            }
        }
    }

    fn read_command(&mut self, words: &[String], current: &mut Option<PathBuf>) {
        let enter = |folder: &str| resolve(folder, current.as_deref()).filter(|it| it.is_dir());
        let words = Vec::from_iter(
            words
                .iter()
                .map(String::as_str)
                .skip_while(|it| ["{", "do", "then", "else"].contains(it)),
        );
        let is_git = words.first() == Some(&"git");
        let (folder, words) = match &words[..] {
            ["cd" | "pushd" | "popd", rest @ ..] => {
                return *current = rest.last().and_then(|it| enter(it));
            }
            [shell, "-c" | "-lc", script] if SHELLS.contains(shell) => {
                return self.read_script(script, current.clone());
            }
            ["git" | "make", "-C", folder, rest @ ..] => (enter(folder), rest),
            words => (current.clone(), words),
        };
        let creates = words.first().is_some_and(|program| CREATORS.contains(program));
        // What git is given is as likely a branch as a file that is not there.
        let if_absent = if is_git { Certainty::Mention } else { Certainty::Guess };
        for (position, word) in words.iter().enumerate() {
            let if_new = if creates && position > 0 { Certainty::File } else { Certainty::Guess };
            match resolve(word, folder.as_deref()) {
                Some(path) if path.exists() || if_new == Certainty::File => {
                    self.read_word(word, folder.as_deref(), if_new)
                }
                // An option with its value, or a place in a file; with spaces, a message or a script.
                _ if word.contains(char::is_whitespace) => {
                    self.read_text(word, folder.as_deref(), Certainty::Mention)
                }
                _ => self.read_text(word, folder.as_deref(), if_absent),
            }
        }
    }

    fn read_text(&mut self, text: &str, current: Option<&Path>, certainty: Certainty) {
        // The lines of a patch are content, and only its headers name what it touches.
        if text.contains("*** Begin Patch") {
            return patched(text).for_each(|path| self.read_word(path, current, Certainty::File));
        }
        let words = text.split_whitespace().filter(|word| !word.contains("://"));
        let parts = words.flat_map(|word| word.split(|c| "=:'\"`(),;<>|&".contains(c)));
        parts
            .filter(|part| part.contains(['/', '.']))
            .for_each(|it| self.read_word(it, current, certainty));
    }

    /// `given` is what the word's place in the command says of it.
    fn read_word(&mut self, word: &str, current: Option<&Path>, given: Certainty) {
        self.words += 1;
        // An unknown folder is most often the project's own, as in `cd "$(git rev-parse …)"`.
        if current.is_none() && Path::new(word).is_relative() {
            let is_there = self.start.join(word).is_file();
            return if is_there {
                self.read_word(word, Some(self.start), Certainty::Mention)
            };
        }
        let Some(path) = resolve(word, current).filter(|_| self.words <= MAX_WORDS) else { return };
        let has_slash = word.contains('/');
        let certainty = if path.is_dir() || word.ends_with('/') {
            // A bare word that happens to name a folder is usually a subcommand, as in `npm test`.
            Some(Certainty::Mention).filter(|_| has_slash)
        } else if given == Certainty::Mention {
            Some(given).filter(|_| has_slash || path.exists())
        } else if path.exists() {
            Some(Certainty::File)
        } else if word.contains(['*', '?', '[', '{']) {
            self.found
                .extend(expand(&path).take(MAX_PATHS).map(|it| Touched::at(it, Certainty::Guess)));
            Some(Certainty::Mention).filter(|_| has_slash)
        } else if given == Certainty::File || has_slash && path.parent().is_some_and(Path::is_dir) {
            Some(Certainty::File)
        } else {
            Some(Certainty::Guess).filter(|_| has_slash)
        };
        self.found.extend(certainty.map(|certainty| Touched::at(path, certainty)));
    }
}

/// None if only running the command would tell.
fn resolve(word: &str, current: Option<&Path>) -> Option<PathBuf> {
    let word = ["$PWD/", "${PWD}/"].iter().find_map(|it| word.strip_prefix(it)).unwrap_or(word);
    if !(1..MAX_PATH_BYTES).contains(&word.len()) || word.starts_with(['-', '~']) {
        return None;
    }
    let path = Some(PathBuf::from(word))
        .filter(|it| it.is_absolute())
        .or_else(|| Some(current?.join(word)))?;
    (!word.contains('$') || path.exists()).then_some(path)
}

/// The files that a wildcard in the last name stands for.
fn expand(pattern: &Path) -> impl Iterator<Item = PathBuf> {
    let name = |path: &Path| path.file_name().unwrap_or_default().to_string_lossy().into_owned();
    let mut files = Vec::from_iter(storage::children(pattern.parent().unwrap_or(pattern)));
    let wanted = name(pattern);
    files.retain(|file| {
        wildmatch(wanted.as_str().into(), name(file).as_str().into(), wildmatch::Mode::empty())
            && file.is_file()
    });
    files.sort();
    files.into_iter()
}
