// A vertex of a near plant. render/models/near.rs lists the meshlets and the plants, and meshlets.rs packs the
// quads and the vertices.

layout(location = 0) in vec2 quadCorner;  // its corner, then its quad's number

out vec2 meshUv;
out vec3 meshNormal;
out vec4 meshOutward;
out vec4 meshColor;
// The slots of its colour, normal, roughness and opacity maps.
out vec4 meshMaps;
// The alpha cutoff, and whether roughness is in green, it is unlit, and opacity is in alpha.
out vec4 meshFlags;

// Mirrors `squished` in core/src/actor/squish.rs.
vec3 plant_squish(vec3 offset, float intensity, vec4 dent) {
    vec3 up = fyrox_instanceData.worldMatrix[1].xyz;
    vec2 plan = (offset * mat3(fyrox_instanceData.worldMatrix)).xz;
    intensity = max(intensity, 1.0 - distance(plan, vec2(grass_dent_x(dent), grass_dent_z(dent))) / grass_dent_radius(dent));
    float height = dot(offset, up);
    float lowest = height > grass_squish_threshold ? grass_squish_threshold : min(height, 0.0);
    return offset + up * (max(height - intensity * grass_squish_strength * 0.5 * clamp(height, 0.0, 1.0), lowest) - height);
}

void main() {
    int quad = int(quadCorner.y), shift = int(grass_meshlet_shift), number = quad >> shift;
    vec4 pair = plant_texel(grassPlants, int(grass_first_texel) + (number >> 1));
    ivec2 meshlet = ivec2((number & 1) == 0 ? pair.xy : pair.zw);
    vec4 corners = plant_texel(grassMeshes, meshlet.y + quad - (number << shift));
    int vertex = int(dot(corners, vec4(equal(vec4(quadCorner.x), vec4(0.0, 1.0, 2.0, 3.0)))));
    vec4 position = plant_texel(grassMeshes, vertex), skin = plant_texel(grassMeshes, vertex + 1);
    mat4 words = mat4(plant_texel(grassPlants, meshlet.x), plant_texel(grassPlants, meshlet.x + 1),
        plant_texel(grassPlants, meshlet.x + 2), plant_texel(grassPlants, meshlet.x + 3));

    Plant plant = plant_read(words[0], words[1]);
    plantFade = vec2(grass_motion_fade_from(words[2]), grass_motion_fade_to(words[2]));
    vec3 corner = position.xyz;
    float isLeaf = grass_skin_is_leaf(skin);
    meshNormal = plant.axes * vec3(grass_skin_normal_x(skin), grass_skin_normal_y(skin), grass_skin_normal_z(skin));

    float gust, radius = grass_look_radius(words[1]), rise = max(corner.y, 0.0);
    vec3 offset = plant.axes * corner * plant.height;
    vec3 sway = plant_lean(plant, gust) * (rise * rise * plant.height);
    // Branches move by how far out they reach, each part of the crown in its own time.
    float reach = min(length(corner.xz) / radius, 1.0) * min(4.0 * rise, 1.0);
    float phase = dot(corner, vec3(3.0, 9.0, 4.0) / vec3(radius, 1.0, radius)) + plant.random * 50.0;
    gust = mix(gust, plant_gust(plant.root + offset), 0.5);
    vec3 downwind = plant_downwind(plant);
    vec3 wave = downwind * (gust + 0.5 * plant_sin(grass_time * 2.3 + phase)) + plant.axes[1] * (0.4 * plant_sin(grass_time * 2.9 + 1.3 * phase));
        sway += wave * (grass_branch_sway * reach * reach * radius * plant.height * (0.35 + gust));

    // Actors part a bush: its side that is nearest to them gives the most.
    vec3 push = mat3(fyrox_instanceData.worldMatrix) * vec3(grass_motion_lean_x(words[2]), 0.0, grass_motion_lean_z(words[2]));
    float nearer = -dot(offset, push) / (radius * plant.height * max(length(push), 1e-4));
        sway += (push * (1.0 + 0.6 * nearer) - plant.axes[1] * (0.4 * min(length(push), 1.5))) * (rise * plant.height);

    offset = plant_bend(offset, sway);
    float quiver = plant_sin(grass_time * 9.0 + dot(offset, vec3(5.0, 7.0, 6.0)) + plant.random * 90.0);
    offset += meshNormal * (quiver * isLeaf * grass_flutter * min(plant.height, 2.0) * min(3.0 * rise, 1.0) * (0.3 + gust));
    
    float isShown = float(~int(grass_dent_hidden_parts(words[3])) >> int(grass_skin_part(skin)) & 1);
    plant_emit(plant.root + plant_squish(offset, grass_motion_squish(words[2]), words[3]) * isShown);

    meshUv = vec2(position.w, grass_skin_v(skin));
    // As in model/bake.rs.
    meshOutward = vec4(plant.axes * vec3(corner.x / radius, 1.2 * corner.y + 0.1, corner.z / radius), isLeaf);
    meshColor = vec4(grass_skin_red(skin), grass_skin_green(skin), grass_skin_blue(skin), grass_skin_roughness(skin));
    meshMaps = vec4(grass_skin_color_map(skin), grass_skin_normal_map(skin), grass_skin_roughness_map(skin), grass_skin_opacity_map(skin));
    meshFlags = vec4(grass_skin_cutoff(skin), grass_skin_is_gltf(skin), grass_skin_is_unlit(skin), grass_skin_has_opacity_in_alpha(skin));
}
