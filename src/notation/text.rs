//! From bytes to plain text, whatever saved or typed them.

use std::borrow::Cow;

use console::{Alignment, measure_text_width, pad_str};
use encoding_rs::{Encoding, SHIFT_JIS};
use unicode_normalization::UnicodeNormalization;

/// Characters of a user's text that a message repeats.
const LONGEST_QUOTE: usize = 64;

/// Reads what a byte-order mark declares, or else UTF-8, or else Shift_JIS.
pub fn decode(bytes: &[u8]) -> Cow<'_, str> {
    if let Some((encoding, mark)) = Encoding::for_bom(bytes) {
        return encoding.decode_without_bom_handling(&bytes[mark..]).0;
    }
    let utf8 = String::from_utf8_lossy(bytes);
    let count = |wanted: fn(char) -> bool| utf8.chars().filter(|&c| wanted(c)).count();
    let broken = count(|c| c == char::REPLACEMENT_CHARACTER);
    // One cut-off character must not turn a whole Japanese file into another encoding.
    if broken == 0 || count(|c| ('ぁ'..='ヶ').contains(&c)) > broken {
        return utf8;
    }
    // A name in Latin-1 is not Shift_JIS, which would swallow the byte after it.
    let (japanese, _) = SHIFT_JIS.decode_without_bom_handling(bytes);
    let is_japanese = |c| matches!(c, '\u{3000}'..='ヶ' | '！'..='～' | '▲' | '△' | 'ｦ'..='ﾟ');
    if japanese.chars().filter(|&c| is_japanese(c)).count() > 1 { japanese } else { utf8 }
}

/// Makes full-width characters plain, ends every line with `\n` and drops invisible marks.
pub fn normalise(text: &str) -> Cow<'_, str> {
    if text.is_ascii() && !text.contains(['\r', '\x1a']) {
        return text.into();
    }
    let text = text.replace("\r\n", "\n");
    let plain = text.nfkc().filter_map(|c| match c {
        '\u{feff}' | '\u{200b}' | '\x1a' => None,
        '\r' => Some('\n'),
        '\u{2010}'..='\u{2014}' | '\u{2212}' => Some('-'),
        '“' | '”' => Some('"'),
        '\u{2044}' => Some('/'),
        _ => Some(c),
    });
    plain.collect::<String>().into()
}

/// A user's text for a message: short, in quotes, and without control characters.
pub fn quote(text: &str) -> String {
    let shown: String = text.chars().take(LONGEST_QUOTE).collect();
    // The wide space of KIF is not worth an escape.
    let quoted = format!("{shown:?}").replace("\\u{3000}", "\u{3000}");
    if shown.len() < text.len() { quoted + "..." } else { quoted }
}

/// The texts, padded to one width of at least `least` columns. Japanese characters take two.
pub fn padded(texts: impl IntoIterator<Item = String>, least: usize) -> Vec<String> {
    let texts: Vec<String> = texts.into_iter().collect();
    let width = texts.iter().map(|text| measure_text_width(text)).fold(least, usize::max);
    texts.iter().map(|text| pad_str(text, width, Alignment::Left, None).into()).collect()
}
