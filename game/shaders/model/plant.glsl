// What the vertices of a mesh and of an impostor share: their plant, its sway and its colour.
// render/models/layout.rs defines the values of one draw, and how to read the texels of a plant and a species.

// No varying is `flat`, which costs ANGLE a geometry shader on Direct3D, and new indices on Metal.
// From the eye, so that its derivatives are as precise far from the origin.
out vec3 plantPosition;
// The petals' colour, and whether the species has any.
out vec4 plantPetals;
// The dither range in which this LOD shows.
out vec2 plantFade;
// What multiplies its colour, and the tint that is laid over that.
out vec3 plantShade;
out vec4 plantTint;
// Its translucency, its least roughness, how much darker its foot is, and the share of its height.
out vec4 plantLight;
// Toward the light that shines through its leaves, and what that adds to their colour.
out vec4 plantGlow;
out vec3 plantToObserver;
// The sky's light that leaves pass on within a crown. The sun has no part in it, since no shadow could stop that.
out float plantScatter;
// For a mesh, its leaves are gone where this is negative. For an impostor, it is the share that is left.
out float plantLeaves;
#ifdef GRASS_CLIMATE
out float plantSnow;
#endif

// What flowers turn to out of their season.
const vec3 PLANT_SUMMER_COLOR = vec3(0.4, 0.6, 0.2);

// A full gust at the default wind leans the top of a tree and of a bush by these many heights.
const vec2 PLANT_SWAY = vec2(0.025, 0.16);

// What a leaf of full translucency adds to its sRGB colour with the light right behind it.
const float PLANT_GAIN = 0.9;

struct Plant {
    vec3 root;
    mat3 axes;
    float height;
    float random;
    // The texels of its species.
    vec4 sway;
    vec4 species;
    // How strongly it feels the wind.
    float force;
};

float grass_bits(float word, int first, int count) {
    return float(int((floatBitsToUint(word) >> uint(first)) & ((1u << uint(count)) - 1u)));
}

vec4 plant_texel(highp sampler2D texels, int address) {
    return texelFetch(texels, ivec2(address & (GRASS_TEXELS_PER_ROW - 1), int(uint(address) / uint(GRASS_TEXELS_PER_ROW))), 0);
}

