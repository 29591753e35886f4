// Loads a 4 x 4 block of an input whose lines are each contiguous in memory, such as a row-major A.
// Each vec4 read is four steps of one line, so the block is then transposed. The steps must be
// aligned to whole vec4s.
//
// This file follows blocks.wgsl, which explains strips, lines and steps. It can be included for
// either input: the two placeholders in capitals become the input's name (a or b) and its binding
// number. Template variable (see matmul_common.wgsl): i, from 0 to 3, is the line in the block.

@group(0) @binding(BINDING) var<storage, read> MATRIX: array<vec4f>;

// Returns steps p to p + 3 of the strip, indexed [step][line].
fn load_MATRIX(strip: Strip, p: u32) -> mat4x4f {
    // Shifting right by 2 converts a count of f32s to a count of vec4s.
    let starts = (strip.lines + p) >> vec4u(2);
    return transpose(mat4x4f(
        MATRIX[starts[$i]],
    ));
}

