//! Enums whose variants have names in flags and reports.

/// Declares an enum with a name for each variant. It gets `ALL`, `NAMES` and `name`, displays as its
/// name, and parses from its name in any case, with dashes or underscores.
#[macro_export]
macro_rules! named {
    ($(#[$meta:meta])* $vis:vis enum $type:ident {
        $($(#[$doc:meta])+ $variant:ident = $name:literal,)+
    }) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        $vis enum $type {
            $($(#[$doc])+ $variant,)+
        }

        impl $type {
            /// Every variant.
            $vis const ALL: &[Self] = &[$(Self::$variant),+];
            /// The name of every variant.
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
            type Err = $crate::ValueError;

            fn from_str(text: &str) -> Result<Self, Self::Err> {
                $crate::find_name(text, Self::NAMES).map(|index| Self::ALL[index])
            }
        }
    };
}

/// The place of `text` among `names`, in any case and with dashes or underscores.
pub fn find_name(text: &str, names: &[&str]) -> Result<usize, crate::ValueError> {
    let plain = |byte: u8| if byte == b'-' { b'_' } else { byte.to_ascii_lowercase() };
    let is_named = |name: &&str| name.bytes().map(plain).eq(text.trim().bytes().map(plain));
    let unknown = || crate::ValueError::text(text, format_args!("one of {}", names.join(", ")));
    names.iter().position(is_named).ok_or_else(unknown)
}