float plant_word(vec4 texel, float number) {
    vec2 pair = number < 1.5 ? texel.xy : texel.zw;
    return mod(number + 0.25, 2.0) < 1.0 ? pair.x : pair.y;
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

// `species` is the address of that.
Plant plant_read(vec4 place, vec4 look, int species) {
    mat4 toWorld = fyrox_instanceData.worldMatrix;
    Plant plant;
    plant.root = (toWorld * vec4(grass_place_x(place), grass_place_y(place), grass_place_z(place), 1.0)).xyz;
    plant.axes = mat3(toWorld) * plant_axes(vec2(grass_look_up_x(look), grass_look_up_z(look)), grass_look_hangs(look), grass_look_heading(look));
    plant.height = grass_place_height(place);
    plant.random = grass_look_random(look);
    plant.sway = plant_texel(grassPlants, species);
    vec4 own = plant.species = plant_texel(grassPlants, species + 1);
    plant.force = min(grass_wind_force * grass_sway_response(plant.sway), 4.0);

    float variation = grass_species_variation(own), hasPetals = grass_species_has_petals(own);
    float patchy = 0.3 * smoothstep(0.42, 0.9, grass_look_shade(look)) * variation;
    vec4 tint = vec4(grass_look_red(look), grass_look_green(look), grass_look_blue(look), grass_look_tint(look));
    vec4 patchColor = vec4(grass_species_patch_red(own), grass_species_patch_green(own), grass_species_patch_blue(own), 1.0);
    plantTint = tint + patchColor * (patchy * (1.0 - tint.a));
    vec2 apart = (fract(plant.random * vec2(13.0, 29.0)) - 0.5) * variation;
    plantShade = 1.0 + 0.25 * apart.x + vec3(0.12, 0.0, -0.1) * apart.y;
    int number = int(fract(plant.random * 61.0) * float(GRASS_PETALS) * hasPetals);
    float petal = plant_word(plant_texel(grassPlants, species + 3 + (number >> 2)), float(number & 3));
    plantPetals = vec4(vec3(grass_bits(petal, 0, 8), grass_bits(petal, 8, 8), grass_bits(petal, 16, 8)) / 255.0, hasPetals);
    // The engine's shadows end at 64 m by default. Far shadows make up for much of that.
    float far = smoothstep(35.0, 70.0, distance(grass_eye, plant.root)) * smoothstep(1.0, 4.0, plant.height) * (1.0 - 0.6 * grass_has_far_shadows);
    plantLight = vec4(grass_species_translucency(own), grass_species_roughness(own), grass_species_crown_shade(own) * far, 0.0);
    return plant;
}

// Applies the season, the snow and fire to a plant that has been read. `rank` tells its parts apart, and `foliage` is
// 0 for one that is plainly wood. Returns the share of its leaves that it has, and its time of year.
vec2 plant_live(Plant plant, vec4 look, int species, float rank, float foliage) {
    float burnt = grass_look_burnt(look), leaves = 1.0 - burnt, year = 0.5;
#ifdef GRASS_CLIMATE
    vec4 season = plant_texel(grassPlants, species + 2), autumn = grass_autumnColor(grass_season_autumn(season));
    vec2 dates = vec2(grass_season_bloom_start(season), grass_season_bloom_end(season));
    float altitude = grass_altitude(plant.root);
    year = grass_yearAt(altitude, plant.random);
    leaves *= mix(1.0, grass_curve(GRASS_LEAVES, year), autumn.a);
    float blooming = grass_blooming(dates, year), turned = 1.0 - grass_curve(GRASS_LEAF_GREEN, year + 0.06 * (rank - 0.5));
    float isFlower = dates.y - dates.x < 1.0 ? blooming : 0.0;
    vec4 tint = vec4(PLANT_SUMMER_COLOR, 1.0) * (1.0 - blooming);
    tint = grass_over(tint, 1.4 * GRASS_FRESH_COLOR, 0.7 * grass_curve(GRASS_FRESH, year) * autumn.a * (1.0 - isFlower));
    // A tint is darkened by a leaf's own light, which turned leaves have more of. Some are yellower, and some redder.
    vec3 hue = autumn.rgb * vec3(1.5, 1.45 - 0.4 * fract(plant.random * 43.0) + 0.3 * (rank - 0.5), 1.2);
    tint = grass_over(tint, hue, 0.95 * turned * autumn.a) * foliage;
    plantTint = plantTint * (1.0 - tint.a) + tint;
    plantShade *= 1.0 - GRASS_WET_DARKENING * grass_wetness;
    plantSnow = grass_snowAt(altitude) * (1.0 - grass_look_snow_shed(look));
#endif
    plantShade *= 1.0 - 0.68 * min(2.0 * burnt, 1.0);
    return vec2(leaves, year);
}

// The gust at a point, from 0 to 1, as grass feels it.
float plant_gust(Plant plant, vec3 offset) {
    vec3 at = plant.root + offset;
    vec2 plan = at.xz + vec2(0.55, -0.7) * (at.y * grass_sway_is_on_surface(plant.sway));
    float noise = textureLod(grassGusts, plan * grass_gust_tiles_per_metre - grass_wind_scroll, 0.0).r;
    float textured = clamp(2.0 * (noise - 0.5 + grass_texture_lean), 0.0, 1.0);
    return mix(pow(max(noise, 1e-4), grass_gust_sharpness), textured, grass_is_texture_wind);
}

// On a surface, only the part of the wind that runs along the ground.
vec3 plant_downwind(Plant plant) {
    vec3 level = vec3(grass_wind_direction.x, 0.0, grass_wind_direction.y);
    return level - plant.axes[1] * (dot(level, plant.axes[1]) * grass_sway_is_on_surface(plant.sway));
}

// How far the top leans at rest and in the wind, in heights. A tall plant is slow, so it answers to the
// gusts of the last moments, which have gone on downwind. Rates are tenths, so time wraps unseen.
vec3 plant_lean(Plant plant, out float gust) {
    vec4 sway = plant.sway;
    vec3 downwind = plant_downwind(plant), across = cross(mix(vec3(0.0, 1.0, 0.0), plant.axes[1], grass_sway_is_on_surface(sway)), downwind);
    vec3 past = downwind * (0.25 * min(plant.height, 12.0));
    gust = (plant_gust(plant, vec3(0.0)) + plant_gust(plant, past) + plant_gust(plant, 2.0 * past)) / 3.0;
    float rate = floor(grass_sway_rate(sway) * (8.0 + 4.0 * plant.random)) * 0.1, phase = plant.random * 40.0;
    vec2 swing = vec2(0.25 * plant_sin(grass_time * (rate + 0.3) + 2.0 * phase), 0.5 * plant_sin(grass_time * rate + phase));
    vec2 lean = (vec2(0.0, gust) + swing * (0.35 + 0.65 * gust)) * (plant.force * mix(PLANT_SWAY.x, PLANT_SWAY.y, grass_sway_is_bush(sway)));
    vec2 least = vec2(grass_sway_least_across(sway), grass_sway_least_along(sway));
    vec2 most = vec2(grass_sway_most_across(sway), grass_sway_most_along(sway));
    lean += mix(least, most, fract(plant.random * vec2(7.0, 17.0)));
    return across * lean.x + downwind * lean.y;
}

// Shifts a point, keeping its distance from the root.
vec3 plant_bend(vec3 offset, vec3 shift) {
    return normalize(offset + shift + vec3(0.0, 1e-6, 0.0)) * length(offset);
}

// A small offset would be rounded away in a sum with a far root.
vec4 plant_clip(Plant plant, vec3 offset) {
    return fyrox_cameraData.viewProjectionMatrix * vec4(plant.root, 1.0) + fyrox_cameraData.viewProjectionMatrix * vec4(offset, 0.0);
}

vec3 plant_toObserver(vec3 position) {
    return normalize((grass_observer - position) * grass_observer_is_point + grass_observer_backward);
}

vec3 plant_toLamp(int number, vec3 position) {
    vec4 lamp = grass_lamps(number);
    vec3 toLamp = lamp.xyz - position;
    float squared = dot(toLamp, toLamp) + 1e-4, strength = grass_lamp_strengths[number];
    return toLamp * (inversesqrt(squared) * strength * max(1.0 - squared / (lamp.w * lamp.w), 0.0));
}

void plant_emit(Plant plant, vec3 offset) {
    plantPosition = (plant.root - grass_eye) + offset;
    plantToObserver = plant_toObserver(plantPosition);
    vec3 toLight = grass_sun_direction * grass_sunlight + plant_toLamp(0, plantPosition) + plant_toLamp(1, plantPosition)
        + plant_toLamp(2, plantPosition) + plant_toLamp(3, plantPosition);
    float strength = length(toLight), direct = smoothstep(0.0, 0.3 * grass_daylight + 0.01, strength);
    toLight = strength > 1e-5 ? toLight / strength : plant.axes[1];
    float backlit = max(-dot(plantToObserver, toLight), 0.0);
    plantGlow = vec4(toLight, PLANT_GAIN * plantLight.x * direct * backlit * backlit * backlit);
    plantScatter = (grass_daylight - grass_sunlight) * plantLight.x * (1.0 - grass_sway_is_prop(plant.sway));
    plantLight.x *= direct;
    plantLight.w = offset.y / max(plant.height, 1e-4);
    gl_Position = plant_clip(plant, offset);
}
