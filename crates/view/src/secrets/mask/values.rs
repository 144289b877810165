//! Tells a credential from what else is given to keys such as `password`.

use std::ops::Range;

use super::SHORT_MASK;
use super::bytes::{contains, is_among, is_word, mentions, skip, start_among, words};
use super::keys::Key;

/// What a value is judged by. The rest of a longer one is masked with it.
const JUDGED_BYTES: usize = 200;

/// Switches, types and modes.
const KEYWORDS: &str = "true false yes no on off null nil none undefined empty unset string str int \
    integer number bool boolean text object array any required optional read write inherit auto default \
    enabled disabled always never include omit same-origin hidden sensitive env file prompt n/a na tbd \
    todo fixme password passwd pass pwd pw secret token key value";

const PLACEHOLDER_PARTS: &[&str] = &[
    "xxx",
    "***",
    "...",
    "…",
    "•",
    "your",
    "example",
    "changeme",
    "change_me",
    "change-me",
    "changethis",
    "change-this",
    "change_this",
    "placeholder",
    "redacted",
    "replace",
    "dummy",
    "sample",
    "_here",
    "-here",
    "0000000",
    "filtered",
    "fake",
];

/// How languages and templates open a reference inside a string.
const OPENERS: &[&str] = &["${", "{{", "#{", "<%", "{%", "%{", "<?", "{$", "$(", "%(", "\\("];

const REFERENCE_STARTS: &[&str] = &[
    "var.",
    "local.",
    "data.",
    "module.",
    "env.",
    "env:",
    "env(",
    "os.environ",
    "process.env",
    "secrets.",
    "vault:",
    "arn:",
    "file:",
    "classpath:",
    "projects/",
    "enc(",
    "enc[",
    "{cipher}",
    "@microsoft.",
    "$env:",
    "./",
    "../",
    "~/",
    "-----",
    "--",
];

/// Whether `value` is a credential wherever it stands, because nothing else looks like it.
pub fn looks_real(value: &[u8], key: Key) -> bool {
    let value = judged(value);
    if value.len() < 6 || !value.iter().all(u8::is_ascii_graphic) {
        return false;
    }
    let has = |test: fn(&u8) -> bool| value.iter().any(test);
    let has_digit = has(u8::is_ascii_digit);
    let is_generated = value.len() >= 16 && is_random(value) && (has_digit || value.len() >= 24);
    let is_chosen = has(u8::is_ascii_alphabetic)
        && (has_digit || has(|byte| b"!@".contains(byte)) && has(u8::is_ascii_uppercase))
        && !has(|byte| b"\\[](){}<>|:/,".contains(byte))
        && !is_name(value)
        && !is_among(&value[..skip(value, 0, |byte| !byte.is_ascii_digit())], "password");
    let is_real = match key {
        Key::Password => is_generated || is_chosen,
        Key::Secret => is_generated || is_chosen && value.len() >= 10,
        Key::Vague => {
            is_generated && value.iter().all(|&byte| is_word(byte) || b"+/=.%".contains(&byte))
        }
    };
    let is_hash = ["$2a$", "$2b$", "$2y$", "$argon2"].iter().any(|start| contains(value, start));
    is_real && !is_hash && !stands_for_one(value)
}

/// Whether `value` is a credential where settings give it to the key called `name`.
pub fn is_literal(value: &[u8], key: Key, name: &[u8]) -> bool {
    let value = judged(value);
    let has_digit = value.iter().any(u8::is_ascii_digit);
    let is_possible = match key {
        Key::Password => value.len() >= 3,
        // A bare `secret` is often the name of an object that holds one.
        Key::Secret => {
            let names_object = words(name).count() == 1 && is_name(value) && !value.contains(&b'.');
            value.len() >= 4 && !names_object && !(is_number(value) && value.len() < 6)
        }
        Key::Vague => {
            return looks_real(value, key)
                || is_among(name, "token") && has_digit && looks_real(value, Key::Password);
        }
    };
    is_possible && !stands_for_one(value) && !is_label(value, name)
}

/// The credential in a file that is named for one, if that is all there is in it.
pub fn whole_file(text: &[u8], key: Key) -> Option<Range<usize>> {
    let start = if text.starts_with("\u{feff}".as_bytes()) { 3 } else { 0 };
    let value = start..skip(text, start, |byte| byte > b' ');
    let is_alone = text[value.end..].iter().all(u8::is_ascii_whitespace);
    let key = if key == Key::Vague { Key::Secret } else { key };
    (is_alone && is_literal(&text[value.clone()], key, b"")).then_some(value)
}

/// Whether `value` is a reference to a credential, a placeholder or a keyword.
pub fn stands_for_one(value: &[u8]) -> bool {
    let value = judged(value).trim_ascii();
    let [first, .., last] = *value else { return true };
    let is_enclosed = matches!(
        [first, last],
        [b'<', b'>']
            | [b'{', b'}']
            | [b'[', b']']
            | [b'(', b')']
            | [b'%', b'%']
            | [b'@', b'@']
            | [b'_', b'_']
    );
    let is_variable =
        |name: &[u8]| name.iter().all(|&byte| is_word(byte) || b".:>[]/$".contains(&byte));
    let unescaped = value.strip_prefix(b"\\").unwrap_or(value);
    is_enclosed
        || matches!(unescaped, [b'$' | b':', next, rest @ ..] if !next.is_ascii_digit() && is_variable(rest))
        || matches!(value, [b'$' | b'%', _] | [b'%', .., b's'])
        || value.iter().all(|&byte| byte == first)
        || !value.iter().any(|byte| byte.is_ascii_alphanumeric() || !byte.is_ascii())
        || is_among(value, KEYWORDS)
        || contains(value, SHORT_MASK)
        || is_placeholder(value)
        || has_reference(value)
        || contains(value, "://")
        || start_among(value, REFERENCE_STARTS).is_some()
        || is_path(value)
        || is_instruction(value)
}

