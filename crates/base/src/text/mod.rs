//! Reading text, and writing messages: foreign text made safe to show, counts, and suggestions.

mod bits;
mod decode;
mod headings;
mod lines;
mod names;
mod phrases;
mod sanitise;
mod shell_word;
mod surrogates;

pub use bits::each_block;
pub use decode::{Decoded, SAMPLE_BYTES, decode, is_binary, unix_line_ends};
pub use headings::{Heading, Markup, headings};
pub use lines::Lines;
pub use names::{closest, unused_name};
pub use phrases::{count, first_few};
pub use sanitise::{is_unsafe_control, one_line, without_controls};
pub use shell_word::shell_word;
pub use surrogates::parse_json;
