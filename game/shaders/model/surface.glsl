// What the fragments of a mesh and of an impostor share: the fade, the colour and the light.

in vec3 plantPosition;
in vec4 plantPetals;
in vec2 plantFade;
in vec3 plantShade;
in vec4 plantTint;
in vec4 plantLight;
in vec4 plantGlow;
in vec3 plantToObserver;
in float plantScatter;
in float plantLeaves;
#ifdef GRASS_CLIMATE
in float plantSnow;
#endif

// What leaves make of the sky's light as they pass it on, in linear colour, and the share of it that reaches wood.
const vec3 PLANT_SCATTER_COLOR = vec3(1.0, 0.82, 0.36);
const float PLANT_WOOD_SCATTER = 0.7;

// Where leaves have fallen, a pattern of twigs in this colour is left.
const vec3 PLANT_TWIG_COLOR = vec3(0.38, 0.32, 0.27);

// Light gets round them, as it does through this share of a leaf.
const float PLANT_TWIG_TRANSLUCENCY = 0.6;

// 1 once a fragment has become such a twig.
float plantTwig = 0.0;

struct PlantSurface {
    vec3 position;  // from the eye
    vec3 color;  // sRGB
    vec3 normal;  // of about unit length
    float roughness;
    float leaf;
    float spread;  // 1 where the normal is the mean of many leaves'
};

// Dithered LOD cross-fade, with the interleaved gradient noise of Jimenez, Next Generation Post Processing in
// Call of Duty: Advanced Warfare, 2014. `cleared` is a share that is taken from every LOD.
void plant_fade(float cleared) {
    float noise = 0.001 + 0.998 * fract(52.982919 * fract(dot(gl_FragCoord.xy, vec2(0.06711056, 0.00583715))));
    if (noise < max(plantFade.x, cleared) || noise >= plantFade.y) discard;
}

float plant_ramp(float from, float to, float value) {
    return clamp((value - from) * (1.0 / (to - from)), 0.0, 1.0);
}

vec3 plant_color(PlantSurface surface) {
    vec3 color = surface.color;
    // A petal is bright, and has as much red or blue as green. Pale bark is as bright, but is no thin sheet.
    float warmest = max(color.r, color.b), value = max(warmest, color.g), perGreen = 1.0 / max(color.g, 0.01);
    float petal = plant_ramp(0.85, 0.97, warmest * perGreen) * plant_ramp(0.4, 0.55, value) * plantPetals.a * surface.leaf;
    // Bark keeps its colour.
    vec4 tint = plantTint * max(surface.leaf, plant_ramp(1.0, 0.87, color.r * perGreen)) * (1.0 - plantTwig);
    color = mix(color, plantPetals.rgb * (0.3 + 0.7 * value), petal);
    color = color * (1.0 - tint.a) + tint.rgb * dot(color, 1.6 * vec3(0.3, 0.55, 0.15));
    color *= plantShade * (1.0 - plantLight.z * plant_ramp(0.85, 0.35, plantLight.w));
#ifdef GRASS_CLIMATE
    // Turned leaves keep their hue where they are too bright.
    color /= max(1.08 * color.r, 1.0);
    // Snow lies on what faces the sky, and first on what is pale, since baked occlusion darkens what is sheltered.
    float exposure = dot(normalize(surface.normal), grass_sky) + 1.1 * (min(value, 0.6) - 0.45) - 0.1 * surface.leaf - plantTwig;
    // An impostor's normals are too smooth to show the tiers that it lies in.
    exposure += surface.spread * 1.4 * (abs(fract(6.0 * plantLight.w + surface.normal.x) - 0.5) - 0.25);
    float covered = plant_ramp(0.0, 0.2 + 0.25 * surface.spread, exposure - 0.8 + 0.7 * plantSnow);
    color = mix(color, GRASS_SNOW_COLOR, covered * min(6.0 * plantSnow, 1.0));
#endif
    return mix(color, grass_debug_color.rgb, grass_debug_color.a);
}

// The engine's lights know no translucency, so a leaf that has the light behind it turns toward that.
vec3 plant_litNormal(PlantSurface surface) {
    // What is seen edge-on would mirror the sky.
    vec3 normal = normalize(surface.normal + plantToObserver * max(0.25 * surface.leaf - dot(surface.normal, plantToObserver), 0.0));
    float facing = dot(normal, plantGlow.xyz);
    // Among many leaves, some face the light whichever way their mean does.
    float least = plantLight.x * (0.6 - 0.4 * min(facing, 0.0)) + 0.11 * surface.spread;
    float wanted = mix(facing, max(facing, min(least, 1.0)), surface.leaf);
    // It turns toward the eye as well, or it would be seen edge-on after all.
    normal += plantToObserver * (3.0 * (wanted - facing));
    vec3 across = normal - plantGlow.xyz * dot(normal, plantGlow.xyz);
    return across * sqrt(max(1.0 - wanted * wanted, 0.0) / (dot(across, across) + 1e-8)) + plantGlow.xyz * wanted;
}
