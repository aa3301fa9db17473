// The surface of a plant, from what grassEmit passed on.

in vec4 grassOutColor;
in vec4 grassOutNormal;
#ifdef GRASS_TEXTURED
in vec2 grassOutUv;
in vec4 grassOutTint;
#endif

struct GrassSurface {
    vec3 color;  // sRGB
    vec3 normal;
    float roughness;
    float glow;
};

// Discards the fragment where a card or mesh is cut out.
GrassSurface grassSurface() {
    GrassSurface surface = GrassSurface(grassOutColor.rgb, grassOutNormal.xyz, grassOutColor.a, grassOutNormal.w);
#ifdef GRASS_TEXTURED
    vec4 texel = texture(grassTexture, grassOutUv);
    vec3 tint = grassOutTint.rgb;
#ifdef GRASS_CUTOUT
    // Mip-maps average thin stems away, so the cut is lowered where they are in use.
    vec2 texels = fwidth(grassOutUv) * vec2(textureSize(grassTexture, 0));
    if (texel.a < 0.5 / (1.0 + 0.3 * max(log2(max(texels.x, texels.y)), 0.0))) discard;
    tint *= 1.6 * dot(texel.rgb, vec3(0.3, 0.55, 0.15));
#endif
#ifndef GRASS_DEBUG
    surface.color *= texel.rgb * (1.0 - grassOutTint.a) + tint;
#endif
#endif
    return surface;
}
