//! The built-in plants. Each is a design, and costs next to nothing until it is used.

use crate::{
    import::{parse_design, Generated, PlantModel},
    model::released::{model_id, RELEASED},
};
use fyrox::{
    asset::{builtin::BuiltInResource, untyped::ResourceKind, Resource},
    core::parking_lot::Mutex,
    graph::SceneGraph,
    resource::model::{Model, ModelResource},
    scene::{
        collider::{Collider, ColliderShape},
        graph::Graph,
    },
};
use fyrox_grass_core::task::SlicedTask;
use std::sync::{
    atomic::{AtomicBool, Ordering},
    LazyLock,
};

macro_rules! plants {
    ($($number:literal $name:literal $file:literal,)+) => {
        &[$(($number, $name, concat!("Grass ", $name, " Model"), include_str!(concat!("../../../assets/designs/", $file, ".plant"))),)+]
    };
}

/// The number in its UUID, its name, its model's name, and its file. Props have 5 to 7.
const PLANTS: &[(u8, &str, &str, &str)] = plants![
    0 "Fern" "fern",
    1 "Bush" "hazel",
    2 "Oak" "oak",
    3 "Birch" "birch",
    4 "Spruce" "spruce",
    8 "Acacia" "acacia",
    9 "Agave" "agave",
    10 "Apple" "apple",
    11 "Bamboo" "bamboo",
    12 "Banana" "banana",
    13 "Baobab" "baobab",
    14 "Barrel Cactus" "barrel_cactus",
    15 "Cherry" "cherry",
    16 "Coconut Palm" "coconut_palm",
    17 "Cypress" "cypress",
    18 "Date Palm" "date_palm",
    19 "Dead Tree" "dead_tree",
    20 "Fan Palm" "fan_palm",
    21 "Fir" "fir",
    22 "Joshua Tree" "joshua_tree",
    23 "Juniper" "juniper",
    24 "Kapok" "kapok",
    25 "Maple" "maple",
    26 "Oleander" "oleander",
    27 "Olive" "olive",
    28 "Pine" "pine",
    29 "Poplar" "poplar",
    30 "Saguaro" "saguaro",
    31 "Stone Pine" "stone_pine",
    32 "Tree Fern" "tree_fern",
    33 "Willow" "willow",
    34 "Redwood" "redwood",
];

/// The models whose nodes still have placeholders.
static UNFILLED: Mutex<Vec<PlantModel>> = Mutex::new(Vec::new());
static HAS_FILLED: AtomicBool = AtomicBool::new(false);

pub(super) static MODELS: LazyLock<Mutex<Vec<BuiltInResource<Model>>>> = LazyLock::new(|| {
    let build = |&(number, _, name, text): &(u8, &str, &'static str, &str)| {
        let mut generated =
            Generated::new(parse_design(text.as_bytes()).expect("built-in plants are valid"));
        if let Some((spacing, extents)) = RELEASED.get(usize::from(number)) {
            (generated.spacing, generated.heights) = (*spacing, extents.map(|it| it.height).into());
        }
        let (plant, model) = PlantModel::new(generated, |_| Default::default());
        UNFILLED.lock().push(plant);
        BuiltInResource::new_no_source(
            name,
            Resource::new_ok(model_id(number), ResourceKind::External, model),
        )
    };
    Mutex::new(PLANTS.iter().map(build).collect())
});

/// Each built-in plant's name, its model, and the text of its file.
pub fn built_in_plants() -> Vec<(&'static str, ModelResource, &'static str)> {
    PLANTS
        .iter()
        .zip(MODELS.lock().iter())
        .map(|(it, model)| (it.1, model.resource(), it.3))
        .collect()
}

/// Gives meshes and textures to the nodes that have been instantiated from a built-in plant. The plugins do this in
/// each update.
pub fn fill_built_in_models() {
    for plant in UNFILLED.lock().extract_if(.., |it| it.has_instances()) {
        SlicedTask::run(plant.fill());
        HAS_FILLED.store(true, Ordering::Relaxed);
    }
}

/// Physics may have read a placeholder in the update before its model was filled.
pub(crate) fn rebuild_stale_colliders<'a>(graphs: impl Iterator<Item = &'a mut Graph>) {
    if !HAS_FILLED.swap(false, Ordering::Relaxed) {
        return;
    }
    for graph in graphs {
        let is_plant = |node| {
            let model = graph.try_get_node(node).ok().and_then(|it| it.root_resource());
            model.is_some_and(|it| Generated::of(&it).is_some())
        };
        let is_stale = |collider: &Collider| match collider.shape() {
            ColliderShape::Trimesh(it) => it.sources.iter().any(|it| is_plant(it.0)),
            ColliderShape::Polyhedron(it) => is_plant(it.geometry_source.0),
            _ => false,
        };
        let stale = graph.pair_iter().filter(|it| it.1.cast().is_some_and(is_stale));
        for handle in Vec::from_iter(stale.map(|it| it.0)) {
            graph[handle].cast_mut::<Collider>().into_iter().for_each(|it| _ = it.shape_mut());
        }
    }
}
