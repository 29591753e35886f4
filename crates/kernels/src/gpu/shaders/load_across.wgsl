// Loads a block whose lines lie side by side in memory: one vec4 for each step.

@group(0) @binding(BINDING) var<storage, read> MATRIX: array<vec4f>;

fn load_MATRIX(strip: Strip, p: u32) -> mat4x4f {
    let step = strip.step >> 2u;
    let first = (strip.lines.x >> 2u) + p * step;
    return mat4x4f(
        MATRIX[first + $iu * step],
    );
}

