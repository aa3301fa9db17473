//! Writes small glTF, FBX and OBJ files with the traits of downloaded ones, for tests, benchmarks and fuzzers.

use crate::Studio;
use fyrox::{
    core::futures::executor::block_on,
    resource::model::{Model, ModelResource},
};
use image::{Rgba, RgbaImage};
use serde_json::{json, Value};
use std::{fs, path::Path};

/// An upright square of 1 m that faces -Z, with its picture the right way round.
pub const CARD: [[f32; 3]; 4] =
    [[0.5, 0.0, 0.0], [-0.5, 0.0, 0.0], [-0.5, 1.0, 0.0], [0.5, 1.0, 0.0]];
/// With V downward, as glTF has it.
pub const CARD_UVS: [[f32; 2]; 4] = [[0.0, 1.0], [1.0, 1.0], [1.0, 0.0], [0.0, 0.0]];
/// Its two triangles.
pub const CARD_INDICES: [u32; 6] = [0, 1, 2, 0, 2, 3];

/// The same card as an OBJ file, in the material `Leaf` of `card.mtl`.
pub const CARD_OBJ: &str =
    "mtllib card.mtl\no Card\nv 0.5 0 0\nv -0.5 0 0\nv -0.5 1 0\nv 0.5 1 0\n\
                            vt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\nusemtl Leaf\nf 1/1 2/2 -2/-2 -1/-1\n";

/// The same card in FBX 6, 2 m tall by its node's scale, with the picture `leaf.png`.
pub const CARD_FBX_6: &str = r#"FBXHeaderExtension: { FBXVersion: 6100 }
Objects: {
    Model: "Model::Card", "Mesh" {
        Properties60: { Property: "Lcl Scaling", "Lcl Scaling", "A+",2,2,2 }
        Vertices: 0.5,0,0,-0.5,0,0,
            -0.5,1,0,0.5,1,0
        PolygonVertexIndex: 0,1,2,-4
    }
    Material: "Material::Leaf", "" { }
    Texture: "Texture::Leaf", "TextureVideoClip" { RelativeFilename: "leaf.png" }
}
Connections: {
    Connect: "OO", "Model::Card", "Model::Scene"
    Connect: "OO", "Material::Leaf", "Model::Card"
    Connect: "OO", "Texture::Leaf", "Model::Card"
}"#;

/// Writes a file, and the folders that it is in.
pub fn write(path: impl AsRef<Path>, bytes: impl AsRef<[u8]>) {
    fs::create_dir_all(path.as_ref().parent().unwrap()).unwrap();
    fs::write(path, bytes).unwrap();
}

/// Writes a picture of two colours, on its left and its right, in the format of its extension.
pub fn write_picture(path: &str, halves: [[u8; 4]; 2]) {
    write(path, []);
    RgbaImage::from_fn(32, 32, |x, _| Rgba(halves[x as usize / 16])).save(path).unwrap();
}

impl Studio {
    /// Loads a model, anew if it was loaded before.
    pub fn load_model(&self, path: &str) -> Result<ModelResource, String> {
        let resources = &self.engine.resource_manager;
        resources.state().destroy_unused_resources();
        block_on(resources.request::<Model>(path)).map_err(|error| error.to_string())
    }
}

/// A glTF file that is being put together.
pub struct Gltf {
    /// All but its buffer.
    pub json: Value,
    data: Vec<u8>,
}

impl Default for Gltf {
    fn default() -> Self {
        Self { json: json!({"asset": {"version": "2.0"}}), data: Vec::new() }
    }
}

impl Gltf {
    /// One node with the card, which has no normals and no material yet.
    pub fn card() -> Self {
        let mut file = Self::default();
        let primitive = file.primitive(&CARD, &CARD_INDICES);
        file.push("meshes", json!({"primitives": [primitive]}));
        file.first_primitive()["attributes"]["TEXCOORD_0"] = file.floats(&CARD_UVS).into();
        file.push("nodes", json!({"name": "Card", "mesh": 0}));
        file
    }

    /// Gives the first primitive a material, and that a first texture of this URI.
    pub fn with_material(mut self, material: Value, picture: &str) -> Self {
        self.first_primitive()["material"] = self.push("materials", material).into();
        let source = self.push("images", json!({ "uri": picture }));
        self.push("textures", json!({ "source": source }));
        self
    }

    /// That of its first mesh.
    pub fn first_primitive(&mut self) -> &mut Value {
        &mut self.json["meshes"][0]["primitives"][0]
    }

