//! The words that C and C++ reserve, and the words that look like macros.

use crate::common::is_upper_case;

/// What a reserved word does in a declaration.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Keyword {
    /// A built-in type, such as `int`.
    Type,
    /// `struct` and the like.
    Tag,
    /// It says nothing about which word is the name, as with `static`.
    Specifier,
    /// A specifier that may take arguments, such as `__attribute__`.
    Attribute,
    /// An operator or a statement that an expression follows, such as `return`.
    Other,
}

/// In C, words such as `class` and `new` are ordinary names.
pub fn keyword(word: &str, is_cpp: bool) -> Option<Keyword> {
    Some(match word {
        "void" | "char" | "short" | "int" | "long" | "float" | "double" | "signed" | "unsigned"
        | "auto" | "_Bool" | "_Complex" | "__signed__" | "typeof" | "__typeof" | "__typeof__"
        | "decltype" => Keyword::Type,
        "struct" | "union" | "enum" => Keyword::Tag,
        "const" | "volatile" | "static" | "extern" | "inline" | "register" | "restrict"
        | "typedef" | "constexpr" | "thread_local" | "_Thread_local" | "_Noreturn" | "_Atomic"
        | "__inline" | "__inline__" | "__restrict" | "__extension__" => Keyword::Specifier,
        "__attribute__" | "__attribute" | "__declspec" | "alignas" | "_Alignas" | "asm"
        | "__asm" | "__asm__" | "_Pragma" | "__packed" => Keyword::Attribute,
        "if" | "else" | "for" | "while" | "do" | "switch" | "case" | "return" | "goto"
        | "sizeof" | "alignof" | "_Alignof" | "_Generic" | "static_assert" | "_Static_assert" => {
            Keyword::Other
        }
        _ if !is_cpp => return None,
        "bool" => Keyword::Type,
        "class" => Keyword::Tag,
        "virtual" | "friend" | "mutable" | "typename" | "consteval" | "constinit" | "export" => {
            Keyword::Specifier
        }
        "explicit" | "noexcept" | "requires" => Keyword::Attribute,
        "new" | "delete" | "throw" | "try" | "catch" | "typeid" | "operator" | "template"
        | "using" | "namespace" | "concept" | "and" | "or" | "not" | "co_await" | "co_return"
        | "co_yield" | "static_cast" | "dynamic_cast" | "const_cast" | "reinterpret_cast" => {
            Keyword::Other
        }
        _ => return None,
    })
}

/// Whether a word is spelled as macros are: `EXPORT`, `__init` or `_In_`.
pub fn looks_like_macro(word: &str) -> bool {
    word.starts_with("__")
        || (word.starts_with('_') && word.ends_with('_'))
        || (word.len() > 1 && is_upper_case(word))
}
