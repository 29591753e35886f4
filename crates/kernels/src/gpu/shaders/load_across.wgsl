// Loads a 4 x 4 block of an input whose adjacent lines are contiguous in memory, such as a
// row-major B. Each vec4 read is one step of all four lines. Blocks must be whole and aligned.
//
// This file follows blocks.wgsl, which explains strips, lines and steps. It can be included for
// either input: the two placeholders in capitals become the input's name (a or b) and its binding
// number. Template variable (see matmul_common.wgsl): i, from 0 to 3, is the step in the block.

@group(0) @binding(BINDING) var<storage, read> MATRIX: array<vec4f>;

// Returns steps p to p + 3 of the strip, indexed [step][line].
fn load_MATRIX(strip: Strip, p: u32) -> mat4x4f {
    // Shifting right by 2 converts a count of f32s to a count of vec4s.
    let step = strip.step >> 2u;
    let first = (strip.lines.x >> 2u) + p * step;
    return mat4x4f(
        MATRIX[first + $iu * step],
    );
}

