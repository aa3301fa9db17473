// An impostor's surface, blended from up to four atlas frames.

in vec2 impostorUv;
in vec4 impostorFrames;
in vec3 impostorBlock;
in vec3 impostorRight;
in vec3 impostorToward;

// `within` is a point of a block's first frame, in frames.
vec2 impostor_uv(vec2 within, vec2 frame) {
    vec2 frames = grass_atlas_blocks * vec2(GRASS_AZIMUTHS, GRASS_ELEVATIONS);
    return (within + vec2(mod(frame.x + 0.25, GRASS_AZIMUTHS) - 0.25, frame.y)) / frames;
}

PlantSurface plant_surface() {
    // The mip follows the finer axis, or a slender tree would blur along its height.
    float pixels = min(length(dFdx(impostorUv)), length(dFdy(impostorUv))) * grass_frame_side;
    float mip = clamp(log2(max(pixels, 1.0)), 0.0, grass_last_mip);
    plant_fade();
    float edge = 0.5 * exp2(max(ceil(mip), grass_form_mip)) / grass_frame_side;
    vec2 within = impostorBlock.xy + clamp(impostorUv, edge, 1.0 - edge);
    vec4 color = vec4(0.0), form = vec4(0.0);
        // Only the frames that have a share are read: one, two or four.
    ivec2 blends = ivec2(greaterThan(impostorFrames.zw, vec2(1e-3)));
    for (int corner = 0; corner < 1 << (blends.x + blends.y); ++corner) {
        vec2 next = vec2(corner & blends.x, corner >> blends.x), shares = mix(1.0 - impostorFrames.zw, impostorFrames.zw, next);
                vec2 uv = impostor_uv(within, impostorFrames.xy + next);
        vec4 texel = textureLod(grassColors, uv, mip);
        float weight = shares.x * shares.y * (texel.a + 1e-3);
        color += vec4(texel.rgb, 1.0) * weight;
        #ifdef GRASS_DEEP
form += textureLod(grassForms, uv, max(mip - grass_form_mip, 0.0)) * weight;
#endif
    }
    // The alpha cutoff is under a half, since blended frames overlap only in part.
    if (color.a < 0.45) discard;
    #ifdef GRASS_DEEP
    form /= color.a;
#else
    // Normals change little from frame to frame, so a far plant takes those of the nearest.
    form = textureLod(grassForms, impostor_uv(within, impostorFrames.xy + step(0.5, impostorFrames.zw)), max(mip - grass_form_mip, 0.0));
#endif

        vec3 position = plantPosition + plant_toObserver(plantPosition) * ((form.a - 0.5) * impostorBlock.z - grass_shadow_offset * impostorBlock.z);
#ifdef GRASS_DEEP
    vec4 clip = fyrox_cameraData.viewProjectionMatrix * vec4(position, 1.0);
    gl_FragDepth = clamp(0.5 + 0.5 * clip.z / max(clip.w, 1e-6), 0.0, 1.0);
#endif

    vec2 turn = form.xy * 2.0 - 1.0;
    vec3 normal = impostorRight * turn.x + cross(impostorToward, impostorRight) * turn.y + impostorToward * sqrt(max(0.75 - dot(turn, turn), 0.05));
    return PlantSurface(position, color.rgb / color.a, normalize(normal), max(grass_mean_roughness, grass_least_roughness), form.b, 1.0);
}
