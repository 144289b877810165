//! Finds the paths in a shell command without running any of it. What a program makes of its
//! arguments cannot be known, so each word is judged by what is on the disk.
//!
//! The limits here are for one command, with all the scripts inside it. On reaching one, the search
//! keeps what it has found.

use std::fs;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use gix::glob::wildmatch;

use super::markers::patched;
use super::named_path::{self, Certainty, MAX_PATHS, Touched};
use super::shell_words::{Token, tokens};

/// The length from which a word is not taken for a path.
const MAX_WORD_BYTES: usize = 1024;

/// The most words, operators and here-documents that are read.
const MAX_TOKENS: usize = 100_000;

/// How many levels of `sh -c` are entered.
const MAX_SHELL_DEPTH: usize = 8;

/// The most bytes in scripts that are given to `sh -c`. Each level reads its script again.
const MAX_SCRIPT_BYTES: usize = 4 << 20;

/// The most bytes of words and here-documents that are searched for paths inside them.
const MAX_TEXT_BYTES: usize = 4 << 20;

/// The most names, summed over all paths, that the system is asked to look up.
const MAX_LOOKUPS: usize = 500_000;

/// The most folder entries that wildcards are compared with.
const MAX_WILDCARD_ENTRIES: usize = 100_000;

/// The most steps that those comparisons could take, which only long names and patterns reach.
const MAX_WILDCARD_STEPS: usize = 100_000_000;

/// Programs whose arguments are files, whether or not those exist.
const CREATORS: [&str; 2] = ["touch", "tee"];

const SHELLS: [&str; 3] = ["sh", "bash", "zsh"];

/// Words that may stand before a command's program.
const KEYWORDS: [&str; 4] = ["{", "do", "then", "else"];

/// The folder that a command runs in. None after a `cd` to somewhere unknown.
type Folder = Option<Rc<Path>>;

/// The paths that `command` names when it is run in `current`, in order.
pub fn paths(command: &str, current: &Path) -> Vec<Touched> {
    let mut finder = Finder { start: current, found: Vec::new(), used: Usage::default() };
    finder.read_script(command, Some(current.into()), 0);
    finder.found.truncate(MAX_PATHS);
    finder.found
}

struct Finder<'a> {
    /// The folder where the command starts.
    start: &'a Path,
    found: Vec<Touched>,
    used: Usage,
}

/// How much of each limit is used.
#[derive(Default)]
struct Usage {
    tokens: usize,
    script_bytes: usize,
    text_bytes: usize,
    lookups: usize,
    wildcard_entries: usize,
    wildcard_steps: usize,
}

/// What a path leads to.
#[derive(Clone, Copy, PartialEq)]
enum OnDisk {
    Nothing,
    Folder,
    File,
    /// A device, a pipe or a socket.
    Special,
}