    /// Adds to one of its lists, and returns the index.
    pub fn push(&mut self, list: &str, item: Value) -> usize {
        let mut items = self.json[list].as_array().cloned().unwrap_or_default();
        items.push(item);
        self.json[list] = items.as_slice().into();
        items.len() - 1
    }

    /// Adds a buffer view.
    pub fn view(&mut self, bytes: &[u8]) -> usize {
        let view = json!({"buffer": 0, "byteOffset": self.data.len(), "byteLength": bytes.len()});
        self.data.extend(bytes);
        self.data.resize(self.data.len().next_multiple_of(4), 0);
        self.push("bufferViews", view)
    }

    /// Adds an accessor of floats.
    pub fn floats<const N: usize>(&mut self, values: &[[f32; N]]) -> usize {
        let view = self.view(
            &values.as_flattened().iter().flat_map(|it| it.to_le_bytes()).collect::<Vec<_>>(),
        );
        let kind = match N {
            1 => "SCALAR".into(),
            16 => "MAT4".into(),
            _ => format!("VEC{N}"),
        };
        let [min, max] = [f32::min, f32::max].map(|pick| {
            (0..N).filter_map(|at| values.iter().map(|it| it[at]).reduce(pick)).collect::<Vec<_>>()
        });
        self.push("accessors", json!({"bufferView": view, "componentType": 5126, "count": values.len(), "type": kind, "min": min, "max": max}))
    }

    /// Adds the accessors of a primitive, and returns that.
    pub fn primitive(&mut self, positions: &[[f32; 3]], indices: &[u32]) -> Value {
        let (positions, view) = (
            self.floats(positions),
            self.view(&indices.iter().flat_map(|it| it.to_le_bytes()).collect::<Vec<_>>()),
        );
        let indices = self.push("accessors", json!({"bufferView": view, "componentType": 5125, "count": indices.len(), "type": "SCALAR"}));
        json!({"attributes": {"POSITION": positions}, "indices": indices})
    }

    /// As one binary file.
    pub fn to_glb(&self) -> Vec<u8> {
        let mut json = self.json.clone();
        json["buffers"] = json!([{"byteLength": self.data.len()}]);
        let mut text = json.to_string().into_bytes();
        text.resize(text.len().next_multiple_of(4), b' ');
        let [version, length, first, second] =
            [2, 28 + text.len() + self.data.len(), text.len(), self.data.len()]
                .map(|it| (it as u32).to_le_bytes());
        [b"glTF", &version[..], &length, &first, b"JSON", &text, &second, b"BIN\0", &self.data]
            .concat()
    }

    /// Writes a `.glb`, or a `.gltf` with its data beside it.
    pub fn write(&self, path: &str) {
        if path.ends_with(".glb") {
            return write(path, self.to_glb());
        }
        let (mut json, data) = (self.json.clone(), Path::new(path).with_extension("bin"));
        let uri = data.file_name().unwrap().to_string_lossy().replace(' ', "%20");
        json["buffers"] = json!([{"byteLength": self.data.len(), "uri": uri}]);
        write(data, &self.data);
        write(path, json.to_string());
    }
}

