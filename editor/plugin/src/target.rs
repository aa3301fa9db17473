//! What the brush paints: a field or a 2D strip, and which one is chosen.

use crate::{
    lines,
    selection::{game_scene, graph, is_asset_selected, selected_nodes},
};
use fyrox::{
    core::{
        algebra::{UnitQuaternion, Vector2, Vector3},
        color::Color,
        math::ray::Ray,
        pool::Handle,
    },
    graph::SceneGraph,
    scene::{graph::Graph, node::Node, Scene},
};
use fyrox_grass::{
    editing::SurfacePoint, FieldId, FieldView, Foliage2d, GrassError, GrassField, GrassScene,
    GrassSurface, Paintable, SpeciesId, Stroke,
};
use fyroxed_base::Editor;

/// A field whose ground is further than this from the cursor, in metres, is on another floor.
const SAME_FLOOR: f32 = 1.0;

/// Near the horizon a pixel spans hundreds of metres, and one slip would grow a field over them.
const FARTHEST_REACH: f32 = 500.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Target {
    Field(FieldId),
    Strip(Handle<Node>),
}

fn to_plan(field: &FieldView, point: Vector3<f32>) -> Vector2<f32> {
    field.frame().inverse_transform_point(&point.into()).coords.xz()
}

impl Target {
    /// The strip on a node. A single sprite has nothing to paint.
    pub fn strip_on(node: &Node) -> Option<Self> {
        let script = node.try_get_script::<Foliage2d>()?;
        (*script.count > 0 || *script.top_down.density > 0.0).then(|| Self::Strip(node.handle()))
    }

    pub fn field(self) -> Option<FieldId> {
        match self {
            Self::Field(id) => Some(id),
            Self::Strip(_) => None,
        }
    }

    /// Every target of the same kind.
    pub fn peers(self, graph: &Graph) -> Vec<Self> {
        match self {
            Self::Field(_) => FieldId::all(graph).map(Self::Field).collect(),
            Self::Strip(_) => graph.linear_iter().filter_map(Self::strip_on).collect(),
        }
    }

    pub fn script(self, graph: &mut Graph) -> Option<&mut dyn Paintable> {
        match self {
            Self::Field(id) => Some(id.get_mut(graph)?),
            Self::Strip(node) => {
                Some(graph.try_get_node_mut(node).ok()?.try_get_script_mut::<Foliage2d>()?)
            }
        }
    }

    /// What it covers, if it is a field on a surface.
    pub fn surface(self, graph: &Graph) -> Option<GrassSurface> {
        GrassScene::find(graph)?.field(self.field()?)?.surface()
    }

    /// Whether its surface has changed, and it has not taken that up yet.
    pub fn is_outdated(self, graph: &Graph) -> bool {
        let field = self.field().and_then(|id| GrassScene::find(graph)?.field(id));
        field.is_some_and(|it| it.surface_progress().is_some())
    }

    /// Where the cursor's ray meets its ground or its plane.
    pub fn hit(self, graph: &Graph, cursor: &Ray) -> Option<Vector3<f32>> {
        let ray = Ray::new(cursor.origin, cursor.dir.try_normalize(0.0)? * FARTHEST_REACH);
        let grass = GrassScene::find(graph)?;
        match self {
            Self::Field(id) => grass.field(id)?.cast_ray(&ray),
            Self::Strip(node) => {
                let share = (grass.foliage(node)?.outline()[0].z - ray.origin.z) / ray.dir.z;
                (-1e-3..=1.0).contains(&share).then(|| ray.get_point(share))
            }
        }
    }

    /// A point of the world as a stroke takes it, and whether it is on this target's floor.
    pub fn locate(self, graph: &Graph, point: Vector3<f32>) -> Option<(Vector2<f32>, bool)> {
        let grass = GrassScene::find(graph)?;
        match self {
            Self::Field(id) => {
                let field = grass.field(id)?;
                let at = to_plan(&field, point);
                let ground = field.ground_at(at);
                Some((at, ground.is_none_or(|ground| (ground - point).norm() <= SAME_FLOOR)))
            }
            Self::Strip(node) => Some((grass.foliage(node)?.to_strip(point), true)),
        }
    }

