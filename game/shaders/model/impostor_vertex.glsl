// A vertex of an impostor's billboard, and the atlas frames (model/bake.rs) that it shows.

layout(location = 0) in vec2 quadCorner;  // its corner, then its plant's number

out vec2 impostorUv;
// The first azimuth and elevation, and how far toward the next of each.
out vec4 impostorFrames;
// The corner of its variant's block, in frames; and the depth that it spans, in metres.
out vec3 impostorBlock;
out vec3 impostorRight;
out vec3 impostorToward;

void main() {
        int address = int(grass_first_texel) + 2 * int(quadCorner.y);
    vec2 corner = vec2(int(quadCorner.x) & 1, int(quadCorner.x) >> 1);
    vec4 look = plant_texel(grassPlants, address + 1);
    Plant plant = plant_read(plant_texel(grassPlants, address), look);
    vec3 centre = plant.root + plant.axes[1] * (0.5 * plant.height);

    // Mirrors render/models/detail.rs: thinned plants fade, and the rest widen to compensate.
    float apparent = max(distance(grass_eye, plant.root) * grass_apparent_scale + grass_apparent_offset, 1e-3);
    float missing = max(2.0 * log2(apparent / grass_thinning_distance), 0.0) * grass_look_is_scattered(look);
    float presence = clamp((-missing - grass_look_share(look)) / GRASS_THINNING_BAND + 1.0, 0.0, 1.0);
    presence *= clamp(10.0 - 10.0 * apparent / grass_view_distance, 0.0, 1.0);
    float beyond = apparent / max(plant.height * grass_mesh_distance, 1e-6);
    plantFade = vec2(0.0, presence * clamp((beyond - 1.0) / GRASS_FADE_BAND + 1.0, 0.0, 1.0));

    vec3 toward = normalize((grass_observer - centre) * grass_observer_is_point + grass_observer_backward + plant.axes[2] * 1e-4);
    vec3 own = toward * plant.axes;
    vec2 level = normalize(own.xz + vec2(0.0, 1e-5));
    float rise = clamp(own.y, 0.0, 1.0), radius = grass_look_radius(look);
    vec2 frames = vec2(fract(atan(level.x, level.y) * 0.15915494) * GRASS_AZIMUTHS, min(rise, 0.9999) * (GRASS_ELEVATIONS - 1.0));
        // Blending two frames blurs them, so each is shown alone for a while. A far plant turns slowly as the
    // camera moves, so a narrower blend takes as long to cross.
    float blend = 0.35 * clamp(1.0 / beyond, 0.2, 1.0);
    vec2 first = floor(frames + 0.5 - blend);
    impostorFrames = vec4(first, smoothstep(0.5 - blend, 0.5 + blend, frames - first));
    impostorToward = toward;
    impostorRight = plant.axes * vec3(level.y, 0.0, -level.x);

    float variant = grass_look_variant(look), row = floor((variant + 0.5) / grass_atlas_blocks.x);
    vec2 block = vec2(variant - row * grass_atlas_blocks.x, row) * vec2(GRASS_AZIMUTHS, GRASS_ELEVATIONS);
    impostorBlock = vec3(block, 2.0 * length(vec2(radius, 0.5)) * GRASS_FRAME_MARGIN * plant.height);
        impostorUv = corner;
#ifndef GRASS_DEEP
    // Seen from above, the quad's foot would dip under the ground, so its depth is that of a nearer plane.
    float forward = radius * length(own.xz) * min(0.3 + 2.0 * rise, 1.0) * plant.height;
#endif

    radius *= min(exp2(0.5 * missing), GRASS_MAX_WIDENING);
    vec2 side = (corner * 2.0 - 1.0) * vec2(radius, 0.5 * length(own.xz) + radius * abs(own.y)) * GRASS_FRAME_MARGIN;
    vec3 offset = impostorRight * side.x + cross(toward, impostorRight) * side.y + plant.axes[1] * 0.5;
    float gust;
    offset += plant_lean(plant, gust) * (0.8 * clamp(dot(offset, plant.axes[1]), 0.0, 1.0));
    plant_emit(plant.root + offset * (plantFade.y > 0.0 ? plant.height : 0.0));
#ifndef GRASS_DEEP
    vec4 nearer = fyrox_cameraData.viewProjectionMatrix * vec4(plantPosition + toward * forward, 1.0);
    gl_Position.z = nearer.z / max(nearer.w, 1e-6) * gl_Position.w;
#endif
}
