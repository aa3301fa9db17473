// A vertex of an impostor's billboard, and the atlas frames (model/bake.rs) that it shows.

layout(location = 0) in vec2 quadCorner;  // its corner, then its plant's number

// The nearest frame, then those of the next azimuth, the next elevation, and both. Each is its corner in the
// atlas, in frames, and the point within it.
out vec4 impostorFrame0;
out vec4 impostorFrame1;
out vec4 impostorFrame2;
out vec4 impostorFrame3;
// The sides of the frames of both elevations, which are negative if mirrored, and log2 of those.
out vec4 impostorSides;
// The shares of the next azimuth and elevation, and the depth that a frame spans, in metres.
out vec3 impostorBlend;
out vec3 impostorRight;
out vec3 impostorUp;

// Seen straight from below, a crown is this much darker than the top that its frames show.
const float UNDERSIDE_SHADE = 0.3;

// The variance of a crown across its stem, per squared radius, where that along the stem is the centroid's squared
// height.
const float DISC_WEIGHT = 0.5;

// Two frames of one elevation, for a point from the middle of the plant. From below, a plant has the outline
// that it has from the opposite side above. `levels` are the sines and cosines of `azimuths`.
float impostor_frames(float row, vec2 azimuths, vec4 levels, vec3 point, float radius, vec4 strips, float variant, out vec4 near, out vec4 next) {
    float mirror = row < -0.5 ? -1.0 : 1.0, code = plant_word(strips, abs(row));
    float strip = floor(0.25 * code + 0.1), side = GRASS_ROUGH_SIDE * exp2(code - 4.0 * strip);
    float columns = floor(grass_atlas_size.x / (GRASS_AZIMUTHS * side) + 0.5), top = floor((strip + variant + 0.5) / columns);
    vec2 lefts = (strip + variant - top * columns) * GRASS_AZIMUTHS + floor(mod(azimuths + 0.25 * GRASS_AZIMUTHS * (1.0 - mirror) + 0.5, GRASS_AZIMUTHS));
    float rise = abs(row) / (GRASS_ELEVATIONS - 1.0), run = sqrt(max(1.0 - rise * rise, 0.0));
    vec2 across = (point.x * levels.zw - point.z * levels.xy) * mirror / radius;
    vec2 along = (point.y * run - (point.x * levels.xy + point.z * levels.zw) * (mirror * rise)) / (0.5 * run + radius * rise);
    vec4 within = vec4(across, along) * (0.5 / GRASS_FRAME_MARGIN) + 0.5;
    near = vec4(lefts.x, top, within.xz);
    next = vec4(lefts.y, top, within.yw);
    return side * mirror;
}

// The support function of a stack of cylinders, from its middle, for a direction with these parts along the stem and across it.
float impostor_reach(vec4 outline, float radius, float along, float across) {
    const vec4 BANDS = vec4(0.5, 1.5, 2.5, 3.5) / 8.0;
    vec4 low = vec4(grass_outline_reach_3(outline), grass_outline_reach_2(outline), grass_outline_reach_1(outline), grass_outline_reach_0(outline));
    vec4 high = vec4(grass_outline_reach_4(outline), grass_outline_reach_5(outline), grass_outline_reach_6(outline), grass_outline_reach_7(outline));
    vec4 reach = max(low * (radius * across) - BANDS * along, high * (radius * across) + BANDS * along);
    return max(max(reach.x, reach.y), max(reach.z, reach.w)) + abs(along) * (0.5 / 8.0 + 0.01);
}

