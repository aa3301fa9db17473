//! Has the engine make a glTF file's nodes, skins and animations, so that they keep the names that scenes and
//! scripts know them by. It is given a copy of the file with plain floats, and a stub for each mesh.

use super::{
    buffers::{normalised, width_of, Buffers, FLOAT},
    json::Json,
};
use crate::{
    engine::{scene_of, MemoryIo},
    import::{
        files::ModelFiles,
        limits::{check_tree, NumberBudget},
        Outcome,
    },
};
use fyrox::{asset::loader::ResourceLoader, resource::gltf::GltfLoader, scene::Scene};
use serde_json::{json, Map, Value};
use std::sync::Arc;

const DATA_FILE: &str = "data.bin";

/// The accessors of the copy. The first is the stubs' triangle.
struct PlainCopy<'a> {
    buffers: &'a Buffers<'a>,
    budget: &'a mut NumberBudget,
    accessors: Vec<Value>,
    floats: Vec<f32>,
}

/// The entries of an object that have these keys.
fn picked(object: &Value, keys: &[&str]) -> Value {
    keys.iter()
        .filter_map(|key| Some((key.to_string(), object.get(key)?.clone())))
        .collect::<Map<_, _>>()
        .into()
}

impl PlainCopy<'_> {
    /// Returns the index of the copy; `None` unless it has elements of this width.
    fn accessor(&mut self, index: &Value, width: usize) -> Outcome<Option<usize>> {
        let accessor = self.buffers.json["accessors"].at(index);
        if index.is_null() || width_of(accessor) != width || accessor["count"].as_index() == Some(0)
        {
            return Ok(None);
        }
        let floats = normalised(accessor, self.buffers.read(accessor, self.budget)?)?;
        let mut copy = json!({
            "bufferView": 0, "byteOffset": 4 * self.floats.len(), "count": floats.len() / width,
            "componentType": FLOAT, "type": accessor["type"],
        });
        // The engine takes an animation's length from the bounds of its times.
        if width == 1 {
            let bound = |pick: fn(f32, f32) -> f32| json!([floats.iter().copied().reduce(pick)]);
            (copy["type"], copy["min"], copy["max"]) =
                (json!("SCALAR"), bound(f32::min), bound(f32::max));
        }
        self.accessors.push(copy);
        self.floats.extend(floats);
        Ok(Some(self.accessors.len() - 1))
    }

    fn skin(&mut self, skin: &Value) -> Outcome<Value> {
        let mut copy = picked(skin, &["name", "joints"]);
        if let Some(matrices) = self.accessor(&skin["inverseBindMatrices"], 16)? {
            copy["inverseBindMatrices"] = matrices.into();
        }
        Ok(copy)
    }

    /// Leaves out the channels that the engine would panic on.
    fn animation(&mut self, animation: &Value) -> Outcome<Value> {
        let (mut channels, mut samplers) = (Vec::new(), Vec::new());
        for channel in animation["channels"].items() {
            let (target, sampler) =
                (&channel["target"], animation["samplers"].at(&channel["sampler"]));
            let width = match target["path"].as_str() {
                _ if self.buffers.json["nodes"].at(&target["node"]).is_null() => continue,
                Some("translation" | "scale") => 3,
                Some("rotation") => 4,
                Some("weights") => 1,
                _ => continue,
            };
            let (input, output) =
                (self.accessor(&sampler["input"], 1)?, self.accessor(&sampler["output"], width)?);
            let Some((input, output)) = input.zip(output) else { continue };
            channels.push(
                json!({"sampler": samplers.len(), "target": picked(target, &["node", "path"])}),
            );
            let interpolation = sampler["interpolation"].as_str().unwrap_or("LINEAR");
            samplers
                .push(json!({"input": input, "output": output, "interpolation": interpolation}));
        }
        let mut copy = picked(animation, &["name"]);
        (copy["channels"], copy["samplers"]) = (channels.into(), samplers.into());
        Ok(copy)
    }
}

