// render/models/shader.rs adds the textures, and puts the rest of this folder before each stage.
(
    name: "Model Plants",
    resources: [
        (name: "fyrox_instanceData", kind: PropertyGroup([]), binding: 0),
        (name: "fyrox_cameraData", kind: PropertyGroup([]), binding: 1),
        (name: "fyrox_lightData", kind: PropertyGroup([]), binding: 2),
    ],
    passes: [
        (
            name: "GBuffer",
            vertex_shader: "",
            fragment_shader: r#"
                layout(location = 0) out vec4 albedo;
                layout(location = 1) out vec4 normal;
                layout(location = 2) out vec4 ambient;
                layout(location = 3) out vec4 material;
                layout(location = 4) out uint decalMask;
                void main() {
                    PlantSurface surface = plant_surface();
                    // Light through a leaf raises its albedo, and its occlusion takes that back from the ambient light.
                    float gain = 1.0 + plantGlow.w * surface.leaf;
                    albedo = vec4(plant_color(surface) * gain, 1.0);
                    normal = vec4(plant_litNormal(surface) * 0.5 + 0.5, 1.0);
                    ambient = vec4(grass_fill_light * surface.leaf, 1.0);
                    material = vec4(0.0, surface.roughness, 1.0 / (gain * gain), 1.0);
                    decalMask = 0u;
                }
            "#,
        ),
        (
            name: "Forward",
            vertex_shader: "",
            fragment_shader: r#"
                out vec4 color;
                void main() { color = S_SRGBToLinear(vec4(plant_color(plant_surface()), 1.0)); }
            "#,
        ),
        (name: "DirectionalShadow", vertex_shader: "", fragment_shader: "void main() { plant_surface(); }"),
        (name: "SpotShadow", vertex_shader: "", fragment_shader: "void main() { plant_surface(); }"),
        (
            name: "PointShadow",
            vertex_shader: "",
            fragment_shader: r#"
                layout(location = 0) out float depth;
                void main() { depth = distance(fyrox_lightData.lightPosition - grass_eye, plant_surface().position); }
            "#,
        ),
    ],
)
