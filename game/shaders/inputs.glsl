// What a vertex is given, and the types of the library. All positions are in world space.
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
#define grass_frame GRASS_SLOT(8)      // time, wind strength up to 1, shine, root shade
#define grass_root GRASS_SLOT(9)       // colour, roughness
#define grass_tip GRASS_SLOT(10)       // colour, variation
#define grass_patch GRASS_SLOT(11)     // colour, texture columns
#define grass_sun GRASS_SLOT(12)       // direction to the sun, glow
#define grass_distant GRASS_SLOT(13)   // where curves end, most widening, where colours start to blend, ground blend
#define grass_spring GRASS_SLOT(14)    // hold, release, decay, frequency
#define grass_regrowth GRASS_SLOT(15)  // start, end, stubble, debug view
#define grass_pressing GRASS_SLOT(16)  // strength, threshold, is by vertex
// Slot 17 is the sun's hue, for gbuffer.glsl.
#define grass_chunk GRASS_SLOT(18)     // debug colour, how far it has risen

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
    vec4 soil;      // its ground's colour times the share that is known, then that share
    vec3 grass_crowd;
    float grass_stature;  // of the field's greatest height
    float grass_missing;  // octaves of thinning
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
