// An item is one query of one head. Masked keys have no share, and so get no gradient.

struct Params {
    first_group: u32,
    items: u32,
    head_width: u32,
}

@group(0) @binding(1) var<storage, read> shares: array<vec4f>;
@group(0) @binding(2) var<storage, read_write> gradient: array<vec4f>;

fn work(row: u32) {
    let start = row * CONTEXT / 4u;
    var products = vec4f();
    for (var at = start; at < start + CONTEXT / 4u; at++) {
        products += shares[at] * gradient[at];
    }
    let mean = dot(products, ONES);
    let scale = inverseSqrt(f32(params.head_width));
    for (var at = start; at < start + CONTEXT / 4u; at++) {
        gradient[at] = shares[at] * scale * (gradient[at] - mean);
    }
}
