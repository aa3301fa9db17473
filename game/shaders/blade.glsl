// Decodes a vertex's plant instance from its page's data textures.

float grass_bits(float word, int first, int count) {
    return float(int((floatBitsToUint(word) >> uint(first)) & ((1u << uint(count)) - 1u)));
}

vec3 grass_normalize(vec3 v, vec3 otherwise) {
    float squared = dot(v, v);
    return squared > 1e-10 ? v * inversesqrt(squared) : otherwise;
}

// Projects a vector onto the blade's ground plane.
vec3 grass_along(GrassBlade blade, vec3 v) {
    return v - blade.groundNormal * dot(v, blade.groundNormal);
}

mat3 grass_fieldAxes() {
#ifdef GRASS_LEVEL
    // The constant entries let the compiler fold much of the later arithmetic.
    vec2 x = fyrox_instanceData.worldMatrix[0].xz;
    return mat3(x.x, 0.0, x.y, 0.0, 1.0, 0.0, -x.y, 0.0, x.x);
#else
    return mat3(fyrox_instanceData.worldMatrix);
#endif
}

// Picks a variation, from 0 to 1: shared over a drift by most plants, and random for the rest.
float grass_pick(GrassBlade blade) {
    return fract(fract(blade.random * 23.0) < grass_drifting ? blade.shade * 1.6 + 0.003 : blade.random * 7.0);
}

#ifndef GRASS_PLAIN
// Applies the state texel that render/blades/state.rs wrote, aged to the present.
void grass_remember(ivec2 texel, mat3 axes, inout GrassBlade blade) {
    vec4 state = texelFetch(grassMarks, texel, 0);
    vec2 ages = vec2(grass_state_trail_age(state), grass_state_cut_age(state)) + grass_state_age;

    float swing = clamp(ages.x - grass_spring_hold, 0.0, 1e6);
    vec2 turn = grass_sinCos(swing * grass_spring_frequency * (0.9 + 0.2 * blade.random));
    float lean = mix(1.0, grass_spring_release, smoothstep(0.0, max(grass_spring_hold, 1e-6), ages.x));
    lean *= swing * grass_spring_decay < GRASS_TIME_CONSTANTS_TO_REST ? exp(-swing * grass_spring_decay) * (turn.y + turn.x * grass_spring_decay / grass_spring_frequency) : 0.0;
    blade.trample = axes * (vec3(grass_state_lean_x(state), 0.0, grass_state_lean_z(state)) * (lean * grass_trail_depth / 127.0));
    blade.squish = grass_state_squish(state);

    blade.uncut = mix(min(grass_stubble / blade.height, 1.0), 1.0, smoothstep(grass_regrowth.x, grass_regrowth.y, ages.y));
    // A burnt blade glows, blackens or turns to ash, and sinks. It loses that colour as it grows back.
    float burn = grass_state_is_burnt(state) > 0.5 ? ages.y + GRASS_SCORCH_SECONDS - 0.6 * blade.random : -1.0;
    if (grass_state_is_burnt(state) > 0.5) blade.uncut = mix(1.0, blade.uncut, smoothstep(0.3, 2.8, burn));
    blade.grass_overlay = vec4(mix(vec3(1.0, 0.42, 0.06), vec3(0.11, 0.095, 0.085) * (1.0 + 2.5 * pow(fract(7.0 * blade.random), 5.0)), smoothstep(0.3, 1.3, burn)), 1.0)
        * (clamp(3.0 * burn, 0.0, 1.0) * clamp((grass_regrowth.y - ages.y) / (grass_regrowth.y - grass_regrowth.x) * 2.0 - 1.0, 0.0, 1.0));
    blade.height *= blade.uncut;

    vec3 push = vec3(grass_state_push_x(state), grass_state_push_y(state), grass_state_push_z(state));
    blade.grass_crowd = axes * (push * abs(push));
}
#endif