void main() {
    int address = int(grass_first_texel) + 2 * int(quadCorner.y);
    vec2 corner = vec2(int(quadCorner.x) & 1, int(quadCorner.x) >> 1);
    vec4 look = plant_texel(grassPlants, address + 1);
    int species = int(grass_look_species(look)) * GRASS_TEXELS_PER_SPECIES;
    Plant plant = plant_read(plant_texel(grassPlants, address), look, species);
    vec4 range = plant_texel(grassPlants, species + GRASS_TEXELS_PER_SPECIES - 2);
    vec4 strips = plant_texel(grassPlants, species + GRASS_TEXELS_PER_SPECIES - 1);
    float variant = grass_look_variant(look);
    int shapes = int(grass_range_variants(range) + 2.0 * variant);
    vec4 shape = plant_texel(grassPlants, shapes), outline = plant_texel(grassPlants, shapes + 1);
    float radius = shape.w;
    plantLeaves = plant_live(plant, look, species, 0.5, 1.0).x;

    // Mirrors render/models/detail.rs: thinned plants fade, and the rest widen to compensate.
    float apparent = max(distance(grass_eye, plant.root) * grass_apparent_scale + grass_apparent_offset, 1e-3);
    float missing = max(2.0 * log2(apparent / grass_range_thinning_distance(range)), 0.0) * grass_look_is_scattered(look);
    float presence = clamp((-missing - grass_look_share(look)) / GRASS_THINNING_BAND + 1.0, 0.0, 1.0);
    presence *= clamp(10.0 - 10.0 * apparent / grass_range_view_distance(range), 0.0, 1.0);
    float beyond = apparent / max(plant.height * grass_range_mesh_distance(range), 1e-6);
    #ifdef GRASS_CASTER
    plantFade = vec2(0.0, presence * grass_look_casts(look));
#else
    plantFade = vec2(0.0, presence * clamp((beyond - 1.0) / GRASS_FADE_BAND + 1.0, 0.0, 1.0));
#endif

    vec3 middle = plant.root - grass_eye + plant.axes[1] * (0.5 * plant.height);
    vec3 toward = plant_toObserver(middle);
    // From here on, in the plant's own space and heights.
    vec3 own = toward * plant.axes, centre = shape.xyz - vec3(0.0, 0.5, 0.0);
    vec2 level = normalize(own.xz + vec2(0.0, 1e-5));
    vec3 right = vec3(level.y, 0.0, -level.x), up = cross(own, right);
    float run = length(own.xz), rise = abs(own.y);
    // A trapezoid round the plant has fewer empty pixels to discard than a rectangle.
    float signs = corner.y * 2.0 - 1.0, taper = grass_outline_taper(outline) * run * run * run;
    vec2 side = vec2(0.0, signs * impostor_reach(outline, radius, signs * run, rise));
    side.x = max(impostor_reach(outline, radius, taper * run, length(vec2(1.0, taper * rise))) - taper * side.y, 0.0) * (corner.x * 2.0 - 1.0);

    // Frames are projected onto a plane through the centroid, and from the side through the root too, so that
    // they agree on a plant that leans. It is the least-squares plane of a stem and a disc, so that of a squat
    // plant is nearly level.
    vec2 spine = vec2(dot(shape.xyz, up), dot(shape.xyz, own));
    float disc = DISC_WEIGHT * radius * radius;
    float slope = (spine.x * spine.y - disc * run * own.y) / (spine.x * spine.x + max(disc, 0.15) * rise * rise + 0.01) * min(1.5 * run, 1.0);
    float depth = dot(centre, own) + slope * (side.y - dot(centre, up));
    vec3 point = right * side.x + up * side.y + own * depth;
    vec2 frames = vec2(atan(level.x, level.y) * 0.15915494 * GRASS_AZIMUTHS, clamp(own.y, -0.9999, 0.9999) * (GRASS_ELEVATIONS - 1.0));
    vec2 near = floor(frames + 0.5), next = near + step(near, frames) * 2.0 - 1.0;
    // Blending two frames blurs them, so each is shown alone for a while. A far plant turns slowly as the
    // camera moves, so a narrower blend takes as long to cross.
    float blend = 0.35 * clamp(1.0 / beyond, 0.2, 1.0);
    vec2 azimuths = vec2(near.x, next.x), angles = azimuths * (6.2831853 / GRASS_AZIMUTHS);
    vec4 levels = vec4(plant_sin(angles.x), plant_sin(angles.y), plant_sin(angles.x + 1.5707963), plant_sin(angles.y + 1.5707963));
    vec2 sides = vec2(impostor_frames(near.y, azimuths, levels, point, radius, strips, variant, impostorFrame0, impostorFrame1),
        impostor_frames(next.y, azimuths, levels, point, radius, strips, variant, impostorFrame2, impostorFrame3));
    impostorSides = vec4(sides, log2(abs(sides)));
    float span = 2.0 * length(vec2(radius, 0.5)) * GRASS_FRAME_MARGIN;
    impostorBlend = vec3(smoothstep(0.5 - blend, 0.5 + blend, abs(frames - near)), span * plant.height);
    // Normals lie in the axes of the frames that they are read from, and not in the viewer's.
#ifdef GRASS_DEEP
    vec2 shares = impostorBlend.xy;
#else
    vec2 shares = vec2(0.0);
#endif
    vec2 heading = normalize(mix(levels.xz, levels.yw, shares.x));
    float pitch = mix(near.y, next.y, shares.y) / (GRASS_ELEVATIONS - 1.0);
    impostorUp = plant.axes * vec3(-pitch * heading.x, sqrt(max(1.0 - pitch * pitch, 0.0)), -pitch * heading.y);
    impostorRight = plant.axes * vec3(heading.y, 0.0, -heading.x);
    plantShade *= 1.0 - UNDERSIDE_SHADE * max(-own.y, 0.0);

    float widening = min(exp2(0.5 * missing), GRASS_MAX_WIDENING);
    side *= vec2(widening, (0.5 * run + widening * radius * rise) / (0.5 * run + radius * rise));
    vec3 offset = right * side.x + up * side.y + vec3(0.0, 0.5, 0.0);
    float gust;
    offset = plant.axes * offset + plant_lean(plant, gust) * (0.8 * clamp(offset.y, 0.0, 1.0));
    offset *= plantFade.y > 0.0 ? plant.height : 0.0;
    #ifdef GRASS_CASTER
    // A shadow starts at the plane through the centroid, so the half of a crown that faces the sun is lit.
    plant_emit(plant, offset + toward * (depth * plant.height));
#else
    plant_emit(plant, offset);
#endif
// From above, the quad lies at half of the plant's height, but shows its top.
    plantLight.w += 0.4 * max(toward.y, 0.0);
#if !defined(GRASS_DEEP) && !defined(GRASS_CASTER)
    // Seen from above, the quad's foot would dip under the ground, so its depth is that of a nearer plane.
    vec4 nearer = plant_clip(plant, offset + toward * (radius * run * min(0.3 + 2.0 * rise, 1.0) * plant.height));
    gl_Position.z = nearer.z / max(nearer.w, 1e-6) * gl_Position.w;
#endif
}
