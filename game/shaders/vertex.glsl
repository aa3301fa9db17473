// Places, sways and pushes one vertex of a plant. All positions are in world space.
// The public part is described in docs/custom-shaders.md.

// The plant's unit shape in xyz, and its number within the chunk in w.
layout(location = 0) in vec4 grassCorner;
#ifdef GRASS_CUTOUT
layout(location = 1) in vec2 grassCornerUv;
layout(location = 2) in vec3 grassCornerNormal;
#endif

out vec4 grassOutColor;   // colour, roughness
out vec4 grassOutNormal;  // normal, glow
#ifdef GRASS_TEXTURED
out vec2 grassOutUv;
out vec4 grassOutTint;
#endif

// The values of one draw. render/uniforms.rs writes them in this order.
#define GRASS_SLOT(n) fyrox_instanceData.blendShapesWeights[n]
#define grass_eye GRASS_SLOT(0).xyz
#define grass_viewDistance GRASS_SLOT(0).w
#define grass_thinning GRASS_SLOT(1)   // log2 share at 1 m, power, band, log2 most share
#define grass_sizes GRASS_SLOT(2)      // least width, width step, height step, width per height
#define grass_sway GRASS_SLOT(3)       // least yaw, yaw step, least pitch, pitch step
#define grass_habit GRASS_SLOT(4)      // curl, flutter, alignment, push response
#define grass_travel GRASS_SLOT(5)     // wind direction, scroll
#define grass_cellular GRASS_SLOT(6)   // tiles a metre, sharpness, pitch, yaw
#define grass_blowing GRASS_SLOT(7)    // is texture wind, strength, vertical strength, lean
#define grass_frame GRASS_SLOT(8)      // time, wind strength up to 1, shine
#define grass_root GRASS_SLOT(9)       // colour, roughness
#define grass_tip GRASS_SLOT(10)       // colour, variation
#define grass_patch GRASS_SLOT(11)     // colour, texture columns
#define grass_sun GRASS_SLOT(12)       // direction to the sun, glow
#define grass_distant GRASS_SLOT(13)   // where curves end, most widening, where colours start to blend
#define grass_spring GRASS_SLOT(14)    // hold, release, decay, frequency
#define grass_regrowth GRASS_SLOT(15)  // start, end, stubble
#define grass_pressing GRASS_SLOT(16)  // strength, threshold, is by vertex

struct GrassBlade {
    vec3 root;
    vec3 groundNormal;
    vec3 up;        // the way it grows
    vec3 facing;
    vec3 side;
    float width;    // widened and faded for distance
    float height;
    float weight;   // this vertex: 0 at the root, 1 at the tip
    float random;   // 0 to 1
    float shade;    // how far it takes the patch colour
    vec4 tint;      // painted colour times its amount, then the amount
    vec2 sway;      // resting yaw and pitch, in radians
    float distance; // from the camera
    vec3 trample;   // the way it is trodden down; a length of 1 is flat
    float uncut;    // the share of its height that a cut has left
    float squish;   // the intensity on the whole plant
    vec3 grass_crowd;
};

struct GrassWind {
    float gust;  // 0 to 1
    vec2 turn;   // yaw and pitch of the tip, in radians
    vec3 shift;  // of the tip
    vec3 grass_local;  // the lean from zones and rings alone
};

struct GrassVertex {
    vec3 position;
    vec3 normal;
    vec3 color;  // sRGB
    float roughness;
    float glow;
    vec2 uv;
    vec4 tint;
};

float grassTime() {
    return grass_frame.x;
}

float grass_bits(uint word, int first, int count) {
    return float(int((word >> uint(first)) & ((1u << uint(count)) - 1u)));
}

vec3 grass_normalize(vec3 v, vec3 otherwise) {
    float squared = dot(v, v);
    return squared > 1e-10 ? v * inversesqrt(squared) : otherwise;
}

