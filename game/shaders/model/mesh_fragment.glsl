// The surface of a near plant. render/models/shader.rs defines the functions that read its maps.

in vec2 meshUv;
in vec3 meshNormal;
in vec4 meshOutward;
in vec4 meshColor;
in vec4 meshPlayer;
in float meshCone;
in vec4 meshFlags;
#ifdef GRASS_TILED
in vec4 meshTile;
#else
in vec4 meshMaps;
in vec4 meshCutoffs;
in float meshDetail;
#endif

// How much more of a leaf is cut out when it is seen edge-on, where it would be a streak.
const float EDGE_FADE = 0.8;

// A little of the leaves before a player is left, so that they do not seem to be gone.
const float PLAYER_FADE = 0.9;

// Its colour and alpha, and the cutoff that keeps its coverage in this mip. `x` and `y` are the gradients.
vec4 mesh_texel(vec2 x, vec2 y, out float cutoff) {
    // log2 of the width of a pixel, between its two axes, since most leaves are seen aslant.
    float width = 0.25 * log2(max(dot(x, x) * dot(y, y), 1e-30));
#ifdef GRASS_TILED
    float mip = clamp(width + log2(GRASS_TILE_SIDE), 0.0, 4.0), edge = exp2(ceil(mip)) * (0.5 / GRASS_TILE_SIDE);
    vec2 uv = mix(meshUv, fract(meshUv), step(0.5, meshTile.zw));
    uv = mix(uv, 1.0 - abs(fract(0.5 * meshUv) * 2.0 - 1.0), step(1.5, meshTile.zw));
    vec4 texel = textureLod(grassTiles, (meshTile.xy + clamp(uv, edge, 1.0 - edge)) * (GRASS_TILE_SIDE / grass_atlas_size), mip);
    cutoff = meshFlags.x > 0.0 ? 0.5 : 0.0;
    return meshTile.x < -0.5 ? vec4(1.0) : texel;
#else
    // A mip of under 8 texels a side cannot keep a coverage.
    float sharpening = meshFlags.x > 0.0 ? exp2(min(-3.0 - width, 0.0)) : 1.0;
    x *= sharpening;
    y *= sharpening;
    vec4 texel = plant_colorMap(meshMaps.x, meshUv, x, y);
#ifdef GRASS_OPACITY_MAPS
    vec4 opacity = plant_opacityMap(meshMaps.w, meshUv, x, y);
    texel.a = mix(texel.a, mix(opacity.r, opacity.a, meshFlags.w), min(meshMaps.w, 1.0));
#endif
    vec4 shares = max(1.0 - abs(min(0.5 * (width + 9.0), 3.0) - vec4(0.0, 1.0, 2.0, 3.0)), 0.0);
    cutoff = meshFlags.x * (1.0 + dot(meshCutoffs - 1.0, shares));
    return texel;
#endif
}

PlantSurface plant_surface() {
    // A little sharper than the usual mip.
    vec2 uvX = 0.7 * dFdx(meshUv), uvY = 0.7 * dFdy(meshUv);
    vec3 alongX = dFdx(plantPosition), alongY = dFdy(plantPosition);
    float outside = dot(meshPlayer.xyz, meshPlayer.xyz) / (meshCone * meshCone + 1e-6);
    plant_fade(PLAYER_FADE * grass_player_strength * plant_ramp(1.8, 0.9, outside) * plant_ramp(0.0, 0.4, meshPlayer.w));
    float cutoff;
    vec4 texel = mesh_texel(uvX, uvY, cutoff);
    vec3 face = cross(alongX, alongY);
    float facing = dot(face, plantToObserver) * inversesqrt(max(dot(face, face), 1e-36));
    float edgeOn = EDGE_FADE * (1.0 - grass_is_shadow) * meshOutward.w * plant_ramp(0.27, 0.08, abs(facing));
    vec3 color = texel.rgb * meshColor.rgb;
    float leaf = meshOutward.w;
    if (plantLeaves < 0.0 && (leaf > 0.5 || color.r < 0.8 * color.g)) {
        // A stalk, as in a picture of a sprig. It is widened toward a pixel, and has shoots where those would show.
        vec2 card = fract(meshUv);
        float pixel = length(vec2(uvX.x, uvY.x));
        float across = abs(card.x - 0.5), along = card.y + 1.5 * across + 0.17 * step(0.5, card.x) + 0.02 * sin(25.0 * across);
        bool isShoot = pixel < 0.04 && fract(3.0 * along) < max(0.06, 6.0 * pixel) && across < 0.4 * along && along < 1.0;
        if (across > clamp(0.6 * pixel, 0.006, 0.04) && !isShoot) discard;
        plantTwig = 1.0;
        color = PLANT_TWIG_COLOR;
        leaf = PLANT_TWIG_TRANSLUCENCY;
    } else if (cutoff > 0.0 && texel.a < min(cutoff + edgeOn, 0.99)) {
        // Opaque texels and materials are never discarded.
        discard;
    }

    vec3 normal = meshNormal + plantToObserver * 1e-4;
    float side = dot(face, normal) * facing < 0.0 && meshFlags.y < 0.5 ? -1.0 : 1.0;
    float roughness = meshColor.a;
#ifndef GRASS_TILED
    vec2 rough = plant_roughnessMap(meshMaps.z, meshUv, uvX, uvY).rg;
    roughness *= mix(1.0, mix(rough.r, rough.g, meshFlags.z), meshDetail);
#endif
#ifdef GRASS_NORMAL_MAPS
    // The cotangent frame of Schueler, Followup: Normal Mapping Without Precomputed Tangents, 2013. A map's
    // green points against V.
    vec3 first = cross(alongY, normal), second = cross(normal, alongX);
    vec3 tangent = first * uvX.x + second * uvY.x, bitangent = first * uvX.y + second * uvY.y;
    float scale = sign(dot(face, normal)) * inversesqrt(max(max(dot(tangent, tangent), dot(bitangent, bitangent)), 1e-30));
    vec2 bump = (plant_normalMap(meshMaps.y, meshUv, uvX, uvY).xy * 2.0 - 1.0) * meshDetail;
    normal = (tangent * bump.x - bitangent * bump.y) * scale + normal * sqrt(max(1.0 - dot(bump, bump), 0.05));
#endif
    // Leaves turn outward, so that a crown is lit as one soft body.
    normal = mix(normal * side, meshOutward.xyz, GRASS_ROUNDING * meshOutward.w);
    return PlantSurface(plantPosition, color, normal, max(roughness, plantLight.y), leaf, 0.0);
}
