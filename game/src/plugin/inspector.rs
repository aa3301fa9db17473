//! The inspector's rows for this crate's own types.

use crate::{
    paint::{Paint, PlantEdits, SpeciesPaint, SurfaceLayers},
    scripts::IvyStrokes,
    settings::{
        AreaEffect, AreaPoint, AreaRow, AreaShape, AreaVerge, BiomeLayers, CellularWind,
        FoliageKind, FoliageLayout, FoliageSpring, FoliageTopDown, FoliageWind, GrassColors,
        GrassCommunity, GrassCutting, GrassDetail, GrassFarming, GrassGrowth, GrassHabitat,
        GrassMask, GrassMesh, GrassPlacement, GrassProjection, GrassResponse, GrassRules,
        GrassSeason, GrassSquish, GrassTrails, GrowDirection, MaskChannel, MaskSource,
        MaterialMaps, MinMax, ModelUp, PlantCollider, PlantHabit, PlantShape, RippleSide,
        RippleWave, RowLayout, SpeciesList, SpeciesRules, SquishMode, TextureWind, UpAxis,
        VariantSplit, WindKind, WindZone, WindZoneKind,
    },
};
use fyrox::core::{algebra::Vector2, reflect::Reflect};
use fyrox_ui::{
    inspector::{
        editors::{
            collection::VecCollectionPropertyEditorDefinition,
            enumeration::EnumPropertyEditorDefinition,
            inherit::InheritablePropertyEditorDefinition as Inheritable,
            inspectable::InspectablePropertyEditorDefinition as Group, PropertyEditorBuildContext,
            PropertyEditorDefinition, PropertyEditorDefinitionContainer, PropertyEditorInstance,
            PropertyEditorMessageContext, PropertyEditorTranslationContext,
        },
        FieldAction, InspectorError, PropertyChanged,
    },
    message::{MessageDirection, UiMessage},
    text::{TextBuilder, TextMessage},
    vec::{Vec2EditorBuilder, Vec2EditorMessage},
    widget::WidgetBuilder,
    Thickness, VerticalAlignment,
};
use std::{any::TypeId, marker::PhantomData};

/// Replaces earlier entries, where the engine's `register_*` helpers would panic.
pub(crate) fn register_editors(editors: &PropertyEditorDefinitionContainer) {
    editors.insert(Group::<GrassColors>::new());
    editors.insert(Group::<GrassGrowth>::new());
    editors.insert(Group::<GrassMesh>::new());
    editors.insert(Group::<GrassResponse>::new());
    editors.insert(Group::<GrassTrails>::new());
    editors.insert(Group::<GrassSquish>::new());
    editors.insert(Group::<GrassCutting>::new());
    editors.insert(Group::<GrassFarming>::new());
    editors.insert(Group::<GrassSeason>::new());
    editors.insert(Group::<WindZone>::new());
    editors.insert(Group::<GrassPlacement>::new());
    editors.insert(Group::<GrassRules>::new());
    editors.insert(Group::<SpeciesRules>::new());
    editors.insert(Group::<GrassCommunity>::new());
    editors.insert(Group::<GrassHabitat>::new());
    editors.insert(Group::<AreaVerge>::new());
    editors.insert(Group::<GrassDetail>::new());
    editors.insert(Group::<CellularWind>::new());
    editors.insert(Group::<TextureWind>::new());
    editors.insert(Group::<FoliageLayout>::new());
    editors.insert(Group::<FoliageSpring>::new());
    editors.insert(Group::<FoliageWind>::new());

    editors.insert(Group::<FoliageTopDown>::new());
    editors.insert(Group::<GrassMask>::new());
    editors.insert(Group::<AreaRow>::new());
    editors.insert(Group::<AreaPoint>::new());
    macro_rules! choices {
        ($($choice:ty)+) => {$(
            editors.insert(EnumPropertyEditorDefinition::<$choice>::new());
            editors.insert(Inheritable::<$choice>::new());
        )+};
    }
    choices!(RippleSide RippleWave PlantShape UpAxis WindKind WindZoneKind SquishMode PlantHabit);
    choices!(VariantSplit ModelUp PlantCollider GrassProjection GrowDirection MaskSource MaskChannel);
    choices!(AreaShape AreaEffect RowLayout FoliageKind);
    editors.insert(VecCollectionPropertyEditorDefinition::<AreaPoint>::new());
    editors.insert(Inheritable::<Vec<AreaPoint>>::new());
    editors.insert(Group::<MaterialMaps>::new());
    editors.insert(VecCollectionPropertyEditorDefinition::<MaterialMaps>::new());
    editors.insert(Inheritable::<Vec<MaterialMaps>>::new());
    editors.insert(Inheritable::<Vec<String>>::new());
    editors.insert(VecCollectionPropertyEditorDefinition::<f32>::new());
    editors.insert(Inheritable::<Vec<f32>>::new());
    editors.insert(VecCollectionPropertyEditorDefinition::<u32>::new());
    editors.insert(Inheritable::<Vec<u32>>::new());
    editors.insert(MinMaxEditor);
    editors.insert(Inheritable::<MinMax>::new());
    editors.insert(Summary::<IvyStrokes>(PhantomData));
    editors.insert(Inheritable::<IvyStrokes>::new());
    editors.insert(Summary::<Paint>(PhantomData));
    editors.insert(Inheritable::<Paint>::new());
    editors.insert(Summary::<SpeciesPaint>(PhantomData));
    editors.insert(Inheritable::<SpeciesPaint>::new());
    editors.insert(Summary::<PlantEdits>(PhantomData));
    editors.insert(Inheritable::<PlantEdits>::new());
    editors.insert(Summary::<SurfaceLayers>(PhantomData));
    editors.insert(Inheritable::<SurfaceLayers>::new());
    editors.insert(Summary::<SpeciesList>(PhantomData));
    editors.insert(Inheritable::<SpeciesList>::new());
    editors.insert(Summary::<BiomeLayers>(PhantomData));
    editors.insert(Inheritable::<BiomeLayers>::new());
}

