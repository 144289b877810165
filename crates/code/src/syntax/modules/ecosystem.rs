//! The groups of languages whose files can import each other.

use crate::paths::{extension, has_extension};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Ecosystem {
    C,
    CSharp,
    Dart,
    Go,
    JavaScript,
    Jvm,
    Lua,
    Php,
    Python,
    Ruby,
    Rust,
    /// Protocol Buffers and GraphQL.
    Schema,
    Shell,
    Swift,
    Terraform,
}

impl Ecosystem {
    pub fn of(path: &str) -> Option<Self> {
        Some(match extension(path).to_ascii_lowercase().as_str() {
            "c" | "cc" | "cpp" | "cxx" | "c++" | "cu" | "ino" | "m" | "mm" => Self::C,
            "cs" | "csx" => Self::CSharp,
            "dart" => Self::Dart,
            "lua" => Self::Lua,
            "proto" | "graphql" | "graphqls" | "gql" => Self::Schema,
            "tf" | "tofu" => Self::Terraform,
            "go" => Self::Go,
            "js" | "jsx" | "mjs" | "cjs" | "ts" | "tsx" | "mts" | "cts" => Self::JavaScript,
            "vue" | "svelte" | "astro" | "html" | "htm" => Self::JavaScript,
            "java" | "kt" | "kts" | "scala" | "sc" | "groovy" => Self::Jvm,
            "php" | "phtml" => Self::Php,
            "py" | "pyi" | "pyw" | "pyx" => Self::Python,
            "rb" | "rake" | "gemspec" | "ru" | "jbuilder" => Self::Ruby,
            "rs" => Self::Rust,
            "sh" | "bash" | "zsh" | "ksh" | "bats" => Self::Shell,
            "swift" => Self::Swift,
            _ if is_header(path) => Self::C,
            _ => return None,
        })
    }

    /// Whether a file has to import each other file that it uses.
    pub fn imports_all_it_uses(self) -> bool {
        matches!(
            self,
            Self::Dart | Self::JavaScript | Self::Lua | Self::Python | Self::Rust | Self::Schema
        )
    }
}

/// Whether a file is C or C++ that other files include.
pub fn is_header(path: &str) -> bool {
    has_extension(path, &["h", "hh", "hpp", "hxx", "h++", "cuh", "inl", "ipp", "tcc", "tpp"])
}