// Reads what render/marks.rs wrote about this blade. Times run on from there.
void grass_remember(ivec2 texel, mat3 axes, inout GrassBlade blade) {
    vec4 marks = texelFetch(grassMarks, texel, 0);
    uvec2 words = floatBitsToUint(marks.xw);
    vec2 ages = marks.yz + grassActors.grass_marksAge;

    float swing = max(ages.x - grass_spring.x, 0.0);
    float turn = swing * grass_spring.w * (0.9 + 0.2 * blade.random);
    float lean = mix(1.0, grass_spring.y, smoothstep(0.0, max(grass_spring.x, 1e-6), ages.x));
    lean *= swing * grass_spring.z < 7.0 ? exp(-swing * grass_spring.z) * (cos(turn) + sin(turn) * grass_spring.z / grass_spring.w) : 0.0;
    blade.trample = axes * (vec3(grass_bits(words.x, 0, 8) - 128.0, 0.0, grass_bits(words.x, 8, 8) - 128.0) * (lean / 127.0));
    blade.squish = grass_bits(words.x, 16, 10) / 1023.0;

    blade.uncut = mix(min(grass_regrowth.z / blade.height, 1.0), 1.0, smoothstep(grass_regrowth.x, grass_regrowth.y, ages.y));
    blade.height *= blade.uncut;

    vec3 push = (vec3(grass_bits(words.y, 0, 9), grass_bits(words.y, 9, 9), grass_bits(words.y, 18, 9)) - 256.0) / 64.0;
    blade.grass_crowd = axes * (push * abs(push));
}

// Unpacks what render/packing.rs packed, and thins the field with distance.
GrassBlade grassBlade() {
    int index = int(grassCorner.w);
    ivec2 texel = ivec2(index & 127, index >> 7);
    vec4 data = texelFetch(grassBlades, texel, 0);
    uvec3 words = floatBitsToUint(data.xzw);
    mat3 axes = mat3(fyrox_instanceData.worldMatrix);

    GrassBlade blade;
    vec2 place = (vec2(grass_bits(words.x, 0, 14), grass_bits(words.x, 14, 14)) + 0.5) / 128.0;
    blade.root = axes * vec3(place.x, data.y, place.y) + fyrox_instanceData.worldMatrix[3].xyz;

    vec2 slope = vec2(grass_bits(words.y, 15, 7), grass_bits(words.y, 22, 7)) / 63.0 - 1.0;
    blade.groundNormal = axes * vec3(slope.x, sqrt(max(1.0 - dot(slope, slope), 0.01)), slope.y);
    blade.up = normalize(mix(axes[1], blade.groundNormal, grass_habit.z));

    float heading = grass_bits(words.z, 8, 7) * (6.2831853 / 128.0);
    blade.facing = axes[0] * sin(heading) + axes[2] * cos(heading);
    blade.side = normalize(cross(blade.groundNormal, blade.facing));
    blade.shade = grass_bits(words.z, 15, 6) / 63.0;
    blade.random = fract(grass_bits(words.z, 21, 8) * 0.618034);
    blade.sway = grass_sway.xz + grass_sway.yw * vec2(grass_bits(words.z, 21, 4), grass_bits(words.z, 25, 4));
    blade.weight = clamp(grassCorner.y, 0.0, 1.0);
    blade.height = (grass_bits(words.z, 0, 8) + 1.0) * grass_sizes.z;
    blade.tint = vec4(0.0);
    blade.trample = blade.grass_crowd = vec3(0.0);
    blade.uncut = 1.0;
    blade.squish = 0.0;
#ifndef GRASS_PLAIN
    if (grassActors.grass_isTinted) blade.tint = texelFetch(grassTints, texel, 0);
    if (grassActors.grass_marksAge >= 0.0) grass_remember(texel, axes, blade);
#endif

    // A blade shrinks away as the share drawn at its distance falls to its own rank. The others
    // widen to make up for it: fully when seen from above, less where they hide each other.
    vec3 toEye = grass_eye - blade.root;
    blade.distance = max(length(toEye), 1e-3);
    float share = min(grass_thinning.x - grass_thinning.y * log2(blade.distance), grass_thinning.w);
    float rank = grass_bits(words.y, 0, 10) / 64.0 - 1023.0 / 64.0;
    float presence = clamp((share - rank) / grass_thinning.z, 0.0, 1.0);
    float steepness = abs(dot(toEye, blade.groundNormal)) / blade.distance;
    float missing = max(0.5 * grass_thinning.z - share, 0.0);
    float widening = min(exp2(missing * min(0.55 + 1.2 * steepness, 1.0)), grass_distant.y);
    float nearness = clamp(4.0 - 4.0 * blade.distance / grass_viewDistance, 0.0, 1.0);

    blade.width = grass_sizes.x + grass_bits(words.y, 10, 5) * grass_sizes.y + blade.height * grass_sizes.w;
    blade.width *= widening * presence * min(4.0 * nearness, 1.0);
    blade.height *= nearness;
#ifdef GRASS_CUTOUT
    blade.height *= presence;
#else
    // Stubble is the blade's broad foot.
    blade.width *= 1.7 - 0.7 * blade.uncut;
#endif
    return blade;
}

