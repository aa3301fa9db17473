// A sheet that blends a colour onto the ground. render/cover/layout.rs adds its textures and definitions, and the rest
// of its fragment shader.
(
    name: "Far Cover",
    resources: [
        (name: "fyrox_instanceData", kind: PropertyGroup([]), binding: 0),
        (name: "fyrox_cameraData", kind: PropertyGroup([]), binding: 1),
    ],
    disabled_passes: ["Forward", "DirectionalShadow", "SpotShadow", "PointShadow"],
    passes: [
        (
            name: "GBuffer",
            vertex_shader: r#"
                layout(location = 0) in vec2 numbers;
                // In its own colours, and in those of its parent.
                out vec4 coverUvs;
                // Where it lies in the wind's pattern, and in the plan.
                out vec4 coverPlaces;
                // How far it has morphed, how much it shows, the sine of the angle that it is seen at, and its shine.
                out vec4 coverLook;
                out vec3 coverNormal;
                // What the season lays over its grass.
                out vec4 coverSeason;
                #ifdef GRASS_WEATHER
                // Its place in its marks, and how much snow and how many fallen leaves lie there.
                out vec4 coverWeather;
                // Its place in its tile, in metres, and the cosine of a mesh's slope there. A terrain has 0.
                out vec4 coverSheet;
                #else
                // The colour that its flowers give way to, and the share of them that has.
                out vec4 coverPlain;
                #endif

                // A terrain's own detail falls with distance, so the cover is tested as if it were nearer by
                // this share. Meshes are drawn over it afterwards.
                const float TERRAIN_LEEWAY = 0.1;

                void main() {
                    vec4 entry[GRASS_ENTRY_TEXELS];
                    for (int texel = 0; texel < GRASS_ENTRY_TEXELS; ++texel) entry[texel] = texelFetch(grassTiles, ivec2(texel, int(numbers.y)), 0);
                    int code = int(numbers.x), slot = int(grass_slot);
                    ivec2 cell = ivec2(code & 31, code >> 5 & 31), inPage = ivec2(slot % GRASS_PAGE_SIDE, slot / GRASS_PAGE_SIDE);
                    // Its height, that of its parent, how far the ground rises over it nearby, and the ground's slopes.
                    vec4 ground = texelFetch(grassHeights, inPage * (GRASS_CELLS + 1) + cell, 0);
                    vec2 slopes = vec2(int(ground.w) & 255, int(ground.w) >> 8) / 32.0 - 4.0;
                    vec3 position = grass_corner + grass_along_x * float(cell.x) + grass_along_z * float(cell.y) + grass_up * ground.x;
                    float metres = distance(position, grass_eye), far = metres * min(grass_apparent_scale, 1.0) + grass_apparent_offset;
                    float morph = clamp((far / grass_range - 0.72) / 0.25, 0.0, 1.0), drop = (ground.x - ground.y) * morph;
                    position += grass_up * (0.4 * grass_plant_height + 1e-3 * far * grass_is_early - drop);

                    vec3 toEye = grass_apparent_scale > 0.0 ? (grass_eye - position) / max(metres, 1e-3) : grass_backward;
                    vec3 normal = normalize(grass_up * length(grass_along_x) - grass_along_x * slopes.x - grass_along_z * slopes.y);
                    coverNormal = normal;
                    float steepness = clamp(dot(normal, toEye), 0.05, 1.0);
                    float leeway = max((ground.z + max(drop, 0.0) + 3e-4 * far) / steepness, TERRAIN_LEEWAY * far * grass_is_early);
                    gl_Position = fyrox_cameraData.viewProjectionMatrix * vec4(position, 1.0);
                    vec4 nearer = fyrox_cameraData.viewProjectionMatrix * vec4(position + toEye * min(leeway, 0.5 * metres), 1.0);
                    // The depth buffer has 24 bits, of which floats lose the last three.
                    if (gl_Position.w > 0.0) gl_Position.z = (nearer.z / nearer.w - 1e-6) * gl_Position.w;
                    if ((int(grass_quadrants) >> (code >> 10) & 1) == 0) gl_Position = vec4(2.0, 2.0, 2.0, 1.0);

                    vec2 size = vec2(textureSize(grassColors, 0)), first = vec2(inPage) * size / float(GRASS_PAGE_SIDE) + 0.5;
                    vec2 steps = vec2(cell) * (GRASS_STEPS / float(GRASS_CELLS));
                    coverUvs = vec4(first + steps, first + 0.5 * steps + vec2(GRASS_STEPS + 1.0, 0.0)) / size.xyxy;
                    vec2 plan = position.xz + vec2(0.55, -0.7) * (position.y * grass_is_on_surface);
                    coverPlaces = vec4(plan * grass_gust_tiles_per_metre - grass_wind_scroll, plan);
                    coverLook = vec4(morph, grass_strength * smoothstep(0.2, 0.75, far / grass_view_distance), steepness, grass_gust_shine * min(grass_wind_intensity, 1.0));

                    float altitude = grass_altitude(position), year = grass_yearAt(altitude, 0.5);
                    coverSeason = grass_withered(grass_autumnColor(grass_autumn), year);
                    #ifdef GRASS_WEATHER
                    // The ground only withers, and far cover does so by itself.
                    coverSeason *= smoothstep(0.4, 0.7, coverSeason.a) * (1.0 - 0.5 * smoothstep(50.0, 150.0, far));
                    vec3 sky = grass_planet_radius > 0.0 ? normalize(position - grass_climate_origin) : vec3(0.0, 1.0, 0.0);
                    float lying = smoothstep(0.45, 0.8, dot(normal, sky));
                    // In place of shine: whether it is level enough for puddles.
                    coverLook.w = smoothstep(0.985, 0.997, dot(normal, sky));
                    coverSheet = vec4(vec2(cell) * length(grass_along_x), ground.x - drop, dot(normal, grass_up) * (1.0 - grass_is_early));
                    vec2 marks = (vec2(inPage) * (GRASS_STEPS + 1.0) + 0.5 + steps) / ((GRASS_STEPS + 1.0) * float(GRASS_PAGE_SIDE));
                    coverWeather = vec4(marks, vec2(grass_snowAt(altitude), 1.0 - grass_curve(GRASS_NO_LITTER, year)) * lying);
                    #else
                    coverPlain = vec4(grass_plain_color, 1.0 - grass_blooming(grass_bloom, year));
                    #endif
                }
            "#,
            fragment_shader: r#"
                in vec4 coverUvs;
                in vec4 coverPlaces;
                in vec4 coverLook;
                in vec3 coverNormal;
                layout(location = 0) out vec4 albedo;
                layout(location = 1) out vec4 normal;
                layout(location = 2) out vec4 ambient;
                layout(location = 3) out vec4 material;
                layout(location = 4) out uint decalMask;
            "#,
        ),
    ],
)
