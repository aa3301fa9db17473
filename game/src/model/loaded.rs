//! A model as plants: its variants, each measured and one unit tall.

use super::{
    generated::grow,
    hull::{points_of, Hulls},
    kind::{is_shaped_like_a_prop, kind_by_names, Kind},
    look::{PictureCache, PlantMaterial},
    mesh::Mesh,
    origin::Origin,
    profile::Profile,
    source::{ModelFile, Source},
    units::metres_per_unit,
    variants::{split, upright, Part, Variant},
};
use crate::{
    engine::{distance_to_box, Aabb},
    import::Generated,
    settings::{MaterialMaps, ModelUp, PlantCollider, PlantHabit, Species, VariantSplit},
};
use fyrox::{
    core::{
        algebra::{Matrix4, UnitQuaternion},
        parking_lot::Mutex,
        pool::Handle,
    },
    scene::node::Node,
};
use fyrox_grass_core::{climate::PlantYear, math::Vec3, task::yield_now};
use std::sync::atomic::AtomicBool;

const MAX_VERTICES: usize = 1_000_000;
const MAX_SURFACES: usize = 4096;
const MAX_VARIANTS: usize = 64;
const MAX_LEVELS: usize = 4;

/// About 10 ms of packing.
const LARGE_VERTICES: usize = 40_000;

/// The meshes of each variant, the finest first, with the looks that they refer to.
pub(crate) type Geometry = (Vec<Vec<Mesh>>, Vec<PlantMaterial>);

/// The settings of a species that decide how its model is read.
#[derive(Clone, PartialEq)]
pub(super) struct ReadOptions {
    up: ModelUp,
    split: VariantSplit,
    /// `None` to guess.
    is_prop: Option<bool>,
    has_hulls: bool,
    /// For a young form of a generated plant.
    age: Option<f32>,
    pub material_maps: Vec<MaterialMaps>,
}

impl ReadOptions {
    pub fn of(species: &Species) -> Self {
        let mesh = &species.mesh;
        Self {
            up: *mesh.up,
            age: species.age,
            split: *mesh.variants,
            is_prop: (*mesh.habit != PlantHabit::ByHeight).then(|| *mesh.habit == PlantHabit::Prop),
            has_hulls: *mesh.collider == PlantCollider::Hull,
            material_maps: species
                .material_maps
                .iter()
                .filter(|it| it.is_used())
                .cloned()
                .collect(),
        }
    }
}

pub(crate) struct LoadedModel {
    /// One profile and one origin per variant; never empty.
    pub profiles: Vec<Profile>,
    pub origins: Vec<Origin>,
    /// Every node of the file that has a mesh of some variant, at any level, or a collision mesh.
    pub mesh_nodes: Vec<Handle<Node>>,
    /// Metres per file unit.
    pub metres: f32,
    pub is_prop: bool,
    /// That of a generated plant.
    pub year: Option<PlantYear>,
    /// Whether its names or its trunks say so, whatever its size.
    pub is_tree: bool,
    /// Whether packing it would hold a frame up.
    pub is_large: bool,
    pub material_names: Vec<String>,
    /// A phrase for each picture that it lacks.
    pub problems: Vec<String>,

    /// `None` once the renderer has taken it.
    pub geometry: Mutex<Option<Geometry>>,
    /// Set by a renderer that has lost what it made of that.
    pub must_be_read: AtomicBool,
}

/// Every surface that has triangles, and the looks that they refer to.
async fn read_parts(sources: &[Source]) -> (Vec<Part<'_>>, Vec<PlantMaterial>) {
    let (mut parts, mut looks, mut known, mut pictures) =
        (Vec::new(), Vec::new(), Vec::new(), PictureCache::default());
    for (source, number) in sources.iter().zip(0..) {
        let look = known.iter().position(|it| *it == &source.maps).unwrap_or_else(|| {
            known.push(&source.maps);
            looks.push(PlantMaterial::new(source.maps.clone(), &mut pictures));
            looks.len() - 1
        });
        let mesh = source.read(number, look as u16);
        if !mesh.triangles.is_empty() {
            parts.push(Part { source, mesh, pivot: source.pivot() });
        }
        yield_now().await;
    }
    (parts, looks)
}

/// For each variant, the points of the collision meshes that are nearest to it.
fn share_out(collisions: &[Part], variants: &[Variant]) -> Vec<Vec<Vec<Vec3>>> {
    let bounds: Vec<_> = variants.iter().map(|it| it.levels[0].bounds()).collect();
    let mut shares = vec![Vec::new(); variants.len()];
    for Part { mesh, .. } in collisions {
        let centre = mesh.bounds().center();
        let nearest =
            (0..bounds.len()).min_by_key(|it| distance_to_box(centre, &bounds[*it]).to_bits());
        nearest
            .into_iter()
            .for_each(|it| shares[it].push(mesh.vertices.iter().map(|it| it.position).collect()));
    }
    shares
}

/// The plants of a file, before they are measured.
struct Found {
    variants: Vec<Variant>,
    looks: Vec<PlantMaterial>,
    /// For each variant, the points of its collision meshes.
    clouds: Vec<Vec<Vec<Vec3>>>,
    /// How many each source has, where variants may share one.
    triangles: Vec<usize>,
    kind: Option<Kind>,
    /// What stood them up.
    turn: UnitQuaternion<f32>,
}

impl Found {
    async fn growing(text: &str, file: &ModelFile, options: &ReadOptions) -> Result<Self, String> {
        let generated = Generated::parse(text).map_err(|cause| format!("is damaged ({cause})"))?;
        let (variants, looks) = grow(generated, &file.sources, options.age).await;
        Ok(Self {
            clouds: vec![Vec::new(); variants.len()],
            variants,
            looks,
            triangles: vec![0; file.sources.len()],
            kind: (options.is_prop == Some(true)).then_some(Kind::Prop),
            turn: UnitQuaternion::identity(),
        })
    }

