//! The languages whose imports are followed. Those that use each other's files count as one.

use crate::paths;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Language {
    C,
    CSharp,
    Go,
    JavaScript,
    Jvm,
    Php,
    Python,
    Ruby,
    Rust,
    Shell,
    Swift,
}

impl Language {
    pub const ALL: [Self; 11] = [
        Self::C,
        Self::CSharp,
        Self::Go,
        Self::JavaScript,
        Self::Jvm,
        Self::Php,
        Self::Python,
        Self::Ruby,
        Self::Rust,
        Self::Shell,
        Self::Swift,
    ];

    /// The language of a source file. Some of these extensions, such as `groovy`, have no bundled
    /// parser. They are here so that an answer can say that their imports are unknown.
    pub fn of(path: &str) -> Option<Self> {
        Some(match paths::extension(path).to_ascii_lowercase().as_str() {
            "c" | "cc" | "cpp" | "cxx" | "c++" | "cu" | "ino" | "m" | "mm" => Self::C,
            _ if is_header(path) => Self::C,
            "cs" | "csx" => Self::CSharp,
            "go" => Self::Go,
            "js" | "jsx" | "mjs" | "cjs" | "ts" | "tsx" | "mts" | "cts" => Self::JavaScript,
            "vue" | "svelte" | "astro" => Self::JavaScript,
            "java" | "kt" | "kts" | "scala" | "groovy" => Self::Jvm,
            "php" | "phtml" => Self::Php,
            "py" | "pyi" | "pyw" | "pyx" => Self::Python,
            "rb" | "rake" | "gemspec" | "ru" | "jbuilder" => Self::Ruby,
            "rs" => Self::Rust,
            "sh" | "bash" | "zsh" | "ksh" | "bats" => Self::Shell,
            "swift" => Self::Swift,
            _ => return None,
        })
    }

    /// Whether a file has to import each other file that it uses.
    pub fn imports_all_it_uses(self) -> bool {
        matches!(self, Self::JavaScript | Self::Python | Self::Rust)
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::C => "C and C++",
            Self::CSharp => "C#",
            Self::Go => "Go",
            Self::JavaScript => "JavaScript",
            Self::Jvm => "Java and Kotlin",
            Self::Php => "PHP",
            Self::Python => "Python",
            Self::Ruby => "Ruby",
            Self::Rust => "Rust",
            Self::Shell => "shell",
            Self::Swift => "Swift",
        }
    }
}

/// Whether a file is C or C++ that other files include.
pub fn is_header(path: &str) -> bool {
    const EXTENSIONS: [&str; 10] =
        ["h", "hh", "hpp", "hxx", "h++", "cuh", "inl", "ipp", "tcc", "tpp"];
    EXTENSIONS.iter().any(|it| paths::extension(path).eq_ignore_ascii_case(it))
}
