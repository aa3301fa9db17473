// Multiplies a lit pixel by the share of its light that far shadows, clouds and the crowns above it leave.

// A crown lets the sun in for this many metres, as its impostor has no depth of its own.
const float LEAF_DEPTH = 1.2;

// The ground under a closed canopy loses this share of its light.
const float CANOPY_SHADE = 0.42;

// Half the range of the clouds' noise over which their edge fades.
const float CLOUD_SOFTNESS = 0.07;

vec3 shade_project(vec3 position, vec4 u, vec4 v, vec4 depth) {
    return vec4(position, 1.0) * mat3x4(u, v, depth);
}

bool shade_isInside(vec3 place) {
    return all(lessThan(abs(place - 0.5), vec3(0.498)));
}

// The four texels round a place, and the shares of the second column and row.
vec4 shade_gather(highp sampler2D map, vec2 place, out vec2 shares) {
    vec2 texels = place * vec2(textureSize(map, 0)) - 0.5;
    ivec2 first = ivec2(texels);
    shares = fract(texels);
    return vec4(texelFetch(map, first, 0).r, texelFetch(map, first + ivec2(1, 0), 0).r,
        texelFetch(map, first + ivec2(0, 1), 0).r, texelFetch(map, first + 1, 0).r);
}

// The share of the sun that far shadows take, by percentage-closer filtering. Cascades are dithered together.
float shade_farShadow(vec3 position) {
    float level = log2(length(position) / grass_cascade_base) / log2(GRASS_CASCADE_RATIO);
    int cascade = int(clamp(level + 0.15 * screen_noise(), 0.0, GRASS_CASCADES - 1.0));
    vec4 depthRow = grass_cascades(3 * cascade + 2);
    vec3 place = shade_project(position, grass_cascades(3 * cascade), grass_cascades(3 * cascade + 1), depthRow);
    if (!shade_isInside(place)) return 0.0;
    vec2 shares;
    vec4 depths;
    if (cascade == 0) depths = shade_gather(grassCascade0, place.xy, shares);
    else if (cascade == 1) depths = shade_gather(grassCascade1, place.xy, shares);
    else if (cascade == 2) depths = shade_gather(grassCascade2, place.xy, shares);
    else depths = shade_gather(grassCascade3, place.xy, shares);
    vec4 shadows = clamp((place.z - depths) / (length(depthRow.xyz) * LEAF_DEPTH), 0.0, 1.0);
    vec2 rows = mix(shadows.xz, shadows.yw, shares.x);
    return mix(rows.x, rows.y, shares.y) * clamp(4.0 * (GRASS_CASCADES - level), 0.0, 1.0);
}

// Whether a house or a hill is well between a point and the sun.
bool shade_isOccluded(vec3 position) {
    vec3 place = shade_project(position, grass_occluders(0), grass_occluders(1), grass_occluders(2));
    if (!shade_isInside(place)) return false;
    vec2 shares;
    return all(greaterThan(place.z - shade_gather(grassOccluders, place.xy, shares), vec4(0.2 * length(grass_occluders(2).xyz))));
}

float shade_cloud(vec3 position) {
    vec2 place = vec4(position, 1.0) * mat2x4(grass_clouds(0), grass_clouds(1));
    // A second, turned reading hides the grid of the noise, and roughens its edges.
    float noise = textureLod(grassClouds, place, 0.0).r + 0.45 * (textureLod(grassClouds, mat2(2.0, 1.0, -1.0, 2.0) * place, 0.0).r - 0.5);
    return grass_cloud_shade * smoothstep(-CLOUD_SOFTNESS, CLOUD_SOFTNESS, noise - grass_cloud_edge);
}

// How closed the crowns over a point are, if it faces the sky at about the height of their roots.
float shade_canopy(vec3 position, vec3 normal) {
    vec3 place = shade_project(position, grass_canopy(0), grass_canopy(1), grass_canopy(2));
    float fade = clamp(2.5 - 2.5 * length(position) / GRASS_CANOPY_DISTANCE, 0.0, 1.0);
    if (fade == 0.0 || !shade_isInside(place)) return 0.0;
    float perMetre = length(grass_canopy(2).xyz), rise = -dot(normal, grass_canopy(2).xyz) / perMetre;
    float height = (textureLod(grassRoots, place.xy, 0.0).r - place.z) / perMetre;
    // On a slope, the ground under the rim of a crown is higher or lower than its root.
    float leeway = 6.0 * sqrt(max(1.0 - rise * rise, 0.0));
    fade *= smoothstep(0.2, 0.6, rise) * (1.0 - smoothstep(0.7, 1.4, abs(height) - leeway));
    return fade * textureLod(grassCanopy, place.xy, 0.0).r;
}

// About what the nearest lamps add, which no shadow of the sun may take.
float shade_lamps(vec3 position) {
    float light = 0.0;
    for (int lamp = 0; lamp < 4 && grass_lamp_strengths[lamp] > 0.0; ++lamp) {
        vec3 offset = (position - grass_lamps(lamp).xyz) / grass_lamps(lamp).w;
        light += 0.25 * grass_lamp_strengths[lamp] * max(1.0 - dot(offset, offset), 0.0);
    }
    return light;
}

void main() {
    float depth = textureLod(fyrox_sceneDepth, screenUv, 0.0).r;
    if (depth >= 1.0) discard;
    vec3 position = screen_position(depth), normal = normalize(textureLod(grassNormals, screenUv, 0.0).xyz * 2.0 - 1.0);
    bool isFar = dot(position, grass_forward) > grass_shadow_end;
    float seen = 1.0;
    if (grass_cloud_shade > 0.0) seen -= shade_cloud(position);
    if (isFar) seen *= 1.0 - shade_farShadow(position);
    else if (seen < 1.0 && shade_isOccluded(position)) seen = 1.0;
    vec3 sun = grass_sunlight * max(dot(normal, grass_sun_direction), 0.0);
    vec3 rest = grass_ambient + textureLod(grassBaked, screenUv, 0.0).rgb + shade_lamps(position) + 1e-4;
    color = vec4((rest + sun * seen) / (rest + sun) * (1.0 - CANOPY_SHADE * shade_canopy(position, normal)), 1.0);
}
