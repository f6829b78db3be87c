// Value noise for the aircraft's dirt and scratches, which need no texture.
float hash_cell(vec2 cell) {
    vec2 scrambled = fract(cell * vec2(0.3183, 0.3679)) * 17.0 + 0.71;
    return fract(scrambled.x * scrambled.y * (scrambled.x + scrambled.y));
}

float compute_value_noise(vec2 point) {
    vec2 cell = floor(point), weight = smoothstep(0.0, 1.0, point - cell);
    return mix(mix(hash_cell(cell), hash_cell(cell + vec2(1, 0)), weight.x),
               mix(hash_cell(cell + vec2(0, 1)), hash_cell(cell + 1.0), weight.x), weight.y);
}
