//! Writes a generated plant as a binary glTF 2.0 file, with every variant, LOD and texture.

use fyrox_grass_core::{
    generator::{generate, Artwork, Bitmap, PlantDesign, PlantMesh, PlantPart},
    math::Vec3,
};
use image::{codecs::png::PngEncoder, ExtendedColorType, ImageEncoder};
use serde_json::{json, Value};

/// OpenGL's numbers, as glTF has them.
const FLOAT: u32 = 5126;
const UNSIGNED_INT: u32 = 5125;
const ARRAY_BUFFER: u32 = 34962;
const ELEMENT_ARRAY_BUFFER: u32 = 34963;
const CLAMP_TO_EDGE: u32 = 33071;

#[derive(Default)]
struct Glb {
    buffer: Vec<u8>,
    views: Vec<Value>,
    accessors: Vec<Value>,
    images: Vec<Value>,
    textures: Vec<Value>,
}

fn pushed(list: &mut Vec<Value>, item: Value) -> usize {
    list.push(item);
    list.len() - 1
}

/// glTF's colours are linear.
fn linear(color: [u8; 3]) -> [f32; 3] {
    color.map(|it| (f32::from(it) / 255.0).powf(2.2))
}

fn to_png(Bitmap { size: [width, height], pixels }: &Bitmap) -> Vec<u8> {
    let (mut png, kind) = (Vec::new(), ExtendedColorType::Rgba8);
    PngEncoder::new(&mut png)
        .write_image(pixels.as_flattened(), *width as u32, *height as u32, kind)
        .expect("a bitmap has its own size");
    png
}

impl Glb {
    fn view(&mut self, bytes: impl IntoIterator<Item = u8>, mut view: Value) -> usize {
        let start = self.buffer.len();
        self.buffer.extend(bytes);
        (view["buffer"], view["byteOffset"]) = (json!(0), json!(start));
        view["byteLength"] = json!(self.buffer.len() - start);
        self.buffer.resize(self.buffer.len().next_multiple_of(4), 0);
        pushed(&mut self.views, view)
    }

    fn attribute<const N: usize>(
        &mut self,
        values: impl ExactSizeIterator<Item = [f32; N]>,
    ) -> usize {
        let count = values.len();
        let view = self
            .view(values.flatten().flat_map(f32::to_le_bytes), json!({ "target": ARRAY_BUFFER }));
        let kind = format!("VEC{N}");
        pushed(
            &mut self.accessors,
            json!({ "bufferView": view, "componentType": FLOAT, "count": count, "type": kind }),
        )
    }

    fn primitive(
        &mut self,
        PlantMesh { vertices, triangles }: &PlantMesh,
        material: usize,
    ) -> Value {
        let positions = self.attribute::<3>(vertices.iter().map(|it| it.position.into()));
        for (key, pick) in [("min", Vec3::inf as fn(&Vec3, &Vec3) -> Vec3), ("max", Vec3::sup)] {
            let bound =
                vertices.iter().fold(vertices[0].position, |bound, it| pick(&bound, &it.position));
            self.accessors[positions][key] = json!(bound.as_slice());
        }
        let indices = triangles.as_flattened();
        let view = self.view(
            indices.iter().flat_map(|it| it.to_le_bytes()),
            json!({ "target": ELEMENT_ARRAY_BUFFER }),
        );
        let indices = json!({ "bufferView": view, "componentType": UNSIGNED_INT, "count": indices.len(), "type": "SCALAR" });
        json!({
            "attributes": {
                "POSITION": positions,
                "NORMAL": self.attribute::<3>(vertices.iter().map(|it| it.normal.into())),
                "TEXCOORD_0": self.attribute::<2>(vertices.iter().map(|it| it.uv.into())),
                "COLOR_0": self.attribute(vertices.iter().map(|it| linear(it.color))),
            },
            "indices": pushed(&mut self.accessors, indices),
            "material": material,
        })
    }

