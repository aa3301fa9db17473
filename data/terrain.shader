// A terrain layer. The engine's own terrain shader lights slopes as if each block were 16 m across,
// which turns gentle hills of this size black.
(
    name: "Demo Terrain",
    resources: [
        (name: "diffuseTexture", kind: Texture(kind: Sampler2D, fallback: White), binding: 0),
        (name: "heightMapTexture", kind: Texture(kind: Sampler2D, fallback: Black), binding: 1),
        (name: "maskTexture", kind: Texture(kind: Sampler2D, fallback: White), binding: 2),
        (name: "holeMaskTexture", kind: Texture(kind: Sampler2D, fallback: White), binding: 3),
        (
            name: "properties",
            kind: PropertyGroup([
                (name: "nodeUvOffsets", kind: Vector4(value: (0.0, 0.0, 1.0, 1.0))),
                (name: "metresPerTile", kind: Float(value: 3.2)),
            ]),
            binding: 0,
        ),
        (name: "fyrox_instanceData", kind: PropertyGroup([]), binding: 1),
    ],
    disabled_passes: ["Forward", "DirectionalShadow", "SpotShadow", "PointShadow"],
    passes: [
        (
            name: "GBuffer",
            draw_parameters: DrawParameters(
                cull_face: Some(Back),
                color_write: ColorMask(red: true, green: true, blue: true, alpha: true),
                depth_write: true,
                stencil_test: None,
                depth_test: Some(LessOrEqual),
                blend: Some(BlendParameters(
                    func: BlendFunc(sfactor: SrcAlpha, dfactor: OneMinusSrcAlpha, alpha_sfactor: One, alpha_dfactor: One),
                    equation: BlendEquation(rgb: Add, alpha: Max),
                )),
                stencil_op: StencilOp(fail: Keep, zfail: Keep, zpass: Keep, write_mask: 0xFFFF_FFFF),
                scissor_box: None,
            ),
            vertex_shader: r#"
                layout(location = 0) in vec3 corner;
                layout(location = 1) in vec2 cornerUv;
                out vec3 place;
                out vec3 up;
                out vec2 chunkUv;

                // The height map has a margin of one value on each side.
                float heightAt(vec2 cell) {
                    return textureLod(heightMapTexture, (cell + 1.5) / vec2(textureSize(heightMapTexture, 0)), 0.0).r;
                }

                void main() {
                    vec2 cells = vec2(textureSize(heightMapTexture, 0) - 3);
                    chunkUv = properties.nodeUvOffsets.xy + cornerUv * properties.nodeUvOffsets.zw;
                    vec2 cell = chunkUv * cells;
                    vec2 stride = 2.0 / (cells * properties.nodeUvOffsets.zw);
                    mat3 axes = mat3(fyrox_instanceData.worldMatrix);
                    vec3 east = axes * vec3(stride.x, heightAt(cell + vec2(1, 0)) - heightAt(cell - vec2(1, 0)), 0.0);
                    vec3 north = axes * vec3(0.0, heightAt(cell + vec2(0, 1)) - heightAt(cell - vec2(0, 1)), stride.y);
                    up = normalize(cross(north, east));
                    vec4 local = vec4(corner.x, heightAt(cell), corner.z, 1.0);
                    place = (fyrox_instanceData.worldMatrix * local).xyz;
                    gl_Position = fyrox_instanceData.worldViewProjection * local;
                }
            "#,
            fragment_shader: r#"
                in vec3 place;
                in vec3 up;
                in vec2 chunkUv;
                layout(location = 0) out vec4 albedo;
                layout(location = 1) out vec4 normal;
                layout(location = 2) out vec4 ambient;
                layout(location = 3) out vec4 material;
                layout(location = 4) out uint decalMask;

                void main() {
                    float opacity = texture(maskTexture, chunkUv).r;
                    vec3 color = texture(diffuseTexture, place.xz / properties.metresPerTile).rgb;
                    if (texture(holeMaskTexture, chunkUv).r < 0.5) discard;
                    albedo = vec4(color, opacity);
                    normal = vec4(normalize(up) * 0.5 + 0.5, opacity);
                    ambient = vec4(0.0, 0.0, 0.0, opacity);
                    material = vec4(0.0, 1.0, 1.0, opacity);
                    decalMask = 0u;
                }
            "#,
        ),
    ],
)
