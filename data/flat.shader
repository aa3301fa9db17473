// One matt colour. The engine's standard shader reads eight textures, which a crowd of small
// meshes makes very slow on a software renderer.
(
    name: "Demo Flat",
    resources: [
        (
            name: "properties",
            kind: PropertyGroup([
                (name: "diffuseColor", kind: Color(r: 255, g: 255, b: 255, a: 255)),
                (name: "glow", kind: Float(value: 0.1)),
            ]),
            binding: 0,
        ),
        (name: "fyrox_instanceData", kind: PropertyGroup([]), binding: 1),
    ],
    disabled_passes: ["Forward", "SpotShadow", "PointShadow"],
    passes: [
        (
            name: "GBuffer",
            vertex_shader: r#"
                layout(location = 0) in vec3 corner;
                layout(location = 2) in vec3 cornerNormal;
                out vec3 outward;
                void main() {
                    outward = normalize(transpose(inverse(mat3(fyrox_instanceData.worldMatrix))) * cornerNormal);
                    gl_Position = fyrox_instanceData.worldViewProjection * vec4(corner, 1.0);
                }
            "#,
            fragment_shader: r#"
                in vec3 outward;
                layout(location = 0) out vec4 albedo;
                layout(location = 1) out vec4 normal;
                layout(location = 2) out vec4 ambient;
                layout(location = 3) out vec4 material;
                layout(location = 4) out uint decalMask;
                void main() {
                    albedo = properties.diffuseColor;
                    normal = vec4(normalize(outward) * 0.5 + 0.5, 1.0);
                    ambient = vec4(vec3(properties.glow), 1.0);
                    material = vec4(0.0, 1.0, 1.0, 1.0);
                    decalMask = 0u;
                }
            "#,
        ),
        (
            name: "DirectionalShadow",
            vertex_shader: r#"
                layout(location = 0) in vec3 corner;
                void main() { gl_Position = fyrox_instanceData.worldViewProjection * vec4(corner, 1.0); }
            "#,
            fragment_shader: "void main() {}",
        ),
    ],
)
