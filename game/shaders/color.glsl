// A vertex's colour and roughness.

vec3 grass_debugColor(GrassBlade blade, GrassWind wind, vec3 push) {
    if (grass_debug_view < 0.5) return vec3(wind.gust);
    vec3 color = grass_debug_tint;
    if (grass_debug_view > 2.5) {
        color = mix(vec3(0.35), vec3(1.0, 0.0, 0.0), min(length(blade.trample), 1.0));
        color = mix(color, vec3(1.0, 1.0, 0.0), min(length(push), 1.0));
        color = mix(mix(color, vec3(0.0, 1.0, 0.0), blade.squish), vec3(0.0, 0.2, 1.0), 1.0 - blade.uncut);
    } else if (grass_debug_view > 1.5 && blade.grass_missing > 0.0) {
        color *= 0.5 + 0.5 * cos(mod(floor(blade.grass_missing) * 1.1 - vec3(0.0, 2.1, 4.2) + 3.1415927, 6.2831853) - 3.1415927);
    }
    return color * (0.7 + 0.3 * blade.weight);
}

// 1 near the camera. Far off, a wide blade stands for many, so it takes their average colour.
float grass_near(GrassBlade blade) {
    return clamp(grass_full_distance / blade.grass_apparent, 0.12, 1.0);
}

// The height up the plant whose colour this vertex has. From above, more of their feet would show.
float grass_shownWeight(GrassBlade blade) {
    float steepness = abs(dot(blade.grass_toEye, blade.groundNormal));
    return mix(0.68 - 0.33 * sqrt(steepness), blade.weight, grass_near(blade));
}

void grass_color(GrassBlade blade, GrassWind wind, inout GrassVertex vertex) {
    float near = grass_near(blade), weight = grass_shownWeight(blade);
    // Stubble has pale cut ends.
    weight += 0.45 * (1.0 - weight) * (1.0 - blade.uncut);
    float brightness = 1.0 + (fract(blade.random * 13.0) - 0.5) * 0.3 * grass_variation * near;
#ifndef GRASS_CUTOUT
    // Short blades stand in the shade of tall ones, which gives tufts relief at any distance.
    brightness *= 1.0 + 0.9 * grass_variation * (blade.grass_stature - 0.72);
    vertex.uv = vec2(weight, 0.5);
#endif
    float patchy = smoothstep(0.42, 0.9, blade.shade) * grass_variation * weight;
    // Far off only tips show, so gusts and paint colour the whole plant.
    float tip = mix(1.0, weight, near);
    float shine = wind.gust * grass_gust_shine;
    // Where a gust is strongest, blades bow and show their pale backs in a band.
    float sheen = smoothstep(0.08, 0.55, wind.gust) * grass_gust_shine * tip;
    // Over far cover, a plant keeps its colour as it sinks.
    float faded = blade.grass_faded * (1.0 - grass_cover);
    sheen *= 1.0 - faded;
    // Blades that are laid over show their paler sides.
    float laid = min(length(blade.trample) + 0.6 * length(wind.grass_local), 1.0);
    brightness *= 1.0 + 0.42 * sheen + 0.28 * laid * weight;
    float tinted = 0.35 + 0.65 * tip;
    faded *= 1.0 - 0.8 * blade.tint.a;

    // Roots, and the whole of far plants, turn to the ground's colour.
    vec3 color = mix(grass_root_color, grass_tip_color, weight);
    float low = 1.0 - weight;
#ifdef GRASS_CUTOUT
    // Cards have no relief of their own, so their depths are shaded.
    brightness *= 1.0 - 0.7 * grass_root_shade * low * (1.0 - grass_width_per_height) * (1.0 - faded);
    // Only the foot of a large plant takes the ground's colour.
    float foot = max(1.0 - blade.weight * max(blade.height / 0.4, 2.0), 0.0);
    // A flower of a pixel or two would be a hard dot, where the eye sees it mixed with the grass.
    float mixed = 0.42 * grass_sparseness * smoothstep(15.0, 50.0, blade.grass_apparent / grass_height_scale);
    vec4 soil = blade.soil * (0.6 * grass_ground_blend * foot);
    vec4 around = blade.soil * (1.0 - grass_cover);
    soil = mix(soil, around + vec4(0.3, 0.42, 0.13, 1.0) * (1.0 - around.a), mixed);
    soil = mix(soil, blade.soil, faded * faded * blade.soil.a);
#else
    // A straightened blade must shade as the triangle that replaces it.
    float foot = low * low + near * near * blade.weight * (1.0 - blade.weight) * (1.0 - blade.grass_curved);
    vec4 soil = blade.soil * (grass_ground_blend * foot);
    soil = mix(soil, blade.soil + vec4(grass_root_color, 1.0) * (1.0 - blade.soil.a), faded);
    // Turf is too short to shade its own roots much.
    float depth = clamp(0.25 + grass_height_scale, 0.0, 1.0);
    brightness = mix(brightness * (1.0 - grass_root_shade * depth * foot), 1.0, faded);
#endif
#ifdef GRASS_TEXTURED
    // The fragment shader blends the patch colour over the texture.
    vec4 patchColor = vec4(grass_patch_color, 1.0) * patchy;
#ifdef GRASS_CUTOUT
    patchColor *= 0.3;
    vertex.grass_petals = vec4(0.0);
#ifdef GRASS_PETALS
    float along = abs(2.0 * grass_pick(blade) - 1.0);
    vertex.grass_petals = vec4(textureLod(grassPetals, vec2(along, 0.5), 0.0).rgb, 1.0);
#endif
    vertex.grass_soil = soil;
#endif
    vertex.tint = blade.tint * tinted + patchColor * (1.0 - blade.tint.a * tinted);
#ifndef GRASS_CUTOUT
    vertex.tint = vertex.tint * (1.0 - soil.a) + soil;
#endif
#else
    vertex.tint = vec4(0.0);
    color = mix(color, grass_patch_color, patchy);
    color += (max(color.r, color.g) - color) * (0.3 * sheen);
    color = color * (1.0 - blade.tint.a * tinted) + blade.tint.rgb * (tinted * (0.6 + 0.4 * tip));
    color = color * (1.0 - soil.a) + soil.rgb;
#endif
#if defined(GRASS_CLIMATE) || !defined(GRASS_PLAIN)
    vec4 overlay = blade.grass_overlay;
#ifdef GRASS_CUTOUT
    // The fragment shader darkens a tint by the picture's own light.
    vertex.tint = vertex.tint * (1.0 - overlay.a) + overlay * vec4(1.25, 1.25, 1.25, 1.0);
    vertex.grass_soil *= 1.0 - overlay.a;
#else
    overlay.rgb *= 0.66 + 0.42 * weight + 0.2 * (blade.shade - 0.5);
#ifdef GRASS_TEXTURED
    vertex.tint = vertex.tint * (1.0 - overlay.a) + overlay;
#else
    color = color * (1.0 - overlay.a) + overlay.rgb;
#endif
#endif
#endif
    vertex.color = color * brightness;
    vertex.roughness = mix(grass_roughness * (1.0 - 0.5 * shine), 1.0, blade.grass_faded);
}
