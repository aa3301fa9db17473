//! A field's settings as a RON file.

#[cfg(not(target_arch = "wasm32"))]
mod files;

use crate::{
    render, GrassColors, GrassCutting, GrassDetail, GrassError, GrassField, GrassGrowth,
    GrassResponse, GrassRules, GrassSquish, GrassTrails, MinMax, PlantShape,
};
use fyrox::{
    asset::{manager::ResourceManager, Resource, TypedResourceData},
    core::{reflect::Reflect, variable::mark_inheritable_properties_modified},
};
use ron::{extensions::Extensions, ser::PrettyConfig};
use serde::{Deserialize, Serialize};

const BUILT_IN: [(&str, &str); 7] = [
    ("Meadow", include_str!("../../assets/presets/meadow.ron")),
    ("Lawn", include_str!("../../assets/presets/lawn.ron")),
    ("Tall grass", include_str!("../../assets/presets/tall_grass.ron")),
    ("Wheat", include_str!("../../assets/presets/wheat.ron")),
    ("Dry steppe", include_str!("../../assets/presets/dry_steppe.ron")),
    ("Flowers", include_str!("../../assets/presets/flowers.ron")),
    ("Stylised", include_str!("../../assets/presets/stylised.ron")),
];

/// The settings of a [`GrassField`], without its surfaces, placement or paint. Keys that a file
/// leaves out take the defaults of a new field. Resources are named by their paths.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct GrassPreset {
    span: f32,
    count: u32,
    seed: u32,
    shape: PlantShape,
    width: MinMax,
    height: MinMax,
    sway_yaw: MinMax,
    sway_pitch: MinMax,
    colors: GrassColors,
    growth: GrassGrowth,
    response: GrassResponse,
    trails: GrassTrails,
    squish: GrassSquish,
    cutting: GrassCutting,
    texture: Option<String>,
    texture_columns: u32,
    model: Option<String>,
    material: Option<String>,
    rules: GrassRules,
    detail: GrassDetail,
}

impl Default for GrassPreset {
    fn default() -> Self {
        Self::without_resources(&GrassField::default())
    }
}

fn options() -> ron::Options {
    ron::Options::default().with_default_extension(Extensions::IMPLICIT_SOME)
}

impl GrassPreset {
    /// The largest preset that is read, in bytes.
    pub const MAX_BYTES: usize = 1 << 20;

    /// The presets that ship with the crate, with their names.
    pub fn built_in() -> impl Iterator<Item = (&'static str, Self)> {
        BUILT_IN
            .into_iter()
            .map(|(name, ron)| (name, Self::from_ron(ron).expect("built-in presets are valid")))
    }

    /// A field's settings. Fails if it uses a resource that is not a file or built in.
    pub fn of(field: &GrassField, resources: &ResourceManager) -> Result<Self, GrassError> {
        let material =
            Some(&*field.material).filter(|material| **material != render::MATERIAL.resource);
        Ok(Self {
            texture: path_of("texture", field.texture.as_ref(), resources)?,
            model: path_of("model", field.model.as_ref(), resources)?,
            material: path_of("material", material, resources)?,
            ..Self::without_resources(field)
        })
    }

    /// A new field with all of these settings. Fails if a path is not of the right kind of file.
    pub fn to_field(&self, resources: &ResourceManager) -> Result<GrassField, GrassError> {
        let mut field = GrassField::default();
        self.apply_to(&mut field, resources)?;
        (*field.span, *field.count, *field.seed) = (self.span, self.count, self.seed);
        field.rules = self.rules.clone();
        Ok(field)
    }

