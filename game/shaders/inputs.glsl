// What a vertex is given, and the types of the library. All positions are in world space.
// The public part is described in docs/custom-shaders.md.

// The plant's unit shape in xyz, and its index within the draw in w.
layout(location = 0) in vec4 grassCorner;
#ifdef GRASS_CUTOUT
layout(location = 1) in vec2 grassCornerUv;
layout(location = 2) in vec3 grassCornerNormal;
#endif

out vec4 grassOutColor;   // colour, roughness
out vec4 grassOutNormal;  // normal, gain on direct light
out vec2 grassOutLight;   // glow, share of the fill light
#ifdef GRASS_TEXTURED
out vec2 grassOutUv;
out vec4 grassOutTint;
#endif
#ifdef GRASS_CUTOUT
out vec4 grassOutPetals;
out vec4 grassOutSoil;
#endif

// render/blades/layout.rs defines the per-draw uniforms and the texel accessors.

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
    vec3 grass_toEye;     // of unit length
    vec2 grass_plan;      // its place in its field, give or take periods of raggedness
    float grass_apparent; // the distance at which it would look as large at a 60 degree view
    float grass_curved;   // 0 once it has straightened into a triangle
    float grass_faded;    // how far it has melted into the ground
    float grass_stature;  // of the species' greatest height
    float grass_missing;  // octaves of thinning
    vec4 grass_overlay;   // what the season, snow and fire lay over its colour, premultiplied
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
    vec4 grass_petals;    // their colour, and 1 if they have one
    vec4 grass_soil;      // what is laid over a card or mesh
    float grass_through;  // the part of the glow that is sunlight
    float grass_fill;
};

float grassTime() {
    return grass_time;
}
