// An impostor's surface, blended from up to four atlas frames.

in vec4 impostorFrame0;
in vec4 impostorFrame1;
in vec4 impostorFrame2;
in vec4 impostorFrame3;
in vec4 impostorSides;
in vec3 impostorBlend;
in vec3 impostorRight;
in vec3 impostorUp;

// The impostors of a light and of a camera do not quite agree, and would shade themselves all over. So a
// shadow starts this share of a plant's depth behind it.
const float SHADOW_OFFSET = 0.05;

// Light goes up to this much further into the top of a crown, in dapples. Its shadow on itself would otherwise have a
// hard edge.
const float DAPPLE_DEPTH = 0.5;

// `side` is the frame's, and log2 of that. `level` is log2 of a pixel's width in frames, and `edge` the share of
// a frame that filtering must keep clear of. `scale` is how much wider the texels of `atlas` are than colours'.
vec4 impostor_texel(sampler2D atlas, vec4 frame, vec2 side, float level, float edge, float scale) {
    edge = scale * max(edge, 0.5 / abs(side.x));
    return textureLod(atlas, (frame.xy + clamp(frame.zw, edge, 1.0 - edge)) * (abs(side.x) / grass_atlas_size), max(level + side.y, 0.0));
}

// The normal's X and Y, the leaf flag and the nearness, each as the viewer has it.
vec4 impostor_form(vec4 frame, vec2 side, float level, float edge) {
    vec4 form = impostor_texel(grassForms, frame, side, level, edge, 2.0);
    return vec4((form.xy * 2.0 - 1.0) * vec2(sign(side.x), 1.0), form.b, form.a - 0.5);
}

PlantSurface plant_surface() {
    // The mip follows the finer axis, or a slender tree would blur along its height.
    vec2 x = dFdx(impostorFrame0.zw), y = dFdy(impostorFrame0.zw);
    float level = min(0.5 * log2(max(min(dot(x, x), dot(y, y)), 1e-12)), -2.0), edge = 0.5 * exp2(ceil(level));
    plant_fade(0.0);
    vec4 color = vec4(0.0), form = vec4(0.0);
    // Only the frames that have a share are read: one, two or four.
    ivec2 blends = ivec2(greaterThan(impostorBlend.xy, vec2(1e-3)));
    for (int corner = 0; corner < 1 << (blends.x + blends.y); ++corner) {
        bvec2 isNext = bvec2(corner & blends.x, corner >> blends.x);
        vec4 frame = isNext.y ? (isNext.x ? impostorFrame3 : impostorFrame2) : (isNext.x ? impostorFrame1 : impostorFrame0);
        vec2 side = isNext.y ? impostorSides.yw : impostorSides.xz, shares = mix(1.0 - impostorBlend.xy, impostorBlend.xy, isNext);
        vec4 texel = impostor_texel(grassColors, frame, side, level, edge, 1.0);
        float weight = shares.x * shares.y * (texel.a + 1e-3);
        color += vec4(texel.rgb, 1.0) * weight;
#ifdef GRASS_DEEP
        form += impostor_form(frame, side, level, edge) * weight;
#endif
    }
    if (color.a < GRASS_ALPHA_CUTOFF) discard;
#ifdef GRASS_DEEP
    form /= color.a;
#elif !defined(GRASS_CASTER)
    // Normals change little from frame to frame, so a far plant takes those of the nearest.
    form = impostor_form(impostorFrame0, impostorSides.xz, level, edge);
#else
    if (plantLeaves < 1.0) form.b = impostor_form(impostorFrame0, impostorSides.xz, level, edge).b;
#endif
    // The frames show no wood behind leaves, so a trunk, boughs and twigs are drawn in its place.
    if (plantLeaves < 1.0 && form.b > 0.4) {
        vec2 place = impostorFrame0.zw - vec2(0.5, 0.0), waves = abs(fract(place * vec2(7.0, 9.0) + place.yx * vec2(3.0, -4.0)) - 0.5);
        if (waves.x + waves.y >= plantLeaves) {
            float across = abs(place.x + 0.02 * waves.y);
            bool isBough = across < 0.04 * (0.85 - place.y) || fract(6.0 * (place.y - 0.7 * sqrt(across)) + step(0.0, place.x) * 0.5 + 0.3 * waves.x) < 0.2 - 0.4 * across;
            if (!isBough && fract(17.0 * place.x / (place.y + 0.1) + 2.0 * waves.x) > 0.13) discard;
            plantTwig = 1.0;
            color.rgb = PLANT_TWIG_COLOR * (color.a * (isBough ? 0.7 : 1.0));
            form.b = PLANT_TWIG_TRANSLUCENCY;
        }
    }

    float dapple = fract(dot(floor(24.0 * impostorFrame0.zw), vec2(0.7549, 0.5698)));
    float offset = SHADOW_OFFSET + DAPPLE_DEPTH * dapple * dapple * form.b * clamp(plantLight.w, 0.0, 1.0);
    vec3 position = plantPosition + plantToObserver * ((form.a - offset * grass_is_shadow) * impostorBlend.z);
#ifdef GRASS_DEEP
    vec4 clip = fyrox_cameraData.viewProjectionMatrix * vec4(grass_eye + position, 1.0);
    gl_FragDepth = clamp(0.5 + 0.5 * clip.z / max(clip.w, 1e-6), 0.0, 1.0);
#endif

    vec3 normal = impostorRight * form.x + impostorUp * form.y + cross(impostorRight, impostorUp) * sqrt(max(0.75 - dot(form.xy, form.xy), 0.05));
    return PlantSurface(position, color.rgb / color.a, normal, plantLight.y, form.b, 1.0);
}
