//! Code specific to Fyrox 1.0.1: change detection, resource access and workarounds.

mod asset_files;
mod backdrop;
mod cpu_cache;
mod gpu_only;

#[cfg(test)]
pub(crate) mod glslang;
mod guard;
mod lines;
mod memory_io;
mod node_list;
mod prefabs;
mod render_targets;
mod resources;
mod samplers;
mod scripts;
mod shader_check;
mod tagged_draws;
mod textures;
mod tracker;
mod types;
mod versions;
mod warm_up;
mod warning_log;

pub(crate) use asset_files::{read_file, read_files_with};
pub(crate) use backdrop::FarDepthClear;
pub(crate) use cpu_cache::{prefetch_node, AHEAD};
pub(crate) use gpu_only::GpuOnlyTexture;
pub(crate) use guard::FormatGuard;
pub(crate) use lines::{read_lines, write_lines};
pub(crate) use memory_io::{scene_of, MemoryIo};
pub(crate) use node_list::NodeList;
pub(crate) use prefabs::{original_in, Nodes};
pub(crate) use render_targets::{draw_bundles, RenderTarget, RenderTargets};
pub(crate) use resources::{
    diffuse_of, failure_of, is_held, path_of, project_path, quoted_path, remember_paths,
    request_path, vertex_colors,
};
pub(crate) use samplers::add_samplers;
pub(crate) use scripts::{Checked, FoundScript, ScriptTracker, Scripted};
pub(crate) use shader_check::{compile_with, try_to_compile};
pub(crate) use tagged_draws::TaggedDraws;
pub(crate) use textures::{in_color, with_mips, ColorCopy};
pub(crate) use tracker::ChangeTracker;
pub(crate) use types::{distance_to_box, share_a_layer, Aabb, RectExt};
pub(crate) use versions::{content_of, textures_of, version_of_chunk, version_of_surface};
pub(crate) use warm_up::WarmUp;
pub(crate) use warning_log::WarningLog;
