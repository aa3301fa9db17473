// What a vertex shader gives mesh_fragment.glsl.

out vec2 meshUv;
out vec3 meshNormal;
out vec4 meshOutward;
out vec4 meshColor;
// Its offset from the axis of the cone from the eye to the player, and how far short of the player it is; and the cone's radius.
out vec4 meshPlayer;
out float meshCone;
// The alpha cutoff, and whether it is unlit, roughness is in green, and opacity is in alpha.
out vec4 meshFlags;
#ifdef GRASS_TILED
// The corner of its tile, in tiles, which is negative if it has none; and how it wraps.
out vec4 meshTile;
#else
// The slots of its colour, normal, roughness and opacity maps.
out vec4 meshMaps;
// What multiplies the cutoff in four mips, and how much its normal and roughness maps show.
out vec4 meshCutoffs;
out float meshDetail;
#endif
