use super::{prelude::*, text::is_zero};

choices! {
    /// How a model plant behaves.
    #[derive(Serialize, Deserialize)]
    #[type_uuid(id = "3d1f7a90-6c42-4e85-b7a3-0e9c5d28f461")]
    pub enum PlantHabit {
        /// A prop if it is named or shaped like one. Otherwise a tree from 2.5 m, and a bush below that.
        #[default]
        ByHeight,
        /// It parts, squishes and can be cut.
        Bush,
        /// It stands upright, and ignores actors and cuts.
        Tree,
        /// The whole file is bent, thinned and lit as one blade of grass is.
        Blade,
        /// A rigid thing, such as a rock or a log, which is bedded into the ground.
        Prop,
    }
}

choices! {
    /// Which parts of a file are plants of their own.
    #[derive(Serialize, Deserialize)]
    #[type_uuid(id = "3d1f7a90-6c42-4e85-b7a3-0e9c5d28f462")]
    pub enum VariantSplit {
        /// Those that stand apart on the ground.
        #[default]
        Guess,
        /// None: the file is one plant.
        Whole,
        /// Each of its top nodes, with that node's children.
        ByNode,
    }
}

choices! {
    /// The axis of a file that its plants grow along.
    #[derive(Serialize, Deserialize)]
    #[type_uuid(id = "3d1f7a90-6c42-4e85-b7a3-0e9c5d28f463")]
    #[allow(missing_docs)]
    pub enum ModelUp {
        /// Y, unless the model plainly starts at its origin and lies along Z.
        #[default]
        Guess,
        Y,
        Z,
        X,
        MinusY,
        MinusZ,
        MinusX,
    }
}

choices! {
    /// What of a plant is solid.
    #[derive(Serialize, Deserialize)]
    #[type_uuid(id = "3d1f7a90-6c42-4e85-b7a3-0e9c5d28f464")]
    pub enum PlantCollider {
        /// A tree's trunk, a prop's hull, and nothing of a bush.
        #[default]
        ByHabit,
        /// Nothing.
        None,
        /// A cylinder as thick as its stem.
        Trunk,
        /// A cylinder round most of it, as for a hedge.
        Crown,
        /// The file's collision meshes, or else a few convex hulls round its shape.
        Hull,
    }
}

/// How a model becomes plants.
#[derive(Clone, Debug, PartialEq, Reflect, Visit, Serialize, Deserialize)]
#[visit(optional)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct GrassMesh {
    /// A Bush parts, squishes and can be cut. A Tree stands upright and ignores actors. A Prop never
    /// moves. By Height makes props of rocks and logs, and trees of plants from 2.5 m. Blade draws the
    /// whole file as a blade of grass, as a Material of your own also does, and ignores the rest of this
    /// group.
    #[serde(with = "inherited")]
    pub habit: InheritableVariable<PlantHabit>,

    /// Plants are from 0.8 to 1.15 times as large as they are in the file, and Height is ignored.
    #[serde(with = "inherited")]
    pub own_size: InheritableVariable<bool>,

    /// Guess makes a variant of each plant that stands apart in the file. Whole takes the file as
    /// one plant, and By Node makes a variant of each of its top nodes.
    #[serde(with = "inherited")]
    pub variants: InheritableVariable<VariantSplit>,

    /// How often each variant grows, against the others, in the file's order. One that is not
    /// listed has 1.
    #[reflect(min_value = 0.0, max_value = 1000.0, step = 0.1)]
    #[serde(with = "inherited")]
    pub weights: InheritableVariable<Vec<f32>>,

    /// The axis of the file that its plants grow along. Set it if they lie on their sides.
    #[serde(with = "inherited")]
    pub up: InheritableVariable<ModelUp>,

    /// How far plants are sunk into the ground, in metres. On a slope they sink more by themselves.
    #[reflect(min_value = -10.0, max_value = 10.0, step = 0.02)]
    #[serde(with = "inherited")]
    pub sink: InheritableVariable<f32>,

    /// For a Prop: how far each is tipped over at random, in degrees. At 180 it lies any way up.
    #[reflect(min_value = 0.0, max_value = 180.0, step = 5.0)]
    #[serde(with = "inherited", skip_serializing_if = "is_zero")]
    pub tumble: InheritableVariable<f32>,

    /// Keeps the field's shorter species out from under each plant, for this share of its crown's
    /// radius. 0 lets them grow up to the stem, or to a prop's sides.
    #[reflect(min_value = 0.0, max_value = 2.0, step = 0.05)]
    #[serde(with = "inherited")]
    pub clearing: InheritableVariable<f32>,

    /// What bodies bump into and rays hit: a cylinder as thick as the Trunk, one round most of the
    /// Crown, or a Hull of its shape. By Habit gives trees their trunks, props hulls, and bushes none.
    #[serde(with = "inherited")]
    pub collider: InheritableVariable<PlantCollider>,

    /// Multiplies the collider's width.
    #[reflect(min_value = 0.05, max_value = 20.0, step = 0.05)]
    #[serde(with = "inherited")]
    pub collider_width: InheritableVariable<f32>,

    /// The Prefab takes a plant's place within this many metres of an actor.
    #[reflect(min_value = 0.5, max_value = 100.0, step = 0.5)]
    #[serde(with = "inherited", skip_serializing_if = "is_usual_distance")]
    pub prefab_distance: InheritableVariable<f32>,

    /// The density and the spacing that were given to suit the model. While the species still has one, it
    /// follows the plants' size.
    #[reflect(hidden)]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) suited_density: Option<f32>,
    #[reflect(hidden)]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) suited_spacing: Option<f32>,
}

const PREFAB_DISTANCE: f32 = 8.0;

fn is_usual_distance(value: &InheritableVariable<f32>) -> bool {
    **value == PREFAB_DISTANCE
}

impl GrassMesh {
    /// Whether format 2 can hold it.
    pub(super) fn is_of_format_2(&self) -> bool {
        *self.habit != PlantHabit::Prop
            && *self.collider != PlantCollider::Hull
            && is_zero(&self.tumble)
            && is_usual_distance(&self.prefab_distance)
            && self.suited_density.or(self.suited_spacing).is_none()
    }
}

impl Default for GrassMesh {
    fn default() -> Self {
        Self {
            habit: Default::default(),
            own_size: false.into(),
            variants: Default::default(),
            weights: Default::default(),
            up: Default::default(),
            sink: 0.0.into(),
            clearing: 0.0.into(),
            collider: Default::default(),
            collider_width: 1.0.into(),
            tumble: 0.0.into(),
            prefab_distance: PREFAB_DISTANCE.into(),
            suited_density: None,
            suited_spacing: None,
        }
    }
}