vec3 grass_downwind() {
    return vec3(grass_travel.x, 0.0, grass_travel.y);
}

// Adds zones of wind and the rings of impacts, as motion/flow.rs describes them.
void grass_flow(GrassBlade blade, inout GrassWind wind) {
    wind.grass_local = vec3(0.0);
#ifndef GRASS_PLAIN
    for (int i = 0; i < grassActors.grass_flowCount; ++i) {
        vec4 place = grassActors.grass_flows[3 * i];
        vec4 leans = grassActors.grass_flows[3 * i + 1];
        vec4 band = grassActors.grass_flows[3 * i + 2];
        vec3 away = blade.root - place.xyz;
        float within = 1.0 - smoothstep(band.x, band.y, abs(length(away) - place.w));
        float radius = length(away.xz);
        vec2 outward = away.xz / max(radius, 0.2);
        float ripple = sin(grassTime() * 11.0 - 2.2 * radius + 2.0 * outward.x * outward.y + 2.5 * blade.random);
        vec2 lean = (leans.xy + outward * leans.z + vec2(outward.y, -outward.x) * leans.w) * (within * (1.0 + band.z * ripple));
        wind.shift.xz += lean * blade.height;
        wind.grass_local.xz += lean;
        wind.gust = max(wind.gust, min(length(lean) * 0.6, 1.0));
    }
#endif
}

GrassWind grassWind(GrassBlade blade) {
    float noise = textureLod(grassGusts, blade.root.xz * grass_cellular.x - grass_travel.zw, 0.0).r;
    float cellular = pow(max(noise, 1e-4), grass_cellular.y);
    float n = noise - 0.5 + grass_blowing.w;

    // The settings of the kind of wind that is not in use are zero.
    GrassWind wind;
    wind.gust = mix(cellular, clamp(2.0 * n, 0.0, 1.0), grass_blowing.x);
    wind.turn = grass_cellular.wz * cellular;
    wind.shift = grass_downwind() * (n * grass_blowing.y) + blade.up * ((1.0 - n) * grass_blowing.z);
    grass_flow(blade, wind);
#if defined(GRASS_CURVED) || defined(GRASS_CUTOUT)
    float quiver = sin(grassTime() * (5.0 + floor(blade.random * 4.0)) + blade.random * 97.0);
    wind.turn += vec2(1.0, 0.5) * (quiver * grass_habit.y * (0.3 + wind.gust));
#endif
    return wind;
}

// From the nearest point of a capsule's axis to a point at `offset` from its centre.
vec3 grass_offAxis(vec3 offset, vec3 halfAxis) {
    return offset - halfAxis * clamp(dot(offset, halfAxis) / max(dot(halfAxis, halfAxis), 1e-9), -1.0, 1.0);
}

// How far the actors move the blade's tip. A crowd's push comes ready-made, in the blade's marks.
vec3 grassPush(GrassBlade blade) {
    vec3 push = blade.grass_crowd;
#ifndef GRASS_PLAIN
    for (int i = 0; i < grassActors.grass_pushing; ++i) {
        vec2 waves = sin(blade.root.xz * vec2(6.1, 5.3) + 1.7 * sin(blade.root.zx * vec2(3.7, 4.3)));
        float ragged = 0.35 + 0.3 * waves.x * waves.y;
        vec4 actor = grassActors.positions[i];
        vec4 style = grassActors.styles[i];
        vec3 away = grass_offAxis(blade.root - actor.xyz, grassActors.axes[i].xyz);
        float inside = 1.0 - smoothstep(0.0, 1.0, length(away) / (actor.w * (1.0 - style.y * ragged)));
        float along = min(inside * 64.0, 63.999);
        vec2 piece = texelFetch(grassFalloffs, ivec2(int(along), int(style.w)), 0).xy;
        float falloff = inside > 0.0 ? mix(piece.x, piece.y, fract(along)) : 0.0;
        away -= blade.groundNormal * (dot(away, blade.groundNormal) * style.z);
        // The nudge gives a way to fall to a blade that an actor stands exactly on or above.
        push += grass_normalize(away + blade.facing * 0.002, blade.facing) * (falloff * style.x);
    }
#endif
    return push * grass_habit.w;
}