/// A generated password may hold an opener too, but hardly with a name after it.
fn has_reference(value: &[u8]) -> bool {
    let is_name_byte = |byte: u8| is_word(byte) || b"./".contains(&byte);
    let opens_at = |at: usize| {
        let name = at + 2..skip(value, at + 2, is_name_byte);
        let has_name = name.len() > 1 && words(&value[name.clone()]).count() * 2 < name.len();
        at == 0 && value[..2] != *b"%("
            || match value.get(name.end) {
                None => has_name || name.is_empty(),
                Some(b' ' | b'}') => true,
                Some(next) => has_name && b"):[(|,".contains(next),
            }
    };
    let is_opener = |pair: &[u8]| OPENERS.iter().any(|opener| opener.as_bytes() == pair);
    value
        .windows(2)
        .enumerate()
        .any(|(at, pair)| !is_word(pair[0]) && is_opener(pair) && opens_at(at))
}

pub fn is_placeholder(value: &[u8]) -> bool {
    // Three or four letters turn up by chance in a long random value.
    let value = judged(value);
    let is_long_random = value.len() >= 20 && is_random(value);
    let counts =
        |part: &&&str| !is_long_random || part.len() > 4 || !part.starts_with(char::is_alphabetic);
    PLACEHOLDER_PARTS.iter().filter(counts).any(|part| mentions(value, &[part]))
        || mentions(value, &["xxxxx"])
}

/// Whether a program made `value` up. Words are longer than its runs of one kind, and have more vowels.
pub fn is_random(value: &[u8]) -> bool {
    let value = judged(value);
    let (count, length) = words(value).fold((0, 0), |(count, sum), it| (count + 1, sum + it.len()));
    let letters = value.iter().filter(|byte| byte.is_ascii_alphabetic()).count();
    let vowels = value.iter().filter(|byte| b"aeiouyAEIOUY".contains(byte)).count();
    let separators = value.iter().filter(|byte| b"_-./: ".contains(byte)).count();
    let is_hex = length >= 24 && value.iter().all(|&it| it.is_ascii_hexdigit() || it == b'-');
    letters > 0
        && (is_hex || separators * 6 < length && (length * 10 < count * 33 || vowels * 4 < letters))
}

pub fn is_number(value: &[u8]) -> bool {
    value.iter().all(u8::is_ascii_digit)
}

fn judged(value: &[u8]) -> &[u8] {
    &value[..value.len().min(JUDGED_BYTES)]
}

/// Words joined as in code, of which one is about credentials: `oauth2_token`, `tls-secret`.
fn is_name(value: &[u8]) -> bool {
    let about =
        "password passwords secret secrets token tokens key keys credentials auth oauth tls cert";
    value.iter().all(|&byte| is_word(byte) || byte == b'.')
        && (value.iter().any(|byte| b"_-.".contains(byte)) || words(value).count() > 4)
        && !value.last().is_some_and(u8::is_ascii_digit)
        && words(value).any(|word| is_among(word, about))
        && !(value.len() >= 16 && is_random(value))
}

/// `generate_a_new_key`, `FillInPassword`, `some-token`.
fn is_instruction(value: &[u8]) -> bool {
    let starts =
        "add an another change choose enter fill generate get insert paste put set some the";
    let mut words = words(value);
    words.next().is_some_and(|first| is_among(first, starts))
        && words.next().is_some()
        && !value.iter().any(u8::is_ascii_digit)
        && !is_random(value)
}

/// Whether `value` only says what goes there, as `database_user_password` does in a template.
pub fn is_description(value: &[u8]) -> bool {
    let value = judged(value);
    mentions(value, &["pass", "secret", "token", "key"]) && !looks_real(value, Key::Password)
}

fn is_path(value: &[u8]) -> bool {
    let extension = value.rsplit(|&byte| byte == b'.').next().filter(|it| it.len() < value.len());
    let is_absolute = matches!(value, [b'/', ..] | [_, b':', b'\\', ..]);
    is_absolute
        && !(value.len() >= 10 && value.iter().any(u8::is_ascii_uppercase) && is_random(value))
        || extension.is_some_and(|it| is_among(it, "pem key json txt crt p8 p12 jks yml yaml gpg"))
}

/// A caption, a version, or the name of a variable or of the key itself.
fn is_label(value: &[u8], name: &[u8]) -> bool {
    let letters =
        |text: &[u8]| words(text).flatten().map(u8::to_ascii_lowercase).collect::<Vec<_>>();
    let number = &value[..skip(value, 0, |byte| b"0123456789.^~<>=x* |".contains(&byte))];
    let is_version = (number.len() == value.len() || number.ends_with(b".0")) && !is_number(number)
        || start_among(value, &["workspace:", "npm:", "catalog:"]).is_some();
    let is_variable = value.contains(&b'_')
        && value.iter().all(|&byte| byte.is_ascii_uppercase() || byte == b'_');
    let is_phrase = value.contains(&b' ')
        && (!value[0].is_ascii_lowercase() && !value.iter().any(u8::is_ascii_digit)
            || mentions(value, &["password", "token", " key", "the ", " | ", "/", " -"]));
    let translations =
        "passwort kennwort wachtwoord contraseña senha hasło lösenord Пароль 密码 パスワード";
    is_version
        || is_variable
        || is_phrase
        || is_among(value, translations)
        || letters(name).ends_with(&letters(value)) && value.is_ascii()
}
