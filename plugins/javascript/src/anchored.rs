//! Makes `/^…/` fail at once.
//!
//! QuickJS tries every pattern at every offset, so a lexer that runs anchored patterns on the
//! rest of its input takes quadratic time. The linker sends QuickJS's calls of its regex compiler
//! here. An anchored pattern is compiled as sticky, which leaves out the scanning loop, and the
//! flag is then cleared, so that `lastIndex` and `flags` behave as written.

use std::ffi::{c_char, c_int, c_void};

// From `libregexp.h`.
const MULTILINE: c_int = 1 << 2;
const STICKY: c_int = 1 << 5;
const UNICODE_SETS: c_int = 1 << 8;

/// Groups nested deeper than this count as unanchored, which bounds the work and the stack.
const MAX_NESTING: usize = 8;

unsafe extern "C" {
    fn __real_lre_compile(
        length: *mut c_int,
        error: *mut c_char,
        error_size: c_int,
        pattern: *const u8,
        pattern_length: usize,
        flags: c_int,
        opaque: *mut c_void,
    ) -> *mut u8;
}

#[unsafe(no_mangle)]
unsafe extern "C" fn __wrap_lre_compile(
    length: *mut c_int,
    error: *mut c_char,
    error_size: c_int,
    pattern: *const u8,
    pattern_length: usize,
    flags: c_int,
    opaque: *mut c_void,
) -> *mut u8 {
    // SAFETY: The arguments are QuickJS's own, and compiled patterns begin with their flags as a
    // little-endian `u16`.
    unsafe {
        let source = std::slice::from_raw_parts(pattern, pattern_length);
        let syntax = Syntax { nested_classes: flags & UNICODE_SETS != 0 };
        let pin = flags & (MULTILINE | STICKY) == 0 && syntax.is_anchored(source, 0);
        let flags = if pin { flags | STICKY } else { flags };
        let code =
            __real_lre_compile(length, error, error_size, pattern, pattern_length, flags, opaque);
        if pin && !code.is_null() {
            *code &= !(STICKY as u8);
        }
        code
    }
}

#[derive(Clone, Copy)]
struct Syntax {
    nested_classes: bool,
}

impl Syntax {
    /// Whether every alternative of `pattern` can match only at the start of the input.
    fn is_anchored(self, mut pattern: &[u8], nesting: usize) -> bool {
        while nesting <= MAX_NESTING && self.starts_anchored(pattern, nesting) {
            match self.find_outside_groups(pattern, b'|') {
                Some(bar) => pattern = &pattern[bar + 1..],
                None => return true,
            }
        }
        false
    }

    fn starts_anchored(self, pattern: &[u8], nesting: usize) -> bool {
        let group = match pattern {
            [b'^', ..] => return true,
            [b'(', b'?', b':', group @ ..] => group,
            // A lookaround, a name or modifiers.
            [b'(', b'?', ..] => return false,
            [b'(', group @ ..] => group,
            _ => return false,
        };
        self.find_outside_groups(group, b')').is_some_and(|end| {
            let may_be_skipped = matches!(group.get(end + 1), Some(b'?' | b'*' | b'{'));
            !may_be_skipped && self.is_anchored(&group[..end], nesting + 1)
        })
    }

    /// Finds the first `wanted` that is not escaped and stands in no group or class.
    fn find_outside_groups(self, pattern: &[u8], wanted: u8) -> Option<usize> {
        let mut groups = 0usize;
        let mut classes = 0usize;
        let mut bytes = pattern.iter().enumerate();
        while let Some((at, &byte)) = bytes.next() {
            match byte {
                b'\\' => _ = bytes.next(),
                b'[' if classes == 0 || self.nested_classes => classes += 1,
                b']' if classes > 0 => classes -= 1,
                _ if classes > 0 => {}
                _ if byte == wanted && groups == 0 => return Some(at),
                b'(' => groups += 1,
                b')' => groups = groups.saturating_sub(1),
                _ => {}
            }
        }
        None
    }
}
