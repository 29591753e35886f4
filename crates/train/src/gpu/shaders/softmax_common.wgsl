// A numerically stable softmax over one row of `scores`.
//
// Joined after common.wgsl and before softmax.wgsl, cross_entropy.wgsl or draw.wgsl, each of which declares `scores`.
// `start` is the index of the row's first vec4 in `scores`, and `v` is a vec4 within the row.

// Replaces the first `unmasked` scores of a row by softmax(scale * scores), and the rest by zeros.
// Returns the log-sum-exp of the scaled scores.
fn softmax(start: u32, row_vectors: u32, unmasked: u32, scale: f32) -> f32 {
    let unmasked_vectors = (unmasked + 3u) / 4u;
    var maxima = scores[start].xxxx;
    for (var v = 0u; v < unmasked_vectors; v++) {
        maxima = max(maxima, select(maxima, scores[start + v], lane_mask(v, unmasked)));
    }
    let maximum = max(max(maxima.x, maxima.y), max(maxima.z, maxima.w));
    var totals = vec4f();
    for (var v = 0u; v < unmasked_vectors; v++) {
        totals += exponentials(start, v, unmasked, maximum, scale);
    }
    let total = dot(totals, ONES);
    for (var v = 0u; v < row_vectors; v++) {
        scores[start + v] = exponentials(start, v, unmasked, maximum, scale) / total;
    }
    return maximum * scale + log(total);
}

// Returns exp((score - maximum) * scale) for vec4 `v` of the row, with zero in the masked lanes.
fn exponentials(start: u32, v: u32, unmasked: u32, maximum: f32, scale: f32) -> vec4f {
    // A GPU's fast `exp` can be wrong for very negative arguments, so clamp at -100, where the result is negligible.
    return select(vec4f(), exp(max((scores[start + v] - maximum) * scale, vec4f(-100.0))), lane_mask(v, unmasked));
}