#ifdef GRASS_CLIMATE
// Applies the season and the snow. Returns the share of a flower's size that shows.
float grass_live(inout GrassBlade blade) {
    float altitude = grass_altitude(blade.root), snow = grass_snowAt(altitude);
    float year = grass_yearAt(altitude, mix(blade.shade, blade.random, 0.35));
    vec4 autumn = grass_autumnColor(grass_autumn);
    float blooming = grass_blooming(grass_bloom, year), size = clamp((1.3 * blooming - fract(blade.random * 31.0)) / 0.3, 0.0, 1.0);
    blade.height *= size * mix(1.0, GRASS_WINTER_HEIGHT, autumn.a * (1.0 - grass_curve(GRASS_GRASS_HEIGHT, year)));
    float showing = max(1.0 - GRASS_SNOW_WEIGHT * snow - GRASS_SNOW_DEPTH * snow / max(blade.height, 1e-4), 0.0);
    blade.height *= showing;
    blade.sway += (fract(blade.random * vec2(41.0, 53.0)) - 0.5) * (1.5 * snow);
    blade.soil = grass_over(blade.soil, GRASS_SNOW_COLOR, min(2.0 * snow, 1.0));
    // Open flowers keep their colour.
    vec4 overlay = grass_withered(autumn, year) * (grass_bloom.y - grass_bloom.x < 1.0 ? 1.0 - blooming : 1.0);
    overlay = overlay * (1.0 - blade.grass_overlay.a) + blade.grass_overlay;
    blade.grass_overlay = grass_over(overlay, GRASS_SNOW_COLOR, min(2.0 * snow, 1.0) * (0.55 - 0.3 * blade.weight));
    return size * min(1.5 * showing, 1.0);
}
#endif

// Maps a draw's plant to its page's texel. See pack_run in render/blades/layout.rs.
int grass_texelOf(uint plant) {
    uint mask = (1u << GRASS_TEXEL_BITS) - 1u;
    uvec4 own = uvec4(GRASS_NORMAL_FLOAT | plant << GRASS_TEXEL_BITS | mask);
    uvec4 left = min(own - floatBitsToUint(grass_runs_0), own - floatBitsToUint(grass_runs_1));
    left = min(left, min(own - floatBitsToUint(grass_runs_2), own - floatBitsToUint(grass_runs_3)));
    uint least = min(min(left.x, left.y), min(left.z, left.w));
    return int((least >> GRASS_TEXEL_BITS) + (least & mask));
}