    /// Gives a field this plant and its density. The field keeps its area, seed, surfaces, rules
    /// and paint. Fails if a path is not of the right kind of file.
    pub fn apply_to(
        &self,
        field: &mut GrassField,
        resources: &ResourceManager,
    ) -> Result<(), GrassError> {
        let texture = request("texture", &self.texture, resources)?;
        let model = request("model", &self.model, resources)?;
        let material = request("material", &self.material, resources)?;
        (*field.texture, *field.model) = (texture, model);
        *field.material = material.unwrap_or_else(|| render::MATERIAL.resource());

        let mut sized = GrassField::default();
        (*sized.span, *sized.count) = (self.span, self.count);
        field.set_density(sized.density());
        (*field.shape, *field.texture_columns) = (self.shape, self.texture_columns);
        (*field.width, *field.height) = (self.width, self.height);
        (*field.sway_yaw, *field.sway_pitch) = (self.sway_yaw, self.sway_pitch);
        field.colors = self.colors.clone();
        field.growth = self.growth.clone();
        field.response = self.response.clone();
        field.trails = self.trails.clone();
        field.squish = self.squish.clone();
        field.cutting = self.cutting.clone();
        field.detail = self.detail.clone();
        for group in [
            &mut field.colors as &mut dyn Reflect,
            &mut field.growth,
            &mut field.response,
            &mut field.trails,
            &mut field.squish,
            &mut field.cutting,
            &mut field.detail,
        ] {
            // Values copied from a prefab instance would otherwise not be saved.
            mark_inheritable_properties_modified(group, &[]);
        }
        Ok(())
    }

    /// Parses a preset. An error gives the line and the cause.
    pub fn from_ron(text: &str) -> Result<Self, GrassError> {
        if text.len() > Self::MAX_BYTES {
            return Err(too_large());
        }
        options().from_str(text.trim_start_matches('\u{feff}')).map_err(|error| {
            let start = error.span.start;
            let line =
                text.lines().nth(start.line.saturating_sub(1)).unwrap_or_default().as_bytes();
            let has_decimal_comma = line
                .windows(3)
                .any(|w| w[0].is_ascii_digit() && w[1] == b',' && w[2].is_ascii_digit());
            let hint =
                if has_decimal_comma { ". Write decimals with a point, not a comma" } else { "" };
            GrassError::new(format!(
                "line {}, column {}: {}{hint}",
                start.line, start.col, error.code
            ))
        })
    }

    /// Writes the preset, with every key.
    pub fn to_ron(&self) -> String {
        let config = PrettyConfig::new().depth_limit(2).new_line("\n");
        options().to_string_pretty(self, config).expect("presets hold only plain values") + "\n"
    }

    fn without_resources(field: &GrassField) -> Self {
        let mut rules = field.rules.clone();
        rules.keep_clear = Default::default();
        mark_inheritable_properties_modified(&mut rules, &[]);
        Self {
            span: *field.span,
            count: *field.count,
            seed: *field.seed,
            shape: *field.shape,
            width: *field.width,
            height: *field.height,
            sway_yaw: *field.sway_yaw,
            sway_pitch: *field.sway_pitch,
            colors: field.colors.clone(),
            growth: field.growth.clone(),
            response: field.response.clone(),
            trails: field.trails.clone(),
            squish: field.squish.clone(),
            cutting: field.cutting.clone(),
            texture: None,
            texture_columns: *field.texture_columns,
            model: None,
            material: None,
            rules,
            detail: field.detail.clone(),
        }
    }
}

fn too_large() -> GrassError {
    GrassError::new(format!("it is over {} bytes, too large for a preset", GrassPreset::MAX_BYTES))
}

fn path_of<T: TypedResourceData>(
    key: &str,
    resource: Option<&Resource<T>>,
    resources: &ResourceManager,
) -> Result<Option<String>, GrassError> {
    let Some(resource) = resource else { return Ok(None) };
    let built_in = resources
        .state()
        .built_in_resources
        .find_by_uuid(resource.resource_uuid())
        .map(|found| found.id.clone());
    match built_in.or_else(|| resources.resource_path(resource)) {
        Some(path) => Ok(Some(path.to_string_lossy().replace('\\', "/"))),
        None => Err(GrassError::new(format!(
            "The field's {key} is not a file, so a preset cannot name it. Save it as one first."
        ))),
    }
}

fn request<T: TypedResourceData>(
    key: &str,
    path: &Option<String>,
    resources: &ResourceManager,
) -> Result<Option<Resource<T>>, GrassError> {
    let Some(path) = path else { return Ok(None) };
    let built_in = resources
        .state()
        .built_in_resources
        .get(std::path::Path::new(path))
        .map(|found| found.resource.clone());
    let resource = match built_in {
        Some(resource) => resource.try_cast(),
        None => resources.try_request(path),
    };
    resource.map(Some).ok_or_else(|| {
        GrassError::new(format!(
            "The preset's {key}, \"{path}\", is not a {key} that Fyrox can load."
        ))
    })
}
