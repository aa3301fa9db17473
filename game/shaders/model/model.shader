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
                    float scatter = plantScatter * mix(PLANT_WOOD_SCATTER, 1.0, surface.leaf);
                    ambient = vec4(grass_fill_light * surface.leaf + PLANT_SCATTER_COLOR * scatter, 1.0);
                    surface.roughness = mix(surface.roughness, 1.0, min(6.0 * (gain - 1.0), 1.0));
                    #ifdef GRASS_CLIMATE
                    surface.roughness *= 1.0 - GRASS_WET_GLOSS * grass_wetness;
                    #endif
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
        (name: "FarShadow", vertex_shader: "", fragment_shader: "void main() { plant_surface(); }"),
        // A soft disc for each crown, seen from above, at the depth of its root.
        (
            name: "Canopy",
            vertex_shader: r#"
                layout(location = 0) in vec2 quadCorner;
                out vec2 canopyPoint;
                out float canopyCover;
                void main() {
                    int address = int(grass_first_texel) + 2 * int(quadCorner.y);
                    vec4 place = plant_texel(grassPlants, address), look = plant_texel(grassPlants, address + 1);
                    canopyPoint = vec2(int(quadCorner.x) & 1, int(quadCorner.x) >> 1) * 2.0 - 1.0;
                    int species = int(grass_look_species(look)) * GRASS_TEXELS_PER_SPECIES;
                    canopyCover = 0.75 - 0.6 * (1.0 - plant_live(plant_read(place, look, species), look, species, 0.5, 1.0).x);
                    // A crown hides some of the sky from the ground beside it too.
                    float radius = 1.4 * grass_look_radius(look) * grass_place_height(place) * grass_look_casts(look);
                    vec4 root = vec4(grass_place_x(place), grass_place_y(place), grass_place_z(place), 1.0);
                    mat4 toClip = fyrox_cameraData.viewProjectionMatrix;
                    gl_Position = toClip * (fyrox_instanceData.worldMatrix * root);
                    gl_Position.xy += canopyPoint * (radius * length(vec3(toClip[0].x, toClip[1].x, toClip[2].x)));
                }
            "#,
            fragment_shader: r#"
                in vec2 canopyPoint;
                in float canopyCover;
                out vec4 cover;
                void main() {
                    cover = vec4(canopyCover * (1.0 - smoothstep(0.25, 1.0, length(canopyPoint))));
                    if (cover.a < 0.004) discard;
                }
            "#,
        ),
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
