//! What several languages share.

use proagent_language::{Definition, Kind, Node, NodeExt, Parsed, Place, Result, Span};

/// Adds a definition whose node has the usual fields, `name` and `body`.
pub fn define_named<'a>(
    parsed: &'a mut Parsed,
    kind: Kind,
    place: Place,
) -> Option<&'a mut Definition> {
    Some(parsed.define(kind, place.node.field("name")?, place, place.node.field("body")))
}

/// Adds a function whose node has the usual fields. Without a body it is a declaration.
pub fn define_function<'a>(parsed: &'a mut Parsed, place: Place) -> Option<&'a mut Definition> {
    let definition = define_named(parsed, Kind::Function, place)?;
    definition.is_declaration = place.node.field("body").is_none();
    Some(definition)
}

/// Whether a name is written in capitals, as constants and macros are.
pub fn is_upper_case(name: &str) -> bool {
    name.contains(char::is_uppercase) && !name.contains(char::is_lowercase)
}

/// What a variable is in a language that marks constants only by their names.
pub fn variable_or_constant(name: &str) -> Kind {
    if is_upper_case(name) { Kind::Constant } else { Kind::Variable }
}

/// Whether a byte can be part of a name. Every byte of a non-ASCII character can.
pub fn is_name_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_' || !byte.is_ascii()
}

/// The contents of a string, without the one quote at each end.
pub fn unquoted(string: Node, text: &str) -> Span {
    let span = string.span();
    match span.of(text).as_bytes() {
        [first @ (b'"' | b'\'' | b'`'), .., last] if first == last => {
            Span::new(span.start + 1, span.end - 1)
        }
        _ => span,
    }
}

/// Splits `a.b.C` into `a.b` and `C`.
pub fn split_last(path: Span, separator: char, text: &str) -> (Option<Span>, Span) {
    match path.of(text).rfind(separator) {
        Some(length) => {
            let at = path.start + length;
            (Some(Span::new(path.start, at)), Span::new(at + separator.len_utf8(), path.end))
        }
        None => (None, path),
    }
}

/// Adds an import of `a.b.C` as one of the name `C` from the module `a.b`.
pub fn import_path(parsed: &mut Parsed, statement: Span, path: Span, separator: char, text: &str) {
    match split_last(path, separator, text) {
        (Some(module), name) if !module.is_empty() => parsed.import(statement, module, vec![name]),
        (_, name) => parsed.import(statement, name, Vec::new()),
    }
}

/// Marks a definition as a test if it has an attribute such as `@Test` or `[Fact]`.
pub fn mark_if_test(definition: &mut Definition, place: Place) {
    definition.is_test = place.attributes().into_iter().any(|attribute| {
        let names = place.text(attribute).split('(').next().unwrap_or_default();
        names.split(|it: char| !it.is_alphanumeric()).any(is_test_attribute)
    });
}

/// Knows those of JUnit, xUnit, NUnit, MSTest, PHPUnit and Swift Testing.
fn is_test_attribute(name: &str) -> bool {
    const WHOLE: [&str; 8] = [
        "Nested",
        "Suite",
        "TestCase",
        "TestCaseSource",
        "TestClass",
        "TestFactory",
        "TestFixture",
        "TestTemplate",
    ];
    let has_test_ending =
        ["Test", "TestMethod", "Fact", "Theory"].iter().any(|it| name.ends_with(it));
    // `@VisibleForTest` and the like mark code that is not a test.
    WHOLE.contains(&name) || (has_test_ending && !name.ends_with("ForTest"))
}

/// The lines of `text`, each with its line break.
pub fn lines(text: &str) -> impl Iterator<Item = Span> {
    text.split_inclusive('\n').scan(0, |end, line| {
        *end += line.len();
        Some(Span::new(*end - line.len(), *end))
    })
}

/// Whether `span` starts within one of `sorted`.
pub fn starts_within(span: Span, sorted: &[Span]) -> bool {
    let earlier = &sorted[..sorted.partition_point(|it| it.start <= span.start)];
    earlier.last().is_some_and(|last| span.start < last.end)
}

/// Hides `spans` from a grammar. Everything else keeps its place.
pub fn with_spaces_for(spans: &[Span], text: &str) -> Result<String> {
    let mut bytes = text.as_bytes().to_vec();
    for span in spans {
        for byte in bytes[span.start..span.end].iter_mut().filter(|byte| **byte != b'\n') {
            *byte = b' ';
        }
    }
    Ok(String::from_utf8(bytes)?)
}

/// Hides all but `spans` from a grammar. They keep their places.
pub fn with_only(spans: impl Iterator<Item = Span>, text: &str) -> Result<String> {
    let blank = |byte| if byte == b'\n' { byte } else { b' ' };
    let mut bytes: Vec<u8> = text.bytes().map(blank).collect();
    for span in spans {
        bytes[span.start..span.end].copy_from_slice(span.of(text).as_bytes());
    }
    Ok(String::from_utf8(bytes)?)
}

/// How many bytes could not be parsed.
pub fn size_of_errors(parsed: &Parsed) -> usize {
    parsed.errors.iter().map(|error| error.end - error.start).sum()
}
