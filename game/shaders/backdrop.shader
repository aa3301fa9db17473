// Fills a point light's shadow map with a great distance, behind all else.
(
    name: "Grass Backdrop",
    resources: [],
    disabled_passes: ["GBuffer", "Forward", "DirectionalShadow", "SpotShadow"],
    passes: [
        (
            name: "PointShadow",
            draw_parameters: DrawParameters(
                cull_face: None,
                color_write: ColorMask(red: true, green: true, blue: true, alpha: true),
                depth_write: false,
                stencil_test: None,
                depth_test: Some(LessOrEqual),
                blend: None,
                stencil_op: StencilOp(fail: Keep, zfail: Keep, zpass: Keep, write_mask: 0xFFFF_FFFF),
                scissor_box: None,
            ),
            vertex_shader: r#"
                layout(location = 0) in vec3 corner;
                void main() { gl_Position = vec4(corner.xy * 4.0, 0.9999999, 1.0); }
            "#,
            fragment_shader: r#"
                layout(location = 0) out float depth;
                void main() { depth = 60000.0; }
            "#,
        ),
    ],
)
