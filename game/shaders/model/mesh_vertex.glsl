// A vertex of a near plant. render/models/mesh_list.rs lists the meshlets and the plants, and meshlets.rs packs
// the quads and the vertices.

layout(location = 0) in vec2 quadCorner;  // its corner, then its quad's number

// A full gust at the default wind moves the tips of a tree's and of a bush's branches by these many radii.
const vec2 BRANCH_SWAY = vec2(0.05, 0.07);

// It turns a limb and a branch about their pivots by these many radians.
const vec2 PIVOT_SWAY = vec2(0.075, 0.16);

// How far a vertex moves, in heights, as its limb turns about its base. Rates are tenths, so time wraps unseen.
vec3 plant_swing(Plant plant, vec3 code, float phase, vec2 rates, vec3 downwind, float gust) {
    vec3 arm = plant.axes * (2.0 * code * abs(code));
    vec2 angles = grass_time * rates + (phase * 6.2831853 + plant.random * 50.0) * vec2(1.0, 2.0);
    vec3 force = downwind * (gust + 0.5 * plant_sin(angles.x)) + plant.axes[1] * (0.4 * plant_sin(angles.y));
    return cross(cross(arm, force), arm) * inversesqrt(dot(arm, arm) + 1e-9);
}

// Mirrors `squished` in core/src/actor/squish.rs.
vec3 plant_squish(Plant plant, vec3 offset, float intensity, vec4 dent) {
    vec3 up = fyrox_instanceData.worldMatrix[1].xyz;
    vec2 plan = (offset * mat3(fyrox_instanceData.worldMatrix)).xz;
    intensity = max(intensity, 1.0 - distance(plan, vec2(grass_dent_x(dent), grass_dent_z(dent))) / grass_dent_radius(dent));
    float height = dot(offset, up), threshold = grass_species_squish_threshold(plant.species);
    float lowest = height > threshold ? threshold : min(height, 0.0);
    float lowered = height - intensity * grass_species_squish_strength(plant.species) * 0.5 * clamp(height, 0.0, 1.0);
    return offset + up * (max(lowered, lowest) - height);
}

