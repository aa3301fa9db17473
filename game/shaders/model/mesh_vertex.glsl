// A vertex of a near plant, packed by render/models/batch.rs. Instance data comes as bone matrices or, for a
// few plants, after the uniforms.

// render/models/batch.rs packs these.
layout(location = 0) in vec4 cornerPosition;  // then its plant's number
layout(location = 1) in vec2 cornerUv;
layout(location = 2) in vec4 cornerNormal;    // then whether it is a leaf
layout(location = 3) in vec4 cornerColor;     // then its roughness
layout(location = 4) in vec4 cornerMaps;      // four slots in two bytes, the alpha cutoff, then three flags and its part

out vec2 meshUv;
out vec3 meshNormal;
out vec4 meshOutward;
out vec4 meshColor;
// The slots of its colour, normal, roughness and opacity maps.
flat out vec4 meshMaps;
// The alpha cutoff, and whether roughness is in green, it is unlit, and opacity is in alpha.
flat out vec4 meshFlags;

// Mirrors `squished` in core/src/actor/squish.rs.
vec3 plant_squish(vec3 offset, float intensity, vec4 dent) {
    vec3 up = fyrox_instanceData.worldMatrix[1].xyz;
    vec2 plan = (offset * mat3(fyrox_instanceData.worldMatrix)).xz;
    intensity = max(intensity, 1.0 - distance(plan, vec2(grass_dent_x(dent), grass_dent_z(dent))) / grass_dent_radius(dent));
    float height = dot(offset, up);
    float lowest = height > grass_squish_threshold ? grass_squish_threshold : min(height, 0.0);
    return offset + up * (max(height - intensity * grass_squish_strength * 0.5 * clamp(height, 0.0, 1.0), lowest) - height);
}

mat4 plant_words(int number) {
    if (fyrox_instanceData.useSkeletalAnimation) return fyrox_boneMatrices.matrices[number];
    mat4 words;
    for (int i = 0; i < 4; ++i) words[i] = fyrox_instanceData.blendShapesWeights[GRASS_FIRST_PLANT_WEIGHT + 4 * number + i];
    return words;
}

void main() {
    mat4 words = plant_words(int(cornerPosition.w));
    Plant plant = plant_read(words[0], words[1]);
    plantFade = vec2(grass_motion_fade_from(words[2]), grass_motion_fade_to(words[2]));
    vec3 corner = (cornerPosition.xyz / 32767.0 - 1.0) * grass_mesh_extent;
    meshNormal = plant.axes * (cornerNormal.xyz / 127.0 - 1.0);

    float gust, radius = grass_look_radius(words[1]), rise = max(corner.y, 0.0);
    vec3 offset = plant.axes * corner * plant.height;
    vec3 shift = plant_lean(plant, gust) * (rise * rise * plant.height);
    // Branches move by how far out they reach, each part of the crown in its own time.
    float reach = min(length(corner.xz) / radius, 1.0) * min(4.0 * rise, 1.0);
    float phase = dot(corner, vec3(3.0, 9.0, 4.0) / vec3(radius, 1.0, radius)) + plant.random * 50.0;
    gust = mix(gust, plant_gust(plant.root + offset), 0.5);
    vec3 downwind = plant_downwind(plant);
    vec3 wave = downwind * (gust + 0.5 * plant_sin(grass_time * 2.3 + phase)) + plant.axes[1] * (0.4 * plant_sin(grass_time * 2.9 + 1.3 * phase));
    shift += wave * (grass_branch_sway * reach * reach * radius * plant.height * (0.35 + gust));

    // Actors part a bush: its side that is nearest to them gives the most.
    vec3 push = mat3(fyrox_instanceData.worldMatrix) * vec3(grass_motion_lean_x(words[2]), 0.0, grass_motion_lean_z(words[2]));
    float nearer = -dot(offset, push) / (radius * plant.height * max(length(push), 1e-4));
    shift += (push * (1.0 + 0.6 * nearer) - plant.axes[1] * (0.4 * min(length(push), 1.5))) * (rise * plant.height);

    offset = plant_bend(offset, shift);
    float quiver = plant_sin(grass_time * 9.0 + dot(offset, vec3(5.0, 7.0, 6.0)) + plant.random * 90.0);
    offset += meshNormal * (quiver * cornerNormal.w * grass_flutter * min(plant.height, 2.0) * min(3.0 * rise, 1.0) * (0.3 + gust));
    ivec4 maps = ivec4(cornerMaps);
    float isShown = float(~int(grass_dent_hidden_parts(words[3])) >> (maps.w >> 3) & 1);
    plant_emit(plant.root + plant_squish(offset, grass_motion_squish(words[2]), words[3]) * isShown);

    meshUv = cornerUv;
    // As in model/bake.rs.
    meshOutward = vec4(plant.axes * vec3(corner.x / radius, 1.2 * corner.y + 0.1, corner.z / radius), cornerNormal.w);
    meshColor = cornerColor / 255.0;
    meshMaps = vec4(maps.x & 15, maps.x >> 4, maps.y & 15, maps.y >> 4);
    meshFlags = vec4(cornerMaps.z / 255.0, maps.w & 1, maps.w >> 1 & 1, maps.w >> 2 & 1);
}
