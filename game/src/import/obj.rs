//! Wavefront OBJ, with its MTL files.

use super::{
    files::ModelFiles,
    limits::check_tree,
    material::{FileMaterial, UvTransform, COLOR_MAP},
    notes::ColorSpace,
    pictures::Pictures,
    polygons::{Corner, Polygons},
    Outcome,
};
use fyrox::{
    fxhash::FxHashMap,
    scene::{
        base::BaseBuilder,
        mesh::{surface::SurfaceBuilder, MeshBuilder},
        Scene,
    },
};
use fyrox_grass_core::math::{Vec2, Vec3};
use indexmap::{IndexMap, IndexSet};

/// Each line's number, keyword and remainder.
fn statements(text: &str) -> impl Iterator<Item = (usize, &str, &str)> {
    let separator = if text.contains('\n') { '\n' } else { '\r' };
    text.split(separator).zip(1..).map(|(line, number)| {
        let (keyword, rest) =
            line.trim().split_once(char::is_whitespace).unwrap_or((line.trim(), ""));
        (number, keyword, rest.trim())
    })
}

/// The numbers that a text starts with.
fn numbers(text: &str) -> impl Iterator<Item = f32> + '_ {
    text.split_whitespace().map_while(|it| it.parse().ok())
}

fn vector(numbers: &mut impl Iterator<Item = f32>) -> Option<Vec3> {
    Some(Vec3::new(numbers.next()?, numbers.next()?, numbers.next()?))
}

/// Indices count from 1, or back from the end.
fn indexed<T: Copy>(list: &[T], index: &str) -> Option<T> {
    let index: isize = index.parse().ok()?;
    let at = if index < 0 {
        list.len().checked_add_signed(index)?
    } else {
        (index as usize).checked_sub(1)?
    };
    list.get(at).copied()
}

#[derive(Default)]
struct Obj<'a> {
    libraries: IndexSet<&'a str>,
    /// Polygons, by the names of their object and their material.
    objects: IndexMap<&'a str, IndexMap<&'a str, Polygons>>,
}

fn parse(text: &str) -> Outcome<Obj<'_>> {
    let (mut obj, mut object, mut material) = (Obj::default(), "Object", "");
    let (mut points, mut uvs, mut normals, mut corners) =
        (Vec::new(), Vec::new(), Vec::new(), Vec::new());
    let has_objects = statements(text).filter(|it| it.1 == "o").nth(1).is_some();
    for (line, keyword, rest) in statements(text) {
        let damaged = || format!("its line {line} is damaged");
        let values = &mut numbers(rest);
        match keyword {
            "v" => points.push((vector(values).ok_or_else(damaged)?, vector(values))),
            "vt" => uvs.push(Vec2::from_fn(|_, _| values.next().unwrap_or(0.0))),
            "vn" => normals.push(vector(values).unwrap_or_default()),
            "f" => {
                corners.clear();
                for word in rest.split_whitespace().take_while(|it| !it.starts_with('#')) {
                    let mut indices = word.split('/');
                    let (position, color) =
                        indices.next().and_then(|it| indexed(&points, it)).ok_or_else(damaged)?;
                    let uv = indices.next().and_then(|it| indexed(&uvs, it)).unwrap_or_default();
                    let normal = indices.next().and_then(|it| indexed(&normals, it));
                    corners.push(Corner { position, normal, uv, color });
                }
                obj.objects.entry(object).or_default().entry(material).or_default().add(&corners);
            }
            // Where a file has objects, its groups are only their parts.
            "o" | "g" if !rest.is_empty() && (keyword == "o" || !has_objects) => object = rest,
            "usemtl" => material = rest,
            "mtllib" => _ = obj.libraries.insert(rest),
            _ => (),
        }
    }
    if obj.objects.is_empty() {
        return Err("it has no faces".into());
    }
    check_tree(&vec![None; obj.objects.len()]).map(|()| obj)
}