void main() {
    int quad = int(quadCorner.y), shift = int(grass_meshlet_shift), number = quad >> shift;
    vec4 pair = plant_texel(grassPlants, int(grass_first_texel) + (number >> 1));
    ivec2 meshlet = ivec2((number & 1) == 0 ? pair.xy : pair.zw);
    int vertex = meshlet.y + quad - (number << shift);
    vertex += int(plant_word(plant_texel(grassMeshes, vertex), quadCorner.x));
    vec4 position = plant_texel(grassMeshes, vertex), skin = plant_texel(grassMeshes, vertex + 1);
    mat4 words = mat4(plant_texel(grassPlants, meshlet.x), plant_texel(grassPlants, meshlet.x + 1),
        plant_texel(grassPlants, meshlet.x + 2), plant_texel(grassPlants, meshlet.x + 3));

    Plant plant = plant_read(words[0], words[1], int(grass_motion_species(words[2])));
    plantFade = vec2(grass_motion_fade_from(words[2]), grass_motion_fade_to(words[2]));
    vec3 corner = position.xyz;
    float isLeaf = grass_skin_is_leaf(skin);
    meshNormal = plant.axes * vec3(grass_skin_normal_x(skin), grass_skin_normal_y(skin), grass_skin_normal_z(skin));

    // A generated plant knows its wood. On any other, what is green may be a solid crown.
    float rank = fract(dot(corner, vec3(371.7, 613.3, 479.9))), foliage = max(isLeaf, 1.0 - grass_skin_swings(skin));
    vec2 season = plant_live(plant, words[1], int(grass_motion_species(words[2])), rank, foliage);
    plantLeaves = foliage > 0.5 ? 1.02 * season.x - 0.01 - rank : 1.0;
    float isShown = float(~int(grass_dent_hidden_parts(words[3])) >> int(grass_skin_part(skin)) & 1);

    float gust, radius = grass_look_radius(words[1]), rise = max(corner.y, 0.0);
    vec3 offset = plant.axes * corner * plant.height;
    vec3 sway = plant_lean(plant, gust) * (rise * rise * plant.height);
    // Branches move by how far out they reach, each part of the crown in its own time.
    float reach = min(length(corner.xz) / radius, 1.0) * min(4.0 * rise, 1.0);
    float phase = dot(corner, vec3(3.0, 9.0, 4.0) / vec3(radius, 1.0, radius)) + plant.random * 50.0;
    gust = mix(gust, plant_gust(plant, offset), 0.5);
    vec3 downwind = plant_downwind(plant);
    vec3 wave = downwind * (gust + 0.5 * plant_sin(grass_time * 2.3 + phase)) + plant.axes[1] * (0.4 * plant_sin(grass_time * 2.9 + 1.3 * phase));
    float branchSway = plant.force * mix(BRANCH_SWAY.x, BRANCH_SWAY.y, grass_sway_is_bush(plant.sway));
    wave *= branchSway * reach * reach * radius;
    if (grass_skin_swings(skin) > 0.5) {
        vec4 swing = plant_texel(grassMeshes, vertex + 2);
        // Fruit goes with the leaves, and is not there in spring.
        if (grass_swing_is_fruit(swing) > 0.5 && (season.x < 0.6 || season.y < 0.45 && plant_texel(grassPlants, int(grass_motion_species(words[2])) + 2).x >= 0.0)) isShown = 0.0;
        vec3 limb = vec3(grass_swing_limb_x(swing), grass_swing_limb_y(swing), grass_swing_limb_z(swing));
        vec3 branch = vec3(grass_swing_branch_x(swing), grass_swing_branch_y(swing), grass_swing_branch_z(swing));
        wave = plant_swing(plant, limb, grass_swing_limb_phase(swing), vec2(1.9, 2.4), downwind, gust) * (PIVOT_SWAY.x * plant.force)
            + plant_swing(plant, branch, grass_swing_branch_phase(swing), vec2(3.1, 3.8), downwind, gust) * (PIVOT_SWAY.y * plant.force);
    }
    sway += wave * (plant.height * (0.35 + gust));
#ifdef GRASS_CLIMATE
    sway -= plant.axes[1] * ((0.06 * grass_wetness + 0.1 * plantSnow) * reach * reach * radius * plant.height * (1.0 - grass_sway_is_prop(plant.sway)));
#endif

    // Actors part a bush: its side that is nearest to them gives the most.
    vec3 push = mat3(fyrox_instanceData.worldMatrix) * vec3(grass_motion_lean_x(words[2]), 0.0, grass_motion_lean_z(words[2]));
    float nearer = -dot(offset, push) / (radius * plant.height * max(length(push), 1e-4));
    sway += (push * (1.0 + 0.6 * nearer) - plant.axes[1] * (0.4 * min(length(push), 1.5))) * (rise * plant.height);

    offset = plant_bend(offset, sway);
    float quiver = plant_sin(grass_time * 9.0 + dot(offset, vec3(5.0, 7.0, 6.0)) + plant.random * 90.0);
    float flutter = grass_sway_flutter(plant.sway) * min(plant.force, 2.0);
    offset += meshNormal * (quiver * isLeaf * flutter * min(plant.height, 2.0) * min(3.0 * rise, 1.0) * (0.3 + gust));

    plant_emit(plant, plant_squish(plant, offset, grass_motion_squish(words[2]), words[3]) * isShown);

    meshUv = vec2(position.w, grass_skin_v(skin));
    // As in model/bake.rs.
    meshOutward = vec4(plant.axes * normalize(vec3(corner.x / radius, 1.2 * corner.y + 0.1001, corner.z / radius)), isLeaf);

    float away = max(length(grass_player), 1e-3), along = dot(plantPosition, grass_player) / away;
    vec3 aside = plantPosition - grass_player * (along / away);
    meshPlayer = vec4(aside, (away - 0.5 * grass_player_radius - along) * (1.0 - grass_sway_is_prop(plant.sway)));
    meshCone = grass_player_radius * along / away;
    meshColor = vec4(grass_skin_red(skin), grass_skin_green(skin), grass_skin_blue(skin), grass_skin_roughness(skin));
    meshFlags = vec4(grass_skin_cutoff(skin), grass_skin_is_unlit(skin), grass_skin_is_gltf(skin), grass_skin_has_opacity_in_alpha(skin));
    float hasTile = min(grass_skin_tile(skin), 1.0);
    float tileNumber = (grass_species_first_tile(plant.species) + grass_skin_tile(skin) - 1.0) * hasTile;
    vec4 tile = plant_texel(grassMeshes, int(tileNumber));
#ifdef GRASS_TILED
    float columns = grass_atlas_size.x / GRASS_TILE_SIDE, row = floor((tileNumber + 0.5) / columns);
    meshTile = vec4(tileNumber - row * columns + hasTile - 1.0, row, grass_tile_wrap_u(tile), grass_tile_wrap_v(tile));
#else
    meshMaps = vec4(grass_skin_color_map(skin), grass_skin_normal_map(skin), grass_skin_roughness_map(skin), grass_skin_opacity_map(skin));
    meshCutoffs = hasTile > 0.5 ? vec4(grass_tile_at_512(tile), grass_tile_at_128(tile), grass_tile_at_32(tile), grass_tile_at_8(tile)) : vec4(1.0);
    meshDetail = grass_motion_detail(words[2]);
#endif
}
