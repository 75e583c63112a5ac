//! The test generators that serve any language.
