// Loads a block whose steps lie side by side in memory: one vec4 for each line.

@group(0) @binding(BINDING) var<storage, read> MATRIX: array<vec4f>;

fn load_MATRIX(strip: Strip, p: u32) -> mat4x4f {
    let starts = (strip.lines + p) >> vec4u(2);
    return transpose(mat4x4f(
        MATRIX[starts[$i]],
    ));
}

