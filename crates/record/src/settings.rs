//! Tables of settings, from which flags, policy files and query strings all take their names.

use std::fmt::Display;
use std::str::FromStr;

/// One setting of a `T`.
pub struct Setting<T> {
    /// Its key in a policy file. Its flag has dashes for the underscores.
    pub name: &'static str,
    /// Its description in `--help`.
    pub help: &'static str,
    /// What values it takes.
    pub takes: Takes,
    /// Gives it a value as that would be typed, or says why it cannot have it.
    pub set: fn(&mut T, &str) -> Result<(), String>,
    /// The values that it has, as they would be typed.
    pub get: fn(&T) -> Vec<String>,
}

/// What a setting takes, with a name for that in help.
#[derive(Clone, Copy)]
pub enum Takes {
    /// True or false.
    Switch,
    /// One value.
    One(&'static str),
    /// One of these values.
    OneOf(&'static str, &'static [&'static str]),
    /// Any number of values.
    Many(&'static str),
}

/// A struct that [`settings!`](crate::settings!) declared.
pub trait Settings: Default + 'static {
    /// Every setting of the struct.
    const ALL: &[Setting<Self>];
}

/// Declares a struct and its table. A row is a field, its parser, and what it takes.
#[macro_export]
macro_rules! settings {
    (
        $(#[$meta:meta])* $name:ident { $($others:tt)* }
        $($(#[doc = $doc:literal])+ $field:ident $(as $key:literal)?: $type:ty = $parse:path, $takes:expr;)+
    ) => {
        $(#[$meta])*
        #[derive(Clone, Debug, Default, PartialEq, Eq)]
        #[non_exhaustive]
        pub struct $name {
            $($(#[doc = $doc])+ pub $field: $type,)+
            $($others)*
        }

        impl $crate::settings::Settings for $name {
            const ALL: &[$crate::settings::Setting<Self>] = &[$($crate::settings::Setting {
                name: [$($key,)? stringify!($field)][0],
                help: concat!($($doc),+),
                takes: $takes,
                set: |settings, text| $parse(&mut settings.$field, text),
                get: |settings| $crate::settings::Typed::typed(&settings.$field),
            }),+];
        }
    };
}

/// The value of a setting.
pub trait Typed {
    /// Its values, as they would be typed.
    fn typed(&self) -> Vec<String>;
}

impl Typed for bool {
    fn typed(&self) -> Vec<String> {
        Vec::from_iter(self.then(|| "true".into()))
    }
}

impl<T: Display> Typed for Option<T> {
    fn typed(&self) -> Vec<String> {
        self.iter().map(T::to_string).collect()
    }
}

impl<T: Display> Typed for Vec<T> {
    fn typed(&self) -> Vec<String> {
        self.iter().map(T::to_string).collect()
    }
}

/// Adds a value to a list of texts.
pub fn many(setting: &mut Vec<String>, text: &str) -> Result<(), String> {
    setting.push(text.into());
    Ok(())
}

/// Sets a switch from `true` or `false`.
pub fn switch(setting: &mut bool, text: &str) -> Result<(), String> {
    let parsed = text.trim().to_ascii_lowercase().parse();
    *setting = parsed.map_err(|_| format!("found {text:?}, expected true or false"))?;
    Ok(())
}

/// Sets a setting that has one value.
pub fn one<T: FromStr<Err: Display>>(setting: &mut Option<T>, text: &str) -> Result<(), String> {
    *setting = Some(text.parse::<T>().map_err(|error| error.to_string())?);
    Ok(())
}
