// Mirrors core/src/climate.rs, whose constants render/shared/climate.rs defines here.

const vec3 GRASS_FRESH_COLOR = vec3(0.55, 0.76, 0.2);
const vec3 GRASS_SNOW_COLOR = vec3(0.86, 0.88, 0.92);

float grass_curve(vec4 times, float year) {
    return smoothstep(times.x, times.y, year) - smoothstep(times.z, times.w, year);
}

float grass_altitude(vec3 position) {
    return grass_planet_radius > 0.0 ? distance(position, grass_climate_origin) - grass_planet_radius : position.y - grass_climate_origin.y;
}

// Midsummer in a scene that has no seasons.
float grass_yearAt(float altitude, float random) {
    float stretch = 1.0 + clamp(altitude * grass_year_stretch, 0.0, 1.0) + GRASS_YEAR_SPREAD * (random - 0.5);
    return grass_year < 0.0 ? 0.5 : clamp(0.5 + (grass_year - 0.5) * stretch, 0.0, 1.0);
}

float grass_blooming(vec2 dates, float year) {
    vec2 past = smoothstep(dates - GRASS_BLOOM_FADE, dates + GRASS_BLOOM_FADE, vec2(year));
    return grass_year < 0.0 ? 1.0 : (dates.x > 0.0 ? past.x : 1.0) - (dates.y < 1.0 ? past.y : 0.0);
}

float grass_snowAt(float altitude) {
    return grass_snow * smoothstep(-GRASS_SNOW_LINE_FADE, GRASS_SNOW_LINE_FADE, altitude - grass_snow_line);
}

// Lays a colour over a premultiplied one.
vec4 grass_over(vec4 under, vec3 color, float amount) {
    return mix(under, vec4(color, 1.0), amount);
}

// From `pack_autumn` in render/shared/climate.rs. Alpha is 0 for an evergreen.
vec4 grass_autumnColor(float code) {
    return vec4(vec3(ivec3(int(code)) >> ivec3(0, 8, 16) & 255) / 255.0, step(0.0, code));
}

// What the season lays over grass. Withered grass bleaches through the winter.
vec4 grass_withered(vec4 autumn, float year) {
    float weathered = 1.0 - grass_curve(vec4(0.2, 0.4, 0.8, 0.95), year);
    vec3 dry = mix(autumn.rgb, autumn.rgb * vec3(0.84, 0.82, 0.8) + vec3(0.0, 0.03, 0.06), weathered);
    vec4 fresh = vec4(GRASS_FRESH_COLOR * 0.85, 1.0) * (0.4 * grass_curve(GRASS_FRESH, year));
    return grass_over(fresh, dry, 0.9 * (1.0 - grass_curve(GRASS_GRASS_GREEN, year))) * autumn.a;
}
