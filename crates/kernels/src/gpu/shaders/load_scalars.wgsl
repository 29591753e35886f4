// Loads a block of any layout, one number at a time, with zeros past the last step.

@group(0) @binding(BINDING) var<storage, read> MATRIX: array<f32>;

fn load_MATRIX(strip: Strip, p: u32) -> mat4x4f {
    let at$i = strip.lines + min(p + $iu, strip.depth - 1u) * strip.step;
    let step$i = vec4f(MATRIX[at$i.x], MATRIX[at$i.y], MATRIX[at$i.z], MATRIX[at$i.w]);
    return mat4x4f(
        select(vec4f(), step$i, p + $iu < strip.depth),
    );
}