// Unpacks what render/blades/packing.rs packed, and thins the species by size on screen.
GrassBlade grassBlade() {
    uint index = uint(grass_texelOf(uint(int(grassCorner.w))));
    ivec2 texel = ivec2(index % uint(GRASS_TEXELS_PER_ROW), index / uint(GRASS_TEXELS_PER_ROW));
    vec4 data = texelFetch(grassBlades, texel, 0);
    mat3 axes = grass_fieldAxes();

    GrassBlade blade;
    vec3 place = vec3(grass_blade_root_x(data), grass_blade_root_y(data), grass_blade_root_z(data));
    blade.grass_plan = place.xz;
    // This is exact, so a blade does not stir when it moves to another draw.
    place.xz += GRASS_WINDOW_METRES * ceil((grass_window - place.xz) / GRASS_WINDOW_METRES);
    blade.root = axes * place + fyrox_instanceData.worldMatrix[3].xyz;

#ifdef GRASS_SOIL
    vec2 slope = vec2(grass_blade_normal_x(data), grass_blade_normal_z(data));
    blade.groundNormal = axes * vec3(slope.x, sqrt(max(1.0 - dot(slope, slope), 0.01)), slope.y);
#ifdef GRASS_SURFACE
    vec3 sky = grass_normalize(mix(grass_sky.xyz, blade.root - grass_sky.xyz, grass_sky.w), axes[1]);
    blade.up = grass_normalize(mix(sky, blade.groundNormal, grass_align_to_normal), blade.groundNormal);
#else
    blade.up = normalize(mix(axes[1], blade.groundNormal, grass_align_to_normal));
#endif
#else
    blade.up = blade.groundNormal = axes[1];
#endif

    vec2 heading = grass_sinCos(grass_blade_heading(data) * 6.2831853);
    blade.facing = axes[0] * heading.x + axes[2] * heading.y;
    blade.side = cross(blade.groundNormal, blade.facing);
#ifdef GRASS_SOIL
    blade.side = normalize(blade.side);
#endif
#ifdef GRASS_SURFACE
    blade.side = grass_normalize(cross(blade.up, cross(blade.side, blade.groundNormal)), blade.side);
    blade.facing = cross(blade.side, blade.up);
#endif
    blade.shade = grass_blade_shade(data);
    float random = grass_blade_random(data), sixteens = floor(random / 16.0);
    blade.random = fract(random * 0.618034);
    blade.sway = mix(grass_least_sway, grass_most_sway, vec2(random - 16.0 * sixteens, sixteens) / 15.0);
    blade.weight = clamp(grassCorner.y, 0.0, 1.0);
    blade.height = mix(grass_least_height, 0.5 * grass_height_scale, grass_blade_stature(data)) * grass_blade_height_factor(data);
    blade.grass_stature = clamp(2.0 * blade.height / grass_height_scale, 0.4, 1.0);
    blade.tint = blade.soil = blade.grass_overlay = vec4(0.0);
#ifdef GRASS_SOIL
    if (textureSize(grassSoils, 0).x > 1) blade.soil = texelFetch(grassSoils, texel, 0);
#endif
    blade.trample = blade.grass_crowd = vec3(0.0);
    blade.uncut = 1.0;
    blade.squish = 0.0;
#ifdef GRASS_TINT
    if (grass_is_tinted > 0.0) blade.tint = texelFetch(grassTints, texel, 0);
#endif
#ifndef GRASS_PLAIN
    if (grass_state_age >= 0.0) grass_remember(texel, axes, blade);
#endif
#ifdef GRASS_LEAN
    if (grass_is_laid > 0.0) {
        vec4 laid = texelFetch(grassLeans, texel, 0);
        vec3 lean = axes * vec3(laid.x - 0.502, 0.0, laid.y - 0.502) * (2.008 * laid.w);
        // Each blade falls a little to its own side.
        lean += cross(axes[1], lean) * (0.7 * blade.random - 0.35);
        blade.trample = mix(lean, blade.trample, smoothstep(0.7, 1.3, length(blade.trample) / max(length(lean), 1e-4)));
    }
#endif
#if defined(GRASS_SURFACE) && !defined(GRASS_PLAIN)
    blade.trample = grass_normalize(grass_along(blade, blade.trample), vec3(0.0)) * length(blade.trample);
#endif
#ifdef GRASS_CLIMATE
    float size = grass_live(blade);
#else
    const float size = 1.0;
#endif

    // A blade shrinks away as the share drawn at its distance falls to its own rank. The others
    // widen to make up for it: almost fully when seen from above, less where they hide each other.
    vec3 toEye = grass_eye - blade.root;
    blade.distance = max(length(toEye), 1e-3);
    blade.grass_toEye = toEye * (grass_is_perspective / blade.distance) + grass_backward;
    blade.grass_apparent = max(blade.distance * grass_apparent_scale + grass_apparent_offset, 1e-3);
    float share = min(grass_share_at_one_metre - grass_thinning_power * log2(blade.grass_apparent), grass_most_share);
    float rank = grass_blade_rank(data);
    float presence = clamp((share - rank) / GRASS_THINNING_BAND, 0.0, 1.0);
    float steepness = abs(dot(blade.grass_toEye, blade.groundNormal));
    float missing = max(0.5 * GRASS_THINNING_BAND - share, 0.0);
    float widening = min(exp2(missing * min(0.55 + 2.3 * steepness, 0.985)), grass_most_widening);
    float outward = blade.grass_apparent / grass_view_distance;
    float nearness = clamp(4.0 - 4.0 * outward, 0.0, 1.0);
#ifdef GRASS_CURVED
    blade.grass_curved = 1.0 - smoothstep(0.65, 1.0, blade.grass_apparent / max(grass_curve_distance, 1e-6));
#else
    blade.grass_curved = 0.0;
#endif
    blade.grass_faded = smoothstep(0.4, 0.92, outward);

    blade.width = mix(grass_widths.x, grass_widths.y, grass_blade_width(data));
#ifdef GRASS_CUTOUT
    blade.width += blade.height * grass_width_per_height;
#endif
    blade.width *= size * widening * presence * min(4.0 * nearness, 1.0) * grass_width_scale;
    blade.height *= nearness * grass_risen;
    blade.grass_missing = missing;
#ifdef GRASS_CUTOUT
    blade.height *= presence;
#else
    // Stubble is the blade's broad foot.
    blade.width *= 1.7 - 0.7 * blade.uncut;
#endif
    return blade;
}