impl Finder<'_> {
    /// Whether no further word is to be judged.
    fn is_done(&self) -> bool {
        self.found.len() >= MAX_PATHS || self.used.lookups >= MAX_LOOKUPS
    }

    /// `depth` is the number of shells around `script`.
    fn read_script(&mut self, script: &str, mut current: Folder, depth: usize) {
        let tokens = tokens(script, MAX_TOKENS - self.used.tokens);
        self.used.tokens += tokens.len();
        let mut outer_folders = Vec::new();
        let mut words = Vec::new();
        for token in tokens.into_iter().chain([Token::Separator]) {
            if self.is_done() {
                return;
            }
            match token {
                Token::Word(word) => words.push(word),
                // A number is a descriptor, or one side of a comparison.
                Token::Output(word) if word.bytes().all(|it| it.is_ascii_digit()) => {}
                Token::Output(word) => self.read_word(&word, current.as_deref(), Certainty::File),
                Token::Text(text) => self.read_text(&text, current.as_deref(), Certainty::Mention),
                Token::Separator | Token::Open | Token::Close => {
                    current = self.read_command(&words, current, depth);
                    words.clear();
                    if token == Token::Open {
                        outer_folders.push(current.clone());
                    } else if token == Token::Close {
                        current = outer_folders.pop().unwrap_or(current);
                    }
                }
            }
        }
    }

    /// Reads one simple command, and returns the folder that the next one runs in.
    fn read_command(&mut self, words: &[String], current: Folder, depth: usize) -> Folder {
        let words: Vec<&str> =
            words.iter().map(String::as_str).skip_while(|it| KEYWORDS.contains(it)).collect();
        // What git is given is as likely a branch as a file that is not there.
        let is_git = words.first() == Some(&"git");
        let if_absent = if is_git { Certainty::Mention } else { Certainty::Guess };
        match &words[..] {
            ["cd" | "pushd" | "popd", arguments @ ..] => {
                return self.enter(arguments.last()?, current.as_deref());
            }
            [shell, "-c" | "-lc", script] if SHELLS.contains(shell) => {
                let script_bytes = self.used.script_bytes + script.len();
                if depth < MAX_SHELL_DEPTH && script_bytes <= MAX_SCRIPT_BYTES {
                    self.used.script_bytes = script_bytes;
                    self.read_script(script, current.clone(), depth + 1);
                }
            }
            ["git" | "make", "-C", folder, rest @ ..] => {
                let folder = self.enter(folder, current.as_deref());
                self.read_arguments(rest, folder.as_deref(), if_absent);
            }
            words => self.read_arguments(words, current.as_deref(), if_absent),
        }
        current
    }

    /// Reads a program and its arguments. `if_absent` is for one that names nothing on the disk.
    fn read_arguments(&mut self, words: &[&str], current: Option<&Path>, if_absent: Certainty) {
        let creates = words.first().is_some_and(|program| CREATORS.contains(program));
        for (position, word) in words.iter().enumerate() {
            if self.is_done() {
                return;
            }
            let path = self.resolve(word, current);
            let exists = path.as_ref().is_some_and(|path| self.look_up(path) != OnDisk::Nothing);
            if creates && position > 0 && path.is_some() {
                self.read_word(word, current, Certainty::File);
            } else if exists {
                self.read_word(word, current, Certainty::Guess);
            } else if word.contains(char::is_whitespace) {
                // A message or a script.
                self.read_text(word, current, Certainty::Mention);
            } else {
                // Perhaps an option with its value, or a place in a file.
                self.read_text(word, current, if_absent);
            }
        }
    }

    /// Reads the parts of `text` that look like paths. It gets at most half of the bytes and the
    /// lookups that are left, so that a vast text leaves room for the commands after it.
    fn read_text(&mut self, text: &str, current: Option<&Path>, certainty: Certainty) {
        // The lines of a patch are content, and only its headers name what it touches.
        if text.contains("*** Begin Patch") {
            for path in patched(text).take(MAX_PATHS) {
                self.read_word(path, current, Certainty::File);
            }
            return;
        }
        let searched = whole_words_within(text, (MAX_TEXT_BYTES - self.used.text_bytes) / 2);
        self.used.text_bytes += searched.len();
        let max_lookups = self.used.lookups.midpoint(MAX_LOOKUPS);
        for word in searched.split_whitespace().filter(|word| !word.contains("://")) {
            for part in word.split(|c| "=:'\"`(),;<>|&".contains(c)) {
                if self.used.lookups >= max_lookups {
                    return;
                }
                if part.contains(['/', '.']) {
                    self.read_word(part, current, certainty);
                }
            }
        }
    }

    /// Judges one word that may be a path. `given` is what its place in the command says of it.
    fn read_word(&mut self, word: &str, current: Option<&Path>, given: Certainty) {
        if self.is_done() {
            return;
        }
        // An unknown folder is most often the project's own, as in `cd "$(git rev-parse …)"`.
        if current.is_none() && Path::new(word).is_relative() {
            if let Some(path) = named_path::join(self.start, word)
                && self.look_up(&path) == OnDisk::File
            {
                self.read_word(word, Some(self.start), Certainty::Mention);
            }
            return;
        }
        let Some(path) = self.resolve(word, current) else { return };
        let on_disk = self.look_up(&path);
        let exists = on_disk != OnDisk::Nothing;
        let has_slash = word.contains('/');
        let certainty = if on_disk == OnDisk::Folder || word.ends_with('/') {
            // A bare word that happens to name a folder is usually a subcommand, as in `npm test`.
            has_slash.then_some(Certainty::Mention)
        } else if given == Certainty::Mention {
            (has_slash || exists).then_some(Certainty::Mention)
        } else if exists {
            Some(Certainty::File)
        } else if word.contains(['*', '?', '[', '{']) {
            self.read_wildcard(&path);
            has_slash.then_some(Certainty::Mention)
        } else if given == Certainty::File || has_slash && self.has_folder(&path) {
            Some(Certainty::File)
        } else {
            has_slash.then_some(Certainty::Guess)
        };
        if let Some(certainty) = certainty {
            self.found.push(Touched::at(path, certainty));
        }
    }

    /// Adds the files that a wildcard in the last name of `pattern` stands for.
    fn read_wildcard(&mut self, pattern: &Path) {
        let (Some(folder), Some(wanted)) = (pattern.parent(), pattern.file_name()) else { return };
        let wanted = wanted.to_string_lossy();
        // A `*` tries the pattern at each byte of a name, and each `[:` scans the pattern again.
        let steps_per_byte = wanted.len() * (1 + wanted.matches("[:").count());
        let mut names = Vec::new();
        for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
            let name = entry.file_name();
            let steps = self.used.wildcard_steps + steps_per_byte * name.len();
            if self.used.wildcard_entries >= MAX_WILDCARD_ENTRIES || steps > MAX_WILDCARD_STEPS {
                break;
            }
            self.used.wildcard_entries += 1;
            self.used.wildcard_steps = steps;
            let mode = wildmatch::Mode::empty();
            if wildmatch(wanted.as_bytes().into(), name.as_encoded_bytes().into(), mode)
                && !entry.file_type().is_ok_and(|kind| kind.is_dir())
            {
                names.push(name);
            }
        }
        names.sort();
        for name in names {
            if self.is_done() {
                return;
            }
            let file = folder.join(name);
            if self.look_up(&file) == OnDisk::File {
                self.found.push(Touched::at(file, Certainty::Guess));
            }
        }
    }

    /// The folder that `cd word` leads to.
    fn enter(&mut self, word: &str, current: Option<&Path>) -> Folder {
        let path = self.resolve(word, current)?;
        (self.look_up(&path) == OnDisk::Folder).then(|| path.into())
    }

    /// The path that `word` stands for. None if only running the command would tell.
    fn resolve(&mut self, word: &str, current: Option<&Path>) -> Option<PathBuf> {
        let word = word.strip_prefix("$PWD/").or(word.strip_prefix("${PWD}/")).unwrap_or(word);
        if word.is_empty() || word.len() >= MAX_WORD_BYTES || word.starts_with(['-', '~']) {
            return None;
        }
        let path = if Path::new(word).is_absolute() {
            word.into()
        } else {
            named_path::join(current?, word)?
        };
        let has_variable = word.contains('$') && self.look_up(&path) == OnDisk::Nothing;
        (!has_variable).then_some(path)
    }

    /// Whether the folder that would hold `path` exists.
    fn has_folder(&mut self, path: &Path) -> bool {
        path.parent().is_some_and(|parent| self.look_up(parent) == OnDisk::Folder)
    }

    /// Asks the system what is at `path`, and counts the work.
    fn look_up(&mut self, path: &Path) -> OnDisk {
        self.used.lookups += named_path::count_names(path);
        match fs::metadata(path) {
            Ok(metadata) if metadata.is_dir() => OnDisk::Folder,
            Ok(metadata) if metadata.is_file() => OnDisk::File,
            Ok(_) => OnDisk::Special,
            Err(_) => OnDisk::Nothing,
        }
    }
}

/// The longest start of `text` that fits in `max_bytes` and cuts no word in two.
fn whole_words_within(text: &str, max_bytes: usize) -> &str {
    if text.len() <= max_bytes {
        return text;
    }
    text[..text.floor_char_boundary(max_bytes)].trim_end_matches(|c: char| !c.is_whitespace())
}