    /// Moves a stroke to the point that the cursor has hit. `None` if that is not on its ground, and it is
    /// not the chosen target.
    pub fn paint(
        self,
        graph: &mut Graph,
        stroke: &mut Stroke,
        cursor: &Ray,
        hit: Vector3<f32>,
        is_chosen: bool,
    ) -> Option<Result<(), GrassError>> {
        if let Some(surface) = self.surface(graph) {
            let own =
                surface.cast_ray(cursor).filter(|it| (it.position - hit).norm() <= SAME_FLOOR)?;
            return Some(stroke.move_on(self.script(graph)?, &surface, own));
        }
        let (at, _) =
            self.locate(graph, hit).filter(|(_, is_on_floor)| *is_on_floor || is_chosen)?;
        Some(stroke.move_to(self.script(graph)?, at))
    }

    /// The colour that is painted at a point of the world: on the first of `species` that has any, or on
    /// all. Where none is, it is that of the tips of the first species there.
    pub fn tint_at(
        self,
        graph: &Graph,
        point: Vector3<f32>,
        species: &[SpeciesId],
    ) -> Option<Color> {
        let color_of = |[r, g, b, amount]: [u8; 4]| {
            let [r, g, b] =
                [r, g, b].map(|it| (f32::from(it) * 255.0 / f32::from(amount)).round() as u8);
            (amount > 8).then_some(Color::opaque(r, g, b))
        };
        let id = match self {
            Self::Field(id) => id,
            Self::Strip(node) => {
                return color_of(
                    graph
                        .try_get_node(node)
                        .ok()?
                        .try_get_script::<Foliage2d>()?
                        .paint
                        .tint(self.locate(graph, point)?.0),
                )
            }
        };
        let field = GrassScene::find(graph)?.field(id)?;
        let meant: Vec<_> =
            field.species().filter(|it| species.is_empty() || species.contains(&it.id())).collect();
        let own = || {
            meant
                .iter()
                .find(|it| field.why_bare(it.id(), point).is_none())
                .map(|it| *it.colors.tip)
        };
        meant.iter().find_map(|it| color_of(field.tint(it.id(), point))).or_else(own)
    }

    /// A circle on its ground, or in its plane.
    pub fn ring(self, graph: &Graph, centre: Vector3<f32>, radius: f32) -> Vec<Vector3<f32>> {
        let field = self.field().and_then(|id| GrassScene::find(graph)?.field(id));
        if let Some((surface, SurfacePoint { normal, .. })) =
            self.surface(graph).and_then(|it| Some((it.clone(), it.nearest(centre, 1.0)?)))
        {
            let turn = UnitQuaternion::rotation_between(&Vector3::y(), &normal).unwrap_or_default();
            let level = lines::circle()
                .map(|(sin, cos)| centre + turn * Vector3::new(sin, 0.0, cos) * radius);
            return level
                .map(|it| surface.nearest(it, radius).map_or(it, |it| it.position))
                .collect();
        }
        let point = |(sin, cos)| {
            let offset = Vector2::new(sin, cos) * radius;
            let Some(field) = &field else { return centre + offset.push(0.0) };
            let level = centre + field.frame() * Vector3::new(offset.x, 0.0, offset.y);
            field.ground_at(to_plan(field, centre) + offset).unwrap_or(level)
        };
        lines::circle().map(point).collect()
    }
}

/// What the tools act on: a field or strip of the first selected node that has any.
#[derive(Default)]
pub(crate) struct FieldChoice {
    current: Option<(Handle<Scene>, Target)>,
    /// Which of a node's fields the artist asked for.
    pub wanted_index: usize,
}

impl FieldChoice {
    pub fn current(&self) -> Option<Target> {
        self.current.map(|(_, target)| target)
    }

    /// Returns whether the choice has changed.
    pub fn update(&mut self, editor: &Editor) -> bool {
        let choose = |&node: &Handle<Node>| {
            let base = graph(editor)?.try_get_node(node).ok()?;
            let target = match base.try_get_scripts::<GrassField>().count().checked_sub(1) {
                Some(last) => Target::Field(FieldId { node, index: self.wanted_index.min(last) }),
                None => Target::strip_on(base)?,
            };
            Some((game_scene(editor)?.scene, target))
        };
        let kept = self.current.filter(|(scene, _)| {
            is_asset_selected(editor) && game_scene(editor).is_some_and(|it| it.scene == *scene)
        });
        let kept = kept.map(|(_, target)| match target {
            Target::Field(id) => id.node,
            Target::Strip(node) => node,
        });
        let chosen = selected_nodes(editor).iter().chain(&kept).find_map(choose);
        std::mem::replace(&mut self.current, chosen) != chosen
    }
}
