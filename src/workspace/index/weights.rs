//! TUNING
use std::sync::LazyLock;
macro_rules! weights { ($($name:ident = $value:expr;)*) => { $(pub static $name: LazyLock<f32> = LazyLock::new(|| std::env::var(concat!("W_", stringify!($name))).ok().map_or($value, |it| it.parse().unwrap()));)* } }
weights! {
    SATURATION = 1.5;
    LENGTH_PENALTY = 0.5;
    DEFINES = 1.5;
    EXPORTED = 1.5;
    PLAIN_NAME = 0.25;
    NAME = 2.0;
    ABBREVIATION = 1.2;
    FOLDER = 1.5;
    MENTION = 0.3;
    PASSAGE = 0.5;
    TITLE = 2.5;
    PART = 0.6;
    JOINED = 0.7;
    VAGUE = 0.3;
    REPEAT = 0.5;
    EXPORTS = 0.6;
    TEST = 0.5;
    EXAMPLE = 0.55;
    PROSE = 0.45;
    CHANGES = 0.35;
    DATA = 0.6;
    GENERATED = 0.2;
    TOOLING = 0.6;
}
