// Exponential height fog in two layers, integrated along each ray. Alpha is the share of the pixel that shows.

// Thin haze scatters blue more than red.
const vec3 SCATTERING = vec3(0.78, 0.97, 1.25);

// The share of the light on it that mist gives back.
const float MIST_ALBEDO = 0.75;

// A planet's sky is that of space, so its haze takes this much of the sun's light.
const vec3 PLANET_HAZE = vec3(0.3, 0.5, 0.9);

// A sky's picture has haze of its own, so it takes this share.
const float SKY_SHARE = 0.5;

// A ray round a planet is taken as this many straight rises or falls.
const int PLANET_STEPS = 8;

float haze_altitude(vec3 position) {
    return grass_planet_radius > 0.0 ? distance(position, grass_origin) - grass_planet_radius : position.y - grass_origin.y;
}

// Both layers' mean density between two altitudes. It is 1 at the ground, and no more below.
vec2 haze_density(float from, float to) {
    vec2 low = min(from, to) / grass_heights, high = max(from, to) / grass_heights + 1e-2;
    return (min(high, 0.0) - min(low, 0.0) + exp(-max(low, 0.0)) - exp(-max(high, 0.0))) / (high - low);
}

void main() {
    float depth = textureLod(fyrox_sceneDepth, screenUv, 0.0).r;
    if (grass_hazed > 0.5) {
        float written = textureLod(grassDepths, screenUv, 0.0).r;
        if (written >= depth && grass_hazed < 1.5) discard;
        depth = written;
    }
    vec3 start = screen_position(0.0), ray = normalize(screen_position(0.9) - start);
    bool isSky = depth >= 1.0;
    float far = isSky ? 1e6 : distance(screen_position(depth), start);
    vec2 metres = vec2(0.0);
    vec3 up = vec3(0.0, 1.0, 0.0);
    if (grass_planet_radius > 0.0) {
        // Only the chord through the air counts.
        float nearest = dot(grass_origin - start, ray), top = grass_planet_radius + 6.0 * max(grass_heights.x, grass_heights.y);
        vec3 beside = start + ray * nearest - grass_origin;
        float chord = sqrt(max(top * top - dot(beside, beside), 0.0)), first = clamp(nearest - chord, 0.0, far);
        up = normalize(start + ray * clamp(nearest, 0.0, far) - grass_origin);
        float stride = (clamp(nearest + chord, 0.0, far) - first) / float(PLANET_STEPS);
        for (int index = 0; index < PLANET_STEPS; ++index) {
            vec3 point = start + ray * (first + stride * float(index));
            metres += stride * haze_density(haze_altitude(point), haze_altitude(point + ray * stride));
        }
    } else {
        metres = far * haze_density(haze_altitude(start), haze_altitude(start + ray * far));
    }
    vec2 depths = metres * grass_extinctions * (isSky ? SKY_SHARE : 1.0);
    // The world fades out before the far plane cuts it off.
    if (!isSky) depths.x -= log(1.001 - smoothstep(0.65, 1.0, dot(start + ray * far, grass_to_far_plane))) - 0.001;
    float total = depths.x + depths.y, mist = depths.y / max(total, 1e-9);
    float toSun = 0.5 + 0.5 * dot(ray, grass_sun_direction), narrow = pow(max(toSun, 1e-3), 24.0);
    // The air is still lit just after sunset.
    float rise = dot(up, grass_sun_direction);
    vec3 sun = grass_sunlight * clamp(1.0 + 10.0 * rise, 0.0, 1.0);
    vec3 haze = grass_planet_radius > 0.0 ? max(grass_haze_color, sun * PLANET_HAZE) : grass_haze_color;
    vec3 air = mix(haze, MIST_ALBEDO * (grass_skylight + sun * (0.2 + 0.3 * rise)), mist);
    air += sun * (grass_sun_glow * (0.12 * toSun * toSun * toSun + 0.45 * narrow));
    vec3 added = air * (1.0 - exp(-total * mix(SCATTERING, vec3(1.0), mist)));
    // The engine's picture has 10 bits, in which smooth haze would show bands.
    color = vec4(added + (screen_noise() - 0.5) * min(total, 1.0 / 1023.0), exp(-total));
}
