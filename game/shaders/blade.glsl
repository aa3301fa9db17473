// Reads a vertex's plant from its chunk's textures.

float grass_bits(uint word, int first, int count) {
    return float(int((word >> uint(first)) & ((1u << uint(count)) - 1u)));
}

vec3 grass_normalize(vec3 v, vec3 otherwise) {
    float squared = dot(v, v);
    return squared > 1e-10 ? v * inversesqrt(squared) : otherwise;
}

// Reads what render/marks.rs wrote about this blade. Times run on from there.
void grass_remember(ivec2 texel, mat3 axes, inout GrassBlade blade) {
    vec4 marks = texelFetch(grassMarks, texel, 0);
    uvec2 words = floatBitsToUint(marks.xw);
    vec2 ages = marks.yz + grassActors.grass_marksAge;

    float swing = max(ages.x - grass_spring.x, 0.0);
    float turn = swing * grass_spring.w * (0.9 + 0.2 * blade.random);
    float lean = mix(1.0, grass_spring.y, smoothstep(0.0, max(grass_spring.x, 1e-6), ages.x));
    lean *= swing * grass_spring.z < 7.0 ? exp(-swing * grass_spring.z) * (cos(turn) + sin(turn) * grass_spring.z / grass_spring.w) : 0.0;
    blade.trample = axes * (vec3(grass_bits(words.x, 0, 8) - 128.0, 0.0, grass_bits(words.x, 8, 8) - 128.0) * (lean / 127.0));
    blade.squish = grass_bits(words.x, 16, 10) / 1023.0;

    blade.uncut = mix(min(grass_regrowth.z / blade.height, 1.0), 1.0, smoothstep(grass_regrowth.x, grass_regrowth.y, ages.y));
    blade.height *= blade.uncut;

    vec3 push = (vec3(grass_bits(words.y, 0, 9), grass_bits(words.y, 9, 9), grass_bits(words.y, 18, 9)) - 256.0) / 64.0;
    blade.grass_crowd = axes * (push * abs(push));
}

// Unpacks what render/packing.rs packed, and thins the field with distance.
GrassBlade grassBlade() {
    int index = int(grassCorner.w);
    ivec2 texel = ivec2(index & 127, index >> 7);
    vec4 data = texelFetch(grassBlades, texel, 0);
    uvec3 words = floatBitsToUint(data.xzw);
    mat3 axes = mat3(fyrox_instanceData.worldMatrix);

    GrassBlade blade;
    vec2 place = (vec2(grass_bits(words.x, 0, 14), grass_bits(words.x, 14, 14)) + 0.5) / 128.0;
    blade.root = axes * vec3(place.x, data.y, place.y) + fyrox_instanceData.worldMatrix[3].xyz;

    vec2 slope = vec2(grass_bits(words.y, 15, 7), grass_bits(words.y, 22, 7)) / 63.0 - 1.0;
    blade.groundNormal = axes * vec3(slope.x, sqrt(max(1.0 - dot(slope, slope), 0.01)), slope.y);
    blade.up = normalize(mix(axes[1], blade.groundNormal, grass_habit.z));

    float heading = grass_bits(words.z, 8, 7) * (6.2831853 / 128.0);
    blade.facing = axes[0] * sin(heading) + axes[2] * cos(heading);
    blade.side = normalize(cross(blade.groundNormal, blade.facing));
    blade.shade = grass_bits(words.z, 15, 6) / 63.0;
    blade.random = fract(grass_bits(words.z, 21, 8) * 0.618034);
    blade.sway = grass_sway.xz + grass_sway.yw * vec2(grass_bits(words.z, 21, 4), grass_bits(words.z, 25, 4));
    blade.weight = clamp(grassCorner.y, 0.0, 1.0);
    blade.height = (grass_bits(words.z, 0, 8) + 1.0) * grass_sizes.z;
    blade.grass_stature = clamp(blade.height / (128.0 * grass_sizes.z), 0.4, 1.0);
    blade.tint = blade.soil = vec4(0.0);
#ifdef GRASS_SOIL
    if (textureSize(grassSoils, 0).x > 1) blade.soil = texelFetch(grassSoils, texel, 0);
#endif
    blade.trample = blade.grass_crowd = vec3(0.0);
    blade.uncut = 1.0;
    blade.squish = 0.0;
#ifndef GRASS_PLAIN
    if (grassActors.grass_isTinted) blade.tint = texelFetch(grassTints, texel, 0);
    if (grassActors.grass_marksAge >= 0.0) grass_remember(texel, axes, blade);
#endif

    // A blade shrinks away as the share drawn at its distance falls to its own rank. The others
    // widen to make up for it: fully when seen from above, less where they hide each other.
    vec3 toEye = grass_eye - blade.root;
    blade.distance = max(length(toEye), 1e-3);
    float share = min(grass_thinning.x - grass_thinning.y * log2(blade.distance), grass_thinning.w);
    float rank = grass_bits(words.y, 0, 10) / 64.0 - 1023.0 / 64.0;
    float presence = clamp((share - rank) / grass_thinning.z, 0.0, 1.0);
    float steepness = abs(dot(toEye, blade.groundNormal)) / blade.distance;
    float missing = max(0.5 * grass_thinning.z - share, 0.0);
    float widening = min(exp2(missing * min(0.55 + 1.9 * steepness, 1.0)), grass_distant.y);
    float nearness = clamp(4.0 - 4.0 * blade.distance / grass_viewDistance, 0.0, 1.0);

    blade.width = grass_sizes.x + grass_bits(words.y, 10, 5) * grass_sizes.y + blade.height * grass_sizes.w;
    blade.width *= widening * presence * min(4.0 * nearness, 1.0);
    blade.height *= nearness * grass_chunk.w;
    blade.grass_missing = missing;
#ifdef GRASS_CUTOUT
    blade.height *= presence;
#else
    // Stubble is the blade's broad foot.
    blade.width *= 1.7 - 0.7 * blade.uncut;
#endif
    return blade;
}
