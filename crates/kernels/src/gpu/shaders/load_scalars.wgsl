// Loads a 4 x 4 block of an input one f32 at a time, which works for any strides and alignment.
//
// This file follows blocks.wgsl, which explains strips, lines and steps. It can be included for
// either input: the two placeholders in capitals become the input's name (a or b) and its binding
// number. Template variable (see matmul_common.wgsl): i, from 0 to 3, is the step in the block.

@group(0) @binding(BINDING) var<storage, read> MATRIX: array<f32>;

// Returns steps p to p + 3 of the strip, indexed [step][line]. Steps past the end of the strip are
// zero, so they add nothing to the sum.
fn load_MATRIX(strip: Strip, p: u32) -> mat4x4f {
    // The positions of step p + i in the four lines, clamped so that no read leaves the matrix.
    let at$i = strip.lines + min(p + $iu, strip.depth - 1u) * strip.step;
    let step$i = vec4f(MATRIX[at$i.x], MATRIX[at$i.y], MATRIX[at$i.z], MATRIX[at$i.w]);
    return mat4x4f(
        select(vec4f(), step$i, p + $iu < strip.depth),
    );
}

