//! Unicode's boundaries of characters, words and sentences, for `Intl.Segmenter`.

use rquickjs::prelude::Func;
use rquickjs::{Object, Result};
use unicode_segmentation::UnicodeSegmentation;

use crate::text::Text;

pub fn define(native: &Object) -> Result<()> {
    native.set("segmentLengths", Func::from(segment_lengths))
}

/// Lengths are in UTF-16 units, as JavaScript counts.
fn segment_lengths(Text(text): Text, granularity: String) -> Vec<usize> {
    let length = |segment: &str| segment.encode_utf16().count();
    match granularity.as_str() {
        "word" => text.split_word_bounds().map(length).collect(),
        "sentence" => text.split_sentence_bounds().map(length).collect(),
        _ => text.graphemes(true).map(length).collect(),
    }
}
