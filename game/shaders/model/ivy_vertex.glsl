// A vertex of ivy: see IvyVertex in core/src/generator/ivy.rs.

layout(location = 0) in vec3 ivyBase;
layout(location = 1) in vec2 ivyUv;
layout(location = 2) in vec3 ivyNormal;
layout(location = 3) in vec4 ivyOffset;  // and its rank
layout(location = 4) in vec4 ivyOutward;  // and its slack
layout(location = 5) in vec3 ivyColor;

// A full gust at the default wind lifts a leaf's tip by this share of its length, and swings a vine by this share of
// its slack.
const vec2 IVY_SWAY = vec2(0.22, 0.09);

void main() {
    mat3 axes = mat3(fyrox_instanceData.worldMatrix);
    Plant plant = Plant((fyrox_instanceData.worldMatrix * vec4(ivyBase, 1.0)).xyz, axes, 1.0, 0.0, vec4(0.0), vec4(0.0), min(grass_wind_force, 3.0));
    float isLeaf = step(0.0, ivyOffset.w), gust = plant_gust(plant, vec3(0.0));

    // The last leaves shrink away, and the rest widen to cover as much.
    float lengths = (grass_apparent_scale * distance(grass_eye, plant.root) + grass_apparent_offset) / grass_leaf_size;
    float share = max(GRASS_IVY_DISTANCE * GRASS_IVY_DISTANCE / (lengths * lengths + 1e-4), GRASS_IVY_MIN_SHARE);
    float leafScale = clamp((1.25 * share - ivyOffset.w) / (0.25 * share), 0.0, 1.0) * inversesqrt(min(share, 1.0));
    float scale = mix(clamp(4.0 - 2.0 * lengths / GRASS_IVY_DISTANCE, 0.0, 1.0), leafScale, isLeaf);
    vec3 outward = axes * ivyOutward.xyz, offset = axes * ivyOffset.xyz * scale;
    meshNormal = axes * ivyNormal;

    // Wind lifts leaves and vines away from their wall, and never presses them into it.
    float flutter = 0.5 + 0.5 * plant_sin(grass_time * 7.0 + ivyOffset.w * 300.0);
    offset += meshNormal * (isLeaf * (1.0 - ivyUv.y) * flutter * IVY_SWAY.x * grass_leaf_size * scale * plant.force * (0.25 + gust));
    vec3 swing = plant_downwind(plant) * (gust + 0.5 * plant_sin(grass_time * 2.1 + dot(ivyBase, vec3(2.3, 1.1, 1.7))));
    offset += (swing - outward * min(dot(swing, outward), 0.0)) * (IVY_SWAY.y * min(ivyOutward.w, 3.0) * plant.force * (0.35 + gust));

    plantPetals = vec4(0.0);
    plantFade = vec2(0.0, 1.0);
    plantShade = vec3(1.0 - GRASS_WET_DARKENING * grass_wetness);
    plantLeaves = 1.0;
    plantSnow = grass_snowAt(grass_altitude(plant.root));
    plantTint = vec4(0.0);
    plantLight = vec4(0.1 + 0.3 * min(ivyOutward.w, 1.0), 0.0, 0.0, 0.0);
    plant_emit(plant, offset);

    meshUv = ivyUv;
    meshOutward = vec4(outward, isLeaf);
    meshPlayer = vec4(0.0);
    meshCone = 0.0;
    meshColor = vec4(ivyColor, mix(0.95, 0.55, isLeaf));
    meshFlags = vec4(0.5 * isLeaf, 0.0, 0.0, 0.0);
    meshMaps = vec4(isLeaf, isLeaf, 0.0, 0.0);
    meshCutoffs = vec4(1.0);
    meshDetail = 1.0;
}
