//! Tables of settings, from which flags, policy files and query strings all take their names.

use std::fmt::Display;
use std::str::FromStr;

/// One setting of a `T`.
pub struct Setting<T> {
    /// Its key in a policy file. Its flag has dashes for the underscores.
    pub name: &'static str,
    pub help: &'static str,
    pub takes: Takes,
    /// Gives it a value as that would be typed, or says why it cannot have it.
    pub set: fn(&mut T, &str) -> Result<(), String>,
    /// The values that it has, as they would be typed.
    pub get: fn(&T) -> Vec<String>,
}

/// What a setting takes, with a name for that in help.
#[derive(Clone, Copy)]
pub enum Takes {
    Switch,
    One(&'static str),
    OneOf(&'static str, &'static [&'static str]),
    Many(&'static str),
}

/// A struct that [`settings!`](crate::settings!) declared.
pub trait Settings: Default + 'static {
    const ALL: &[Setting<Self>];
}

/// Declares a struct and its table. A row is a field, its parser, and what it takes.
#[doc(hidden)]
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

pub fn many(setting: &mut Vec<String>, text: &str) -> Result<(), String> {
    setting.push(text.into());
    Ok(())
}

pub fn switch(setting: &mut bool, text: &str) -> Result<(), String> {
    let parsed = text.trim().to_ascii_lowercase().parse();
    *setting = parsed.map_err(|_| format!("found {text:?}, expected true or false"))?;
    Ok(())
}

pub fn one<T: FromStr<Err: Display>>(setting: &mut Option<T>, text: &str) -> Result<(), String> {
    *setting = Some(text.parse::<T>().map_err(|error| error.to_string())?);
    Ok(())
}

/// Declares an enum whose variants have names in flags and reports.
#[doc(hidden)]
#[macro_export]
macro_rules! named {
    ($(#[$meta:meta])* $vis:vis enum $type:ident { $($(#[$doc:meta])+ $variant:ident = $name:literal,)+ }) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        $vis enum $type {
            $($(#[$doc])+ $variant,)+
        }

        impl $type {
            /// Every one.
            $vis const ALL: &[Self] = &[$(Self::$variant),+];
            #[doc(hidden)]
            $vis const NAMES: &[&str] = &[$($name),+];

            /// The name in flags and reports.
            $vis const fn name(self) -> &'static str {
                Self::NAMES[self as usize]
            }
        }

        impl std::fmt::Display for $type {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.pad(self.name())
            }
        }

        impl std::str::FromStr for $type {
            type Err = $crate::ReadError;

            fn from_str(text: &str) -> Result<Self, Self::Err> {
                let named = Self::ALL.iter().find(|each| each.name().eq_ignore_ascii_case(text.trim()));
                let expected = || format!("one of {}", Self::NAMES.join(", "));
                named.copied().ok_or_else(|| $crate::ReadError::found(text, expected()))
            }
        }
    };
}
