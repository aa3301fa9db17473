// Quads that render/particles lists. It adds their textures and definitions.
(
    name: "Grass Particles",
    resources: [
        (name: "fyrox_instanceData", kind: PropertyGroup([]), binding: 0),
        (name: "fyrox_cameraData", kind: PropertyGroup([]), binding: 1),
    ],
    disabled_passes: ["DirectionalShadow", "SpotShadow", "PointShadow"],
    passes: [
        // Leaves and lumps of snow. The other pass has this vertex shader too.
        (
            name: "GBuffer",
            vertex_shader: r#"
                layout(location = 0) in vec2 quadCorner;
                // Its corner from -1 to 1, its kind, and its random number.
                out vec4 particleShape;
                out vec4 particleColor;
                void main() {
                    vec4 particle[GRASS_PARTICLE_TEXELS];
                    for (int texel = 0; texel < GRASS_PARTICLE_TEXELS; ++texel) {
                        int address = (int(grass_first) + int(quadCorner.y)) * GRASS_PARTICLE_TEXELS + texel;
                        particle[texel] = texelFetch(grassParticles, ivec2(address % GRASS_TEXELS_PER_ROW, address / GRASS_TEXELS_PER_ROW), 0);
                    }
                    vec2 corner = vec2(int(quadCorner.x) & 1, int(quadCorner.x) >> 1) * 2.0 - 1.0;
                    gl_Position = fyrox_cameraData.viewProjectionMatrix * vec4(grass_centre + grass_across * corner.x + grass_along * corner.y, 1.0);
                    if (grass_is_2d > 0.5) gl_Position.z = -0.9999 * gl_Position.w;
                    particleShape = vec4(corner, grass_kind, grass_random);
                    particleColor = grass_color;
                }
            "#,
            fragment_shader: r#"
                in vec4 particleShape;
                in vec4 particleColor;
                layout(location = 0) out vec4 albedo;
                layout(location = 1) out vec4 normal;
                layout(location = 2) out vec4 ambient;
                layout(location = 3) out vec4 material;
                layout(location = 4) out uint decalMask;
                void main() {
                    if (abs(particleShape.x) + particleShape.y * particleShape.y > 1.0) discard;
                    albedo = vec4(particleColor.rgb, 1.0);
                    // Light passes through it, so it is lit as the ground is.
                    normal = vec4(grass_sky * 0.5 + 0.5, 1.0);
                    ambient = vec4(0.0, 0.0, 0.0, 1.0);
                    material = vec4(0.0, 1.0, 1.0, 1.0);
                    decalMask = 0u;
                }
            "#,
        ),
        // Flames, embers and smoke, premultiplied.
        (
            name: "Forward",
            vertex_shader: "",
            fragment_shader: r#"
                in vec4 particleShape;
                in vec4 particleColor;
                out vec4 color;
                void main() {
                    vec2 point = particleShape.xy, seed = particleShape.w * vec2(7.3, 3.1);
                    if (particleShape.z < GRASS_FLAME + 0.5) {
                        // Noise rises through a teardrop, and tears its tip into tongues.
                        float rise = 0.5 + 0.5 * point.y;
                        float sway = textureLod(grassGrain, seed + vec2(0.1 * point.x, 0.45 * rise - 0.8 * grass_time), 0.0).r - 0.5;
                        float tongues = textureLod(grassGrain, seed.yx + vec2(0.42 * point.x + 0.35 * sway, 0.6 * rise - 1.4 * grass_time), 0.0).r;
                        float across = abs(point.x + 1.1 * sway * rise) / (1.0 - 0.55 * rise);
                        float heat = (1.0 - across * across) * smoothstep(0.0, 0.14, rise) * (1.0 - rise) * (0.35 + 2.6 * tongues * tongues) - 0.45 * rise * (1.0 - tongues);
                        float body = smoothstep(0.08, 0.55, heat) * particleColor.a * (1.0 - point.x * point.x * point.x * point.x);
                        vec3 light = mix(vec3(0.95, 0.1, 0.005), vec3(1.0, 0.55, 0.07), smoothstep(0.2, 1.0, heat));
                        color = vec4(light, 0.6) * body;
                    } else if (particleShape.z < GRASS_EMBER + 0.5) {
                        color = vec4(particleColor.rgb, 0.5) * (particleColor.a * max(1.0 - dot(point, point), 0.0));
                    } else {
                        float billow = textureLod(grassGrain, seed + 0.16 * point + vec2(0.0, -0.03 * grass_time), 0.0).r;
                        float body = max(1.0 - dot(point, point), 0.0);
                        color = vec4(particleColor.rgb * (0.7 + 0.6 * billow), 1.0) * (particleColor.a * body * smoothstep(0.3, 1.1, body * 0.6 + billow));
                    }
                    if (color.a < 0.003) discard;
                }
            "#,
        ),
    ],
)
