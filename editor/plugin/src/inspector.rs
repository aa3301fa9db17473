//! Makes two edits of a field in the inspector do what the artist means.

use crate::{
    assets, commands,
    mix::{self, Outcome},
    selection,
};
use fyrox::{
    core::reflect::Reflect,
    gui::inspector::{PropertyAction, PropertyChanged},
    material::{MaterialResource, MaterialResourceExtension},
};
use fyrox_grass::{FieldId, GrassField, SpeciesId};
use fyroxed_base::{Editor, Message};

/// Picking a model or a texture that the shape would leave unused makes it grow, in one undo step.
/// Returns whether `change` was such an edit, and has been made.
pub(crate) fn grow_picked_resource(change: &PropertyChanged, editor: &mut Editor) -> bool {
    let path = change.path();
    let property = path.rsplit('.').next().filter(|it| ["model", "texture"].contains(it));
    let Some((property, id)) = property.zip(field_at(&path, editor)) else { return false };
    let Ok(field) = mix::field_of(editor, id) else { return false };
    let mut all = field.all_species();
    let first =
        all.iter_mut().find(|it| it.id() == SpeciesId::OWN_PLANT).filter(|_| field.biome.is_none());
    let Some(first) = first else { return false };
    let earlier = first.clone();
    PropertyAction::from_field_action(&change.action).apply(
        property,
        first as &mut dyn Reflect,
        &mut |_| (),
    );
    let is_new = first.model != earlier.model || first.texture != earlier.texture;
    is_new
        && assets::suit_new_resource(first, property)
        && commands::edit_settings(editor, id, "Set Grass Plant", |field, _| {
            field.set_all_species(all);
            Ok(())
        })
        .is_ok()
}

/// The field that a path such as `base.scripts[1].script.Some@0.model` leads into.
fn field_at(path: &str, editor: &Editor) -> Option<FieldId> {
    let slot: usize = path.split_once("scripts[")?.1.split_once(']')?.0.parse().ok()?;
    let node = selection::inspected_node(editor)?;
    let is_field = |slot| node.script(slot).is_some_and(|it| it.cast::<GrassField>().is_some());
    is_field(slot).then(|| FieldId {
        node: node.handle(),
        index: (0..slot).filter(|it| is_field(*it)).count(),
    })
}

/// The built-in material is shared by every field and is not saved, so a field that is about to have
/// it edited gets a copy of its own, and that is opened in its place.
pub(crate) fn edit_own_material(
    material: &MaterialResource,
    editor: &mut Editor,
    id: FieldId,
) -> Outcome {
    if *material != *GrassField::default().material
        || *mix::field_of(editor, id)?.material != *material
    {
        return Ok(());
    }
    let own = material.deep_copy_as_embedded();
    editor.message_sender.send(Message::OpenMaterialEditor(own.clone()));
    commands::edit_settings(editor, id, "Make Grass Material Unique", |field, _| {
        *field.material = own;
        Ok(())
    })
}
