// A pass over the whole picture. render/screen/shader.rs adds its textures, and the rest of its fragment shader.
(
    name: "Grass Screen",
    resources: [(name: "fyrox_instanceData", kind: PropertyGroup([]), binding: 0)],
    disabled_passes: ["GBuffer", "DirectionalShadow", "SpotShadow", "PointShadow"],
    passes: [
        (
            name: "Forward",
            vertex_shader: r#"
                layout(location = 0) in vec2 corner;
                out vec2 screenUv;
                void main() {
                    screenUv = 2.0 * corner;
                    gl_Position = vec4(4.0 * corner - 1.0, 0.0, 1.0);
                }
            "#,
            fragment_shader: r#"
                in vec2 screenUv;
                out vec4 color;

                // From the eye. The draw's matrix leads from clip space to there.
                vec3 screen_position(float depth) {
                    vec4 point = fyrox_instanceData.worldMatrix * vec4(vec3(screenUv, depth) * 2.0 - 1.0, 1.0);
                    return point.xyz / point.w;
                }

                // The interleaved gradient noise of Jimenez, 2014.
                float screen_noise() {
                    return fract(52.982919 * fract(dot(gl_FragCoord.xy, vec2(0.06711056, 0.00583715))));
                }
            "#,
        ),
    ],
)