    async fn reading(file: &ModelFile, path: &str, options: &ReadOptions) -> Result<Self, String> {
        let (sources, named) = (&file.sources, kind_by_names(path, file));
        let mut kind = match options.is_prop {
            Some(true) => Some(Kind::Prop),
            Some(false) => named.filter(|it| *it != Kind::Prop),
            None => named,
        };
        let ((mut parts, looks), mut bounds) = (read_parts(sources).await, Aabb::default());
        let mut triangles = vec![0; sources.len()];
        for part in parts.iter().filter(|it| !it.source.is_collision) {
            bounds.add_box(part.mesh.bounds());
            triangles[usize::from(part.mesh.vertices[0].source)] = part.mesh.triangles.len();
        }
        let up = match options.up {
            ModelUp::Guess if file.notes.is_z_up => ModelUp::Z,
            // A log may well lie along Z.
            ModelUp::Guess if kind == Some(Kind::Prop) => ModelUp::Y,
            up => up,
        };
        let turn = upright(up, &bounds);
        for part in &mut parts {
            part.pivot = turn * part.pivot;
            for vertex in &mut part.mesh.vertices {
                vertex.position = turn * vertex.position;
                vertex.normal =
                    if part.source.maps.is_unlit { Vec3::y() } else { turn * vertex.normal };
            }
        }
        let (collisions, parts): (Vec<_>, Vec<_>) =
            parts.into_iter().partition(|it| it.source.is_collision);
        let variants = split(&parts, options.split, &looks, kind).await;
        let count = variants.len();
        if count > MAX_VARIANTS {
            return Err(format!("holds {count} plants, and the most is {MAX_VARIANTS} unless Mesh > Variants is Whole"));
        }
        if kind.is_none() && variants.iter().any(|it| it.is_tree) {
            kind = Some(Kind::Tree);
        } else if kind.is_none()
            && options.is_prop.is_none()
            && variants.iter().all(|it| is_shaped_like_a_prop(&it.levels[0], &looks))
        {
            kind = Some(Kind::Prop);
        }

        Ok(Self {
            clouds: share_out(&collisions, &variants),
            variants,
            looks,
            triangles,
            kind,
            turn,
        })
    }
}

impl LoadedModel {
    /// `path` is the file's, or empty. The error is a phrase that follows "its model".
    pub(super) async fn read(
        file: ModelFile,
        path: String,
        options: ReadOptions,
    ) -> Result<Self, String> {
        let sources = &file.sources;
        let vertices: usize = sources.iter().map(|it| it.vertices).sum();
        for (count, most, what) in
            [(vertices, MAX_VERTICES, "vertices"), (sources.len(), MAX_SURFACES, "surfaces")]
        {
            if count > most {
                return Err(format!("has {count} {what}, and the most is {most}"));
            }
        }
        let found = match &file.generated {
            Some(text) => Found::growing(text, &file, &options).await?,
            None => Found::reading(&file, &path, &options).await?,
        };
        let Found { variants, looks, clouds, triangles, kind, turn } = found;
        let is_prop = kind == Some(Kind::Prop);
        let (mut profiles, mut origins, mut meshes) = (Vec::new(), Vec::new(), Vec::new());
        for (mut clouds, mut variant) in clouds.into_iter().zip(variants) {
            let Some((mut profile, root)) = Profile::normalize(&mut variant, &looks, is_prop).await
            else {
                continue;
            };
            yield_now().await;
            if is_prop || options.has_hulls {
                clouds.iter_mut().flatten().for_each(|it| *it = (*it - root) / profile.height);
                profile.hulls = Some(match clouds.is_empty() {
                    true => Hulls::decomposing(points_of(&variant.levels[0])).await.into(),
                    false => Hulls::around(&clouds).into(),
                });
            }
            let to_unit = Matrix4::new_scaling(profile.height.recip())
                * Matrix4::new_translation(&-root)
                * turn.to_homogeneous();
            variant.levels.truncate(MAX_LEVELS);
            origins.push(Origin::new(&mut variant.levels, to_unit, sources, &triangles));
            if let Some(extent) = file.extents.get(profiles.len()).filter(|_| options.age.is_none())
            {
                profile.keep(*extent);
            }
            profiles.push(profile);
            meshes.push(variant.levels);
        }
        if profiles.is_empty() {
            return Err("has no triangles".into());
        }
        Ok(Self {
            metres: match file.generated {
                Some(_) => 1.0,
                None => metres_per_unit(&profiles, kind, file.notes.metres_per_unit),
            },
            profiles,
            origins,
            is_prop,
            year: file
                .generated
                .as_deref()
                .and_then(|it| Some(Generated::parse(it).ok()?.design.year())),
            is_large: vertices > LARGE_VERTICES || file.generated.is_some(),
            is_tree: kind == Some(Kind::Tree),
            mesh_nodes: sources.iter().map(|it| it.node).collect(),
            material_names: file.material_names.clone(),
            problems: file.problems.clone(),

            geometry: Mutex::new(Some((meshes, looks))),
            must_be_read: false.into(),
        })
    }

    /// The size of the geometry still held.
    pub(super) fn bytes(&self) -> usize {
        let geometry = self.geometry.lock();
        let meshes = geometry.iter().flat_map(|it| it.0.iter().flatten());
        meshes.map(|it| size_of_val(&*it.vertices) + size_of_val(&*it.triangles)).sum::<usize>()
            + self.origins.iter().map(Origin::bytes).sum::<usize>()
    }
}
