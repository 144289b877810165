//! The signals by which passages are ranked, and what each counts for. The weights were fitted to
//! real bug reports and their fixes; `docs/search.md` has the method.

#[derive(Clone, Copy)]
pub enum Signal {
    /// BM25, with rarity taken over the passages.
    Words,
    /// Its logarithm, which tells few words from none.
    LogWords,
    /// BM25 of the words that the task has between backticks.
    QuotedWords,
    /// The mean of `Words` for the passages on either side.
    WordsBeside,
    /// Three words in a row, as in pasted code or a message. Rare ones count most.
    Phrases,
    /// The share of the task's first line that the passage, its path and the names around it have.
    Title,
    /// The same for its whole function.
    TitleInFunction,
    /// The share of the parts of its function's name that the task has.
    FunctionName,
    /// The task spells that name out.
    NamedFunction,
    /// The value of the parts of its class's name that the task has.
    ClassName,
    /// The share of the parts of its file's name that the task's first line has.
    FileNameInTitle,
    /// Nearness to a line that a traceback or a link gives.
    NearCitedLine,
    /// The task gives the path of its file.
    CitedFile,
    /// Up to three lines that begin a branch.
    Branches,
    /// Up to ten calls.
    LogCalls,
    /// Its lines of code.
    LogCodeLines,
    /// Its size, since a long passage has more words by chance.
    LogBytes,
    /// The share of its lines that are comments.
    Comments,
    /// The share that are imports.
    Imports,
    /// The file's score from the index, where the best file has 1.
    LogFileScore,
    /// The file's length, since its passages share its chance.
    LogFileLines,
    /// A test, unless the task asks for tests. The same goes for the next five.
    Test,
    /// An example or a benchmark.
    Example,
    /// Docs or release notes.
    Prose,
    /// Settings, markup or a table.
    Data,
    /// Built or vendored.
    Generated,
    /// A script that builds the project.
    Tooling,
    /// Types without code, as in a `.d.ts` file.
    Declarations,
    /// It defines a name that one of the best passages uses.
    UsedByBest,
    /// The strength of the best passage in its function.
    BestInFunction,
    /// The strength of the better of the passages on either side.
    BestBeside,
}

/// In the order of the signals.
pub const WEIGHTS: [(Signal, f32); 31] = [
    (Signal::Words, 0.75),
    (Signal::LogWords, 0.4),
    (Signal::QuotedWords, 0.8),
    (Signal::WordsBeside, 1.05),
    (Signal::Phrases, 0.7),
    (Signal::Title, 1.9),
    (Signal::TitleInFunction, 1.2),
    (Signal::FunctionName, 0.8),
    (Signal::NamedFunction, 0.45),
    (Signal::ClassName, 0.55),
    (Signal::FileNameInTitle, 0.35),
    (Signal::NearCitedLine, 2.5),
    (Signal::CitedFile, 0.25),
    (Signal::Branches, 0.45),
    (Signal::LogCalls, 0.3),
    (Signal::LogCodeLines, 0.3),
    (Signal::LogBytes, -0.25),
    (Signal::Comments, -0.6),
    (Signal::Imports, -0.25),
    (Signal::LogFileScore, 1.85),
    (Signal::LogFileLines, -0.45),
    (Signal::Test, -2.65),
    (Signal::Example, -1.6),
    (Signal::Prose, -2.0),
    (Signal::Data, -1.1),
    (Signal::Generated, -2.1),
    (Signal::Tooling, -1.85),
    (Signal::Declarations, -1.8),
    (Signal::UsedByBest, 1.4),
    (Signal::BestInFunction, 0.55),
    (Signal::BestBeside, 0.5),
];
