//! Guesses whether a file holds trees, other plants or props: by its names, and failing those by its shape.

use super::{look::PlantMaterial, mesh::Mesh, source::ModelFile};
use fyrox_grass_core::math::Vec3;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Kind {
    Prop,
    Tree,
    Plant,
    /// A plant that is never as tall as a tree.
    Herb,
}

/// The first kind that has one of a name's words wins, so a tree stump is a prop.
const WORDS: [(Kind, &str); 4] = [
    (
        Kind::Prop,
        "rock stone boulder pebble gravel cliff crag rubble debris litter log stump root firewood driftwood \
         stick plank fence wall gate post brick barrel crate bone skull shell crystal ore prop",
    ),
    (Kind::Tree, "tree oak pine fir spruce birch palm maple willow cypress poplar beech aspen cedar sequoia"),
        (Kind::Plant, "plant bush shrub hedge leaf leave reed crop cactus foliage vine ivy"),
    (Kind::Herb, "grass fern flower weed herb mushroom moss clover"),
];

/// The plants whose names hold a prop's.
const EXCEPTIONS: [[&str; 2]; 3] = [["stone", "pine"], ["rock", "rose"], ["stone", "crop"]];

/// A prop is at most this many times as tall as it is wide.
const MAX_SLENDERNESS: f32 = 1.4;

/// A compact body has at most this many times the area of its bounding box. A ball has 0.52.
const MAX_AREA: f32 = 1.1;

/// At most this share of a prop is green, or as vivid as a flower.
const MAX_LIVELY: f32 = 0.4;

/// Splits `WoodLog_02` into `wood` and `log`.
fn words_of(name: &str) -> Vec<String> {
    let mut spaced = String::new();
    for (letter, before) in name.chars().zip([' '].into_iter().chain(name.chars())) {
        if letter.is_uppercase() && before.is_lowercase() {
            spaced.push(' ');
        }
        spaced.extend(letter.to_lowercase());
    }
    spaced
        .split(|it: char| !it.is_alphabetic())
        .filter(|it| !it.is_empty())
        .map(String::from)
        .collect()
}

fn kind_of_name(name: &str) -> Option<Kind> {
    let words = words_of(name);
    // Exporters call the top node RootNode, or the like.
    let is_listed = |word: &String, list: &str| {
        let forms = [
            Some(&**word).filter(|it| *it != "root"),
            word.strip_suffix('s'),
            word.strip_suffix("es"),
        ];
        list.split_whitespace().any(|it| forms.contains(&Some(it)))
    };
    let is_exception = words.windows(2).any(|pair| EXCEPTIONS.iter().any(|it| it == pair));
    let mut kinds = WORDS.iter().skip(is_exception.into());
    kinds.find(|(_, list)| words.iter().any(|it| is_listed(it, list))).map(|it| it.0)
}

/// `path` is the file's, or empty. A plant may stand among stones, so a list of names is a prop's only if it has
/// no plant's.
pub(super) fn kind_by_names(path: &str, file: &ModelFile) -> Option<Kind> {
    let among = |names: &[String]| {
        // Roots are a prop only as a file of their own.
        let names = names.iter().filter(|it| !it.to_lowercase().contains("roots"));
        let kinds: Vec<_> = names.filter_map(|it| kind_of_name(it)).collect();
        [Kind::Tree, Kind::Plant, Kind::Herb, Kind::Prop].into_iter().find(|it| kinds.contains(it))
    };
    let mut parts = path.rsplit('/');
    let (own, folder) = (parts.next().unwrap_or_default(), parts.next().unwrap_or_default());
    // Sketchfab calls every file scene.gltf.
    let name = if own.starts_with("scene.") { folder } else { own };
    kind_of_name(name).or_else(|| among(&file.node_names)).or_else(|| among(&file.material_names))
}

/// The share of the surface of some triangles that is green, or as vivid as a flower.
pub(super) fn lively_share(mesh: &Mesh, triangles: &[[u32; 3]], looks: &[PlantMaterial]) -> f32 {
    const SAMPLES: usize = 2000;
    let (mut lively, mut all) = (0.0, 0.0);
    for triangle in triangles.iter().step_by(triangles.len().div_ceil(SAMPLES).max(1)) {
        let [a, b, c] = triangle.map(|it| mesh.vertices[it as usize]);
        let (area, texel) = (
            mesh.face_normal(triangle).norm(),
            looks[usize::from(a.look)].color_at((a.uv + b.uv + c.uv) / 3.0),
        );
        let color = Vec3::from_fn(|at, _| {
            f32::from(texel.unwrap_or_default()[at]) * f32::from(a.color[at]) / 255.0
        });
        let is_green = color.y > 1.08 * color.x && color.y > 1.08 * color.z;
        let is_vivid = color.max() > 160.0 && color.min() < 0.45 * color.max();
        lively += if is_green || is_vivid { area } else { 0.0 };
        all += area;
    }
    lively / all.max(f32::MIN_POSITIVE)
}

/// Whether a variant is opaque, squat, compact, and the colour of stone or wood.
pub(super) fn is_shaped_like_a_prop(mesh: &Mesh, looks: &[PlantMaterial]) -> bool {
    let (bounds, mut area) = (mesh.bounds(), 0.0);
    let size = bounds.max - bounds.min;
    for triangle in &mesh.triangles {
        if looks[usize::from(mesh.vertices[triangle[0] as usize].look)].is_cut_out {
            return false;
        }
        area += mesh.face_normal(triangle).norm() / 2.0;
    }
    let shares = 0.15..MAX_AREA;
    size.y < MAX_SLENDERNESS * size.xz().max()
        && shares.contains(&(area / (2.0 * size.dot(&size.yzx()))))
        && lively_share(mesh, &mesh.triangles, looks) < MAX_LIVELY
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_whole_words_tell_a_kind() {
        let props = ["WoodLog_Moss.fbx", "rock1.glb", "SM_TreeStump_A", "Rocks", "pine_roots"];
        assert_eq!(props.map(kind_of_name), [Some(Kind::Prop); 5]);
        assert_eq!(["Stone Pine", "BirchTree_2"].map(kind_of_name), [Some(Kind::Tree); 2]);
        assert_eq!(["flower_bushes", "Leaves"].map(kind_of_name), [Some(Kind::Plant); 2]);
        assert_eq!(
            ["Lodgepole", "Wallflower", "RootNode", "rock_rose"].map(kind_of_name),
            [None; 4]
        );
    }
}