    /// `pngs` are its colour and normal maps.
    fn material(
        &mut self,
        design: &PlantDesign,
        part: PlantPart,
        pngs: [Option<Vec<u8>>; 2],
    ) -> Value {
        let [red, green, blue] = linear(design.color_of(part).0);
        let surface = json!({
            "baseColorFactor": [red, green, blue, 1.0],
            "metallicFactor": 0.0,
            "roughnessFactor": part.roughness(),
        });
        let mode = if part.is_sheet() { "MASK" } else { "OPAQUE" };
        let mut material = json!({
            "name": part.name(),
            "pbrMetallicRoughness": surface,
            "alphaMode": mode,
            "doubleSided": part.is_sheet(),
        });
        let [color, normals] = pngs.map(|png| {
            let view = self.view(png?, json!({}));
            let source =
                pushed(&mut self.images, json!({ "bufferView": view, "mimeType": "image/png" }));
            let texture = json!({ "source": source, "sampler": usize::from(part.is_sheet()) });
            Some(json!({ "index": pushed(&mut self.textures, texture) }))
        });
        color.into_iter().for_each(|it| material["pbrMetallicRoughness"]["baseColorTexture"] = it);
        normals.into_iter().for_each(|it| material["normalTexture"] = it);
        material
    }

    fn finish(self, mut document: Value) -> Vec<u8> {
        document["buffers"] = json!([{ "byteLength": self.buffer.len() }]);
        let lists = [self.views, self.accessors, self.images, self.textures];
        for (key, list) in ["bufferViews", "accessors", "images", "textures"].into_iter().zip(lists)
        {
            document[key] = list.into();
        }
        let mut text = document.to_string().into_bytes();
        text.resize(text.len().next_multiple_of(4), b' ');
        let word = |it: usize| (it as u32).to_le_bytes();
        let head = [
            *b"glTF",
            word(2),
            word(28 + text.len() + self.buffer.len()),
            word(text.len()),
            *b"JSON",
        ];
        [head.as_flattened(), &text, &word(self.buffer.len()), b"BIN\0", &self.buffer].concat()
    }
}

/// `own` gives the artist's own colour and normal maps for a part. Nodes are named as in `Oak 1_LOD0`.
pub(crate) async fn write(
    design: &PlantDesign,
    name: &str,
    own: impl Fn(PlantPart) -> [Option<Bitmap>; 2],
) -> Vec<u8> {
    let (mut glb, parts) = (Glb::default(), Vec::from_iter(design.parts()));
    let (mut materials, mut meshes, mut nodes) = (Vec::new(), Vec::new(), Vec::new());
    for &part in &parts {
        let maps = match Artwork::of(design, part) {
            Some(artwork) => {
                let painting = artwork.paint().await;
                [Some(painting.color), painting.normals]
            }
            None => own(part),
        };
        materials.push(glb.material(design, part, maps.map(|it| it.as_ref().map(to_png))));
    }
    for variant in 0..design.variants as usize {
        let aside = variant as f32 * design.spacing();
        for (lod, level) in
            generate(design, variant, design.height_of(variant)).await.iter().zip(0..)
        {
            let drawn = parts
                .iter()
                .map(|it| lod.part(*it))
                .zip(0..)
                .filter(|it| !it.0.triangles.is_empty());
            let primitives: Vec<_> =
                drawn.map(|(mesh, material)| glb.primitive(mesh, material)).collect();
            let mesh = pushed(&mut meshes, json!({ "primitives": primitives }));
            let name = format!("{name} {}_LOD{level}", variant + 1);
            nodes.push(json!({ "name": name, "mesh": mesh, "translation": [aside, 0.0, 0.0] }));
        }
    }
    glb.finish(json!({
        "asset": { "version": "2.0", "generator": "fyrox-grass" },
        "scene": 0,
        "scenes": [{ "nodes": Vec::from_iter(0..nodes.len()) }],
        "nodes": nodes,
        "meshes": meshes,
        "materials": materials,
        "samplers": [{}, { "wrapS": CLAMP_TO_EDGE, "wrapT": CLAMP_TO_EDGE }],
    }))
}
