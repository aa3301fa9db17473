// What the fragments of a mesh and of an impostor share: the fade, the colour and the light.

in vec3 plantPosition;
in vec4 plantPetals;
in vec2 plantFade;
in vec3 plantShade;
in vec4 plantTint;
in vec3 plantCrown;

struct PlantSurface {
    vec3 position;
    vec3 color;  // sRGB
    vec3 normal;
    float roughness;
    float leaf;
    float spread;  // 1 where the normal is the mean of many leaves'
};

// Dithered LOD cross-fade, with the interleaved gradient noise of Jimenez, Next Generation Post Processing in
// Call of Duty: Advanced Warfare, 2014.
void plant_fade() {
    float noise = 0.001 + 0.998 * fract(52.982919 * fract(dot(gl_FragCoord.xy, vec2(0.06711056, 0.00583715))));
    if (noise < plantFade.x || noise >= plantFade.y) discard;
}

vec3 plant_toObserver(vec3 position) {
    return normalize((grass_observer - position) * grass_observer_is_point + grass_observer_backward);
}

vec3 plant_color(PlantSurface surface) {
    vec3 color = surface.color;
    // A petal is bright, and has as much red or blue as green.
    float value = max(max(color.r, color.g), color.b);
    float petal = smoothstep(0.85, 0.97, max(color.r, color.b) / max(color.g, 0.01)) * smoothstep(0.45, 0.6, value);
    // Pale bark is as bright, but is no thin sheet.
    color = mix(color, plantPetals.rgb * (0.3 + 0.7 * value), petal * plantPetals.a * surface.leaf);
    // Bark keeps its colour.
    vec4 tint = plantTint * max(surface.leaf, smoothstep(1.0, 1.15, color.g / max(color.r, 0.01)));
    color = color * (1.0 - tint.a) + tint.rgb * (1.6 * dot(color, vec3(0.3, 0.55, 0.15)));
    color *= 1.0 - plantCrown.z * (1.0 - smoothstep(0.3, 0.9, (surface.position.y - plantCrown.x) * plantCrown.y));
    return mix(color * plantShade, grass_debug_color.rgb, grass_debug_color.a);
}

// The engine's lights know no translucency, so a leaf that has the sun behind it turns toward that.
vec3 plant_litNormal(PlantSurface surface) {
    vec3 toEye = plant_toObserver(surface.position);
    // What is seen edge-on would mirror the sky.
    vec3 normal = normalize(surface.normal + toEye * max(0.25 * surface.leaf - dot(surface.normal, toEye), 0.0));
    float facing = dot(normal, grass_sun_direction);
    // Among many leaves, some face the sun whichever way their mean does.
    float least = grass_translucency * (0.6 - 0.4 * min(facing, 0.0)) + 0.11 * surface.spread;
    float wanted = mix(facing, max(facing, min(least, 1.0)), surface.leaf);
    // It turns toward the eye as well, or it would be seen edge-on after all.
    normal += toEye * (3.0 * (wanted - facing));
    vec3 across = normalize(normal - grass_sun_direction * dot(normal, grass_sun_direction) + vec3(1e-4, 0.0, 0.0));
    return normalize(across * sqrt(max(1.0 - wanted * wanted, 1e-4)) + grass_sun_direction * wanted);
}
