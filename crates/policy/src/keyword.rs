//! Enums whose values are fixed words of the policy language.

/// One of a fixed set of words.
pub trait Keyword: Copy + 'static {
    /// Every value, in ascending order.
    const ALL: &'static [Self];

    /// The value as it is written.
    fn word(self) -> &'static str;

    /// The value that is written exactly as `word`.
    fn from_word(word: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|value| value.word() == word)
    }
}

/// Declares an ordered enum that is read, shown and serialised as the given words.
macro_rules! keywords {
    ($(#[$doc:meta])* $name:ident { $($(#[$about:meta])* $variant:ident = $word:literal),+ $(,)? }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize, serde::Deserialize)]
        pub enum $name {
            $($(#[$about])* #[serde(rename = $word)] $variant),+
        }

        impl $name {
            /// The value as it is written.
            pub fn as_str(self) -> &'static str {
                match self {
                    $(Self::$variant => $word),+
                }
            }
        }

        impl $crate::Keyword for $name {
            const ALL: &'static [Self] = &[$(Self::$variant),+];

            fn word(self) -> &'static str {
                self.as_str()
            }
        }

        impl std::fmt::Display for $name {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.pad(self.as_str())
            }
        }
    };
}

pub(crate) use keywords;

impl Keyword for crate::Platform {
    const ALL: &'static [Self] = &[Self::Discord, Self::Telegram];

    fn word(self) -> &'static str {
        self.as_str()
    }
}
