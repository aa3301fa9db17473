//! Macros that write one list of properties into several structs: the "X macro" pattern.
//!
//! An entry of a list is `name: Type`, then `= default` unless that is the type's own, then any `serde`
//! attributes for files after a `;`.

use fyrox::{
    asset::untyped::UntypedResource,
    core::{reflect::Reflect, variable::mark_inheritable_properties_modified},
};
use std::any::TypeId;

/// The second group says what to do with the list in the first.
macro_rules! with_properties {
    // Declares a struct and its `Default`, with the properties in place of `..properties`.
    ([$($(#[$meta:meta])* $name:ident: $type:ty $(= $default:expr)? $(; $serde:meta)?,)*] {
        $(#[$attribute:meta])* $vis:vis struct $struct:ident {
            $($(#[$meta1:meta])* $vis1:vis $name1:ident: $type1:ty $(= $default1:expr)?,)*
            ..properties,
            $($(#[$meta2:meta])* $vis2:vis $name2:ident: $type2:ty $(= $default2:expr)?,)*
        }
    }) => {
        $(#[$attribute])*
        $vis struct $struct {
            $($(#[$meta1])* $vis1 $name1: $type1,)*
            $($(#[$meta])* pub $name: $type,)*
            $($(#[$meta2])* $vis2 $name2: $type2,)*
        }

        impl Default for $struct {
            fn default() -> Self {
                Self {
                    $($name1: $crate::settings::declare::default_value!($($default1)?),)*
                    $($name: $crate::settings::declare::default_value!($($default)?),)*
                    $($name2: $crate::settings::declare::default_value!($($default2)?),)*
                }
            }
        }
    };
    // Declares a struct for files, which holds each property as its `Property::Text`.
    ([$($(#[$meta:meta])* $name:ident: $type:ty $(= $default:expr)? $(; $serde:meta)?,)*] {
        text $(#[$attribute:meta])* $vis:vis struct $struct:ident {
            $($(#[$meta1:meta])* $vis1:vis $name1:ident: $type1:ty $(= $default1:expr)?,)*
            ..properties,
            $($(#[$meta2:meta])* $vis2:vis $name2:ident: $type2:ty $(= $default2:expr)?,)*
        }
    }) => {
        $(#[$attribute])*
        $vis struct $struct {
            $($(#[$meta1])* $vis1 $name1: $type1,)*
            $($(#[serde($serde)])? pub(crate) $name: <$type as Property>::Text,)*
            $($(#[$meta2])* $vis2 $name2: $type2,)*
        }

        impl Default for $struct {
            fn default() -> Self {
                Self {
                    $($name1: $crate::settings::declare::default_value!($($default1)?),)*
                    $($name: <$type>::default_text($crate::settings::declare::default_value!($($default)?)),)*
                    $($name2: $crate::settings::declare::default_value!($($default2)?),)*
                }
            }
        }

        impl $struct {
            /// Visits the paths of the files that its plant names.
            pub(crate) fn visit_paths(&mut self, visit: impl FnMut(&mut String)) {
                let paths = [$(<$type>::paths_mut(&mut self.$name),)* self.material.iter_mut().collect()];
                paths.into_iter().flatten().for_each(visit);
            }
        }
    };
    // Runs the body for each property, with its name, and references to it in two structs.
    ([$($(#[$meta:meta])* $name:ident: $type:ty $(= $default:expr)? $(; $serde:meta)?,)*] {
        for $bindings:pat in ($to:expr, $from:expr) $body:block
    }) => {
        $({
            let $bindings = (stringify!($name), &mut $to.$name, &$from.$name);
            $body
        })*
    };
}
pub(crate) use with_properties;

macro_rules! default_value {
    () => {
        Default::default()
    };
    ($value:expr) => {
        $value.into()
    };
}
pub(crate) use default_value;

/// Leaves an equal value alone, so that a prefab instance goes on inheriting it. A changed one is
/// marked, or it would not be saved.
pub(crate) fn assign<T: Reflect + Clone + PartialEq>(to: &mut T, from: &T) {
    if to != from {
        *to = from.clone();
        mark_modified(to);
    }
}

/// Stops at resources, which are shared, and whose every byte is a property.
pub(crate) fn mark_modified(value: &mut dyn Reflect) {
    mark_inheritable_properties_modified(value, &[TypeId::of::<UntypedResource>()]);
}
