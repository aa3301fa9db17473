// What the vertices of a mesh and of an impostor share: their plant, its sway and its colour.
// render/models/layout.rs defines the values of one draw, and how to read a plant's words.

// No varying is `flat`, which costs ANGLE a geometry shader on Direct3D, and new indices on Metal.
out vec3 plantPosition;
// The petals' colour, and whether the species has any.
out vec4 plantPetals;
// The dither range in which this LOD shows.
out vec2 plantFade;
// What multiplies its colour, and the tint that is laid over that.
out vec3 plantShade;
out vec4 plantTint;
// The root's Y, 1 / height, and how much darker the foot is.
out vec3 plantCrown;

struct Plant {
    vec3 root;
    mat3 axes;
    float height;
    float random;
};

float grass_bits(float word, int first, int count) {
    return float(int((floatBitsToUint(word) >> uint(first)) & ((1u << uint(count)) - 1u)));
}

vec4 plant_texel(highp sampler2D texels, int address) {
    return texelFetch(texels, ivec2(address & (GRASS_TEXELS_PER_ROW - 1), int(uint(address) / uint(GRASS_TEXELS_PER_ROW))), 0);
}

// GLSL promises sine only within half a turn of 0.
float plant_sin(float angle) {
    return sin(6.2831853 * (fract(angle * 0.15915494 + 0.5) - 0.5));
}

// The shortest turn from Y to an up axis, after one about Y. `up` is that axis's X and Z on an octahedron.
mat3 plant_axes(vec2 up, float hangs, float turns) {
    // Straight down, no turn is the shortest.
    up.y += 1e-2 * hangs * step(dot(up, up), 1e-5);
    vec3 axis = normalize(vec3(up.x, (1.0 - abs(up.x) - abs(up.y)) * (1.0 - 2.0 * hangs), up.y));
    float rise = axis.y;
    up = axis.xz;
    vec3 pivot = vec3(up.x, 1.0 + rise, up.y) / (1.0 + rise);
    vec3 x = vec3(1.0, 0.0, 0.0) - pivot * up.x, z = vec3(0.0, 0.0, 1.0) - pivot * up.y;
    float sine = plant_sin(turns * 6.2831853), cosine = plant_sin((turns + 0.25) * 6.2831853);
    return mat3(x * cosine - z * sine, vec3(up.x, rise, up.y), x * sine + z * cosine);
}

Plant plant_read(vec4 place, vec4 look) {
    mat4 toWorld = fyrox_instanceData.worldMatrix;
    Plant plant;
    plant.root = (toWorld * vec4(grass_place_x(place), grass_place_y(place), grass_place_z(place), 1.0)).xyz;
    plant.axes = mat3(toWorld) * plant_axes(vec2(grass_look_up_x(look), grass_look_up_z(look)), grass_look_hangs(look), grass_look_heading(look));
    plant.height = grass_place_height(place);
    plant.random = grass_look_random(look);

    float patchy = 0.3 * smoothstep(0.42, 0.9, grass_look_shade(look)) * grass_variation;
    vec4 tint = vec4(grass_look_red(look), grass_look_green(look), grass_look_blue(look), grass_look_tint(look));
    plantTint = tint + vec4(grass_patch_color, 1.0) * (patchy * (1.0 - tint.a));
    vec2 own = (fract(plant.random * vec2(13.0, 29.0)) - 0.5) * grass_variation;
    plantShade = 1.0 + 0.25 * own.x + vec3(0.12, 0.0, -0.1) * own.y;
        int petal = int(fract(plantShade.g * 61.0) * float(textureSize(grassPetals, 0).x));
    plantPetals = vec4(texelFetch(grassPetals, ivec2(petal, 0), 0).rgb, grass_has_petals);
// The engine's shadows end at 64 m by default.
    float far = smoothstep(35.0, 70.0, distance(grass_eye, plant.root));
    plantCrown = vec3(plant.root.y, 1.0 / max(plant.height, 1e-4), grass_crown_shade * far * smoothstep(1.0, 4.0, plant.height));
    return plant;
}

// The gust at a point, from 0 to 1, as grass feels it.
float plant_gust(vec3 at) {
    float noise = textureLod(grassGusts, (at.xz + vec2(0.55, -0.7) * (at.y * grass_is_on_surface)) * grass_gust_tiles_per_metre - grass_wind_scroll, 0.0).r;
    float textured = clamp(2.0 * (noise - 0.5 + grass_texture_lean), 0.0, 1.0);
    return mix(pow(max(noise, 1e-4), grass_gust_sharpness), textured, grass_is_texture_wind);
}

// On a surface, only the part of the wind that runs along the ground.
vec3 plant_downwind(Plant plant) {
    vec3 level = vec3(grass_wind_direction.x, 0.0, grass_wind_direction.y);
    return level - plant.axes[1] * (dot(level, plant.axes[1]) * grass_is_on_surface);
}

// How far the top leans at rest and in the wind, in heights. A tall plant is slow, so it answers to the
// gusts of the last moments, which have gone on downwind. Rates are tenths, so time wraps unseen.
vec3 plant_lean(Plant plant, out float gust) {
    vec3 downwind = plant_downwind(plant), across = cross(mix(vec3(0.0, 1.0, 0.0), plant.axes[1], grass_is_on_surface), downwind);
    vec3 past = downwind * (0.25 * min(plant.height, 12.0));
    gust = (plant_gust(plant.root) + plant_gust(plant.root + past) + plant_gust(plant.root + 2.0 * past)) / 3.0;
    float rate = floor(grass_sway_rate * (8.0 + 4.0 * plant.random)) * 0.1, phase = plant.random * 40.0;
    vec2 swing = vec2(0.25 * plant_sin(grass_time * (rate + 0.3) + 2.0 * phase), 0.5 * plant_sin(grass_time * rate + phase));
    vec2 lean = (vec2(0.0, gust) + swing * (0.35 + 0.65 * gust)) * grass_sway;
    lean += mix(grass_least_sway, grass_most_sway, fract(plant.random * vec2(7.0, 17.0)));
    return across * lean.x + downwind * lean.y;
}

// Shifts a point, keeping its distance from the root.
vec3 plant_bend(vec3 offset, vec3 shift) {
    return normalize(offset + shift + vec3(0.0, 1e-6, 0.0)) * length(offset);
}

void plant_emit(vec3 position) {
    plantPosition = position;
    gl_Position = fyrox_cameraData.viewProjectionMatrix * vec4(position, 1.0);
}
