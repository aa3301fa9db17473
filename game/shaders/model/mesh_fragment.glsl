// The surface of a near plant. render/models/shader.rs defines the functions that read its maps.

in vec2 meshUv;
in vec3 meshNormal;
in vec4 meshOutward;
in vec4 meshColor;
in vec4 meshMaps;
in vec4 meshFlags;

PlantSurface plant_surface() {
    // A little sharper than the usual mip, since most leaves are seen aslant.
    vec2 uvX = 0.7 * dFdx(meshUv), uvY = 0.7 * dFdy(meshUv);
    vec3 alongX = dFdx(plantPosition), alongY = dFdy(plantPosition);
    plant_fade();
    vec4 texel = plant_colorMap(meshMaps.x, meshUv, uvX, uvY);
#ifdef GRASS_OPACITY_MAPS
    vec4 opacity = plant_opacityMap(meshMaps.w, meshUv, uvX, uvY);
    texel.a = mix(texel.a, mix(opacity.r, opacity.a, meshFlags.w), min(meshMaps.w, 1.0));
#endif
    // Mipmaps average thin stems away, so the alpha cutoff falls with the mip level.
    float mip = log2(max(max(length(uvX), length(uvY)) * 256.0, 1.0));
    vec3 face = cross(alongX, alongY);
    float facing = dot(face, plant_toObserver(plantPosition)) / max(length(face), 1e-20);
    float edgeOn = grass_edge_fade * meshOutward.w * (1.0 - smoothstep(0.05, 0.3, abs(facing)));
    // Opaque texels and materials are never discarded.
    if (meshFlags.x > 0.0 && texel.a < min(meshFlags.x * (1.0 - 0.09 * min(mip, 5.0)) + edgeOn, 0.99)) discard;

    vec3 normal = normalize(meshNormal + face * 1e-9);
    float side = dot(face, normal) * facing < 0.0 && meshFlags.z < 0.5 ? -1.0 : 1.0;
#ifdef GRASS_NORMAL_MAPS
    // The cotangent frame of Schueler, Followup: Normal Mapping Without Precomputed Tangents, 2013. A map's
    // green points against V.
    vec3 first = cross(alongY, normal), second = cross(normal, alongX);
    vec3 tangent = first * uvX.x + second * uvY.x, bitangent = first * uvX.y + second * uvY.y;
    float scale = sign(dot(face, normal)) * inversesqrt(max(max(dot(tangent, tangent), dot(bitangent, bitangent)), 1e-30));
    vec2 bump = plant_normalMap(meshMaps.y, meshUv, uvX, uvY).xy * 2.0 - 1.0;
    normal = (tangent * bump.x - bitangent * bump.y) * scale + normal * sqrt(max(1.0 - dot(bump, bump), 0.05));
#endif
    // Leaves turn outward, so that a crown is lit as one soft body.
    normal = mix(normalize(normal) * side, normalize(meshOutward.xyz + vec3(0.0, 1e-4, 0.0)), GRASS_ROUNDING * meshOutward.w);
    vec2 rough = plant_roughnessMap(meshMaps.z, meshUv, uvX, uvY).rg;
    float roughness = max(meshColor.a * mix(rough.r, rough.g, meshFlags.y), grass_least_roughness);
    return PlantSurface(plantPosition, texel.rgb * meshColor.rgb, normalize(normal), roughness, meshOutward.w, 0.0);
}
