// Withered turf, wet ground, fallen leaves, scorch and snow, in that order. See render/cover/weather.rs for the channels.

in vec4 coverWeather;
in vec4 coverSheet;
in vec4 coverSeason;

// In metres.
const float LEAF_SIZE = 0.13;

// Any smoother, and a whole hillside would take the sky's colour.
const float WET_ROUGHNESS = 0.8;
const float PUDDLE_ROUGHNESS = 0.12;

// A leaf in each cell of a grid: its random number, or 2 between leaves.
float weather_leaf(vec2 place) {
    vec2 cell = mod(floor(place), 289.0), within = fract(place) - 0.5;
    vec3 random = fract(vec3(cell.xyx) * vec3(0.1031, 0.103, 0.0973));
    random += dot(random, random.yxz + 33.33);
    random = fract((random.xxy + random.yzz) * random.zyx);
    vec2 along = normalize(random.xy - 0.5 + 1e-4);
    return length(vec2(dot(within, along), 1.7 * dot(within, vec2(-along.y, along.x)))) < 0.5 ? random.z : 2.0;
}

void main() {
    vec2 plan = coverPlaces.zw;
    float pixel = length(fwidth(plan));
    vec4 ground = mix(textureLod(grassColors, coverUvs.xy, 0.0), textureLod(grassColors, coverUvs.zw, 0.0), coverLook.x);
    // Where the sheet is far steeper than its ground, it hangs from a ledge.
    vec3 across = cross(dFdx(coverSheet.xyz), dFdy(coverSheet.xyz));
    if (ground.a < 0.25 || abs(across.z) < 0.55 * coverSheet.w * length(across)) discard;
    vec4 marks = textureLod(grassMarks, coverWeather.xy, 0.0);
    // The noise has no mipmaps, so each octave fades to its mean before it would alias.
    float broad = (textureLod(grassGrain, plan.yx / 37.0, 0.0).r - 0.5) * (1.0 - smoothstep(2.0, 8.0, pixel));
    float fine = (textureLod(grassGrain, mat2(0.3, 0.12, -0.12, 0.3) * plan + broad, 0.0).r - 0.5) * (1.0 - smoothstep(0.15, 0.6, pixel));
    float open = 1.0 - ground.r, wet = grass_wetness * open, turf = max(2.0 * ground.a - 1.0, 0.0);
    // Puddles fill the hollows of bare, level ground, and are the first to dry.
    float soaked = wet * (1.0 - marks.a), puddle = smoothstep(0.0, 0.06, 0.22 * soaked - 0.3 - 0.6 * broad - 0.5 * fine) * soaked * coverLook.w * (1.0 - turf);
    vec4 color = grass_over(vec4(0.0), vec3(0.0), GRASS_WET_DARKENING * (soaked + puddle));
    vec4 straw = coverSeason * turf;
    color = color * (1.0 - straw.a) + vec4(straw.rgb * (0.86 + 0.3 * fine) * (1.0 - GRASS_WET_DARKENING * wet), straw.a);

    float litter = coverWeather.w * min(1.5 * ground.g * (1.0 + fine), 1.0), far = smoothstep(0.3, 1.0, pixel / LEAF_SIZE);
    if (litter > 0.0) {
        vec2 place = plan / LEAF_SIZE;
        float leaf = weather_leaf(place);
        if (leaf > litter) leaf = weather_leaf(mat2(0.8, 0.6, -0.6, 0.8) * place + 17.3);
        if (leaf > litter) leaf = weather_leaf(mat2(0.28, -0.96, 0.96, 0.28) * place + 5.7);
        float shade = mix(fract(leaf * 19.0), 0.5, far), age = grass_year < 0.5 ? 1.0 : smoothstep(0.82, 1.0, grass_year);
        vec3 hue = mix(vec3(0.72, 0.72 * ground.b / max(ground.g, 0.01), 0.13), vec3(0.38, 0.26, 0.14), max(0.8 * age, 0.9 * fract(shade * 7.0)));
        color = grass_over(color, hue * (0.7 + 0.5 * shade) * (1.0 - GRASS_WET_DARKENING * wet), mix(step(leaf, litter), 0.8 * litter, far));
    }

    float scorch = smoothstep(0.3, 0.6, marks.r + 0.5 * fine * min(4.0 * marks.r, 1.0));
    float embers = scorch * smoothstep(0.0, 0.35, marks.g * (0.55 + 2.4 * fine) - 0.55);
    color = grass_over(color, vec3(0.125, 0.112, 0.1) + 0.24 * smoothstep(-0.1, 0.45, fine + broad) * (1.0 - marks.g), 0.94 * scorch);
    color = grass_over(color, vec3(0.9, 0.25, 0.03), embers);

    // Thin snow lies in patches. A trail is a trough of shaded, trodden snow, and flames melt it.
    float trail = smoothstep(0.25, 0.7, marks.b + 0.4 * fine * marks.b), depth = coverWeather.z * open * (1.0 - marks.g);
    float snow = smoothstep(0.08, 0.3, (depth + (0.4 * fine + 0.25 * broad) * min(6.0 * depth, 1.0)) * (1.0 - 0.25 * trail));
    color = grass_over(color, GRASS_SNOW_COLOR * (1.0 + 0.06 * fine) * mix(vec3(1.0), vec3(0.62, 0.68, 0.77) + 0.2 * fine, trail), snow);
    float solid = max(snow, scorch), smoothed = max(solid, soaked);
    if (max(color.a, smoothed) < 0.004) discard;

    albedo = color;
    normal = vec4(normalize(normalize(coverNormal) + vec3(broad, 0.0, fine * (1.0 + 3.0 * trail)) * (0.3 * snow)) * 0.5 + 0.5, 1.0) * max(snow, puddle);
    ambient = vec4(embers);
    material = vec4(0.0, mix(mix(WET_ROUGHNESS, PUDDLE_ROUGHNESS, puddle), 0.95, solid), 1.0, 1.0) * smoothed;
    decalMask = 0u;
}