/// Splits `-s 2 2 1 -bm 0.5 my bark.png` into a transform and a path.
fn parse_map(mut rest: &str) -> (UvTransform, &str) {
    let (mut scale, mut offset) = (Vec2::repeat(1.0), Vec2::zeros());
    while let Some((option, after)) =
        rest.split_once(char::is_whitespace).filter(|it| it.0.starts_with('-'))
    {
        rest = after.trim_start();
        let values: Vec<_> = numbers(rest).take(3).collect();
        match (option, &values[..]) {
            ("-s", [u, v, ..]) => scale = Vec2::new(*u, *v),
            ("-o", [u, v, ..]) => offset = Vec2::new(*u, *v),
            _ => (),
        }
        for _ in 0..values.len().max(1) {
            rest = rest.split_once(char::is_whitespace).map_or(rest, |it| it.1.trim_start());
        }
    }
    (UvTransform::scaled(scale, offset), rest.trim_matches('"'))
}

/// The statements of each material, by its name.
type Library<'a> = FxHashMap<&'a str, Vec<(String, &'a str)>>;

fn parse_library(text: &str) -> Library<'_> {
    let (mut library, mut name) = (Library::default(), "");
    for (_, keyword, rest) in statements(text) {
        if keyword == "newmtl" {
            name = rest;
        }
        library.entry(name).or_default().push((keyword.to_lowercase(), rest));
    }
    library
}

fn material_of(
    name: &str,
    library: &Library,
    space: ColorSpace,
    pictures: &mut Pictures,
) -> FileMaterial {
    let (mut material, mut color) = (FileMaterial::standard(name, space), Vec3::repeat(1.0));
    for (keyword, rest) in library.get(name).into_iter().flatten() {
        let (transform, path) = parse_map(rest);
        match keyword.as_str() {
            _ if path.is_empty() || path == "." => (),
            "kd" => {
                color = vector(&mut numbers(rest))
                    .or(numbers(rest).next().map(Vec3::repeat))
                    .unwrap_or(color)
            }
            "map_kd" => {
                material.maps.push((COLOR_MAP, pictures.named(path)));
                material.uv_transform = transform;
            }
            "map_d" | "map_opacity" => material.opacity_map = Some(pictures.named(path)),
            "norm" | "map_bump" | "bump" => {
                material.maps.push(("normalTexture", pictures.named(path)))
            }
            "map_pr" => material.maps.push(("roughnessTexture", pictures.named(path))),
            _ => (),
        }
    }
    material.set_plain_color(color);
    material
}

pub(super) async fn import(files: &ModelFiles, bytes: &[u8]) -> Outcome<Scene> {
    let text = encoding_rs::UTF_8.decode(bytes).0.replace("\\\r\n", " ").replace("\\\n", " ");
    let Obj { libraries, objects } = parse(&text)?;
    let (mut library, mut problems) = (String::new(), Vec::new());
    for name in libraries {
        // A model that was renamed with its library still names the old one.
        let namesake = files.path.with_extension("mtl");
        match files.read_named(name).await {
            Ok(bytes) => library += &encoding_rs::UTF_8.decode(&bytes).0,
            Err(cause) => match files.read(&namesake).await {
                Ok(bytes) => library += &encoding_rs::UTF_8.decode(&bytes).0,
                Err(_) => problems.push(format!("the material library {cause}")),
            },
        }
        library.push('\n');
    }
    // The format does not say. Blender and Maya write the linear colours that they work in.
    let is_linear = library.contains("# Blender") || library.contains("initialShadingGroup");
    let space = if is_linear { ColorSpace::Linear } else { ColorSpace::Srgb };
    let (library, mut pictures) = (parse_library(&library), Pictures::default());
    let mut materials = IndexMap::new();
    for name in objects.values().flat_map(IndexMap::keys) {
        let material = materials
            .entry(*name)
            .or_insert_with(|| material_of(name, &library, space, &mut pictures));
        material.notes.problems.clone_from(&problems);
    }
    for material in materials.values_mut() {
        material.guess_picture(files, &mut pictures).await;
    }
    let pictures = pictures.load(files).await;
    let finished: Vec<_> = materials.values().map(|it| it.finish(&pictures)).collect();

    let mut scene = Scene::new();
    for (name, parts) in objects {
        let surface = |(material, polygons): (&str, Polygons)| {
            let (index, _, material) = materials.get_full(material)?;
            let data = polygons.finish(material.uv_transform).into_surface();
            Some(SurfaceBuilder::new(data).with_material(finished[index].clone()).build())
        };
        let surfaces = parts.into_iter().filter_map(surface).collect();
        MeshBuilder::new(BaseBuilder::new().with_name(name))
            .with_surfaces(surfaces)
            .build(&mut scene.graph);
    }
    Ok(scene)
}
