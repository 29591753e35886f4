//! Rewrites WGSL so that every loop ends. A GPU cannot be interrupted, and an endless loop can freeze the whole screen.

/// A loop that runs more iterations than this, on the smallest matmul size, is assumed to be infinite.
pub const MAX_LOOP_ITERATIONS: usize = 8192;

/// Returns `source` with an iteration counter added to every loop. A loop that exceeds [`MAX_LOOP_ITERATIONS`]
/// writes its line number to the buffer at binding 6, and breaks.
pub fn guarded(source: &str) -> String {
    let is_word = |letter: char| letter.is_alphanumeric() || letter == '_';
    // `comments` is the nesting depth of block comments, and `opening` is the code to insert after the next `{`.
    let (mut out, mut rest, mut line, mut comments, mut opening) = (String::new(), source, 1, 0, None);
    while let Some(first) = rest.chars().next() {
        let len = match rest.get(..2) {
            Some("/*" | "*/") => 2,
            Some("//") if comments == 0 => rest.find('\n').unwrap_or(rest.len()),
            _ if is_word(first) => rest.find(|letter| !is_word(letter)).unwrap_or(rest.len()),
            _ => first.len_utf8(),
        };
        let (token, mut after) = (&rest[..len], String::new());
        match token {
            "\n" => line += 1,
            "/*" => comments += 1,
            "*/" if comments > 0 => comments -= 1,
            "for" | "while" | "loop" if comments == 0 => {
                // Each loop gets its own local counter. A local counter keeps the loop's control flow uniform
                // across threads, which WGSL requires if the loop contains a barrier.
                let count = format!("guarded_count_{}", rest.len());
                out += &format!("var {count} = 0u; ");
                opening = Some(format!(
                    " {count}++; if {count} > {MAX_LOOP_ITERATIONS}u {{ guarded_line = {line}u; break; }}"
                ));
            }
            "{" if comments == 0 => after = opening.take().unwrap_or_default(),
            _ => (),
        }
        out.extend([token, &after]);
        rest = &rest[len..];
    }
    out + "\n@group(0) @binding(6) var<storage, read_write> guarded_line: u32;"
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_real_loops_are_counted() {
        let source = "// for\n/* while /* loop */ { */ let format = 1;\nwhile x /* { */ { é(); }";
        let guarded = guarded(source);
        assert_eq!(guarded.matches("var guarded_count").count(), 1);
        assert!(guarded.starts_with(&source[..source.rfind("while").unwrap()]));
        assert!(guarded.contains("/* { */ { guarded_count_") && guarded.contains("guarded_line = 3u; break; } é(); }"));
    }
}
