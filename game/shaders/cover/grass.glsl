// The colour of far grass.

in vec4 coverSeason;
in vec4 coverPlain;

// Value noise about 0, with features one unit wide.
float cover_speckle(vec2 place) {
    uvec4 corners = uvec4(ivec2(floor(place)).xyxy + ivec4(0, 0, 1, 1)) * uvec2(0x9E3779B9u, 0x85EBCA6Bu).xyxy;
    uvec4 bits = corners.xzxz ^ corners.yyww;
    vec4 values = vec4((bits ^ bits >> 15u) * 0xC2B2AE35u >> 24u) / 255.0 - 0.5;
    vec2 within = fract(place), rows = mix(values.xz, values.yw, within.x);
    return mix(rows.x, rows.y, within.y);
}

// Gusts and tufts have no mipmaps, so each fades to its mean before it would alias.
void main() {
    float pixel = length(fwidth(coverPlaces.zw)), steepness = coverLook.z;
    float footprint = sqrt(abs(determinant(mat2(dFdx(coverPlaces.zw), dFdy(coverPlaces.zw)))));
    vec4 cover = mix(textureLod(grassColors, coverUvs.xy, 0.0), textureLod(grassColors, coverUvs.zw, 0.0), coverLook.x);
    // Alpha is the share that plants hide from above. A slanting ray passes more of them.
    float slant = 1.0 + 2.2 * sqrt(max(1.0 - steepness * steepness, 0.0)) / steepness;
    float alpha = 1.0 - pow(max(1.0 - cover.a, 1e-3), slant * coverLook.y);
    if (alpha < 0.004) discard;

    vec3 color = cover.rgb / cover.a;
    color = mix(color, coverPlain.rgb, coverPlain.a * smoothstep(0.02, 0.1, distance(color, coverPlain.rgb)));
    color = color * (1.0 - coverSeason.a) + coverSeason.rgb * (0.45 + 0.65 * min(color.g, 0.6));
    // This follows color.glsl: from above, more of the plants' feet show.
    color *= 1.12 - 0.26 * sqrt(steepness);
    float noise = textureLod(grassGusts, coverPlaces.xy, 0.0).r;
    float gust = mix(pow(max(noise, 1e-4), grass_gust_sharpness), clamp(2.0 * (noise - 0.5 + grass_texture_lean), 0.0, 1.0), grass_is_texture_wind);
    float sheen = mix(smoothstep(0.08, 0.55, gust), 0.3, smoothstep(0.0005, 0.014, pixel * grass_gust_tiles_per_metre)) * coverLook.w;
    float drifts = textureLod(grassGrain, coverPlaces.wz / 83.0, 0.0).r - 0.5;
    // Drifts warp the tufts, whose tile would show as a grid.
    float tufts = textureLod(grassGrain, mat2(0.1, 0.04, -0.04, 0.1) * coverPlaces.zw + drifts * vec2(1.3, 0.9), 0.0).r - 0.5;
    tufts *= 1.0 - smoothstep(0.4, 1.6, pixel);
    drifts *= 1.0 - smoothstep(4.0, 15.0, pixel);
    // The speckle of the last blades carries on, at the octave that a pixel can show, and dies away slowly.
    float octave = log2(1.3 * footprint + 1e-3), finer = floor(octave), speckle = 1.0 - smoothstep(-1.0, 2.5, octave);
    vec2 place = coverPlaces.zw * exp2(-finer);
    if (speckle > 0.0) speckle *= mix(cover_speckle(place), cover_speckle(0.5 * place), octave - finer);
    color += (max(color.r, color.g) - color) * (0.3 * sheen);
    color *= 1.0 + 0.42 * sheen + 0.25 * tufts + 0.5 * speckle + 0.12 * drifts;

    albedo = vec4(color, 1.0) * alpha;
    // Blades are lit by the ground's true normal, which a terrain's own shader may not have.
    normal = vec4(normalize(coverNormal) * 0.5 + 0.5, 1.0) * alpha;
    ambient = vec4(0.0);
    material = vec4(0.0, 1.0, 1.0, 1.0) * alpha;
    decalMask = 0u;
}
