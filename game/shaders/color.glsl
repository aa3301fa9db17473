// A vertex's colour, roughness and glow.

vec3 grass_debugColor(GrassBlade blade, GrassWind wind, vec3 push) {
    if (grass_debug_view < 0.5) return vec3(wind.gust);
    vec3 color = grass_debug_tint;
    if (grass_debug_view > 2.5) {
        color = mix(vec3(0.35), vec3(1.0, 0.0, 0.0), min(length(blade.trample), 1.0));
        color = mix(color, vec3(1.0, 1.0, 0.0), min(length(push), 1.0));
        color = mix(mix(color, vec3(0.0, 1.0, 0.0), blade.squish), vec3(0.0, 0.2, 1.0), 1.0 - blade.uncut);
    } else if (grass_debug_view > 1.5 && blade.grass_missing > 0.0) {
        color *= 0.5 + 0.5 * cos(floor(blade.grass_missing) * 1.1 - vec3(0.0, 2.1, 4.2));
    }
    return color * (0.7 + 0.3 * blade.weight);
}

void grass_color(GrassBlade blade, GrassWind wind, inout GrassVertex vertex) {
    // Far off, a wide blade stands for many, so it takes their average colour and does not speckle.
    float near = clamp(grass_full_distance / blade.distance, 0.12, 1.0);
    // From above, more of their dark feet would show.
    float steepness = abs(dot(grass_eye - blade.root, blade.groundNormal)) / blade.distance;
    float weight = mix(0.66 - 0.26 * sqrt(steepness), blade.weight, near);
    // Stubble has pale cut ends.
    weight += 0.45 * (1.0 - weight) * (1.0 - blade.uncut);
    float brightness = 1.0 + (fract(blade.random * 13.0) - 0.5) * 0.45 * grass_variation * near;
#ifndef GRASS_CUTOUT
    // Short blades stand in the shade of tall ones, which gives tufts relief at any distance.
    brightness *= 1.0 + grass_root_shade * grass_variation * (blade.grass_stature - 0.72);
    vertex.uv = vec2(weight, 0.5);
#endif
    float patchy = smoothstep(0.42, 0.9, blade.shade) * grass_variation * weight;
    float shine = wind.gust * grass_gust_shine;
    // Blades that are laid over show their paler sides.
    float laid = min(length(blade.trample) + 0.6 * length(wind.grass_local), 1.0);
    brightness *= 1.0 + (0.5 * shine + 0.28 * laid) * weight;
    float tinted = 0.35 + 0.65 * weight;

    vec3 color = mix(grass_root_color, grass_tip_color, weight);
    float low = 1.0 - weight;
#ifdef GRASS_CUTOUT
    float faded = 0.0;
#else
    // Roots, and the whole of far blades, turn to the ground's colour.
    float faded = smoothstep(0.4, 0.92, blade.distance / grass_view_distance);
    vec4 soil = blade.soil * (grass_ground_blend * low * low);
    soil = mix(soil, blade.soil + vec4(grass_root_color, 1.0) * (1.0 - blade.soil.a), faded);
    brightness = mix(brightness * (1.0 - grass_root_shade * low * low), 1.0, faded);
#endif
#ifdef GRASS_TEXTURED
    // The fragment shader lays this over the texture.
    vec4 patchColor = vec4(grass_patch_color, 1.0) * patchy;
#ifdef GRASS_CUTOUT
    patchColor *= 0.3;
#endif
    vertex.tint = blade.tint * tinted + patchColor * (1.0 - blade.tint.a * tinted);
#ifndef GRASS_CUTOUT
    vertex.tint = vertex.tint * (1.0 - soil.a) + soil;
#endif
#else
    vertex.tint = vec4(0.0);
    color = mix(color, grass_patch_color, patchy);
    color = color * (1.0 - blade.tint.a * tinted) + blade.tint.rgb * (tinted * (0.6 + 0.4 * weight));
    color = color * (1.0 - soil.a) + soil.rgb;
#endif
    vertex.color = color * brightness;
    vertex.roughness = mix(grass_roughness * (1.0 - 0.5 * shine), 1.0, faded);
    float backlit = max(dot(blade.root - grass_eye, grass_sun_direction) / blade.distance, 0.0);
    vertex.glow = grass_sun_glow * weight * (0.3 + 1.5 * backlit * backlit * backlit) * (1.0 - faded);
}
