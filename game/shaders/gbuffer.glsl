// Hands a surface to the engine's deferred lighting.

layout(location = 0) out vec4 grass_albedo;
layout(location = 1) out vec4 grass_normal;
layout(location = 2) out vec4 grass_ambient;
layout(location = 3) out vec4 grass_material;
layout(location = 4) out uint grass_decalMask;

void grassWriteGBuffer(GrassSurface surface) {
    grass_albedo = vec4(surface.color, 1.0);
    grass_normal = vec4(surface.normal * 0.5 + 0.5, 1.0);
    // There is no channel for translucency; baked light, which the albedo and the sun's hue
    // tint, stands in.
    grass_ambient = vec4(vec3(1.0, 1.0, 0.5) * grass_sun_hue * surface.glow, 1.0);
    grass_material = vec4(0.0, surface.roughness, 1.0, 1.0);
    grass_decalMask = 0u;
}