/// Both ends on one row. The engine's range editor ignores limits, and refuses equal ends.
#[derive(Debug)]
struct MinMaxEditor;

impl PropertyEditorDefinition for MinMaxEditor {
    fn value_type_id(&self) -> TypeId {
        TypeId::of::<MinMax>()
    }

    fn create_instance(
        &self,
        ctx: PropertyEditorBuildContext,
    ) -> Result<PropertyEditorInstance, InspectorError> {
        let property = ctx.property_info;
        let range = property.cast_value::<MinMax>()?;
        let both = |limit: Option<f64>, otherwise| {
            Vector2::repeat(limit.map_or(otherwise, |limit| limit as f32))
        };
        let editor =
            Vec2EditorBuilder::new(WidgetBuilder::new().with_margin(Thickness::top_bottom(1.0)))
                .with_min(both(property.min_value, f32::MIN))
                .with_max(both(property.max_value, f32::MAX))
                .with_step(both(property.step, 1.0))
                .with_value(Vector2::new(range.min, range.max))
                .build(ctx.build_context);
        Ok(PropertyEditorInstance::simple(editor))
    }

    fn create_message(
        &self,
        ctx: PropertyEditorMessageContext,
    ) -> Result<Option<UiMessage>, InspectorError> {
        let range = ctx.property_info.cast_value::<MinMax>()?;
        let value = Vec2EditorMessage::Value(Vector2::new(range.min, range.max));
        Ok(Some(UiMessage::for_widget(ctx.instance, value)))
    }

    fn translate_message(&self, ctx: PropertyEditorTranslationContext) -> Option<PropertyChanged> {
        let Vec2EditorMessage::<f32>::Value(ends) = ctx.message.data()?;
        (ctx.message.direction() == MessageDirection::FromWidget).then(|| PropertyChanged {
            name: ctx.name.to_string(),
            action: FieldAction::object(MinMax::new(ends.x, ends.y)),
        })
    }
}

/// Describes what the palette edits. The row exists so that it can be inherited from a prefab and
/// reverted.
#[derive(Debug)]
struct Summary<T>(PhantomData<fn() -> T>);

impl<T: Reflect> PropertyEditorDefinition for Summary<T> {
    fn value_type_id(&self) -> TypeId {
        TypeId::of::<T>()
    }

    fn create_instance(
        &self,
        ctx: PropertyEditorBuildContext,
    ) -> Result<PropertyEditorInstance, InspectorError> {
        let text = TextBuilder::new(WidgetBuilder::new().with_margin(Thickness::uniform(2.0)))
            .with_vertical_text_alignment(VerticalAlignment::Center)
            .with_text(format!("{:?}", ctx.property_info.cast_value::<T>()?))
            .build(ctx.build_context);
        Ok(PropertyEditorInstance::simple(text))
    }

    fn create_message(
        &self,
        ctx: PropertyEditorMessageContext,
    ) -> Result<Option<UiMessage>, InspectorError> {
        let summary = format!("{:?}", ctx.property_info.cast_value::<T>()?);
        Ok(Some(UiMessage::for_widget(ctx.instance, TextMessage::Text(summary))))
    }

    fn translate_message(&self, _: PropertyEditorTranslationContext) -> Option<PropertyChanged> {
        None
    }
}
