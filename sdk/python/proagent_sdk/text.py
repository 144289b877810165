"""Turns bytes into text by the host's rules."""

import codecs

# Looked up now, since a component holds only the modules that were loaded while it was built.
_UTF_8, _UTF_16 = codecs.lookup("utf-8-sig"), codecs.lookup("utf-16")


def decode(data: bytes) -> str:
    """UTF-8, or UTF-16 by its byte order mark. The mark goes, and invalid bytes are replaced."""
    is_utf16 = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    return (_UTF_16 if is_utf16 else _UTF_8).decode(data, "replace")[0]


def with_lf_line_ends(text: str) -> str:
    """Turns CRLF into LF, and a lone CR too if the text has more of those than LFs."""
    text = text.replace("\r\n", "\n")
    return text.replace("\r", "\n") if text.count("\r") > text.count("\n") else text
