// The middle pass of three-pass attention scales, masks and softmaxes each row of scores in place.

struct Params {
    first_group: u32,
    // The queries of one head. Under a mask, they are the last of the `keys` positions.
    rows: u32,
    keys: u32,
    width: u32,
    causal: u32,
    row_step: u32,
    all_rows: u32,
}

@group(0) @binding(0) var<uniform> params: Params;

fn keys_seen(row: u32) -> u32 {
    return select(params.keys, params.keys - params.rows + row % params.rows + 1u, params.causal != 0u);
}