// Lays a direction over, as far as the blade is trodden down.
vec3 grass_trample(GrassBlade blade, vec3 direction, float bend) {
#ifdef GRASS_PLAIN
    return direction;
#else
    float amount = max(length(blade.trample), 1e-6);
    float sine = sin(min(amount, 1.0) * 1.45 * (0.85 + 0.15 * bend));
    return grass_normalize(direction, blade.up) * sqrt(1.0 - sine * sine) + blade.trample * (sine / amount);
#endif
}

// Shortens an aim to the chord of the arc that leads there: by about (2 + cos) / 3.
vec3 grass_chord(GrassBlade blade, vec3 aim) {
    return aim * ((2.0 + dot(aim, grass_trample(blade, blade.up, 0.0))) / 3.0);
}

// Presses a vertex down, as motion/squish.rs does.
vec3 grass_squish(GrassBlade blade, vec3 position) {
#ifndef GRASS_PLAIN
    vec3 up = fyrox_instanceData.worldMatrix[1].xyz;
    float intensity = blade.squish;
    for (int i = 0; i < grassActors.count * int(grass_pressing.z); ++i) {
        vec4 actor = grassActors.positions[i];
        vec3 axis = grassActors.axes[i].xyz;
        vec3 offset = position - actor.xyz;
        float above = dot(actor.xyz - blade.root, up), reach = actor.w + abs(dot(axis, up));
        float apart = length(grass_offAxis(offset - up * dot(offset, up), axis - up * dot(axis, up)));
        if (above - reach <= blade.height && above + reach >= 0.0) intensity = max(intensity, 1.0 - apart / actor.w);
    }
    float height = dot(position - blade.root, up);
    float lowest = height > grass_pressing.y ? grass_pressing.y : min(height, 0.0);
    position += up * (max(height - intensity * grass_pressing.x * 0.5 * clamp(height, 0.0, 1.0), lowest) - height);
#endif
    return position;
}

// The direction from the root to the point that is `bend` of the way up.
vec3 grass_aim(GrassBlade blade, GrassWind wind, vec3 push, float bend) {
    vec3 downwind = grass_normalize(grass_downwind() - blade.up * dot(grass_downwind(), blade.up), blade.facing);
    vec2 turn = clamp(wind.turn * bend + blade.sway, -1.45, 1.45);
    vec2 sine = sin(turn);
    vec2 cosine = sqrt(1.0 - sine * sine);
    vec3 aim = (blade.up * cosine.x + cross(blade.up, downwind) * sine.x) * cosine.y + downwind * sine.y;
#ifdef GRASS_CURVED
    aim += blade.facing * (grass_habit.x * (0.3 + 1.4 * blade.random) * bend);
#endif
    aim += (wind.shift + push) * (bend / max(blade.height, 1e-3));
    aim = grass_trample(blade, aim, bend);
    // However it is pressed, a blade stays above the ground.
    float rise = dot(aim, blade.groundNormal);
    vec3 level = aim - blade.groundNormal * rise;
    return grass_normalize(level + blade.groundNormal * max(rise, 0.12 * length(level)), blade.facing);
}

void grass_color(GrassBlade blade, GrassWind wind, inout GrassVertex vertex) {
    // Far off, a wide blade stands for many, so it takes their average colour and does not speckle.
    float near = clamp(grass_distant.z / blade.distance, 0.12, 1.0);
    float weight = mix(0.62, blade.weight, near);
    // Stubble has pale cut ends.
    weight += 0.45 * (1.0 - weight) * (1.0 - blade.uncut);
    float brightness = 1.0 + (fract(blade.random * 13.0) - 0.5) * 0.45 * grass_tip.w * near;
#ifndef GRASS_CUTOUT
    vertex.uv = vec2(weight, 0.5);
#endif
    float patchy = smoothstep(0.42, 0.9, blade.shade) * grass_tip.w * weight;
    float shine = wind.gust * grass_frame.y * grass_frame.z;
    // Blades that are laid over show their paler sides.
    float laid = min(length(blade.trample) + 0.6 * length(wind.grass_local), 1.0);
    brightness *= 1.0 + (0.5 * shine + 0.28 * laid) * weight;
    float tinted = 0.35 + 0.65 * weight;

    vec3 color = mix(grass_root.rgb, grass_tip.rgb, weight);
#ifdef GRASS_TEXTURED
    // The fragment shader lays this over the texture.
    vec4 patchColor = vec4(grass_patch.rgb, 1.0) * patchy;
#ifdef GRASS_CUTOUT
    patchColor *= 0.3;
#endif
    vertex.tint = blade.tint * tinted + patchColor * (1.0 - blade.tint.a * tinted);
#else
    vertex.tint = vec4(0.0);
    color = mix(color, grass_patch.rgb, patchy);
    color = color * (1.0 - blade.tint.a * tinted) + blade.tint.rgb * (tinted * (0.6 + 0.4 * weight));
#endif
    vertex.color = color * brightness;
    vertex.roughness = grass_root.w * (1.0 - 0.5 * shine);
    float backlit = max(dot(blade.root - grass_eye, grass_sun.xyz) / blade.distance, 0.0);
    vertex.glow = grass_sun.w * weight * (0.3 + backlit * backlit);
#ifdef GRASS_SHOW_GUSTS
    vertex.color = vec3(wind.gust);
#endif
}

