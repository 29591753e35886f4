// An item is a row. It passes on the part of the gradient that changes neither the row's mean nor its spread.

struct Params {
    first_group: u32,
    items: u32,
    vectors: u32,
    at: u32,
    add: u32,
}

@group(0) @binding(1) var<storage, read> weights: array<vec4f>;
@group(0) @binding(2) var<storage, read> gradient: array<vec4f>;
@group(0) @binding(3) var<storage, read> normal: array<vec4f>;
@group(0) @binding(4) var<storage, read> scales: array<f32>;
@group(0) @binding(5) var<storage, read_write> stream: array<vec4f>;

fn work(row: u32) {
    let start = row * params.vectors;
    var sums = vec4f();
    var products = vec4f();
    for (var v = 0u; v < params.vectors; v++) {
        let gained = gradient[start + v] * weights[params.at + v];
        sums += gained;
        products += gained * normal[start + v];
    }
    let mean = dot(sums, ONES) / f32(4u * params.vectors);
    let along = dot(products, ONES) / f32(4u * params.vectors);
    let scale = scales[row];
    for (var v = 0u; v < params.vectors; v++) {
        let rest = gradient[start + v] * weights[params.at + v] - mean - normal[start + v] * along;
        stream[start + v] = rest * scale + select(vec4f(), stream[start + v], params.add != 0u);
    }
}
