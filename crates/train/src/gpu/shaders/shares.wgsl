// The softmax of a row of `scores`, for the three operations that have one.

// Turns the first `seen` scores of a row into shares, and the rest into zeros.
// It gives the logarithm of the sum of the exponentials.
fn softmax(start: u32, vectors: u32, seen: u32, scale: f32) -> f32 {
    let used = (seen + 3u) / 4u;
    var highests = scores[start].xxxx;
    for (var v = 0u; v < used; v++) {
        highests = max(highests, select(highests, scores[start + v], among(v, seen)));
    }
    let highest = max(max(highests.x, highests.y), max(highests.z, highests.w));
    var totals = vec4f();
    for (var v = 0u; v < used; v++) {
        totals += weights(start, v, seen, highest, scale);
    }
    let total = dot(totals, ONES);
    for (var v = 0u; v < vectors; v++) {
        scores[start + v] = weights(start, v, seen, highest, scale) / total;
    }
    return highest * scale + log(total);
}

fn weights(start: u32, v: u32, seen: u32, highest: f32, scale: f32) -> vec4f {
    // Fast exponentials can go wrong far outside their range, and e^-100 is zero already.
    return select(vec4f(), exp(max((scores[start + v] - highest) * scale, vec4f(-100.0))), among(v, seen));
}