// Bends the blade, at its own length, and colours it.
GrassVertex grassShape(GrassBlade blade, GrassWind wind, vec3 push) {
    GrassVertex vertex;
    vertex.normal = blade.groundNormal;
#if !defined(GRASS_PLAIN) && !defined(GRASS_CUTOUT)
    // A blade that is laid over turns its broad face up, and so covers the ground.
    vec3 crosswise = cross(blade.groundNormal, blade.trample + 0.5 * (wind.grass_local + push / max(blade.height, 0.05)));
    float laid = min(length(crosswise), 1.0);
    blade.side = normalize(blade.side + crosswise * (dot(crosswise, blade.side) < 0.0 ? -3.0 : 3.0));
    blade.width *= 1.0 + 0.4 * laid;
#endif
#if defined(GRASS_CURVED)
    // With distance a blade straightens into the triangle that replaces it.
    float curved = 1.0 - smoothstep(0.65, 1.0, blade.distance / grass_distant.x);
    vec3 aim = grass_aim(blade, wind, push, mix(1.0, blade.weight, curved));
    float taper = mix(1.3 * (1.0 - blade.weight), 1.0 - blade.weight * blade.weight * blade.weight, curved);
    vec3 spine = grass_chord(blade, aim);
    vec3 across = blade.side * (grassCorner.x * taper);
    vec3 face = cross(blade.side, aim);
    face *= dot(face, grass_eye - blade.root) < 0.0 ? -1.0 : 1.0;
    vertex.normal += (face * 0.35 + blade.side * (grassCorner.x * 0.8)) * curved;
#elif defined(GRASS_CUTOUT)
    vec3 aim = grass_aim(blade, wind, push, blade.weight);
    vec3 spine = grass_chord(blade, aim);
    vec3 front = cross(blade.side, blade.groundNormal);
    vec3 across = blade.side * grassCorner.x + front * grassCorner.z;
    vertex.normal += 0.6 * (mat3(blade.side, blade.up, front) * grassCornerNormal);
    float column = floor(fract(blade.random * 7.0) * grass_patch.w);
    // A cut card shows the foot of its picture. A mesh, whose width follows its height, shrinks.
    float shown = max(blade.uncut, grass_sizes.w);
    vertex.uv = vec2((grassCornerUv.x + column) / grass_patch.w, 1.0 - (1.0 - grassCornerUv.y) * shown);
#else
    vec3 spine = grass_aim(blade, wind, push, blade.weight);
    vec3 across = blade.side * grassCorner.x;
#endif
    vertex.position = grass_squish(blade, blade.root + spine * (blade.height * grassCorner.y) + across * blade.width);
    grass_color(blade, wind, vertex);
    return vertex;
}

GrassVertex grassVertex() {
    GrassBlade blade = grassBlade();
    return grassShape(blade, grassWind(blade), grassPush(blade));
}

// Sets gl_Position, and hands the rest to the fragment library.
void grassEmit(GrassVertex vertex) {
    gl_Position = fyrox_cameraData.viewProjectionMatrix * vec4(vertex.position, 1.0);
    grassOutColor = vec4(vertex.color, vertex.roughness);
    grassOutNormal = vec4(normalize(vertex.normal), vertex.glow);
#ifdef GRASS_TEXTURED
    grassOutUv = vertex.uv;
    grassOutTint = vertex.tint;
#endif
}
