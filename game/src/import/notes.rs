//! What a file says that the engine's nodes and materials have no place for. It is kept in their free-form
//! properties, which the engine ignores, so that it follows a model into prefabs.

use fyrox::{
    material::{Material, MaterialProperty},
    resource::texture::TextureResource,
    scene::{
        base::{Property, PropertyValue},
        node::Node,
    },
};

use fyrox_grass_core::generator::PlantPart;

const GROUP: &str = "grassNotes";
const OPACITY_MAP: &str = "grassOpacityTexture";
const GUESSED_MAP: &str = "grassGuessedTexture";

/// A material's property cannot be a text, so texts are names of properties, after these.
const NAME: &str = "name: ";
const PROBLEM: &str = "problem: ";

const METRES: &str = "grassMetresPerUnit";
const Z_UP: &str = "grassIsZUp";

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) enum ColorSpace {
    #[default]
    Srgb,
    Linear,
}

#[derive(Clone, Default)]
pub(crate) struct MaterialNotes {
    pub name: String,
    /// Texels under this alpha are cut out, so 0 is opaque.
    pub alpha_cutoff: f32,
    pub is_unlit: bool,
    /// What it is of a generated plant.
    pub part: Option<PlantPart>,
    /// That of its colour and of vertex colours.
    pub color_space: ColorSpace,
    /// Whether vertex colours multiply it. Many meshes keep wind or masks in them.
    pub shows_vertex_colors: bool,
    pub opacity_map: Option<TextureResource>,
    /// For a material with neither a colour nor a picture: one that has its name. Only plants show it.
    pub guessed_map: Option<TextureResource>,
    /// A phrase for each picture that it lacks.
    pub problems: Vec<String>,
}

impl MaterialNotes {
    pub(super) fn write(self, material: &mut Material) {
        material.bind(OPACITY_MAP, self.opacity_map);
        material.bind(GUESSED_MAP, self.guessed_map);
        let group = material.try_get_or_insert_property_group(GROUP);
        group.set_property("alphaCutoff", self.alpha_cutoff);
        group.set_property("isUnlit", self.is_unlit);
        group.set_property("isLinear", self.color_space == ColorSpace::Linear);
        group.set_property("showsVertexColors", self.shows_vertex_colors);
        group.set_property(NAME.to_owned() + &self.name, true);
        self.part.into_iter().for_each(|it| group.set_property("plantPart", it as u32));
        for problem in self.problems {
            group.set_property(PROBLEM.to_owned() + &problem, true);
        }
    }

    /// `None` for a material that was not imported.
    pub fn read(material: &Material) -> Option<Self> {
        let group = material.property_group_ref(GROUP)?;
        let [opacity_map, guessed_map] = [OPACITY_MAP, GUESSED_MAP].map(|it| material.texture(it));
        let mut notes = Self { opacity_map, guessed_map, ..Default::default() };
        for (key, value) in group.properties() {
            match (key.as_str(), value) {
                ("alphaCutoff", MaterialProperty::Float(cutoff)) => notes.alpha_cutoff = *cutoff,
                ("isUnlit", MaterialProperty::Bool(true)) => notes.is_unlit = true,
                ("plantPart", MaterialProperty::UInt(part)) => {
                    notes.part = PlantPart::ALL.get(*part as usize).copied()
                }
                ("isLinear", MaterialProperty::Bool(true)) => {
                    notes.color_space = ColorSpace::Linear
                }
                ("showsVertexColors", MaterialProperty::Bool(true)) => {
                    notes.shows_vertex_colors = true
                }
                (key, _) => {
                    notes.name.extend(key.strip_prefix(NAME));
                    notes.problems.extend(key.strip_prefix(PROBLEM).map(String::from));
                }
            }
        }
        notes.problems.sort();
        Some(notes)
    }
}

/// The units and the axes that an FBX file declares. The engine applies neither.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) struct FileNotes {
    pub metres_per_unit: Option<f32>,
    pub is_z_up: bool,
}

impl FileNotes {
    pub(super) fn write(self, root: &mut Node) {
        let values = [
            (METRES, self.metres_per_unit.map(PropertyValue::F32)),
            (Z_UP, Some(PropertyValue::U8(1)).filter(|_| self.is_z_up)),
        ];
        let property =
            |(name, value): (&str, Option<_>)| Some(Property { name: name.into(), value: value? });
        root.set_properties(values.into_iter().filter_map(property).collect());
    }

    pub fn read(root: &Node) -> Self {
        let metres_per_unit = match root.find_first_property_ref(METRES).map(|it| &it.value) {
            Some(PropertyValue::F32(metres)) => Some(*metres),
            _ => None,
        };
        Self { metres_per_unit, is_z_up: root.find_first_property_ref(Z_UP).is_some() }
    }
}
