//! TUNING
use std::sync::LazyLock;
macro_rules! weights { ($($name:ident = $value:expr;)*) => { $(pub static $name: LazyLock<f32> = LazyLock::new(|| std::env::var(concat!("W_", stringify!($name))).ok().map_or($value, |it| it.parse().unwrap()));)* } }
weights! {
    SATURATION = 1.5;
    LENGTH_PENALTY = 0.6;
    OUTLINE = 0.6;
    DEFINES = 1.5;
    PLAIN_NAME = 0.25;
    NAME = 1.5;
    FOLDER = 0.4;
    MENTION = 0.3;
    PASSAGE = 1.0;
    TITLE = 2.5;
    PART = 0.6;
    JOINED = 0.7;
    REPEAT = 0.5;
    EXPORTS = 0.6;
    TEST = 0.5;
    EXAMPLE = 0.55;
    PROSE = 0.6;
    CHANGES = 0.4;
    DATA = 0.6;
    GENERATED = 0.3;
}