/// A record of an FBX file: its name, its values and its children. A value may be a list of numbers.
#[derive(Clone)]
pub struct Fbx(pub &'static str, pub Value, pub Vec<Fbx>);

impl Fbx {
    /// One with no children.
    pub fn leaf(name: &'static str, values: Value) -> Self {
        Self(name, values, Vec::new())
    }

    fn properties(all: &[(&str, &[f64])]) -> Self {
        let property = |(name, values): &(&str, &[f64])| {
            Self::leaf(
                "P",
                [*name, "", "", ""]
                    .map(Value::from)
                    .into_iter()
                    .chain(values.iter().map(|it| json!(it)))
                    .collect(),
            )
        };
        Self("Properties70", json!([]), all.iter().map(property).collect())
    }

    /// The card in centimetres, as Blender writes it: with a linear colour, and a picture for each property
    /// in `maps`. Its corners have the vertex colours black, green, green and black.
    pub fn card(color: [f64; 3], maps: &[(&str, &str)]) -> Self {
        let layer = |name, key, values: Value| {
            let kinds = [
                ("MappingInformationType", "ByPolygonVertex"),
                ("ReferenceInformationType", "Direct"),
            ];
            let kinds = kinds.map(|(key, kind)| Self::leaf(key, json!([kind])));
            Self(
                name,
                json!([0]),
                kinds.into_iter().chain([Self::leaf(key, json!([values]))]).collect(),
            )
        };
        let geometry = vec![
            Self::leaf("Vertices", json!([CARD.as_flattened()])),
            Self::leaf("PolygonVertexIndex", json!([[0, 1, 2, -4]])),
            layer("LayerElementNormal", "Normals", json!([0.0, 0.0, -1.0].repeat(4))),
            layer(
                "LayerElementUV",
                "UV",
                json!(CARD_UVS.map(|[u, v]| [u, 1.0 - v]).as_flattened()),
            ),
            layer(
                "LayerElementColor",
                "Colors",
                json!([0.0, 1.0, 1.0, 0.0].map(|it| [0.0, it, 0.0, 1.0]).as_flattened()),
            ),
        ];
        let mut objects = vec![
            Self("Geometry", json!([1, "Card", "Mesh"]), geometry),
            Self(
                "Model",
                json!([2, "Card", "Mesh"]),
                vec![Self::properties(&[("Lcl Scaling", &[100.0; 3])])],
            ),
            Self(
                "Material",
                json!([3, "Leaf", ""]),
                vec![Self::properties(&[("DiffuseColor", &color)])],
            ),
        ];
        let mut links = vec![json!(["OO", 2, 0]), json!(["OO", 1, 2]), json!(["OO", 3, 2])];
        for ((property, path), id) in maps.iter().zip(10..) {
            objects.push(Self(
                "Texture",
                json!([id, "Map", ""]),
                vec![Self::leaf("RelativeFilename", json!([path]))],
            ));
            links.push(json!(["OP", id, 3, property]));
        }
        let header = vec![
            Self::leaf("FBXVersion", json!([7400])),
            Self::leaf("Creator", json!(["Blender"])),
        ];
        let records = vec![
            Self("FBXHeaderExtension", json!([]), header),
            Self(
                "GlobalSettings",
                json!([]),
                vec![Self::properties(&[("UnitScaleFactor", &[1.0])])],
            ),
            Self("Objects", json!([]), objects),
            Self(
                "Connections",
                json!([]),
                links.into_iter().map(|it| Self::leaf("C", it)).collect(),
            ),
        ];
        Self("", json!([]), records)
    }

    fn values(&self) -> &[Value] {
        self.1.as_array().unwrap()
    }

    /// Its children, as a text file.
    pub fn to_text(&self) -> String {
        let record = |it: &Self| {
            let value = |it: &Value| match it {
                Value::Array(all) => {
                    format!("*{} {{\na: {}\n}}", all.len(), it.to_string().trim_matches(['[', ']']))
                }
                Value::String(text) => format!("\"{text}\""),
                number => number.to_string(),
            };
            let values = it.values().iter().map(value).collect::<Vec<_>>().join(", ");
            let children =
                if it.2.is_empty() { String::new() } else { format!(" {{\n{}}}", it.to_text()) };
            format!("{}: {values}{children}\n", it.0)
        };
        self.2.iter().map(record).collect()
    }

    /// Its children, as a binary file.
    pub fn to_binary(&self) -> Vec<u8> {
        let mut bytes = [&b"Kaydara FBX Binary  \0\x1a\0"[..], &7400u32.to_le_bytes()].concat();
        self.write_children(&mut bytes);
        bytes
    }

    fn write_children(&self, bytes: &mut Vec<u8>) {
        let word = |number: usize| (number as u32).to_le_bytes();
        for record in &self.2 {
            let start = bytes.len();
            bytes.extend(
                [
                    &word(0)[..],
                    &word(record.values().len()),
                    &word(0),
                    &[record.0.len() as u8],
                    record.0.as_bytes(),
                ]
                .concat(),
            );
            for value in record.values() {
                bytes.extend(match value {
                    Value::String(text) => [&b"S"[..], &word(text.len()), text.as_bytes()].concat(),
                    Value::Array(all) => {
                        let data: Vec<_> =
                            all.iter().flat_map(|it| it.as_f64().unwrap().to_le_bytes()).collect();
                        [&b"d"[..], &word(all.len()), &word(0), &word(data.len()), &data].concat()
                    }
                    whole if whole.is_i64() => {
                        [&b"L"[..], &whole.as_i64().unwrap().to_le_bytes()].concat()
                    }
                    number => [&b"D"[..], &number.as_f64().unwrap().to_le_bytes()].concat(),
                });
            }
            if !record.2.is_empty() {
                record.write_children(bytes);
            }
            let end = word(bytes.len());
            bytes[start..start + 4].copy_from_slice(&end);
        }
        bytes.extend([0; 13]);
    }
}

/// The card, with a skin of two bones, a blend shape, and an animation of both.
pub fn animated_card() -> Gltf {
    let mut file = Gltf::card().with_material(json!({}), "unused.png");
    file.json["textures"] = json!([]);
    let joints = file.view(&[0, 0, 0, 0, 0, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0]);
    let joints = file.push(
        "accessors",
        json!({"bufferView": joints, "componentType": 5121, "count": 4, "type": "VEC4"}),
    );
    let [weights, normals] =
        [file.floats(&[[1.0, 0.0, 0.0, 0.0]; 4]), file.floats(&[[0.0, 0.0, -1.0]; 4])];
    let [offsets, times] = [file.floats(&[[0.0, 0.0, 0.5]; 4]), file.floats(&[[0.0], [1.0]])];
    let moves = file.floats(&[[0.0; 3], [0.0, 2.0, 0.0]]);
    let primitive = file.first_primitive();
    for (name, accessor) in [("JOINTS_0", joints), ("WEIGHTS_0", weights), ("NORMAL", normals)] {
        primitive["attributes"][name] = accessor.into();
    }
    primitive["targets"] = json!([{ "POSITION": offsets }]);
    file.json["meshes"][0]["extras"] = json!({"targetNames": ["Bent"]});
    file.json["nodes"] = json!([{"name": "Card", "mesh": 0, "skin": 0}, {"name": "Bone", "children": [2]}, {"name": "Bone", "translation": [0, 1, 0]}]);
    file.json["skins"] = json!([{"joints": [1, 2]}]);
    file.json["animations"] = json!([{
        "name": "Grow", "samplers": [{"input": times, "output": moves}, {"input": times, "output": times}],
        "channels": [{"sampler": 0, "target": {"node": 2, "path": "translation"}}, {"sampler": 1, "target": {"node": 0, "path": "weights"}}],
    }]);
    file
}

/// The card's mesh in Draco's plainest form: sequential, with raw floats.
pub fn draco_card() -> Gltf {
    let (mut file, mut packed) = (Gltf::card(), b"DRACO\x02\x02\x01\0\0\0\x02\x04\x01".to_vec());
    packed.extend(CARD_INDICES.map(|it| it as u8));
    // One decoder, of one attribute: a position of three floats, with the id 0.
    packed.extend([1, 1, 0, 9, 3, 0, 0, 0]);
    packed.extend(CARD.as_flattened().iter().flat_map(|it| it.to_le_bytes()));
    let extension = json!({"bufferView": file.view(&packed), "attributes": {"POSITION": 0}});
    file.first_primitive()["extensions"] = json!({ "KHR_draco_mesh_compression": extension });
    file.json["extensionsRequired"] = json!(["KHR_draco_mesh_compression"]);
    (0..2).for_each(|at| file.json["accessors"][at]["bufferView"] = Value::Null);
    file
}

/// A file of each kind that has a reader, with its extension.
pub fn samples() -> [(&'static str, Vec<u8>); 6] {
    let fbx = Fbx::card([0.5; 3], &[("DiffuseColor", "leaf.png")]);
    [
        ("glb", animated_card().to_glb()),
        ("glb", draco_card().to_glb()),
        ("fbx", fbx.to_binary()),
        ("fbx", fbx.to_text().into_bytes()),
        ("fbx", CARD_FBX_6.into()),
        ("obj", CARD_OBJ.into()),
    ]
}

/// Loads any bytes as a model, and reads that as a plant and as a prop. Panics where a reader does.
pub fn try_model(studio: &mut Studio, extension: &str, bytes: &[u8]) -> bool {
    let path = format!("data/tried.{extension}");
    write(&path, bytes);
    // The engine holds the last model until it has dealt with its loading.
    studio.update(0.0);
    let model = studio.load_model(&path);
    let error =
        model.as_ref().err().filter(|it| it.contains("has something that Fyrox cannot read"));
    assert!(error.is_none(), "{error:?}");
    let grows = |habit| {
        let mut species = fyrox_grass::Species::default();
        *species.mesh.habit = habit;
        model.as_ref().is_ok_and(|it| species.grow_model(it.clone()).is_ok())
    };
    grows(fyrox_grass::PlantHabit::ByHeight) & grows(fyrox_grass::PlantHabit::Prop)
}