/// One triangle, with as many blend shapes as the mesh has.
fn stub_of(mesh: &Value) -> Value {
    let targets = mesh["primitives"][0]["targets"].items().len();
    let mut stub = picked(mesh, &["weights"]);
    stub["primitives"] = json!([{"attributes": {"POSITION": 0}, "material": 0}]);
    if targets > 0 {
        stub["primitives"][0]["targets"] = vec![json!({"POSITION": 0}); targets].into();
    }
    if let Some(names) = mesh["extras"].get("targetNames") {
        stub["extras"] = json!({ "targetNames": names });
    }
    stub
}

fn check_nodes(nodes: &[Value]) -> Outcome<()> {
    let mut parents = vec![None; nodes.len()];
    for (parent, node) in nodes.iter().enumerate() {
        for child in node["children"].items() {
            let slot = child.as_index().and_then(|it| parents.get_mut(it));
            let slot = slot.ok_or(format!("it has no node {child}, which node {parent} lists"))?;
            if slot.replace(parent).is_some() {
                return Err(format!("its node {child} has two parents"));
            }
        }
    }
    check_tree(&parents)
}

/// The copy's JSON and its data.
fn copy_of(buffers: &Buffers, budget: &mut NumberBudget) -> Outcome<(Value, Vec<f32>)> {
    let file = buffers.json;
    check_nodes(file["nodes"].items())?;
    let triangle = json!({"bufferView": 0, "count": 3, "componentType": FLOAT, "type": "VEC3", "min": [0, 0, 0], "max": [0, 0, 0]});
    let mut copy = PlainCopy { buffers, budget, accessors: vec![triangle], floats: vec![0.0; 9] };
    // The engine lists meshes in the order of their nodes, and looks them up by their own indices. So each
    // node gets its own.
    let (mut nodes, mut meshes) = (Vec::new(), Vec::new());
    for node in file["nodes"].items() {
        let mut own = picked(
            node,
            &["name", "children", "matrix", "translation", "rotation", "scale", "skin"],
        );
        if !node["mesh"].is_null() {
            own["mesh"] = meshes.len().into();
            let mesh = file["meshes"].at(&node["mesh"]);
            // A target's JSON takes about as much memory as this many numbers.
            copy.budget.take(mesh["primitives"][0]["targets"].items().len().saturating_mul(256))?;
            meshes.push(stub_of(mesh));
        }
        nodes.push(own);
    }
    let skins: Vec<_> =
        file["skins"].items().iter().map(|it| copy.skin(it)).collect::<Outcome<_>>()?;
    let animations: Vec<_> =
        file["animations"].items().iter().map(|it| copy.animation(it)).collect::<Outcome<_>>()?;
    let length = 4 * copy.floats.len();
    let json = json!({
        "asset": {"version": "2.0"}, "nodes": nodes, "meshes": meshes, "materials": [{}], "skins": skins,
        "animations": animations, "accessors": copy.accessors,
        "bufferViews": [{"buffer": 0, "byteLength": length}], "buffers": [{"uri": DATA_FILE, "byteLength": length}],
    });
    Ok((json, copy.floats))
}

/// Its mesh nodes are in the file's order.
pub(super) async fn nodes_of(
    buffers: &Buffers<'_>,
    budget: &mut NumberBudget,
    files: &ModelFiles,
) -> Outcome<Scene> {
    let (json, floats) = copy_of(buffers, budget)?;
    let io = MemoryIo::new(&files.path, json.to_string().into_bytes()).with(
        &files.path.with_file_name(DATA_FILE),
        floats.iter().flat_map(|it| it.to_le_bytes()).collect(),
    );
    let loader = GltfLoader {
        resource_manager: files.resources.clone(),
        default_import_options: Default::default(),
    };
    let loading = loader.load(files.path.clone(), Arc::new(io));
    let payload = loading.await.map_err(|error| format!("it is damaged ({error})"))?;
    scene_of(payload, &files.resources).await.ok_or("the engine has stopped".into())
}
