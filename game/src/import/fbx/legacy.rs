//! Gives a file of FBX 6, which Blender wrote until 2014, the layout of FBX 7. Its objects are known by their
//! names, a model holds its own geometry, and textures belong to models. Skins and animations are left out.

use super::document::{Record, Value};
use crate::import::Outcome;
use fyrox::fxhash::FxHashMap;

const MIN_VERSION: i64 = 6000;
const NUMBERED_VERSION: i64 = 7000;

const CLASSES: [&str; 4] = ["Model", "Material", "Texture", "Video"];

fn text(text: &str) -> Value<'_> {
    Value::Bytes(text.as_bytes())
}

fn connection(from: usize, to: usize, property: Value) -> Record {
    let values = vec![text("OP"), Value::Integer(from as i64), Value::Integer(to as i64), property];
    Record { name: b"C", values, ..Default::default() }
}

fn take_children<'a>(root: &mut Record<'a>, name: &str) -> Vec<Record<'a>> {
    let at = root.children.iter().position(|it| it.is(name));
    at.map(|at| root.children.remove(at).children).unwrap_or_default()
}

/// A property gains a second type.
fn upgrade_properties(object: &mut Record) {
    for list in object.children.iter_mut().filter(|it| it.is("Properties60")) {
        list.name = b"Properties70";
        list.children.iter_mut().for_each(|it| it.values.insert(it.values.len().min(2), text("")));
    }
}

/// Leaves a later file as it is.
pub(super) fn upgrade(root: &mut Record) -> Outcome<()> {
    match root.child("FBXHeaderExtension").and_then(|it| it.child("FBXVersion")?.integer(0)) {
        Some(MIN_VERSION..NUMBERED_VERSION) => (),
        Some(version @ ..MIN_VERSION) => {
            return Err(format!(
                "it has the FBX version {version}, from before 2005. Export it again"
            ))
        }
        _ => return Ok(()),
    }
    let mut objects = take_children(root, "Objects");
    objects.iter_mut().for_each(upgrade_properties);
    root.children.extend(objects.extract_if(.., |it| it.is("GlobalSettings")));
    objects.retain(|it| CLASSES.iter().any(|class| it.is(class)));

    let numbers: FxHashMap<_, _> =
        objects.iter().zip(0..).map(|(it, at)| (it.bytes(0), at)).collect();
    let (mut connections, mut inputs) = (Vec::new(), vec![Vec::new(); objects.len()]);
    for old in take_children(root, "Connections") {
        if let [Some(from), Some(to)] = [1, 2].map(|at| numbers.get(old.bytes(at)).copied()) {
            connections.push(connection(from, to, Value::Bytes(old.bytes(3))));
            inputs[to].push(from);
        }
    }
    for inputs in &inputs {
        let of_class =
            |class| inputs.iter().copied().filter(|it| objects[*it].is(class)).collect::<Vec<_>>();
        let pairs = of_class("Texture").into_iter().cycle().zip(of_class("Material"));
        connections.extend(
            pairs.map(|(texture, material)| connection(texture, material, text("DiffuseColor"))),
        );
    }
    for model in 0..objects.len() {
        if objects[model].is("Model") && objects[model].child("Vertices").is_some() {
            let children =
                objects[model].children.extract_if(.., |it| !it.is("Properties70")).collect();
            connections.push(connection(objects.len(), model, text("")));
            objects.push(Record {
                name: b"Geometry",
                values: vec![text(""), text("Mesh")],
                children,
                offset: 0,
            });
        }
    }
    objects.iter_mut().zip(0..).for_each(|(it, at)| it.values.insert(0, Value::Integer(at)));
    for (name, children) in [("Objects", objects), ("Connections", connections)] {
        root.children.push(Record { name: name.as_bytes(), children, ..Default::default() });
    }
    Ok(())
}
